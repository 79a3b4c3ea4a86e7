package branches

import (
	"slices"

	"precedent/app/answers"
	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/present"
)

// DrawSummary draws the panel that stands for a branch beside a list: its heads, and what they dispute.
func DrawSummary(c draw.Canvas, b *answers.Branch) {
	inside := c.Panel(draw.Faint, draw.Dotted(present.Element(b.ElementRef, draw.Bold), draw.Dim.Text(text.Count(len(b.Sides), "side"))), nil).Inset(1, 0)
	width, height := inside.Width(), inside.Height()
	disputed := disputes(b, width)
	lines := headLines(b, width)
	// A head in full takes its name, its title, and a blank line, besides its rationale.
	if spare := max(height-len(disputed), height/2)/len(b.Sides) - 3; spare >= 0 {
		lines = nil
		for side := range b.Sides {
			lines = append(append(lines, headInFull(b, side, width, spare)...), nil)
		}
	} else if len(lines)+len(disputed) < height {
		lines = append(lines, nil)
	}
	inside.Lines(draw.Head(slices.Concat(lines, disputed, present.LatestComments(b.Comments, 3, width)), height, width)...)
}

// disputes is each disputed value, with what the sides that set it made of it.
func disputes(b *answers.Branch, width int) []draw.Line {
	if b.Compatible {
		return []draw.Line{draw.Good.Text("= compatible: no value is disputed")}
	}
	var lines []draw.Line
	for i := range b.Values {
		v := &b.Values[i]
		if !v.Disputed {
			continue
		}
		lines = append(lines, valueLabel(v.Label(), true))
		for side, set := range v.Sides.Setters() {
			value := draw.Space(2).Add(draw.Hue(side)|draw.Bold, text.SideLetter(side)+" ").Join(changed(v, set.Value, draw.Plain))
			if last := &lines[len(lines)-1]; last.Width()+value.Width() <= width {
				*last = last.Join(value)
			} else {
				lines = append(lines, value)
			}
		}
	}
	return lines
}

// headLines is a line for each head.
func headLines(b *answers.Branch, width int) []draw.Line {
	lines := make([]draw.Line, len(b.Sides))
	for side := range b.Sides {
		lines[side] = sideName(b, side).Clip(width/3).Add(draw.Plain, "  "+head(b.Sides[side]).Title)
	}
	return lines
}

// headInFull is a head with a few lines of its rationale.
func headInFull(b *answers.Branch, side, width, rationaleLines int) []draw.Line {
	d := head(b.Sides[side])
	comments := draw.Head(present.ShortComments(d.Comments, d.OmittedComments, width, 1), rationaleLines/2, width)
	return slices.Concat([]draw.Line{draw.Spread(width, sideName(b, side), present.Day(&d)), (draw.Hue(side) | draw.Bold).Text(d.Title)},
		draw.Excerpt(d.Rationale, width, rationaleLines-len(comments)), comments)
}
