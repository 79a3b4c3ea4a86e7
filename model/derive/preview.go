package derive

import (
	"iter"
	"math"
	"slices"

	"precedent/model"
)

// NextSerial stands for the event in a Preview.
const NextSerial model.Serial = math.MaxUint32

// Preview returns the log as it will be once an event is added, so that a receipt can say what a
// write overtakes before anything is written. The event must be the latest of all, and must not rename or merge.
func Preview(log Log, e *model.Event) Log {
	d := &e.Decision
	p := &preview{Log: log, event: e, writes: map[model.ElementID][]previewed{}, superseding: map[model.ElementID][]model.ElementID{}}
	p.record.Node = Node{ID: d.ID, Order: e.Order(), Serial: NextSerial, Supersedes: d.Supersedes}
	roles := d.Roles(nil)
	effects := d.Effects(roles, nil)
	p.record.Shapes = Shapes(roles, effects, nil)
	w := Written{Decision: d.ID, Order: p.record.Order, Serial: NextSerial, Date: e.Date().Unix(), Joins: len(d.Supersedes) > 1}
	w.Total, w.Spread = Totals(p.record.Shapes)
	for _, effect := range effects {
		w.Element, w.Value, w.Implied, w.Counts = effect.Element, effect.Value, effect.Implied, effect.Counts
		w.Authority = model.RoleOn(roles, effect.Element).Authority
		p.writes[effect.Element] = append(p.writes[effect.Element], previewed{effect.Key, w})
		if effect.Key.NamesPredecessor() {
			p.superseding[effect.Key.To] = append(p.superseding[effect.Key.To], effect.Element)
		}
	}
	return p
}

// Shapes appends a Shape for each element that a decision touches, in the order of the roles. Each
// counts the effects on that element which have a say in the decision's standing.
func Shapes(roles []model.Role, effects []model.Effect, shapes []Shape) []Shape {
	record := Record{Shapes: shapes}
	for _, role := range roles {
		if role.Shape {
			record.Shapes = append(record.Shapes, Shape{Element: role.Element, Authority: role.Authority})
		}
	}
	for _, effect := range effects {
		if at, found := record.FindShape(effect.Element); found && effect.Counts {
			record.Shapes[at].Counted++
		}
	}
	return record.Shapes
}

// Totals returns how many of a decision's effects count for its standing, and whether that standing
// depends on several elements.
func Totals(shapes []Shape) (total int, spread bool) {
	authorities := 0
	for _, shape := range shapes {
		if total += shape.Counted; shape.Authority {
			authorities++
		}
	}
	return total, authorities > 1 || authorities == 0 && len(shapes) > 1
}

type preview struct {
	Log
	event  *model.Event
	record Record
	writes map[model.ElementID][]previewed
	// superseding has, for each element, those to which the event gives a SUPERSEDES link to it.
	superseding map[model.ElementID][]model.ElementID
}

type previewed struct {
	key model.ValueKey
	Written
}

func (p *preview) FirstMention(id model.ElementID) model.Order {
	if first := p.Log.FirstMention(id); first != (model.Order{}) {
		return first
	}
	return p.record.Order
}

func (p *preview) writesTo(elements []model.ElementID) map[model.ValueKey]Written {
	writes := map[model.ValueKey]Written{}
	for _, id := range elements {
		for _, w := range p.writes[id] {
			writes[w.key] = w.Written
		}
	}
	return writes
}

func onTop(w Written, history History) History {
	return func(yield func(Written) bool) {
		if w.Decision == "" || yield(w) {
			history(yield)
		}
	}
}

func (p *preview) RawWrites(elements []model.ElementID, k model.ValueKey) History {
	return onTop(p.writesTo(elements)[k], p.Log.RawWrites(elements, k))
}

// RawValues yields the values that are new after the others, and not in their order.
func (p *preview) RawValues(elements []model.ElementID) iter.Seq2[model.ValueKey, History] {
	return func(yield func(model.ValueKey, History) bool) {
		writes := p.writesTo(elements)
		for k, history := range p.Log.RawValues(elements) {
			if w, ok := writes[k]; ok {
				history = onTop(w, history)
				delete(writes, k)
			}
			if !yield(k, history) {
				return
			}
		}
		for k, w := range writes {
			if !yield(k, slices.Values([]Written{w})) {
				return
			}
		}
	}
}

func (p *preview) RawHeads(id model.ElementID) ([]Node, bool) {
	heads, outOfOrder := p.Log.RawHeads(id)
	if p.record.HasAuthority(id) {
		own := p.RestrictTo([]model.ElementID{id}, p.record.Node)
		left := slices.DeleteFunc(slices.Clone(heads), func(n Node) bool { return slices.Contains(own.Supersedes, n.ID) })
		heads = append([]Node{own}, left...)
	}
	return heads, outOfOrder
}

func (p *preview) Lineage(elements []model.ElementID) Lineage {
	lineage := p.Log.Lineage(elements)
	return func(id model.DecisionID) (Node, bool) {
		if id == p.record.ID {
			return p.RestrictTo(elements, p.record.Node), slices.ContainsFunc(elements, p.record.HasAuthority)
		}
		return lineage(id)
	}
}

func (p *preview) Superseding(id model.ElementID) []model.ElementID {
	return append(p.Log.Superseding(id), p.superseding[id]...)
}

func (p *preview) Record(id model.DecisionID) (Record, bool) {
	if id == p.record.ID {
		return p.record, true
	}
	return p.Log.Record(id)
}

func (p *preview) Original(serial model.Serial) *model.Event {
	if serial == NextSerial {
		return p.event
	}
	return p.Log.Original(serial)
}
