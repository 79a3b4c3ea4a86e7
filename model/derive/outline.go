package derive

import (
	"slices"

	"precedent/model"
)

// Outline is all of a Branch that is needed to show it, or to write on one of its sides. It is small enough to
// store, so that a reader does not have to walk sides that may hold thousands of decisions.
// Its nodes lack what they supersede.
type Outline struct {
	Comparison
	// DecidedOn has an item for each of Keys. For a decision's state, it lists the sides that hold that decision.
	DecidedOn [][]int
	Parted    []Node
	Sides     []SideOutline
}

// SideOutline is the newest part of a side.
type SideOutline struct {
	Head Node
	// Newest has the head, and then the side's other decisions from new to old: at most OutlinedDecisions in all.
	Newest []SideMember
	// Length counts all the side's decisions.
	Length int
}

// OutlinedDecisions is how many decisions of each side an Outline has.
const OutlinedDecisions = farBack

// SideMember is one decision of a side.
type SideMember struct {
	Serial model.Serial // of its first event
	// Exclusive is set if no other side holds it.
	Exclusive bool
}

// WrittenBy reports whether a writer made the side's head, or one of the newest decisions that only this side holds.
func (s *SideOutline) WrittenBy(isWriters func(model.Serial) bool) bool {
	return isWriters(s.Head.Serial) || slices.ContainsFunc(s.Newest, func(m SideMember) bool { return m.Exclusive && isWriters(m.Serial) })
}

// Outline returns the branch's outline, or nil if there is no branch.
func (b *Branch) Outline() *Outline {
	if b == nil {
		return nil
	}
	o := &Outline{Comparison: b.Comparison, DecidedOn: make([][]int, len(b.Keys))}
	for i, k := range b.Keys {
		if id, isState := k.StateOf(); isState {
			o.DecidedOn[i] = b.sidesHolding(id)
		}
	}
	for _, node := range b.Parted {
		o.Parted = append(o.Parted, withoutSupersedes(node))
	}
	for i := range b.Sides {
		o.Sides = append(o.Sides, b.outlineOf(&b.Sides[i]))
	}
	return o
}

func (b *Branch) outlineOf(side *Side) SideOutline {
	member := func(n *Node) SideMember { return SideMember{n.Serial, b.sides.isExclusive(n.ID)} }
	s := SideOutline{Head: withoutSupersedes(side.Head), Newest: []SideMember{member(&side.Head)}, Length: 1}
	for _, node := range side.Decisions {
		if node.ID == side.Head.ID {
			continue
		}
		if s.Length++; s.Length <= OutlinedDecisions {
			s.Newest = append(s.Newest, member(node))
		}
	}
	return s
}

// sidesHolding lists the numbers of the sides whose Decisions include this one.
func (b *Branch) sidesHolding(id model.DecisionID) []int {
	if r := b.sides.seen[id]; r != nil && b.sides.isInSide(r) && !b.isVoid(r.Node) {
		return slices.Collect(setBits(r.by))
	}
	return nil
}

func withoutSupersedes(n Node) Node {
	n.Supersedes = nil
	return n
}
