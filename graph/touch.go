package graph

import (
	"iter"
	"slices"

	"precedent/graph/storage"
	"precedent/model"
	"precedent/model/derive"
)

// Touch is a decision in the history of one element.
type Touch struct {
	derive.Node
	Date      int64
	Authority bool
	Note      bool // it has authority on no element at all

	// These describe the first of the decision's events that touches the element.
	order  model.Order
	serial model.Serial
	at     place
	named  bool  // it spells the element's name
	since  int64 // the earliest date of any of its events that touch the element
}

func (r *Reader) decodeTouch(order model.Order, value storage.Fields) Touch {
	t := Touch{Node: derive.Node{Order: order, ID: value.Decision(), Serial: value.Serial()}, Date: value.Int()}
	value.Flags(&t.Authority, &t.Note, &t.named)
	t.at = decodeCompactPlace(&value)
	t.Supersedes = r.supersedes(&value, t.ID)
	t.order = order
	t.serial = t.Serial
	t.since = t.Date
	return t
}

// Touches yields an element's decisions, newest first, once each. That includes proposals and
// retracted decisions, but no other statements.
func (r *Reader) Touches(id model.ElementID) iter.Seq[Touch] { return r.listedOnly(r.allTouches(id)) }

// standsOnElement reports whether a touch is about its element, which it does not merely link to, and is not retracted.
func (r *Reader) standsOnElement(t *Touch) bool {
	return (t.Authority || t.Note) && !r.IsVoid(t.Serial)
}

// Notes yields those of an element's Touches that have authority on nothing.
func (r *Reader) Notes(id model.ElementID) iter.Seq[Touch] {
	return r.listedOnly(r.touches(tableNote, id, nil))
}

func (r *Reader) allTouches(id model.ElementID) iter.Seq[Touch] {
	return r.touches(tableTouch, id, nil)
}

func (r *Reader) listedOnly(touches iter.Seq[Touch]) iter.Seq[Touch] {
	return func(yield func(Touch) bool) {
		for t := range touches {
			if !r.isIn(unlistedEvents, t.Serial) && !yield(t) {
				return
			}
		}
	}
}

// touches yields an element's rows in the table of touches or of notes, newest first. from is an order encoded
// with NewestFirst, or nil to start at the newest.
func (r *Reader) touches(table byte, id model.ElementID, from storage.Row) iter.Seq[Touch] {
	return func(yield func(Touch) bool) {
		duplicated := r.loadSet(duplicatedEvents)
		for order, value := range r.rows.ScanFrom(storage.Key(table).Element(id), from) {
			t := r.decodeTouch(order.NewestFirst(), value)
			if r.believedDate(t.Date, t.serial) > r.until {
				continue
			}
			if duplicated.Contains(uint32(t.Serial)) && (!r.combineDuplicates(id, &t) || table == tableNote && !t.Note) {
				continue
			}
			if !yield(t) {
				return
			}
		}
	}
}

// combineDuplicates handles a touch whose decision has duplicate events. If t is the first of them on the
// element, it fills t in from the whole decision and returns true. Otherwise it returns false, and t is
// skipped.
func (r *Reader) combineDuplicates(element model.ElementID, t *Touch) bool {
	for order, value := range r.rows.Scan(storage.Key(tableDecision).Decision(t.ID)) {
		other, serial, date := order.Order(), value.Serial(), value.Int()
		if r.believedDate(date, serial) > r.until || r.rows.Get(storage.Key(tableTouch).Element(element).NewestFirst(other)) == nil {
			continue
		}
		if other.Compare(t.Order) < 0 {
			return false
		}
		t.since = min(t.since, date)
	}
	d, found := r.Decision(t.ID)
	t.Node = d.Node
	t.Authority = d.HasAuthority(element)
	t.Note = d.IsNote()
	return found
}

// EventOf is Brief for a touch. It is faster, because a touch usually knows where its line is.
func (r *Reader) EventOf(t *Touch) *model.Event {
	if t.serial != t.Serial || r.isReworded(t.Serial) {
		return r.Brief(t.Serial)
	}
	return r.briefAt(t.at)
}

// Lineage returns a function that finds a decision among those with authority on some elements. The rows of one history
// lie together, so reading a run of them costs about as much as looking up one decision. It therefore starts with the newest
// few, which is where most walks stay. After a few lookups beyond those it assumes that the caller is walking down the
// history, and reads ahead, further each time.
func (r *Reader) Lineage(elements []model.ElementID) derive.Lineage {
	const singleLookups, longestRun = 2, 128
	var ahead map[model.DecisionID]derive.Node
	misses, run := 0, 6
	return func(id model.DecisionID) (derive.Node, bool) {
		if ahead == nil {
			ahead = r.readAhead(elements, r.allTouches(elements[0]), run)
		}
		if node, ok := ahead[id]; ok {
			return node, true
		}
		d, _ := r.Decision(id)
		on := slices.IndexFunc(elements, d.HasAuthority)
		if on < 0 {
			return derive.Node{}, false
		}
		if misses++; misses > singleLookups {
			run = min(2*run, longestRun)
			ahead = r.readAhead(elements, r.touches(tableTouch, elements[on], storage.Row{}.NewestFirst(d.Order)), run)
		}
		return r.RestrictTo(elements, d.Node), true
	}
}

// readAhead returns those of the first n touches that have authority, and remembers where their lines are.
func (r *Reader) readAhead(elements []model.ElementID, touches iter.Seq[Touch], n int) map[model.DecisionID]derive.Node {
	const listed = 2048 // how many places to remember: about as many of a branch's decisions as are ever shown
	nodes := make(map[model.DecisionID]derive.Node, n)
	for t := range touches {
		if t.Authority {
			nodes[t.ID] = r.RestrictTo(elements, t.Node)
		}
		if len(r.knownPlaces) < listed {
			r.knownPlaces[t.serial] = t.at
		}
		if n--; n == 0 {
			break
		}
	}
	return nodes
}
