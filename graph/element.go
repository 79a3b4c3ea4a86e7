package graph

import (
	"iter"
	"slices"
	"strings"

	"precedent/graph/storage"
	"precedent/model"
	"precedent/model/derive"
)

// Element is the identity of an element: its id and its name.
type Element struct {
	ID model.ElementID
	// Name is its first spelling. It is empty if no decision here has upserted it.
	model.Name

	since   int64       // the earliest date of its decisions
	first   model.Order // of its first decision
	named   model.Order // of the decision that spelled it
	namedOn int64
	// related is set if a rename or a merge has ever named it.
	related bool
	// listed is set if it has a decision that is not retracted.
	listed bool
	// mixed is set if some of the events that touch it are statements, proposals or retracted.
	mixed   bool
	entity  *derive.Entity
	summary storage.Fields // the rest of its row
}

// Summary is what an element's decisions add up to.
type Summary struct {
	Heads     []derive.Node // as every client sees them, newest first. Reader.Heads has those that count
	Decisions int
	// Kept counts those of the decisions that are not retracted.
	Kept int

	outOfOrder bool // see derive.Heads
}

func (e *Element) encode(s *Summary) storage.Row {
	r := storage.Row{}.Text(e.Kind).Text(e.Name.Name).Int(e.since).Int(e.namedOn).Flags(e.related, e.listed, e.mixed)
	r = r.Order(e.first).Order(e.named)
	r = r.Count(s.Decisions).Count(s.Kept).Flags(s.outOfOrder).Count(len(s.Heads))
	for _, head := range s.Heads {
		r = appendSupersedes(r.Decision(head.ID).Order(head.Order).Serial(head.Serial), head.Supersedes)
	}
	return r
}

func decodeElement(id model.ElementID, f storage.Fields) *Element {
	e := &Element{ID: id, Name: model.Name{Kind: f.Text(), Name: f.Text()}, since: f.Int(), namedOn: f.Int()}
	f.Flags(&e.related, &e.listed, &e.mixed)
	e.first = f.Order()
	e.named = f.Order()
	e.summary = f
	return e
}

func (r *Reader) decodeSummary(f storage.Fields) *Summary {
	s := &Summary{Decisions: f.Count(), Kept: f.Count()}
	f.Flags(&s.outOfOrder)
	s.Heads = make([]derive.Node, f.Count())
	for i := range s.Heads {
		s.Heads[i] = derive.Node{ID: f.Decision(), Order: f.Order(), Serial: f.Serial()}
		s.Heads[i].Supersedes = r.supersedes(&f, s.Heads[i].ID)
	}
	return s
}

func (r *Reader) storedElement(id model.ElementID) *Element {
	if id.Valid() {
		if stored := r.rows.Get(storage.Key(tableElement).Element(id)); stored != nil {
			return decodeElement(id, stored)
		}
	}
	return nil
}

// Element returns nil if there is none with this id.
func (r *Reader) Element(id model.ElementID) *Element {
	e, ok := r.elements[id]
	if !ok {
		id = cloneID(id)
		e = r.elementAsOf(r.storedElement(id))
		r.elements[id] = e
	}
	return e
}

// cloneID copies an id. An id may point into an event's line, and would keep that whole line in memory.
func cloneID(id model.ElementID) model.ElementID { return model.ElementID(strings.Clone(string(id))) }

// elementAsOf returns a stored element as it was at the reader's date, or nil if it did not exist yet.
func (r *Reader) elementAsOf(e *Element) *Element {
	if e == nil || e.since > r.until && (e.since <= r.latestDate || !r.isTouched(e.ID)) {
		return nil
	}
	if r.until != forever && (e.namedOn > r.until || e.first != e.named) {
		e.Name, e.first, e.named = model.Name{}, model.Order{}, model.Order{}
		r.summarise(e, &Summary{}, r.allTouches(e.ID))
	}
	return e
}

func (r *Reader) isTouched(id model.ElementID) bool {
	for range r.allTouches(id) {
		return true
	}
	return false
}

// tookEffect reports whether an event is a decision that is neither retracted nor merely proposed.
func (r *Reader) tookEffect(serial model.Serial) bool {
	return !r.IsStatement(serial) && !r.IsVoid(serial) && !r.IsProposal(serial)
}

// IsInGraph reports whether a decision on an element, or a link to it, had taken effect by the reader's date.
// One that only a proposal names can be looked up, but is no part of the graph.
func (r *Reader) IsInGraph(id model.ElementID) bool {
	if e := r.Element(id); e == nil || !e.mixed {
		return e != nil
	}
	for t := range r.allTouches(id) {
		if r.tookEffect(t.Serial) {
			return true
		}
	}
	return false
}

// Roots yields the elements that are in the graph and are not former names, in the order of their ids.
func (r *Reader) Roots() iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		for e := range r.allElements() {
			if r.IsInGraph(e.ID) && r.Root(e.ID) == e.ID && !yield(e) {
				return
			}
		}
	}
}

// allElements yields every element, in the order of their ids.
func (r *Reader) allElements() iter.Seq[*Element] { return r.elementsFrom(nil) }

// elementsFrom is allElements for those whose ids start with the given bytes.
func (r *Reader) elementsFrom(idStart []byte) iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		for rest, stored := range r.rows.Scan(append(storage.Key(tableElement), idStart...)) {
			id := slices.Concat(idStart, rest)
			e := r.elementAsOf(decodeElement(id.Element(), slices.Clone(stored)))
			r.Forget()
			if e == nil {
				continue
			}
			r.elements[e.ID] = e
			if !yield(e) {
				return
			}
		}
	}
}

// Summary is empty for an element that does not exist.
func (r *Reader) Summary(id model.ElementID) *Summary {
	s := r.summaries[id]
	if s != nil {
		return s
	}
	s = &Summary{}
	if e := r.Element(id); e != nil && r.until == forever {
		s = r.decodeSummary(e.summary)
	} else if e != nil {
		r.summarise(e, s, r.allTouches(id))
	}
	r.summaries[cloneID(id)] = s
	return s
}

// summarise adds touches, in any order, to what e and s say of an element. The earlier decisions are not
// needed again: only the heads so far, and the new decisions, can be the new heads.
func (r *Reader) summarise(e *Element, s *Summary, touches iter.Seq[Touch]) {
	earlier := func(o, than model.Order) bool { return than == model.Order{} || o.Compare(than) < 0 }
	nodes := append(r.nodes[:0], s.Heads...)
	naming, nameChanged := model.Serial(0), false
	for t := range touches {
		if !r.isIn(unlistedEvents, t.Serial) {
			s.Decisions++
			if !r.IsVoid(t.Serial) {
				s.Kept++
			}
		}
		e.mixed = e.mixed || !r.tookEffect(t.Serial)
		if earlier(t.order, e.first) {
			e.first = t.order
		}
		if t.named && earlier(t.order, e.named) {
			e.named = t.order
			e.namedOn = t.Date
			naming, nameChanged = t.serial, true
		}
		e.since = min(e.since, t.since)
		if t.Authority {
			nodes = append(nodes, t.Node)
		}
	}
	heads, outOfOrder := derive.Heads(nodes)
	s.Heads, r.nodes = heads, nodes
	s.outOfOrder = s.outOfOrder || outOfOrder
	if nameChanged {
		e.Name = r.spelling(e.ID, e.named, naming)
	}
}

// Branched yields the present names of the entities that have an open branch now, in the order of their ids.
func (r *Reader) Branched() iter.Seq[model.ElementID] {
	return func(yield func(model.ElementID) bool) {
		for id := range r.rows.Scan(storage.Key(tableBranch)) {
			if !yield(id.Element()) {
				return
			}
		}
	}
}
