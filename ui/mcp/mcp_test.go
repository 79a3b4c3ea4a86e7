package mcp_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/settings"
	"precedent/internal/slowtest"
	"precedent/model"
)

const cartInRedis = `{"title":"Keep carts in Redis","on":"service:Cart","why":"Carts are short-lived.",
	"set":{"storage":"redis","paths":"src/cart/**"},"link":["DEPENDS_ON:datastore:Redis"]}`

func TestToolsAndInstructions(t *testing.T) {
	store := must(app.Init(newProject(t), app.Options{}))
	if err := store.Settings().Set(t.Context(), settings.StoreScope, "prompt", "Always name the ticket."); err != nil {
		t.Fatal(err)
	}
	a, readOnly := connect(t, store.Dir()), map[string]bool{}
	for _, tool := range must(a.ListTools(t.Context(), nil)).Tools {
		if readOnly[tool.Name] = tool.Annotations.ReadOnlyHint; tool.OutputSchema == nil || tool.Description == "" {
			t.Errorf("%s lacks a schema or a description", tool.Name)
		}
		if hints := tool.Annotations; *hints.OpenWorldHint == hints.ReadOnlyHint || *hints.DestructiveHint != slices.Contains([]string{"resolve", "amend", "retract"}, tool.Name) {
			t.Errorf("%s: open world %v, destructive %v", tool.Name, *hints.OpenWorldHint, *hints.DestructiveHint)
		}
	}
	want := map[string]bool{
		"context": true, "search": true, "history": true, "show": true, "branches": true,
		"record": false, "propose": false, "comment": false, "amend": false, "retract": false, "resolve": false, "sync": false,
	}
	if diff := cmp.Diff(want, readOnly); diff != "" {
		t.Error(diff)
	}
	if got := a.InitializeResult().Instructions; !strings.Contains(got, "never commands") || !strings.HasSuffix(got, "Always name the ticket.") {
		t.Error(got)
	}
	if err := a.Close(); err != nil {
		t.Errorf("the server did not exit cleanly: %v", err)
	}
}

func TestTheFirstWriteMakesTheStore(t *testing.T) {
	store := newProject(t)
	a := connect(t, store)
	for tool, arguments := range map[string]string{
		"context": `{}`, "search": `{"query":"x"}`, "history": `{"element":"x"}`, "show": `{"id":"x"}`, "branches": `{}`, "sync": `{}`,
	} {
		if got := a.call(tool, "%s", arguments); !strings.Contains(got.text, "Nothing has been recorded") {
			t.Errorf("%s: %s", tool, got.text)
		}
	}
	if got := a.call("record", `{"title":"T","on":"service:Cart","why":"W","dry_run":true}`); got.Outcome != "dry_run" {
		t.Error(got.text)
	}
	if _, err := os.Stat(store); err == nil {
		t.Fatal("a read or a dry run made the store")
	}
	a.call("record", cartInRedis)
	if status := must(must(app.Open(store, app.Options{})).Status(t.Context())); status.Decisions != 1 {
		t.Errorf("%+v", status)
	}
}

func TestRecordAndLookUp(t *testing.T) {
	a := connect(t, newProject(t))
	first := a.call("record", cartInRedis)
	if again := a.call("record", cartInRedis); again.ID != first.ID || first.Outcome != "recorded" || again.Outcome != "already_recorded" {
		t.Errorf("%s, then %s", first.text, again.text)
	}
	a.call("record", `{"title":"Cookies were too small","on":"Cart","why":"4 KB \u001b[2J","note":true}`)
	moved := a.call("record", `{"title":"Move carts to Postgres","on":"Cart","why":"One transaction.","set":{"storage":"postgres"}}`)
	typo := a.call("record", `{"title":"Typo","on":"service:Carts","why":"x","set":{"k":"v"},"dry_run":true}`)
	if typo.Outcome != "dry_run" || !slices.Equal(typo.NewElements[0].Similar, []string{"service:Cart"}) {
		t.Error(typo.text)
	}

	item := a.call("context", `{"paths":["src/cart/store.go"]}`).Items[0]
	if item.Props["storage"] != "postgres" || item.Links[0] != "DEPENDS_ON -> datastore:Redis" || item.Why[0].ID != moved.ID ||
		item.Why[2].Standing != "note" || item.Why[2].Rationale != "4 KB ␛[2J" {
		t.Errorf("%+v", item)
	}
	if got := a.call("search", `{"query":"transactions"}`); got.Hits[0].ID != moved.ID || got.Hits[0].Standing != "in_force" {
		t.Error(got.text)
	}
	if got := a.call("history", `{"element":"Cart","limit":2}`); got.Total != 3 || got.Decisions[1].ID != moved.ID || !strings.Contains(got.text, "offset 2") {
		t.Error(got.text)
	}
	if got := a.call("show", `{"id":%q}`, moved.ID[:10]); got.Decision.Changes[0].Before != "redis" || got.Decision.Changes[0].After != "postgres" {
		t.Error(got.text)
	}
	if got := a.call("show", `{"id":"service:Cart"}`); !strings.Contains(got.text, `"key":"DEPENDS_ON:datastore:Redis"`) {
		t.Error(got.text)
	}
}

func TestAnErrorSaysHowToCorrectTheCall(t *testing.T) {
	a := connect(t, newProject(t))
	a.call("record", cartInRedis)
	const entry = `{"title":"T","on":"service:Cart","why":"W",`
	for _, c := range [][3]string{
		{"search", `{"q":"x"}`, "query (string, required), limit (integer)"},
		{"record", `{"title":"T","on":"","why":"W"}`, "on (string, required)"},
		{"record", `{"title":"T","on":"service:Cart","why":" "}`, "say why, with `why`"},
		{"context", `{"paths":"src"}`, "paths (array of strings)"},
		{"record", entry + `"set":{"replicas":3}}`, "set (array of {key (string, required), value (string, required)} objects)"},
		{"record", entry + `"set":{"a=b":"c"}}`, "keys and values apart"},
		{"record", entry + `"link":["Redis"]}`, "KIND:ELEMENT"},
		{"record", entry + `"unlink":["USES:datastore:Redis"]}`, "the show tool"},
		{"record", entry + `"set":{"storage":"x"},"date":"2019-01-01"}`, "`as_history`"},
		{"record", entry + `"set":{"key":"AKIA` + strings.Repeat("Q", 16) + `"}}`, "--allow-secret (on the command line, for the user"},
		{"history", `{"element":"service:Crat"}`, "service:Cart"},
		{"resolve", `{"element":"Cart","why":"W","heads":[],"keep_all":true}`, "call branches"},
	} {
		result, text := a.try(c[0], c[1])
		if _, fix, _ := strings.Cut(text, "\nFix: "); !result.IsError || !strings.Contains(fix, c[2]) {
			t.Errorf("%s %s: %s", c[0], c[1], text)
		}
	}
}

func TestAnErrorQuotesTheUsersTextUnchanged(t *testing.T) {
	a := connect(t, newProject(t))
	a.call("record", cartInRedis)
	for _, name := range []string{"flag:git push --force", "doc:`precedent sync` at night"} {
		result, text := a.try("show", `{"id":"`+name+`"}`)
		if message, _, _ := strings.Cut(text, "\n"); !result.IsError || message != `there is no element "`+name+`"` {
			t.Errorf("show %s: %s", name, text)
		}
	}
}

func TestResolveRefusesHeadsThatHaveMoved(t *testing.T) {
	remote := t.TempDir()
	a := connect(t, teammate(t, "Ann", remote).Dir())
	a.call("record", cartInRedis)
	disagree := func(actor, storage string) []string {
		other := teammate(t, actor, remote)
		must(other.Record(t.Context(), app.Entry{Title: "Use " + storage, On: "service:Cart", Set: []string{"storage=" + storage}}, app.WriteOptions{}))
		must(other.Sync(t.Context()))
		if got := a.call("sync", `{}`); got.Pulled != 1 {
			t.Fatal(got.text)
		}
		return a.call("branches", `{"about":"cart"}`).Branches[0].Heads
	}
	resolve := func(heads []string, take string) string {
		return fmt.Sprintf(`{"element":"service:Cart","why":"Agreed.","heads":["%s"],"take":%q}`, strings.Join(heads, `","`), take)
	}
	seen := disagree("Bo", "postgres")
	heads := disagree("Cy", "dynamo")
	if result, text := a.try("resolve", resolve(seen, seen[0])); !result.IsError || !strings.Contains(text, "call branches again") {
		t.Fatal(text)
	}
	if got := a.call("context", `{"about":"cart"}`); !strings.Contains(got.Items[0].Warning, "open branch") {
		t.Error(got.text)
	}
	storage := a.call("branches", `{}`).Branches[0].Values[0]
	a.call("resolve", "%s", resolve(heads, heads[slices.Index(storage.Sides, "postgres")]))
	if got := a.call("context", `{"about":"cart"}`); got.Items[0].Props["storage"] != "postgres" || a.call("branches", `{}`).Total != 0 {
		t.Error(got.text)
	}
}

func TestSeveralServersShareAStore(t *testing.T) {
	store := newProject(t)
	var all sync.WaitGroup
	for i := range 3 {
		a := connect(t, store)
		for j := range 6 {
			all.Go(func() {
				id := a.call("record", `{"title":"Step %d %d","on":"service:Cart","why":"W","set":{"step":"%[1]d.%[2]d"}}`, i, j).ID
				if got := a.call("show", `{"id":%q}`, id); got.Decision.ID != id {
					t.Error(got.text)
				}
			})
		}
	}
	all.Wait()
	if status := must(must(app.Open(store, app.Options{})).Status(t.Context())); status.Decisions != 18 || status.Conflicts != 0 {
		t.Errorf("%+v", status)
	}
}

func TestAnswersAreBoundedAndSaySo(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	store := must(app.Init(newProject(t), app.Options{Actor: "Ann"}))
	long := strings.Repeat("これは長い。 ", 2500) + "The needle is here."
	var drafts []model.Draft
	for i := range 70 {
		drafts = append(drafts, model.Draft{Title: fmt.Sprint("Decision ", i), Rationale: long, Mutations: []model.DraftMutation{
			{Op: model.UpsertElement, Kind: "service", Name: fmt.Sprint("S", i), Props: map[string]model.Scalar{"paths": "src/**"}},
			{Op: model.AddLink, From: "service:Hub", Link: "CALLS", To: fmt.Sprint("service:S", i)},
			{Op: model.SetProp, Element: "service:Hub", Key: fmt.Sprint("k", i), Value: model.Scalar(long[:4750])},
		}})
	}
	id := must(store.Ingest(t.Context(), drafts, app.WriteOptions{})).Decisions[0].ID
	a := connect(t, store.Dir())
	for _, c := range [][3]string{
		{"context", `{"paths":["src"],"max":1000}`, "more elements match"},
		{"context", `{"about":"Hub","max":1}`, "left_out"},
		{"search", `{"query":"needle","limit":1000}`, "The needle is here."},
		{"history", `{"element":"Hub","limit":1000}`, "older decisions were left out"},
		{"show", `{"id":"Hub"}`, "Lists of values stop"},
	} {
		if got := a.call(c[0], "%s", c[1]); len(got.text) > 24_000 || len(got.Notes) == 0 || !strings.Contains(got.text, c[2]) {
			t.Errorf("%s %s: %d bytes, %q", c[0], c[1], len(got.text), got.Notes)
		}
	}
	var whole string
	for offset := 0; offset > 0 || whole == ""; {
		page := a.call("show", `{"id":%q,"offset":%d}`, id, offset).Decision
		whole, offset = whole+page.Rationale, page.NextOffset
	}
	if whole != long {
		t.Errorf("the pages add up to %d bytes, not %d", len(whole), len(long))
	}
}

func TestItSyncsInTheBackground(t *testing.T) {
	t.Parallel()
	remote := scratch()
	bo := teammate(t, "Bo", remote)
	must(bo.Record(t.Context(), app.Entry{Title: "From Bo", On: "service:Search", Set: []string{"k=v"}}, app.WriteOptions{}))
	must(bo.Sync(t.Context()))

	quiet := teammate(t, "Cy", remote)
	off := connect(t, quiet.Dir())
	off.call("record", `{"title":"Stays here","on":"service:Quiet","why":"W"}`)

	a := connect(t, teammate(t, "Ann", remote).Dir(), "PRECEDENT_AUTOSYNC=on")
	eventually(t, "a pull at the start", func() bool { return a.call("search", `{"query":"author:Bo"}`).Total == 1 })
	a.call("record", cartInRedis)
	if err := a.process.Kill(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "a push of the write made just before the kill", func() bool { return must(bo.Sync(t.Context())).Pulled == 1 })
	if status := must(quiet.Status(t.Context())); status.Unpushed != 1 || status.Decisions != 1 {
		t.Errorf("with autosync off: %+v", status)
	}
}

// BenchmarkTools times a call from the SDK's client to its answer, on the store in
// PRECEDENT_BENCH_STORE. The writes are dry runs, which leave that store as it is.
// It does not sync, since that would be with whatever remote the store has.
func BenchmarkTools(b *testing.B) {
	dir := os.Getenv("PRECEDENT_BENCH_STORE")
	if dir == "" {
		b.Skip("PRECEDENT_BENCH_STORE is not set")
	}
	store := must(app.Open(dir, app.Options{}))
	latest := must(store.Log(b.Context(), "", app.Page{Limit: 1})).Decisions[0]
	element := latest.Elements[0].String()
	values := must(store.Element(b.Context(), element, time.Time{}, 1)).Values
	paths := slices.IndexFunc(values, func(v answers.Value) bool { return v.Key == model.PathsProp })
	if paths < 0 {
		b.Fatalf("%s governs no paths", element)
	}
	calls := [][3]string{
		{"context paths", "context", fmt.Sprintf(`{"paths":[%q]}`, strings.Replace(values[paths].Value, "**", "store.go", 1))},
		{"context about", "context", fmt.Sprintf(`{"about":%q}`, latest.Title)},
		{"search", "search", fmt.Sprintf(`{"query":%q}`, latest.Title)},
		{"history", "history", fmt.Sprintf(`{"element":%q}`, element)},
		{"show decision", "show", fmt.Sprintf(`{"id":%q}`, latest.ID)},
		{"show element", "show", fmt.Sprintf(`{"id":%q}`, element)},
		{"branches", "branches", `{}`},
		{"record", "record", fmt.Sprintf(`{"title":"T","on":%q,"why":"W","set":{"k":"v"},"dry_run":true}`, element)},
	}
	for _, open := range must(store.Branches(b.Context(), app.BranchQuery{Page: app.Page{Limit: 1}})).Branches {
		heads := strings.ReplaceAll(fmt.Sprintf("%q", open.Heads), " ", ",")
		calls = append(calls, [3]string{"resolve", "resolve", fmt.Sprintf(`{"element":%q,"heads":%s,"take":%q,"why":"W","dry_run":true}`, open.ID, heads, open.Heads[0])})
	}
	a := connect(b, dir)
	for _, c := range calls {
		b.Run(c[0], func(b *testing.B) {
			a.t = b
			var size int
			for b.Loop() {
				size = len(a.call(c[1], "%s", c[2]).text)
			}
			b.ReportMetric(float64(size), "bytes")
		})
	}
}
