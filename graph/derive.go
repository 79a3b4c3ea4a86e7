package graph

import (
	"bytes"
	"iter"
	"maps"
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"precedent/graph/storage"
	"precedent/model"
)

// This file has the stages of a catch-up that follow the writing of facts. What they derive depends
// only on which facts are there, so it is the same in whatever order the events arrived.

// deriveDuplicates finds the new events whose decision id another event carries too, and updates the sets of
// those.
func (u *update) deriveDuplicates() error {
	r := u.reader()
	for s := range setCount {
		u.stored[s] = r.loadSet(s)
		u.sets[s] = u.stored[s].Clone()
	}
	if !u.listIDs {
		r.rows.Fail(u.listRepeatedIDs())
	}
	slices.Sort(u.ids)
	for _, id := range slices.Compact(u.ids) {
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
		if !d.isNote() {
			u.sets[duplicatedWithAuthority].Add(uint32(d.Serial))
		}
		for _, shape := range d.Shapes {
			t := u.changes.of(elementKey(storage.Row{}.Element(shape.Element)))
			t.readAll, t.decides = true, true
		}
	}
	u.meta.Decisions = u.meta.applied - int(u.sets[laterDuplicates].GetCardinality())
	return r.close()
}

// listRepeatedIDs reads the id of every decision, to find those that several events carry.
func (u *update) listRepeatedIDs() error {
	starts := make([]byte, 256)
	for i := range starts {
		starts[i] = byte(i)
	}
	var listing sync.Mutex
	return onEachWriter(u, starts, func(r *Reader, _ storage.Writer, start byte) {
		var last []byte
		for rest := range r.rows.Scan(storage.Key(tableDecision).Byte(start)) {
			if last == nil || !bytes.HasPrefix(rest, last) {
				last = append(last[:0], rest[:model.DecisionBytes-1]...)
				continue
			}
			id := storage.Fields(append([]byte{start}, last...))
			listing.Lock()
			u.ids = append(u.ids, id.Decision())
			listing.Unlock()
		}
	})
}

func (u *update) changedInOrder() []elementKey {
	return slices.SortedFunc(maps.Keys(u.changes), func(a, b elementKey) int { return bytes.Compare(a[:], b[:]) })
}

// deriveElements works out the name, the heads and the forwarding of each element that was touched.
func (u *update) deriveElements() error {
	var totals sync.Mutex
	return onEachWriter(u, u.changedInOrder(), func(r *Reader, out storage.Writer, k elementKey) {
		id, t := k.id(), u.changes[k]
		was, wasBranched := r.storedElement(id), false
		// Start from nothing and add the whole history, unless the new touches can be added to what was.
		e, s, touches := &Element{ID: id, since: forever}, &Summary{}, r.Touches(id)
		if was != nil {
			old := r.decodeSummary(was.summary)
			wasBranched = len(old.Heads) > 1
			e.forwards = was.forwards
			if fresh, ok := u.newTouchesIfEnough(r, id, t, old); ok {
				*e, s, touches = *was, old, fresh
			}
		}
		r.summarise(e, s, touches)
		e.forwards = e.forwards || t.forwards
		if e.forwards {
			r.findForward(e)
		}
		out.Set(storage.Key(tableElement).Element(id), e.encode(s))
		updateListings(out, was, e)
		t.former = e.Forward != ""
		t.decides = t.decides || was != nil && was.first != e.first // a status can depend on which decision was first

		totals.Lock()
		defer totals.Unlock()
		if was == nil {
			u.meta.Elements++
		} else if was.Forward != "" && t.forwards {
			u.changedFamilies = append(u.changedFamilies, id, was.Forward)
		}
		if branched := len(s.Heads) > 1; branched && !wasBranched {
			u.meta.Branches++
			out.Set(storage.Key(tableBranch).Element(id), nil)
		} else if wasBranched && !branched {
			u.meta.Branches--
			out.Delete(storage.Key(tableBranch).Element(id))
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
		for _, below := range r.restrictTo(id, touch.Node).Supersedes {
			if node, ok := r.lineage(id)(below); ok && node.Order.Compare(order) > 0 {
				s.outOfOrder = true
			}
		}
	}
	return slices.Values(fresh), true
}

// deriveFamilies works out what follows from the values of each family that was decided on:
// its standings, its paths, and its links as their targets see them.
func (u *update) deriveFamilies() error {
	membersChanged, err := u.decidedRoots()
	if err != nil {
		return err
	}
	var totals sync.Mutex
	return onEachWriter(u, slices.Sorted(maps.Keys(membersChanged)), func(r *Reader, out storage.Writer, root model.ElementID) {
		family := r.Family(root)
		var paths string
		var links []lastWrite
		is := r.assess(family, func(k model.ValueKey, last model.Written) {
			if k == (model.ValueKey{Key: model.PathsProp}) {
				paths = last.Value
			} else if k.IsLink() && (membersChanged[root] || last.Serial >= u.firstNew) {
				links = append(links, lastWrite{k, last})
			}
		})
		r.writeInLinks(out, family, links)
		for _, member := range family {
			was := r.storedStandings(member)
			out.Set(storage.Key(tableStanding).Element(member), is.encode())
			if paths != "" {
				out.Set(storage.Key(tablePaths).Element(member), []byte(paths))
			} else if u.firstNew > 0 {
				out.Delete(storage.Key(tablePaths).Element(member))
			}
			totals.Lock()
			for i := range model.Live {
				u.gained[i] = append(u.gained[i], roaring.AndNot(&is.live[i], &was.live[i]).ToArray()...)
				u.lost[i] = append(u.lost[i], roaring.AndNot(&was.live[i], &is.live[i]).ToArray()...)
			}
			totals.Unlock()
			is, paths = &standings{}, "" // only the root, which comes first, keeps these
		}
	})
}

// decidedRoots returns the root of each family that has new decisions, and whether its members may have
// changed.
func (u *update) decidedRoots() (roots map[model.ElementID]bool, err error) {
	r := u.reader()
	roots = map[model.ElementID]bool{}
	for k, t := range u.changes {
		if t.decides {
			root := k.id()
			if t.former {
				root = r.Root(root)
			}
			roots[root] = roots[root] || t.forwards
		}
		r.Forget()
	}
	for _, id := range u.changedFamilies {
		roots[r.Root(id)] = true
	}
	return roots, r.close()
}

type lastWrite struct {
	key  model.ValueKey
	last model.Written
}

// writeInLinks writes the rows by which the target of a link finds it. links must be sorted by key. A link has
// a row for each member of the family that ever wrote it, and only the row of the last writer says that it
// exists. So if that member leaves the family, the link leaves with it.
func (r *Reader) writeInLinks(out storage.Writer, family []model.ElementID, links []lastWrite) {
	write := func(member model.ElementID, link lastWrite, own model.Written) {
		exists, former := own == link.last && own.Value != "", member != family[0]
		out.Set(storage.Key(tableInLink).Element(link.key.To).Sorted(link.key.Key).Element(member), storage.Row{}.Flags(exists, former))
	}
	if len(family) == 1 || len(links) == 0 {
		for _, link := range links {
			write(family[0], link, link.last)
		}
		return
	}
	for _, member := range family {
		for k, own := range r.current([]model.ElementID{member}, allLinks) {
			if at, found := slices.BinarySearchFunc(links, k, func(l lastWrite, k model.ValueKey) int { return l.key.Compare(k) }); found {
				write(member, links[at], own)
			}
		}
	}
}

// deriveLiveSets brings the global sets up to date. A decision that lost a standing on one
// element stays in its set while it has that standing on another.
func (u *update) deriveLiveSets() error {
	r := u.reader()
	for i := range model.Live {
		slices.Sort(u.lost[i])
		for _, serial := range slices.Compact(u.lost[i]) { // it is there once for each element
			keeps := func(s Shape) bool { return s.Authority && r.standingsOf(r.Root(s.Element)).live[i].Contains(serial) }
			if d, _ := r.Decision(r.Event(model.Serial(serial)).Decision.ID); !slices.ContainsFunc(d.Shapes, keeps) {
				u.sets[i].Remove(serial)
			}
			r.Forget()
		}
		slices.Sort(u.gained[i])
		u.sets[i].AddMany(u.gained[i])
	}
	return r.close()
}
