package derive

import (
	"iter"
	"math/big"
	"slices"

	"precedent/model"
)

// sides is how the ancestries of some heads part. A decision that some of the heads reach, but
// not all, is in the side of each that does. Every other decision is shared.
//
//	base ← a1 ← a2    heads a2 and b1
//	   ↖ b1           sides [a2 a1] and [b1], parted after base
type sides struct {
	heads []Node
	// members are the decisions that are in some side, newest first.
	members []*reached
	// parted holds the shared decisions that a side supersedes, newest first.
	parted []Node

	all  *big.Int // one bit for each head
	seen map[model.DecisionID]*reached
}

// reached is a decision that the walk from the heads has come to.
type reached struct {
	Node
	// by has a bit for each head that reaches it. The number is never changed, so a whole chain can share one.
	by     *big.Int
	queued bool
}

// setBits yields the number of each bit that is set, and so of each side in a set of sides.
func setBits(n *big.Int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := int(n.TrailingZeroBits()); i < n.BitLen(); i++ {
			if n.Bit(i) == 1 && !yield(i) {
				return
			}
		}
	}
}

// newSides walks down from the heads, newest first, and notes which of them reach each decision.
// It stops where they meet, however long the history below, unless the decisions are out of order.
func newSides(heads []Node, lineage Lineage, outOfOrder bool) *sides {
	s := &sides{heads: heads, all: new(big.Int), seen: map[model.DecisionID]*reached{}}
	var queue []*reached // oldest first
	reach := func(r *reached, by *big.Int) {
		if r.by != nil {
			if by = new(big.Int).Or(r.by, by); by.Cmp(r.by) == 0 {
				return
			}
		}
		r.by = by
		if !r.queued {
			at, _ := slices.BinarySearchFunc(queue, r, func(a, b *reached) int { return a.Order.Compare(b.Order) })
			queue = slices.Insert(queue, at, r)
			r.queued = true
		}
	}
	meet := func(node Node) *reached {
		r := &reached{Node: node}
		s.seen[node.ID] = r
		s.members = append(s.members, r)
		return r
	}
	for i, head := range heads {
		s.all.SetBit(s.all, i, 1)
		reach(meet(head), new(big.Int).SetBit(new(big.Int), i, 1))
	}
	for len(queue) > 0 && (outOfOrder || slices.ContainsFunc(queue, s.isInSide)) {
		r := queue[len(queue)-1]
		queue = queue[:len(queue)-1]
		r.queued = false
		for _, id := range r.Supersedes {
			below := s.seen[id]
			if below == nil {
				node, ok := lineage(id)
				if !ok {
					continue
				}
				below = meet(node)
			}
			reach(below, r.by)
		}
	}
	s.collect()
	return s
}

// sidesOfHeads is newSides for nodes that are known to be heads. If some of them supersede each
// other in a ring, each still gets a side of its own.
func sidesOfHeads(heads []Node, lineage Lineage, outOfOrder bool) *sides {
	if !outOfOrder {
		return newSides(heads, lineage, false)
	}
	isHead := map[model.DecisionID]bool{}
	for _, head := range heads {
		isHead[head.ID] = true
	}
	cut := func(node Node) Node {
		node.Supersedes = slices.DeleteFunc(slices.Clone(node.Supersedes), func(id model.DecisionID) bool { return isHead[id] })
		return node
	}
	heads = slices.Clone(heads)
	for i := range heads {
		heads[i] = cut(heads[i])
	}
	return newSides(heads, func(id model.DecisionID) (Node, bool) {
		node, ok := lineage(id)
		return cut(node), ok
	}, true)
}

// sidesOfNewest is newSides for those of the nodes that no other is made on top of. It returns nil
// if that leaves fewer than two, and then the one that is left.
func sidesOfNewest(nodes []Node, lineage Lineage, outOfOrder bool) (*sides, []Node) {
	for len(nodes) > 1 {
		s := newSides(nodes, lineage, outOfOrder)
		tops := slices.DeleteFunc(slices.Clone(nodes), func(n Node) bool { return !s.isExclusive(n.ID) })
		switch len(tops) {
		case len(nodes):
			return s, nodes
		case 0: // a ring
			return sidesOfHeads(nodes, lineage, true), nodes
		}
		nodes = tops
	}
	return nil, nodes
}

func (s *sides) collect() {
	s.members = slices.DeleteFunc(s.members, func(r *reached) bool { return !s.isInSide(r) })
	slices.SortFunc(s.members, func(a, b *reached) int { return newestFirst(a.Node, b.Node) })
	s.parted = nil
	for _, r := range s.members {
		for _, id := range r.Supersedes {
			if below := s.seen[id]; below != nil && !s.isInSide(below) {
				s.parted = append(s.parted, below.Node)
			}
		}
	}
	slices.SortFunc(s.parted, newestFirst)
	s.parted = slices.CompactFunc(s.parted, func(a, b Node) bool { return a.ID == b.ID })
}

// startAt makes every decision shared but for those that starts holds for, and all that were made on top of them.
func (s *sides) startAt(starts func(model.DecisionID) bool) {
	for _, r := range slices.Backward(s.members) {
		if !starts(r.ID) && !slices.ContainsFunc(r.Supersedes, s.contains) {
			r.by = s.all
		}
	}
	s.collect()
}

func (s *sides) isInSide(r *reached) bool { return r.by.Cmp(s.all) != 0 }

// of has one bit for each side that holds a decision. It is nil for a shared decision.
func (s *sides) of(id model.DecisionID) *big.Int {
	if r := s.seen[id]; r != nil && s.isInSide(r) {
		return r.by
	}
	return nil
}

// contains reports whether some side holds a decision.
func (s *sides) contains(id model.DecisionID) bool { return s.of(id) != nil }

// isExclusive reports whether exactly one side holds a decision.
func (s *sides) isExclusive(id model.DecisionID) bool {
	by := s.of(id)
	return by != nil && by.TrailingZeroBits() == uint(by.BitLen()-1)
}

// others hides the decisions of every side but one. With a side of -1 it hides them all.
func (s *sides) others(side int) hiding {
	return func(id model.DecisionID) bool {
		by := s.of(id)
		return by != nil && (side < 0 || by.Bit(side) == 0)
	}
}

// areApart reports whether two decisions are each on some side, and no side holds both.
func (s *sides) areApart(x, y model.DecisionID) bool {
	ofX, ofY := s.of(x), s.of(y)
	return ofX != nil && ofY != nil && new(big.Int).And(ofX, ofY).Sign() == 0
}

// wrote reports whether a decision of some side is in a history.
func (s *sides) wrote(history History) bool {
	for w := range history {
		if s.contains(w.Decision) {
			return true
		} else if len(s.members) == 0 || w.Order.Compare(s.members[len(s.members)-1].Order) < 0 {
			break
		}
	}
	return false
}
