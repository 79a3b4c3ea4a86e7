package export

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"iter"
	"strings"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/text"
)

// The most that one page shows. Git hosts stop rendering long files and large diagrams.
const (
	maxRows         = 500
	maxDiagramLinks = 30
	maxDiagramNodes = 60
)

func writePages(ctx context.Context, g app.Whole, dir string, result *Result) error {
	out, err := openFolder(dir, result)
	if err != nil {
		return err
	}
	defer out.close()
	index := newIndex(out)
	err = g.EachElement(func(e *answers.Element, history iter.Seq[*answers.Decision]) error {
		result.Elements++
		err := putElement(out, e, history, index.inForce.addDecision)
		index.addElement(e)
		return cmp.Or(ctx.Err(), err)
	})
	if err != nil {
		return err
	}
	err = g.EachDecisionByDate(func(d *answers.ExportedDecision) error {
		result.Decisions++
		index.addDecision(d)
		return cmp.Or(ctx.Err(), out.put(decisionPath(d.DecisionRef), decisionPage(d)))
	})
	if err != nil {
		return err
	}
	if err := index.finish(); err != nil {
		return err
	}
	return out.sweep()
}

// decisionRow is a decision in a table. effect may be nil.
func (l level) decisionRow(d *answers.Decision, effect *answers.Effect) string {
	stands := text.Standing(d.Standing).Word
	if d.Mention {
		stands = "mention"
	} else if changed := sinceChanged(d); changed != "" {
		stands += ". " + changed
	}
	if effect != nil && d.HasHiddenEffect() {
		for _, list := range effectLists(d, *effect) {
			if len(list.items) > 0 {
				stands += ". " + labelled(list.label, list.items)
			}
		}
	}
	title := l.decision(d.DecisionRef)
	if d.Amended != nil {
		title += " *(amended)*"
	}
	return tableRow(text.Day(d.When), title, stands, Markdown(d.Author))
}

func decisionColumns() []string { return []string{"Date", "Decision", "Standing", "Author"} }

type page struct{ bytes.Buffer }

func (p *page) paragraph(parts ...string) {
	if text := strings.Join(parts, ""); text != "" {
		if p.Len() > 0 {
			p.WriteByte('\n')
		}
		p.WriteString(text + "\n")
	}
}

// table leaves out a table with no rows, and its heading. With no columns, each row is a block of its own.
func (p *page) table(heading string, columns, rows []string) {
	if len(rows) > 0 && len(columns) == 0 {
		p.paragraph(heading)
		p.paragraph(strings.Join(rows, "\n\n"))
	} else if len(rows) > 0 {
		p.paragraph(heading)
		p.paragraph(tableRow(columns...), "\n", tableRule(len(columns)), "\n", strings.Join(rows, "\n"))
	}
}

func (p *page) diagram(draw func(canvas)) {
	var source strings.Builder
	c := &mermaid{w: &source}
	c.begin()
	draw(c)
	c.end()
	p.paragraph("```mermaid\n", source.String(), "```")
}

// putElement writes an element's page. It also shows each decision of the history to visit.
func putElement(out *folder, e *answers.Element, history iter.Seq[*answers.Decision], visit func(*answers.Decision)) error {
	var p page
	p.paragraph("# ", Markdown(e.String()))
	p.paragraph(below.index())
	if len(e.Branches) > 0 {
		p.paragraph("> **Open branch.** Teammates decided on this without seeing each other's decisions, and nobody has settled it yet.")
	}
	for _, successor := range e.DisputedSuccessors {
		p.paragraph("> **Disputed.** An open branch on ", below.element(successor), " disputes whether it supersedes this.")
	}
	for _, former := range e.Formerly {
		p.paragraph("Formerly ", Markdown(former.String()), ".")
	}
	if len(e.Links) > 0 {
		p.diagram(func(c canvas) { drawNeighbours(c, e) })
	}
	name := elementPath(e.ElementRef)
	part := func(suffix, title string, columns ...string) *list {
		return &list{out: out, name: strings.TrimSuffix(name, ".md") + "-" + suffix, back: below.element(e.ElementRef), title: title, columns: columns}
	}
	values, incoming := part("values", "Values", "Key", "Value", "Set by", "Date"), part("links", "Linked from", "Element", "Link")
	decisions := part("history", "History, newest first", decisionColumns()...)
	decisions.lastFirst = true
	for _, v := range e.Values {
		label, value := v.Key, Markdown(v.Value)
		if v.Target != nil {
			label, value = v.Key+" "+v.Target.String(), below.element(*v.Target)
		}
		if v.Disputed {
			value += " **(disputed)**"
		}
		values.add(linkText(clip(label)), tableRow(Markdown(v.KeyLabel()), value, below.decision(v.SetBy), text.Day(v.SetBy.When)))
	}
	for _, l := range e.Links {
		if l.Dir == answers.In {
			incoming.add(linkText(clip(text.Neighbour(l).String())), tableRow(below.element(text.Neighbour(l)), Markdown(l.Label())))
		}
	}
	for d := range history {
		visit(d)
		decisions.add(text.Day(d.When), below.decisionRow(d, nil))
	}
	if err := cmp.Or(values.finish(&p), incoming.finish(&p), decisions.finish(&p)); err != nil {
		return err
	}
	return out.put(name, p.Bytes())
}

func drawNeighbours(c canvas, e *answers.Element) {
	shown := e.Links[:min(len(e.Links), maxDiagramLinks)]
	c.node(e.ID, nodeLabel(e.ElementRef, len(e.Links)-len(shown)))
	drawn := map[model.ElementID]bool{e.ID: true}
	for _, l := range shown {
		if !drawn[l.NeighborID] {
			drawn[l.NeighborID] = true
			c.node(l.NeighborID, nodeLabel(text.Neighbour(l), 0))
		}
		if l.Dir == answers.Out {
			c.edge(e.ID, l.NeighborID, clip(l.Label()))
		} else if l.NeighborID != e.ID {
			c.edge(l.NeighborID, e.ID, clip(l.Label()))
		}
	}
}

func decisionPage(exported *answers.ExportedDecision) []byte {
	d := &exported.Decision
	var p page
	p.paragraph("# ", Markdown(d.Title))
	p.paragraph(below.index())
	facts := []string{"- Standing: **" + text.Standing(d.Standing).Word + "**"}
	fact := func(label, value string) {
		if value != "" {
			facts = append(facts, fmt.Sprintf("- %s: %s", label, value))
		}
	}
	for _, since := range []string{sinceChanged(d), rejection(d)} {
		if since != "" {
			facts = append(facts, "- "+since)
		}
	}
	fact("Date", text.Day(d.When))
	fact("Author", Markdown(d.Author))
	fact("Amended", Markdown(amendment(d)))
	var elements []string
	for _, e := range d.Elements {
		elements = append(elements, below.element(e))
	}
	fact("On", strings.Join(elements, ", "))
	facts = append(facts, effectFacts(exported)...)
	for _, ref := range d.Refs {
		fact("Ref", strings.TrimSpace(Markdown(ref.System)+" "+addressLink(ref.URL)))
	}
	fact("Id", "`"+string(d.ID)+"`")
	p.paragraph(strings.Join(facts, "\n"))
	if why := prose(d.Rationale); why != "" {
		p.paragraph("## Why")
		p.paragraph(why)
	}
	return p.Bytes()
}

// effectFacts lists all of a decision's effect. Without one, it gives the names of the values that the decision wrote.
func effectFacts(d *answers.ExportedDecision) (facts []string) {
	if d.Effect != nil {
		for _, list := range effectLists(&d.Decision, *d.Effect) {
			if len(list.items) == 1 {
				facts = append(facts, "- "+list.label+" "+list.items[0])
			} else if len(list.items) > 1 {
				facts = append(facts, "- "+list.label+"\n  - "+strings.Join(list.items, "\n  - "))
			}
		}
	}
	if len(facts) == 0 && d.Summary != "" {
		return []string{"- Changes: " + Markdown(d.Summary)}
	}
	return facts
}
