package graph

import (
	"precedent/graph/search"
	"precedent/graph/storage"
	"precedent/model"
)

// factWriter is the one place where an event becomes rows. Each row has the event's order in its key, so
// events can be written in any order, and nothing has to be read first.
type factWriter struct {
	out     storage.Writer
	index   *search.Writer // nil for a replay that will not be searched
	changes elementChanges
	// firstLoad is set if the projection was empty, so that every element's history is read whole.
	firstLoad  bool
	vocabulary map[string]bool

	lastKey    elementKey
	last       *elementChange
	key, value storage.Row
	roles      []model.Role
	supersedes []model.DecisionID
}

func (u *update) newFactWriter(out storage.Writer) *factWriter {
	w := &factWriter{out: out, changes: elementChanges{}, firstLoad: u.firstNew == 0, vocabulary: map[string]bool{}}
	if !u.unindexed {
		w.index = search.NewWriter(out)
	}
	return w
}

func (w *factWriter) flush() {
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
			w.key = w.key[:0].Byte(tableSuperseded).Decision(id).Fixed(uint32(serial))
			w.out.Set(w.key, nil)
		}
	}

	w.roles = d.Roles(w.roles[:0])
	note, shapes := true, 0
	for _, role := range w.roles {
		note = note && !role.Authority
		if role.Shape {
			shapes++
		}
	}
	w.key = w.key[:0].Byte(tableDecision).Decision(d.ID).Order(order)
	w.value = w.value[:0].Serial(serial).Int(date).Text(d.Title).Decisions(w.supersedes).Uint(uint64(shapes))
	for _, role := range w.roles {
		if role.Shape {
			w.value = w.value.Element(role.Element).Flags(role.Authority)
		}
	}
	w.out.Set(w.key, w.value)

	for _, role := range w.roles {
		w.key = w.key[:0].Byte(tableTouch).Element(role.Element).NewestFirst(order)
		w.value = w.value[:0].Decision(d.ID).Serial(serial).Int(date).Flags(role.Authority, note, role.Named)
		w.value = appendSupersedes(at.appendCompact(w.value), w.supersedes)
		w.out.Set(w.key, w.value)
		t := w.changeOfLastKey()
		t.add(order)
		t.decides = t.decides || role.Authority
		if note {
			w.key[0] = tableNote
			w.out.Set(w.key, w.value)
		}
	}

	position := ^uint32(0)
	for write := range d.Writes() {
		w.key = w.key[:0].Byte(tableValue).Element(write.Element).ValueKey(write.Key).NewestFirst(order).Fixed(position)
		joins, authority := len(w.supersedes) > 1, model.RoleOn(w.roles, write.Element).Authority
		w.value = w.value[:0].Decision(d.ID).Serial(serial).Int(date).Flags(joins, authority).Raw(write.Value)
		w.out.Set(w.key, w.value)
		position--
		t := w.changeOfLastKey()
		t.decides = true
		if write.Key.Forwards() {
			t.forwards = true
			w.out.Set(storage.Key(tableForward).Element(write.Key.To).Element(write.Element), nil)
		}
		w.addToVocabulary(write.Key)
	}
	if len(d.Mutations) > wide {
		writeSpellings(w.out, d, order)
	}
	words := 0
	if w.index != nil {
		words = w.index.Add(d, serial)
	}
	return search.NewSize(words, note), newDateKey(date, order)
}

// changeOfLastKey returns the entry in changes for the element whose id is in the key that was just written.
func (w *factWriter) changeOfLastKey() *elementChange {
	if k := elementKey(w.key[1:]); w.last == nil || k != w.lastKey {
		w.lastKey = k
		w.last = w.changes.of(k)
		w.last.readAll = w.last.readAll || w.firstLoad
	}
	return w.last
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
