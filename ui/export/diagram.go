package export

import (
	"fmt"
	"io"
	"strings"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/text"
)

// canvas is a diagram language. Its writer is buffered, and reports a failure when it is flushed.
type canvas interface {
	begin()
	node(id model.ElementID, label string)
	edge(from, to model.ElementID, label string)
	end()
}

// drawGraph draws everything, or the neighbourhood that was asked for, and counts the elements.
func drawGraph(g app.Whole, r Request, c canvas) (count int, err error) {
	c.begin()
	defer c.end()
	if r.Element == "" {
		err = g.Snapshot(func(part answers.Snapshot) error {
			for _, e := range part.Elements {
				c.node(e.ID, nodeLabel(e.ElementRef, 0))
			}
			count += len(part.Elements)
			drawEdges(c, part.Links)
			return nil
		})
		return count, err
	}
	walk, err := g.Walk(app.WalkQuery{Element: r.Element, Depth: r.Depth})
	for _, step := range walk.Steps {
		if !step.Repeat {
			count++
			c.node(step.ID, nodeLabel(step.ElementRef, step.Omitted))
		}
	}
	drawEdges(c, walk.Links)
	return count, err
}

func drawEdges(c canvas, links []answers.Edge) {
	for _, l := range links {
		c.edge(l.FromID, l.ToID, clip(answers.LinkLabel(l.Kind, l.NotInEffect)))
	}
}

// drawElement draws an element and the links from it.
func drawElement(c canvas, e *answers.Element) {
	c.node(e.ID, nodeLabel(e.ElementRef, 0))
	for _, l := range e.Links {
		if l.Dir == answers.Out {
			c.edge(e.ID, l.NeighborID, clip(l.Label()))
		}
	}
}

func nodeLabel(e answers.ElementRef, omitted int) string {
	label := string(e.ID)
	if e.Name != "" {
		label = clip(e.Name) + " (" + clip(e.Kind) + ")"
	}
	if omitted > 0 {
		label += ", with " + text.Count(omitted, "more link")
	}
	return label
}

const maxLabel = 80

// clip makes text fit a label: one line, not too long and not empty.
func clip(s string) string { return clipTo(s, maxLabel) }

func clipTo(s string, length int) string {
	switch runes := []rune(text.Line(s)); {
	case len(runes) == 0:
		return "?"
	case len(runes) > length:
		return string(runes[:length-1]) + "…"
	default:
		return string(runes)
	}
}

type dot struct{ w io.Writer }

func (d dot) begin() {
	fmt.Fprint(d.w, "digraph precedent {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n")
}
func (d dot) end() { fmt.Fprintln(d.w, "}") }

func (d dot) node(id model.ElementID, label string) {
	fmt.Fprintf(d.w, "  %s [label=\"%s\"];\n", id, d.escape(label))
}

func (d dot) edge(from, to model.ElementID, label string) {
	fmt.Fprintf(d.w, "  %s -> %s [label=\"%s\"];\n", from, to, d.escape(label))
}

// escape also covers what Graphviz expands inside a string: \N and its kin, and HTML entities.
func (dot) escape(label string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(label, `\`, `\\`), `"`, `\"`), "&", "&amp;")
}
