package view

import (
	"slices"
	"strings"

	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/text"
)

// maxListed bounds lists that may be of any length, as for a large batch. JSON has them whole.
const maxListed = 20

const dryRunNotice = "This was a dry run: nothing was written."

// action is what a write did to a decision, in the two forms that a receipt needs.
type action struct{ present, past string }

var (
	recording = action{"record", "recorded"}
	proposing = action{"propose", "proposed"}
	accepting = action{"accept", "accepted"}

	statements = map[model.Verb]action{
		model.Comment: recording, model.Reject: {"reject", "rejected"}, model.Amend: {"amend", "amended"}, model.Retract: {"retract", "retracted"},
	}
)

// Receipt prints what a write did, or would do.
func Receipt(p *Page, r answers.Receipt) { p.receipt(r, recording) }

// Acceptance is the Receipt of accept.
func Acceptance(p *Page, r answers.Receipt) { p.receipt(r, accepting) }

// receipt prints a receipt. usual is its word for a decision that is no proposal, and no statement about another.
func (p *Page) receipt(r answers.Receipt, usual action) {
	shown := r.Decisions[:min(len(r.Decisions), maxListed)]
	for i := range shown {
		p.recorded(&shown[i], usual, r.DryRun)
	}
	total, retries := 0, 0
	for i := range r.Decisions {
		if d := &r.Decisions[i]; d.Verb != model.Comment { // which only gives the reason for an acceptance
			if total++; d.Retry {
				retries++
			}
		}
	}
	if total > 1 {
		p.say(bold.of(text.Count(total, "decision")), plain(": "+text.Number(total-retries)+" new, "+text.Number(retries)+" already "+usual.past+"."))
	}
	p.newElements(r.NewElements)
	if r.Review != "" {
		p.hang(indent(2), cyan.of("This is only a proposal, because "+r.Review+"."))
	}
	if len(shown) == 1 && shown[0].Proposed && shown[0].Standing == model.Proposed && !r.DryRun {
		p.howToReview(2, shown[0].ID)
	}
	for _, warning := range r.Warnings[:min(len(r.Warnings), maxListed)] {
		Warning(p, warning)
	}
	p.leftOut(len(r.Warnings)-maxListed, "more warning", "--json")
	for _, e := range r.OpenBranches[:min(len(r.OpenBranches), maxListed)] { // each has its warning above
		p.hang(indent(2), resolveCommand(e)...)
	}
	if r.DryRun {
		p.say(dim.of(dryRunNotice))
	}
}

// headline says what became of one decision, and what kind it is.
func (p *Page) headline(d *answers.Recorded, did action, dryRun bool) {
	if statement, ok := statements[d.Verb]; ok {
		did = statement
	} else if d.Proposed {
		did = proposing
	}
	verb := green.of("✓ " + strings.ToUpper(did.past[:1]) + did.past[1:] + " ")
	switch {
	case d.Retry:
		verb = dim.of("= Already " + did.past + " ")
	case dryRun:
		verb = cyan.of("Would " + did.present + " ")
	}
	title := line{bold.of(d.Title), dim.of(" " + text.ShortID(d.ID))}
	switch {
	case d.Verb == model.Comment: // its title only repeats the id of its subject
		title[0] = plain("the comment")
	case d.Verb != "":
	case d.Note && !d.Proposed:
		title = append(title, magenta.of(" (a note: it changes nothing)"))
	case d.Standing != "" && d.Standing != model.InForce && (!d.Proposed || d.Standing != model.Proposed):
		title = append(title, dim.of(" ("), badge(d.Standing), dim.of(")"))
	case d.Rule:
		title = append(title, dim.of(" (a rule)"))
	}
	p.hang(line{verb}, title...)
}

func (p *Page) recorded(d *answers.Recorded, usual action, dryRun bool) {
	p.headline(d, usual, dryRun)
	for _, ref := range d.AddedRefs {
		lead := green.of("  added the ref ")
		if dryRun {
			lead = cyan.of("  would add the ref ")
		}
		p.hang(line{lead}, command(ref.URL))
	}
	if d.Retry {
		return
	}
	// A resolution sets every value again. Leave out those that stay the same, and those that are listed below as undone.
	changed := slices.DeleteFunc(slices.Clone(d.Changes), func(c answers.Change) bool {
		return c.Before == c.After || slices.ContainsFunc(d.Undone, func(u answers.Change) bool { return u.ValueKey == c.ValueKey })
	})
	if len(changed)+len(d.Undone) == 0 {
		changed = d.Changes
	}
	p.changes(2, changed)
	if len(d.Undone) > 0 {
		p.hang(indent(2), yellow.of("It undoes what other sides had decided:"))
		rows := make([]row, len(d.Undone))
		for i, c := range d.Undone {
			rows[i] = changeRow(c)
		}
		p.table(4, rows)
	}
	for i := range d.Overtakes {
		p.overtaken(&d.Overtakes[i], dryRun || d.Proposed)
	}
	if d.MoreOvertaken > 0 {
		p.hang(indent(2), dim.of("and "+text.Count(d.MoreOvertaken, "more decision")))
	}
	for _, earlier := range d.OnlyFollows() {
		p.hang(line{dim.of("  follows ")}, cite(earlier)...)
	}
}

// overtaken prints a decision that a write replaces, wholly or in part, and which of its values stay.
func (p *Page) overtaken(o *answers.Overtaken, preview bool) {
	lead := "  now "
	if preview {
		lead = "  would be "
	}
	p.hang(line{dim.of(lead), badge(o.Standing), dim.of(": ")}, cite(o.DecisionRef)...)
	var kept []string
	for _, c := range o.Kept[:min(len(o.Kept), maxListed)] {
		if c.Target != nil {
			kept = append(kept, c.Label())
		} else {
			kept = append(kept, c.Label()+"="+shorten(c.After, briefValueLength))
		}
	}
	if more := len(o.Kept) - len(kept); more > 0 {
		kept = append(kept, "and "+text.Number(more)+" more")
	}
	if len(kept) > 0 {
		p.hang(line{dim.of("    its values that stay: ")}, plain(strings.Join(kept, ", ")))
	}
}

func (p *Page) newElements(created []answers.NewElement) {
	if len(created) == 0 {
		return
	}
	listed := make([]answers.ElementRef, min(len(created), maxListed))
	for i := range listed {
		listed[i] = created[i].ElementRef
	}
	list := names(listed)
	if more := len(created) - len(listed); more > 0 {
		list += " and " + text.Number(more) + " more"
	}
	p.hang(line{dim.of("  new ")}, plain(list))
	doubtful := slices.DeleteFunc(slices.Clone(created), func(e answers.NewElement) bool { return len(e.Similar) == 0 })
	for _, e := range doubtful[:min(len(doubtful), maxListed)] {
		p.hang(line{yellow.of("! ")}, plain(e.String()+" is new, and looks like "+names(e.Similar)+". If they are one thing: "),
			command("precedent merge "+text.Argument(e.ElementRef)+" "+text.Argument(e.Similar[0])+` --why "A misspelling"`))
	}
	p.leftOut(len(doubtful)-maxListed, "more near-duplicate", "--json")
}
