package view

import (
	"slices"

	"precedent/app"
	"precedent/ui/text"
)

// maxListed bounds lists that may be of any length, as for a large batch. JSON has them whole.
const maxListed = 20

const dryRunNotice = "This was a dry run: nothing was written."

// Receipt prints what a write did, or would do.
func Receipt(p *Page, r app.Receipt) {
	shown := r.Decisions[:min(len(r.Decisions), maxListed)]
	for i := range shown {
		p.recorded(&shown[i], r.DryRun)
	}
	if len(r.Decisions) > 1 {
		retries := 0
		for i := range r.Decisions {
			if r.Decisions[i].Retry {
				retries++
			}
		}
		p.say(bold.of(text.Count(len(r.Decisions), "decision")), plain(": "+text.Number(len(r.Decisions)-retries)+" new, "+
			text.Number(retries)+" already recorded."))
	}
	p.newElements(r.NewElements)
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

func (p *Page) recorded(d *app.Recorded, dryRun bool) {
	verb := green.of("✓ Recorded ")
	switch {
	case d.Retry:
		verb = dim.of("= Already recorded ")
	case dryRun:
		verb = cyan.of("Would record ")
	}
	title := line{bold.of(d.Title), dim.of(" " + text.ShortID(d.ID))}
	if d.Note {
		title = append(title, magenta.of(" (a note: it changes nothing)"))
	}
	p.hang(line{verb}, title...)
	if d.Retry {
		return
	}
	// A resolution sets every value again. Leave out those that stay the same, and those that are listed below as undone.
	changed := slices.DeleteFunc(slices.Clone(d.Changes), func(c app.Change) bool {
		return c.Before == c.After || slices.ContainsFunc(d.Undone, func(u app.Change) bool { return u.ValueKey == c.ValueKey })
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
	for _, earlier := range d.Follows {
		p.hang(line{dim.of("  follows ")}, cite(earlier)...)
	}
}

func (p *Page) newElements(created []app.NewElement) {
	if len(created) == 0 {
		return
	}
	listed := make([]app.ElementRef, min(len(created), maxListed))
	for i := range listed {
		listed[i] = created[i].ElementRef
	}
	list := names(listed)
	if more := len(created) - len(listed); more > 0 {
		list += " and " + text.Number(more) + " more"
	}
	p.hang(line{dim.of("  new ")}, plain(list))
	doubtful := slices.DeleteFunc(slices.Clone(created), func(e app.NewElement) bool { return len(e.Similar) == 0 })
	for _, e := range doubtful[:min(len(doubtful), maxListed)] {
		p.hang(line{yellow.of("! ")}, plain(e.String()+" is new, and looks like "+names(e.Similar)+". If they are one thing: "),
			command("precedent merge "+argument(e.ElementRef)+" "+argument(e.Similar[0])+` --why "A misspelling"`))
	}
	p.leftOut(len(doubtful)-maxListed, "more near-duplicate", "--json")
}
