package graph

import (
	"iter"

	"precedent/graph/words"
	"precedent/model"
)

// Listed is an element in the list of all, by kind and then by name.
type Listed struct {
	ID model.ElementID
	model.Name
	// Group is its kind, normalised.
	Group string
	// Former is set if it has been renamed or merged into another.
	Former bool
}

// list writes the rows by which an element is found, in place of those for what it was.
func list(out rowWriter, was, is *Element) {
	if was != nil && was.Name == is.Name && was.since == is.since && was.forwards == is.forwards {
		return
	}
	rows := listings(is)
	for k := range listings(was) {
		if _, kept := rows[k]; !kept {
			out.delete([]byte(k))
		}
	}
	for k, value := range rows {
		out.set([]byte(k), value)
	}
}

func listings(e *Element) map[string]row {
	if e == nil || e.Name.Name == "" {
		return nil
	}
	name := model.Norm(e.Name.Name)
	rows := map[string]row{
		string(key(tableKind).sorted(model.Norm(e.Kind)).sorted(name).element(e.ID)): row{}.int(e.since).flags(e.forwards).text(e.Kind).text(e.Name.Name),
		string(key(tableName).sorted(name).element(e.ID)):                            nil,
	}
	length := row{}.uint(uint64(max(len(words.Wholes(e.Name.Name)), 1)))
	new(words.Cutter).Cut(e.Name.Name, func(w words.Word) {
		rows[string(key(tableNamed).sorted(string(w.Text)).element(e.ID))] = length
	})
	return rows
}

// List yields the elements of one kind, or of all for "".
func (r *Reader) List(kind string) iter.Seq[Listed] {
	return func(yield func(Listed) bool) {
		prefix := key(tableKind)
		if kind != "" {
			prefix = prefix.sorted(model.Norm(kind))
		}
		var l Listed
		for k, value := range r.scan(prefix) {
			if value.int() > r.until {
				continue
			}
			id := k[len(k)-model.ElementBytes:]
			value.flags(&l.Former)
			spelled := model.Name{Kind: value.text(), Name: value.text()}
			if spelled.Kind != l.Kind {
				l.Group = model.Norm(spelled.Kind)
			}
			l.ID, l.Name = id.element(), spelled
			if l.Former = l.Former && r.Root(l.ID) != l.ID; !yield(l) {
				return
			}
		}
	}
}

// Named lists the elements of any kind that have this name.
func (r *Reader) Named(name string) (found []*Element) {
	for id := range r.scan(key(tableName).sorted(model.Norm(name))) {
		if e := r.Element(id.element()); e != nil {
			found = append(found, e)
		}
	}
	return found
}
