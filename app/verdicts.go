package app

import (
	"fmt"
	"slices"

	"precedent/app/answers"
	"precedent/model"
	"precedent/model/codes"
	"precedent/model/derive"
	"precedent/model/plan"
)

// A decision on several elements has a state on each. Two people who accept and reject it open a branch on every one
// of them, about one question. This file gives that question one answer.

// settleAlike takes the resolution of a branch. It returns the same resolution for each other branch that disputes the
// state of the same decision, and holds nothing more. It refuses to contradict what was settled on another element.
func (w *writing) settleAlike(main *settlement) (others []*settlement, err error) {
	open := main.Branch
	seen := map[*derive.Branch]bool{open: true}
	for i, k := range open.Keys {
		id, isState := k.StateOf()
		if !isState || !open.Contests[i].Disputed {
			continue
		}
		past, _ := w.world.Past(id)
		for _, element := range plan.StateElements(&past) {
			other := w.Branch(element)
			if other == nil || !other.Disputes(k) {
				if err := w.checkVerdict(&past, element, main.Results[i]); err != nil {
					return nil, err
				}
				continue
			} else if seen[other] {
				continue
			}
			seen[other] = true
			if alike := w.carryOver(main, other); alike != nil {
				others = append(others, alike)
				w.warnings = append(w.warnings, fmt.Sprintf("this also settles the branch on %s, which is about the same decisions", w.ref(other.Entity.ID())))
			} else {
				w.warnings = append(w.warnings, fmt.Sprintf("the branch on %s also disputes %q, and has to be settled on its own", w.ref(other.Entity.ID()), past.Event.Decision.Title))
			}
		}
	}
	return others, nil
}

// carryOver makes the same choice on another branch. It returns nil if that has decisions which the writer was not
// shown, or if the choice does not say enough there.
func (w *writing) carryOver(main *settlement, other *derive.Branch) *settlement {
	if !main.Branch.Covers(other) {
		return nil
	}
	choice := answers.Choice{Picks: map[model.ValueKey]string{}}
	for k, picked := range main.choice.Picks {
		if k.IsState() && slices.Contains(other.Keys, k) {
			choice.Picks[k] = picked
		}
	}
	if main.Taken != derive.AllSides {
		isTaken := func(side derive.Side) bool {
			return slices.ContainsFunc(main.Branch.Sides[main.Taken].Decisions, func(n *derive.Node) bool { return n.ID == side.Head.ID })
		}
		at := slices.IndexFunc(other.Sides, isTaken)
		if at < 0 || slices.ContainsFunc(other.Sides[at+1:], isTaken) {
			return nil
		}
		choice.Take = other.Sides[at].Head.ID
	}
	alike, _ := w.settle(new(w.branch(other.Entity.ID(), w.me, 1)), choice) // nil if a value is still disputed
	return alike
}

// checkVerdict refuses to accept a proposal that a resolution on another element has rejected, and the reverse.
func (w *writing) checkVerdict(proposal *plan.Past, element model.ElementID, result string) error {
	d := &proposal.Event.Decision
	last := w.Last(element, model.StateKey(d.ID))
	both := []string{last.Value, result}
	if last.Implied || !last.Joins || !slices.Contains(both, model.StateRejected) || !slices.Contains(both, model.StateInForce) {
		return nil
	}
	verdict := "accepted"
	if last.Value == model.StateRejected {
		verdict = "rejected"
	}
	return model.Refuse(codes.SettledElsewhere, "%q was %s when the branch on %s was settled, and cannot be both accepted and rejected", d.Title, verdict, w.ref(element)).
		About(model.Details{Element: element, Decision: last.Decision})
}
