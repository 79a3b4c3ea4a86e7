package present

import (
	"strings"

	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/view"
)

// Headline is a decision in one line of a list: its title, and then in short what has happened to it since.
func Headline(title string, s model.Standing, u *answers.Updates) draw.Line {
	parts := []draw.Line{Title(title, s)}
	if u.Amended != nil {
		parts = append(parts, draw.Dim.Text("amended"))
	}
	if n := len(u.Comments) + u.OmittedComments; n > 0 {
		parts = append(parts, draw.Accent.Text(text.Count(n, "comment")))
	}
	return draw.Dotted(append(parts, Overwritten(u))...)
}

// Overwritten says in one line what a partly replaced decision lost, and to which decisions. It is empty for others.
func Overwritten(u *answers.Updates) draw.Line {
	var parts []draw.Line
	for _, c := range u.Overwritten {
		parts = append(parts, lostValue(c))
	}
	return draw.Dotted(parts...)
}

// lostValue gives a value as it is now, and the decision that set it.
func lostValue(c answers.LostValue) draw.Line {
	line := draw.Warn.Text(c.Label())
	if c.IsSetAgain() {
		return line.Add(draw.Dim, " "+text.SetAgain(c.Slot, c.Now, c.Now)+" by “"+c.OverwrittenBy.Title+"”")
	}
	if c.OverwrittenBy != nil {
		line = line.Add(draw.Dim, " changed by “"+c.OverwrittenBy.Title+"”,")
	}
	return line.Add(draw.Warn, " now ").Join(Value(c.Slot, c.Now, draw.Warn))
}

// Updates returns the lines that go under a decision's title where there is room for more than a Headline: what it
// lost, and who accepted, amended, rejected or retracted it.
func Updates(u *answers.Updates, width int) (lines []draw.Line) {
	for _, c := range u.Overwritten {
		lines = append(lines, draw.Labelled(draw.Faint.Text("╰ "), lostValue(c), width)...)
	}
	return append(lines, verdicts(u, width)...)
}

func verdicts(u *answers.Updates, width int) (lines []draw.Line) {
	if u.AcceptedBy != "" {
		lines = draw.Good.Text("accepted by ").Join(Author(u.AcceptedBy)).Wrap(width)
	}
	add := func(verb model.Verb, r *answers.Remark) {
		if r == nil {
			return
		}
		line := draw.Dotted(Verb(verb).Add(draw.Dim, " by ").Join(remarkByline(r)), draw.Plain.Text(r.Text))
		lines = append(lines, line.Wrap(width)...)
	}
	add(model.Amend, u.Amended)
	add(model.Reject, u.Rejected)
	add(model.Retract, u.Retracted)
	return lines
}

// Verb says what someone did to a decision, as in "Bo rejected …".
func Verb(verb model.Verb) draw.Line {
	switch verb {
	case model.Reject:
		return draw.Bad.Text("rejected")
	case model.Retract:
		return draw.Bad.Text("retracted")
	case model.Amend:
		return draw.Warn.Text("amended")
	default:
		return draw.Accent.Text("commented on")
	}
}

func remarkByline(r *answers.Remark) draw.Line {
	byline := draw.Dotted(Byline(answers.DecisionRef{Author: r.Author, When: r.When}), Origin(&model.Origin{Agent: r.Agent}))
	if r.AmendedBy != "" {
		byline = draw.Dotted(byline, draw.Dim.Text("amended by "+r.AmendedBy))
	}
	return byline
}

// Origin is the git branch, the commit and the agent of a decision, as far as they are known.
func Origin(o *model.Origin) draw.Line {
	if o == nil {
		return nil
	}
	var parts []draw.Line
	if o.Branch != "" {
		parts = append(parts, draw.Dim.Text("git branch ").Add(draw.Plain, o.Branch))
	}
	if o.Commit != "" {
		parts = append(parts, draw.Dim.Textf("commit %.7s", o.Commit))
	}
	if o.Agent != "" {
		parts = append(parts, draw.Dim.Text("agent ").Add(draw.Plain, o.Agent))
	}
	return draw.Dotted(parts...)
}

// Day is a decision's date. One that lies in the future is marked, since it cannot be true.
func Day(d *answers.Decision) draw.Line {
	if d.FutureDate {
		return draw.Warn.Text("in future")
	}
	return draw.Dim.Text(text.DayInWords(d.When))
}

// Comments writes a section with comments in full, if there are any. Opening one leads to its own page.
func Comments(t *view.Text, comments []answers.Remark, width int) {
	if len(comments) > 0 {
		t.Section("Comments")
	}
	for i := range comments {
		c := &comments[i]
		t.Link(view.Selection{Decision: c.ID}, draw.Labelled(draw.Accent.Text("» "), remarkByline(c), width)...)
		t.Add(draw.Hang(draw.Space(2), draw.Space(2), draw.Markdown(c.Text, min(width, ProseWidth)-2))...)
	}
}

// ShortComments returns comments with at most a number of lines for each. omitted counts earlier ones.
func ShortComments(comments []answers.Remark, omitted, width, linesEach int) (lines []draw.Line) {
	if omitted > 0 {
		lines = append(lines, draw.Dim.Text("» "+text.Count(omitted, "earlier comment")))
	}
	for _, c := range comments {
		said := Author(c.Author).Add(draw.Dim, ": ").Join(Unmarked(c.Text))
		lines = append(lines, draw.Head(draw.Labelled(draw.Accent.Text("» "), said, width), linesEach, width)...)
	}
	return lines
}

// LatestComments is a line for each of the last few comments.
func LatestComments(comments []answers.Remark, few, width int) []draw.Line {
	omitted := max(0, len(comments)-few)
	return ShortComments(comments[omitted:], omitted, width, 1)
}

// Fate says why an element's decisions are not in force, or may not be. It is empty if they are.
func Fate(e *answers.Element) draw.Line {
	names := func(successors []answers.ElementRef) string {
		all := make([]string, len(successors))
		for i, successor := range successors {
			all[i] = text.ElementName(successor)
		}
		return strings.Join(all, " and ")
	}
	switch {
	case len(e.DisputedSuccessors) > 0:
		return draw.Warn.Text(text.DisputedSuccessors(names(e.DisputedSuccessors)))
	case len(e.SupersededBy) > 0:
		return draw.Warn.Text("superseded by " + names(e.SupersededBy))
	}
	return draw.Warn.Text(e.NotInForce)
}

// Unmarked is the start of some Markdown as one line, without its markup.
func Unmarked(source string) (line draw.Line) {
	const width, lines = 400, 8
	for _, part := range draw.Excerpt(source, width, lines) {
		if part.Width() > 0 {
			line = line.Join(part).Join(draw.Space(1))
		}
	}
	return line
}
