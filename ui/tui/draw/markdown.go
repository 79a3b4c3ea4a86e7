package draw

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	mdtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// markdownLimit is the longest text that is parsed. The parser is quadratic on some input.
const markdownLimit = 32 << 10

// Markdown renders text at a width.
func Markdown(source string, width int) []Line {
	if len(source) > markdownLimit {
		return verbatim(source, Plain, width)
	}
	m := markdown(strings.ReplaceAll(source, "\r\n", "\n"))
	return m.blocks(goldmark.DefaultParser().Parse(mdtext.NewReader(m)), width, true)
}

// Excerpt renders the start of a text in at most a number of lines.
func Excerpt(source string, width, lines int) []Line {
	if enough := max(0, 4*width*lines); len(source) > enough {
		source = strings.ToValidUTF8(source[:enough], "") + "…"
	}
	return Head(Markdown(source, width), lines, width)
}

func verbatim(source string, style Style, width int) []Line {
	var lines []Line
	for line := range strings.Lines(source) {
		lines = append(lines, style.Text(strings.TrimRight(line, "\r\n")).Wrap(width)...)
	}
	return lines
}

// markdown is the source that a syntax tree points into.
type markdown []byte

func (m markdown) blocks(parent ast.Node, width int, spaced bool) []Line {
	var lines []Line
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if spaced && len(lines) > 0 {
			lines = append(lines, nil)
		}
		lines = append(lines, m.block(node, width)...)
	}
	return lines
}

func (m markdown) block(node ast.Node, width int) []Line {
	if width < 8 && node.FirstChild() != nil && node.FirstChild().Type() == ast.TypeBlock {
		return m.blocks(node, width, false) // nested too deep to indent further
	}
	switch n := node.(type) {
	case *ast.Heading:
		return m.prose(n, Accent|Bold, width)
	case *ast.ThematicBreak:
		return []Line{Faint.Text(strings.Repeat("─", max(width, 0)))}
	case *ast.Blockquote:
		bar := Faint.Text("│ ")
		return Hang(bar, bar, m.blocks(n, width-2, true))
	case *ast.List:
		return m.list(n, width)
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		return Hang(Space(2), Space(2), verbatim(string(n.Lines().Value(m)), Hue(2), width-2))
	case *ast.HTMLBlock:
		raw := n.Lines().Value(m)
		if n.HasClosure() {
			raw = append(raw, n.ClosureLine.Value(m)...)
		}
		return verbatim(string(raw), Plain, width)
	}
	if raw := node.Lines().Value(m); bytes.HasPrefix(raw, []byte("|")) { // a table keeps its rows
		return verbatim(string(raw), Plain, width)
	}
	return m.prose(node, Plain, width)
}

func (m markdown) list(list *ast.List, width int) []Line {
	var lines []Line
	number := list.Start
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		bullet := Accent.Text("• ")
		if list.IsOrdered() {
			bullet = Accent.Text(strconv.Itoa(number) + ". ")
			number++
		}
		lines = append(lines, Hang(bullet, Space(bullet.Width()), m.blocks(item, width-bullet.Width(), false))...)
	}
	return lines
}

func (m markdown) prose(node ast.Node, style Style, width int) []Line {
	var lines []Line
	for _, line := range m.inline([]Line{nil}, node, style) {
		lines = append(lines, line.Wrap(width)...)
	}
	return lines
}

// inline adds a node's children to the last of lines, and starts another at each hard break.
func (m markdown) inline(lines []Line, parent ast.Node, style Style) []Line {
	add := func(l Line) { lines[len(lines)-1] = append(lines[len(lines)-1], l...) }
	address := func(to []byte) {
		add(Dim.Text(" (").Join(Dim.Text(string(to)).LinkTo(string(to))).Add(Dim, ")"))
	}
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch n := node.(type) {
		case *ast.Text:
			value := n.Value(m)
			if !n.IsRaw() {
				value = util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(value)))
			}
			if add(style.Text(string(value))); n.HardLineBreak() {
				lines = append(lines, nil)
			} else if n.SoftLineBreak() {
				add(Space(1))
			}
		case *ast.CodeSpan:
			lines = m.inline(lines, n, style&^colorMask|Hue(2))
		case *ast.Emphasis:
			lines = m.inline(lines, n, style|[]Style{Italic, Bold}[n.Level-1])
		case *ast.Link: // the address is always shown, so that the words cannot disguise it
			lines = m.inline(lines, n, style)
			address(n.Destination)
		case *ast.Image:
			lines = m.inline(lines, n, style)
			address(n.Destination)
		case *ast.AutoLink:
			add(Accent.Text(string(n.Label(m))).LinkTo(string(n.URL(m))))
		case *ast.RawHTML:
			add(style.Text(string(n.Segments.Value(m))))
		}
	}
	return lines
}
