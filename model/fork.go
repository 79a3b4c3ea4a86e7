package model

import (
	"math/big"
	"slices"
)

// Fork is how the ancestries of some heads of one element part. Every decision with
// authority on an element is in the ancestry of one of its heads, so for an open branch
// "before" is simply whatever is in no side.
type Fork struct {
	Heads []Node
	// Sides holds, for each head, the ancestry that not all heads share, newest first.
	Sides [][]Node
	// Parted holds the shared decisions that a side supersedes, newest first.
	Parted []Node

	lineage Lineage
	all     *big.Int
	sidesOf map[DecisionID]*big.Int // one bit for each side that holds the decision
}

type painted struct {
	Node
	heads  big.Int
	queued bool
}

// NewFork walks down from the heads, newest first, noting which of them reach each decision.
// Unless the element is tangled it can stop where they meet, however long the history below.
func NewFork(heads []Node, lineage Lineage, tangled bool) *Fork {
	f := &Fork{Heads: heads, Sides: make([][]Node, len(heads)), lineage: lineage, all: new(big.Int), sidesOf: map[DecisionID]*big.Int{}}
	seen := map[DecisionID]*painted{}
	var queue []*painted // oldest first
	paint := func(p *painted, with *big.Int) {
		if both := new(big.Int).Or(&p.heads, with); both.Cmp(&p.heads) != 0 {
			p.heads.Set(both)
			if !p.queued {
				at, _ := slices.BinarySearchFunc(queue, p, func(a, b *painted) int { return a.Order.Compare(b.Order) })
				queue, p.queued = slices.Insert(queue, at, p), true
			}
		}
	}
	for i, head := range heads {
		f.all.SetBit(f.all, i, 1)
		seen[head.ID] = &painted{Node: head}
		paint(seen[head.ID], new(big.Int).SetBit(new(big.Int), i, 1))
	}
	inSide := func(p *painted) bool { return p.heads.Cmp(f.all) != 0 }
	for len(queue) > 0 && (tangled || slices.ContainsFunc(queue, inSide)) {
		p := queue[len(queue)-1]
		queue, p.queued = queue[:len(queue)-1], false
		for _, id := range p.Supersedes {
			if seen[id] == nil {
				node, ok := lineage(id)
				if !ok {
					continue
				}
				seen[id] = &painted{Node: node}
			}
			paint(seen[id], &p.heads)
		}
	}
	f.collect(seen, inSide)
	return f
}

func (f *Fork) collect(seen map[DecisionID]*painted, inSide func(*painted) bool) {
	for id, p := range seen {
		if !inSide(p) {
			continue
		}
		f.sidesOf[id] = &p.heads
		for i := range f.Sides {
			if p.heads.Bit(i) == 1 {
				f.Sides[i] = append(f.Sides[i], p.Node)
			}
		}
		for _, below := range p.Supersedes {
			if q := seen[below]; q != nil && !inSide(q) {
				f.Parted = append(f.Parted, q.Node)
			}
		}
	}
	for _, side := range f.Sides {
		slices.SortFunc(side, newestFirst)
	}
	slices.SortFunc(f.Parted, newestFirst)
	f.Parted = slices.CompactFunc(f.Parted, func(a, b Node) bool { return a.ID == b.ID })
}

// Exclusive reports whether exactly one side holds the decision.
func (f *Fork) Exclusive(id DecisionID) bool {
	sides := f.sidesOf[id]
	return sides != nil && sides.TrailingZeroBits() == uint(sides.BitLen()-1)
}

// Joined returns the sides that a decision joined on one element, or nil if what it
// supersedes there is a single line of descent.
func Joined(supersedes []DecisionID, lineage Lineage, tangled bool) *Fork {
	var heads []Node
	for _, id := range supersedes {
		if node, ok := lineage(id); ok {
			heads = append(heads, node)
		}
	}
	for len(heads) > 1 {
		fork := NewFork(heads, lineage, tangled)
		tips := slices.DeleteFunc(slices.Clone(heads), func(n Node) bool { return !fork.Exclusive(n.ID) })
		if len(tips) == len(heads) {
			return fork
		}
		heads = tips
	}
	return nil
}
