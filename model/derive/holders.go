package derive

import (
	"iter"
	"math/big"
	"slices"

	"precedent/model"
)

// holding finds which writes to a family's values still hold.
type holding struct {
	log      Log
	family   []model.ElementID
	resolved map[model.DecisionID]*sides
}

func newHolding(log Log, e *Entity) *holding { return &holding{log: log, family: e.Members()} }

// holders yields the writes in a history that still hold: those of the present value that nothing
// has reversed since. Writing the same value again reverses nothing, and neither does a side that lost.
//
//	redis, redis             both hold
//	redis, pg, redis         only the last holds
//	redis, pg on one side, and a resolution for the other side, which states redis: both redis hold
func (h *holding) holders(history History) History {
	return func(yield func(Written) bool) {
		var present string
		var joins []model.DecisionID
		var branches []*resolvedBranch
		first := true
		for w := range history {
			if first {
				present, first = w.Value, false
			}
			if w.Value == present {
				if slices.ContainsFunc(branches, func(b *resolvedBranch) bool { return b.reversedOnItsSides(w.Decision) }) {
					continue
				}
				if !yield(w) {
					return
				}
				if w.Joins {
					joins = append(joins, w.Decision)
				}
				continue
			}
			for _, id := range joins {
				if s := h.sidesJoinedBy(id); s != nil {
					branches = append(branches, &resolvedBranch{sides: s})
				}
			}
			joins = joins[:0]
			if !survives(branches, w.Decision) {
				return
			}
		}
	}
}

// resolvedBranch is a branch that was resolved with the present value.
type resolvedBranch struct {
	*sides
	changed big.Int // a bit for each side that wrote another value
}

// reversedOnItsSides reports whether every side that holds a decision went on to change the value.
func (b *resolvedBranch) reversedOnItsSides(id model.DecisionID) bool {
	by := b.of(id)
	return by != nil && new(big.Int).AndNot(by, &b.changed).Sign() == 0
}

// survives notes that a decision wrote another value. It reports whether older writes may still
// hold, which they may if the decision is in a side, and some other side left the value alone.
func survives(branches []*resolvedBranch, id model.DecisionID) bool {
	inSide := false
	for _, b := range branches {
		if by := b.of(id); by != nil {
			inSide = true
			if b.changed.Or(&b.changed, by).Cmp(b.all) == 0 {
				return false
			}
		}
	}
	return inSide
}

// longestResolved bounds, in decisions, the walk down the sides of a branch that is already
// resolved. Past it, the resolution itself is taken as the reason for the values that it wrote.
const longestResolved = 4096

// sidesJoinedBy returns the sides that a decision joined, or nil if it supersedes a single line of descent.
func (h *holding) sidesJoinedBy(id model.DecisionID) *sides {
	s, known := h.resolved[id]
	if known {
		return s
	}
	steps, lineage := 0, h.log.Lineage(h.family)
	bounded := func(id model.DecisionID) (Node, bool) {
		if steps++; steps > longestResolved {
			return Node{}, false
		}
		return lineage(id)
	}
	node, _ := lineage(id)
	joined := skipping(nodesOf(node.Supersedes, bounded), bounded, func(n Node) bool { return h.log.IsVoid(n.Serial) })
	if s, _ = sidesOfNewest(joined, bounded, isOutOfOrder(h.log, h.family)); steps > longestResolved {
		s = nil
	}
	if h.resolved == nil {
		h.resolved = map[model.DecisionID]*sides{}
	}
	h.resolved[id] = s
	return s
}

func isOutOfOrder(log Log, elements []model.ElementID) bool {
	return slices.ContainsFunc(elements, func(id model.ElementID) bool {
		_, outOfOrder := log.RawHeads(id)
		return outOfOrder
	})
}

// Reasons yields each value that an entity has, with the earliest write that still holds it. It leaves out state values.
func (e *Entity) Reasons(log Log) iter.Seq2[model.ValueKey, Written] {
	return func(yield func(model.ValueKey, Written) bool) {
		h := newHolding(log, e)
		for k, history := range e.Values(log) {
			if k.IsState() {
				continue
			}
			var reason Written
			for reason = range h.holders(history) {
				if reason.Value == "" {
					break
				}
			}
			if reason.Value != "" && !yield(k, reason) {
				return
			}
		}
	}
}

// Holders takes the element and the key of w, and yields the writes to that value which still hold, newest first.
func Holders(log Log, w model.Write) History {
	return newHolding(log, log.Entity(w.Element).Root()).holders(HistoryOf(log, w))
}

// Holds reports whether a decision's write still holds.
func Holds(log Log, id model.DecisionID, w model.Write) bool {
	for holder := range Holders(log, w) {
		if holder.Decision == id {
			return true
		}
	}
	return false
}

// Overwriter is the newest write of another value than a decision's, if one came after it. Where a merge dropped
// the decision's value, it is the write of the value that stayed, or else the merge.
func Overwriter(log Log, id model.DecisionID, w model.Write) Written {
	for later := range HistoryOf(log, w) {
		if later.Decision == id {
			return Written{}
		} else if later.Value != w.Value {
			return later
		}
	}
	if e := log.Entity(w.Element); e.Into != nil {
		return e.mergedBy()
	}
	return Written{}
}

// ChoseBetweenSides reports whether a write of a decision chose between the sides of a branch that the decision joined.
// It did if they had set the value differently, or if one had set a value on which the standing of other decisions rests.
func ChoseBetweenSides(log Log, d *Record, w model.Write) bool {
	return slices.ContainsFunc(d.Shapes, func(shape Shape) bool {
		if !shape.Authority || shape.Element != w.Element && shape.Element != w.Key.To {
			return false
		}
		results := resultsOn((&holding{log: log, family: log.Entity(shape.Element).Names}).sidesJoinedBy(d.ID), HistoryOf(log, w))
		return len(slices.Compact(results)) > 1 || len(results) > 0 && (w.Key.IsState() || w.MayClose())
	})
}

// resultsOn lists what the sides that wrote a value left it at. s may be nil.
func resultsOn(s *sides, history History) (results []string) {
	if s == nil {
		return nil
	}
	var read big.Int // a bit for each side whose result has been read
	for w := range history {
		if by := s.of(w.Decision); by != nil && new(big.Int).AndNot(by, &read).Sign() != 0 {
			read.Or(&read, by)
			results = append(results, w.Value)
		}
	}
	return results
}
