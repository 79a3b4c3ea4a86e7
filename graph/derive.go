package graph

import (
	"bytes"
	"iter"
	"maps"
	"slices"
	"sync"

	"precedent/graph/storage"
	"precedent/model"
)

// This file has the stages of a catch-up that follow the writing of facts. What they derive depends
// only on which facts are there, so it is the same in whatever order the events arrived.

// deriveDuplicates finds the new events whose decision id another event carries too, and updates the sets of
// those.
func (u *update) deriveDuplicates() error {
	r := u.reader()
	if !u.listIDs {
		r.rows.Fail(u.listRepeatedIDs())
	}
	slices.Sort(u.ids)
	u.ids = slices.Compact(u.ids)
	for _, id := range u.ids {
		d, _ := r.Decision(id)
		if len(d.Events) < 2 || !slices.ContainsFunc(d.Events, func(c DatedEvent) bool { return c.Serial >= u.firstNew }) {
			continue
		}
		for _, event := range d.Events {
			u.sets[duplicatedEvents].Add(uint32(event.Serial))
			u.sets[laterDuplicates].Add(uint32(event.Serial))
			u.sets[duplicatedWithAuthority].Remove(uint32(event.Serial))
		}
		u.sets[laterDuplicates].Remove(uint32(d.Serial))
		if !d.IsNote() {
			u.sets[duplicatedWithAuthority].Add(uint32(d.Serial))
		}
		u.duplicated = append(u.duplicated, uint32(d.Serial))
		u.rederive(r, &d)
	}
	return r.close()
}

// listRepeatedIDs reads the id of every decision, to find those that several events carry.
func (u *update) listRepeatedIDs() error {
	var listing sync.Mutex
	return onEachWriter(u, idStarts(u.meta.Events), func(r *Reader, _ storage.Writer, start []byte) {
		var last []byte
		for rest := range r.rows.Scan(append(storage.Key(tableDecision), start...)) {
			if last == nil || !bytes.HasPrefix(rest, last) {
				last = append(last[:0], rest[:model.DecisionBytes-len(start)]...)
				continue
			}
			id := storage.Fields(slices.Concat(start, last))
			listing.Lock()
			u.ids = append(u.ids, id.Decision())
			listing.Unlock()
		}
	})
}

// deriveElements works out the name and the raw heads of each element that was touched.
func (u *update) deriveElements() error {
	var totals sync.Mutex
	return onEachWriter(u, u.changes.inWorkOrder(maps.Keys(u.changes)), func(r *Reader, out storage.Writer, k elementKey) {
		id, t := k.id(), u.changes[k]
		was := r.storedElement(id)
		// Start from nothing and add the whole history, unless the new touches can be added to what was.
		e, s, touches := &Element{ID: id, since: forever}, &Summary{}, r.allTouches(id)
		if was != nil {
			old := r.decodeSummary(was.summary)
			e.related = was.related
			if fresh, ok := u.newTouchesIfEnough(r, id, t, old); ok {
				*e, s, touches = *was, old, fresh
			} else {
				t.readAll = true
			}
		}
		r.summarise(e, s, touches)
		e.related, e.listed = e.related || t.related, s.Kept > 0
		out.Set(storage.Key(tableElement).Element(id), e.encode(s))
		updateListings(out, was, e)
		// A status can depend on which decision was first, and a branch can dispute a name. And even a note can keep the
		// paths of a retracted decision.
		t.decides = t.decides || was != nil && (was.first != e.first || was.Name != e.Name) || s.Kept < s.Decisions

		totals.Lock()
		defer totals.Unlock()
		if was != nil && was.listed {
			u.meta.Elements--
		}
		if e.listed {
			u.meta.Elements++
		}
	})
}

// newTouchesIfEnough returns an element's new touches, and true if the new heads follow from those and the old
// heads alone. They do not if a new decision has duplicate events, or is superseded by one that arrived
// earlier. The caller then reads the whole history.
func (u *update) newTouchesIfEnough(r *Reader, id model.ElementID, t *elementChange, s *Summary) (iter.Seq[Touch], bool) {
	if t.readAll {
		return nil, false
	}
	var fresh []Touch
	for _, order := range t.orders {
		stored := r.rows.Get(storage.Key(tableTouch).Element(id).NewestFirst(order))
		if stored == nil {
			return nil, false
		}
		touch := r.decodeTouch(order, stored)
		if r.loadSet(duplicatedEvents).Contains(uint32(touch.Serial)) {
			return nil, false
		}
		fresh = append(fresh, touch)
		if !touch.Authority {
			continue
		}
		if above := r.Superseders(touch.ID); len(above) > 0 && above[0] < u.firstNew {
			return nil, false
		}
		for _, below := range r.RestrictTo([]model.ElementID{id}, touch.Node).Supersedes {
			if node, ok := r.Lineage([]model.ElementID{id})(below); ok && node.Order.Compare(order) > 0 {
				s.outOfOrder = true
			}
		}
	}
	return slices.Values(fresh), true
}
