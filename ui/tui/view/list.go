package view

import (
	"cmp"
	"context"
	"slices"

	"precedent/app"
	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/keys"
)

// Source is where the rows of a List come from. Its functions run in the background.
type Source[T any] struct {
	// Page returns some rows, and how many there are in all.
	Page func(context.Context, app.Page) ([]T, int, error)
	// ID tells a row from the others, so that the cursor stays on it when rows arrive.
	ID func(T) string
	// Locate, if set, finds the index of a row or of what has taken its place. Without it, new rows are taken to come first.
	Locate func(context.Context, T) (int, bool)
}

type window[T any] struct {
	rows          []T
	offset, total int
	// found is the index of the row that the cursor was on when the fetch began, or -1.
	found int
}

type windowKey[K comparable] struct {
	of           K
	block, reach int
}

// List is a cursor over rows of which it holds only those near the screen. K is what the rows depend on.
type List[K comparable, T any] struct {
	Cursor
	// Hold applies while the row under the cursor is missing.
	Hold Hold
	// CostlyRows has a new list read the rows that are in sight before those around them.
	CostlyRows bool
	query      Query[windowKey[K], window[T]]
	shown      window[T]
	of         K
	// placeLost means that the loaded rows cannot tell where the cursor belongs, as after the list has changed its
	// key.
	placeLost bool
	// sought, if set, is the row that the cursor should go to instead.
	sought *T
}

// block is how far the cursor goes before the next rows are fetched.
const block = 16

// Want keeps the rows around the cursor loaded, with a screen to spare on either side.
func (l *List[K, T]) Want(t *Tasks, of K, source Source[T]) {
	at, total, reach := l.Index, l.shown.total, max(l.height, 2*block)+block
	if l.CostlyRows && l.Index == 0 && (of != l.of || !l.query.loaded) {
		reach = cmp.Or(l.height, block)
	}
	anchor, anchored := l.Selected()
	l.placeLost = l.placeLost && of != l.of
	if anchored = anchored && !l.placeLost; l.placeLost && l.sought != nil {
		anchor, anchored = *l.sought, true
	}
	var held window[T]
	if of == l.of && l.query.generation == t.generation && l.query.OK() {
		held = l.shown
	}
	l.query.Hold = l.Hold
	if anchored && of == l.of && l.query.generation >= t.required {
		l.query.Hold = HoldNone // only a prefetch
	}
	l.query.Arrived = func() {
		selected, ok := l.Selected()
		ok = ok && !l.placeLost
		l.shown, l.of, l.placeLost = l.query.Value, of, false
		if index := l.shown.find(selected, ok, source); index >= 0 {
			l.Shift(index)
		} else if l.shown.found >= 0 {
			l.Shift(l.shown.found + l.Index - at)
		}
		l.Set(l.Index, l.shown.total)
	}
	l.query.Want(t, windowKey[K]{of, at / block, reach}, func(ctx context.Context) (window[T], error) {
		w, err := source.slide(ctx, held, at, reach)
		if w.found = w.find(anchor, anchored, source); err != nil || !anchored || w.found >= 0 {
			return w, err
		}
		moved := at + w.total - total
		if source.Locate != nil {
			var ok bool
			if moved, ok = source.Locate(ctx, anchor); !ok {
				return w, nil
			}
		}
		if moved == at {
			return w, nil
		}
		other, err := source.around(ctx, moved, reach)
		if other.found = other.find(anchor, true, source); source.Locate != nil && other.found < 0 {
			other.found = moved
		}
		if other.found >= 0 {
			return other, err
		}
		return w, nil
	})
}

// slide is like around, for a list that has not changed since some of its rows were read. It reads only the
// missing rows.
func (s Source[T]) slide(ctx context.Context, held window[T], index, reach int) (window[T], error) {
	from, to := max(0, index-reach), min(index+reach, held.total)
	start, end := max(from, held.offset), min(to, held.offset+len(held.rows))
	if start >= end || from < start && end < to {
		return s.around(ctx, index, reach)
	}
	kept := window[T]{rows: held.rows[start-held.offset : end-held.offset], offset: from, total: held.total}
	if from == start && end == to {
		return kept, nil
	}
	lacking, at := app.Page{Offset: end, Limit: to - end}, len(kept.rows)
	if from < start {
		lacking, at = app.Page{Offset: from, Limit: start - from}, 0
	}
	rows, total, err := s.Page(ctx, lacking)
	if err != nil || total != held.total { // it has changed after all, and the watcher has yet to say so
		return s.around(ctx, index, reach)
	}
	kept.rows = slices.Concat(kept.rows[:at], rows, kept.rows[at:])
	return kept, nil
}

func (s Source[T]) around(ctx context.Context, index, reach int) (window[T], error) {
	offset := max(0, index-reach)
	rows, total, err := s.Page(ctx, app.Page{Offset: offset, Limit: max(index, 0) + reach - offset})
	return window[T]{rows: rows, offset: offset, total: total}, err
}

func (w window[T]) find(row T, ok bool, source Source[T]) int {
	if !ok {
		return -1
	}
	id := source.ID(row)
	if i := slices.IndexFunc(w.rows, func(r T) bool { return source.ID(r) == id }); i >= 0 {
		return w.offset + i
	}
	return -1
}

// Restart returns to the top, for a list whose K is about to change.
func (l *List[K, T]) Restart() { l.Index, l.top, l.placeLost, l.sought = 0, 0, true, nil }

// Seek has the cursor go to a row if that will be there, for a list whose K is about to change.
func (l *List[K, T]) Seek(row T) { l.placeLost, l.sought = true, &row }

// Total is how many rows there are.
func (l *List[K, T]) Total() int { return l.shown.total }

// Loaded returns the rows that are here, and the index of the first.
func (l *List[K, T]) Loaded() ([]T, int) { return l.shown.rows, l.shown.offset }

// Ready reports whether the rows are those last wanted.
func (l *List[K, T]) Ready() bool { return l.query.Ready() }

// Empty reports whether the list is known to have no rows.
func (l *List[K, T]) Empty() bool { return l.query.OK() && l.shown.total == 0 }

// Err is why the rows could not be read.
func (l *List[K, T]) Err() error { return l.query.Err }

// At returns a row, if it is loaded.
func (l *List[K, T]) At(index int) (row T, ok bool) {
	if i := index - l.shown.offset; i >= 0 && i < len(l.shown.rows) {
		return l.shown.rows[i], true
	}
	return row, false
}

// Selected returns the row under the cursor.
func (l *List[K, T]) Selected() (T, bool) { return l.At(l.Index) }

// Move applies a movement, and reports whether the cursor moved.
func (l *List[K, T]) Move(action keys.Action) bool { return l.Cursor.Move(action, l.Total()) }

// Position is the cursor's place, for the corner of a panel.
func (l *List[K, T]) Position() draw.Line {
	if l.Total() == 0 {
		return nil
	}
	return draw.Dim.Text(text.Number(l.Index+1) + " of " + text.Number(l.Total()))
}

// Draw fills the inside of a panel, with each row drawn by a function.
func (l *List[K, T]) Draw(c draw.Canvas, rows Rows, row func(c draw.Canvas, index int, row T)) {
	if l.query.Err != nil {
		ShowError(c, l.query.Err)
		return
	}
	rows.Total = l.Total()
	rows.Draw = func(c draw.Canvas, index int) {
		if r, ok := l.At(index); ok {
			row(c, index, r)
		}
	}
	l.Cursor.Draw(c, rows)
}
