package model

import (
	"iter"
	"math/big"
	"strings"
)

// Standing says whether a decision still speaks for an element.
type Standing string

// The standings. See Facts.Standing for the rule.
const (
	Note     Standing = "note"
	Disputed Standing = "disputed"
	Proposed Standing = "proposed"
	InForce  Standing = "in_force"
	Replaced Standing = "replaced"
)

// Live lists the standings of a decision that still has a say. Across several elements, a
// decision has the first of these that it has on any.
var Live = [...]Standing{Disputed, InForce, Proposed}

// Facts is what the standing of a decision with authority on an element rests on.
// One without authority is a Note.
type Facts struct {
	Order    Order
	Disputed bool // its side's disputed value is its own
	Head     bool
	Holds    bool // a value that it set still holds
	// Text is set if it states the whole element, and Outdated if a later one has done so since.
	Text, Outdated bool
}

// Status is an element's status property.
type Status struct {
	Value string
	SetAt Order
	// Created is set if the element has had this status from its first decision, as the
	// record of something rejected does. That decision then shares the element's fate,
	// while one that retires a living element is the reason in force for its retirement.
	Created bool
}

// IsProposed reports whether the element is only proposed.
func (s Status) IsProposed() bool { return strings.EqualFold(s.Value, string(Proposed)) }

// IsClosed reports whether the element's day is over.
func (s Status) IsClosed() bool {
	switch strings.ToLower(s.Value) {
	case "retired", "superseded", "deprecated", "rejected":
		return true
	}
	return false
}

// Standing is the first that fits.
func (f Facts) Standing(s Status) Standing {
	since := f.Order.Compare(s.SetAt)
	switch {
	case f.Disputed:
		return Disputed
	case f.Outdated:
		return Replaced
	case s.IsProposed():
		return Proposed
	case (since < 0 || since == 0 && s.Created || f.Text) && s.IsClosed():
		return Replaced
	case f.Head || f.Holds:
		return InForce
	}
	return Replaced
}

// Holders yields the writes in a value's history, newest first, that still hold: those of
// the current value that nothing has reversed since. Writing the same value again reverses
// nothing, and neither does a side that lost: a write holds if it was alive on any side of
// a branch that was settled on its value. settled gives the sides that a decision joined, or nil.
func Holders(history iter.Seq[Written], settled func(DecisionID) *Fork) iter.Seq[Written] {
	return func(yield func(Written) bool) {
		var current *string
		var joins []DecisionID
		var forks reversals
		for w := range history {
			if current == nil {
				current = &w.Value
			}
			if w.Value == *current {
				if forks.reversed(w.Decision) {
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
				if fork := settled(id); fork != nil {
					forks = append(forks, &reversal{Fork: fork})
				}
			}
			if joins = joins[:0]; !forks.confine(w.Decision) {
				return
			}
		}
	}
}

// reversal notes the sides of a settled branch on which a value was changed.
type reversal struct {
	*Fork
	changed big.Int
}

type reversals []*reversal

// confine notes a write of another value, and reports whether some side escaped it.
func (rs reversals) confine(id DecisionID) bool {
	inSide := false
	for _, r := range rs {
		if sides := r.sidesOf(id); sides != nil {
			if inSide = true; r.changed.Or(&r.changed, sides).Cmp(r.all) == 0 {
				return false
			}
		}
	}
	return inSide
}

// reversed reports whether the value was changed on every side that holds this decision.
func (rs reversals) reversed(id DecisionID) bool {
	for _, r := range rs {
		if sides := r.sidesOf(id); sides != nil && new(big.Int).AndNot(sides, &r.changed).Sign() == 0 {
			return true
		}
	}
	return false
}

// Better is the standing of a decision that has a on one element and b on another.
func Better(a, b Standing) Standing {
	for _, standing := range [...]Standing{Live[0], Live[1], Live[2], Replaced} {
		if a == standing || b == standing {
			return standing
		}
	}
	return Note
}
