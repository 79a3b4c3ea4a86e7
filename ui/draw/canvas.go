package draw

import (
	"image"
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// cell is blank when zero. The cells that a wide character spills into are covered.
type cell struct {
	span
	covered bool
}

type zone struct {
	area  image.Rectangle
	click func() bool
	wheel func(int)
}

// Screen is one frame: its cells, its caret, and what the mouse does where.
type Screen struct {
	width, height int
	method        ansi.Method
	cells         []cell
	zones         []zone
	// Caret is where text is being typed, if anywhere.
	Caret *image.Point
}

// Reset blanks the screen at a size and returns all of it. The method is how the terminal measures text.
func (s *Screen) Reset(width, height int, method ansi.Method) Canvas {
	cells := slices.Grow(s.cells[:0], width*height)[:width*height]
	clear(cells)
	*s = Screen{width: width, height: height, method: method, cells: cells}
	return Canvas{s, image.Rect(0, 0, width, height)}
}

// Render is the screen as the terminal takes it.
func (s *Screen) Render(t *Theme) string {
	var b strings.Builder
	b.Grow(2 * len(s.cells))
	sequences := map[Style]string{Plain: ansi.ResetStyle}
	var pen span
	switchTo := func(next span) {
		if next.link != pen.link {
			b.WriteString(ansi.SetHyperlink(next.link))
		}
		if next.style != pen.style {
			if sequences[next.style] == "" {
				sequences[next.style] = t.sequence(next.style)
			}
			b.WriteString(sequences[next.style])
		}
		pen = next
	}
	for y := range s.height {
		if y > 0 {
			b.WriteByte('\n')
		}
		for _, c := range s.cells[y*s.width:][:s.width] {
			if c.covered {
				continue
			}
			if switchTo(c.span); c.text == "" {
				b.WriteByte(' ')
			}
			b.WriteString(c.text)
		}
		switchTo(span{})
	}
	return b.String()
}

// Click runs what a click at a point does, and reports whether it asks to open the selection.
func (s *Screen) Click(x, y int) (open bool) {
	for _, z := range slices.Backward(s.zones) {
		if z.click != nil && image.Pt(x, y).In(z.area) {
			return z.click()
		}
	}
	return false
}

// Wheel scrolls what is at a point by a number of rows.
func (s *Screen) Wheel(x, y, rows int) {
	for _, z := range slices.Backward(s.zones) {
		if z.wheel != nil && image.Pt(x, y).In(z.area) {
			z.wheel(rows)
			return
		}
	}
}

// splitEmoji takes joined emoji apart, unless the terminal has said that it joins them. The others
// disagree on their width, so that whatever follows on the row would be out of place.
func (s *Screen) splitEmoji(text string) string {
	const joiners = "\u200d\ufe0f"
	if s.method == ansi.GraphemeWidth || !strings.ContainsAny(text, joiners) {
		return text
	}
	var apart strings.Builder
	var before rune
	for _, r := range text {
		if !strings.ContainsRune(joiners, r) || unicode.In(before, unicode.L, unicode.M) { // scripts need their joiners
			apart.WriteRune(r)
			before = r
		}
	}
	return apart.String()
}

// put sets one character, and blanks any wide one that it partly covers.
func (s *Screen) put(x, y int, content span, width int) {
	row := s.cells[y*s.width:][:s.width]
	for i := x; row[i].covered; i-- {
		row[i].covered, row[i-1].text = false, ""
	}
	for i := x + width; i < len(row) && row[i].covered; i++ {
		row[i].covered = false
	}
	row[x] = cell{span: content}
	for i := 1; i < width; i++ {
		row[x+i] = cell{covered: true}
	}
}

// Canvas is a rectangle of a Screen. Positions count from its corner, and nothing is drawn outside it.
type Canvas struct {
	screen *Screen
	area   image.Rectangle
}

// Width is in cells.
func (c Canvas) Width() int { return c.area.Dx() }

// Height is in rows.
func (c Canvas) Height() int { return c.area.Dy() }

// Sub is a part of the canvas.
func (c Canvas) Sub(x, y, width, height int) Canvas {
	corner := c.area.Min.Add(image.Pt(x, y))
	return Canvas{c.screen, image.Rectangle{corner, corner.Add(image.Pt(width, height))}.Intersect(c.area)}
}

// Row is one row of the canvas.
func (c Canvas) Row(y int) Canvas { return c.Sub(0, y, c.Width(), 1) }

// Below is the canvas from a row down.
func (c Canvas) Below(y int) Canvas { return c.Sub(0, y, c.Width(), c.Height()-y) }

// Inset leaves a margin on every side.
func (c Canvas) Inset(x, y int) Canvas { return c.Sub(x, y, c.Width()-2*x, c.Height()-2*y) }

// Centre is a part in the middle of the canvas.
func (c Canvas) Centre(width, height int) Canvas {
	return c.Sub(max(0, c.Width()-width)/2, max(0, c.Height()-height)/2, width, height)
}

// Beside cuts the canvas into columns.
func (c Canvas) Beside(widths ...int) []Canvas {
	parts, x := make([]Canvas, len(widths)), 0
	for i, width := range widths {
		parts[i] = c.Sub(x, 0, width, c.Height())
		x += width
	}
	return parts
}

// Stack cuts the canvas into bands.
func (c Canvas) Stack(heights ...int) []Canvas {
	parts, y := make([]Canvas, len(heights)), 0
	for i, height := range heights {
		parts[i] = c.Sub(0, y, c.Width(), height)
		y += height
	}
	return parts
}

// Put draws a line from a position.
func (c Canvas) Put(x, y int, line Line) {
	if x < 0 || y < 0 || y >= c.Height() {
		return
	}
	line = line.Clip(c.Width() - x)
	start := x
	for i, sp := range line {
		if sp.pads { // an emoji may have taken less than was left for it, and the next column must not move
			sp.text = strings.Repeat(" ", max(0, start+line[:i+1].Width()-x))
		}
		for cluster, width := range clusters(c.screen.splitEmoji(sp.text), c.screen.method.StringWidth) {
			if width > 0 && x+width <= c.Width() {
				c.screen.put(c.area.Min.X+x, c.area.Min.Y+y, span{text: cluster, style: sp.style, link: sp.link}, width)
				x += width
			}
		}
	}
}

// Lines draws lines from the top.
func (c Canvas) Lines(lines ...Line) {
	for y, line := range lines[:min(len(lines), c.Height())] {
		c.Put(0, y, line)
	}
}

// Clear blanks the canvas, for something drawn over a view.
func (c Canvas) Clear() {
	for y := range c.Height() {
		c.Put(0, y, Space(c.Width()))
	}
}

func (c Canvas) restyle(change func(Style) Style) {
	for y := c.area.Min.Y; y < c.area.Max.Y; y++ {
		for x := c.area.Min.X; x < c.area.Max.X; x++ {
			cell := &c.screen.cells[y*c.screen.width+x]
			cell.style = change(cell.style)
		}
	}
}

// Highlight gives the canvas the background of a selection.
func (c Canvas) Highlight() { c.restyle(func(s Style) Style { return s | Selected }) }

// Fade pushes what has been drawn into the background, out of reach of the mouse.
func (c Canvas) Fade() {
	c.restyle(func(Style) Style { return Faint })
	c.screen.zones, c.screen.Caret = nil, nil
}

// Caret puts the terminal's cursor in a row, after the text with which that row starts.
func (c Canvas) Caret(after Line, y int) {
	x := 0
	for _, width := range clusters(c.screen.splitEmoji(after.String()), c.screen.method.StringWidth) {
		x += width
	}
	if at := c.area.Min.Add(image.Pt(min(x, c.Width()-1), y)); at.In(c.area) {
		c.screen.Caret = &at
	}
}

// OnClick says what a click on the canvas does. It returns true to open the selection.
func (c Canvas) OnClick(click func() (open bool)) {
	c.screen.zones = append(c.screen.zones, zone{area: c.area, click: click})
}

// OnWheel says what the wheel does over the canvas.
func (c Canvas) OnWheel(wheel func(rows int)) {
	c.screen.zones = append(c.screen.zones, zone{area: c.area, wheel: wheel})
}
