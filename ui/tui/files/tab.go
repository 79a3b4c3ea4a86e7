// Package files is the tab that shows the project's files, and the decisions that govern each.
package files

import (
	"cmp"
	"context"
	"slices"
	"time"

	"precedent/app"
	"precedent/model"
	"precedent/ui/tui/form"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

// Tab is the tree of files beside what governs the selected one. The files come from git and the marks from the
// log. They are read separately, so that a change of the log does not run git.
type Tab struct {
	env      *view.Env
	listing  view.Query[bool, listing]
	listedAt time.Time
	marks    view.Query[*tree, *marks]
	// shown is the listing that rows was made from. rows has the indexes of the entries that can be scrolled to.
	shown  listing
	rows   []int
	cursor view.Cursor
	// toggled holds the folders that the user has unfolded or folded.
	toggled     map[string]bool
	filter      string
	onlyChanged bool
	// sought is a path to put the cursor on, once the files have been read. If git does not list it, it becomes
	// unlisted: a file that is yet to be written may be governed too.
	sought, unlisted string
	governing        *present.Governing
}

// New returns the tab.
func New(env *view.Env) *Tab {
	t := &Tab{env: env, shown: listing{tree: noFiles}, toggled: map[string]bool{}, governing: present.NewGoverning(env, nil)}
	t.listing.Detached = "listing the files"
	t.listing.Arrived = func() {
		t.listedAt = env.Now()
		t.list()
	}
	return t
}

// Relist asks git for the files again when they are next shown. In a large project it does so only often enough
// to keep git busy for a twentieth of the time.
func (t *Tab) Relist() {
	const large = 5000
	if len(t.shown.entries) < large || t.env.Now().Sub(t.listedAt) > 20*t.shown.took {
		t.listing.Refresh()
	}
}

// GoTo puts the cursor on a path. If the project has no such path, it filters by the text.
func (t *Tab) GoTo(path string) {
	t.sought, t.onlyChanged = model.NewPlace(path).Path, false
	t.filter, t.unlisted = "", ""
	t.list()
}

func (t *Tab) seek() {
	path := t.sought
	t.sought = ""
	at, found := t.shown.find(path)
	if !found {
		t.setFilter(path)
		t.unlisted = path
		return
	}
	for folder := t.shown.entries[at].parent; folder >= 0; folder = t.shown.entries[folder].parent {
		t.toggled[t.shown.entries[folder].path] = true
	}
	t.list()
	t.cursor.Set(slices.Index(t.rows, at), len(t.rows))
}

// isOpen reports whether a folder is unfolded. Those at the top start so, and so do all while only changes are shown.
func (t *Tab) isOpen(e *entry) bool {
	if open, chosen := t.toggled[e.path]; chosen {
		return open
	}
	return t.onlyChanged || e.depth == 0
}

// list works out the rows, and keeps the cursor on its path. Under a filter they are a flat list.
func (t *Tab) list() {
	selected := t.selected().path
	t.shown, t.rows = t.listing.Value, t.rows[:0]
	t.shown.tree = cmp.Or(t.shown.tree, noFiles)
	words, glob := view.NewFilter(t.filter), model.NewPlace(t.filter)
	for i := 0; i < len(t.shown.entries); i++ {
		e := &t.shown.entries[i]
		switch {
		case t.onlyChanged && t.shown.changed != nil && t.shown.changed[i] == 0:
			i = e.end - 1
		case t.filter != "":
			if words.MatchesLower(e.lower) || glob.IsGlob() && glob.Covers(e.path) {
				t.rows = append(t.rows, i)
			}
		default:
			if t.rows = append(t.rows, i); !t.isOpen(e) {
				i = e.end - 1
			}
		}
	}
	if at, listed := t.shown.index[selected]; listed {
		if row, found := slices.BinarySearch(t.rows, at); found {
			t.cursor.Shift(row)
		}
	}
	t.cursor.Set(t.cursor.Index, len(t.rows))
}

func (t *Tab) setFilter(filter string) {
	t.filter, t.unlisted = filter, ""
	t.list()
	t.cursor = view.Cursor{}
}

func (t *Tab) selected() *entry {
	if t.cursor.Index < len(t.rows) {
		return &t.shown.entries[t.rows[t.cursor.Index]]
	}
	return &entry{path: t.unlisted, parent: -1}
}

// Pattern is the pattern that covers the selection, or "" if there is none.
func (t *Tab) Pattern() string { return model.PatternFor(t.selected().path) }

// Scopes implements view.View.
func (*Tab) Scopes() []keys.Scope {
	return []keys.Scope{keys.Files, keys.Filtered, keys.Move, keys.Browse}
}

// Back implements view.Nested.
func (t *Tab) Back() {
	if t.unlisted = ""; t.filter != "" || t.onlyChanged {
		t.GoTo(t.selected().path)
	}
}

// Offers implements view.View.
func (t *Tab) Offers(action keys.Action) bool {
	switch action {
	case keys.Open:
		return t.Pattern() != "" && t.marks.OK()
	case keys.Attach:
		return t.Pattern() != ""
	case keys.Left:
		return len(t.rows) > 0 && t.filter == ""
	case keys.Right, keys.Fold:
		return t.selected().isFolder() && t.filter == ""
	case keys.Mend, keys.Suggest, keys.Filter:
		return t.listing.Err == nil
	case keys.OnlyChanged:
		return t.listing.Err == nil || t.onlyChanged
	case keys.Back:
		return t.filter != "" || t.onlyChanged
	}
	return true
}

// Load implements view.View.
func (t *Tab) Load() {
	a, withChanges, files, marked := t.env.App, t.onlyChanged, t.listing.Value.tree, t.marks.Value
	t.listing.Want(t.env.Tasks, withChanges, func(ctx context.Context) (listing, error) {
		return readListing(ctx, a.WorkDir(), files, withChanges)
	})
	if t.sought != "" && t.listing.Ready() {
		t.seek()
	}
	if t.Pattern() != "" && t.marks.OK() {
		t.governing.Show(governedPath{marked, t.Pattern()})
		t.governing.Load()
	}
	if t.marks.Hold = view.HoldAll; t.marks.OK() {
		t.marks.Hold = view.HoldNone // the marks that are here will do until the next have been made
	}
	if shown := t.shown.tree; t.listing.Ready() {
		t.marks.Want(t.env.Tasks, shown, func(ctx context.Context) (*marks, error) { return readMarks(ctx, a, shown, marked) })
	}
}

// Do implements view.View.
func (t *Tab) Do(action keys.Action) {
	switch e := t.selected(); {
	case action == keys.Open:
		t.env.Push(t.governing.Page())
	case action == keys.Left && (!e.isFolder() || !t.isOpen(e)):
		if e.parent >= 0 {
			t.cursor.Set(slices.Index(t.rows, e.parent), len(t.rows))
		}
	case action == keys.Left, action == keys.Right, action == keys.Fold:
		t.toggled[e.path] = action == keys.Right || !t.isOpen(e)
		t.list()
	case action == keys.Filter:
		t.env.Filter("filter", "part of a path, or a glob", t.filter, t.setFilter)
	case action == keys.OnlyChanged:
		t.onlyChanged = !t.onlyChanged
	case action == keys.Attach:
		t.attach(t.Pattern())
	case action == keys.Mend:
		t.env.Push(deadPatterns(t.env))
	case action == keys.Suggest:
		t.env.Push(suggestedPatterns(t.env))
	default:
		t.cursor.Move(action, len(t.rows))
	}
}

// attach asks for an element, and then whether to add a pattern to its paths.
func (t *Tab) attach(pattern string) {
	env := t.env
	env.PickFrom("Which element governs "+pattern+"?", func(ctx context.Context) (options []view.Option, err error) {
		elements, err := env.App.ElementLabels(ctx, time.Time{})
		for _, e := range elements {
			options = append(options, view.Option{Label: e.Kind + ":" + cmp.Or(e.Title, e.Name), Alias: e.Name, Choose: func() {
				env.Push(form.EditPaths(env, "Add this path?", []app.PathsEdit{{Element: string(e.ID), Add: []string{pattern}}}, nil))
			}})
		}
		return options, err
	})
}
