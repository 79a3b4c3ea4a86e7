package view

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"precedent/app/answers"
	"precedent/app/check"
	"precedent/model"
	"precedent/ui/export"
	"precedent/ui/text"
)

// A comment on a pull request may hold 65,536 characters. The other bounds keep one quick to read.
const (
	maxComment       = 60_000
	elementsOpen     = 5 // the rest are folded
	decisionsInList  = 8
	namesInParagraph = 6
)

// The marks by which a CI job finds its own comment, and knows that it need not post a new one.
const (
	checkMark = "<!-- precedent check -->"
	emptyMark = "<!-- nothing to report -->"
)

// comment is Markdown for a pull request. Recorded text stays text in it, and it says what it left out to fit.
type comment struct {
	strings.Builder
	omitted int
	// shown has the decisions that it lists already. One decision may be on several elements.
	shown map[model.DecisionID]bool
}

// section adds some paragraphs if there is room for them all.
func (c *comment) section(paragraphs ...string) {
	joined := strings.Join(slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" }), "\n\n")
	if c.Len()+len(joined) > maxComment {
		c.omitted++
	} else {
		c.WriteString("\n" + joined + "\n")
	}
}

func (c *comment) finish() string {
	if c.omitted > 0 {
		fmt.Fprintf(c, "\n*%s not shown.*\n", text.Count(c.omitted, "more item"))
	}
	return c.String()
}

// ContextMarkdown is a Context as a comment for a pull request.
func ContextMarkdown(found answers.Context) string {
	c := comment{omitted: found.Omitted, shown: map[model.DecisionID]bool{}}
	c.WriteString("### Decisions that govern this\n")
	if found.UnchangedSince != "" {
		c.section(export.Markdown(text.Unchanged(found.UnchangedSince)))
	}
	if doubts := text.Doubts(found.Confidence, len(found.Items) > 0); len(doubts) > 0 {
		c.section(export.Markdown(strings.Join(doubts, " ")))
	} else if len(found.Items) == 0 && found.UnchangedSince == "" {
		c.section(nothingGoverns)
	}
	for i := range found.Items {
		c.element(&found.Items[i], nil, false)
	}
	return c.finish()
}

// CheckMarkdown is a check as a comment for a pull request. What needs action comes first.
func CheckMarkdown(r check.Report) string {
	c := comment{shown: map[model.DecisionID]bool{}}
	c.WriteString(checkMark + "\n### Decisions behind this change\n")
	if r.IsEmpty() {
		c.section(nothingGoverns, emptyMark)
	}
	for i := range r.Disputes {
		c.dispute(&r.Disputes[i])
	}
	if len(r.Proposals) > 0 {
		c.section("#### Proposed with this change")
	}
	for i := range r.Proposals {
		c.proposal(&r.Proposals[i])
	}
	c.leftOut(r.LeftOut)
	c.stranded(&r)
	for i := range r.Items {
		if i == elementsOpen {
			fmt.Fprintf(&c, "\n<details><summary>%s</summary>\n", text.Count(len(r.Items)-i, "more element"))
		}
		item := &r.Items[i]
		c.element(&item.ContextItem, item.Files, isDisputed(&r, item))
	}
	if len(r.Items) > elementsOpen {
		c.WriteString("\n</details>\n")
	}
	return c.finish()
}

func isDisputed(r *check.Report, item *check.Item) bool {
	return slices.ContainsFunc(r.Disputes, func(b answers.Branch) bool { return slices.Contains(item.Branches, b.ElementRef) })
}

func (c *comment) dispute(b *answers.Branch) {
	var sides []string
	for i, side := range b.Sides {
		var wants []string
		var behind []model.DecisionID
		for _, v := range b.Values {
			if v.Disputed && v.Sides.At(i).By != "" {
				wants = append(wants, export.Code(shorten(v.Label()+": "+text.Value(v.Slot, v.Sides.At(i).Value), 200)))
				behind = append(behind, v.Sides.At(i).By)
			}
		}
		// The newest decision that set a disputed value speaks for its side. The head may be about something else.
		d := &side.Chain[max(slices.IndexFunc(side.Chain, func(d answers.Decision) bool { return slices.Contains(behind, d.ID) }), 0)]
		if len(wants) > 0 && len(sides) < decisionsInList {
			c.shown[d.ID] = true
			sides = append(sides, export.Item(d, "This side has "+export.Several(wants, namesInParagraph, ", ")))
		}
	}
	c.section("#### ⚠ "+export.Short(b.String())+" is disputed",
		"Teammates decided this differently, without seeing each other's decisions. "+
			"The check fails until someone settles it with `precedent resolve "+text.Argument(b.ElementRef)+"`.",
		strings.Join(sides, "\n"))
}

func (c *comment) proposal(d *answers.DecisionPage) {
	c.shown[d.ID] = true
	c.section(export.ItemWithEffect(&d.Decision, d.Effect))
}

func (c *comment) leftOut(proposals []answers.LeftOutProposal) {
	var lines []string
	for _, left := range proposals[:min(len(proposals), maxListed)] {
		lines = append(lines, "- “"+export.Short(left.Title)+"”: "+export.Markdown(left.Reason)+". If it belongs here, run `precedent accept "+string(left.ID)+"` after the merge.")
	}
	if len(lines) > 0 {
		c.section("#### "+notAcceptedWithChange, strings.Join(lines, "\n"))
	}
}

func (c *comment) stranded(r *check.Report) {
	if len(r.Stranded) == 0 {
		return
	}
	var lines []string
	for _, d := range r.Stranded[:min(len(r.Stranded), maxListed)] {
		fate := "If its files are gone for good, run `precedent paths " + text.Argument(d.ElementRef) + " --remove PATTERN` after the merge."
		if len(d.MovedTo) > 0 {
			fate = "Its files moved to " + codeList(d.MovedTo) + ", and `precedent paths --fix` records that."
		}
		lines = append(lines, "- "+export.Code(d.Pattern)+" of "+export.Short(d.String())+" no longer matches a file. "+fate)
	}
	c.omitted += len(r.Stranded) - len(lines)
	c.section("#### Paths that this change leaves behind", strings.Join(lines, "\n"))
}

func codeList(texts []string) string {
	spans := make([]string, len(texts))
	for i, s := range texts {
		spans[i] = export.Code(shorten(s, 200))
	}
	return export.Several(spans, namesInParagraph, ", ")
}

// element adds what holds for an element. files are those of the change that it governs.
// If the comment has shown a dispute on it, its values are left out, since they are only one side's.
func (c *comment) element(item *answers.ContextItem, files []string, disputeShown bool) {
	var governs, warning string
	values := valuesNow(item)
	if len(files) > 0 {
		governs = "Governs " + codeList(files) + "."
	} else if item.SuccessorOf != nil {
		governs = "Supersedes " + export.Short(item.SuccessorOf.String()) + "."
	}
	if disputeShown {
		values = "It is disputed: see above."
	} else if item.Warning != "" {
		warning = "> ⚠ " + export.Markdown(shorten(item.Warning, 600))
		for _, e := range item.Branches {
			warning += " To settle it: `precedent resolve " + text.Argument(e) + "`."
		}
	}
	var standing, deadEnds []string
	omitted := item.OmittedWhy
	for i := range item.Why {
		d, list := &item.Why[i], &standing
		if !d.Standing.IsLive() {
			list = &deadEnds
		}
		if len(*list) == decisionsInList {
			omitted++
		} else if !c.shown[d.ID] {
			c.shown[d.ID], *list = true, append(*list, export.Item(d))
		}
	}
	paragraphs := []string{"#### " + export.Short(item.String()), strings.TrimSpace(governs + " " + values), warning, strings.Join(standing, "\n")}
	if len(deadEnds) > 0 {
		paragraphs = append(paragraphs, "Dead ends and notes:", strings.Join(deadEnds, "\n"))
	}
	if omitted > 0 {
		paragraphs = append(paragraphs, "*And "+text.Count(omitted, "more decision")+":* `precedent history "+text.Argument(item.ElementRef)+"`")
	}
	c.section(paragraphs...)
}

// valuesNow lists an element's properties and its links to others. Those of an imported record only describe the record.
func valuesNow(item *answers.ContextItem) string {
	var values []string
	for _, key := range slices.Sorted(maps.Keys(item.Props)) {
		if !(model.ValueKey{Key: key}).IsBookkeeping() {
			values = append(values, key+": "+item.Props[key])
		}
	}
	for _, l := range item.Links {
		if l.Dir == answers.Out {
			values = append(values, l.Label()+" "+l.Neighbor)
		}
	}
	if len(values) == 0 || item.Props[model.RevisionProp] != "" {
		return ""
	} else if item.NotInForce != "" {
		return "Its values: " + codeList(values) + "."
	}
	return "Now: " + codeList(values) + "."
}
