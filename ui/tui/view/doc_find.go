package view

import (
	"regexp"
	"strings"

	"precedent/ui/draw"
)

// Match is the style of the words that were found.
const Match = draw.Warn | draw.Bold | draw.Underline

// Highlighter returns the byte ranges of a text that are to be marked.
type Highlighter func(string) [][2]int

// Words returns a Highlighter for each word that was typed, in any case. It is nil if there is none.
func Words(typed string) Highlighter {
	words := strings.Fields(strings.ToValidUTF8(typed, " "))
	if len(words) == 0 {
		return nil
	}
	for i := range words {
		words[i] = regexp.QuoteMeta(words[i])
	}
	pattern := regexp.MustCompile("(?i)" + strings.Join(words, "|"))
	return func(text string) (found [][2]int) {
		for _, at := range pattern.FindAllStringIndex(text, -1) {
			found = append(found, [2]int(at))
		}
		return found
	}
}

// finder is the part of a Doc that marks words, and goes from one line that has them to the next.
type finder struct {
	highlight Highlighter
	// matches are the indexes of those lines, and match is an index into matches.
	matches []int
	match   int
	// seeking asks the next draw to bring the first match into sight.
	seeking bool
}

// Find marks words in the text and goes to the first. Nil takes the marks away.
func (d *Doc) Find(highlight Highlighter) { d.highlight, d.seeking, d.width = highlight, true, 0 }

// Matches is the number of the current match from 1, and how many lines match.
func (d *Doc) Matches() (current, total int) { return min(d.match+1, len(d.matches)), len(d.matches) }

// StepMatch goes to the next match for 1 and to the one before for -1. After the last comes the first.
func (d *Doc) StepMatch(by int) {
	if n := len(d.matches); n > 0 {
		d.match = (d.match + by + n) % n
		d.reveal(d.matches[d.match])
	}
}

// HasOutline reports whether the text is too long to see at once, and has headings.
func (d *Doc) HasOutline() bool { return d.Scrolls() && len(d.text.headings) > 0 }

// Outline has an option for each heading, which scrolls it to the top.
func (d *Doc) Outline() (options []Option) {
	for i, line := range d.text.headings {
		options = append(options, Option{Label: d.text.Lines[line].String(), Choose: func() {
			if i < len(d.text.headings) { // the text may have been built again since, for another width
				d.scroll(d.text.headings[i] - d.top)
			}
		}})
	}
	return options
}

func (d *Doc) markMatches() {
	if d.matches = nil; d.highlight == nil {
		return
	}
	for i, line := range d.text.Lines {
		if len(d.highlight(line.String())) > 0 {
			d.text.Lines[i] = line.Mark(Match, d.highlight)
			d.matches = append(d.matches, i)
		}
	}
	d.match = max(0, min(d.match, len(d.matches)-1))
}

func (d *Doc) seekFirstMatch() {
	if d.seeking && len(d.matches) > 0 {
		d.match, d.top = 0, 0
		d.reveal(d.matches[0])
	}
	d.seeking = false
}

// reveal scrolls a line that is out of sight to a third of the way down.
func (d *Doc) reveal(line int) {
	if line < d.top || line >= d.top+d.height {
		d.scroll(line - d.height/3 - d.top)
	}
}

// drawMatch points at the current match from the margin.
func (d *Doc) drawMatch(c draw.Canvas) {
	if len(d.matches) == 0 {
		return
	}
	if y := d.matches[d.match] - d.top; y >= 0 && y < d.height {
		c.Put(0, y, (draw.Warn | draw.Bold).Text("▸"))
	}
}
