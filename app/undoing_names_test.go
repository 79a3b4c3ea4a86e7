package app_test

import (
	"testing"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/model/codes"
)

func TestANameThatWasReusedDoesNotComeBackTwice(t *testing.T) {
	for _, verbs := range [][2]string{{"rename", "revert"}, {"rename", "retract"}, {"rename", "resolve"}, {"merge", "revert"}, {"merge", "retract"}, {"merge", "resolve"}} {
		t.Run(verbs[0]+" "+verbs[1], func(t *testing.T) {
			ctx, ann, bob := t.Context(), newDesk(t, "ann"), newDesk(t, "bob")
			ann.decide("cart", "Cart", "is=first")
			ann.decide("ship", "Ship", "is=second")
			giveUp, want := ann.Rename, map[string]map[string]string{"Cart": {"is": "first"}, "Boat": {"is": "second"}}
			if verbs[0] == "merge" {
				ann.decide("basket", "Basket", "is=third")
				giveUp, want["Basket"] = ann.Merge, map[string]string{"is": "third"}
			}
			meet(ann, bob)
			id := sure(giveUp(ctx, "Cart", "Basket", "Clearer.", plainly)).Decisions[0].ID
			sure(ann.Rename(ctx, "Ship", "Cart", "It is free.", plainly))
			undo := func() (err error) {
				switch verbs[1] {
				case "revert":
					_, err = ann.Revert(ctx, string(id), "No.", plainly)
				case "retract":
					_, err = ann.Retract(ctx, string(id), "No.", plainly)
				default:
					_, err = ann.Resolve(ctx, app.Resolution{Element: string(model.NewElementID("concept", "Cart")), Choice: answers.Choice{Take: id}, Why: "No."}, plainly)
				}
				return err
			}
			if verbs[1] == "resolve" {
				id, want["Cart"]["size"] = bob.decide("size", "Cart", "size=9").ID, "9"
				meet(ann, bob)
			}
			err := undo()
			refused(t, err, "the name concept:Cart", "given to another element")
			expect(t, "the code", model.CodeOf(err), codes.NameReused)

			sure(ann.Rename(ctx, string(model.RefusalOf(err).Element), "Boat", "To free the name.", plainly))
			sure(0, undo())
			expect(t, "the elements", ann.view().values, want)
			expect(t, "where the name leads", sure(ann.Element(ctx, "Cart", nowadays, 0)).Name, "Cart")
			ann.decide("more", "Cart", "more=yes")
			want["Cart"]["more"] = "yes"
			expect(t, "the elements after a write to the name", ann.view().values, want)
		})
	}
}

func TestADecisionOnAFormerNameSaysWhereItGoes(t *testing.T) {
	d := newDesk(t, "ann")
	d.decide("redis", "service:Cart", "storage=redis")
	sure(d.Rename(t.Context(), "Cart", "Basket", "Clearer.", plainly))
	expect(t, "under the former name", sure(d.Record(t.Context(), entry("pg", "Cart", "storage=pg"), plainly)).Warnings,
		[]string{"service:Cart has become service:Basket, so this is about that: for a new element, choose another name"})
	expect(t, "under the present one", sure(d.Record(t.Context(), entry("ttl", "Basket", "ttl=7d"), plainly)).Warnings, nil)
}
