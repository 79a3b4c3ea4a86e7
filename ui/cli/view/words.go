package view

import (
	"strings"

	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/draw"
	"precedent/ui/text"
)

func shorten(s string, length int) string {
	if runes := []rune(s); len(runes) > length {
		return string(runes[:length]) + "…"
	}
	return s
}

func elementName(e answers.ElementRef) line {
	if e.Name == "" {
		return line{bold.of(string(e.ID))}
	}
	return line{dim.of(e.Kind + ":"), bold.of(e.Name)}
}

func names(elements []answers.ElementRef) string {
	all := make([]string, len(elements))
	for i, e := range elements {
		all[i] = e.String()
	}
	return strings.Join(all, ", ")
}

// standingWidth is the width of the column of badges, with its gutter. A longer badge pushes its title to the right.
const standingWidth = 12

// badge shows a standing by its mark, word and colour.
func badge(s model.Standing) span {
	look := text.Standing(s)
	return style(draw.StyleOf(look.Colour)).of(look.Badge())
}

// StandingsHelp lists each standing with its meaning, for the help of a command.
func StandingsHelp() string {
	const margin, gap, width = 4, 3, 78
	var lines []string
	for _, look := range text.Standings {
		label := draw.Space(margin).Join(draw.Plain.Text(look.Word).Fit(text.StandingWidth() + gap))
		for _, l := range draw.Labelled(label, draw.Plain.Text(look.Meaning), width) {
			lines = append(lines, l.String())
		}
	}
	return strings.Join(lines, "\n")
}

// value shows what a slot holds, dimmed if that is nothing.
func value(slot answers.Slot, v string) span {
	if v == "" {
		return dim.of(text.Value(slot, v))
	}
	return plain(text.Value(slot, v))
}

// sentence styles the `commands` in a message.
func sentence(message string) line {
	var l line
	parts := strings.Split(message, "`")
	if len(parts)%2 == 0 {
		return line{plain(message)}
	}
	for i, part := range parts {
		if i%2 == 0 {
			l = append(l, plain(part))
		} else {
			l = append(l, command("`"+part+"`"))
		}
	}
	return l
}
