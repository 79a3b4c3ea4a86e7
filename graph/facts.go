package graph

import (
	"slices"

	"precedent/model"
)

// factWriter is the one place where an event becomes rows. Each row is under the event's own
// order, so events can be written in any order, and nothing is read to write them.
type factWriter struct {
	out        rowWriter
	index      *indexWriter
	unindexed  bool
	touched    touched
	vocabulary map[string]bool

	key, value row
	elements   []model.ElementID
	supersedes []model.DecisionID
}

type elementKey [model.ElementBytes]byte

func (k elementKey) id() model.ElementID {
	f := fields(k[:])
	return f.element()
}

// touches is what a catch-up has added to one element.
type touches struct {
	orders []model.Order
	many   bool // too many to list, or there is another reason to read the whole history
	// forwards is set if one of them renames or merges the element, or takes that back.
	forwards bool
	// decides is set if one of them has authority on the element or writes to it.
	decides bool
}

type touched map[elementKey]*touches

func (all touched) of(k elementKey) *touches {
	t := all[k]
	if t == nil {
		t = &touches{}
		all[k] = t
	}
	return t
}

const fewTouches = 256

func (t *touches) add(orders ...model.Order) {
	if t.many = t.many || len(t.orders)+len(orders) > fewTouches; t.many {
		t.orders = nil
	} else {
		t.orders = append(t.orders, orders...)
	}
}

func newFactWriter(out rowWriter, unindexed bool) *factWriter {
	return &factWriter{out: out, index: newIndexWriter(out), unindexed: unindexed, touched: touched{}, vocabulary: map[string]bool{}}
}

// write adds an event that applies, and returns its records for the columns.
func (w *factWriter) write(e *model.Event, serial model.Serial, at place) (size, stamp) {
	d, order, date := &e.Decision, e.Order(), e.Date().Unix()
	w.supersedes = w.supersedes[:0]
	for _, id := range d.Supersedes {
		if id.Valid() && id != d.ID { // no other can be the id of a decision in the graph
			w.supersedes = append(w.supersedes, id)
			w.key = w.key[:0].byte(tableSuperseded).decision(id).fixed(uint32(serial))
			w.out.set(w.key, nil)
		}
	}

	w.elements = append(w.elements[:0], d.Shapes...)
	slices.Sort(w.elements)
	w.elements = slices.Compact(w.elements)
	w.key = w.key[:0].byte(tableDecision).decision(d.ID).order(order)
	w.value = w.value[:0].serial(serial).int(date).text(d.Title).decisions(w.supersedes).uint(uint64(len(w.elements)))
	note := true
	for _, id := range w.elements {
		authority := d.HasAuthority(id)
		w.value, note = w.value.element(id).flags(authority), note && !authority
	}
	w.out.set(w.key, w.value)

	shapes := len(w.elements)
	for i := range d.Mutations {
		for _, id := range d.Mutations[i].Elements() {
			if id != "" && !slices.Contains(w.elements, id) {
				w.elements = append(w.elements, id)
			}
		}
	}
	for i, id := range w.elements {
		_, named := d.NameOf(id)
		authority := i < shapes && d.HasAuthority(id)
		w.key = w.key[:0].byte(tableTouch).element(id).newestFirst(order)
		w.value = w.value[:0].decision(d.ID).serial(serial).int(date).flags(authority, note, named).place(at).decisions(w.supersedes)
		w.out.set(w.key, w.value)
		t := w.touch()
		t.add(order)
		t.decides = t.decides || authority
		if note {
			w.key[0] = tableNote
			w.out.set(w.key, w.value)
		}
	}

	position := ^uint32(0)
	for write := range d.Writes() {
		w.key = w.key[:0].byte(tableValue).element(write.Element).valueKey(write.Key).newestFirst(order).fixed(position)
		w.value = w.value[:0].decision(d.ID).serial(serial).int(date).flags(len(w.supersedes) > 1).raw(write.Value)
		w.out.set(w.key, w.value)
		position--
		t := w.touch()
		if t.decides = true; write.Key.Forwards() {
			t.forwards = true
			w.out.set(key(tableForward).element(write.Key.To).element(write.Element), nil)
		}
		w.learn(write.Key)
	}
	words := 0
	if !w.unindexed {
		words = w.index.add(d, serial)
	}
	return newSize(words, note), newStamp(date, order)
}

// touch returns the entry of the element whose key has just been written.
func (w *factWriter) touch() *touches {
	return w.touched.of(elementKey(w.key[1:]))
}

func (w *factWriter) learn(k model.ValueKey) {
	w.key = w.key[:0].byte(tableVocabulary).flags(k.IsLink()).raw(k.Key)
	if !w.vocabulary[string(w.key)] {
		w.vocabulary[string(w.key)] = true
		w.out.set(w.key, nil)
	}
}

// Vocabulary lists up to limit each of the property keys and link kinds that have been used.
func (r *Reader) Vocabulary(limit int) (keys, linkKinds []string) {
	list := func(links bool) (all []string) {
		for word := range r.scan(key(tableVocabulary).flags(links)) {
			if all = append(all, string(word)); len(all) == limit {
				break
			}
		}
		return all
	}
	return list(false), list(true)
}
