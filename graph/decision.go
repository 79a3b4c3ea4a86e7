package graph

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"iter"
	"slices"
	"strings"

	"precedent/graph/storage"
	"precedent/model"
)

// Decision combines all the events that carry one decision id. The first event gives the title, and the first
// that touches an element gives the authority there. Shapes and superseded decisions are those of all the
// events.
type Decision struct {
	model.Node
	Title  string
	Shapes []Shape // by element
	Events []DatedEvent
}

// Shape is an element that a decision touches.
type Shape struct {
	Element   model.ElementID
	Authority bool
}

// DatedEvent is one of the events that carry a decision.
type DatedEvent struct {
	Serial model.Serial
	Date   int64
}

// HasAuthority reports whether the decision has authority on an element.
func (d *Decision) HasAuthority(id model.ElementID) bool {
	at, found := d.shape(id)
	return found && d.Shapes[at].Authority
}

func (d *Decision) isNote() bool {
	return !slices.ContainsFunc(d.Shapes, func(s Shape) bool { return s.Authority })
}

func (d *Decision) shape(id model.ElementID) (at int, found bool) {
	return slices.BinarySearchFunc(d.Shapes, id, func(s Shape, id model.ElementID) int { return cmp.Compare(s.Element, id) })
}

// Decision finds a decision by its id.
func (r *Reader) Decision(id model.DecisionID) (Decision, bool) {
	if d, ok := r.wideDecisions.kept[id]; ok {
		return d, true
	}
	if id.Valid() {
		for d := range r.decisions(storage.Key(tableDecision).Decision(id)) {
			if size := len(d.Shapes) + len(d.Supersedes) + len(d.Events); size > wide {
				r.wideDecisions.keep(d.ID, *d, size*idBytes)
			}
			return *d, true
		}
	}
	return Decision{}, false
}

// DecisionsFrom yields the decisions whose ids start with prefix, in order, each valid until the next.
func (r *Reader) DecisionsFrom(prefix string) iter.Seq[*Decision] {
	digits := strings.TrimPrefix(prefix, model.DecisionPrefix)
	return func(yield func(*Decision) bool) {
		if len(digits) > 2*model.DecisionBytes || strings.Trim(digits, "0123456789abcdef") != "" {
			return
		}
		for d := range r.decisions(storage.Key(tableDecision).Hex(digits[:len(digits)&^1])) {
			if strings.HasPrefix(string(d.ID), model.DecisionPrefix+digits) && !yield(d) {
				return
			}
		}
	}
}

// decisions yields those whose keys start with prefix, each valid until the next.
func (r *Reader) decisions(prefix storage.Row) iter.Seq[*Decision] {
	return func(yield func(*Decision) bool) {
		var d Decision
		var whole, id []byte
		for rest, value := range r.rows.Scan(prefix) {
			event := DatedEvent{value.Serial(), value.Int()}
			if event.Date > r.until {
				continue
			}
			whole = append(append(whole[:0], prefix[1:]...), rest...)
			if id != nil && bytes.HasPrefix(whole, id) {
				d.add(event, value)
				continue
			}
			if id != nil && !yield(&d) {
				return
			}
			k := storage.Fields(whole)
			id = append(id[:0], whole[:model.DecisionBytes]...)
			d = Decision{Node: model.Node{ID: k.Decision(), Order: k.Order(), Serial: event.Serial}, Shapes: d.Shapes[:0], Events: d.Events[:0]}
			d.add(event, value)
		}
		if id != nil {
			yield(&d)
		}
	}
}

func (d *Decision) add(event DatedEvent, record storage.Fields) {
	first := len(d.Events) == 0
	d.Events = append(d.Events, event)
	if first {
		d.Title = record.Text()
		d.Supersedes = record.Decisions()
	} else {
		record.Bytes()
		d.Supersedes = append(d.Supersedes, record.Decisions()...)
	}
	slices.Sort(d.Supersedes)
	d.Supersedes = slices.Compact(d.Supersedes)
	for range record.Count() {
		shape := Shape{Element: record.Element()}
		record.Flags(&shape.Authority)
		if at, found := d.shape(shape.Element); !found {
			d.Shapes = slices.Insert(d.Shapes, at, shape)
		}
	}
}

// Superseders lists the events that supersede a decision.
func (r *Reader) Superseders(id model.DecisionID) (serials []model.Serial) {
	for serial := range r.rows.Scan(storage.Key(tableSuperseded).Decision(id)) {
		serials = append(serials, model.Serial(binary.BigEndian.Uint32(serial)))
	}
	return serials
}

// firstEvent takes the serial and order of any event of a decision, and returns those of its first event.
func (r *Reader) firstEvent(id model.DecisionID, serial model.Serial, order model.Order) (model.Serial, model.Order) {
	if r.loadSet(laterDuplicates).Contains(uint32(serial)) {
		if d, ok := r.Decision(id); ok {
			return d.Serial, d.Order
		}
	}
	return serial, order
}
