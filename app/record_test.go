package app_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"precedent/app"
	"precedent/model"
)

func (d *desk) events() int { return sure(d.Status(context.Background())).Events }

func TestOneBadDecisionFailsItsWholeBatch(t *testing.T) {
	d := newDesk(t, "ann")
	for bad, cause := range map[string]string{
		`{"title":" "}`:                                                                       "needs a title",
		`{"title":"x","date":"2062-01-01"}`:                                                   "2062-01-01 is in the future",
		`{"title":"x","date":"03/04/2026"}`:                                                   "ambiguous",
		`{"title":"x","supersedes_on":["Nope"]}`:                                              "no such element",
		`{"title":"x","refs":[{"system":"pr"}]}`:                                              "needs a url",
		`{"title":"x","mutations":[{"op":"rm"}]}`:                                             "unknown op",
		`{"title":"x","mutations":[{"op":"set_prop","element":"A","key":"a=b"}]}`:             "holds = or a line break",
		`{"title":"x","mutations":[{"op":"set_prop","element":"A","key":"k","to":"B"}]}`:      "takes only element, key and value",
		`{"title":"x","mutations":[{"op":"add_link","from":"A","to":"B"}]}`:                   `"link" is missing`,
		`{"title":"x","mutations":[{"op":"retire_link","from":"A","link":"uses","to":"B"}]}`:  "does not exist",
		`{"title":"x","rationale":"` + strings.Repeat("<", model.MaxWrittenLine/5) + `"}`:     "at most 1 MiB",
		`{"title":"x","refs":[{"url":"https://x.test/ghp_` + strings.Repeat("a", 36) + `"}]}`: "a GitHub token",
	} {
		_, err := d.Ingest(t.Context(), sure(model.ReadDrafts(strings.NewReader(`{"title":"good"}`+bad))), plainly)
		refused(t, err, "decision 2 of 2", cause)
	}
	_, err := d.Record(t.Context(), app.Entry{Title: "caf\xe9"}, plainly)
	refused(t, err, "UTF-8")
	expect(t, "events", d.events(), 0)
}

func TestADryRunPreviewsAndWritesNothing(t *testing.T) {
	d := newDesk(t, "ann")
	d.decide("week", "service:Cart", "ttl=7d")
	preview := sure(d.Record(t.Context(), entry("month", "Cart", "ttl= 30d ", "+uses:store:Redis"), app.WriteOptions{DryRun: true})).Decisions[0]
	expect(t, "changes", changesOf(preview.Changes), []string{"ttl: 7d -> 30d", "USES Redis:  -> yes"})
	expect(t, "what it follows", preview.Follows[0].Title, "week")
	expect(t, "events", d.events(), 1)
	expect(t, "id", d.decide("month", "Cart", "ttl= 30d ", "+uses:store:Redis").ID, preview.ID)
}

func TestGoingBackInTheSameWordsIsRecordedButARetryIsNot(t *testing.T) {
	d := newDesk(t, "ann")
	first := d.decide("a", "X", "k=a")
	expect(t, "a retry", d.decide("a", "X", "k=a").Retry, true)
	d.decide("b", "X", "k=b")
	again := d.decide("a", "X", "k=a")
	if again.Retry || again.ID == first.ID {
		t.Errorf("going back gave %+v", again)
	}
	expect(t, "a retry of the variant", d.decide("a", "X", "k=a").ID, again.ID)
	d.note("dead end", "X")
	expect(t, "a retry of a note", d.note("dead end", "X").Retry, true)
	var standings []model.Standing
	for _, decision := range sure(d.History(t.Context(), "X", nowadays, app.Page{})).Decisions {
		standings = append(standings, decision.Standing)
	}
	expect(t, "standings", standings, []model.Standing{model.Replaced, model.Replaced, model.InForce, model.Note})
}

func TestABatchCanBeRunAgainFromAnyPoint(t *testing.T) {
	item := func(value string) string {
		return fmt.Sprintf(`{"title":%q,"date":"2026-01-01","mutations":[{"op":"set_prop","element":"X","key":"k","value":%[1]q}]}`, value)
	}
	undated := func(value string) string { return strings.Replace(item(value), `"date":"2026-01-01",`, "", 1) }
	rename := `{"title":"rename","mutations":[{"op":"add_link","from":"X","link":"RENAMED_TO","to":"Y"}]}`
	batch := []string{item("a"), item("b"), undated("c"), undated("d"), undated("c"), rename}
	for crashed := 1; crashed <= len(batch); crashed++ {
		d := newDesk(t, "ann")
		d.ingest(strings.Join(batch[:crashed], "\n"))
		d.ingest(strings.Join(batch, "\n"))
		d.ingest(strings.Join(batch, "\n"))
		expect(t, "events", d.events(), len(batch))
		expect(t, "values", d.values("Y"), []string{"k=c by c"})
	}
	d := newDesk(t, "ann")
	d.ingest(item("a") + item("b") + item("a"))
	expect(t, "values after going back on one day", d.values("X"), []string{"k=a by a"})
}

func TestRepeatingWhatATeammateReplacedNeedsOverride(t *testing.T) {
	ann, bob := newDesk(t, "ann"), newDesk(t, "bob")
	ann.decide("a", "X", "k=a")
	meet(ann, bob)
	bob.decide("b", "X", "k=b")
	meet(ann, bob)
	_, err := ann.Record(t.Context(), entry("a", "X", "k=a"), plainly)
	refused(t, err, `bob has replaced with "b"`)
	sure(ann.Record(t.Context(), entry("a", "X", "k=a"), app.WriteOptions{Policy: model.Policy{Override: true}}))
	expect(t, "values", ann.values("X"), []string{"k=a by a"})
}

func TestAnOldDateDoesNotOverrideALaterValue(t *testing.T) {
	d := newDesk(t, "ann")
	d.decide("new", "X", "k=new", "@2026-02-10T18:00:00Z")
	old := entry("old", "X", "k=old", "@2019-05-01")
	_, err := d.Record(t.Context(), old, plainly)
	refused(t, err, "2019-05-01", "2026-02-10")

	for range 2 {
		sure(d.Record(t.Context(), old, app.WriteOptions{Policy: model.Policy{AsHistory: true}}))
	}
	history := sure(d.History(t.Context(), "X", nowadays, app.Page{})).Decisions
	expect(t, "the note's text", history[1].Rationale, "Because.\n\nAt the time, this decision:\n\n- set k of concept:X to old")
	expect(t, "standings", d.standings("X"), map[string]model.Standing{"new": model.InForce, "old": model.Note})
	expect(t, "events", d.events(), 2)

	d.decide("that morning", "X", "k=morning", "@2026-02-10")
	d.decide("another key", "X", "other=1", "@2019-05-01")
	sure(d.Record(t.Context(), old, app.WriteOptions{Policy: model.Policy{Override: true}}))
	expect(t, "values", d.values("X"), []string{"k=old by old", "other=1 by another key"})
}

func TestNewElementsComeWithTheirNearDuplicates(t *testing.T) {
	d := newDesk(t, "ann")
	d.decide("first", "service:Checkout", "+USES:adr:ADR 12")
	for name, want := range map[string][]string{
		"service:Chekout": {"service:Checkout"}, "feature:check-out": {"service:Checkout"}, "adr:ADR 13": nil, "service:Billing": nil,
	} {
		created := sure(d.Record(t.Context(), entry("x", name, "k=v"), app.WriteOptions{DryRun: true})).NewElements
		var similar []string
		for _, e := range created[0].Similar {
			similar = append(similar, e.String())
		}
		expect(t, name, similar, want)
	}
}

func TestABareNameMustBeUnique(t *testing.T) {
	d := newDesk(t, "ann")
	d.decide("both", "service:Cart", "+PART_OF:feature:Cart")
	_, writeErr := d.Record(t.Context(), entry("x", "Cart", "k=v"), plainly)
	_, readErr := d.History(t.Context(), "cart", nowadays, app.Page{})
	for _, err := range []error{writeErr, readErr} {
		refused(t, err, "several elements")
		expect(t, "candidates", model.RefusalOf(err).Candidates, []string{"feature:Cart", "service:Cart"})
	}
	_, err := d.History(t.Context(), "service:Crat", nowadays, app.Page{})
	expect(t, "candidates", model.RefusalOf(err).Candidates, []string{"feature:Cart", "service:Cart"})
}

func TestANoteOnANewElementIsStillANote(t *testing.T) {
	d := newDesk(t, "ann")
	d.note("dead end", "idea:GraphQL")
	expect(t, "standings", d.standings("GraphQL"), map[string]model.Standing{"dead end": model.Note})
}

func TestReadersAndWritersAtOnceAllSucceed(t *testing.T) {
	d := newDesk(t, "ann")
	var all sync.WaitGroup
	for i := range 12 {
		all.Go(func() { d.decide(fmt.Sprint("decision ", i), "X", fmt.Sprint("k=", i)) })
		all.Go(func() { sure(d.Search(t.Context(), "decision", 5)) })
	}
	all.Wait()
	status := sure(d.Status(t.Context()))
	expect(t, "decisions and branches", []int{status.Decisions, status.Conflicts}, []int{12, 0})
}

func TestAccentsNameOneElementHoweverTheyAreEncoded(t *testing.T) {
	d := newDesk(t, "ann")
	d.decide("decomposed", "service:Cafe\u0301", "cle\u0301=1")
	d.decide("composed", "service:Caf\u00e9", "cl\u00e9=2")
	d.decide("bare", "Cafe\u0301", "cle\u0301=3")
	expect(t, "values", d.values("service:Cafe\u0301"), []string{"cl\u00e9=3 by bare"})
	expect(t, "decisions", len(d.standings("Caf\u00e9")), 3)
}

func TestANameMeansTheSameToAWriteAsToARead(t *testing.T) {
	d := newDesk(t, "ann")
	d.decide("service", "service:Cart", "k=1")
	d.decide("concept", "concept:Cart", "k=1")
	for _, e := range []app.Entry{entry("note", "Cart"), entry("set", "Cart", "k=2"), entry("link", "Web", "+CALLS:Cart")} {
		_, err := d.Record(t.Context(), e, plainly)
		refused(t, err, "several elements are called")
	}
	d.decide("first", "adr:ADR 1: Carts", "k=1")
	d.decide("second", "ADR 1: Carts", "k=2")
	expect(t, "values", d.values("ADR 1: Carts"), []string{"k=2 by second"})
	expect(t, "elements", sure(d.Status(t.Context())).Elements, 3)

	unknown := model.NewElementID("service", "Nowhere")
	expect(t, "an id of nothing", sure(d.Lookup(t.Context(), string(unknown))).ID, unknown)
}

// Allocations stand for the work, since they do not depend on the machine.
func TestTheWorkOfAWideDecisionGrowsWithItsElementsAndNoFaster(t *testing.T) {
	allocations := func(elements int) float64 {
		d, wide := newDesk(t, "Ada"), model.Draft{Title: "Hand it all over"}
		var earlier []model.Draft
		for i := range elements {
			owner := func(name model.Scalar) model.DraftMutation {
				return model.DraftMutation{Op: model.UpsertElement, Kind: "service", Name: fmt.Sprint("S", i), Props: map[string]model.Scalar{"owner": name}}
			}
			earlier = append(earlier, model.Draft{Title: fmt.Sprint("Start S", i), Mutations: []model.DraftMutation{owner("ada")}})
			wide.Mutations = append(wide.Mutations, owner("bo"))
		}
		sure(d.Ingest(t.Context(), earlier, plainly))
		return testing.AllocsPerRun(1, func() { sure(d.Ingest(t.Context(), []model.Draft{wide}, app.WriteOptions{DryRun: true})) })
	}
	if few, many := allocations(100), allocations(400); many > 6*few {
		t.Errorf("four times the elements take %.0f allocations, against %.0f", many, few)
	}
}
