package derive

import (
	"cmp"
	"slices"

	"precedent/model"
)

// sidesToDrop returns the numbers of the sides that leave nothing to decide, or nil. It never returns them all.
//
// A side is dropped in three cases. It only rejects proposals, and nobody disputes that. Or it only resolves an
// earlier branch, with the same result as another side. Or it only made a merge, which has been undone.
func (b *Branch) sidesToDrop() map[int]bool {
	var dropped map[int]bool
	var states []int
	for i, k := range b.Keys {
		if k.IsState() {
			states = append(states, i)
		}
	}
	for i := len(b.Sides) - 1; i >= 0 && len(dropped) < len(b.Sides)-1; i-- { // the oldest first
		if b.onlyRejects(i, states) || b.repeatsAResolution(i, dropped) || b.undidItsMerge(i) {
			if dropped == nil {
				dropped = map[int]bool{}
			}
			dropped[i] = true
		}
	}
	return dropped
}

// onlyRejects reports whether a side only rejects proposals. states has the numbers of the contests over a decision's state.
func (b *Branch) onlyRejects(side int, states []int) bool {
	head := b.Sides[side].Head
	rejections := map[model.DecisionID]bool{}
	for _, i := range states {
		if made := b.Contests[i].Sides.At(side); made.Value == model.StateRejected && !b.Contests[i].Disputed {
			rejections[made.By] = true
		}
	}
	return rejections[head.ID] && !slices.ContainsFunc(b.exclusive(side), func(n *Node) bool {
		statement, _ := b.log.Original(n.Serial).Decision.Statement()
		return !rejections[n.ID] || statement.Verb != model.Reject
	})
}

// undidItsMerge reports whether a side's head takes back a merge that the side made, and the side
// now has no result of its own. A merge opens a branch on both of its elements, and the resolution
// of one of them leaves the other like this.
func (b *Branch) undidItsMerge(side int) bool {
	s := &b.Sides[side]
	undone := func(h Handover) bool {
		return h.Key.Key == model.MergedInto && len(h.History) > 1 && h.History[0].Decision == s.Head.ID && h.History[0].Value == "" &&
			b.sides.isExclusive(h.History[1].Decision) && !s.hidden(h.History[1].Decision)
	}
	hasOwnResult := func(c Contest) bool {
		made, agreeing := c.Sides.At(side), 0
		for range c.Sides.Setters() {
			agreeing++
		}
		return made.By != "" && (c.Disputed || made.Value != c.Before && agreeing == 1)
	}
	return slices.ContainsFunc(b.Entity.Handovers(), undone) && !slices.ContainsFunc(b.Contests, hasOwnResult)
}

// repeatsAResolution reports whether a side's only decision supersedes the same heads, and writes
// the same values, as a decision of another side that is kept. That other side must give every
// value as it is now: the repeat may have a higher clock, and so have overwritten what came after.
func (b *Branch) repeatsAResolution(side int, dropped map[int]bool) bool {
	head := b.Sides[side].Head
	if len(head.Supersedes) < 2 || len(b.exclusive(side)) != 1 {
		return false
	}
	writesOf := func(n *Node) []model.Write { // in one order, since a resolution of several branches may start with any of them
		return slices.SortedFunc(slices.Values(b.log.Original(n.Serial).Decision.FinalWrites()), func(x, y model.Write) int {
			return cmp.Or(cmp.Compare(x.Element, y.Element), x.Key.Compare(y.Key))
		})
	}
	writes := writesOf(&head)
	same := func(n *Node) bool {
		return slices.Equal(slices.Sorted(slices.Values(n.Supersedes)), slices.Sorted(slices.Values(head.Supersedes))) &&
			slices.Equal(writesOf(n), writes)
	}
	for other := range b.Sides {
		overwrote := func(c Contest) bool {
			return c.Sides.At(side).By == head.ID && c.Current == c.Sides.At(side).Value && c.Current != c.Sides.At(other).Value
		}
		if other != side && !dropped[other] && len(writes) > 0 &&
			slices.ContainsFunc(b.Sides[other].Decisions, same) && !slices.ContainsFunc(b.Contests, overwrote) {
			return true
		}
	}
	return false
}
