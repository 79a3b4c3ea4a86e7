package mcp_test

import (
	"io"
	"strings"
	"testing"

	"precedent/app"
	"precedent/app/settings"
)

// has fails unless the answer's JSON holds each of the parts.
func (got answer) has(t *testing.T, parts ...string) answer {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got.text, part) {
			t.Errorf("%s is not in %s", part, got.text)
		}
	}
	return got
}

func TestAnAgentReplacesProposesAndCorrects(t *testing.T) {
	store := must(app.Init(newProject(t), app.Options{Actor: "Ann"}))
	a := connect(t, store.Dir())
	first := a.call("record", cartInRedis)
	rule := a.call("record", `{"title":"Never log carts","on":"Cart","why":"W"}`).has(t, `"standing":"in_force","rule":true`)
	a.call("record", `{"title":"Log totals only","on":"Cart","why":"W","replaces":[%q]}`, rule.ID).has(t, `"overtakes":[{"id":"`+rule.ID, `"standing":"replaced"`)
	a.call("show", `{"id":%q}`, rule.ID).has(t, `"replaced_by":{"id"`, `"agent":"test"`)

	proposal := a.call("propose", `{"title":"Use Postgress","on":"Cart","why":"W","set":[{"key":"storage","value":"pg"}]}`).
		has(t, `"standing":"proposed"`, `"kept":[{"key":"DEPENDS_ON:datastore:Redis"`)
	a.call("amend", `{"id":%q,"title":"Use Postgres"}`, proposal.ID)
	a.call("comment", `{"on":%q,"text":"Load \u001b[2J tested"}`, proposal.ID)
	a.call("comment", `{"on":"service:Cart","text":"Payments owns it"}`)
	a.call("context", `{"about":"cart"}`).has(t, `"storage":"redis"`, `"title":"Use Postgres"`, `"amended_by":"Ann"`, "Load ␛[2J tested", "Payments owns it")

	must(store.Accept(t.Context(), proposal.ID, "", false, app.WriteOptions{}))
	a.call("search", `{"query":"is:partly_replaced"}`).has(t, first.ID, `"overwritten_by":"`+proposal.ID+`","now":"pg"`)

	mistake := a.call("record", `{"title":"Oops","on":"Cart","why":"W","set":{"storage":"tape"}}`)
	a.call("retract", `{"id":%q,"why":"Wrong project"}`, mistake.ID).has(t, `"standing":"retracted"`)
	a.call("context", `{"about":"cart"}`).has(t, `"storage":"pg"`, `"accepted_by":"Ann"`)
	a.call("history", `{"element":"Cart"}`).has(t, `"text":"Wrong project"`)
}

func TestAnAgentHasNoPersonsRights(t *testing.T) {
	store := must(app.Init(newProject(t), app.Options{Actor: "Ann"}))
	byAnn := must(store.Record(t.Context(), app.Entry{Title: "Never log carts", On: "service:Cart"}, app.WriteOptions{})).Decisions[0].ID
	a := connect(t, store.Dir())
	for _, tool := range []string{"amend", "retract"} {
		if result, text := a.try(tool, `{"id":"`+string(byAnn)+`","why":"W"}`); !result.IsError || !strings.Contains(text, "Fix: ask the user") {
			t.Errorf("%s: %s", tool, text)
		}
	}
	if err := store.Settings().Set(t.Context(), settings.StoreScope, "review", "agents"); err != nil {
		t.Fatal(err)
	}
	a.call("record", cartInRedis).has(t, `"standing":"proposed"`, "reviews what agents decide")

	nameless := serve(t, store.Dir())
	nameless.Stdin = strings.NewReader(strings.Replace(string(must(io.ReadAll(script("2025-06-18", 1)))), `"name":"sh"`, `"name":" "`, 1))
	if got := string(must(nameless.Output())); !strings.Contains(got, `"standing":"proposed"`) {
		t.Errorf("a client with no name passed for a person: %s", got)
	}
}

func TestAValueThatWasSetAgainIsMarked(t *testing.T) {
	a := connect(t, newProject(t))
	first := a.call("record", cartInRedis)
	a.call("record", `{"title":"Postgres","on":"Cart","why":"W","set":{"storage":"pg"}}`)
	a.call("record", `{"title":"Redis after all","on":"Cart","why":"W","set":{"storage":"redis"}}`)
	a.call("history", `{"element":"Cart"}`).has(t, `"now":"redis","set_again":true`)
	a.call("show", `{"id":%q}`, first.ID).has(t, `"now":"redis","set_again":true`)
}

func TestARuleOnABranchIsNamedByItsTitle(t *testing.T) {
	remote := scratch()
	ann, bo := teammate(t, "Ann", remote), teammate(t, "Bo", remote)
	record := func(who *app.App, e app.Entry) string {
		e.On, e.Why = "service:Cart", "W"
		return string(must(who.Record(t.Context(), e, app.WriteOptions{})).Decisions[0].ID)
	}
	rule := record(ann, app.Entry{Title: "Never log carts"})
	must(ann.Sync(t.Context()))
	must(bo.Sync(t.Context()))
	record(ann, app.Entry{Title: "Log totals only", Replaces: []string{rule}})
	byBo := record(bo, app.Entry{Title: "A week", Set: []string{"ttl=7d"}})
	must(bo.Sync(t.Context()))
	must(ann.Sync(t.Context()))

	a, named := connect(t, ann.Dir()), `"key":"`+rule+`","title":"Never log carts"`
	heads := a.call("branches", `{}`).has(t, named).Branches[0].Heads
	a.call("resolve", `{"element":"Cart","heads":[%q,%q],"take":%q,"why":"W"}`, heads[0], heads[1], byBo).has(t, `"undone"`, named)
}
