package model

import (
	"slices"

	"precedent/model/codes"
)

// supersede puts the decision above the head of each element that it takes authority on.
// On a branch that it does not say it settles, that is the writer's own side, or else the
// decisions where the sides parted.
func (b *batch) supersede(c *compiled) error {
	var open []*element
	for _, id := range c.Targets {
		e := b.element(id)
		if len(e.Heads) < 2 || slices.Contains(c.settles, id) {
			c.Supersedes = append(c.Supersedes, e.Heads...)
		} else {
			open = append(open, e)
		}
	}
	joined := func(e *element) int {
		return len(slices.DeleteFunc(slices.Clone(e.Heads), func(head DecisionID) bool { return !slices.Contains(c.Supersedes, head) }))
	}
	for _, e := range open {
		if joined(e) == 0 {
			c.Supersedes = append(c.Supersedes, b.ownSide(e)...)
		}
	}
	// One list of superseded decisions serves all the elements, so the heads of two others could join sides here.
	for _, e := range open {
		if joined(e) > 1 {
			return Refuse(codes.OpenBranch, "this would settle the branch on %s without saying so", e.Name).
				Advise("settle that branch first, or record one decision for each element")
		}
	}
	c.Supersedes = sortedSet(c.Supersedes)
	return nil
}

func (b *batch) ownSide(e *element) []DecisionID {
	mine := func(id DecisionID) bool {
		past, _ := b.world.Decision(id)
		return b.written[id] != nil || slices.ContainsFunc(past.Installs, b.writer.Owns)
	}
	if i := slices.IndexFunc(e.Heads, mine); i >= 0 {
		return e.Heads[i : i+1]
	}
	if e.fork == nil {
		e.fork = b.world.Fork(e.id)
	}
	for i := range e.fork.Sides {
		if e.fork.WrittenBy(i, func(n Node) bool { return b.writer.Owns(b.world.Install(n.Serial)) }) {
			return []DecisionID{e.fork.Heads[i].ID}
		}
	}
	var parted []DecisionID
	for _, node := range e.fork.Parted {
		parted = append(parted, node.ID)
	}
	return parted
}
