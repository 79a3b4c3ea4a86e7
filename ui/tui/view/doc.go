package view

import (
	"slices"
	"strings"

	"precedent/ui/draw"
	"precedent/ui/fix"
	"precedent/ui/tui/keys"
)

// Text is lines to read, some of which lead somewhere.
type Text struct {
	Lines []draw.Line
	links []link
	// headings are the indexes of the lines that start a part of the text.
	headings []int
}

type link struct {
	line int
	to   Selection
}

// Add appends lines.
func (t *Text) Add(lines ...draw.Line) { t.Lines = append(t.Lines, lines...) }

// Link appends lines whose first can be selected and opened.
func (t *Text) Link(to Selection, lines ...draw.Line) {
	t.links = append(t.links, link{len(t.Lines), to})
	t.Add(lines...)
}

// Section appends a heading.
func (t *Text) Section(title string) {
	if len(t.Lines) > 0 {
		t.Add(nil)
	}
	t.headings = append(t.headings, len(t.Lines))
	t.Add((draw.Accent | draw.Bold).Text(title))
}

// Markdown appends rendered Markdown, and notes where its headings are.
func (t *Text) Markdown(source string, width int) {
	at := len(t.Lines)
	t.Add(draw.Markdown(source, width)...)
	for line := range strings.Lines(source) {
		if !strings.HasPrefix(line, "#") {
			continue
		}
		heading := draw.Markdown(line, width)
		if len(heading) == 0 {
			continue
		}
		wanted := heading[0].String()
		if i := slices.IndexFunc(t.Lines[at:], func(l draw.Line) bool { return l.String() == wanted }); i >= 0 {
			t.headings, at = append(t.headings, at+i), at+i+1
		}
	}
}

// Doc scrolls a Text, and moves a cursor over its links as they come into sight.
type Doc struct {
	// Build writes the text for a width.
	Build func(t *Text, width int)

	text                     Text
	width, height, top, link int
	finder
}

// Stale marks the text to be built again before it is next drawn.
func (d *Doc) Stale() { d.width = 0 }

// Rewind is like Stale, and also scrolls to the top. It is for a text that now shows something else.
func (d *Doc) Rewind() { d.width, d.top, d.link, d.seeking = 0, 0, 0, true }

func (d *Doc) visible(i int) bool {
	return i >= 0 && i < len(d.text.links) && d.text.links[i].line >= d.top && d.text.links[i].line < d.top+d.height
}

// Scrolls reports whether there is more text than room.
func (d *Doc) Scrolls() bool { return len(d.text.Lines) > d.height }

// ShowsEnd reports whether the last line is in sight.
func (d *Doc) ShowsEnd() bool { return d.top+d.height >= len(d.text.Lines) }

// Selected is where the cursor leads, if it is in sight.
func (d *Doc) Selected() (Selection, bool) {
	if !d.visible(d.link) {
		return Selection{}, false
	}
	return d.text.links[d.link].to, true
}

// Move applies a movement.
func (d *Doc) Move(action keys.Action) {
	by := Step(action, d.height, len(d.text.Lines))
	if by != 1 && by != -1 {
		d.scroll(by)
		if action == keys.Top || action == keys.Bottom {
			d.link = max(0, min(d.link+by, len(d.text.links)-1))
		}
		return
	}
	from := d.link
	if !d.visible(from) || !d.visible(from+by) {
		d.scroll(by)
	}
	if d.link == from && d.visible(from) && d.visible(from+by) {
		d.link += by
	}
}

func (d *Doc) scroll(by int) {
	d.top = max(0, min(d.top+by, len(d.text.Lines)-d.height))
	for d.link+1 < len(d.text.links) && d.text.links[d.link].line < d.top {
		d.link++
	}
	for d.link > 0 && d.text.links[d.link].line >= d.top+d.height {
		d.link--
	}
}

// Draw fills the inside of a panel. The links of a text that is not focused are only text.
func (d *Doc) Draw(c draw.Canvas, focused bool) {
	if width := c.Width() - 2; width != d.width {
		selected, _ := d.Selected()
		d.width, d.text = width, Text{}
		d.Build(&d.text, width)
		d.markMatches()
		if d.link >= len(d.text.links) || d.text.links[d.link].to != selected {
			moved := slices.IndexFunc(d.text.links, func(l link) bool { return l.to == selected })
			d.link = max(0, moved)
		}
	}
	d.height = c.Height()
	d.seekFirstMatch()
	d.scroll(0)
	c.Inset(1, 0).Lines(d.text.Lines[d.top:]...)
	if focused {
		d.drawMatch(c)
	}
	c.Scrollbar(d.top, d.height, len(d.text.Lines))
	c.OnWheel(func(rows int) { d.scroll(3 * rows) })
	for i, l := range d.text.links {
		if !focused || !d.visible(i) {
			continue
		}
		row := c.Row(l.line - d.top)
		if i == d.link {
			row.Cursor(true)
		}
		row.OnClick(func() (again bool) {
			again, d.link = i == d.link, i
			return again
		})
	}
}

// ErrorLines is an error and its fix.
func ErrorLines(err error, width int) []draw.Line {
	lines := draw.Head(draw.Labelled((draw.Bad|draw.Bold).Text("✗ "), draw.Bad.Text(err.Error()), width), 6, width)
	if words := fix.For(err).UI; words != "" {
		lines = append(lines, draw.Labelled(draw.Good.Text("→ "), draw.Plain.Text(words), width)...)
	}
	return lines
}

// ShowError puts an error where its data would have been.
func ShowError(c draw.Canvas, err error) {
	c = c.Inset(1, 0)
	c.Lines(ErrorLines(err, c.Width())...)
}

// ShowNoMatch is ShowEmpty for a list whose filter leaves nothing.
func ShowNoMatch(c draw.Canvas, what string) {
	ShowEmpty(c, what, keys.For(keys.Filter)+" changes the filter, and "+keys.For(keys.Back)+" clears it.")
}

// ShowEmpty says that there is nothing to show, and what to do next.
func ShowEmpty(c draw.Canvas, what, next string) {
	c.Notice(draw.Bold.Text(what), nil, draw.Dim.Text(next))
}
