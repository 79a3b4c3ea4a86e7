package files

import (
	"cmp"

	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

// Draw implements view.View.
func (t *Tab) Draw(c draw.Canvas) {
	title := draw.Dotted(draw.Bold.Text("files"), draw.Warn.Text(t.filter))
	if t.onlyChanged {
		title = draw.Dotted(title, draw.Warn.Text("changed on this git branch"))
	}
	if t.Pattern() != "" {
		var beside draw.Canvas
		c, beside = present.Split(c)
		t.governing.DrawPanel(beside, false)
	}
	inside := c.Panel(draw.Accent, title, nil)
	switch err := cmp.Or(t.listing.Err, t.marks.Err); {
	case err != nil:
		view.ShowError(inside, err)
	case len(t.rows) > 0:
		t.cursor.Draw(inside, view.Rows{Total: len(t.rows), Focused: true, Draw: t.drawRow})
		t.drawAdvice(c)
	case t.unlisted != "":
		view.ShowEmpty(inside, "Git knows of no such file", "The other panel shows what would govern it. "+keys.For(keys.Back)+" shows all files.")
	case t.filter != "":
		view.ShowNoMatch(inside, "No path matches")
	case t.listing.Ready() && t.onlyChanged:
		view.ShowEmpty(inside, "Nothing has changed on this git branch", keys.For(keys.Back)+" shows all files.")
	case t.listing.Ready():
		view.ShowEmpty(inside, "No files", "This tab lists the files that git knows of here, and the decisions that govern them.")
	}
}

// drawAdvice points to the key that mends dead patterns, or to the one that finds the first patterns of a project.
func (t *Tab) drawAdvice(panel draw.Canvas) {
	switch m := t.marks.Value; {
	case m == nil:
	case m.deadPatterns > 0:
		panel.Caption(draw.Warn.Text(text.Count(m.deadPatterns, "dead pattern") + ": press " + keys.For(keys.Mend) + " to mend"))
	case len(m.stored) == 0:
		panel.Caption(draw.Accent.Text("nothing has paths yet: press " + keys.For(keys.Suggest) + " for suggestions"))
	}
}

func (t *Tab) drawRow(c draw.Canvas, row int) {
	e := &t.shown.entries[t.rows[row]]
	name := draw.Space(2*e.depth+2).Add(draw.Plain, e.name())
	if t.filter != "" {
		name = draw.Plain.Text(e.path)
	} else if e.isFolder() {
		name = draw.Space(2*e.depth).Add(draw.Dim, map[bool]string{true: "▾ ", false: "▸ "}[t.isOpen(e)]).Add(draw.Bold, e.name())
	}
	c.Put(0, 0, draw.Spread(c.Width(), name, t.marks.Value.label(e.path)))
}

// label says whether a path is governed. It is empty for one that is newer than the marks.
func (m *marks) label(path string) draw.Line {
	if m == nil {
		return nil
	}
	at, known := m.tree.index[path]
	switch {
	case !known:
		return nil
	case m.disputed[at] > 0:
		return (draw.Warn | draw.Bold).Text("! disputed")
	case m.governed[at] == m.tree.entries[at].files:
		return draw.Good.Text("governed")
	case m.governed[at] > 0:
		return draw.Dim.Text(text.Number(m.governed[at])+" of "+text.Number(m.tree.entries[at].files)+" ").Add(draw.Good, "governed")
	}
	return draw.Dim.Text("bare")
}
