package app_test

import (
	"fmt"
	"testing"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
)

func TestThePastAndWhatChangedSince(t *testing.T) {
	d := newDesk(t, "ann")
	d.decide("redis", "Cart", "storage=redis", "+USES:Redis", "@2025-02-03")
	d.decide("week", "Cart", "ttl=7d", "@2025-03-31T23:00:00Z")
	d.decide("postgres", "Cart", "storage=postgres", "ttl=7d", "-USES:Redis", "+USES:Postgres", "@2026-02-10")
	march := sure(d.ParseTime("March 2025"))

	then := sure(d.AsOfInParts(t.Context(), march).Whole())
	expect(t, "names", then.Names, []string{"Cart", "Redis"})
	expect(t, "properties", then.Elements[0].Props, map[string]string{"storage": "redis", "ttl": "7d"})
	expect(t, "link", then.Links[0].To, "Redis")
	expect(t, "links to Redis", sure(d.Element(t.Context(), "Redis", march, 0)).LinksIn, 1)
	history := sure(d.History(t.Context(), "Cart", march, app.Page{})).Decisions
	expect(t, "standings", []model.Standing{history[0].Standing, history[1].Standing}, []model.Standing{model.InForce, model.InForce})

	diff := sure(d.Diff(t.Context(), march, nowadays))
	expect(t, "added", diff.Added[0].Name, "Postgres")
	changed := map[string]bool{}
	for i, change := range changesOf(diff.Changes) {
		changed[change+" by "+diff.Changes[i].By.Title] = true
	}
	expect(t, "changes", changed, map[string]bool{
		"storage: redis -> postgres by postgres": true, "USES Redis: yes ->  by postgres": true, "USES Postgres:  -> yes by postgres": true,
	})
}

func TestAWalkExpandsEachElementOnce(t *testing.T) {
	d := newDesk(t, "ann")
	d.decide("a", "A", "+CALLS:B", "+USES:D")
	d.decide("b", "B", "+CALLS:C")
	d.decide("c", "C", "+CALLS:A")
	for q, want := range map[app.WalkQuery][]string{
		{Element: "A", Depth: 9, Dir: answers.Out}:              {"0 A false", "1 B false", "2 C false", "3 A true", "1 D false"},
		{Element: "A", Depth: 1}:                                {"0 A false", "1 B false", "1 D false", "1 C false"},
		{Element: "D", Depth: 2, Dir: answers.In, Link: "uses"}: {"0 D false", "1 A false"},
	} {
		var got []string
		for _, step := range sure(d.Walk(t.Context(), q)).Steps {
			got = append(got, fmt.Sprint(step.Depth, " ", step.Name, " ", step.Repeat))
		}
		expect(t, fmt.Sprint(q), got, want)
	}
}

func TestThousandsOfElementsAreListedByNameWithTheirOwnValues(t *testing.T) {
	d := newDesk(t, "ann")
	var want []string
	drafts := make([]model.Draft, 21)
	for i := range 100 * len(drafts) {
		name, draft := fmt.Sprintf("E%04d", i), &drafts[i%len(drafts)]
		draft.Title = name
		draft.Mutations = append(draft.Mutations, model.DraftMutation{Op: model.SetProp, Element: "thing:" + name, Key: "of", Value: model.Scalar(name)})
		want = append(want, name+" "+name)
	}
	sure(d.Ingest(t.Context(), drafts, plainly))
	var got []string
	for _, e := range sure(d.AsOfInParts(t.Context(), deskNow).Whole()).Elements {
		got = append(got, e.Name+" "+e.Props["of"])
	}
	expect(t, "the elements", got, want)
}
