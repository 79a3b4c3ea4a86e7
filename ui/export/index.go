package export

import (
	"fmt"
	"strconv"
	"strings"

	"precedent/app/answers"
	"precedent/ui/text"
)

// index gathers the front page while the other pages are written, in memory that does not grow with the log.
type index struct {
	out                 *folder
	inForce             *inForce
	elements, decisions list
	branched            []string
	branches            int
	// linked is the elements that have links, until they are too many for one diagram.
	linked       []answers.Element
	nodes, links int
}

func newIndex(out *folder) *index {
	return &index{
		out:       out,
		inForce:   newInForce(out),
		elements:  list{out: out, name: elementsDir, back: top.index(), title: "Elements", columns: []string{"Element", "Decisions"}},
		decisions: list{out: out, name: decisionsDir, back: top.index(), title: "Decisions, newest first", columns: decisionColumns(), lastFirst: true},
	}
}

func (x *index) addElement(e *answers.Element) {
	x.inForce.addElement(e)
	if len(e.Branches) > 0 {
		if x.branches++; x.branches <= maxRows {
			x.branched = append(x.branched, "- "+top.element(e.ElementRef))
		}
	}
	if len(e.Links) > 0 {
		if x.nodes, x.links = x.nodes+1, x.links+len(e.Links); x.fitsDiagram() {
			x.linked = append(x.linked, *e)
		}
	}
	x.elements.add(linkText(clip(e.String())), tableRow(top.element(e.ElementRef), strconv.Itoa(e.Decisions)))
}

// fitsDiagram counts each link twice, once from each end.
func (x *index) fitsDiagram() bool { return x.nodes <= maxDiagramNodes && x.links <= 4*maxDiagramNodes }

func (x *index) addDecision(d *answers.ExportedDecision) {
	x.decisions.add(text.Day(d.When), top.decisionRow(&d.Decision, d.Effect))
}

func (x *index) finish() error {
	var p page
	p.paragraph("# Decision log")
	p.paragraph(fmt.Sprintf("Decisions: %d. Elements: %d. Open branches: %d.", x.decisions.count, x.elements.count, x.branches))
	if err := x.inForce.finish(&p); err != nil {
		return err
	}
	if x.branches > 0 {
		p.paragraph("## Open branches")
		p.paragraph(strings.Join(x.branched, "\n"))
		if more := x.branches - len(x.branched); more > 0 {
			p.paragraph(fmt.Sprintf("And %d more.", more))
		}
	}
	if x.nodes > 0 && x.fitsDiagram() {
		p.paragraph("## Links")
		p.diagram(func(c canvas) {
			for i := range x.linked {
				drawElement(c, &x.linked[i])
			}
		})
	}
	for _, l := range []*list{&x.decisions, &x.elements} {
		if err := l.finish(&p); err != nil {
			return err
		}
	}
	return x.out.put(indexPage, p.Bytes())
}
