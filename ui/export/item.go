package export

import (
	"fmt"
	"strings"

	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/text"
)

// The bounds on one item of a list.
const (
	maxItemText    = 200
	maxItemChanges = 6
	maxItemRefs    = 3
)

// Short is Markdown for text that should not fill a page.
func Short(s string) string { return Markdown(clipTo(s, maxItemText)) }

// Item is a decision as an item of a Markdown list: its title, who decided it and when, its summary, what
// has happened to it since, and its references. more are further lines, which are Markdown already.
func Item(d *answers.Decision, more ...string) string {
	return item("**"+Short(d.Title)+"** `"+text.ShortID(d.ID)+"`", d, append(more, sources(d))...)
}

func item(title string, d *answers.Decision, more ...string) string {
	about, summary := []string{title}, d.Summarize()
	if d.Standing != model.InForce && d.Standing != model.Note {
		about = append(about, "*"+text.Standing(d.Standing).Word+"*")
	}
	if d.Author != "" && summary.File == "" { // most records name no author
		about = append(about, Short(d.Author))
	}
	about = append(about, text.DayInWords(d.When))
	if d.Amended != nil {
		about = append(about, "*amended*")
	}
	lines := []string{strings.Join(about, " · ")}
	for _, line := range append([]string{Markdown(summary.Text), sinceChanged(d), rejection(d)}, more...) {
		if line != "" {
			lines = append(lines, line)
		}
	}
	return indent("- ", "  ", strings.Join(lines, "  \n"))
}

// sinceChanged says which values of a partly replaced decision no longer hold.
func sinceChanged(d *answers.Decision) string {
	var parts []string
	for _, c := range d.Overwritten {
		part := Short(c.Label()) + " is now " + valueOf(c.Slot, c.Now)
		if c.IsSetAgain() {
			part = Short(c.Label()) + " was " + text.SetAgain(c.Slot, c.Now, valueOf(c.Slot, c.Now)) + " by “" + Short(c.OverwrittenBy.Title) + "”"
		} else if c.Target != nil {
			part = linkChange(c.Slot, c.Now)
		} else if c.After != "" {
			part += ", not " + valueOf(c.Slot, c.After)
		}
		parts = append(parts, part)
	}
	return labelled("**Since changed:**", parts)
}

func rejection(d *answers.Decision) string {
	if d.Rejected == nil {
		return ""
	}
	return "**Rejected** by " + Short(d.Rejected.Author) + ": " + Short(d.Rejected.Text)
}

func linkChange(link answers.Slot, value string) string {
	if value == "" {
		return "no longer " + Short(link.Label())
	}
	return Short(link.Label())
}

func valueOf(slot answers.Slot, value string) string {
	if value == "" {
		return text.Value(slot, value)
	}
	return Code(clipTo(value, maxItemText))
}

func labelled(label string, parts []string) string {
	if len(parts) == 0 {
		return ""
	}
	return label + " " + Several(parts, maxItemChanges, "; ")
}

// Several joins the first few parts, and counts the rest.
func Several(parts []string, most int, separator string) string {
	if len(parts) <= most {
		return strings.Join(parts, separator)
	}
	return fmt.Sprintf("%s and %s more", strings.Join(parts[:most], separator), text.Number(len(parts)-most))
}

// sources says where to read more: in the record's file, and at the decision's references.
func sources(d *answers.Decision) string {
	var parts []string
	if file := d.Summarize().File; file != "" {
		parts = append(parts, Code(clipTo(file, maxItemText)))
	}
	for _, ref := range d.Refs {
		if ref.System != answers.FileRef && ref.System != answers.EditedRef && len(parts) < maxItemRefs && len(ref.URL) <= 2*maxItemText {
			parts = append(parts, addressLink(ref.URL))
		}
	}
	return strings.Join(parts, " · ")
}

// amendment says who last amended a decision and when, or is "".
func amendment(d *answers.Decision) string {
	if d.Amended == nil {
		return ""
	}
	return "by " + d.Amended.Author + " on " + text.Day(d.Amended.When)
}
