package branches

import (
	"slices"
	"strconv"

	"precedent/app"
	"precedent/model"
	"precedent/ui/tui/draw"
	"precedent/ui/tui/present"
)

// letter names a side.
func letter(side int) string {
	if side < 26 {
		return string(rune('A' + side))
	}
	return strconv.Itoa(side + 1)
}

func head(side app.Side) app.Decision { return side.Chain[0] }

func sideName(b *app.Branch, side int) draw.Line {
	return (draw.Hue(side) | draw.Bold | draw.Badge).Text(" "+letter(side)+" ").Add(draw.Hue(side)|draw.Bold, " "+head(b.Sides[side]).Author)
}

// summary is each head, or only some, with a few lines of its rationale.
func summary(b *app.Branch, only []model.DecisionID, width, rationaleLines int) []draw.Line {
	var lines []draw.Line
	for i, side := range b.Sides {
		if only != nil && !slices.Contains(only, side.Head) {
			continue
		}
		if lines != nil {
			lines = append(lines, nil)
		}
		d := head(side)
		lines = append(lines, draw.Spread(width, sideName(b, i), draw.Dim.Text(present.Day(d.When))), draw.Bold.Text(d.Title))
		lines = append(lines, draw.Excerpt(d.Rationale, width, rationaleLines)...)
	}
	return lines
}

// chainEntry is one decision of a side: its title, then the values that it set there, its rationale and refs.
func chainEntry(b *app.Branch, side, index, width, rationaleLines int) []draw.Line {
	chain := b.Sides[side].Chain
	d, hue := chain[index], draw.Hue(side)
	mark, rail := hue.Text("○ "), draw.Space(2)
	if index == 0 {
		mark = hue.Text("● ")
	}
	if index < len(chain)-1 {
		rail = hue.Text("│ ")
	}
	width -= 2
	lines := draw.Head(draw.Bold.Text(d.Title).Wrap(width), 2, width)
	lines = append(lines, present.Byline(d.DecisionRef))
	lines = append(lines, draw.Excerpt(d.Rationale, width, rationaleLines)...)
	for _, ref := range d.Refs[:min(len(d.Refs), 3)] {
		lines = append(lines, present.Ref(ref))
	}
	if index < len(chain)-1 {
		lines = append(lines, nil)
	}
	return draw.Hang(mark, rail, lines)
}

// drawSide draws one side's panel. Rationales share its height, so that as much of the chain shows as can.
func (p *Page) drawSide(c draw.Canvas, side int) {
	b, focused := &p.branch, side == p.side.Index
	chain, border, title := b.Sides[side].Chain, draw.Faint, sideName(b, side)
	var note draw.Line
	switch {
	case slices.Contains(p.unseen, b.Heads[side]):
		note = (draw.Warn | draw.Bold | draw.Badge).Text(" new ")
	case p.choice.Take == b.Heads[side]:
		note = (draw.Good | draw.Bold).Text("✓ taken")
	case len(chain) > 1:
		note = draw.Dim.Textf("%d decisions", len(chain))
	}
	top, selected := 0, -1
	if focused {
		border, title = draw.Hue(side), draw.Hue(side).Text("▶ ").Join(title)
		top, selected = min(p.chainTop, p.chain), p.chain
	}
	inside := c.Panel(border, title, note)
	c.OnClick(func() bool { p.focus(side); return false })
	c.OnWheel(func(by int) { p.focus(side); p.moveChain(by) })

	width, height := inside.Width()-2, inside.Height()
	rationaleLines := fitRationales(b, side, width, height)
	entry := func(i int) []draw.Line { return chainEntry(b, side, i, width, rationaleLines) }
	if focused {
		top = scrollTo(top, selected, height, func(i int) int { return len(entry(i)) })
		p.chainTop = top
	}
	i, y := top, 0
	for ; i < len(chain) && y < height; i++ {
		lines := entry(i)
		inside.Inset(1, 0).Below(y).Lines(lines...)
		if i == selected && len(chain) > 1 {
			inside.Row(y).Cursor(true)
		}
		y += len(lines)
	}
	inside.Scrollbar(top, max(1, i-top), len(chain))
}

// fitRationales is the most lines of each rationale with which a whole chain fits, and at least a few.
func fitRationales(b *app.Branch, side, width, height int) int {
	least, chain := max(1, min(3, height-2)), b.Sides[side].Chain
	if len(chain)*least > height {
		return least
	}
	wants := make([]draw.Want, len(chain))
	for i, d := range chain {
		wants[i].Max = len(draw.Excerpt(d.Rationale, width, height))
		height -= len(chainEntry(b, side, i, width, 0))
	}
	sizes := draw.Share(height, wants...)
	most := height
	for i, size := range sizes {
		if size < wants[i].Max {
			most = min(most, size)
		}
	}
	return max(least, most)
}

// scrollTo is the first entry to draw so that the selected one is whole, moving down from top as little as it can.
func scrollTo(top, selected, height int, linesOf func(int) int) int {
	first, used := selected, linesOf(selected)
	for first > top {
		if used += linesOf(first - 1); used > height {
			break
		}
		first--
	}
	return first
}
