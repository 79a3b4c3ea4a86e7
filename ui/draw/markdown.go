package draw

import (
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	east "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"

	"precedent/internal/markdown"
	"precedent/model"
	"precedent/ui/text"
)

// markdownLimit is the longest text that is parsed. The parser is quadratic on some input.
const markdownLimit = 32 << 10

var markdownParser = sync.OnceValue(func() parser.Parser {
	return markdown.NewParser(extension.NewTableParser())
})

// Markdown renders text at a width.
func Markdown(source string, width int) []Line {
	if len(source) > markdownLimit || !model.TablesFit(source) {
		return verbatim(source, Plain, width)
	}
	matter, body := text.CutFrontMatter(strings.ReplaceAll(source, "\r\n", "\n"))
	m := document(body)
	above, lines := verbatim(matter, Dim, width), m.blocks(markdownParser().Parse(m), width, true)
	if len(above) > 0 && len(lines) > 0 {
		above = append(above, nil)
	}
	return append(above, lines...)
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

// document is the source that a syntax tree points into.
type document []byte

func (m document) blocks(parent ast.Node, width int, spaced bool) []Line {
	var lines []Line
	for node := range parent.Children() {
		if _, unseen := node.(*ast.LinkReferenceDefinition); unseen {
			continue
		}
		if spaced && len(lines) > 0 {
			lines = append(lines, nil)
		}
		lines = append(lines, m.block(node, width)...)
	}
	return lines
}

func (m document) block(node ast.Node, width int) []Line {
	if _, nests := node.FirstChild().(ast.BlockNode); nests && width < 8 {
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
	case *ast.CodeBlock:
		return Hang(Space(2), Space(2), verbatim(n.Value.Str(m), Hue(2), width-2))
	case *ast.HTMLBlock:
		return verbatim(n.Value.Str(m), Plain, width)
	case *east.Table:
		return m.table(n, width)
	}
	return m.prose(node, Plain, width)
}

func (m document) list(list *ast.List, width int) []Line {
	var lines []Line
	number := list.Start
	for item := range list.Children() {
		bullet := Accent.Text("• ")
		if list.IsOrdered() {
			bullet = Accent.Text(strconv.Itoa(number) + ". ")
			number++
		}
		lines = append(lines, Hang(bullet, Space(bullet.Width()), m.blocks(item, width-bullet.Width(), false))...)
	}
	return lines
}

func (m document) prose(node ast.Node, style Style, width int) []Line {
	var lines []Line
	for _, line := range m.inline([]Line{nil}, node, style) {
		lines = append(lines, line.Wrap(width)...)
	}
	return lines
}

// inline adds a node's children to the last of lines, and starts another at each hard break.
func (m document) inline(lines []Line, parent ast.Node, style Style) []Line {
	add := func(l Line) { lines[len(lines)-1] = append(lines[len(lines)-1], l...) }
	address := func(to string) { add(Dim.Text(" (").Join(Dim.Text(to).LinkTo(to)).Add(Dim, ")")) }
	for node := range parent.Children() {
		switch n := node.(type) {
		case *ast.Text:
			if add(style.Text(n.Value.Value(m))); n.HardLineBreak() {
				lines = append(lines, nil)
			} else if n.SoftLineBreak() {
				add(Space(1))
			}
		case *ast.CodeSpan:
			add((style&^colorMask | Hue(2)).Text(n.Value.Value(m)))
		case *ast.Emphasis:
			lines = m.inline(lines, n, style|Italic)
		case *ast.Strong:
			lines = m.inline(lines, n, style|Bold)
		case *ast.Link: // the address is always shown, so that the words cannot disguise it
			lines = m.inline(lines, n, style)
			address(n.Destination.Value(m))
		case *ast.Image:
			lines = m.inline(lines, n, style)
			address(n.Destination.Value(m))
		case *ast.AutoLink:
			add(Accent.Text(n.Label.Value(m)).LinkTo(n.Destination.Value(m)))
		case *ast.RawHTML:
			add(style.Text(n.Value.Value(m)))
		}
	}
	return lines
}
