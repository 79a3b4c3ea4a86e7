package present

import (
	"slices"

	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/view"
)

// ProseWidth is the longest line of prose that is easy to read.
const ProseWidth = 96

// Decision writes a decision's page.
func Decision(t *view.Text, d *answers.DecisionPage, width int) {
	t.Add(draw.Bold.Text(d.Title).Wrap(width)...)
	writer := draw.Warn.Text(text.Trust(false))
	if d.Verified {
		writer = draw.Good.Text("✓ ").Add(draw.Dim, text.Trust(true))
	}
	var recorder draw.Line
	if d.Actor != d.Author {
		recorder = draw.Dim.Text("recorded by " + d.Actor)
	}
	standing := Mark(d.Standing).Add(draw.Plain, " ").Join(Standing(d.Standing))
	if d.Rule {
		standing = draw.Dotted(standing, draw.Dim.Text("a rule"))
	}
	t.Add(draw.Dotted(standing, Byline(d.DecisionRef), recorder, writer).Wrap(width)...)
	if origin := Origin(d.Origin); origin.Width() > 0 {
		t.Add(origin.Wrap(width)...)
	}
	if d.FutureDate {
		t.Add(Warning("Its date is in the future. The clock of its writer may be wrong.", width)...)
	}
	if d.Original {
		t.Add(Warning("These are the original words, from before it was amended.", width)...)
	}
	if d.Standing == model.Proposed && !d.Proposal {
		t.Add(draw.Dim.Text("It is proposed by its element's status. To decide on it, set that status to accepted or rejected.").Wrap(width)...)
	}
	t.Add(Updates(&d.Updates, width)...)
	if by := d.ReplacedBy; by != nil {
		t.Link(view.Selection{Decision: by.ID}, draw.Dotted(draw.Warn.Text("replaced by ").Add(draw.Plain, by.Title), Byline(*by)).Wrap(width)...)
	}
	if d.Proposal { // a reviewer sees what is at stake before a rationale that may be long
		changesByElement(t, "Would change", d, width)
		Moved(t, d, width)
		Decisions(t, "Would replace", d.Replaces, width)
		Rationale(t, d.Rationale, d.Refs, width)
		Comments(t, d.Comments, width)
		return
	}
	Rationale(t, d.Rationale, d.Refs, width)
	changesByElement(t, "Changes", d, width)
	Decisions(t, "Replaces", d.Replaces, width)
	Comments(t, d.Comments, width)
	Decisions(t, "Follows", d.Follows, width)
	Decisions(t, "Followed by", d.FollowedBy, width)
}

// Moved writes the values that have changed since a proposal was made, if any have.
func Moved(t *view.Text, d *answers.DecisionPage, width int) {
	if len(d.Moved) > 0 && (d.Acceptable || !d.Proposal) {
		t.Add(nil)
		t.Add(Warning("These values have moved since it was proposed.", width)...)
		Changes(t, d.Moved, width)
	}
}

// Waits reports whether a decision is a proposal that nobody has accepted or rejected yet.
func Waits(d *answers.Decision) bool { return d.Proposal && d.Standing == model.Proposed }

// Warning is a sentence that the user should not miss.
func Warning(sentence string, width int) []draw.Line {
	return draw.Labelled((draw.Warn | draw.Bold).Text("! "), draw.Warn.Text(sentence), width)
}

func changesByElement(t *view.Text, title string, d *answers.DecisionPage, width int) {
	if len(d.Changes) == 0 {
		title = "About"
	}
	if len(d.Standings) > 0 {
		t.Section(title)
	}
	for _, s := range d.Standings {
		var standing draw.Line
		if s.Standing == model.Note && d.Standing != model.Note {
			standing = draw.Dim.Text("mention")
		} else if s.Standing != d.Standing { // a bare standing would read as the element's own
			standing = draw.Dim.Text("the decision is ").Join(Standing(s.Standing)).Add(draw.Dim, " here")
		}
		t.Link(view.Selection{Element: s.ElementRef}, draw.Dotted(Element(s.ElementRef, draw.Bold), standing))
		var own []answers.Change
		for _, change := range d.Changes {
			if change.Element.ID == s.ID {
				own = append(own, change)
			}
		}
		changeRows(t, own, width)
	}
}

// Rationale writes the reason for a decision, and its references.
func Rationale(t *view.Text, why string, refs []model.Ref, width int) {
	if why != "" {
		t.Add(nil)
		t.Markdown(why, min(width, ProseWidth))
	}
	for i, ref := range refs {
		if i == 0 {
			t.Add(nil)
		}
		t.Add(Ref(ref).Wrap(width)...)
	}
}

// Decisions writes a section that lists decisions, if there are any.
func Decisions(t *view.Text, title string, refs []answers.DecisionRef, width int) {
	if len(refs) > 0 {
		t.Section(title)
	}
	for _, ref := range refs {
		lines := []draw.Line{draw.Dotted(draw.Plain.Text(ref.Title), Byline(ref))}
		if lines[0].Width() > width {
			lines = append(draw.Plain.Text(ref.Title).Wrap(width), draw.Space(2).Join(Byline(ref)))
		}
		t.Link(view.Selection{Decision: ref.ID}, lines...)
	}
}

// Changes writes changes under the names of their elements.
func Changes(t *view.Text, changes []answers.Change, width int) {
	for len(changes) > 0 {
		element, n := changes[0].Element, 1
		for n < len(changes) && changes[n].Element.ID == element.ID {
			n++
		}
		t.Link(view.Selection{Element: element}, Element(element, draw.Bold))
		changeRows(t, changes[:n], width)
		changes = changes[n:]
	}
}

// changeRows writes each change as before and after, in full, with what made or overwrote it.
func changeRows(t *view.Text, changes []answers.Change, width int) {
	keyWidth := 0
	for _, c := range changes {
		keyWidth = max(keyWidth, min(changeKey(c).Width(), width/3))
	}
	for _, c := range changes {
		sign, what := change(c)
		label := draw.Space(2).Join(sign).Join(changeKey(c).Fit(keyWidth)).Join(draw.Space(2))
		lines := draw.Labelled(label, what, width)
		if c.By == nil {
			t.Add(lines...)
		} else if by := draw.Dim.Text(c.By.Title + " · " + text.DayInWords(c.By.When)); len(lines) == 1 && lines[0].Width()+by.Width() < width {
			t.Link(view.Selection{Decision: c.By.ID}, draw.Spread(width, lines[0], by))
		} else {
			t.Link(view.Selection{Decision: c.By.ID}, append(lines, draw.Space(label.Width()).Join(by))...)
		}
		if by := c.OverwrittenBy; by != nil {
			now := draw.Warn.Text("now ").Join(Value(c.Slot, c.Now, draw.Warn)).Add(draw.Dim, ", set by ").Add(draw.Plain, by.Title)
			if c.IsSetAgain() {
				now = draw.Warn.Text(text.SetAgain(c.Slot, c.Now, c.Now)).Add(draw.Dim, ", by ").Add(draw.Plain, by.Title)
			}
			t.Link(view.Selection{Decision: by.ID}, draw.Labelled(draw.Space(4).Add(draw.Faint, "╰ "), now, width)...)
		}
	}
}

// changeKey names the value that changes. For a link that is its kind, since the target is shown as the value.
func changeKey(c answers.Change) draw.Line {
	if c.IsLink() {
		return draw.Plain.Text(c.Key)
	}
	return draw.Plain.Text(c.Label())
}

func change(c answers.Change) (sign, what draw.Line) {
	before, after := c.Before, c.After
	if c.Target != nil {
		before, after = c.Target.String(), c.Target.String()
	}
	switch {
	case c.Before == c.After && c.After == "" && c.Target == nil:
		return draw.Dim.Text("= "), draw.Dim.Text("stays unset")
	case c.Before == c.After && c.After == "":
		return draw.Dim.Text("= "), draw.Dim.Text(after + " stays unlinked")
	case c.Before == c.After:
		return draw.Dim.Text("= "), draw.Plain.Text(after).Add(draw.Dim, " (unchanged)")
	case c.Before == "":
		return draw.Good.Text("+ "), draw.Good.Text(after)
	case c.After == "" && c.Decision != nil:
		return draw.Bad.Text("- "), draw.Plain.Text(before).Add(draw.Dim, " → ").Add(draw.Bad, text.ValueAfter(c))
	case c.After == "":
		return draw.Bad.Text("- "), (draw.Bad | draw.Strike).Text(before)
	}
	return draw.Warn.Text("~ "), draw.Bad.Text(before).Add(draw.Dim, " → ").Add(draw.Good, after)
}

// Values writes what an element holds, and the links that come in to it.
func Values(t *view.Text, e *answers.Element, width int) {
	var rows [][]draw.Line
	for _, v := range WorthShowing(e.Values) {
		rows = append(rows, ValueCells(v))
	}
	for _, link := range e.Links {
		if link.Dir == answers.In {
			rows = append(rows, []draw.Line{draw.Dim.Text(link.Label()), draw.Dim.Text(text.Arrow(answers.In) + " ").Join(Element(text.Neighbour(link), draw.Plain))})
		}
	}
	t.Add(draw.Table(width, rows)...)
}

// ValueCells is a value's key and what it holds.
func ValueCells(v answers.Value) []draw.Line {
	held := (draw.Hue(2) | draw.Bold).Text(v.Value)
	if v.Target != nil {
		held = draw.Dim.Text(text.Arrow(answers.Out)+" ").Add(Tint(v.Target.Kind), text.ElementName(*v.Target))
	}
	if v.Disputed {
		held = (draw.Warn | draw.Bold).Text("! ").Join(held)
	}
	return []draw.Line{draw.Plain.Text(v.KeyLabel()), held}
}

// WorthShowing leaves out the digest by which an import recognises a record's text, which means nothing to a reader.
func WorthShowing(values []answers.Value) []answers.Value {
	return slices.DeleteFunc(slices.Clone(values), func(v answers.Value) bool { return v.ValueKey == model.RevisionKey && !v.Disputed })
}
