package form

import (
	"cmp"

	"precedent/ui/draw"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/view"
)

const labelWidth = 11

// Draw implements view.View.
func (f *Form) Draw(c draw.Canvas) {
	if err := cmp.Or(f.obstacle(), f.err); err != nil {
		lines := view.ErrorLines(err, c.Width()-2)
		c.Inset(1, 0).Lines(lines...)
		c = c.Below(len(lines))
	}
	whole := c
	c = f.drawSubject(c)
	var note draw.Line
	if f.restored {
		note = draw.Warn.Text("draft restored").Add(draw.Dim, " · "+keys.For(keys.Discard)+" discards it")
	}
	inside := c.Panel(draw.Accent, draw.Bold.Text(f.spec.Title), note).Inset(1, 0)
	f.drawKinds(c)
	shown := max(0, min(len(f.rows), inside.Height()-3))
	if len(f.rows) > 0 {
		c.Divider(shown+1, draw.Accent, label(f.spec.Prose.label, f.current() == nil), draw.Dim.Text("Markdown"))
		f.why.draw(inside.Below(shown+1), f.current() == nil)
	} else {
		f.why.draw(inside, true)
	}
	f.top = draw.Follow(f.top, min(f.focus, len(f.rows)-1), shown, len(f.rows))
	inside.OnClick(func() bool { f.moveTo(len(f.rows)); return false })
	for i := f.top; i < f.top+shown; i++ {
		r, line := f.rows[i], inside.Row(i-f.top)
		if i == f.top || f.rows[i-1].field != r.field {
			line.Put(0, 0, label(r.field.label, f.current() != nil && f.current().field == r.field))
		}
		r.input.Draw(line.Sub(labelWidth, 0, line.Width()-labelWidth, 1), i == f.focus)
		line.OnClick(func() bool { f.moveTo(i); return false })
	}
	f.completion.draw(whole.Sub(labelWidth, f.focus-f.top+2, inside.Width()-labelWidth+2, whole.Height()))
}

func label(text string, focused bool) draw.Line {
	if focused {
		return (draw.Accent | draw.Bold).Text(text)
	}
	return draw.Dim.Text(text)
}

// drawSubject puts the subject to the right of the form, or below it on a narrow screen, and returns the rest.
func (f *Form) drawSubject(c draw.Canvas) draw.Canvas {
	if f.spec.Subject == nil {
		return c
	}
	parts := c.Beside(c.Width()-c.Width()*2/5, c.Width()*2/5)
	if c.Width() < 104 {
		_, lines := f.spec.Subject.Describe(c.Width() - 4)
		height := min(len(lines)+2, max(5, c.Height()-len(f.rows)-7))
		parts = c.Stack(c.Height()-height, height)
	}
	width := parts[1].Width() - 4
	title, lines := f.spec.Subject.Describe(width)
	inside := parts[1].Panel(draw.Faint, draw.Dim.Text(title), nil).Inset(1, 0)
	inside.Lines(draw.Head(lines, inside.Height(), width)...)
	return parts[0]
}
