package derive

import (
	"encoding/json"
	"iter"
	"slices"

	"precedent/model"
)

// SideValue is a value as one side of a branch left it.
type SideValue struct {
	Value string `json:"value"`
	// By is the side's own decision that set it, or empty if the side left it as it was before.
	By model.DecisionID `json:"by,omitempty"`
}

// SideValues is one value on every side of a branch. In JSON it is a list with an item for each side. In memory it
// holds only the sides that changed the value, so a thousand sides that each set another value take a thousand
// items and not a million.
type SideValues struct {
	count  int
	before string
	// changed is in the order of the sides.
	changed []SideResult
}

// SideResult is a value on the side with one number.
type SideResult struct {
	Side int
	SideValue
}

// NewSideValues returns a value on so many sides. It is as it was before, except on those that changed lists in order.
func NewSideValues(sides int, before string, changed []SideResult) SideValues {
	return SideValues{sides, before, changed}
}

// Changed lists the sides that did not leave the value alone, in order. The caller must not change the list.
func (s SideValues) Changed() []SideResult { return s.changed }

// add appends the next side.
func (s *SideValues) add(before string, made SideValue) {
	if s.before = before; made != (SideValue{Value: before}) {
		s.changed = append(s.changed, SideResult{s.count, made})
	}
	s.count++
}

// set changes the value on a side.
func (s *SideValues) set(side int, made SideValue) {
	if at, found := s.find(side); found {
		s.changed[at].SideValue = made
	} else {
		s.changed = slices.Insert(s.changed, at, SideResult{side, made})
	}
}

func (s SideValues) find(side int) (at int, found bool) {
	return slices.BinarySearchFunc(s.changed, side, func(r SideResult, side int) int { return r.Side - side })
}

// At is the value on the side with this number.
func (s SideValues) At(side int) SideValue {
	if at, found := s.find(side); found {
		return s.changed[at].SideValue
	}
	return SideValue{Value: s.before}
}

// All lists the value on each side.
func (s SideValues) All() []SideValue {
	all := slices.Repeat([]SideValue{{Value: s.before}}, s.count)
	for _, r := range s.changed {
		all[r.Side] = r.SideValue
	}
	return all
}

// Setters yields the sides on which some decision set the value, each with its number.
func (s SideValues) Setters() iter.Seq2[int, SideValue] {
	return func(yield func(int, SideValue) bool) {
		for _, r := range s.changed {
			if r.By != "" && !yield(r.Side, r.SideValue) {
				return
			}
		}
	}
}

// Reworded returns a copy in which shown has replaced the text of each value.
func (s SideValues) Reworded(shown func(string) string) SideValues {
	s.before, s.changed = shown(s.before), slices.Clone(s.changed)
	for i := range s.changed {
		s.changed[i].Value = shown(s.changed[i].Value)
	}
	return s
}

// MarshalJSON writes the list that All returns.
func (s SideValues) MarshalJSON() ([]byte, error) { return json.Marshal(s.All()) }
