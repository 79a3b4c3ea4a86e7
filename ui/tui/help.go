package tui

import (
	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/view"
)

// help is the dialog that lists every key of the view behind it.
type help struct{ doc view.Doc }

func newHelp(bindings []keys.Binding) *help {
	return &help{view.Doc{Build: func(t *view.Text, width int) {
		for i, b := range bindings {
			if i == 0 || b.Scope != bindings[i-1].Scope {
				t.Section(string(b.Scope))
			}
			if _, taken := keys.Find(bindings[:i], b.Key()); !taken {
				t.Add(draw.Labelled(draw.Bold.Text(b.Key()).Add(draw.Dim, b.Keys[len(b.Key()):]).Fit(22), draw.Plain.Text(b.Help), width)...)
			}
		}
		t.Section("Marks")
		var marks draw.Line
		for _, look := range text.Standings {
			marks = marks.Add(draw.StyleOf(look.Colour), look.Badge()).Join(draw.Space(2))
		}
		t.Add(marks.Add(draw.Warn, "! branched").Wrap(width)...)
	}}}
}

func (*help) Floats()                          {}
func (*help) Scopes() []keys.Scope             { return []keys.Scope{keys.Helping, keys.Scroll, keys.Move} }
func (h *help) Offers(action keys.Action) bool { return !action.Moves() || h.doc.Scrolls() }
func (*help) Load()                            {}
func (h *help) Do(action keys.Action)          { h.doc.Move(action) }

func (h *help) Draw(c draw.Canvas) {
	h.doc.Draw(view.Float(c, "keys", 92, c.Height()-2), false)
}
