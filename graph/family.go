package graph

import (
	"cmp"
	"slices"

	"precedent/graph/storage"
	"precedent/model"
)

// A family is an element, its root, with all those that were renamed or merged into it. Reads take
// their values as those of one element.

// forward is a rename or a merge. The zero value is none.
type forward struct {
	to model.ElementID
	at model.Order
}

// latestForward picks an element's latest rename or merge that has not been taken back, by the writes that count.
func (r *Reader) latestForward(id model.ElementID, counts func(to model.ElementID, at model.Order) bool) (latest forward) {
	for _, kind := range []string{model.MergedInto, model.RenamedTo} {
		for link, history := range r.histories([]model.ElementID{id}, storage.Row{storage.LinkValue}.Sorted(kind)) {
			for w := range history {
				if !counts(link.To, w.Order) {
					continue
				}
				if w.Value != "" && link.To != id && w.Order.Compare(latest.at) > 0 {
					latest = forward{link.To, w.Order}
				}
				break
			}
		}
	}
	return latest
}

func (r *Reader) findForward(e *Element) {
	latest := r.latestForward(e.ID, func(model.ElementID, model.Order) bool { return true })
	e.Forward, e.forwardedAt = latest.to, latest.at
}

// follow goes along forwards to their end. In a cycle, the latest wins.
func follow(id model.ElementID, next func(model.ElementID) forward) model.ElementID {
	step := next(id)
	if step.to == "" {
		return id
	}
	var path []model.ElementID
	for passed := map[model.ElementID]bool{}; !passed[id]; step = next(id) {
		if step.to == "" {
			return id
		}
		passed[id] = true
		path = append(path, id)
		id = step.to
	}
	return next(slices.MaxFunc(path[slices.Index(path, id):], func(a, b model.ElementID) int {
		return cmp.Or(next(a).at.Compare(next(b).at), cmp.Compare(a, b))
	})).to
}

// Root follows renames and merges to what an element is now.
func (r *Reader) Root(id model.ElementID) model.ElementID {
	return follow(id, func(id model.ElementID) forward {
		if e := r.Element(id); e != nil {
			return forward{e.Forward, e.forwardedAt}
		}
		return forward{}
	})
}

// Family is an element's root, and then every element that was renamed or merged into it.
func (r *Reader) Family(id model.ElementID) []model.ElementID {
	return r.gather(r.Root(id), func(*Element) bool { return true })
}

// gather lists an element, and then those that lead to it through the elements that count.
func (r *Reader) gather(id model.ElementID, counts func(*Element) bool) []model.ElementID {
	family := []model.ElementID{id}
	for i := 0; i < len(family); i++ {
		for from := range r.rows.Scan(storage.Key(tableForward).Element(family[i])) {
			if e := r.Element(from.Element()); e != nil && e.Forward == family[i] && e.ID != id && counts(e) {
				family = append(family, e.ID)
			}
		}
	}
	return family
}

// rootsBefore tells what each member of a family was just before some event. It looks at no element
// outside the family, a change to which would not derive this one anew.
func (r *Reader) rootsBefore(family []model.ElementID, before model.Order) func(model.ElementID) model.ElementID {
	forwards := map[model.ElementID]forward{}
	next := func(id model.ElementID) forward {
		f, known := forwards[id]
		if !known {
			f = r.latestForward(id, func(to model.ElementID, at model.Order) bool {
				return at.Compare(before) < 0 && slices.Contains(family, to)
			})
			forwards[id] = f
		}
		return f
	}
	return func(member model.ElementID) model.ElementID {
		return follow(member, next)
	}
}

// holders is model.Holders for a family. A write of another value reverses nothing on an element
// that its own had not yet been merged with: it only ends the history of its own.
func (r *Reader) holders(family []model.ElementID, history History, resolved func(model.DecisionID) *model.Fork) History {
	if len(family) == 1 {
		return model.Holders(history, resolved)
	}
	return model.Holders(func(yield func(model.Written) bool) {
		var held model.Written // the earliest so far of the current value
		ended := map[model.ElementID]bool{}
		earlier := func(e *Element) bool { return e.forwardedAt.Compare(held.Order) < 0 }
		for w := range history {
			switch {
			case ended[w.Element]:
				continue
			case held.Decision == "" || w.Value == held.Value:
				held = w
			case w.Element != held.Element:
				if root := r.rootsBefore(family, held.Order); root(w.Element) != root(held.Element) {
					ended[w.Element] = true
					for _, member := range r.gather(root(w.Element), earlier) {
						ended[member] = true
					}
					continue
				}
			}
			if !yield(w) {
				return
			}
		}
	}, resolved)
}
