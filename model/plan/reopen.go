package plan

import (
	"slices"

	"precedent/model"
	"precedent/model/codes"
)

// Only the end of its link reopens a superseded element. This file refuses the writes that look as if they did.

// checkReopening takes a decision, its outcome and what it newly supersedes. It refuses one that would leave elements
// superseding each other in a ring, which closes them all, and one that gives an open status to an element that stays superseded.
// An import states what its records say, so it is not refused. Nor is taking back a resolution: its branch shows the ring again.
func (b *batch) checkReopening(c *compiled, after outcome, started []supersession) error {
	if subject, retracts := b.retractedBy(&c.Decision); b.writer.Imports || retracts && holdsAChoiceOfSides(b.world, &subject) {
		return nil
	}
	for w := range (&model.Decision{Mutations: c.Mutations[:c.ownMutations]}).Writes() {
		if s, ok := b.supersessionOf(w); ok && s.old == s.successor {
			return model.Refuse(codes.BadInput, "%s cannot supersede itself", b.element(s.old).name.Shown()).Advise("link it to another element")
		}
	}
	if len(after.settles) > 0 {
		return after.checkSettles(started)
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

// supersessionOf reads a write that sets a link between an element and its successor.
func (b *batch) supersessionOf(w model.Write) (s supersession, ok bool) {
	switch {
	case w.Value != "" && w.Key.NamesPredecessor():
		return supersession{b.root(w.Key.To), b.root(w.Element)}, true
	case w.Value != "" && w.Key.NamesSuccessor():
		return supersession{b.root(w.Element), b.root(w.Key.To)}, true
	}
	return s, false
}

// checkSettles refuses a resolution that starts a link of a ring, or keeps one that held while the branch was open.
// It names that link as the branch does. The resolution can end it, so some resolution is always allowed.
func (o outcome) checkSettles(links []supersession) error {
	var outgoing []supersession // these come last, since they may be the result of another resolution
	for _, w := range o.writes {
		if s, ok := o.supersessionOf(w); ok && o.isSettled(s.old) {
			links = append(links, s)
		} else if ok && o.isSettled(s.successor) {
			outgoing = append(outgoing, s)
		}
	}
	for _, s := range append(links, outgoing...) {
		if s.old == s.successor || !slices.Contains(o.successors(s.old), s.successor) || !o.leadsTo(s.successor, s.old, map[model.ElementID]bool{}) {
			continue
		}
		old, successor := o.element(s.old).name.Shown(), o.element(s.successor).name.Shown()
		link := model.Supersedes + " " + old.String()
		if o.isSettled(s.old) {
			link = model.SupersededBy + " " + successor.String()
		}
		return model.Refuse(codes.SupersedesInRing, "this would leave %s and %s superseding each other, which closes both", old, successor).
			About(model.Details{Link: link})
	}
	return nil
}

func (o outcome) isSettled(root model.ElementID) bool {
	return slices.ContainsFunc(o.settles, func(id model.ElementID) bool { return o.root(id) == root })
}

// leavesDisputed reports whether a resolution leaves a link to the resolution of another branch, which can still end it.
func (o outcome) leavesDisputed(old, successor model.ElementID) bool {
	if len(o.settles) == 0 || o.isSettled(old) {
		return false
	}
	branch := o.world.Outline(old)
	return branch != nil && branch.Disputes(model.ValueKey{Key: model.SupersededBy, To: successor})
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
		return !supersedes && !o.isLinked(root, model.SupersededBy, successor) || o.leavesDisputed(root, successor)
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
