package branches

import (
	"slices"

	"precedent/app/answers"
	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/present"
)

func head(side answers.Side) answers.Decision { return side.Chain[0] }

func sideName(b *answers.Branch, side int) draw.Line {
	return (draw.Hue(side) | draw.Bold | draw.Badge).Text(" "+text.SideLetter(side)+" ").Add(draw.Hue(side)|draw.Bold, " "+sideAuthor(b, side))
}

// sideAuthor names a side's author and, if that is someone else, who recorded it. If two sides have the same
// author, it marks the one that the user recorded.
func sideAuthor(b *answers.Branch, side int) string {
	s := b.Sides[side]
	author, name := head(s).Author, head(s).Author
	if s.Actor != "" && s.Actor != author {
		name += " via " + s.Actor
	}
	if s.Mine && slices.ContainsFunc(b.Sides, func(other answers.Side) bool { return !other.Mine && head(other).Author == author }) {
		return name + " (yours)"
	}
	return name
}

// detail is how much of each decision a side's panel has room for, beyond its title.
type detail struct {
	rationaleLines int
	// spacious adds the refs and a blank line. values adds the full text of the disputed values that the decision
	// set.
	spacious, values bool
}

// chainEntry is one decision of a side.
func chainEntry(b *answers.Branch, side, index, width int, show detail) []draw.Line {
	chain := b.Sides[side].Chain
	d, hue, last := chain[index], draw.Hue(side), index == len(chain)-1
	mark, rail := present.Mark(d.Standing).Join(draw.Space(1)), hue.Text("│ ")
	if last {
		rail = draw.Space(2)
	}
	width -= 2
	title, byline := (hue | draw.Bold).Text(d.Title), draw.Dim.Text(text.DayInWords(d.When))
	if d.Author != chain[0].Author {
		byline = present.Byline(d.DecisionRef)
	}
	if d.Amended != nil {
		byline = draw.Dotted(draw.Dim.Text("amended"), byline)
	}
	lines := []draw.Line{draw.Spread(width, title, byline)}
	if title.Width()+byline.Width() >= width && show.spacious {
		lines = append(draw.Head(title.Wrap(width), 3, width), byline)
	}
	lines = append(lines, draw.Excerpt(d.Rationale, width, show.rationaleLines)...)
	if show.spacious {
		for _, ref := range d.Refs[:min(len(d.Refs), 3)] {
			lines = append(lines, present.Ref(ref))
		}
	}
	for i := range b.Values {
		if v := &b.Values[i]; show.values && v.Disputed && v.Sides.At(side).By == d.ID {
			set := valueLabel(v.Label(), true).Add(draw.Dim, " → ").Join(changed(v, v.Sides.At(side).Value, hue))
			lines = append(lines, set.Wrap(width)...)
		}
	}
	if show.spacious {
		lines = append(lines, present.Updates(&d.Updates, width)...)
	}
	lines = append(lines, present.ShortComments(d.Comments, d.OmittedComments, width, max(1, show.rationaleLines))...)
	if show.spacious && !last {
		lines = append(lines, nil)
	}
	if omitted := b.Sides[side].Omitted; last && omitted > 0 {
		lines = append(lines, (draw.Dim|draw.Italic).Textf("%d older, in the element's history", omitted).Wrap(width)...)
	}
	return draw.Hang(mark, rail, lines)
}

func (p *Page) drawSide(c draw.Canvas, side int) {
	b, focused := &p.branch, side == p.side.Index
	chain, border, title := b.Sides[side].Chain, draw.Faint, sideName(b, side)
	var note draw.Line
	switch total := len(chain) + b.Sides[side].Omitted; {
	case slices.Contains(p.unseen, b.Heads[side]):
		note = (draw.Warn | draw.Bold | draw.Badge).Text(" new ")
	case p.choice.Take == b.Heads[side]:
		note = (draw.Good | draw.Bold).Text("✓ taken")
	case focused && p.chain > 0:
		note = draw.Dim.Textf("%d of %d", p.chain+1, total)
	case total > 1:
		note = draw.Dim.Text(text.Count(total, "decision"))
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
	show := fitChain(b, side, width, height)
	entry := func(i int) []draw.Line { return chainEntry(b, side, i, width, show) }
	if focused {
		top = scrollTo(top, selected, height, func(i int) int { return len(entry(i)) })
		p.chainTop = top
	}
	i, y := top, 0
	for ; i < len(chain) && y < height; i++ {
		lines := entry(i)
		inside.Inset(1, 0).Below(y).Lines(lines...)
		if i == selected && len(chain) > 1 {
			inside.Row(y).Cursor(false)
		}
		y += len(lines)
	}
	inside.Scrollbar(top, max(1, i-top), len(chain))
}

// fitChain returns the highest level of detail at which a side's whole chain fits. If it fits at none, the chain
// scrolls.
func fitChain(b *answers.Branch, side, width, height int) detail {
	chain := b.Sides[side].Chain
	for _, show := range []detail{
		{height, true, true}, {height, true, false}, {12, true, false}, {8, true, false}, {5, true, false},
		{3, true, false}, {3, false, false}, {2, false, false}, {1, false, false},
	} {
		used := 0
		for i := 0; i < len(chain) && used <= height; i++ {
			used += len(chainEntry(b, side, i, width, show))
		}
		if used <= height {
			return show
		}
	}
	return detail{rationaleLines: min(2, height/4), spacious: height > 12}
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
