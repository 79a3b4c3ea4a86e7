package redact

import (
	"maps"
	"slices"
	"strings"

	"precedent/model"
)

// idPattern matches the id of a decision or an element, or enough of its start to be meant as one.
const idPattern = `(?:d|el)_[0-9a-f]{6,24}`

var anyID = compileLater(`\b` + idPattern)

func mayHaveID(text string) bool {
	return strings.Contains(text, model.DecisionPrefix) || strings.Contains(text, model.ElementPrefix)
}

// withNewIDs replaces each id that a text mentions. The start of a decision's id gives way to as much of the new one.
func (r *Rewriter) withNewIDs(text string) string {
	if !mayHaveID(text) {
		return text
	}
	return anyID().ReplaceAllStringFunc(text, func(id string) string {
		if model.ElementID(id).Valid() {
			return string(r.element(model.ElementID(id)).id)
		} else if whole := r.old.idStartingWith(id); whole != "" {
			return string(r.newID(whole))[:len(id)]
		}
		return id
	})
}

// idStartingWith returns the first id in the log that starts so, or "".
func (l *Log) idStartingWith(start string) model.DecisionID {
	id := model.DecisionID(start)
	if id.Valid() {
		return id
	}
	if l.sortedIDs == nil {
		l.sortedIDs = slices.Sorted(maps.Keys(l.first))
	}
	if at, _ := slices.BinarySearch(l.sortedIDs, id); at < len(l.sortedIDs) && strings.HasPrefix(string(l.sortedIDs[at]), start) {
		return l.sortedIDs[at]
	}
	return ""
}

// newID is the id that a decision has in the new log. One that the old log does not hold keeps its id.
func (r *Rewriter) newID(id model.DecisionID) model.DecisionID {
	if c := r.contentOf(id, nil); c.changed != nil {
		return c.changed.ID
	}
	return id
}

// An element is one of the new log.
type element struct {
	id model.ElementID
	// name is set only if it has changed.
	name model.Name
}

// element returns what an element becomes. Its id follows its name.
func (r *Rewriter) element(id model.ElementID) element {
	old, spelled := r.names[id]
	e, done := r.elements[id]
	if done {
		return e
	} else if !spelled {
		return element{id: id}
	}
	id = cloned(id)
	e = element{id: id}
	r.elements[id] = e // in case the name mentions the element's own id
	name := model.Name{Kind: old.Kind, Name: r.prose(old.Name, inCopies)}
	if old.Kind != model.DefaultKind {
		name.Kind = r.prose(old.Kind, inCopies)
	}
	if name != old && old.Kind+"." != model.ReservedPrefix {
		e = element{name.ID(), name}
		r.elements[id] = e
	}
	return e
}

func (r *Rewriter) newElementID(id model.ElementID) model.ElementID { return r.element(id).id }

// mapSorted replaces each id in a sorted list, and sorts it again if that changed one.
func mapSorted[T ~string](ids []T, newID func(T) T) []T {
	mapped := slices.Clone(ids)
	for i, id := range ids {
		mapped[i] = newID(id)
	}
	if !slices.Equal(mapped, ids) {
		slices.Sort(mapped)
	}
	return mapped
}
