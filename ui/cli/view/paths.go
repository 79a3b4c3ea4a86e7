package view

import (
	"fmt"
	"slices"
	"strings"

	"precedent/app/answers"
	"precedent/app/check"
	"precedent/app/paths"
	"precedent/model"
	"precedent/ui/export"
	"precedent/ui/text"
)

const notAcceptedWithChange = "Proposals that will not be accepted with this change"

// Check prints what a reviewer should know about a change. What needs action comes last, where a terminal shows it.
func Check(p *Page, r check.Report) {
	since := " since " + r.Rev
	if r.Rev == "" {
		since = ""
	} else if strings.Contains(r.Rev, "..") {
		since = " in " + r.Rev
	}
	p.say(dim.of(text.Count(len(r.Files), "file") + " changed" + since + "."))
	listedBelow := map[model.DecisionID]bool{}
	for i := range r.Proposals {
		listedBelow[r.Proposals[i].ID] = true
	}
	for i := range r.Items[:min(len(r.Items), maxListed)] {
		p.blank()
		item := r.Items[i].ContextItem
		item.Why = slices.DeleteFunc(slices.Clone(item.Why), func(d answers.Decision) bool { return listedBelow[d.ID] })
		p.contextItem(&item, r.Items[i].Files)
	}
	p.leftOut(len(r.Items)-maxListed, "more element", "--json")
	if len(r.Proposals) > 0 {
		p.heading("Proposed on the git branch " + r.GitBranch)
	}
	for i := range r.Proposals {
		p.briefDecision(r.Proposals[i].Decision)
		p.changes(2+standingWidth, r.Proposals[i].Changes)
	}
	if len(r.LeftOut) > 0 {
		p.heading(notAcceptedWithChange)
	}
	for _, left := range r.LeftOut[:min(len(r.LeftOut), maxListed)] {
		p.hang(indent(2), plain(left.Title+": "), dim.of(left.Reason+". If it belongs here, run "), command("precedent accept "+string(left.ID)))
	}
	if len(r.Stranded) > 0 {
		p.heading("Patterns that this change leaves with no file")
		p.deadPatterns(r.Stranded)
		if slices.ContainsFunc(r.Stranded, func(d paths.Dead) bool { return len(d.MovedTo) > 0 }) {
			Warning(p, "`precedent paths --fix` records the moves.")
		}
	}
	if len(r.Disputes) > 0 {
		return // the error follows
	}
	p.blank()
	if len(r.Items) == 0 {
		Done(p, nothingGoverns)
	} else {
		Done(p, "This change touches nothing that is disputed.")
	}
}

func (p *Page) deadPatterns(dead []paths.Dead) {
	rows := make([]row, len(dead))
	for i, d := range dead {
		fate := dim.of("git saw no move")
		if len(d.MovedTo) > 0 {
			fate = plain("moved to " + export.Several(d.MovedTo, namesInParagraph, ", "))
		} else if d.AwaitsBranch != "" {
			fate = plain("added on " + d.AwaitsBranch)
		} else if d.Unmerged {
			fate = plain("the default git branch has its files")
		} else if d.Nearest != "" {
			fate = plain("did you mean " + d.Nearest + "?")
		}
		rows[i] = row{elementName(d.ElementRef), {yellow.of(d.Pattern)}, {fate}}
	}
	p.table(2, rows)
}

// PathsChecked prints the patterns that match no file.
func PathsChecked(p *Page, r paths.Report) {
	if len(r.Dead)+len(r.Awaited) == 0 {
		Done(p, "Every pattern matches a file ("+text.Count(r.Patterns, "pattern")+").")
	} else if len(r.Dead) == 0 {
		Done(p, "No pattern is dead ("+text.Count(r.Patterns, "pattern")+").")
	}
	p.deadPatterns(r.Dead)
	p.awaitedPatterns(r.Awaited)
}

func (p *Page) awaitedPatterns(awaited []paths.Dead) {
	if len(awaited) > 0 {
		p.heading("Patterns whose files are on another git branch")
		p.deadPatterns(awaited)
		Say(p, "Leave them as they are until the merge.")
	}
}

// PathsFixed prints the moves that were recorded, and the patterns that are still dead.
func PathsFixed(p *Page, f paths.Fixed) {
	if len(f.Moved) == 0 {
		Done(p, "There is no move to record.")
	} else {
		p.deadPatterns(f.Moved)
		PathsEdited(p, f.Receipt)
	}
	if slices.ContainsFunc(f.Moved, func(d paths.Dead) bool { return d.Unmerged }) {
		Say(p, "The old patterns stay, since the default git branch still needs them. After the merge, `precedent paths --fix` drops them.")
	}
	if len(f.Dead) > 0 {
		p.blank()
		Warning(p, "These match no file, and need `precedent paths ELEMENT --remove PATTERN` or `--add PATTERN`:")
		p.deadPatterns(f.Dead)
	}
	p.awaitedPatterns(f.Awaited)
}

// PathsEdited prints a change of paths.
func PathsEdited(p *Page, r answers.Receipt) {
	if len(r.Decisions) == 0 {
		Done(p, "The paths are so already.")
	}
	for i := range r.Decisions {
		r.Decisions[i].Follows = nil // upkeep builds on nothing that its writer chose
	}
	Receipt(p, r)
}

// PathsOf prints an element's patterns, with what each matches.
func PathsOf(p *Page, l paths.Listing) {
	p.say(elementName(l.ElementRef)...)
	if len(l.Paths)+len(l.Retired) == 0 {
		Say(p, "It governs no files. To change that: `precedent paths "+text.Argument(l.ElementRef)+" --add PATTERN`")
	}
	var rows []row
	for _, pattern := range l.Paths {
		matches := ""
		if count, known := l.Files[pattern]; known {
			matches = text.Count(count, "file")
		}
		rows = append(rows, cells(plain(pattern), dim.of(matches)))
	}
	for _, pattern := range l.Retired {
		rows = append(rows, cells(plain(pattern), dim.of(text.Count(l.Files[pattern], "file")+", retired where they are gone")))
	}
	p.table(2, rows)
	if len(l.Dead) > 0 {
		p.heading("Patterns that match no file")
		p.deadPatterns(l.Dead)
	}
}

// Suggestion words one suggestion, to ask a person about it.
func Suggestion(s paths.Suggestion) string {
	return fmt.Sprintf("%s (“%s”) may govern %s (%s): %s.", s.ElementRef, s.Title, s.Pattern, text.Count(s.Files, "file"), s.Evidence)
}

// PathsSuggested prints suggestions where nobody can be asked about them.
func PathsSuggested(p *Page, found paths.Suggestions) {
	p.say(plain(text.Count(len(found.Suggestions), "suggestion") + " for " + text.Count(found.WithoutPaths, "element") + " with no paths."))
	for i, s := range found.Suggestions {
		if i == 0 || s.ID != found.Suggestions[i-1].ID {
			p.blank()
			p.say(append(elementName(s.ElementRef), dim.of("  "+s.Title))...)
		}
		p.hang(indent(2), plain(s.Pattern), dim.of("  "+text.Count(s.Files, "file")+": "+s.Evidence))
	}
	if len(found.Suggestions) > 0 {
		p.blank()
		Say(p, "Nothing was recorded. Run this at a terminal to confirm each, or use `precedent paths ELEMENT --add PATTERN`.")
	}
}

// Coverage prints the folders that are governed, and the busiest of those that are not.
func Coverage(p *Page, c paths.Coverage) {
	const busiest = 10
	p.say(bold.of(text.Number(c.Governed)+" of "+text.Count(c.Files, "file")), plain(fmt.Sprintf(" governed (%d%%).", 100*c.Governed/max(c.Files, 1))))
	var rows []row
	for _, f := range c.Folders[:min(len(c.Folders), 2*maxListed)] {
		governors := names(f.Elements[:min(len(f.Elements), 3)])
		if more := len(f.Elements) - 3; more > 0 {
			governors += " and " + text.Number(more) + " more"
		}
		rows = append(rows, cells(plain(f.Path), dim.of(text.Count(f.Files, "file")), plain(governors)))
	}
	if len(rows) > 0 {
		p.heading("Governed")
		p.table(2, rows)
		p.leftOut(len(c.Folders)-len(rows), "more folder", "--json")
	}
	rows = nil
	for _, f := range c.Ungoverned[:min(len(c.Ungoverned), busiest)] {
		rows = append(rows, cells(plain(f.Path), dim.of(text.Count(f.Files, "file")), plain(text.Count(f.Commits, "commit"))))
	}
	if len(rows) > 0 {
		p.heading(fmt.Sprintf("Not governed, the busiest in the last %d commits first", paths.RecentCommits))
		p.table(2, rows)
		p.leftOut(len(c.Ungoverned)-len(rows), "more folder", "--json")
	}
	if c.DeadPatterns > 0 {
		p.blank()
		Warning(p, DeadPatternsWarning(c.DeadPatterns))
	}
}

// DeadPatternsWarning points from a count of dead patterns to the command that lists them.
func DeadPatternsWarning(count int) string {
	return "No file matches " + text.Count(count, "pattern") + " in the elements' paths, so decisions may be cut off from their code. " +
		"`precedent paths --check` says more."
}
