package graph

import (
	"bytes"
	"encoding/binary"
	"iter"
	"slices"
	"strings"

	"precedent/graph/storage"
	"precedent/model"
	"precedent/model/derive"
)

// Decision combines all the events that carry one decision id. The first event gives the title, and the first
// that touches an element gives the authority there. Shapes and superseded decisions are those of all the
// events.
type Decision struct {
	derive.Record
	Events []DatedEvent

	title string // as it was written
}

// DatedEvent is one of the events that carry a decision.
type DatedEvent struct {
	Serial model.Serial
	Date   int64
}

// Decision finds a decision, or a statement, by its id. See Find for a proposal.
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

// Title is a decision's title as it is shown. It is quicker than Brief, since it seldom reads the log.
func (r *Reader) Title(node derive.Node) string {
	if r.isReworded(node.Serial) {
		return r.reworded(node.Serial).Decision.Title
	}
	d, _ := r.Decision(node.ID)
	return d.title
}

// Find is Decision for an id that a person gives. Until a proposal is accepted, the id of the
// decision that it proposes leads to the statement that proposes it.
func (r *Reader) Find(id model.DecisionID) (Decision, bool) {
	if d, ok := r.Decision(id); ok || !id.Valid() {
		return d, ok
	}
	for _, s := range r.statements(string(id)) {
		if s.Verb == model.Propose {
			return r.Decision(s.ID)
		}
	}
	return Decision{}, false
}

// IDsFrom lists up to limit of the ids that start with prefix and that Find knows, in order. A limit of 0 means all.
func (r *Reader) IDsFrom(prefix string, limit int) (ids []model.DecisionID) {
	digits := strings.TrimPrefix(prefix, model.DecisionPrefix)
	if len(digits) > 2*model.DecisionBytes || strings.Trim(digits, "0123456789abcdef") != "" {
		return nil
	}
	even := digits[:len(digits)&^1]
	for _, table := range []storage.Row{storage.Key(tableDecision), storage.Key(tableStatement).Byte(aboutDecision)} {
		found := 0
		for rest := range r.rows.Scan(slices.Clone(table).Hex(even)) {
			key := storage.Fields(append(storage.Row{}.Hex(even), rest...))
			id := key.Decision()
			if !strings.HasPrefix(string(id), model.DecisionPrefix+digits) || len(ids) > 0 && ids[len(ids)-1] == id {
				continue
			}
			if d, ok := r.Find(id); ok && r.Brief(d.Serial).Decision.ID == id {
				ids = append(ids, id)
				if found++; found == limit {
					break
				}
			}
		}
	}
	slices.Sort(ids)
	if ids = slices.Compact(ids); limit > 0 {
		ids = ids[:min(limit, len(ids))]
	}
	return ids
}

// decisions yields those whose keys start with prefix, each valid until the next.
func (r *Reader) decisions(prefix storage.Row) iter.Seq[*Decision] {
	return func(yield func(*Decision) bool) {
		var d Decision
		var whole, id []byte
		for rest, value := range r.rows.Scan(prefix) {
			event := DatedEvent{value.Serial(), value.Int()}
			if r.believedDate(event.Date, event.Serial) > r.until {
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
			d = Decision{Events: d.Events[:0], Record: derive.Record{Shapes: d.Shapes[:0], Node: derive.Node{ID: k.Decision(), Order: k.Order(), Serial: event.Serial}}}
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
		d.title = record.Text()
		d.Supersedes = record.Decisions()
	} else {
		record.Bytes()
		d.Supersedes = append(d.Supersedes, record.Decisions()...)
	}
	slices.Sort(d.Supersedes)
	d.Supersedes = slices.Compact(d.Supersedes)
	for range record.Count() {
		shape := derive.Shape{Element: record.Element(), Counted: record.Count()}
		record.Flags(&shape.Authority)
		if at, found := d.FindShape(shape.Element); !found {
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
