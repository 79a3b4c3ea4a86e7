// Package files is the tab that shows the project's files, and the decisions that govern each.
package files

import (
	"context"
	"slices"
	"strings"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/paths"
	"precedent/model"
	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/form"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

// Tab is the tree of files beside what governs the selected one.
type Tab struct {
	env   *view.Env
	query view.Query[bool, tree]
	// rows are the entries that are in sight or can be scrolled to.
	rows   []*entry
	cursor view.Cursor
	// toggled holds the folders that the user has unfolded or folded.
	toggled     map[string]bool
	filter      string
	onlyChanged bool
	// sought is a path to put the cursor on, once the files have been read.
	sought    string
	governing *present.Governing
}

// New returns the tab.
func New(env *view.Env) *Tab {
	t := &Tab{env: env, toggled: map[string]bool{}, governing: present.NewGoverning(env)}
	t.query.Arrived = t.list
	return t
}

// GoTo puts the cursor on a path. If the project has no such path, it filters by the text.
func (t *Tab) GoTo(path string) {
	t.sought, t.filter, t.onlyChanged = model.NewPlace(path).Path, "", false
}

func (t *Tab) seek() {
	path, entries := t.sought, t.query.Value.entries
	t.sought = ""
	at := slices.IndexFunc(entries, func(e entry) bool { return strings.TrimSuffix(e.path, "/") == path })
	if at < 0 {
		t.setFilter(path)
		return
	}
	for folder := entries[at].parent; folder >= 0; folder = entries[folder].parent {
		t.toggled[entries[folder].path] = true
	}
	t.list()
	t.cursor.Set(slices.Index(t.rows, &entries[at]), len(t.rows))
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
	var rows []*entry
	entries := t.query.Value.entries
	for i := 0; i < len(entries); i++ {
		e := &entries[i]
		switch {
		case t.onlyChanged && e.changed == 0:
			i = e.end - 1
		case t.filter != "":
			if view.Matches(e.path, t.filter) {
				rows = append(rows, e)
			}
		default:
			if rows = append(rows, e); !t.isOpen(e) {
				i = e.end - 1
			}
		}
	}
	view.Keep(&t.cursor, t.rows, rows, func(e *entry) string { return e.path })
	t.rows = rows
}

func (t *Tab) setFilter(filter string) {
	t.filter = filter
	t.list()
	t.cursor = view.Cursor{}
}

func (t *Tab) selected() *entry {
	if t.cursor.Index < len(t.rows) {
		return t.rows[t.cursor.Index]
	}
	return &entry{parent: -1}
}

// Pattern is the pattern that covers the selection, or "" if there is none.
func (t *Tab) Pattern() string { return model.PatternFor(t.selected().path) }

// Scopes implements view.View.
func (*Tab) Scopes() []keys.Scope {
	return []keys.Scope{keys.Files, keys.Filtered, keys.Move, keys.Browse}
}

// Back implements view.Nested.
func (t *Tab) Back() {
	t.GoTo(t.selected().path)
	t.list()
}

// Offers implements view.View.
func (t *Tab) Offers(action keys.Action) bool {
	switch action {
	case keys.Open, keys.Attach:
		return len(t.rows) > 0
	case keys.Left:
		return len(t.rows) > 0 && t.filter == ""
	case keys.Right, keys.Fold:
		return t.selected().isFolder() && t.filter == ""
	case keys.Mend:
		return t.query.Value.deadPatterns > 0
	case keys.Back:
		return t.filter != "" || t.onlyChanged
	}
	return true
}

// Load implements view.View.
func (t *Tab) Load() {
	withChanges := t.onlyChanged
	t.query.Want(t.env.Tasks, withChanges, func(ctx context.Context) (tree, error) { return readTree(ctx, t.env.App, withChanges) })
	if t.sought != "" && t.query.Ready() {
		t.seek()
	}
	if len(t.rows) > 0 {
		t.governing.Show(t.query.Value.top, t.Pattern())
		t.governing.Load()
	}
}

// Do implements view.View.
func (t *Tab) Do(action keys.Action) {
	switch e := t.selected(); {
	case action == keys.Open:
		t.env.Push(t.governing.Page())
	case action == keys.Left && (!e.isFolder() || !t.isOpen(e)):
		if e.parent >= 0 {
			t.cursor.Set(slices.Index(t.rows, &t.query.Value.entries[e.parent]), len(t.rows))
		}
	case action == keys.Left, action == keys.Right, action == keys.Fold:
		t.toggled[e.path] = action == keys.Right || !t.isOpen(e)
		t.list()
	case action == keys.Filter:
		t.env.Filter("filter", "part of a path", t.filter, t.setFilter)
	case action == keys.OnlyChanged:
		t.onlyChanged = !t.onlyChanged
	case action == keys.Attach:
		t.attach(t.Pattern())
	case action == keys.Mend:
		t.env.Push(form.Confirm(t.env, "Follow the files that moved?", t.mend))
	default:
		t.cursor.Move(action, len(t.rows))
	}
}

func (t *Tab) attach(pattern string) {
	t.env.Push(&view.Prompt{Env: t.env, Title: "Which element governs " + pattern + "?", About: "Its name, or kind:name.", Input: view.NewInput(""),
		Accept: func(element string, done func(error)) {
			done(nil)
			t.env.Push(form.Confirm(t.env, "Add this path?", func(ctx context.Context, o app.WriteOptions) (answers.Receipt, error) {
				return t.env.App.EditPaths(ctx, []app.PathsEdit{{Element: element, Add: []string{pattern}}}, o)
			}))
		}})
}

func (t *Tab) mend(ctx context.Context, o app.WriteOptions) (answers.Receipt, error) {
	fixed, err := paths.Fix(ctx, t.env.App, o)
	for _, d := range fixed.Moved {
		fixed.Warnings = append(fixed.Warnings, "The files under "+d.Pattern+" of "+d.String()+" are now under "+strings.Join(d.MovedTo, ", ")+".")
	}
	for _, d := range fixed.Dead {
		fixed.Warnings = append(fixed.Warnings, d.Pattern+" of "+d.String()+" matches no file, and git knows of no move. `precedent paths` can remove it.")
	}
	return fixed.Receipt, err
}

// Draw implements view.View.
func (t *Tab) Draw(c draw.Canvas) {
	title := draw.Dotted(draw.Bold.Text("files"), draw.Warn.Text(t.filter))
	if t.onlyChanged {
		title = draw.Dotted(title, draw.Warn.Text("changed on this git branch"))
	}
	if len(t.rows) == 0 {
		switch inside := c.Panel(draw.Accent, title, nil); {
		case t.query.Err != nil:
			view.ShowError(inside, t.query.Err)
		case t.filter != "":
			view.ShowNoMatch(inside, "No path matches")
		case t.query.Ready():
			view.ShowEmpty(inside, "No files", "This tab lists the files that git knows of here, and the decisions that govern them.")
		}
		return
	}
	var note draw.Line
	if dead := t.query.Value.deadPatterns; dead > 0 {
		note = draw.Warn.Text(text.Count(dead, "dead pattern"))
	}
	list, beside := present.Split(c)
	t.cursor.Draw(list.Panel(draw.Accent, title, note), view.Rows{Total: len(t.rows), Focused: true, Draw: t.drawRow})
	t.governing.DrawPanel(beside, false)
}

func (t *Tab) drawRow(c draw.Canvas, i int) {
	e := t.rows[i]
	name := draw.Space(2*e.depth+2).Add(draw.Plain, e.name())
	if t.filter != "" {
		name = draw.Plain.Text(e.path)
	} else if e.isFolder() {
		name = draw.Space(2*e.depth).Add(draw.Dim, map[bool]string{true: "▾ ", false: "▸ "}[t.isOpen(e)]).Add(draw.Bold, e.name())
	}
	state := draw.Dim.Text("bare")
	switch {
	case e.disputed > 0:
		state = (draw.Warn | draw.Bold).Text("! disputed")
	case e.governed == e.files:
		state = draw.Good.Text("governed")
	case e.governed > 0:
		state = draw.Dim.Text(text.Number(e.governed)+" of "+text.Number(e.files)+" ").Add(draw.Good, "governed")
	}
	c.Put(0, 0, draw.Spread(c.Width(), name, state))
}
