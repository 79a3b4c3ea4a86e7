// Package view owns how the command line's answers look to people. Everything it prints goes
// through a Page, which makes text inert, colours it and wraps it to the terminal.
package view

import (
	"bufio"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"precedent/ui/text"
)

// maxProse is the longest line of running text, however wide the terminal.
const maxProse = 100

// style is a set of SGR parameters. Only the terminal's own palette is used, so that
// nothing has to ask whether its background is light or dark.
type style string

const (
	normal  style = ""
	bold    style = "1"
	dim     style = "2"
	red     style = "31"
	green   style = "32"
	yellow  style = "33"
	magenta style = "35"
	cyan    style = "36"
	matched style = "1;4"
)

// span is text in one style. A whole span is never broken, so that it can be copied.
type span struct {
	text  string
	style style
	whole bool
}

func (s style) of(text string) span { return span{text: text, style: s} }

func plain(text string) span   { return normal.of(text) }
func command(text string) span { return span{text, cyan, true} }
func indent(cells int) line    { return line{plain(strings.Repeat(" ", cells))} }

// line is spans side by side.
type line []span

// inert returns the line with nothing in it that a terminal would act on, line breaks included.
func (l line) inert() line {
	safe := make(line, len(l))
	for i, s := range l {
		s.text = strings.ReplaceAll(text.Inert(s.text), "\n", " ")
		safe[i] = s
	}
	return safe
}

func (l line) width() (cells int) {
	for _, s := range l {
		cells += ansi.StringWidth(s.text)
	}
	return cells
}

// wrap breaks an inert line at spaces, and inside a word only where it is wider than limit.
// Unlike ansi.Wrap it does not break at hyphens, which would split flags, dates and names.
func (l line) wrap(limit int) []line {
	if l.width() <= limit {
		return []line{l}
	}
	lines, used := []line{nil}, 0
	place := func(s span, word string) {
		if used > 0 && used+ansi.StringWidth(strings.TrimRight(word, " ")) > limit && word != " " {
			lines, used = append(lines, nil), 0
		}
		last := &lines[len(lines)-1]
		if n := len(*last); n > 0 && (*last)[n-1].style == s.style {
			(*last)[n-1].text += word
		} else {
			*last = append(*last, s.style.of(word))
		}
		used += ansi.StringWidth(word)
	}
	for _, s := range l {
		if s.whole {
			place(s, s.text)
			continue
		}
		for word := range strings.SplitAfterSeq(s.text, " ") {
			bare := strings.TrimRight(word, " ")
			for part := range strings.SplitSeq(ansi.Hardwrap(bare, limit, true)+word[len(bare):], "\n") {
				if part != "" {
					place(s, part)
				}
			}
		}
	}
	for i := range lines {
		lines[i] = lines[i].trimmed()
	}
	return lines
}

// trimmed drops trailing spaces, in place.
func (l line) trimmed() line {
	for len(l) > 0 {
		last := &l[len(l)-1]
		if last.text = strings.TrimRight(last.text, " "); last.text != "" {
			break
		}
		l = l[:len(l)-1]
	}
	return l
}

// Page lays text out for one stream.
type Page struct {
	out    *bufio.Writer
	width  int
	colour bool
}

// NewPage starts a page that is width cells wide. Nothing is certain to reach w before Flush.
func NewPage(w io.Writer, width int, colour bool) *Page {
	return &Page{bufio.NewWriter(w), width, colour}
}

// Flush writes out the page, and returns the first error that writing met.
func (p *Page) Flush() error { return p.out.Flush() }

// put prints an inert line as it is. The writer keeps its first error for Flush.
func (p *Page) put(l line) {
	for _, s := range l.trimmed() {
		if p.colour && s.style != normal && s.text != "" {
			s.text = "\x1b[" + string(s.style) + "m" + s.text + ansi.ResetStyle
		}
		_, _ = p.out.WriteString(s.text)
	}
	_ = p.out.WriteByte('\n')
}

func (p *Page) blank() { p.put(nil) }

// say prints a wrapped paragraph.
func (p *Page) say(body ...span) { p.hang(nil, body...) }

// hang prints lead, and wraps body in the room that is left beside it.
func (p *Page) hang(lead line, body ...span) {
	const minRoom = 16
	lead = lead.inert()
	margin := lead.width()
	for _, l := range line(body).inert().wrap(max(min(p.width, maxProse)-margin, minRoom)) {
		p.put(append(lead, l...))
		lead = indent(margin)
	}
}

// prose prints text of several lines, keeping its line breaks and indentation.
func (p *Page) prose(margin int, prose string) {
	for l := range strings.Lines(text.Inert(strings.TrimSpace(prose))) {
		body := strings.TrimLeft(l, " ")
		p.hang(indent(margin+len(l)-len(body)), plain(body))
	}
}

// heading starts a section.
func (p *Page) heading(title string) {
	p.blank()
	p.say(bold.of(title))
}
