package plan

import (
	"slices"

	"precedent/model"
	"precedent/model/codes"
	"precedent/model/derive"
)

// supersede puts the decision above the head of each element that it takes authority on.
// On a branch that it does not say it resolves, that is the writer's own side, or else the
// decisions where the sides parted.
func (b *batch) supersede(c *compiled) error {
	var open []*element
	for _, id := range slices.Clone(c.Targets) {
		e := b.present(id)
		if resolves := b.resolves(c, id); len(e.heads) < 2 || resolves {
			b.supersedeAll(c, id, resolves)
		} else {
			open = append(open, e)
		}
	}
	joined := func(e *element) int {
		return len(slices.DeleteFunc(slices.Clone(e.heads), func(head model.DecisionID) bool { return !slices.Contains(c.Supersedes, head) }))
	}
	for _, e := range open {
		if joined(e) == 0 {
			c.Supersedes = append(c.Supersedes, b.ownHeadOrParted(e)...)
		}
	}
	// One list of superseded decisions serves all the elements, so the heads of two others could join sides here.
	for _, e := range open {
		if joined(e) > 1 {
			return model.Refuse(codes.OpenBranch, "this would settle the branch on %s without saying so", e.name.Shown()).
				About(model.Details{Element: e.id}).
				Advise("settle that branch first, or record one decision for each element")
		}
	}
	c.Supersedes, c.Targets, c.Shapes = sortedSet(c.Supersedes), sortedSet(c.Targets), sortedSet(c.Shapes)
	return nil
}

func (b *batch) resolves(c *compiled, id model.ElementID) bool {
	return slices.ContainsFunc(c.resolves, func(named model.ElementID) bool { return b.present(named) == b.present(id) })
}

// supersedeAll makes the decision the only head of an element, also for other clients, which know
// nothing of renames or retractions. So it takes authority on the entity's other names too, where
// those are the present one or have heads that are still open.
func (b *batch) supersedeAll(c *compiled, id model.ElementID, resolves bool) {
	present := b.present(id)
	for _, name := range present.entity.Names {
		e := b.element(name)
		carriesASide := resolves && slices.ContainsFunc(e.rawHeads, func(head model.DecisionID) bool { return slices.Contains(present.heads, head) })
		if name != id && e != present && len(e.rawHeads) < 2 && !carriesASide {
			continue
		}
		c.Supersedes = append(c.Supersedes, e.rawHeads...)
		if name != id {
			c.Targets, c.Shapes = append(c.Targets, name), append(c.Shapes, name)
		}
	}
	if len(present.heads) > 1 {
		c.Supersedes = append(c.Supersedes, present.heads...)
	}
}

func (b *batch) ownHeadOrParted(e *element) []model.DecisionID {
	for _, head := range e.heads {
		if past, _ := b.past(head); slices.ContainsFunc(past.Installs, b.writer.Owns) {
			return []model.DecisionID{head}
		}
	}
	branch := b.world.Outline(e.id)
	if side := b.ownSide(branch); side != derive.AllSides {
		return []model.DecisionID{branch.Sides[side].Head.ID}
	}
	return idsOf(branch.Parted)
}

// ownSide is the side of a branch that the writer has a part in, or AllSides. A side whose head is theirs comes first.
func (b *batch) ownSide(branch *derive.Outline) int {
	mine := func(s model.Serial) bool { return b.writer.Owns(b.world.Install(s)) }
	if side := slices.IndexFunc(branch.Sides, func(s derive.SideOutline) bool { return mine(s.Head.Serial) }); side >= 0 {
		return side
	}
	for side := range branch.Sides {
		if branch.Sides[side].WrittenBy(mine) {
			return side
		}
	}
	return derive.AllSides
}

// writeTo is the element that a write to id goes to: what id has been renamed to or merged into.
// While a branch is open there, it is what the writer's own side has made of it.
func (b *batch) writeTo(id model.ElementID) model.ElementID {
	for e := b.element(id).entity; e != nil; e = e.Into {
		if len(e.Handovers()) > 0 && len(b.world.Heads(e.ID())) > 1 {
			return b.world.Branch(e.ID()).NameOnSide(b.ownSide(b.world.Outline(e.ID())))
		}
	}
	return b.root(id)
}
