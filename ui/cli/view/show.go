package view

import (
	"slices"

	"precedent/app"
	"precedent/ui/text"
)

// Shown prints a decision or an element on its own.
func Shown(p *Page, s app.Shown) {
	if s.Decision != nil {
		p.decisionPage(s.Decision)
	} else {
		p.elementPage(s.Element)
	}
}

func (p *Page) decisionPage(d *app.DecisionPage) {
	p.say(bold.of(d.Title))
	writer := d.Author
	if d.Actor != d.Author {
		writer += " (recorded by " + d.Actor + ")"
	}
	p.say(badge(d.Standing), dim.of(" · "+text.DayInWords(d.When)+" · "+writer+" · "+text.Trust(d.Verified)+" · "+string(d.ID)))
	if d.Rationale != "" || len(d.Refs) > 0 {
		p.blank()
		p.prose(2, d.Rationale)
		p.refs(2, d.Refs)
	}
	if len(d.Changes) > 0 {
		p.heading("Changes")
		p.changes(2, d.Changes)
	}
	if len(d.Standings) > 0 {
		p.heading("Standing")
		rows := make([]row, len(d.Standings))
		for i, s := range d.Standings {
			rows[i] = row{{badge(s.Standing)}, elementName(s.ElementRef)}
		}
		p.table(2, rows)
	}
	p.cited("Follows", d.Follows)
	p.cited("Followed by", d.FollowedBy)
}

func (p *Page) cited(heading string, decisions []app.DecisionRef) {
	if len(decisions) == 0 {
		return
	}
	p.heading(heading)
	rows := make([]row, len(decisions))
	for i, d := range decisions {
		rows[i] = cells(dim.of(text.ShortID(d.ID)), plain(text.DayInWords(d.When)), plain(d.Title), dim.of(d.Author))
	}
	p.table(2, rows)
}

func (p *Page) elementPage(e *app.Element) {
	p.say(append(elementName(e.ElementRef), dim.of("  "+text.Count(e.Decisions, "decision")+" · "+string(e.ID)))...)
	if len(e.Formerly) > 0 {
		p.say(dim.of("formerly " + names(e.Formerly)))
	}
	var rows []row
	for _, v := range e.Values {
		r := row{nil, {plain(v.Key)}, {bold.of(v.Value)}, {dim.of(text.ShortID(v.SetBy.ID))}, {plain(v.SetBy.Title)}}
		if v.Target != nil {
			r[2] = append(line{dim.of(text.Arrow(app.Out) + " ")}, elementName(*v.Target)...)
		}
		if v.Disputed {
			r[0], r[2] = line{yellow.of("!")}, append(r[2], yellow.of(" (disputed)"))
		}
		rows = append(rows, r)
	}
	if len(rows) > 0 {
		p.heading("Values, and the decisions that set them")
		p.table(2, rows)
	}
	incoming := slices.DeleteFunc(slices.Clone(e.Links), func(l app.Link) bool { return l.Dir != app.In })
	if len(incoming) > 0 {
		p.heading("Linked from")
		p.table(2, linkRows(incoming[:min(len(incoming), maxListed)]))
	}
	if more := e.LinksIn - maxListed; more > 0 {
		p.hang(indent(2), dim.of("and "+text.Number(more)+" more: "), command("precedent graph "+argument(e.ElementRef)+" --in --depth 1"))
	}
	p.blank()
	for _, branch := range e.Branches {
		p.branchWarning(branch)
	}
	p.say(dim.of("For the reasons: "), command("precedent history "+argument(e.ElementRef)))
}

func linkRows(links []app.Link) []row {
	rows := make([]row, len(links))
	for i, l := range links {
		rows[i] = row{{plain(l.Kind)}, {dim.of(text.Arrow(l.Dir) + " "), plain(text.Neighbour(l).String())}}
	}
	return rows
}
