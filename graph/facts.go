package graph

import (
	"slices"
	"strings"

	"precedent/graph/search"
	"precedent/graph/storage"
	"precedent/model"
	"precedent/model/derive"
)

// factWriter is the one place where an event becomes rows. Each row has the event's order in its key, so
// events can be written in any order, and nothing has to be read first. No row of comparedTables may be written twice.
type factWriter struct {
	out     storage.Writer
	index   *search.Writer // nil for a replay that will not be searched
	changes elementChanges
	// firstLoad is set if the projection was empty, so that every element's history is read whole.
	firstLoad  bool
	vocabulary map[string]bool
	// marked lists the events that belong in a set by what they are, and subjects the decisions that statements are about.
	marked   [setCount][]uint32
	subjects []model.DecisionID

	// pending is what noteChanges has yet to add to changes.
	pending []pendingChange

	key, value storage.Row
	roles      []model.Role
	effects    []model.Effect
	shapes     []derive.Shape
	supersedes []model.DecisionID
	sorted     []model.DecisionID
}

func (u *update) newFactWriter(out storage.Writer) *factWriter {
	w := &factWriter{out: out, changes: elementChanges{}, firstLoad: u.firstNew == 0, vocabulary: map[string]bool{}}
	if u.replay == nil {
		w.index = search.NewWriter(out)
	}
	return w
}

func (w *factWriter) flush() {
	w.noteChanges()
	if w.index != nil {
		w.index.Flush()
	}
}

// write adds an event that applies, and returns its records for the columns.
func (w *factWriter) write(e *model.Event, serial model.Serial, at place) (search.Size, dateKey) {
	d, order, date := &e.Decision, e.Order(), e.Date().Unix()
	w.supersedes = w.supersedes[:0]
	for _, id := range d.Supersedes {
		if id.Valid() && id != d.ID { // no other can be the id of a decision in the graph
			w.supersedes = append(w.supersedes, id)
		}
	}
	w.sorted = append(w.sorted[:0], w.supersedes...)
	slices.Sort(w.sorted)
	for _, id := range slices.Compact(w.sorted) {
		w.key = w.key[:0].Byte(tableSuperseded).Decision(id).Fixed(uint32(serial))
		w.out.Set(w.key, nil)
	}

	w.roles = d.Roles(w.roles[:0])
	w.effects = d.Effects(w.roles, w.effects[:0])
	w.shapes = derive.Shapes(w.roles, w.effects, w.shapes[:0])
	note := (&derive.Record{Shapes: w.shapes}).IsNote()
	w.key = w.key[:0].Byte(tableDecision).Decision(d.ID).Order(order)
	w.value = w.value[:0].Serial(serial).Int(date).Text(d.Title).Decisions(w.supersedes).Count(len(w.shapes))
	for _, shape := range w.shapes {
		w.value = w.value.Element(shape.Element).Count(shape.Counted).Flags(shape.Authority)
	}
	w.out.Set(w.key, w.value)

	for _, role := range w.roles {
		w.key = w.key[:0].Byte(tableTouch).Element(role.Element).NewestFirst(order)
		w.value = w.value[:0].Decision(d.ID).Serial(serial).Int(date).Flags(role.Authority, note, role.Named)
		w.value = appendSupersedes(at.appendCompact(w.value), w.supersedes)
		w.out.Set(w.key, w.value)
		// A note can change standings too, since the decision that replaces it may have arrived first.
		w.pending = append(w.pending, pendingChange{element: elementKey(w.key[1:]), touched: true, order: order, decides: role.Authority || note})
		if note {
			w.key[0] = tableNote
			w.out.Set(w.key, w.value)
		}
	}

	written := derive.Written{Decision: d.ID, Order: order, Serial: serial, Date: date, Joins: len(w.supersedes) > 1}
	if written.Total, written.Spread = derive.Totals(w.shapes); written.Spread {
		w.marked[spreadEvents] = append(w.marked[spreadEvents], uint32(serial))
	}
	if d.IsRetiringUpkeep() {
		w.marked[retiringEvents] = append(w.marked[retiringEvents], uint32(serial))
	}
	for _, effect := range w.effects {
		written.Authority = model.RoleOn(w.roles, effect.Element).Authority
		w.writeValue(effect, written)
	}
	if len(d.Mutations) > wide {
		writeSpellings(w.out, d, order)
	}
	if statement, ok := d.Statement(); ok {
		d = w.writeStatement(statement, d, written)
	}
	if len(w.pending) >= 1<<16 {
		w.noteChanges()
	}
	words := 0
	if w.index != nil {
		words = w.index.Add(d, serial)
	}
	return search.NewSize(words, note), newDateKey(date, order)
}

// writeValue writes one of an event's effects. by has what is the same for them all.
func (w *factWriter) writeValue(e model.Effect, by derive.Written) {
	by.Value, by.Implied, by.Counts = e.Value, e.Implied, e.Counts
	w.key = w.key[:0].Byte(tableValue).Element(e.Element).ValueKey(e.Key).NewestFirst(by.Order)
	w.value = appendWritten(w.value[:0], &by)
	w.out.Set(w.key, w.value)
	w.pending = append(w.pending, pendingChange{element: elementKey(w.key[1:]), decides: true})
	switch {
	case e.Key.Forwards():
		from, to := w.changes.of(keyOf(e.Element)), w.changes.of(keyOf(e.Key.To))
		from.related, to.related, to.decides = true, true, true
		w.out.Set(storage.Key(tableRelated).Element(e.Key.To).Element(e.Element), nil)
		w.out.Set(storage.Key(tableRelated).Element(e.Element).Element(e.Key.To), nil)
	case e.Key.NamesPredecessor():
		w.changes.of(keyOf(e.Key.To)).decides = true
		w.out.Set(storage.Key(tableSuperseder).Element(e.Key.To).Element(e.Element), nil)
	}
	if !e.Key.IsState() {
		w.addToVocabulary(e.Key)
	}
}

// writeStatement files a statement under its subject. It returns the words to index for it.
func (w *factWriter) writeStatement(s model.Statement, d *model.Decision, by derive.Written) *model.Decision {
	w.out.Set(statementKey(s.Subject).Order(by.Order), storage.Row{}.Text(string(s.Verb)).Decision(d.ID).Serial(by.Serial).Int(by.Date))
	if subject := model.DecisionID(s.Subject); subject.Valid() {
		w.subjects = append(w.subjects, model.DecisionID(strings.Clone(s.Subject)))
	}
	w.marked[unlistedEvents] = append(w.marked[unlistedEvents], uint32(by.Serial))
	switch s.Verb {
	case model.Retract:
		w.marked[voidEvents] = append(w.marked[voidEvents], uint32(by.Serial))
	case model.Amend: // so that its words are in the dictionary, whatever amendment comes next
		var words model.Decision
		d.Amendment().Apply(&words)
		return &words
	case model.Propose:
		// A proposal implies an empty state for its decision, by which each family finds its proposals.
		// It has a clock of zero, so that any other write to that state comes later.
		proposed, clock := d.Proposed(), by.Order.Lamport()
		clear(by.Order[:8])
		for _, id := range slices.Compact(slices.Sorted(slices.Values(proposed.Targets))) {
			implied := model.Effect{Write: model.Write{Element: id, Key: model.StateKey(proposed.ID)}, Implied: true}
			sameValue := func(e model.Effect) bool { return e.Element == id && e.Key == implied.Key }
			if clock > 0 || !slices.ContainsFunc(w.effects, sameValue) { // or the event would have two rows with one key
				w.writeValue(implied, by)
			}
		}
		return &proposed
	}
	return d
}

// pendingChange is what one row does to an element.
type pendingChange struct {
	element          elementKey
	order            model.Order // of the touch
	touched, decides bool
}

// noteChanges adds what is pending to changes. Looking up an element mostly waits for memory. In a loop of its own,
// the processor waits for several at once, and keeps the table in its cache.
func (w *factWriter) noteChanges() {
	var t *elementChange
	for i, p := range w.pending {
		if i == 0 || p.element != w.pending[i-1].element {
			t = w.changes.of(p.element)
		}
		t.readAll, t.decides = t.readAll || w.firstLoad, t.decides || p.decides
		if p.touched {
			t.add(1, p.order)
		}
	}
	w.pending = w.pending[:0]
}

func (w *factWriter) addToVocabulary(k model.ValueKey) {
	w.key = w.key[:0].Byte(tableVocabulary).Flags(k.IsLink()).Raw(k.Key)
	if !w.vocabulary[string(w.key)] {
		w.vocabulary[string(w.key)] = true
		w.out.Set(w.key, nil)
	}
}

// Vocabulary lists up to limit each of the property keys and link kinds that have been used.
func (r *Reader) Vocabulary(limit int) (keys, linkKinds []string) {
	list := func(links bool) (all []string) {
		for word := range r.rows.Scan(storage.Key(tableVocabulary).Flags(links)) {
			all = append(all, string(word))
			if len(all) == limit {
				break
			}
		}
		return all
	}
	return list(false), list(true)
}
