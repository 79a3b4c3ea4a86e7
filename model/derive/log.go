// Package derive holds the rules that turn the facts of the log into answers: which names are one
// element, what its values are, whether it has a branch, and the standing of each decision on it.
// The answers depend only on which facts are there, never on the order in which they arrived.
// It reads the facts through Log, and does no I/O of its own.
package derive

import (
	"cmp"
	"iter"
	"slices"

	"precedent/model"
)

// Log is the facts that the rules read. It leaves out the writes of retracted decisions and of retractions, but see PassedOn.
type Log interface {
	// Name is an element's first spelling.
	Name(model.ElementID) model.Name
	// FirstMention is the first event that touched an element.
	FirstMention(model.ElementID) model.Order
	// Entity is the entity that an element is a name of.
	Entity(model.ElementID) *Entity
	// RawWrites is the writes to one value of some elements, by their clocks.
	RawWrites([]model.ElementID, model.ValueKey) History
	// RawValues yields each value that some elements have, in order, with its RawWrites. A history
	// can be read once, and only before the next value is asked for.
	RawValues([]model.ElementID) iter.Seq2[model.ValueKey, History]
	// KeptPaths finds paths that a retracted decision gave to one of some elements, and on which a decision that
	// stands has relied. Of several, it is the one that was retracted last.
	KeptPaths([]model.ElementID) (Written, bool)
	// RawHeads is the heads of one element id, as every client sees them, newest first. OutOfOrder
	// is set if one of its decisions supersedes another that is replayed after it.
	RawHeads(model.ElementID) (heads []Node, outOfOrder bool)
	// Lineage finds the decisions that have authority on any of some elements.
	Lineage([]model.ElementID) Lineage
	// RestrictTo returns a node as a Lineage of these elements would. It may leave out superseded decisions that have no
	// authority on them, so that a decision on thousands of elements does not cost thousands of steps for each.
	RestrictTo([]model.ElementID, Node) Node
	// Superseding lists the elements that ever had a SUPERSEDES link to an element.
	Superseding(model.ElementID) []model.ElementID
	// Record finds a decision by its id.
	Record(model.DecisionID) (Record, bool)
	// Original is an event as it was written.
	Original(model.Serial) *model.Event
	// IsVoid reports whether an event is a retracted decision or a retraction.
	IsVoid(model.Serial) bool
}

// Node is a decision as far as supersession goes.
type Node struct {
	ID         model.DecisionID
	Order      model.Order  // of its first event
	Serial     model.Serial // of its first event
	Supersedes []model.DecisionID
}

func newestFirst(a, b Node) int { return b.Order.Compare(a.Order) }

// Lineage finds a decision among those with authority on some elements.
type Lineage func(model.DecisionID) (Node, bool)

// Record is a decision with the elements that it touches.
type Record struct {
	Node
	Shapes []Shape // sorted by element
}

// Shape is an element that a decision touches.
type Shape struct {
	Element   model.ElementID
	Authority bool
	// Counted is how many of the decision's effects on the element count for its standing.
	Counted int
}

// FindShape returns where an element is among the shapes, or where it would be inserted.
func (r *Record) FindShape(id model.ElementID) (at int, found bool) {
	return slices.BinarySearchFunc(r.Shapes, id, func(s Shape, id model.ElementID) int { return cmp.Compare(s.Element, id) })
}

// HasAuthority reports whether the decision has authority on an element.
func (r *Record) HasAuthority(id model.ElementID) bool {
	at, found := r.FindShape(id)
	return found && r.Shapes[at].Authority
}

// IsNote reports whether the decision has authority on no element.
func (r *Record) IsNote() bool {
	return !slices.ContainsFunc(r.Shapes, func(s Shape) bool { return s.Authority })
}

// Written is one write in the history of a value.
type Written struct {
	Element  model.ElementID
	Decision model.DecisionID
	Order    model.Order
	Serial   model.Serial
	Date     int64 // Unix seconds
	Value    string
	// Joins is set if the decision supersedes several, and so may have resolved a branch.
	Joins bool
	// Authority is set if the event takes authority on the element. A proposal does not.
	Authority bool
	// Duplicate is set if an earlier event carries the same decision.
	Duplicate bool
	// Implied and Counts are as in model.Effect.
	Implied, Counts bool
	// Total is how many of the decision's effects count, on all elements.
	Total int
	// Spread is set if the decision has authority on several elements, or is a note on several.
	Spread bool
}

// History is the writes to one value. The first gives the value, and the rest follow from new to old.
type History = iter.Seq[Written]

// Newest is the write that gives a value now. Its Decision is empty if there has been none.
func Newest(history History) (last Written) {
	for last = range history {
		break
	}
	return last
}

// hiding tells which decisions to leave out, to see the graph as one side of a branch saw it. Nil hides none.
type hiding func(model.DecisionID) bool

func (hidden hiding) from(history History) History {
	if hidden == nil {
		return history
	}
	return func(yield func(Written) bool) {
		for w := range history {
			if !hidden(w.Decision) && !yield(w) {
				return
			}
		}
	}
}
