package view

import (
	"strings"

	"precedent/app/answers"
	"precedent/ui/text"
)

// Walk draws the elements that links lead to as a tree.
func Walk(p *Page, w answers.Walk) {
	last := lastOfSiblings(w.Steps)
	var rails []string // what stands to the left of a step, for each ancestor but the root
	for i, step := range w.Steps {
		var lead line
		body := elementName(step.ElementRef)
		if step.Depth > 0 {
			joint, rail := "├─ ", "│  "
			if last[i] {
				joint, rail = "╰─ ", "   "
			}
			rails = rails[:step.Depth-1]
			lead = line{dim.of(strings.Join(rails, "") + joint)}
			rails = append(rails, rail)
			body = append(line{plain(answers.LinkLabel(step.Link, step.NotInEffect) + " " + text.Arrow(step.Dir) + " ")}, body...)
		}
		if step.Repeat {
			body = append(body, dim.of(" ↺ shown elsewhere"))
		}
		if step.Omitted > 0 {
			body = append(body, dim.of(" ("+text.Count(step.Omitted, "more link")+" not shown)"))
		}
		p.hang(lead, body...)
	}
	if len(w.Steps) == 1 {
		p.say(dim.of("It has no such links."))
	}
}

func lastOfSiblings(steps []answers.Step) []bool {
	last := make([]bool, len(steps))
	var later []int // depths at which a sibling follows, shallowest first
	for i := len(steps) - 1; i >= 0; i-- {
		depth := steps[i].Depth
		for len(later) > 0 && later[len(later)-1] > depth {
			later = later[:len(later)-1]
		}
		last[i] = len(later) == 0 || later[len(later)-1] < depth
		if last[i] {
			later = append(later, depth)
		}
	}
	return last
}
