package graph

import (
	"bytes"
	"iter"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"precedent/graph/storage"
	"precedent/model"
	"precedent/model/derive"
)

// The prefixes that select among an element's values.
var (
	allValues = storage.Row(nil)
	allProps  = storage.Row{storage.PropValue}
	allLinks  = storage.Row{storage.LinkValue}
)

// A value row's key is the table and an element, the value's own key, and then this many bytes.
const (
	valueStart  = 1 + model.ElementBytes
	valueSuffix = len(model.Order{})
)

// valueCursor reads the value rows of several elements as those of one.
type valueCursor struct {
	r        *Reader
	elements []model.ElementID
	its      []*storage.Iterator // one for each
	value    []byte              // the key of the value being read
	seek     storage.Row
	void     *roaring.Bitmap // the events to pass over, if any
}

// histories yields each value that starts with prefix, in order, and its history across the
// elements. A history can be read once, and only before the next value is asked for.
func (r *Reader) histories(elements []model.ElementID, prefix storage.Row, void *roaring.Bitmap) iter.Seq2[model.ValueKey, derive.History] {
	return r.historiesFrom(elements, prefix, nil, void)
}

// historiesFrom is histories, starting at the row whose key goes on with from after the prefix.
func (r *Reader) historiesFrom(elements []model.ElementID, prefix, from storage.Row, void *roaring.Bitmap) iter.Seq2[model.ValueKey, derive.History] {
	return func(yield func(model.ValueKey, derive.History) bool) {
		c := &valueCursor{r: r, elements: elements, void: void}
		for _, id := range elements {
			start := append(storage.Key(tableValue).Element(id), prefix...)
			it := r.rows.Borrow(start)
			if it == nil {
				return
			}
			defer r.rows.GiveBack(it)
			it.SeekGE(append(start, from...))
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
		for c.r.until != forever && it.Valid() && c.writtenOn(it.Value()) > c.r.until {
			it.Next()
		}
		if it.Valid() && (least == nil || bytes.Compare(it.Key()[valueStart:], least.Key()[valueStart:]) < 0) {
			least = it
		}
	}
	return least
}

func appendWritten(r storage.Row, w *derive.Written) storage.Row {
	return r.Decision(w.Decision).Serial(w.Serial).Int(w.Date).Flags(w.Joins, w.Authority, w.Implied, w.Counts, w.Spread).Count(w.Total).Raw(w.Value)
}

func (c *valueCursor) writtenOn(value storage.Fields) int64 {
	value.Take(model.DecisionBytes)
	serial := value.Serial()
	return c.r.believedDate(value.Int(), serial)
}

func (c *valueCursor) at(it *storage.Iterator) bool {
	return it != nil && it.Valid() && bytes.HasPrefix(it.Key()[valueStart:], c.value)
}

func (c *valueCursor) history(yield func(derive.Written) bool) {
	duplicates := c.r.loadSet(laterDuplicates)
	for it := c.least(); c.at(it); it = c.least() {
		k, value := storage.Fields(it.Key()[len(it.Key())-valueSuffix:]), storage.Fields(it.Value())
		w := derive.Written{Order: k.NewestFirst(), Decision: value.Decision(), Serial: value.Serial(), Date: value.Int()}
		value.Flags(&w.Joins, &w.Authority, &w.Implied, &w.Counts, &w.Spread)
		w.Total = value.Count()
		w.Value = string(value)
		w.Element = c.elements[slices.Index(c.its, it)]
		w.Date, w.Duplicate = c.r.believedDate(w.Date, w.Serial), duplicates.Contains(uint32(w.Serial))
		counts := c.void == nil || !c.void.Contains(uint32(w.Serial))
		if !counts {
			key := storage.Fields(c.value)
			w, counts = derive.PassedOn(c.r, c.elements, key.ValueKey(), w)
		}
		if counts && !yield(w) {
			return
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

// RawValues implements derive.Log.
func (r *Reader) RawValues(elements []model.ElementID) iter.Seq2[model.ValueKey, derive.History] {
	return r.histories(elements, allValues, r.loadSet(voidEvents))
}

// RawWrites implements derive.Log.
func (r *Reader) RawWrites(elements []model.ElementID, k model.ValueKey) derive.History {
	return r.writesFrom(elements, k, nil)
}

func (r *Reader) writesFrom(elements []model.ElementID, k model.ValueKey, from storage.Row) derive.History {
	return func(yield func(derive.Written) bool) {
		for _, history := range r.historiesFrom(elements, storage.Row{}.ValueKey(k), from, r.loadSet(voidEvents)) {
			history(yield)
		}
	}
}

// UpTo returns the graph with each value's history starting at an order. It saves a caller who looks
// for an old write from passing all the newer ones.
func (r *Reader) UpTo(order model.Order) derive.Log { return upTo{r, order} }

type upTo struct {
	*Reader
	order model.Order
}

// RawWrites implements derive.Log.
func (u upTo) RawWrites(elements []model.ElementID, k model.ValueKey) derive.History {
	return u.writesFrom(elements, k, storage.Row{}.NewestFirst(u.order))
}

// lastWritten yields the values of one element as every client has them: by the plain replay, with no rule of Precedent's own.
func (r *Reader) lastWritten(id model.ElementID, prefix storage.Row) iter.Seq2[model.ValueKey, derive.Written] {
	return func(yield func(model.ValueKey, derive.Written) bool) {
		for k, history := range r.histories([]model.ElementID{id}, prefix, nil) {
			for w := range history {
				if w.Implied {
					continue
				} else if !yield(k, w) {
					return
				}
				break
			}
		}
	}
}

// Last is the write that gives a value of an element's family now. Its Decision is empty if there has been none.
func (r *Reader) Last(id model.ElementID, k model.ValueKey) derive.Written {
	return derive.Newest(derive.HistoryOf(r, model.Write{Element: id, Key: k}))
}

// Current yields the last write to each value of an element's family, unset ones too: properties, then links.
// It leaves out state values, renames and merges.
func (r *Reader) Current(id model.ElementID) iter.Seq2[model.ValueKey, derive.Written] {
	return func(yield func(model.ValueKey, derive.Written) bool) {
		for k, history := range r.rootEntity(id).Values(r) {
			if last := derive.Newest(history); last.Decision != "" && !k.IsState() && !yield(k, last) {
				return
			}
		}
	}
}

// InLink is a link to an element, from the root of a family.
type InLink struct {
	From model.ElementID
	Kind string
}

// InLinks yields the links to a family, once each.
func (r *Reader) InLinks(family []model.ElementID) iter.Seq[InLink] {
	return func(yield func(InLink) bool) {
		seen := map[InLink]bool{}
		for _, to := range family {
			for k, value := range r.rows.Scan(storage.Key(tableInLink).Element(to)) {
				link := InLink{Kind: k.Sorted(), From: k.Element()}
				var exists, former bool
				value.Flags(&exists, &former)
				if r.until != forever {
					exists, former = r.Last(link.From, model.ValueKey{Key: link.Kind, To: to}).Value != "", true
				}
				if exists && former {
					link.From = r.Root(link.From)
				}
				if !exists || seen[link] {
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
