package view

import (
	"slices"

	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/text"
)

// Shown prints a decision or an element on its own.
func Shown(p *Page, s answers.Shown) {
	if s.Decision != nil {
		p.decisionPage(s.Decision)
	} else {
		p.elementPage(s.Element)
	}
}

func (p *Page) decisionPage(d *answers.DecisionPage) {
	p.say(bold.of(d.Title))
	writer := d.Author
	if d.Actor != d.Author && d.Actor != d.AcceptedBy {
		writer += " (recorded by " + d.Actor + ")"
	}
	standing := line{badge(d.Standing)}
	if d.Rule {
		standing = append(standing, dim.of(" · a rule"))
	}
	p.say(append(standing, dim.of(" · "+text.DayInWords(d.When)+" · "+writer+" · "+text.Trust(d.Verified)))...)
	p.say(dim.of(string(d.ID)))
	p.origin(d.Origin)
	p.futureDate(0, &d.Decision)
	p.versionOfWords(d)
	p.verdicts(0, &d.Updates)
	if d.ReplacedBy != nil {
		p.say(append(line{yellow.of("replaced by ")}, cite(*d.ReplacedBy)...)...)
	}
	if d.Rationale != "" || len(d.Refs) > 0 {
		p.blank()
		p.prose(2, d.Rationale)
		p.refs(2, d.Refs)
	}
	if len(d.Changes) > 0 {
		if d.Proposal {
			p.heading("Proposed changes")
		} else {
			p.heading("Changes")
		}
		p.changes(2, d.Changes)
	}
	if !slices.ContainsFunc(d.Changes, func(c answers.Change) bool { return c.OverwrittenBy != nil }) {
		p.overwritten(2, d.Overwritten) // an element was closed, which no change above shows
	}
	if len(d.Moved) > 0 {
		p.heading("Moved since it was proposed")
		p.changes(2, d.Moved)
	}
	if d.Proposal {
		p.cited("Proposes to replace", d.Replaces)
	} else {
		p.cited("Replaces", d.Replaces)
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
	p.commentSection(d.Comments)
	if d.Proposal && d.Standing == model.Proposed {
		p.blank()
		p.howToReview(0, d.ID)
	}
}

// versionOfWords says whether an amended decision is shown with its new words or its first ones, and how to see the others.
func (p *Page) versionOfWords(d *answers.DecisionPage) {
	show := "precedent show " + text.ShortID(d.ID)
	switch {
	case d.Amended == nil:
	case d.Original:
		p.say(yellow.of("These are its first words. It was amended by "+speaker(d.Amended)+": "), command(show))
	default:
		p.say(dim.of("amended by "+speaker(d.Amended)+"; its first words: "), command(show+" --original"))
	}
}

// howToReview gives the commands that close a waiting proposal.
func (p *Page) howToReview(margin int, id model.DecisionID) {
	p.hang(indent(margin), plain("It changes nothing until someone accepts it:"))
	p.hang(indent(margin+2), command("precedent accept "+text.ShortID(id)))
	p.hang(indent(margin+2), command("precedent reject "+text.ShortID(id)+` --why "…"`))
}

// ToAccept prints the proposals that a person is asked about: their words, the values that have moved, and what they change.
func ToAccept(p *Page, proposals []answers.DecisionPage) {
	for i := range proposals {
		d := &proposals[i]
		p.say(cite(d.DecisionRef)...)
		p.prose(2, d.Rationale)
		p.refs(2, d.Refs)
		if len(d.Moved) > 0 {
			p.say(plain("It was proposed before these changes:"))
			p.changes(2, d.Moved)
		}
		if len(d.Changes) > 0 {
			p.say(plain("Accepting it makes these changes:"))
			p.changes(2, d.Changes)
		}
		p.blank()
	}
}

func (p *Page) cited(heading string, decisions []answers.DecisionRef) {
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

func (p *Page) elementPage(e *answers.Element) {
	p.say(append(elementName(e.ElementRef), dim.of("  "+text.Count(e.Decisions, "decision")+" · "+string(e.ID)))...)
	if len(e.Formerly) > 0 {
		p.say(dim.of("formerly " + names(e.Formerly)))
	}
	if len(e.SupersededBy) > 0 {
		p.say(yellow.of("superseded by " + names(e.SupersededBy)))
	} else if e.NotInForce != "" {
		p.say(yellow.of("not in force: it is " + e.NotInForce))
	}
	if len(e.DisputedSuccessors) > 0 {
		p.say(yellow.of(text.DisputedSuccessors(names(e.DisputedSuccessors))))
	}
	var rows []row
	for _, v := range e.Values {
		r := row{nil, {plain(v.KeyLabel())}, {bold.of(v.Value)}, {dim.of(text.ShortID(v.SetBy.ID))}, {plain(v.SetBy.Title)}}
		if v.Target != nil {
			r[2] = append(line{dim.of(text.Arrow(answers.Out) + " ")}, elementName(*v.Target)...)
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
	incoming := slices.DeleteFunc(slices.Clone(e.Links), func(l answers.Link) bool { return l.Dir != answers.In })
	if len(incoming) > 0 {
		p.heading("Linked from")
		p.table(2, linkRows(incoming[:min(len(incoming), maxListed)]))
	}
	if more := e.LinksIn - maxListed; more > 0 {
		p.hang(indent(2), dim.of("and "+text.Number(more)+" more: "), command("precedent graph "+text.Argument(e.ElementRef)+" --in --depth 1"))
	}
	p.commentSection(e.Comments)
	p.blank()
	for _, branch := range e.BranchesToSettle() {
		p.branchWarning(branch)
	}
	p.say(dim.of("For the reasons: "), command("precedent history "+text.Argument(e.ElementRef)))
}

func linkRows(links []answers.Link) []row {
	rows := make([]row, len(links))
	for i, l := range links {
		rows[i] = row{{plain(l.Label())}, {dim.of(text.Arrow(l.Dir) + " "), plain(text.Neighbour(l).String())}}
	}
	return rows
}
