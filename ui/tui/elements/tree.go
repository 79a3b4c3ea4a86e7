package elements

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/asof"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

// smallGraph is the most elements for which every kind starts unfolded. Above it only the first does.
const smallGraph = 300

// treeRow is an element, or the heading of a kind.
type treeRow struct {
	answers.ElementRow
	// count and open are a heading's. start is the index of the row's heading.
	count, start int
	open         bool
	// title is that of an imported record, which is listed by it.
	title string
}

func (r treeRow) heading() bool { return r.ID == "" }
func (r treeRow) summary() string {
	return text.Count(r.count, "element") + " of this kind"
}

type treeKey struct {
	at     time.Time
	folds  int
	filter string
	all    *catalogue
}

// tree lists elements under their kinds.
type tree struct {
	env  *view.Env
	list view.List[treeKey, treeRow]
	// opened holds the kinds that the user has folded, unfolded or been in. It is replaced, never changed.
	opened    map[string]bool
	folds     int
	placed    bool
	hasTitles bool
	// filter, if set, leaves only the elements that match it, without headings.
	filter string
	// all is what the filter looks through. It is first read while the user starts to type.
	all      view.Query[time.Time, *catalogue]
	wantsAll bool
	// day is the day that is shown. While the user changes only the day, the cursor returns to the element in home
	// on each day on which that element exists.
	day        time.Time
	travelling bool
	home       treeRow
}

func (t *tree) load() {
	if !t.placed && t.list.Total() > 1 && t.filter == "" {
		t.placed, t.list.Index = true, 1 // on the first element, not its heading
	}
	if row, ok := t.list.Selected(); ok && row.open && t.list.Ready() {
		if _, chosen := t.opened[row.Kind]; !chosen { // so that it stays open under the cursor, however the graph grows
			t.choose(row.Kind, true)
		}
	}
	if !t.day.Equal(t.env.AsOf) {
		if row, ok := t.list.Selected(); ok && !t.travelling {
			t.home = row
		}
		t.day, t.travelling = t.env.AsOf, true
		t.list.Seek(t.home)
	}
	rows := treeRows{app: t.env.App, at: t.env.AsOf, opened: t.opened, filter: t.filter}
	rows.kinds = new([]answers.KindCount)
	if t.wantsAll || t.filter != "" {
		t.all.Want(t.env.Tasks, rows.at, func(ctx context.Context) (*catalogue, error) { return readCatalogue(ctx, rows.app, rows.at) })
	}
	if t.filter != "" {
		if !t.all.Ready() {
			return
		}
		rows.all, rows.allErr = t.all.Value, t.all.Err
	}
	t.list.Want(t.env.Tasks, treeKey{t.env.AsOf, t.folds, t.filter, rows.all}, view.Source[treeRow]{
		Page: rows.page, Locate: rows.locate,
		ID: func(r treeRow) string {
			if r.heading() {
				return "kind " + r.Kind
			}
			return string(r.ID)
		},
	})
}

// do reports whether the action was the tree's.
func (t *tree) do(action keys.Action) bool {
	row, ok := t.list.Selected()
	t.wantsAll = action == keys.Filter
	switch {
	case action == keys.Filter:
		t.env.Filter("filter", "part of a kind:name, or of a record's title", t.filter, t.setFilter)
	case t.filter != "" && (action == keys.Left || action == keys.Fold): // there are no headings
	case !ok || action.Moves():
		return t.list.Move(action) || ok
	case action == keys.Left && !row.heading():
		t.list.Index = row.start
	case action == keys.Left, action == keys.Right:
		t.unfold(row, action == keys.Right)
	case action == keys.Open, action == keys.Fold:
		t.unfold(row, !row.open)
	default:
		return false
	}
	return true
}

// setFilter puts the cursor on the first match. When the filter is cleared, the cursor stays on its element.
func (t *tree) setFilter(filter string) {
	row, ok := t.list.Selected()
	if t.filter, t.placed = filter, true; ok && filter == "" && !row.heading() {
		t.choose(row.Kind, true)
		t.list.Seek(row)
	} else {
		t.list.Restart()
	}
}

func (t *tree) unfold(row treeRow, open bool) {
	t.choose(row.Kind, open)
	t.list.Index = row.start
	t.folds++
}

func (t *tree) choose(kind string, open bool) {
	opened := map[string]bool{}
	maps.Copy(opened, t.opened)
	opened[kind] = open
	t.opened = opened
}

// width is how much of the screen the list takes. Once it has listed a record it takes more, since titles are
// longer than names.
func (t *tree) width(screen int) int {
	rows, _ := t.list.Loaded()
	if t.hasTitles = t.hasTitles || slices.ContainsFunc(rows, func(r treeRow) bool { return r.title != "" }); t.hasTitles {
		return min(72, screen*2/5)
	}
	return min(56, max(22, screen*9/40))
}

func (t *tree) draw(c draw.Canvas, focused bool) {
	inside := c.Panel(asof.Border(t.env, focused), draw.Dotted(draw.Bold.Text("elements"), draw.Warn.Text(t.filter)), nil)
	t.list.Draw(inside, view.Rows{Focused: focused}, func(c draw.Canvas, _ int, row treeRow) {
		left, right := draw.Space(3).Add(draw.Plain, cmp.Or(row.title, text.ElementName(row.ElementRef))), draw.Line(nil)
		if t.filter != "" {
			left = present.Element(answers.ElementRef{ID: row.ID, Kind: row.Kind, Name: cmp.Or(row.title, row.Name)}, draw.Plain)
		}
		if row.heading() {
			arrow := "▸ "
			if row.open {
				arrow = "▾ "
			}
			left, right = draw.Dim.Text(arrow).Add(present.Tint(row.Kind)|draw.Bold, row.Kind), draw.Dim.Text(text.Number(row.count))
		} else if row.Sides > 1 {
			right = (draw.Warn | draw.Bold).Text("!")
		}
		c.Put(0, 0, draw.Spread(c.Width(), left, right))
	})
}

// treeRows reads the tree as one list, in the background.
type treeRows struct {
	app    *app.App
	at     time.Time
	opened map[string]bool
	filter string
	// all and allErr are set with the filter.
	all    *catalogue
	allErr error
	// kinds keeps the kinds once they have been counted, since one read may ask for them three times.
	kinds *[]answers.KindCount
}

func (r treeRows) headings(ctx context.Context) (headings []treeRow, total int, err error) {
	if *r.kinds == nil {
		*r.kinds, err = r.app.Kinds(ctx, r.at)
	}
	kinds, elements := *r.kinds, 0
	for _, kind := range kinds {
		elements += kind.Count
	}
	for i, kind := range kinds {
		open, chosen := r.opened[kind.Kind]
		if !chosen {
			open = i == 0 || elements <= smallGraph
		}
		heading := treeRow{count: kind.Count, start: total, open: open}
		heading.Kind = kind.Kind
		headings = append(headings, heading)
		if total++; open {
			total += kind.Count
		}
	}
	return headings, total, err
}

// elementRows makes the rows of some elements. start is the index of their heading.
func (r treeRows) elementRows(ctx context.Context, elements []answers.ElementRow, start int) (rows []treeRow, err error) {
	titles, err := r.app.RecordTitles(ctx, elements, r.at)
	for _, e := range elements {
		rows = append(rows, treeRow{ElementRow: e, start: start, open: true, title: titles[e.ID]})
	}
	return rows, err
}

func (r treeRows) page(ctx context.Context, page app.Page) (rows []treeRow, total int, err error) {
	if r.filter != "" {
		rows, total = r.all.matching(r.filter, page)
		return rows, total, r.allErr
	}
	headings, total, err := r.headings(ctx)
	end := page.Offset + page.Limit
	for _, h := range headings {
		if h.start >= page.Offset && h.start < end {
			rows = append(rows, h)
		}
		from, to := max(0, page.Offset-h.start-1), min(h.count, end-h.start-1)
		if !h.open || from >= to {
			continue
		}
		elements, err := r.app.Elements(ctx, h.Kind, r.at, app.Page{Offset: from, Limit: to - from})
		if err != nil {
			return nil, 0, err
		}
		listed, err := r.elementRows(ctx, elements, h.start)
		if err != nil {
			return nil, 0, err
		}
		rows = append(rows, listed...)
	}
	return rows, total, err
}

// locate returns the index of a row. If the row is not listed, it looks for the element under the name that it has
// on this day, or for the heading of its folded kind.
func (r treeRows) locate(ctx context.Context, row treeRow) (int, bool) {
	if r.filter != "" {
		return 0, false
	}
	if !row.heading() {
		var ok bool
		if row.ElementRef, ok = r.elementOnDay(ctx, row.ID); !ok {
			return 0, false
		}
	}
	headings, _, _ := r.headings(ctx) // page has just reported any error
	for _, h := range headings {
		if h.Kind == row.Kind && (row.heading() || !h.open) {
			return h.start, true
		} else if h.Kind == row.Kind {
			index, err := r.app.ElementIndex(ctx, string(row.ID), r.at)
			return h.start + 1 + index, err == nil
		}
	}
	return 0, false
}

// elementOnDay returns an element under the name that it had on the day shown. It follows earlier and later
// renames and merges.
func (r treeRows) elementOnDay(ctx context.Context, id model.ElementID) (answers.ElementRef, bool) {
	if e, err := r.app.Element(ctx, string(id), r.at, 1); err == nil {
		return e.ElementRef, true
	}
	today, _ := r.app.Element(ctx, string(id), time.Time{}, 1) // if it fails, there are no former names to try
	for _, former := range today.Formerly {
		if e, err := r.app.Element(ctx, string(former.ID), r.at, 1); err == nil {
			return e.ElementRef, true
		}
	}
	return answers.ElementRef{}, false
}
