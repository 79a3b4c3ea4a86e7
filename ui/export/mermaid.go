package export

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"precedent/model"
	"precedent/ui/text"
)

// Mermaid refuses a diagram of more than 50,000 characters or 500 links. The rest of the characters are for the first and last lines.
const (
	maxMermaidText  = 49_000
	maxMermaidLinks = 500
)

// mermaid holds a diagram until its end, since only then is it known whether all of it fits.
type mermaid struct {
	w     io.Writer
	nodes []mermaidLine
	edges []mermaidLine
	// omitted says what did not fit, or is "".
	omitted string
}

// mermaidLine is a line of a diagram, with the elements that it names.
type mermaidLine struct {
	text     string
	elements []model.ElementID
}

func (m *mermaid) begin() { fmt.Fprintln(m.w, "flowchart LR") }

func (m *mermaid) node(id model.ElementID, label string) {
	m.nodes = append(m.nodes, mermaidLine{fmt.Sprintf("  %s[\"%s\"]\n", id, m.escape(label)), []model.ElementID{id}})
}

func (m *mermaid) edge(from, to model.ElementID, label string) {
	m.edges = append(m.edges, mermaidLine{fmt.Sprintf("  %s -->|\"%s\"| %s\n", from, m.escape(label), to), []model.ElementID{from, to}})
}

// end writes as much as fits: links with the elements at their ends, and then other elements. A last box counts the rest.
func (m *mermaid) end() {
	room := maxMermaidText
	undrawn := make(map[model.ElementID]int, len(m.nodes)) // the length of each element's line
	for _, n := range m.nodes {
		undrawn[n.elements[0]] = len(n.text)
	}
	take := func(length int, elements []model.ElementID) bool {
		for _, id := range elements {
			length += undrawn[id]
		}
		if length > room {
			return false
		}
		room -= length
		for _, id := range elements {
			delete(undrawn, id)
		}
		return true
	}
	var edges []string
	for _, e := range m.edges {
		if len(edges) < maxMermaidLinks && take(len(e.text), e.elements) {
			edges = append(edges, e.text)
		}
	}
	for _, n := range m.nodes {
		if take(0, n.elements) {
			fmt.Fprint(m.w, n.text)
		}
	}
	fmt.Fprint(m.w, strings.Join(edges, ""))
	if len(undrawn) > 0 || len(edges) < len(m.edges) {
		m.omitted = text.Count(len(undrawn), "element") + " and " + text.Count(len(m.edges)-len(edges), "link")
		fmt.Fprintf(m.w, "  omitted[\"Too large to draw whole, so it leaves out %s\"]\n", m.omitted)
	}
}

// escape writes all but a few harmless characters as entity codes. Quotes alone are not enough:
// Mermaid finds directives, icons, formulas and Markdown inside them, and "direction LR" anywhere in a line.
func (*mermaid) escape(label string) string {
	var b strings.Builder
	isWord := func(at int) bool { return at >= 0 && at < len(label) && isWordByte(label[at]) }
	for i, r := range label {
		plain := r < 0x80 && isWordByte(byte(r)) || strings.ContainsRune("(),/?'", r) ||
			r >= 0x80 && unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.So) && r != 'ﬂ' || // Mermaid's own stand-in for an entity
			r == ' ' && !strings.HasSuffix(label[:i], "direction") ||
			strings.ContainsRune("_-.", r) && isWord(i-1) && isWord(i+1)
		if plain {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	return b.String()
}
