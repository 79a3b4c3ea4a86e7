package form

import (
	"reflect"
	"slices"

	"precedent/app/answers"
	"precedent/ui/text"
)

// forecast is what the user says yes to: the dry run of a write, and the decision that the write is about.
type forecast struct {
	receipt answers.Receipt
	// decision is nil if the write is about no earlier decision.
	decision *answers.DecisionPage
}

// changeSince says in a sentence how a forecast differs from an earlier one, or returns "" if a yes to one is a yes
// to the other. An earlier forecast that has no dry run is compared by its decision alone.
func (f *forecast) changeSince(earlier *forecast) string {
	now, before := f.decision, earlier.decision
	if now != nil && before != nil {
		switch {
		case now.Title != before.Title:
			return "The words changed while you were reading. The title was “" + before.Title + "”."
		case !sameWords(now, before):
			return "The words changed while you were reading: the rationale or the refs were amended."
		case now.Standing != before.Standing:
			return "It went from " + text.Standing(before.Standing).Word + " to " + text.Standing(now.Standing).Word + " while you were reading."
		case !reflect.DeepEqual(now.Moved, before.Moved):
			return "A value moved while you were reading."
		}
	}
	if earlier.receipt.DryRun && !reflect.DeepEqual(effects(f.receipt), effects(earlier.receipt)) {
		return "What this would do changed while you were reading."
	}
	return ""
}

func sameWords(a, b *answers.DecisionPage) bool {
	return a.Title == b.Title && a.Rationale == b.Rationale && slices.Equal(a.Refs, b.Refs)
}

// effects is a receipt without the events' place in the log, which any other write moves.
func effects(r answers.Receipt) answers.Receipt {
	r.Decisions = slices.Clone(r.Decisions)
	for i := range r.Decisions {
		d := &r.Decisions[i]
		d.ID, d.EventHash, d.Lamport, d.Supersedes = "", "", 0, nil
	}
	return r
}
