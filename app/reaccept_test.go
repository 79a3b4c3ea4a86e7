package app_test

import (
	"testing"

	"precedent/app"
)

func TestWritesFollowAProposalThatWasAcceptedAgain(t *testing.T) {
	ann, bob, proposal := acceptedAndRejected(t, 0, func(*desk) {})
	bob.takeMine("Basket")
	meet(ann, bob)
	first, repeat := string(proposal), ann.accept(proposal).ID
	sure(ann.Amend(t.Context(), first, app.Correction{Why: "Fixed."}, plainly))
	sure(ann.Comment(t.Context(), first, "Good.", plainly))
	expect(t, "the reason", ann.page(repeat).Rationale, "Fixed.")
	expect(t, "the comments", len(ann.page(repeat).Comments), 1)
	sure(ann.Revert(t.Context(), first, "No.", app.WriteOptions{DryRun: true}))
	expect(t, "what is retracted", sure(ann.Retract(t.Context(), first, "No.", plainly)).Decisions[0].ID, repeat)
	expect(t, "the values", ann.values("Basket"), nil)
}
