package view

import (
	"slices"
	"strconv"
	"strings"

	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/draw"
	"precedent/ui/text"
)

// beside pads a label to the width of the column of badges, so that what follows it lines up.
func beside(margin int, label span) line {
	return slices.Concat(indent(margin), line{label}, indent(max(standingWidth-line{label}.width(), draw.Gutter)))
}

func byline(d answers.DecisionRef) span {
	parts := slices.DeleteFunc([]string{text.DayInWords(d.When), d.Author, text.ShortID(d.ID)}, func(s string) bool { return s == "" })
	return dim.of(strings.Join(parts, " · "))
}

// cite names a decision by its title and short id.
func cite(d answers.DecisionRef) line { return line{plain(d.Title), dim.of(" " + text.ShortID(d.ID))} }

// decision prints a decision in a list, with its reason.
func (p *Page) decision(margin int, d *answers.Decision) {
	label, title := badge(d.Standing), bold.of(d.Title)
	if text.Standing(d.Standing).Faded || d.Mention {
		title.style = normal
	}
	if d.Mention {
		label = dim.of("· mention")
	}
	p.hang(beside(margin, label), title)
	margin += standingWidth
	p.hang(indent(margin), byline(d.DecisionRef), briefOrigin(d))
	p.futureDate(margin, d)
	p.prose(margin, d.Rationale)
	p.refs(margin, d.Refs)
	p.updates(margin, d.ID, &d.Updates)
}

// briefDecision prints a decision with only the summary of its reason, so that it does not fill the page.
func (p *Page) briefDecision(d answers.Decision) {
	const margin = 2
	summary := d.Summarize()
	d.Rationale = summary.Text
	d.Refs = slices.DeleteFunc(slices.Clone(d.Refs), func(ref model.Ref) bool { return ref.System == answers.EditedRef })
	p.decision(margin, &d)
	if summary.Partial {
		p.hang(indent(margin+standingWidth), dim.of("the rest: "), command("precedent show "+text.ShortID(d.ID)))
	}
}

func (p *Page) refs(margin int, refs []model.Ref) {
	for _, ref := range refs {
		lead := indent(margin)
		if ref.System != "" {
			lead = append(lead, dim.of(ref.System+" "))
		}
		p.hang(lead, command(ref.URL))
	}
}

// History prints the decisions on an element, oldest first, and warns of its open branches.
func History(p *Page, h answers.History, branches []answers.ElementRef) {
	p.say(append(elementName(h.ElementRef), dim.of("  "+text.Count(h.Total, "decision")+", oldest first"))...)
	p.leftOut(h.Total-len(h.Decisions), "earlier decision", "--limit 0")
	notes := false
	for i := range h.Decisions {
		p.blank()
		p.decision(0, &h.Decisions[i])
		notes = notes || h.Decisions[i].Standing == model.Note && !h.Decisions[i].Mention
	}
	p.commentSection(h.Comments)
	if notes {
		p.blank()
		p.say(badge(model.Note), dim.of(" marks a dead end or a remark: it changed nothing."))
	}
	for _, e := range branches {
		p.blank()
		p.branchWarning(e)
	}
}

// Log prints decisions, one to a row.
func Log(p *Page, l answers.Log) {
	if l.Total == 0 {
		Say(p, "No decisions found.")
		return
	}
	rows := make([]row, len(l.Decisions))
	for i, d := range l.Decisions {
		rows[i] = cells(dim.of(text.ShortID(d.ID)), plain(text.DayInWords(d.When)), badge(d.Standing), plain(d.Title), dim.of(d.Author))
	}
	p.tableWithDetails(0, rows, func(i int) {
		d := &l.Decisions[i]
		p.futureDate(standingWidth, d)
		p.overwritten(standingWidth, d.Overwritten)
		p.amendment(standingWidth, d.Amended)
		p.verdicts(standingWidth, &d.Updates)
	})
	p.moreDecisions(l.Total-len(l.Decisions), l.AtLeast, "--limit 0")
}

// Results prints the hits of a search, best first, with the matches marked.
func Results(p *Page, r answers.Results) {
	p.doubts(r.Confidence, len(r.Hits) > 0)
	if len(r.Hits) == 0 {
		Say(p, "Try other words, or `precedent log` to see what is recorded.")
		return
	}
	for i, hit := range r.Hits {
		if i > 0 {
			p.blank()
		}
		if hit.Standing == "" {
			p.hang(beside(0, dim.of("▪ element")), append(line{dim.of(hit.Extra + ":")}, highlight(&r, bold, hit.Name)...)...)
			continue
		}
		p.hang(beside(0, badge(hit.Standing)), highlight(&r, bold, hit.Name)...)
		about := line{byline(answers.DecisionRef{ID: model.DecisionID(hit.ID), Author: hit.Author, When: hit.When})}
		if len(hit.Elements) > 0 {
			about = append(about, dim.of(" · on "+strings.Join(hit.Elements, ", ")))
		}
		p.hang(indent(standingWidth), about...)
		summary := hit.Summarize()
		for _, part := range []string{summary.Text, r.MatchingPart(&hit, summary)} {
			if part != "" {
				p.hang(indent(standingWidth), highlight(&r, normal, part)...)
			}
		}
		if summary.File != "" {
			p.hang(indent(standingWidth), dim.of("file "), command(summary.File))
		}
		p.updates(standingWidth, model.DecisionID(hit.ID), &r.Hits[i].Updates)
	}
	p.moreDecisions(r.Unlisted(), r.AtLeast, "--limit "+strconv.Itoa(2*len(r.Hits)))
}

// doubts prints why the answer to a query may not be what was asked for. found says whether a list follows.
func (p *Page) doubts(c answers.Confidence, found bool) {
	if doubts := text.Doubts(c, found); len(doubts) > 0 {
		p.say(yellow.of(strings.Join(doubts, " ")))
		if found {
			p.blank()
		}
	}
}

func highlight(r *answers.Results, rest style, s string) line {
	var l line
	at := 0
	for _, match := range r.Highlights(s) {
		if match[0] >= at {
			l, at = append(l, rest.of(s[at:match[0]]), matched.of(s[match[0]:match[1]])), match[1]
		}
	}
	return append(l, rest.of(s[at:]))
}
