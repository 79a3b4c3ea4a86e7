package graph

import (
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"precedent/graph/storage"
	"precedent/model"
	"precedent/model/derive"
	"precedent/model/plan"
)

// This file shows the graph to the rules in packages derive and plan: a Reader is a derive.Log, and a World is a plan.World.

// Entity is the entity that an element is a name of.
func (r *Reader) Entity(id model.ElementID) *derive.Entity {
	e := r.Element(id)
	if e == nil {
		return derive.Alone(id)
	}
	if e.entity == nil && e.related {
		e.entity = r.naming(e.ID).Entity(e.ID)
	} else if e.entity == nil {
		e.entity = derive.Alone(e.ID)
	}
	return e.entity
}

// rootEntity is the root of an element's Entity. It spares reading an element that no rename or merge has named.
func (r *Reader) rootEntity(id model.ElementID) *derive.Entity {
	if r.elements[id] == nil && r.rows.Get(storage.Key(tableRelated).Element(id)) == nil {
		return derive.Alone(id)
	}
	return r.Entity(id).Root()
}

// naming reads the renames and merges among all the elements that they have ever connected with id.
func (r *Reader) naming(id model.ElementID) *derive.Naming {
	if n := r.namings[id]; n != nil {
		return n
	}
	related, seen := []model.ElementID{id}, map[model.ElementID]bool{id: true}
	for i := 0; i < len(related); i++ {
		for key := range r.rows.Scan(storage.Key(tableRelated).Element(related[i])) {
			if other := key.Element(); !seen[other] {
				seen[other] = true
				related = append(related, other)
			}
		}
	}
	n := derive.NewNaming(r, related, func(from model.ElementID) (keys []model.ValueKey) {
		for _, kind := range []string{model.MergedInto, model.RenamedTo} {
			for k := range r.histories([]model.ElementID{from}, storage.Row{storage.LinkValue}.Sorted(kind), nil) {
				if seen[k.To] { // always, unless the reader has failed
					keys = append(keys, k)
				}
			}
		}
		return keys
	})
	for _, member := range related {
		r.namings[member] = n
	}
	return n
}

// Root follows renames and merges to what an element is now.
func (r *Reader) Root(id model.ElementID) model.ElementID {
	if e := r.Element(id); e == nil || !e.related {
		return id
	}
	return r.Entity(id).Root().ID()
}

// Family is an element's root, and then every element that was renamed or merged into it.
func (r *Reader) Family(id model.ElementID) []model.ElementID {
	return slices.Clone(r.Entity(id).Root().Members())
}

// Exists reports whether any event has touched an element.
func (r *Reader) Exists(id model.ElementID) bool { return r.Element(id) != nil }

// Name is an element's first spelling, or empty.
func (r *Reader) Name(id model.ElementID) model.Name {
	if e := r.Element(id); e != nil {
		return e.Name
	}
	return model.Name{}
}

// FirstMention implements derive.Log.
func (r *Reader) FirstMention(id model.ElementID) model.Order {
	if e := r.Element(id); e != nil {
		return e.first
	}
	return model.Order{}
}

// RawHeads implements derive.Log.
func (r *Reader) RawHeads(id model.ElementID) ([]derive.Node, bool) {
	s := r.Summary(id)
	heads := s.Heads
	if len(heads) > 1 {
		heads = slices.Clone(heads)
		for i := range heads {
			heads[i] = r.RestrictTo([]model.ElementID{id}, heads[i])
		}
	}
	return heads, s.outOfOrder
}

// Superseding implements derive.Log.
func (r *Reader) Superseding(id model.ElementID) (from []model.ElementID) {
	for key := range r.rows.Scan(storage.Key(tableSuperseder).Element(id)) {
		from = append(from, key.Element())
	}
	return from
}

// Record implements derive.Log.
func (r *Reader) Record(id model.DecisionID) (derive.Record, bool) {
	d, ok := r.Decision(id)
	return d.Record, ok
}

// IsVoid reports whether an event is a retracted decision or a retraction.
func (r *Reader) IsVoid(s model.Serial) bool { return r.isIn(voidEvents, s) }

// Heads is the heads of the entity that an element is a name of, newest first. There are several exactly if it has a Branch.
func (r *Reader) Heads(id model.ElementID) []derive.Node {
	if r.hasPlainHeads(id) {
		return r.Summary(id).Heads
	} else if r.until == forever {
		return r.standingsOf(r.Entity(id).ID()).heads
	}
	heads, _ := derive.Open(r, r.Entity(id))
	return heads
}

// hasPlainHeads reports whether an element's heads are sure to be its raw ones, as those of most are.
func (r *Reader) hasPlainHeads(id model.ElementID) bool {
	e, heads := r.Element(id), r.Summary(id).Heads
	return e == nil || !e.related && (len(heads) == 0 || len(heads) == 1 && !r.IsVoid(heads[0].Serial))
}

// Branch is the open branch of the entity that an element is a name of, or nil. It walks the sides, so prefer Outline.
func (r *Reader) Branch(id model.ElementID) *derive.Branch {
	if r.hasPlainHeads(id) {
		return nil
	}
	e := r.Entity(id)
	branch, known := r.branches[e.ID()]
	if !known {
		_, branch = derive.Open(r, e)
		r.branches[e.ID()] = branch
	}
	return branch
}

// World shows the graph to the rules that build a batch.
type World struct{ *Reader }

// CountDecisions implements plan.World.
func (w World) CountDecisions(id model.ElementID) int { return w.Summary(id).Kept }

// HasDecisionAfter implements plan.World.
func (w World) HasDecisionAfter(id model.ElementID, order model.Order) bool {
	for t := range w.Touches(id) {
		if t.Order.Compare(order) <= 0 {
			break
		} else if w.standsOnElement(&t) {
			return true
		}
	}
	return false
}

// Named lists the elements of any kind that have this name, at most one for each family.
func (w World) Named(name string) (names []model.Name) {
	roots := map[model.ElementID]bool{}
	for _, e := range w.Reader.Named(name) {
		if root := w.Root(e.ID); !roots[root] {
			roots[root] = true
			names = append(names, e.Name)
		}
	}
	return names
}

// Amended implements plan.World.
func (w World) Amended(id model.ElementID) (amended []plan.Past) {
	standings := w.standingsOf(w.Root(id))
	for _, standing := range []model.Standing{model.InForce, model.Proposed} {
		discussed := roaring.And(&standings.decisions[slices.Index(tracked[:], standing)], w.loadSet(discussedEvents))
		for _, serial := range discussed.ToArray() {
			if slices.ContainsFunc(w.About(model.Serial(serial)), func(s Statement) bool { return s.Verb == model.Amend }) {
				past, _ := w.Past(w.Event(model.Serial(serial)).Decision.ID)
				amended = append(amended, past)
			}
		}
	}
	return amended
}

// Past implements plan.World.
func (w World) Past(id model.DecisionID) (plan.Past, bool) {
	d, ok := w.Find(id)
	if !ok {
		return plan.Past{Event: &model.Event{}}, false
	}
	past := plan.Past{Record: d.Record, Event: w.Event(d.Serial), Standing: w.Standing(&d)}
	for _, event := range d.Events {
		past.Installs = append(past.Installs, w.Install(event.Serial))
	}
	for _, s := range w.About(d.Serial) {
		if s.Verb == model.Retract {
			past.RetractedBy = s.ID
		}
	}
	return past, true
}
