package app_test

import (
	"testing"

	"precedent/app"
	"precedent/app/answers"
)

func TestAYesAcceptsOnlyWhatWasShown(t *testing.T) {
	d, ctx := newDesk(t, "ann"), t.Context()
	d.decide("redis", "Cart", "storage=redis")
	e := entry("postgres", "Cart", "storage=postgres")
	e.Propose = true
	id := sure(d.Record(ctx, e, plainly)).Decisions[0].ID
	accept := func(shown ...answers.DecisionPage) error {
		_, err := d.Accept(ctx, string(id), "", true, app.WriteOptions{Shown: append([]answers.DecisionPage{}, shown...)})
		return err
	}
	refused(t, accept(), "arrived")
	for _, c := range []app.Correction{{Title: "pg"}, {Why: "Safer."}, {Refs: []string{"https://example.com/1"}}} {
		shown := d.page(id)
		sure(d.Amend(ctx, string(id), c, plainly))
		refused(t, accept(shown), "was amended")
	}
	d.decide("disk", "Cart", "storage=disk")
	shown := d.page(id)
	d.decide("cookies", "Cart", "storage=cookies")
	refused(t, accept(shown), "another decision")
	sure(0, accept(d.page(id)))
	expect(t, "the values", d.values("Cart"), []string{"storage=postgres by pg"})
}
