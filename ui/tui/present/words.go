// Package present owns how the things of the log look, so that a date, a standing, a change or
// a decision reads the same in every view.
package present

import (
	"fmt"
	"hash/fnv"

	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/draw"
	"precedent/ui/text"
)

// Tint picks a colour for a name. The same name always gets the same colour.
func Tint(name string) draw.Style {
	sum := fnv.New32a()
	fmt.Fprint(sum, name)
	return draw.Hue(int(sum.Sum32() >> 8))
}

// Author is a name in its own colour.
func Author(name string) draw.Line { return Tint(name).Text(name) }

// AuthorWidth is the column of authors in a row of a width.
func AuthorWidth(row int) int { return max(8, min(24, (row-40)/7)) }

// Element is kind:name, with the name in a style.
func Element(e answers.ElementRef, style draw.Style) draw.Line {
	if e.Name == "" {
		return style.Text(string(e.ID))
	}
	return draw.Dim.Text(e.Kind+":").Add(style, e.Name)
}

// Mark is a standing in one cell.
func Mark(s model.Standing) draw.Line {
	look := text.Standing(s)
	return draw.StyleOf(look.Colour).Text(look.Mark)
}

// Standing is a standing in words.
func Standing(s model.Standing) draw.Line {
	look := text.Standing(s)
	return draw.StyleOf(look.Colour).Text(look.Word)
}

// Title is a decision's title, dimmed if the decision no longer applies.
func Title(title string, s model.Standing) draw.Line {
	if text.Standing(s).Faded {
		return draw.Dim.Text(title)
	}
	return draw.Plain.Text(title)
}

// Byline is who decided, and when.
func Byline(d answers.DecisionRef) draw.Line {
	return draw.Dotted(Author(d.Author), draw.Dim.Text(text.DayInWords(d.When)))
}

// Ref is a reference. Only a web address becomes a terminal link.
func Ref(ref model.Ref) draw.Line {
	address := draw.Accent.Text(ref.URL).LinkTo(ref.URL)
	if ref.System == "" {
		return address
	}
	return draw.Dim.Text(ref.System + " ").Join(address)
}

// Value is a property's text, whether a link exists, or how a decision stands.
func Value(slot answers.Slot, value string, style draw.Style) draw.Line {
	if value == "" {
		style |= draw.Italic
	}
	return style.Text(text.Value(slot, value))
}

// Progress is a stage of long work, with a bar if its length is known.
func Progress(p answers.Progress, barWidth int) draw.Line {
	if p.Total <= 0 {
		return draw.Accent.Text(p.Stage + "…")
	}
	return draw.Accent.Text(p.Stage + " ").Join(draw.Bar(barWidth, p.Done, p.Total)).
		Join(draw.Dim.Textf(" %d%%", 100*min(p.Done, p.Total)/p.Total))
}
