package plan

import (
	"slices"

	"precedent/model"
	"precedent/model/codes"
)

// Only the end of its link reopens a superseded element. This file refuses the writes that look as if they did.

// checkReopening takes a decision, its outcome and what it newly supersedes. It refuses one that would leave elements
// superseding each other in a ring, which closes them all, and one that gives an open status to an element that stays superseded.
// An import states what its records say, and a resolution must always be possible, so neither is refused.
func (b *batch) checkReopening(c *compiled, after outcome, started []supersession) error {
	if b.writer.Imports || c.ownMutations == 0 && len(c.resolves) > 0 {
		return nil
	}
	for _, s := range started {
		for _, next := range after.successors(s.successor) {
			if after.leadsTo(next, s.old, map[model.ElementID]bool{}) {
				return b.stillSuperseded(s.successor, next, "so superseding "+b.element(s.old).name.Shown().String()+" with it would close both")
			}
		}
	}
	if !b.single || b.policy.Override { // a later item of a batch may end the link
		return nil
	}
	for _, w := range after.writes {
		if w.Key != model.StatusKey || model.StatusStanding(w.Value) != model.InForce || c.ownMutations == 0 {
			continue
		}
		if successors := after.successors(b.root(w.Element)); len(successors) > 0 {
			return b.stillSuperseded(b.root(w.Element), successors[0], "and a status does not reopen it").LiftedBy(model.Override)
		}
	}
	return nil
}

func (b *batch) stillSuperseded(old, successor model.ElementID, consequence string) *model.Refusal {
	oldName, name := b.element(old).name.Shown(), b.element(successor).name.Shown()
	return model.Refuse(codes.StillSuperseded, "%s is superseded by %s, %s", oldName, name, consequence).
		About(model.Details{Element: successor, Link: model.Supersedes + " " + oldName.String()})
}

// successors lists the roots that will supersede a root.
func (o outcome) successors(root model.ElementID) []model.ElementID {
	candidates := slices.Clone(o.element(root).successors)
	if o.world.Exists(root) {
		_, before := o.world.StatusAndSuccessors(root)
		candidates = append(candidates, before...)
	}
	return slices.DeleteFunc(sortedSet(candidates), func(successor model.ElementID) bool {
		supersedes := o.isLinked(successor, model.Supersedes, root) && o.canSupersede(successor)
		return !supersedes && !o.isLinked(root, model.SupersededBy, successor)
	})
}

// isLinked reports whether a root will have a link to any name of another.
func (o outcome) isLinked(from model.ElementID, kind string, to model.ElementID) bool {
	return slices.ContainsFunc(o.element(to).entity.Members(), func(name model.ElementID) bool {
		return o.value(from, model.ValueKey{Key: kind, To: name}) != ""
	})
}

// leadsTo reports whether one root is another, or will have it among the successors of its successors.
func (o outcome) leadsTo(from, to model.ElementID, seen map[model.ElementID]bool) bool {
	if from == to || seen[from] {
		return from == to
	}
	seen[from] = true
	return slices.ContainsFunc(o.successors(from), func(next model.ElementID) bool { return o.leadsTo(next, to, seen) })
}
