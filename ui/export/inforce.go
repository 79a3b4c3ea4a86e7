package export

import (
	"slices"
	"strings"

	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/text"
)

// maxInForce bounds the decisions that the front page lists for one element.
const maxInForce = 15

// inForce is the part of the front page that says what holds today. Its areas are the kinds of element.
type inForce struct {
	list
	area string
	// items has the newest decisions in force on the element that is being read, oldest first. earlier counts its others.
	items   []answers.Decision
	earlier int
}

func newInForce(out *folder) *inForce {
	return &inForce{list: list{out: out, name: "in-force", back: top.index(), title: "In force"}}
}

// addDecision is given the history of an element, oldest first.
func (f *inForce) addDecision(d *answers.Decision) {
	if !d.Standing.IsLive() || d.Standing == model.Proposed || d.Upkeep {
		return
	}
	if f.items = append(f.items, *d); len(f.items) > maxInForce {
		f.items = f.items[1:]
		f.earlier++
	}
}

// addElement lists the decisions that were added since the last call. Elements come by kind.
func (f *inForce) addElement(e *answers.Element) {
	area := model.Norm(e.Kind)
	for i := range slices.Backward(f.items) {
		d := &f.items[i]
		var lines []string
		startsPage := f.count%maxRows == 0
		if area != f.area || startsPage {
			lines = append(lines, "### "+Short(e.Kind)+"\n")
		}
		title := top.decision(d.DecisionRef)
		if d.Summarize().File != "" { // a record is an element of its own, whose name would only repeat the title
			title = "**" + title + "**"
		} else {
			title = "[" + linkText(clip(e.Name)) + "](" + elementPath(e.ElementRef) + "): **" + title + "**"
		}
		more := ""
		if i == 0 && f.earlier > 0 {
			more = top.element(e.ElementRef) + " has " + text.Count(f.earlier, "earlier decision") + " in force."
		}
		f.area = area
		f.add(linkText(clip(e.String())), strings.Join(append(lines, item(title, d, more)), "\n"))
	}
	f.items, f.earlier = nil, 0
}
