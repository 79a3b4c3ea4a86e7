package elements

import (
	"strings"

	"precedent/app/answers"
	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/present"
)

// linkColumn is one side of the picture: the links that come in, or those that go out, as far as they fit on screen.
type linkColumn struct {
	links []answers.Link
	// first is the index of links[0], and more counts those that are folded away.
	first, more int
	// nameWidth and kindWidth are the columns of neighbours and of link kinds.
	nameWidth, kindWidth int
}

func (f *linkColumn) rows() int { return len(f.links) + min(f.more, 1) }

// wire is the width of the connecting lines in a column, without the name and the link kind.
const wire = 8

func (p *pane) visibleLinks(s section, height int) linkColumn {
	total := len(p.links[s]) + p.folded(s)
	if total > height {
		height = max(1, height-1)
	}
	f := linkColumn{first: p.cursors[s].Window(height, len(p.links[s]))}
	f.links = p.links[s][f.first:min(len(p.links[s]), f.first+height)]
	if f.more = total - len(f.links); f.more > 0 {
		f.nameWidth = f.folded().Width()
	}
	for _, link := range f.links {
		f.nameWidth = max(f.nameWidth, p.neighbourName(link).Width())
		f.kindWidth = max(f.kindWidth, draw.Plain.Text(link.Label()).Width())
	}
	return f
}

func (f *linkColumn) folded() draw.Line {
	return (draw.Dim | draw.Italic).Text(text.Number(f.more) + " more")
}

func (p *pane) neighbourName(link answers.Link) draw.Line {
	return present.Tint(link.NeighborKind).Text(p.element.Value.label(text.Neighbour(link)))
}

// drawNeighbourhood draws the links that come in on the left, the element, and those that go out on the right.
func (p *pane) drawNeighbourhood(c draw.Canvas, focused bool) {
	e := &p.element.Value
	in, out := p.visibleLinks(linksIn, c.Height()), p.visibleLinks(linksOut, c.Height())
	name := (present.Tint(e.Kind) | draw.Bold | draw.Badge).Text(" " + e.label(e.ElementRef) + " ")
	wires := wire * (min(in.rows(), 1) + min(out.rows(), 1))
	sizes := draw.Share(c.Width()-2-wires, draw.Want{Min: 12, Max: name.Width()},
		draw.Want{Min: 9, Max: in.nameWidth}, draw.Want{Min: 9, Max: out.nameWidth}, draw.Want{Min: 5, Max: in.kindWidth}, draw.Want{Min: 5, Max: out.kindWidth})
	name, in.nameWidth, out.nameWidth, in.kindWidth, out.kindWidth = name.Clip(sizes[0]), sizes[1], sizes[2], sizes[3], sizes[4]

	width := func(f linkColumn) int { return min(f.rows(), 1) * (f.nameWidth + f.kindWidth + wire) }
	rows := max(in.rows(), out.rows(), 1)
	parts := c.Centre(width(in)+name.Width()+width(out), rows).Beside(width(in), name.Width(), width(out))
	middle := (rows - 1) / 2
	parts[1].Put(0, middle, name)
	p.drawLinks(parts[0], linksIn, in, middle, focused)
	p.drawLinks(parts[2], linksOut, out, middle, focused)
}

func (p *pane) drawLinks(c draw.Canvas, s section, f linkColumn, middle int, focused bool) {
	cursor, top := p.cursors[s], middle-(f.rows()-1)/2
	for i := range f.rows() {
		name, kind := f.folded(), draw.Line(nil)
		if i < len(f.links) {
			name, kind = p.neighbourName(f.links[i]), draw.Dim.Text(f.links[i].Label()).Clip(f.kindWidth)
		}
		name = name.Clip(f.nameWidth)
		kind = kind.Add(draw.Faint, strings.Repeat("─", f.kindWidth-kind.Width()))
		row, joint := c.Row(top+i), draw.Junction(i > 0, i < f.rows()-1, s == linksIn || top+i == middle, s == linksOut || top+i == middle)
		stem := [2]string{"   ", "  "}[s]
		if top+i == middle {
			stem = [2]string{"─▶ ", " ─"}[s]
		}
		label := row.Sub(f.nameWidth-name.Width(), 0, name.Width()+2, 1)
		if s == linksIn {
			row.Put(f.nameWidth+2, 0, draw.Faint.Text("─").Join(kind).Add(draw.Faint, "─"+joint+stem))
		} else {
			row.Put(0, 0, draw.Faint.Text(stem+joint+"─").Join(kind).Add(draw.Faint, "─▶"))
			label = row.Sub(f.kindWidth+wire-2, 0, name.Width()+2, 1)
		}
		label.Put(1, 0, name)
		selected := focused && p.section == s && cursor.Index == f.first+i
		if selected {
			label.Cursor(true)
		}
		row.OnClick(func() bool {
			cursor.Set(f.first+i, len(p.links[s]))
			cursor.OnPoint()
			return selected
		})
	}
}
