package derive

import (
	"slices"

	"precedent/model"
)

// Branch is an entity on which people have decided without having seen each other.
type Branch struct {
	Entity *Entity
	// Sides has the newest head first.
	Sides []Side
	// Parted holds the shared decisions that the sides were made on top of, newest first.
	Parted []Node
	Comparison

	log   Log
	sides *sides
	// branched lists the entity's names that have several heads of their own.
	branched []branchedName
	// ignored holds the decisions of sides that were dropped, since they left nothing to decide.
	ignored map[model.DecisionID]bool
	// before is the graph without any side.
	before viewpoint
	// clashing lists the decisions that another side contradicts without setting their values: it gave their element's
	// name to another thing, or retired it.
	clashing []model.DecisionID
}

// Side is one head, with the decisions that led to it since the sides parted.
type Side struct {
	Head Node
	// Decisions is newest first, and leaves out those that were retracted.
	Decisions []*Node
	viewpoint
}

// viewpoint is the graph with some decisions left out.
type viewpoint struct {
	hidden hiding
	// entity is what the branch is about, seen from here. It has other names if a side renamed or merged it.
	entity *Entity
}

type branchedName struct {
	id model.ElementID
	*sides
}

// Open returns an entity's heads, and its branch if there are several.
//
// These are not always the heads that other clients see for the element's id. Retracted decisions
// are passed over. A side goes on under the name that it gave the element. And a side that leaves
// nothing to decide is dropped: see Branch.sidesToDrop.
func Open(log Log, e *Entity) ([]Node, *Branch) {
	b := &Branch{Entity: e, log: log}
	heads, s := b.findHeads()
	for s != nil {
		b.describe(s)
		dropped := b.sidesToDrop()
		if len(dropped) == 0 {
			return s.heads, b
		}
		heads = nil
		for i, side := range b.Sides {
			if !dropped[i] {
				heads = append(heads, side.Head)
				continue
			}
			for _, node := range b.exclusive(i) {
				b.ignore(node.ID)
			}
		}
		s = b.sidesOf(heads)
	}
	return heads, nil
}

func (b *Branch) ignore(id model.DecisionID) {
	if b.ignored == nil {
		b.ignored = map[model.DecisionID]bool{}
	}
	b.ignored[id] = true
}

func (b *Branch) isVoid(n Node) bool { return b.log.IsVoid(n.Serial) }

// headsOf returns the heads of one name, with their sides if there are several.
func (b *Branch) headsOf(id model.ElementID) ([]Node, *sides) {
	heads, outOfOrder := b.log.RawHeads(id)
	if len(heads) == 0 || len(heads) == 1 && !b.isVoid(heads[0]) {
		return heads, nil
	}
	lineage := b.log.Lineage([]model.ElementID{id})
	if !slices.ContainsFunc(heads, b.isVoid) {
		return heads, sidesOfHeads(heads, lineage, outOfOrder)
	}
	s, heads := sidesOfNewest(skipping(heads, lineage, b.isVoid), lineage, outOfOrder)
	return heads, s
}

// findHeads returns the entity's heads, with their sides if there are several.
func (b *Branch) findHeads() ([]Node, *sides) {
	var present, candidates, others []Node
	for i, id := range b.Entity.Names {
		heads, s := b.headsOf(id)
		if len(b.Entity.Names) == 1 {
			if s != nil {
				b.branched = []branchedName{{id, s}}
			}
			return heads, s
		} else if i == 0 {
			present = heads
		}
		if s != nil {
			b.branched = append(b.branched, branchedName{id, s})
			candidates = append(candidates, heads...)
		} else {
			others = append(others, heads...)
		}
	}
	if len(b.branched) == 0 {
		return present, nil
	}
	// A head under another name carries a side on if it was made on top of that side's head.
	lineage, sideHeads := b.log.Lineage(b.Entity.Names), slices.Clip(candidates)
	for _, other := range others {
		other, _ = lineage(other.ID)
		if slices.ContainsFunc(sideHeads, newAncestry(lineage, other).includes) {
			candidates = append(candidates, other)
		}
	}
	slices.SortFunc(candidates, newestFirst)
	candidates = slices.CompactFunc(candidates, func(x, y Node) bool { return x.ID == y.ID })
	for i := range candidates {
		candidates[i], _ = lineage(candidates[i].ID)
	}
	_, heads := sidesOfNewest(candidates, lineage, isOutOfOrder(b.log, b.Entity.Names))
	return heads, b.sidesOf(heads)
}

// sidesOf returns nil for fewer than two heads. If two people gave one name to different things,
// their heads share no ancestry. The sides then start where that name's own sides do, and what the
// things had before is in neither.
func (b *Branch) sidesOf(heads []Node) *sides {
	if len(heads) < 2 {
		return nil
	}
	s := sidesOfHeads(heads, b.log.Lineage(b.Entity.Names), isOutOfOrder(b.log, b.Entity.Names))
	if len(b.Entity.Names) > 1 {
		s.startAt(func(id model.DecisionID) bool {
			return slices.ContainsFunc(b.branched, func(name branchedName) bool { return name.contains(id) })
		})
	}
	return s
}

// describe fills in the branch for the given sides.
func (b *Branch) describe(s *sides) {
	b.sides, b.Parted = s, skipping(s.parted, b.log.Lineage(b.Entity.Names), b.isVoid)
	b.Sides = make([]Side, len(s.heads))
	for i, head := range s.heads {
		b.Sides[i] = Side{Head: head, viewpoint: viewpoint{b.hiding(s.others(i)), b.Entity}}
	}
	for _, r := range s.members {
		if b.isVoid(r.Node) {
			continue
		}
		for i := range setBits(r.by) {
			b.Sides[i].Decisions = append(b.Sides[i].Decisions, &r.Node)
		}
	}
	b.before = viewpoint{b.hiding(s.others(-1)), b.Entity}
	b.Keys, b.Contests, b.clashing = nil, nil, nil
	if slices.ContainsFunc(b.Entity.Handovers(), b.isBySide) {
		b.compareViewpoints()
	} else {
		b.compareWrites()
	}
	b.compareSuccessors()
	b.disputeEndings()
	b.dropSettledLinks()
}

// hiding adds the ignored decisions to those that hidden hides.
func (b *Branch) hiding(hidden hiding) hiding {
	if b.ignored == nil {
		return hidden
	}
	return func(id model.DecisionID) bool { return b.ignored[id] || hidden != nil && hidden(id) }
}

// isBySide reports whether some side made a rename or a merge, or took it back.
func (b *Branch) isBySide(h Handover) bool {
	return slices.ContainsFunc(h.History, func(w Written) bool { return b.sides.contains(w.Decision) })
}

// exclusive lists the decisions that only one side holds, newest first.
func (b *Branch) exclusive(side int) []*Node {
	return slices.DeleteFunc(slices.Clone(b.Sides[side].Decisions), func(n *Node) bool { return !b.sides.isExclusive(n.ID) })
}

// Covers reports whether every decision on a side of another branch is on a side of this one too.
func (b *Branch) Covers(other *Branch) bool {
	return !slices.ContainsFunc(other.Sides, func(side Side) bool {
		return slices.ContainsFunc(side.Decisions, func(n *Node) bool { return !b.sides.contains(n.ID) })
	})
}
