// Package view owns how the command line's answers look to people. Everything it prints goes
// through a Page, which hands it to package draw to be made inert, coloured and wrapped.
package view

import (
	"bufio"
	"io"
	"strings"

	"precedent/ui/draw"
	"precedent/ui/text"
)

// maxProse is the longest line of running text, however wide the terminal.
const maxProse = 100

// style is a draw.Style with a short way to apply it, as in bold.of("text").
type style draw.Style

const (
	normal  = style(draw.Plain)
	bold    = style(draw.Bold)
	dim     = style(draw.Dim)
	red     = style(draw.Bad)
	green   = style(draw.Good)
	yellow  = style(draw.Warn)
	magenta = style(draw.Magenta)
	cyan    = style(draw.Cyan)
	matched = style(draw.Bold | draw.Underline)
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
func indent(cells int) line    { return line{plain(strings.Repeat(" ", max(cells, 0)))} }

// line is spans side by side. Its text is still as it was recorded.
type line []span

// drawn returns the line as package draw lays it out, with its text made inert.
func (l line) drawn() draw.Line {
	drawn := make(draw.Line, 0, len(l))
	for _, s := range l {
		part := draw.Style(s.style).Text(s.text)
		if s.whole {
			part = part.Unbroken()
		}
		drawn = append(drawn, part...)
	}
	return drawn
}

func (l line) width() int { return l.drawn().Width() }

// Page lays text out for one stream.
type Page struct {
	out   *bufio.Writer
	width int
	theme *draw.Theme // nil for no colour
}

// NewPage starts a page that is width cells wide. Nothing is certain to reach w before Flush.
// Colour is from the terminal's own palette, so there is no need to ask it for its background.
func NewPage(w io.Writer, width int, colour bool) *Page {
	p := &Page{out: bufio.NewWriter(w), width: width}
	if colour {
		p.theme = new(draw.BasicTheme())
	}
	return p
}

// Flush writes out the page, and returns the first error that writing met.
func (p *Page) Flush() error { return p.out.Flush() }

// print writes lines that are already laid out. The writer keeps its first error for Flush.
func (p *Page) print(lines ...draw.Line) {
	for _, l := range lines {
		_, _ = p.out.Write(append(l.AppendTo(p.out.AvailableBuffer(), p.theme), '\n'))
	}
}

func (p *Page) blank() { p.print(nil) }

// say prints a wrapped paragraph.
func (p *Page) say(body ...span) { p.hang(nil, body...) }

// hang prints lead, and wraps body in the room that is left beside it.
func (p *Page) hang(lead line, body ...span) {
	const minRoom = 16
	label := lead.drawn()
	p.print(draw.Labelled(label, line(body).drawn(), max(min(p.width, maxProse), label.Width()+minRoom))...)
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

// row is the cells of one line of a table.
type row []line

// cells makes a row with one span in each cell.
func cells(spans ...span) row {
	r := make(row, len(spans))
	for i := range spans {
		r[i] = spans[i : i+1 : i+1]
	}
	return r
}

// minColumn is the width below which a column of a table does not shrink.
const minColumn = 12

// table aligns rows in columns. Where they do not fit, the widest columns wrap: nothing is cut.
func (p *Page) table(margin int, rows []row) { p.tableWithDetails(margin, rows, func(int) {}) }

// tableWithDetails is like table, and calls details after each row, to print what belongs under it.
func (p *Page) tableWithDetails(margin int, rows []row, details func(index int)) {
	drawn := make([][]draw.Line, len(rows))
	for i, r := range rows {
		drawn[i] = make([]draw.Line, len(r))
		for j, cell := range r {
			drawn[i][j] = cell.drawn()
		}
	}
	widths, left := draw.ColumnsOfAtLeast(minColumn, max(p.width-margin, minColumn), drawn), draw.Space(margin)
	for i, r := range drawn {
		p.print(draw.Hang(left, left, draw.WrapCells(widths, r...))...)
		details(i)
	}
}
