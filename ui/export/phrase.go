package export

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	east "github.com/yuin/goldmark/v2/extension/ast"

	"precedent/ui/text"
)

// phrase writes the text within one block.
type phrase struct {
	strings.Builder
	source []byte
	inLink bool
}

func (w *phrase) children(parent ast.Node) {
	var words []byte // the parser cuts text at each character that might have been markup
	flush := func() {
		w.text(string(words))
		words = words[:0]
	}
	for n := range parent.Children() {
		t, isText := n.(*ast.Text)
		if !isText {
			flush()
			w.markup(n)
		} else if words = append(words, t.Value.Value(w.source)...); t.SoftLineBreak() || t.HardLineBreak() {
			flush()
			w.lineBreak(t.HardLineBreak())
		}
	}
	flush()
}

func (w *phrase) startsLine() bool { return w.Len() == 0 || strings.HasSuffix(w.String(), "\n") }

func (w *phrase) lineBreak(hard bool) {
	if hard && !w.startsLine() {
		w.WriteString("  ")
	}
	if !w.startsLine() {
		w.WriteByte('\n')
	}
}

func (w *phrase) text(s string) {
	if s = strings.ReplaceAll(text.Inert(s), "\n", " "); w.startsLine() {
		s = strings.TrimLeftFunc(s, unicode.IsSpace)
	}
	if w.inLink {
		w.WriteString(escapeMarkdown(s, w.startsLine()))
	} else {
		w.WriteString(escapeWithLinks(s, w.startsLine()))
	}
}

func (w *phrase) markup(n ast.Node) {
	switch n := n.(type) {
	case *ast.Emphasis:
		w.within("*", n)
	case *ast.Strong:
		w.within("**", n)
	case *east.Strikethrough:
		w.within("~~", n)
	case *ast.CodeSpan:
		w.code(n.Value.Value(w.source))
	case *ast.Link:
		w.link(n, n.Destination.Value(w.source))
	case *ast.Image:
		w.link(n, n.Destination.Value(w.source))
	case *ast.AutoLink:
		target := n.Destination.Value(w.source)
		if label := linkText(n.Label.Value(w.source)); w.inLink || strings.HasPrefix(target, "mailto:") {
			w.WriteString(label)
		} else {
			w.WriteString(webLink(label, target))
		}
	case *ast.RawHTML:
		w.text(n.Value.Value(w.source))
	default:
		w.children(n)
	}
}

func (w *phrase) within(marks string, n ast.Node) {
	w.WriteString(marks)
	w.children(n)
	w.WriteString(marks)
}

func (w *phrase) link(n ast.Node, target string) {
	if w.inLink {
		w.children(n)
		return
	}
	label := phrase{source: w.source, inLink: true}
	label.children(n)
	w.WriteString(webLink(cmp.Or(strings.TrimSpace(label.String()), linkText(target)), target))
}

// code writes a code span, but only if its content would also be harmless as plain Markdown. Another parser may
// see a table cell or an address there first, and then not treat it as code.
func (w *phrase) code(code string) {
	if strings.ContainsAny(code, "<|`") || strings.Contains(code, "](") || strings.TrimSpace(code) == "" || strings.HasSuffix(w.String(), "`") {
		w.text(code)
	} else {
		w.WriteString("`" + code + "`")
	}
}
