package view

import (
	"strconv"

	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/export"
	"precedent/ui/text"
)

const nothingGoverns = "Nothing that is recorded governs this."

// unchanged says that a change has no files, so that nothing could govern it.
func unchanged(since string) string {
	if since == "HEAD" {
		return text.Unchanged(since) + " For all that this git branch has changed, run `precedent check`."
	}
	return text.Unchanged(since)
}

// reasons splits an element's decisions into those that apply to it, and the dead ends: notes and what was rejected.
func reasons(item *answers.ContextItem) (standing, notes []*answers.Decision) {
	for i := range item.Why {
		if d := &item.Why[i]; d.Standing == model.Note || d.Standing == model.Rejected {
			notes = append(notes, d)
		} else {
			standing = append(standing, d)
		}
	}
	return standing, notes
}

// Context prints the elements that govern some files or a topic, and why they are as they are.
func Context(p *Page, c answers.Context) {
	p.doubts(c.Confidence, len(c.Items) > 0)
	if c.UnchangedSince != "" {
		Say(p, unchanged(c.UnchangedSince))
	} else if len(c.Items) == 0 && c.Match == "" {
		Say(p, nothingGoverns+" An element governs the files that its paths property matches: record one with `--set paths=FOLDER`.")
		return
	}
	for i := range c.Items {
		if i > 0 {
			p.blank()
			p.blank()
		}
		p.contextItem(&c.Items[i], nil)
	}
	p.leftOut(c.Omitted, "more element", "--max "+strconv.Itoa(c.Total))
}

// contextItem prints one element. changed lists the files of a change that it governs, if a change was asked about.
func (p *Page) contextItem(item *answers.ContextItem, changed []string) {
	name := elementName(item.ElementRef)
	if item.SuccessorOf != nil {
		name = append(name, dim.of("  the successor of "+item.SuccessorOf.String()))
	}
	p.say(name...)
	if len(changed) > 0 {
		p.hang(indent(2), dim.of("governs "+export.Several(changed, namesInParagraph, ", ")))
	} else if len(item.MovedTo) > 0 {
		p.hang(line{yellow.of("  ! ")}, plain("Its files moved to "+export.Several(item.MovedTo, namesInParagraph, ", ")+". To record that: "), command("precedent paths --fix"))
	}
	if item.MovedOut != "" {
		p.hang(line{yellow.of("  ! ")}, plain(item.MovedOut+" was moved out of its paths. To keep it, add it with: "), command("precedent paths "+text.Argument(item.ElementRef)+" --add PATTERN"))
	}
	if item.Warning != "" {
		p.hang(line{yellow.of("  ! ")}, plain(item.Warning))
	}
	for _, e := range item.Branches {
		p.hang(indent(4), resolveCommand(e)...)
	}
	p.table(2, append(propRows(item.Props), linkRows(item.Links)...))
	if len(item.RetiredPaths) > 0 {
		p.hang(indent(2), dim.of("It also governs what is left of its former paths: "+export.Several(item.RetiredPaths, namesInParagraph, ", ")+"."))
	}
	if item.PathsIn != "" {
		p.hang(indent(2), dim.of("Its paths are in the repository "+item.PathsIn+"."))
	}
	if item.OmittedLinks > 0 {
		p.hang(indent(2), dim.of("and "+text.Count(item.OmittedLinks, "more link")+": "), command("precedent show "+text.Argument(item.ElementRef)))
	}
	p.briefComments(2, item.Comments)
	standing, notes := reasons(item)
	for _, d := range standing {
		p.blank()
		p.briefDecision(*d)
	}
	for i, d := range notes {
		p.blank()
		if i == 0 {
			p.hang(indent(2), magenta.of("Dead ends and notes"))
		}
		p.briefDecision(*d)
	}
	if item.OmittedWhy > 0 {
		p.blank()
		p.hang(indent(2), dim.of("and "+text.Count(item.OmittedWhy, "more decision")+": "), command("precedent history "+text.Argument(item.ElementRef)))
	}
}
