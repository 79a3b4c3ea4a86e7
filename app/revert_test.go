package app_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/settings"
	"precedent/model"
)

// facts lists every property and link in the graph.
func (d *desk) facts() (all []string) {
	graph := sure(d.AsOfInParts(context.Background(), deskNow).Whole())
	for _, e := range graph.Elements {
		for key, value := range e.Props {
			all = append(all, e.Name+" "+key+"="+value)
		}
	}
	for _, link := range graph.Links {
		all = append(all, link.From+" "+link.Kind+" "+link.To)
	}
	slices.Sort(all)
	return all
}

func TestRevertingTheLastDecisionRestoresTheGraph(t *testing.T) {
	for seed := range uint64(4) {
		random, d := rand.New(rand.NewPCG(seed, 0)), newDesk(t, "ann")
		pick := func(words ...string) string { return words[random.IntN(len(words))] }
		name := func() string { return pick("A", "B", "C", "D", "E", "F", "G", "H") }
		var story []string
		for step := range 50 {
			before, why := d.facts(), fmt.Sprint("step ", step)
			verb, one, other := pick("set", "set", "set", "link", "link", "unlink", "rename", "merge", "retire"), name(), name()
			var receipt answers.Receipt
			var err error
			switch verb {
			case "set":
				other = pick("owner", "paths", "status") + "=" + pick("x", "y", "z", "")
				receipt, err = d.Record(t.Context(), entry(why, one, other), plainly)
			case "link":
				receipt, err = d.Record(t.Context(), entry(why, one, "+USES:"+other), plainly)
			case "unlink":
				receipt, err = d.Record(t.Context(), entry(why, one, "-USES:"+other), plainly)
			case "rename":
				receipt, err = d.Rename(t.Context(), one, other, why, plainly)
			case "merge":
				receipt, err = d.Merge(t.Context(), one, other, why, plainly)
			default:
				receipt, err = d.Retire(t.Context(), one, why, plainly)
			}
			if err != nil { // such as a name that is taken
				continue
			}
			story = append(story, verb+" "+one+" "+other)
			if random.IntN(2) == 0 || slices.Equal(before, d.facts()) {
				continue
			}
			_, err = d.Revert(t.Context(), string(receipt.Decisions[0].ID), why, plainly)
			if after := d.facts(); err != nil || !slices.Equal(before, after) {
				t.Fatalf("after %q, a revert gave %q (%v), want %q", story, after, err, before)
			}
			story = append(story, "revert")
		}
	}
}

func TestUndoingADecisionKeepsThePathsThatLaterOnesNeed(t *testing.T) {
	for verb, undo := range map[string]func(*app.App, context.Context, string, string, app.WriteOptions) (answers.Receipt, error){
		"revert": (*app.App).Revert, "retract": (*app.App).Retract,
	} {
		d := newDesk(t, "ann")
		needed, alone := d.decide("Redis", "Cart", "storage=redis", "paths=src/cart"), d.decide("SMTP", "Mail", "by=smtp", "paths=src/mail")
		d.decide("Never log it", "Cart")
		changes := sure(undo(d.App, t.Context(), string(needed.ID), "A slip.", plainly)).Decisions[0].Changes
		if len(changes) != 1 || changes[0].Key != "storage" {
			t.Errorf("the receipt of %s has the changes %v, want only that of storage", verb, changes)
		}
		sure(undo(d.App, t.Context(), string(alone.ID), "A slip.", plainly))
		expect(t, verb, d.facts(), []string{"Cart paths=src/cart"})
		why := sure(d.Context(t.Context(), app.ContextQuery{Paths: []string{"src/cart/a.go"}})).Items[0].Why
		has := func(title string) bool {
			return slices.ContainsFunc(why, func(d answers.Decision) bool { return d.Title == title })
		}
		expect(t, verb, []bool{has("Never log it"), has("Redis")}, []bool{true, false})
	}
}

func TestUndoingADecisionWhileATeammateBuildsOnItKeepsItsPaths(t *testing.T) {
	for verb, undo := range map[string]func(*app.App, context.Context, string, string, app.WriteOptions) (answers.Receipt, error){
		"revert": (*app.App).Revert, "retract": (*app.App).Retract,
	} {
		for ahead := range 4 { // so that either may come first in the replay
			ann, bob := newDesk(t, "ann"), newDesk(t, "bob")
			first := ann.decide("Redis", "Cart", "storage=redis", "paths=src/cart")
			meet(ann, bob)
			for i := range ahead {
				[]*desk{ann, bob}[ahead%2].decide(fmt.Sprint("elsewhere ", i), "Other")
			}
			sure(undo(ann.App, t.Context(), string(first.ID), "A slip.", plainly))
			bob.decide("Never log it", "Cart")
			meet(ann, bob)
			for _, d := range []*desk{ann, bob} {
				expect(t, verb, d.governing(app.ContextQuery{Paths: []string{"src/cart/a.go"}}), []string{"Cart"})
			}
		}
	}
}

func TestRetractedPathsStayOnlyWhileADecisionNeedsThem(t *testing.T) {
	d, ctx := newDesk(t, "ann"), t.Context()
	retract := func(r answers.Recorded) { sure(d.Retract(ctx, string(r.ID), "A slip.", plainly)) }
	retract(d.decide("SMTP", "Mail", "by=smtp", "paths=src/mail"))
	d.decide("Recorded afterwards", "Mail")
	expect(t, "after a decision that never had them", d.facts(), []string(nil))

	first, note := d.decide("Redis", "Cart", "paths=src/cart"), d.note("It is small", "Cart")
	retract(first)
	retract(d.decide("Moved", "Cart", "paths=src/basket"))
	expect(t, "while a note needs them", d.facts(), []string{"Cart paths=src/cart"})
	expect(t, "their reason", sure(d.Element(ctx, "Cart", time.Time{}, 0)).Values[0].SetBy.ID, note.ID)
	retract(note)
	expect(t, "when nothing does", d.facts(), []string(nil))
}

func TestTheRevertOfARuleIsNoRule(t *testing.T) {
	t.Setenv("PRECEDENT_HOME", t.TempDir())
	d, ctx := newDesk(t, "ann"), t.Context()
	rule, withPaths := d.decide("a rule", "X"), d.decide("a rule with paths", "Y", "paths=src")
	expect(t, "a revert that puts paths back", sure(d.Revert(ctx, string(withPaths.ID), "Why.", plainly)).Decisions[0].Rule, false)
	sure(0, d.Settings().Set(ctx, settings.StoreScope, "review", "always"))
	proposed := sure(d.Revert(ctx, string(rule.ID), "Why.", plainly)).Decisions[0]
	expect(t, "a proposed revert", proposed.Rule, false)
	expect(t, "its acceptance", d.accept(proposed.ID).Rule, false)
	expect(t, "its page", d.page(proposed.ID).Rule, false)
}

func TestRetractingTheMiddleOfAChainOfRulesRevivesNone(t *testing.T) {
	d, ctx := newDesk(t, "ann"), t.Context()
	first := d.decide("full addresses", "Cart")
	second := d.replace("postcodes", first.ID)
	third := d.replace("towns", second.ID)
	last := d.replace("no address", third.ID)
	_, err := d.Revert(ctx, string(second.ID), "No.", plainly)
	refused(t, err, "holds no change")
	for _, middle := range []answers.Recorded{second, third} {
		expect(t, "the changes", len(sure(d.Retract(ctx, string(middle.ID), "A slip.", plainly)).Decisions[0].Changes), 0)
		expect(t, "the first rule", d.page(first.ID).Standing, model.Replaced)
	}
	expect(t, "what replaces it", d.page(first.ID).ReplacedBy.ID, last.ID)
	back := sure(d.Retract(ctx, string(last.ID), "A slip.", plainly)).Decisions[0].Changes
	expect(t, "with no successor left", d.page(first.ID).Standing, model.InForce)
	if len(back) != 1 || back[0].Decision.ID != first.ID || back[0].After != "not replaced" {
		t.Errorf("the receipt has %+v, and does not say that the first rule is back", back)
	}
}

func TestUndoingPathsKeepsTheUpkeepThatFollowed(t *testing.T) {
	for _, verb := range []string{"revert", "retract"} {
		d := newDesk(t, "ann")
		d.decide("redis", "Cart", "storage=redis", "paths=src/cart")
		wrong := d.decide("wrong", "Cart", "paths=src/pay")
		sure(d.EditPaths(t.Context(), []app.PathsEdit{{Element: "Cart", Add: []string{"db"}}}, plainly))
		undo := d.Revert
		if verb == "retract" {
			undo = d.Retract
		}
		changes := sure(undo(t.Context(), string(wrong.ID), "A slip.", plainly)).Decisions[0].Changes
		expect(t, "the changes of "+verb, changesOf(changes), []string{"paths: src/pay,db -> db,src/cart"})
		expect(t, "the paths after "+verb, sure(d.Paths(t.Context()))[0].Paths, []string{"db", "src/cart"})
	}
}
