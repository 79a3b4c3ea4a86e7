package view

import (
	"maps"
	"slices"

	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/text"
)

// changes prints values before and after, under the names of their elements.
func (p *Page) changes(margin int, changes []answers.Change) {
	var order []answers.ElementRef
	rows := map[model.ElementID][]row{}
	for _, c := range changes {
		if rows[c.Element.ID] == nil {
			order = append(order, c.Element)
		}
		rows[c.Element.ID] = append(rows[c.Element.ID], changeRow(c))
	}
	for _, e := range order {
		p.hang(indent(margin), elementName(e)...)
		p.table(margin+2, rows[e.ID])
	}
}

func changeRow(c answers.Change) row {
	sign, what := yellow.of("~"), line{plain(c.Before), dim.of(" → "), bold.of(c.After)}
	switch {
	case c.Before == c.After:
		sign, what = dim.of("="), line{value(c.Slot, c.After), dim.of(" (unchanged)")}
	case c.Before == "":
		sign, what = green.of("+"), line{bold.of(c.After)}
	case c.After == "":
		sign, what = red.of("-"), line{plain(c.Before), dim.of(" → " + text.ValueAfter(c))}
	}
	if c.Target != nil {
		what = line{plain(c.Target.String())}
		if c.After == "" {
			what = append(what, dim.of(" (link retired)"))
		}
	}
	var remark line
	switch {
	case c.IsSetAgain():
		remark = append(line{yellow.of(text.SetAgain(c.Slot, c.Now, shorten(c.Now, briefValueLength))), dim.of(", by ")}, cite(*c.OverwrittenBy)...)
	case c.OverwrittenBy != nil:
		remark = append(line{yellow.of("now "), value(c.Slot, c.Now), dim.of(", by ")}, cite(*c.OverwrittenBy)...)
	case c.By != nil:
		remark = cite(*c.By)
	}
	label := c.Label()
	if c.Target != nil {
		label = c.Key // the target has a column of its own
	}
	return row{{sign}, {plain(label)}, what, remark}
}

// Diff prints what changed between two times.
func Diff(p *Page, d answers.Diff) {
	period := "between " + text.Moment(d.From) + " and " + text.Moment(d.To)
	if len(d.Added)+len(d.Changes) == 0 {
		Say(p, "Nothing changed "+period+".")
		return
	}
	p.say(bold.of(text.Count(len(d.Changes), "change") + " " + period))
	if len(d.Added) > 0 {
		p.blank()
		p.hang(line{green.of("New: ")}, plain(names(d.Added)))
	}
	if len(d.Changes) > 0 {
		p.blank()
		p.changes(0, d.Changes)
	}
}

// Snapshot prints the graph as it stood.
func Snapshot(p *Page, s answers.Snapshot) {
	if len(s.Elements) == 0 {
		Say(p, "Nothing had been decided by "+text.Moment(s.At)+".")
		return
	}
	p.say(bold.of("As of "+text.Moment(s.At)), dim.of("  "+text.Count(len(s.Elements), "element")+", "+text.Count(len(s.Links), "link")))
	kinds, links := map[model.ElementID]string{}, map[model.ElementID][]answers.Link{}
	for _, e := range s.Elements {
		kinds[e.ID] = e.Kind
	}
	for _, l := range s.Links {
		links[l.FromID] = append(links[l.FromID],
			answers.Link{Dir: answers.Out, Kind: l.Kind, Neighbor: l.To, NeighborKind: kinds[l.ToID], NeighborID: l.ToID, NotInEffect: l.NotInEffect})
	}
	for _, e := range s.Elements {
		p.blank()
		p.say(elementName(e.ElementRef)...)
		p.table(2, append(propRows(e.Props), linkRows(links[e.ID])...))
	}
}

func propRows(props map[string]string) []row {
	var rows []row
	for _, key := range slices.Sorted(maps.Keys(props)) {
		rows = append(rows, cells(plain(key), bold.of(props[key])))
	}
	return rows
}
