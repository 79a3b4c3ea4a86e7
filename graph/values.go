package graph

import (
	"bytes"
	"iter"
	"slices"

	"precedent/graph/storage"
	"precedent/model"
)

// History is the writes to one value, newest first, one for each event.
type History = iter.Seq[model.Written]

// The prefixes that select among an element's values.
var (
	allValues = storage.Row(nil)
	allProps  = storage.Row{storage.PropValue}
	allLinks  = storage.Row{storage.LinkValue}
)

// A value row's key is the table and an element, the value's own key, and then this many bytes.
const (
	valueStart  = 1 + model.ElementBytes
	valueSuffix = len(model.Order{}) + 4
)

// valueCursor reads the value rows of several elements as those of one.
type valueCursor struct {
	r        *Reader
	elements []model.ElementID
	its      []*storage.Iterator // one for each
	value    []byte              // the key of the value being read
	seek     storage.Row
}

// histories yields each value that starts with prefix, in order, and its history across the
// elements. A history can be read once, and only before the next value is asked for.
func (r *Reader) histories(elements []model.ElementID, prefix storage.Row) iter.Seq2[model.ValueKey, History] {
	return func(yield func(model.ValueKey, History) bool) {
		c := &valueCursor{r: r, elements: elements}
		for _, id := range elements {
			start := append(storage.Key(tableValue).Element(id), prefix...)
			it := r.rows.Borrow(start)
			if it == nil {
				return
			}
			defer r.rows.GiveBack(it)
			it.SeekGE(start)
			c.its = append(c.its, it)
		}
		history := c.history
		for it := c.least(); it != nil; it = c.least() {
			k := it.Key()
			c.value = append(c.value[:0], k[valueStart:len(k)-valueSuffix]...)
			if value := storage.Fields(c.value); !yield(value.ValueKey(), history) {
				return
			}
			c.skip()
		}
	}
}

// least is the iterator at the next row that the reader's date lets it see.
func (c *valueCursor) least() (least *storage.Iterator) {
	if !c.r.rows.Step() {
		return nil
	}
	for _, it := range c.its {
		for c.r.until != forever && it.Valid() && writtenOn(it.Value()) > c.r.until {
			it.Next()
		}
		if it.Valid() && (least == nil || bytes.Compare(it.Key()[valueStart:], least.Key()[valueStart:]) < 0) {
			least = it
		}
	}
	return least
}

func writtenOn(value storage.Fields) int64 {
	value.Take(model.DecisionBytes)
	value.Serial()
	return value.Int()
}

func (c *valueCursor) at(it *storage.Iterator) bool {
	return it != nil && it.Valid() && bytes.HasPrefix(it.Key()[valueStart:], c.value)
}

func (c *valueCursor) history(yield func(model.Written) bool) {
	var last model.Order
	for it := c.least(); c.at(it); it = c.least() {
		k, value := storage.Fields(it.Key()[len(it.Key())-valueSuffix:]), storage.Fields(it.Value())
		if order := k.NewestFirst(); order != last { // of a decision's own writes, only the last counts
			last = order
			w := model.Written{Order: order, Decision: value.Decision(), Serial: value.Serial(), Date: value.Int()}
			value.Flags(&w.Joins, &w.Authority)
			w.Value = string(value)
			w.Element = c.elements[slices.Index(c.its, it)]
			if !yield(w) {
				return
			}
		}
		it.Next()
	}
}

// skip moves past the rest of a history. A step is far cheaper than a seek, and most histories are short.
func (c *valueCursor) skip() {
	for _, it := range c.its {
		for steps := 0; c.at(it); steps++ {
			if steps < 16 {
				it.Next()
				continue
			}
			c.seek = append(append(c.seek[:0], it.Key()[:valueStart]...), c.value...)
			it.SeekGE(storage.After(c.seek))
		}
	}
}

func newest(history History) (last model.Written) {
	for last = range history {
		break
	}
	return last
}

// Writes is the history of one value across some elements.
func (r *Reader) Writes(elements []model.ElementID, k model.ValueKey) History {
	return func(yield func(model.Written) bool) {
		for _, history := range r.histories(elements, storage.Row{}.ValueKey(k)) {
			history(yield)
		}
	}
}

// Last is the write that a value of a family has now. Its Decision is empty if there has been none.
func (r *Reader) Last(family []model.ElementID, k model.ValueKey) model.Written {
	return newest(r.Writes(family, k))
}

// Current yields the last write to each value of a family, unset ones too: properties, then links.
func (r *Reader) Current(family []model.ElementID) iter.Seq2[model.ValueKey, model.Written] {
	return r.current(family, allValues)
}

func (r *Reader) current(family []model.ElementID, prefix storage.Row) iter.Seq2[model.ValueKey, model.Written] {
	return func(yield func(model.ValueKey, model.Written) bool) {
		for k, history := range r.histories(family, prefix) {
			if !yield(k, newest(history)) {
				return
			}
		}
	}
}

// Reasons yields each value that a family has, with the earliest write that still holds it.
func (r *Reader) Reasons(family []model.ElementID) iter.Seq2[model.ValueKey, model.Written] {
	return func(yield func(model.ValueKey, model.Written) bool) {
		resolved := r.resolvedBranches(family)
		for k, history := range r.histories(family, allValues) {
			var reason model.Written
			for reason = range r.holders(family, history, resolved) {
				if reason.Value == "" {
					break
				}
			}
			if reason.Value != "" && !yield(k, reason) {
				return
			}
		}
	}
}

// Holds reports whether a decision's write to a value of a family still holds.
func (r *Reader) Holds(family []model.ElementID, k model.ValueKey, id model.DecisionID) bool {
	for w := range r.holders(family, r.Writes(family, k), r.resolvedBranches(family)) {
		if w.Decision == id {
			return true
		}
	}
	return false
}

// InLink is a link to an element, from the root of a family.
type InLink struct {
	From model.ElementID
	Kind string
}

// InLinks yields the links to a family, once each, leaving out the renames and merges that made it.
func (r *Reader) InLinks(family []model.ElementID) iter.Seq[InLink] {
	return func(yield func(InLink) bool) {
		seen := map[InLink]bool{}
		for _, to := range family {
			for k, value := range r.rows.Scan(storage.Key(tableInLink).Element(to)) {
				link := InLink{Kind: k.Sorted(), From: k.Element()}
				var exists, former bool
				value.Flags(&exists, &former)
				if exists && former {
					link.From = r.Root(link.From)
				}
				out := model.ValueKey{Key: link.Kind, To: to}
				if r.until != forever {
					from := r.Family(link.From)
					link.From = from[0]
					exists = r.Last(from, out).Value != ""
				}
				if !exists || seen[link] || out.Forwards() && link.From == family[0] {
					continue
				}
				seen[link] = true
				if !yield(link) {
					return
				}
			}
		}
	}
}

// Paths visits the paths property of each root that has one.
func (r *Reader) Paths(visit func(paths string, element func() model.ElementID)) {
	var id storage.Fields
	element := func() model.ElementID { return elementKey(id).id() }
	for k, paths := range r.rows.Scan(storage.Key(tablePaths)) {
		id = k
		visit(string(paths), element)
	}
}

// Before is the write that a decision's write replaced: the last before it that its writer
// built on, rather than one from another side, or from an element that was merged in since.
func (r *Reader) Before(d *Decision, w model.Write) model.Written {
	lineage := r.lineage(w.Element)
	ancestry := model.NewAncestry(r.restrictTo(w.Element, d.Node), lineage)
	family := r.Family(w.Element)
	rootThen := r.rootsBefore(family, d.Order)
	for earlier := range r.Writes(family, w.Key) {
		if earlier.Order.Compare(d.Order) >= 0 || earlier.Element != w.Element && rootThen(earlier.Element) != rootThen(w.Element) {
			continue
		}
		if node, ok := lineage(earlier.Decision); !ok || ancestry.Holds(node) {
			return earlier
		}
	}
	return model.Written{}
}

// Overwritten is the first write that changed a value after a decision set it, and what the value is now.
func (r *Reader) Overwritten(d *Decision, w model.Write) (by model.Written, now string) {
	family := r.Family(w.Element)
	if r.Holds(family, w.Key, d.ID) {
		return by, w.Value
	}
	for later := range r.Writes(family, w.Key) {
		if later.Decision == d.ID {
			break
		} else if later.Value != w.Value {
			by = later
		}
	}
	return by, r.Last(family, w.Key).Value
}
