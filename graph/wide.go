package graph

import (
	"slices"
	"strings"

	"precedent/graph/storage"
	"precedent/model"
	"precedent/model/derive"
)

// One decision may be on thousands of elements, and supersede a head of each. Whatever is done
// for each of them must then not cost the whole decision again. So its list of superseded
// decisions is stored once, its names are stored by element, and a reader remembers what it has read of it.

// wide is the most elements, or superseded decisions, that a decision has before it counts as wide.
const wide = 32

// wideLine is the length in bytes from which a line that has not been decoded counts as wide.
const wideLine = 16 << 10

// memo remembers values that are costly to read. When their total size passes a limit, it forgets them all.
type memo[K comparable, V any] struct {
	kept map[K]V
	size int
}

func (m *memo[K, V]) keep(k K, v V, bytes int) {
	const limit = 16 << 20
	m.size += bytes
	if m.kept == nil || m.size > limit {
		m.kept, m.size = map[K]V{}, bytes
	}
	m.kept[k] = v
}

// idBytes is about what an id takes in memory.
const idBytes = 64

// appendSupersedes appends the ids that a decision supersedes, to a row that is repeated for each of its
// elements. For a wide list it appends only the length, and Reader.supersedes reads the ids from the
// decision's own row.
func appendSupersedes(r storage.Row, ids []model.DecisionID) storage.Row {
	if len(ids) > wide {
		return r.Count(len(ids))
	}
	return r.Decisions(ids)
}

func (r *Reader) supersedes(f *storage.Fields, by model.DecisionID) []model.DecisionID {
	if ahead := *f; ahead.Count() > wide {
		*f = ahead
		d, _ := r.Decision(by)
		return d.Supersedes
	}
	return f.Decisions()
}

// writeSpellings stores the first name that a decision gives to each element.
func writeSpellings(out storage.Writer, d *model.Decision, order model.Order) {
	done := map[model.ElementID]bool{}
	for i := range d.Mutations {
		if m := &d.Mutations[i]; m.Op == model.UpsertElement && !done[m.Element] {
			done[m.Element] = true
			out.Set(storage.Key(tableWideName).Element(m.Element).Order(order), storage.Row{}.Text(m.Kind).Text(m.Name))
		}
	}
}

// spelling is the name that an event gives to an element.
func (r *Reader) spelling(id model.ElementID, order model.Order, serial model.Serial) model.Name {
	if stored := r.rows.Get(storage.Key(tableWideName).Element(id).Order(order)); stored != nil {
		return model.Name{Kind: stored.Text(), Name: stored.Text()}
	}
	name, _ := r.Original(serial).Decision.NameOf(id)
	return model.Name{Kind: strings.Clone(name.Kind), Name: strings.Clone(name.Name)} // or they would keep the whole line
}

// RestrictTo returns node with only those superseded decisions that have authority on some elements. It does so
// only for a wide decision, since a short list is cheap to walk whole.
func (r *Reader) RestrictTo(elements []model.ElementID, node derive.Node) derive.Node {
	if len(node.Supersedes) <= wide {
		return node
	}
	below, known := r.supersededByElement.kept[node.ID]
	if !known {
		below = map[model.ElementID][]model.DecisionID{}
		size := 0
		for _, id := range node.Supersedes {
			d, _ := r.Decision(id)
			for _, shape := range d.Shapes {
				if shape.Authority {
					below[shape.Element] = append(below[shape.Element], id)
					size += 2 * idBytes
				}
			}
		}
		r.supersededByElement.keep(node.ID, below, size)
	}
	node.Supersedes = slices.Clip(below[elements[0]])
	for _, id := range elements[1:] {
		node.Supersedes = append(node.Supersedes, below[id]...)
	}
	if len(elements) > 1 {
		node.Supersedes = slices.Compact(slices.Sorted(slices.Values(node.Supersedes)))
	}
	return node
}
