// Package markup takes the markup off the files that hold decision records. Markdown becomes a
// Document: metadata, blocks of plain text, and tables. AsciiDoc and reStructuredText are first
// rewritten as Markdown, and a CSV file becomes a Table.
package markup

import "strings"

// Document is what a Markdown text says.
type Document struct {
	// Metadata is the front matter.
	Metadata []Entry
	Blocks   []Block
	Tables   []HeadedTable
}

// HeadedTable is a table, and the text of the last heading above it.
type HeadedTable struct {
	Heading string
	Rows    Table
}

// Entry is one key of structured metadata, with its value or the items of its list as they were written.
type Entry struct {
	Key    string
	Values []string
}

// Passage returns the entry as "key: value", without the Markdown in its values.
func (e Entry) Passage() Passage {
	return Labelled(e.Key, Inline(strings.Join(e.Values, ", ")))
}

// Block is a heading, a paragraph, a list item or a cell of a table.
type Block struct {
	Passage
	// Heading is the level of a heading, or 0. Line is where a heading is in the text, counted from 0.
	Heading, Line int
	// Depth counts the lists that the block is inside.
	Depth int
	// AfterRule is set if a horizontal rule stands right before the block.
	AfterRule bool
}

// Table is rows of cells, each as the Markdown that it holds. The first row is the header.
type Table [][]string

// Passage is text without its markup, and the links in it.
type Passage struct {
	Text  string
	Links []Link
	// Struck is the text that was struck out, which is no part of Text.
	Struck string
}

// Link is the part of a passage's text between two byte offsets, and where it leads.
type Link struct {
	Start, End int
	Target     string
}

// Slice returns the part of the passage between two byte offsets.
func (p Passage) Slice(from, to int) Passage {
	part := Passage{Text: p.Text[from:to], Struck: p.Struck}
	for _, l := range p.Links {
		if l.End > from && l.Start < to {
			part.Links = append(part.Links, Link{max(l.Start, from) - from, min(l.End, to) - from, l.Target})
		}
	}
	return part
}

// From returns the passage from a byte offset to its end.
func (p Passage) From(start int) Passage { return p.Slice(start, len(p.Text)) }

// Labelled returns "key: value", the one form that table cells and metadata are brought to.
func Labelled(key string, value Passage) Passage {
	key = strings.TrimRight(strings.TrimSpace(key), ":：") + ": "
	p := Passage{Text: key + value.Text, Struck: value.Struck}
	for _, l := range value.Links {
		p.Links = append(p.Links, Link{l.Start + len(key), l.End + len(key), l.Target})
	}
	return p
}

// markdown writes the table in Markdown, with an empty line on each side.
func (t Table) markdown() string {
	width := 0
	for _, row := range t {
		width = max(width, len(row))
	}
	var out strings.Builder
	for i, row := range t {
		out.WriteString("\n|")
		for _, cell := range row {
			out.WriteString(" " + strings.ReplaceAll(strings.Join(strings.Fields(cell), " "), "|", `\|`) + " |")
		}
		if i == 0 {
			out.WriteString(strings.Repeat(" |", width-len(row)) + "\n|" + strings.Repeat("---|", width))
		}
	}
	return out.String() + "\n"
}

// Fenced writes lines as a block of code, with a fence that none of them can close.
func Fenced(lines []string) string {
	code, fence := strings.Trim(strings.Join(lines, "\n"), "\n"), "```"
	for strings.Contains(code, fence) {
		fence += fence
	}
	return fence + "\n" + code + "\n" + fence
}
