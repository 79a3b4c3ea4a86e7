package markup

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	east "github.com/yuin/goldmark/v2/extension/ast"

	"precedent/app/adr/words"
)

// inline returns the text of a paragraph, a heading or a cell.
func inline(source []byte, parent ast.Node) Passage {
	w := inlineWriter{source: source}
	w.children(parent)
	return Passage{w.text.String(), w.links, strings.TrimSpace(w.struck)}
}

type inlineWriter struct {
	source []byte
	text   strings.Builder
	links  []Link
	struck string
}

func (w *inlineWriter) children(parent ast.Node) {
	for n := range parent.Children() {
		start := w.text.Len()
		switch n := n.(type) {
		case *ast.Text:
			w.write(n.Value.Value(w.source))
			if n.SoftLineBreak() || n.HardLineBreak() {
				w.text.WriteByte('\n')
			}
		case *ast.CodeSpan:
			w.write(n.Value.Value(w.source))
		case *ast.Link:
			w.children(n)
			w.links = append(w.links, Link{start, w.text.Len(), n.Destination.Value(w.source)})
		case *ast.AutoLink:
			w.text.WriteString(n.Label.Value(w.source))
			w.links = append(w.links, Link{start, w.text.Len(), n.Destination.Value(w.source)})
		case *ast.RawHTML:
			w.tag(n.Value.Value(w.source))
		case *ast.Emphasis, *ast.Strong:
			w.emphasis(n)
		case *east.Strikethrough:
			w.struck += " " + inline(w.source, n).Text
		case *ast.Image:
		default:
			w.children(n)
		}
	}
}

func (w *inlineWriter) write(s string) { w.text.WriteString(strings.ReplaceAll(s, "\u00a0", " ")) }

var inlineTag = words.Pattern(`^<(?:!--|/|(?:a|b|i|u|em|strong|span|sup|sub|img|code|kbd|font|small|mark|s|del|p|div)\b)`)

// tag drops inline HTML, except for a line break and for what only looks like a tag, as in Option<T>.
func (w *inlineWriter) tag(tag string) {
	if lower := strings.ToLower(tag); strings.HasPrefix(lower, "<br") {
		w.text.WriteByte('\n')
	} else if !inlineTag().MatchString(lower) {
		w.text.WriteString(tag)
	}
}

// emphasis writes text in bold or italics. A key in bold at the start of a line gets the colon that it may lack.
func (w *inlineWriter) emphasis(n ast.Node) {
	start := w.text.Len()
	w.children(n)
	text := w.text.String()
	if start > 0 && text[start-1] != '\n' || words.KeyOf(text[start:]) == words.NoKey || strings.ContainsAny(text[start:], ":：") {
		return
	}
	if next, ok := n.NextSibling().(*ast.Text); ok {
		if after := strings.TrimLeft(next.Value.Value(w.source), " \u00a0"); strings.HasPrefix(after, ":") || strings.HasPrefix(after, "：") {
			return
		}
	}
	if n.Parent().Kind() != ast.KindHeading && n.Parent().Kind() != east.KindTableCell {
		w.text.WriteByte(':')
	}
}
