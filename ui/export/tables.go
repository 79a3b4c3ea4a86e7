package export

import (
	"encoding/csv"
	"io"
	"strings"
	"unicode"

	"github.com/goccy/go-json"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/text"
)

// writeNDJSON writes each decision as `log` lists it, with its text exact. Some also have their effect.
func writeNDJSON(g app.Whole, w io.Writer) (count int, err error) {
	lines := json.NewEncoder(w)
	lines.SetEscapeHTML(false)
	err = g.EachDecision(func(d *answers.ExportedDecision) error {
		count++
		return lines.Encode(d)
	})
	return count, err
}

func writeCSV(g app.Whole, w io.Writer) (count int, err error) {
	table := csv.NewWriter(w)
	row := model.ExportedColumns()
	if err := table.Write(row); err != nil {
		return 0, err
	}
	err = g.EachDecision(func(d *answers.ExportedDecision) error {
		var elements, refs []string
		for _, e := range d.Elements {
			elements = append(elements, e.String())
		}
		for _, ref := range d.Refs {
			refs = append(refs, ref.URL)
		}
		row = append(row[:0], string(d.ID), text.Day(d.When), d.Title, d.Author, string(d.Standing),
			strings.Join(elements, ", "), d.Summary, strings.Join(refs, " "), d.Rationale, amendment(&d.Decision), plainEffect(d.Effect))
		for i := range row {
			row[i] = cell(row[i])
		}
		count++
		return table.Write(row)
	})
	if table.Flush(); err == nil {
		err = table.Error()
	}
	return count, err
}

// plainEffect words an effect for a cell, as in "service:Cart ttl: 7d → 30d; replaces d_…". It is "" for nil.
func plainEffect(effect *answers.Effect) string {
	if effect == nil {
		return ""
	}
	var parts []string
	for _, c := range effect.Changes {
		if changesValue(c) {
			parts = append(parts, c.Element.String()+" "+c.FullLabel()+": "+text.Value(c.Slot, c.Before)+" → "+text.Value(c.Slot, c.After))
		}
	}
	for _, earlier := range effect.Replaces {
		parts = append(parts, "replaces "+string(earlier.ID))
	}
	return strings.Join(parts, "; ")
}

// cell puts an apostrophe before what a spreadsheet would take for a formula. One that expects
// semicolons between cells also starts a cell after each semicolon and line break in the text.
func cell(s string) string {
	s = text.Inert(s)
	var b strings.Builder
	for first := true; ; first = false {
		start := strings.TrimLeftFunc(s, func(r rune) bool { return r == '"' || unicode.IsSpace(r) && (first || r != '\n') })
		if rest := strings.TrimLeft(start, "=+-@＝＋－＠"); rest != start && (first || !isMarkdownMark(start, rest)) {
			b.WriteByte('\'')
		}
		end := strings.IndexAny(s, ";\n") + 1
		if end == 0 && b.Len() == 0 {
			return s
		} else if end == 0 {
			return b.String() + s
		}
		b.WriteString(s[:end])
		s = s[end:]
	}
}

// isMarkdownMark recognises a rule, and a list item that calls no function and no program.
func isMarkdownMark(start, rest string) bool {
	line, _, _ := strings.Cut(rest, "\n")
	return line == "" || strings.HasPrefix(start, "- ") && !strings.ContainsAny(line, "(|")
}
