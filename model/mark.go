package model

import (
	"slices"
	"strings"
)

// ReservedPrefix starts the keys that Precedent keeps for itself: those of marks, and of state values.
const ReservedPrefix = "precedent."

// A Mark says something about a decision that the event format has no field for. It travels as
// the key and the value of an upsert, which other clients ignore there:
//
//	{"op":"upsert_element","element_id":"el_…","kind":"service","name":"Cart","key":"precedent.comment","value":"d_…"}
//
// So a mark changes nothing for them, and it is part of the decision's id.
type Mark string

// The marks, apart from those of statements. See Verb for those.
const (
	// RuleMark is on a rule that sets no value at all.
	RuleMark Mark = ReservedPrefix + "rule"
	// ReviewedMark is on a decision that was proposed first, and is recorded when someone accepts it.
	ReviewedMark Mark = ReservedPrefix + "reviewed"
	// UpkeepMark is on an event that only keeps an element's paths up to date. It is no rule, and gives no reason.
	UpkeepMark Mark = ReservedPrefix + "upkeep"
	// RepeatMark holds a number that gives a new id to words which were recorded before.
	RepeatMark Mark = ReservedPrefix + "repeat"
	// ContentMark holds the JSON of a Proposal or an Amendment.
	ContentMark Mark = ReservedPrefix + "content"
)

// UpkeepSummary starts the summary of an event with an UpkeepMark.
const UpkeepSummary = "upkeep: "

// On returns the mutation that carries the mark. The element is only there to make it a valid upsert.
func (m Mark) On(id ElementID, name Name, value string) Mutation {
	return Mutation{Op: UpsertElement, Element: id, Kind: name.Kind, Name: name.Name, Key: string(m), Value: value}
}

// IsMark reports whether the mutation carries a mark.
func (m *Mutation) IsMark() bool {
	return m.Op == UpsertElement && strings.HasPrefix(m.Key, ReservedPrefix)
}

// Marked returns the value of a mark, and whether the decision has it.
func (d *Decision) Marked(mark Mark) (value string, ok bool) {
	for i := range d.Mutations {
		if m := &d.Mutations[i]; m.Op == UpsertElement && m.Key == string(mark) {
			return m.Value, true
		}
	}
	return "", false
}

// Has reports whether the decision has a mark.
func (d *Decision) Has(mark Mark) bool {
	_, ok := d.Marked(mark)
	return ok
}

// FirstWording is the mutations that the decision had when its words were first recorded. It leaves out those at the end
// that only make a repeat differ: an upsert with a RepeatMark, several bare ones, or all that follow a ReviewedMark.
func (d *Decision) FirstWording() []Mutation {
	n := len(d.Mutations)
	for ; n > 1; n-- {
		last := &d.Mutations[n-1]
		bare := last.Key == "" && len(last.Props) == 0 && last.Element == d.Mutations[0].Element
		if last.Op != UpsertElement || !bare && last.Key != string(RepeatMark) {
			break
		}
	}
	if at := slices.IndexFunc(d.Mutations[:n], func(m Mutation) bool { return m.IsMark() && m.Key == string(ReviewedMark) }); at >= 0 {
		n = at + 1
	}
	return d.Mutations[:n]
}

// FirstWordingID is the id that the decision had when its words were first recorded.
func (d *Decision) FirstWordingID() DecisionID {
	first := *d
	if first.Mutations = d.FirstWording(); len(first.Mutations) == len(d.Mutations) {
		return d.ID
	}
	return first.ContentID()
}
