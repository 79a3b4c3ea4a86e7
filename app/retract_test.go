package app_test

import (
	"testing"

	"precedent/model"
)

func TestARetractionSaysWhetherItLeavesABranchOpen(t *testing.T) {
	for later := range 2 {
		ann, bob := cartAndBasket(t, later)
		ann.decide("mine", "Cart", "storage=cluster")
		theirs, more := bob.decide("theirs", "Cart", "storage=pg"), bob.decide("more", "Cart", "ttl=7")
		meet(ann, bob)
		retract := func(id model.DecisionID, warnings ...string) {
			receipt := sure(ann.Retract(t.Context(), string(id), "A slip.", plainly))
			expect(t, "the warnings", receipt.Warnings, append([]string{}, warnings...))
			expect(t, "open branches", len(receipt.OpenBranches), sure(ann.Status(t.Context())).Conflicts)
		}
		retract(ann.takeMine("Cart").ID, "the branch on concept:Cart is open again: only a resolution settles it")
		retract(more.ID, "the branch on concept:Cart is still open: only a resolution settles it")
		retract(theirs.ID)
	}
}
