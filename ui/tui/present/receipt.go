package present

import (
	"strings"

	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/view"
)

// Effects writes what a write will do to the log, from its dry run.
func Effects(t *view.Text, d *answers.Recorded, width int) {
	if sentence := kindOfWrite(d); sentence != "" {
		t.Add(draw.Dim.Text(sentence).Wrap(width)...)
	}
	if len(d.Changes) > 0 {
		t.Section("Before and after")
		Changes(t, d.Changes, width)
	}
	if len(d.Undone) > 0 {
		t.Section("Undoes")
		Changes(t, d.Undone, width)
	}
	overtaken(t, d, width)
	Decisions(t, "Follows", d.OnlyFollows(), width)
}

func kindOfWrite(d *answers.Recorded) string {
	switch {
	case d.Verb == model.Amend:
		return "Its id, date, author and standing stay. The log keeps the original words."
	case d.Verb == model.Reject:
		return "It will be rejected, and listed among the dead ends."
	case d.Verb == model.Retract:
		return "It will be retracted and its values put back. The history still shows that it happened."
	case d.Verb == model.Comment:
		return "A comment: it changes nothing."
	case d.Proposed:
		return "A proposal: it changes nothing until someone accepts it."
	case d.Rule:
		return "A rule: it is in force until something replaces it."
	case d.Note && len(d.Changes) == 0:
		return "A note: it changes no value."
	}
	return ""
}

func overtaken(t *view.Text, d *answers.Recorded, width int) {
	if len(d.Overtakes) == 0 {
		return
	}
	if d.Proposed {
		t.Section("Would overtake")
	} else {
		t.Section("Overtakes")
	}
	for _, o := range d.Overtakes {
		title := draw.Dotted(draw.Plain.Text(o.Title), Author(o.Author), draw.Dim.Text("will be ").Join(Standing(o.Standing)))
		t.Add(draw.Labelled(Mark(o.Standing).Join(draw.Space(1)), title, width)...)
		changeRows(t, o.Changes, width)
		var kept []string
		for _, c := range o.Kept {
			kept = append(kept, c.Label()+": "+text.Value(c.Slot, c.After))
		}
		if len(kept) > 0 {
			t.Add(draw.Labelled(draw.Dim.Text("  stays  "), draw.Plain.Text(strings.Join(kept, ", ")), width)...)
		}
	}
	if d.MoreOvertaken > 0 {
		t.Add(draw.Dim.Text("and " + text.Number(d.MoreOvertaken) + " more"))
	}
}

// Done is the short message that follows a write.
func Done(d *answers.Recorded) string {
	word := "Recorded"
	switch {
	case d.Retry && len(d.AddedRefs) > 0:
		word = "Already recorded, and refs added"
	case d.Retry:
		word = "Already recorded"
	case d.Verb == model.Comment:
		return "Comment recorded"
	case d.Verb == model.Amend:
		word = "Amended"
	case d.Verb == model.Reject:
		word = "Rejected"
	case d.Verb == model.Retract:
		word = "Retracted"
	case d.Proposed:
		return "Proposed: " + d.Title
	}
	if n := len(d.Overtakes) + d.MoreOvertaken; n > 0 {
		return word + ": " + d.Title + " (overtakes " + text.Count(n, "decision") + ")"
	}
	return word + ": " + d.Title
}

// Outcome is Done for a write of any number of decisions.
func Outcome(r *answers.Receipt) string {
	switch n := len(r.Decisions); {
	case n == 0:
		return "There was nothing to change"
	case n == 1:
		return Done(&r.Decisions[0])
	case r.Decisions[0].Proposed:
		return "Proposed " + text.Count(n, "change")
	default:
		return "Recorded " + text.Count(n, "change")
	}
}
