package draw

import "strings"

// Border is the style of a panel's border.
func Border(focused bool) Style {
	if focused {
		return Accent
	}
	return Faint
}

// Panel draws a border, with a title at its top left and a note at its top right, and returns the inside.
func (c Canvas) Panel(border Style, title, note Line) Canvas {
	if c.Width() < 2 || c.Height() < 2 {
		return c.Sub(0, 0, 0, 0)
	}
	side := border.Text("│")
	for y := 1; y < c.Height()-1; y++ {
		c.Put(0, y, side)
		c.Put(c.Width()-1, y, side)
	}
	c.rule(0, "╭", "╮", border, title, note)
	c.rule(c.Height()-1, "╰", "╯", border, nil, nil)
	return c.Inset(1, 1)
}

// Divider draws a titled rule across a panel, at a row counted from its top border.
func (c Canvas) Divider(y int, border Style, title, note Line) {
	c.rule(y, "├", "┤", border, title, note)
}

// Caption writes on the bottom border of a panel.
func (c Canvas) Caption(line Line) {
	c.Put(2, c.Height()-1, Space(1).Join(line.Clip(c.Width()-6)).Join(Space(1)))
}

func (c Canvas) rule(y int, left, right string, border Style, title, note Line) {
	c.Put(0, y, border.Text(left+strings.Repeat("─", max(0, c.Width()-2))+right))
	room := c.Width() - 6
	if note = note.Clip(max(room/2, room-title.Width()-3)); note.String() != "" {
		room -= note.Width() + 3
		c.Put(c.Width()-note.Width()-4, y, Space(1).Join(note).Join(Space(1)))
	}
	if title.String() != "" {
		c.Put(2, y, Space(1).Join(title.Clip(room)).Join(Space(1)))
	}
}

// Scrollbar shows, on the border to the right of the canvas, which part of some rows it holds.
func (c Canvas) Scrollbar(top, shown, total int) {
	if total <= shown || c.Height() == 0 {
		return
	}
	c.area.Max.X = min(c.area.Max.X+1, c.screen.width)
	size := max(1, c.Height()*shown/total)
	start := (c.Height() - size) * min(top, total-shown) / (total - shown)
	for y := range size {
		c.Put(c.Width()-1, start+y, Dim.Text("┃"))
	}
}

// Cursor marks the canvas as the selected row, by a bar as well as by colour.
func (c Canvas) Cursor(focused bool) {
	bar := Accent.Text("›")
	if focused {
		bar = Accent.Text("▌")
		defer c.Highlight()
	}
	for y := range c.Height() {
		c.Put(0, y, bar)
	}
}

// Notice centres a few lines on the canvas.
func (c Canvas) Notice(lines ...Line) {
	var wrapped []Line
	for _, line := range lines {
		wrapped = append(wrapped, line.Wrap(min(c.Width()-2, 72))...)
	}
	middle := c.Centre(c.Width(), len(wrapped))
	for y, line := range wrapped {
		middle.Put(max(0, c.Width()-line.Width())/2, y, line)
	}
}

// Bar is a progress bar.
func Bar(width int, done, total int64) Line {
	filled := int(int64(width) * max(0, min(done, total)) / max(total, 1))
	return Accent.Text(strings.Repeat("━", filled)).Add(Faint, strings.Repeat("─", width-filled))
}

// Junction is the character in which lines meet from some of the four directions.
func Junction(up, down, left, right bool) string {
	index := 0
	for bit, set := range []bool{up, down, left, right} {
		if set {
			index |= 1 << bit
		}
	}
	return string([]rune(" │││─╯╮┤─╰╭├─┴┬┼")[index])
}
