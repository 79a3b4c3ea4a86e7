package linkmap

import (
	"cmp"
	"errors"
	"strings"

	"precedent/app"
	"precedent/app/answers"
	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/asof"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

// The widths of the parts of a column. A wire is the lines and the arrow between two layers, without the link's kind.
const (
	maxName = 24
	maxKind = 26 // which a SUPERSEDES link needs, to say that it is not in effect
	wire    = 4
)

// column is where one layer is drawn. Its wires are on the side that faces the centre.
type column struct{ x, name, kind, wires int }

func (c column) width() int { return c.name + c.wires }

// nameX is where the layer's names start.
func (c column) nameX(layer int) int {
	if layer > 0 {
		return c.x + c.wires
	}
	return c.x
}

func (n *node) label() draw.Line {
	style := draw.StyleOf(text.Standing(n.standing).Colour)
	mark := present.Mark(n.standing)
	if n.repeat {
		mark, style = draw.Dim.Text("↺"), draw.Dim
	} else if n.layer == 0 {
		style |= draw.Bold | draw.Underline
	}
	line := draw.Space(1).Join(mark).Join(draw.Space(1)).Join(style.Text(n.name()).Clip(maxName))
	if n.folded > 0 {
		line = line.Add(draw.Dim, " +"+text.Number(n.folded))
	}
	return line.Join(draw.Space(1))
}

// columns measures the layers from left to right, and returns the number of the first. The kinds of links get room
// up to kindDepth layers from the centre.
func (g *graph) columns(kindDepth int) (columns []column, first, width int) {
	last := 0
	for _, n := range g.nodes {
		first, last = min(first, n.layer), max(last, n.layer)
	}
	columns = make([]column, last-first+1)
	for _, n := range g.nodes {
		c := &columns[n.layer-first]
		if c.name = max(c.name, n.label().Width()); max(n.layer, -n.layer) <= kindDepth {
			c.kind = max(c.kind, min(maxKind, draw.Plain.Text(n.link).Width()))
		}
		if n.layer != 0 {
			c.wires = wire + c.kind
		}
	}
	for i := range columns {
		columns[i].x, width = width, width+columns[i].width()
	}
	return columns, first, width
}

// Draw implements view.View.
func (p *Page) Draw(c draw.Canvas) {
	direction := map[answers.Direction]string{"": "both directions", answers.In: "what leads here", answers.Out: "where it leads"}[p.want.dir]
	note := draw.Dotted(draw.Dim.Text(direction), draw.Dim.Text(cmp.Or(p.want.kind, "all links")), draw.Dim.Textf("%d deep", p.want.depth), asof.Badge(p.env))
	inside := c.Panel(asof.Border(p.env, true), draw.Bold.Text("map"), note)
	switch {
	case errors.Is(p.query.Err, app.ErrNotFound) && !p.env.AsOf.IsZero():
		asof.ShowNothingYet(inside, "There was no element of this name by this day")
	case p.query.Err != nil:
		view.ShowError(inside, p.query.Err)
	case p.cursor != nil:
		p.drawGraph(inside)
		c.Caption(p.cursor.caption())
	}
}

// caption says in full what the cursor is on, since the map may clip names and leave out the kinds of links.
func (n *node) caption() draw.Line {
	line := present.Element(n.ElementRef, draw.Bold)
	if link := draw.Dim.Text(" " + n.link + " "); n.layer < 0 {
		line = line.Join(link).Add(draw.Plain, n.parent.name())
	} else if n.layer > 0 {
		line = draw.Plain.Text(n.parent.name()).Join(link).Join(line)
	}
	line = draw.Dotted(line, present.Standing(n.standing))
	if n.folded > 0 {
		line = draw.Dotted(line, draw.Dim.Text(text.Count(n.folded, "link")+" folded"))
	} else if n.repeat {
		line = draw.Dotted(line, draw.Dim.Text("also drawn elsewhere"))
	}
	return line
}

func (p *Page) drawGraph(c draw.Canvas) {
	g := &p.query.Value
	columns, first, width := g.columns(p.want.depth)
	for kindDepth := p.want.depth - 1; kindDepth >= 0 && width > c.Width(); kindDepth-- {
		columns, first, width = g.columns(kindDepth)
	}
	p.height = c.Height()
	p.top = draw.Follow(p.top, p.cursor.row, c.Height(), g.rows)
	c.Scrollbar(p.top, c.Height(), g.rows)
	c.OnWheel(p.move)
	at := p.cursor.layer - first
	for p.left = min(p.left, at); p.left < at && columns[at].x+columns[at].width()-columns[p.left].x > c.Width(); {
		p.left++
	}
	for p.left > 0 && width-columns[p.left-1].x <= c.Width() {
		p.left--
	}
	s := sheet{c, max(0, c.Width()-width)/2 - columns[p.left].x, max(0, c.Height()-g.rows)/2 - p.top}
	for _, n := range g.nodes {
		if n.layer-first < p.left {
			continue
		}
		own := columns[n.layer-first]
		if n.layer != 0 {
			s.drawWire(n, own)
		}
		box := s.drawName(n, own)
		if n == p.cursor {
			box.Cursor(true)
		}
		box.OnClick(func() (again bool) {
			again, p.cursor = n == p.cursor, n
			return again
		})
	}
}

// sheet is a canvas on which the map's top left corner is at x and y.
type sheet struct {
	canvas draw.Canvas
	x, y   int
}

// put draws a line at a place on the map, and returns the part of the canvas that it took.
func (s sheet) put(x, row int, line draw.Line) draw.Canvas {
	if row += s.y; row < 0 || row >= s.canvas.Height() || s.x+x >= s.canvas.Width() {
		return s.canvas.Sub(0, 0, 0, 0)
	}
	box := s.canvas.Sub(s.x+x, row, line.Width(), 1)
	box.Put(0, 0, line.Clip(box.Width()))
	return box
}

// drawName draws a node against its own wire. A line fills the rest of its column if it has children.
func (s sheet) drawName(n *node, c column) draw.Canvas {
	label, x := n.label(), c.nameX(n.layer)
	if len(n.children) > 0 {
		s.put(x, n.row, rule(c.name))
	}
	if n.layer < 0 {
		x += c.name - label.Width()
	}
	return s.put(x, n.row, label)
}

func rule(width int) draw.Line { return draw.Faint.Text(strings.Repeat("─", width)) }

// drawWire joins a node to the upright line of its siblings. The first of them also draws that line.
func (s sheet) drawWire(n *node, c column) {
	left := n.layer < 0
	siblings := n.parent.childrenOn(left)
	top, bottom := siblings[0].row, siblings[len(siblings)-1].row
	kind := rule(0)
	if c.kind > 0 {
		kind = draw.Dim.Text(n.link).Clip(c.kind)
	}
	kind = kind.Join(rule(c.kind - kind.Width()))
	upright := c.x + 1
	if left {
		upright = c.x + c.width() - 2
		s.put(c.x+c.name, n.row, rule(1).Join(kind).Join(rule(1)))
	} else {
		s.put(upright+1, n.row, rule(1).Join(kind).Add(draw.Faint, "▶"))
	}
	if n != siblings[0] {
		return
	}
	isChild := map[int]bool{}
	for _, sibling := range siblings {
		isChild[sibling.row] = true
	}
	for row := top; row <= bottom; row++ {
		toLeft, toRight := row == n.parent.row, isChild[row]
		if left {
			toLeft, toRight = toRight, toLeft
		}
		s.put(upright, row, draw.Faint.Text(draw.Junction(row > top, row < bottom, toLeft, toRight)))
	}
	if left {
		s.put(upright+1, n.parent.row, draw.Faint.Text("▶"))
	} else {
		s.put(c.x, n.parent.row, rule(1))
	}
}
