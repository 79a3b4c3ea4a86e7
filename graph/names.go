package graph

import (
	"bytes"
	"iter"
	"slices"

	"precedent/graph/search"
	"precedent/graph/storage"
	"precedent/model"
)

// Listed is an element in the list of all, by kind and then by name. It is valid until the
// next, and decodes only what is asked of it.
type Listed struct {
	// Group is its kind, normalised.
	Group string
	// Former is set if it has been renamed or merged into another.
	Former bool

	id, name storage.Fields
}

// Element is its id.
func (l Listed) Element() model.ElementID { return l.id.Element() }

// Name is the element's first spelling, as it is shown.
func (l Listed) Name() model.Name { return model.Name{Kind: l.name.Text(), Name: l.name.Text()} }

// updateListings writes the rows by which an element is found by kind and name, and deletes those that no
// longer apply.
func updateListings(out storage.Writer, was, is *Element) {
	if was != nil && was.Name == is.Name && was.since == is.since && was.related == is.related && was.listed == is.listed {
		return
	}
	rows := listings(is)
	for k := range listings(was) {
		if _, kept := rows[k]; !kept {
			out.Delete([]byte(k))
		}
	}
	for k, value := range rows {
		out.Set([]byte(k), value)
	}
}

func listings(e *Element) map[string]storage.Row {
	if e == nil || e.Name.Name == "" {
		return nil
	}
	shown := e.Shown()
	name := model.Norm(shown.Name)
	rows := map[string]storage.Row{string(storage.Key(tableName).Sorted(name).Element(e.ID)): nil}
	if e.listed {
		byKind := storage.Key(tableKind).Sorted(model.Norm(e.Kind)).Sorted(name).Element(e.ID)
		rows[string(byKind)] = storage.Row{}.Int(e.since).Flags(e.related).Text(shown.Kind).Text(shown.Name)
		search.NameRows(e.ID, shown.Name, func(key, value storage.Row) { rows[string(key)] = value })
	}
	return rows
}

// List yields the elements of one kind, or of all for "".
func (r *Reader) List(kind string) iter.Seq[Listed] {
	return func(yield func(Listed) bool) {
		l, prefix := Listed{Group: model.Norm(kind)}, storage.Key(tableKind)
		if kind != "" {
			prefix = prefix.Sorted(l.Group)
		}
		var group storage.Row
		for k, value := range r.rows.Scan(prefix) {
			l.id = k[len(k)-model.ElementBytes:]
			if since := value.Int(); since > r.until && (since <= r.latestDate || r.Element(l.Element()) == nil) {
				continue
			}
			value.Flags(&l.Former)
			l.name = value
			if kind == "" && (group == nil || !bytes.HasPrefix(k, group)) {
				l.Group = k.Sorted()
				group = group[:0].Sorted(l.Group)
			}
			l.Former = l.Former && r.Root(l.Element()) != l.Element()
			if !yield(l) {
				return
			}
		}
	}
}

// Named lists the elements of any kind that have this name. One that gave the name up is left out
// if another now has it, and so is one whose decisions were all retracted, unless there is no other.
func (r *Reader) Named(name string) (found []*Element) {
	for _, encoded := range model.Encodings(name) {
		for id := range r.rows.Scan(storage.Key(tableName).Sorted(model.Norm(encoded))) {
			if e := r.Element(id.Element()); e != nil && (!e.related || !r.Exists(e.Reused().ID())) {
				found = append(found, e)
			}
		}
		if found != nil {
			break
		}
	}
	if slices.ContainsFunc(found, func(e *Element) bool { return e.listed }) {
		return slices.DeleteFunc(found, func(e *Element) bool { return !e.listed })
	}
	return found
}
