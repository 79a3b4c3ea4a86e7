package model

import (
	"cmp"
	"iter"
	"maps"
	"slices"
)

// Properties and link kinds that mean something to Precedent itself.
const (
	PathsProp  = "paths"
	TagsProp   = "tags"
	StatusProp = "status"
	// RevisionProp is set by a decision that states a whole element, as an imported record does.
	RevisionProp = "text_revision"
	RenamedTo    = "RENAMED_TO"
	MergedInto   = "MERGED_INTO"
	Supersedes   = "SUPERSEDES"
	SupersededBy = "SUPERSEDED_BY"
)

// The keys of those properties.
var (
	PathsKey    = ValueKey{Key: PathsProp}
	StatusKey   = ValueKey{Key: StatusProp}
	RevisionKey = ValueKey{Key: RevisionProp}
	// NameKey stands for an element's name among the values of a branch. It is never written.
	NameKey = ValueKey{Key: ReservedPrefix + "name"}
)

// Linked is the value of a link that exists. A retired link, like an unset property, is "".
const Linked = "yes"

// ValueKey names one value of an element: a property, or its link of one kind to another element.
type ValueKey struct {
	Key string    `json:"key"` // the property, or the kind of the link
	To  ElementID `json:"to,omitempty"`
}

// IsLink reports whether the value is a link.
func (k ValueKey) IsLink() bool { return k.To != "" }

// Forwards reports whether the value is a link that hands the element over to another.
func (k ValueKey) Forwards() bool {
	return k.IsLink() && (k.Key == RenamedTo || k.Key == MergedInto)
}

// NamesPredecessor reports whether the value is a link to an element that this one supersedes.
func (k ValueKey) NamesPredecessor() bool { return k.IsLink() && k.Key == Supersedes }

// NamesSuccessor reports whether the value is a link to the element that supersedes this one.
func (k ValueKey) NamesSuccessor() bool { return k.IsLink() && k.Key == SupersededBy }

// IsBookkeeping reports whether the value only helps to find or to track decisions. Changing it replaces none.
func (k ValueKey) IsBookkeeping() bool {
	return !k.IsLink() && (k.Key == PathsProp || k.Key == TagsProp || k.Key == RevisionProp)
}

// Compare orders properties before links, and each by name.
func (k ValueKey) Compare(o ValueKey) int {
	return cmp.Or(cmp.Compare(min(len(k.To), 1), min(len(o.To), 1)), cmp.Compare(k.Key, o.Key), cmp.Compare(k.To, o.To))
}

// Write is one value that a decision sets.
type Write struct {
	Element ElementID `json:"element_id"`
	Key     ValueKey  `json:"of"`
	Value   string    `json:"value,omitempty"`
}

// Writes yields what the decision sets, in the order in which it applies.
func (d *Decision) Writes() iter.Seq[Write] {
	return func(yield func(Write) bool) {
		for i := range d.Mutations {
			if !d.Mutations[i].writes(yield) {
				return
			}
		}
	}
}

func (m *Mutation) writes(yield func(Write) bool) bool {
	switch m.Op {
	case UpsertElement:
		if len(m.Props) == 0 {
			break
		}
		keys := slices.AppendSeq(make([]string, 0, 8), maps.Keys(m.Props))
		slices.Sort(keys)
		for _, key := range keys {
			if !yield(Write{m.Element, ValueKey{Key: key}, m.Props[key]}) {
				return false
			}
		}
	case SetProp:
		return yield(Write{m.Element, ValueKey{Key: m.Key}, m.Value})
	case AddLink:
		return yield(Write{m.From, ValueKey{m.LinkKind, m.To}, Linked})
	case RetireLink:
		return yield(Write{m.From, ValueKey{m.LinkKind, m.To}, ""})
	}
	return true
}

// NameOf is the decision's first spelling of an element, if it upserts it.
func (d *Decision) NameOf(id ElementID) (Name, bool) {
	for i := range d.Mutations {
		if m := &d.Mutations[i]; m.Op == UpsertElement && m.Element == id {
			return Name{m.Kind, m.Name}, true
		}
	}
	return Name{}, false
}

// MayClose reports whether a write is to a value that can close an element or reopen it: its status, or a link to or from a successor.
func (w Write) MayClose() bool {
	return w.Key == StatusKey || w.Key.NamesPredecessor() || w.Key.NamesSuccessor()
}

// Opposite takes a write to a link between an element and its successor, and returns the same write as the other of the
// two would make it. It reports false for any other write.
func (w Write) Opposite() (Write, bool) {
	kind := Supersedes
	if w.Key.NamesPredecessor() {
		kind = SupersededBy
	}
	return Write{w.Key.To, ValueKey{kind, w.Element}, w.Value}, w.Key.NamesPredecessor() || w.Key.NamesSuccessor()
}
