package view

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"precedent/app"
	"precedent/ui/export"
	"precedent/ui/text"
)

// A comment on a pull request may hold 65,536 characters.
const (
	maxComment   = 60_000
	maxParagraph = 600
)

// ContextMarkdown is a Context as a comment for a pull request. Recorded text stays text in
// it, and it says what it left out to fit.
func ContextMarkdown(c app.Context) string {
	var page strings.Builder
	page.WriteString("### Decisions that govern this\n")
	if len(c.Items) == 0 {
		page.WriteString("\n" + nothingGoverns + "\n")
	}
	omitted := c.Omitted
	for i := range c.Items {
		if section := markdownItem(&c.Items[i]); page.Len()+len(section) <= maxComment {
			page.WriteString(section)
		} else {
			omitted++
		}
	}
	if omitted > 0 {
		fmt.Fprintf(&page, "\n_%s not shown._\n", text.Count(omitted, "more element"))
	}
	return page.String()
}

func brief(s string) string { return export.Markdown(shorten(s, maxParagraph)) }

func markdownItem(item *app.ContextItem) string {
	var b strings.Builder
	fmt.Fprintf(&b, "\n#### %s\n", brief(item.String()))
	if item.Warning != "" {
		fmt.Fprintf(&b, "\n> **Warning:** %s\n", brief(item.Warning))
	}
	for _, e := range item.Branches {
		fmt.Fprintf(&b, "> To settle it: `precedent resolve %s`\n", argument(e))
	}
	if len(item.Props)+len(item.Links) > 0 {
		b.WriteString("\n| Value | Now |\n|---|---|\n")
	}
	for _, key := range slices.Sorted(maps.Keys(item.Props)) {
		fmt.Fprintf(&b, "| %s | %s |\n", brief(key), brief(item.Props[key]))
	}
	for _, l := range item.Links {
		fmt.Fprintf(&b, "| %s | %s %s |\n", brief(l.Kind), text.Arrow(l.Dir), brief(text.Neighbour(l).String()))
	}
	if item.OmittedLinks > 0 {
		fmt.Fprintf(&b, "| | _and %s_ |\n", text.Count(item.OmittedLinks, "more link"))
	}
	standing, notes := reasons(item)
	markdownDecisions(&b, "Why", standing)
	markdownDecisions(&b, "Dead ends and notes", notes)
	if item.OmittedWhy > 0 {
		fmt.Fprintf(&b, "\n_%s not shown._\n", text.Count(item.OmittedWhy, "more decision"))
	}
	return b.String()
}

func markdownDecisions(b *strings.Builder, heading string, decisions []*app.Decision) {
	if len(decisions) > 0 {
		fmt.Fprintf(b, "\n**%s**\n\n", heading)
	}
	for _, d := range decisions {
		fmt.Fprintf(b, "- %s (%s · %s)", brief(d.Title), badge(d.Standing).text, brief(byline(d.DecisionRef).text))
		if rationale := brief(d.Summarize().Text); rationale != "" {
			b.WriteString("\n  > " + rationale)
		}
		b.WriteString("\n")
	}
}
