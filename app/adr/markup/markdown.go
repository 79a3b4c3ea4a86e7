package markup

import (
	"html"
	"net/url"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	east "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"golang.org/x/text/unicode/norm"

	"precedent/app/adr/words"
	"precedent/internal/markdown"
	"precedent/model"
)

// maxPassage is how much of one line or paragraph is searched for facts. What is longer is data,
// such as an embedded image, and parsing it can take time that grows with its square.
const maxPassage = 8000

var markdownParser = sync.OnceValue(func() parser.Parser {
	return markdown.NewParser(extension.NewTableParser(), extension.NewStrikethroughParser(), extension.NewTaskListItemParser())
})

var (
	tightTitle = words.Pattern(`^#([^#\s])`)
	definition = words.Pattern(`^:[ \t]+`)
	callout    = words.Pattern(`^(?:!!! *\w+|:::+ *\w*|> *\[!\w+\]) *(.*)`)
	badge      = words.Pattern(`(?i)/badge/(?:(status-)|-)?([^-/]+)-[^-/]+$`)

	htmlHeading = words.Pattern(`(?is)\A\s*<h([1-6])[^>]*>(.*?)</h[1-6]>`)
	htmlTag     = words.Pattern(`(?s)<!--.*?(?:-->|\z)|<[^<>]*>`)
	htmlCellGap = words.Pattern(`(?i):?(?:\s|</(?:b|strong)>)*</t[dh]>\s*<td[^>]*>\s*`)
)

// Parse reads Markdown with or without front matter. Comments, unticked boxes and most code
// blocks say nothing about a record, so they give no blocks.
func Parse(text string) Document {
	var f flattener
	var body string
	f.Metadata, body = cutFrontMatter(text)
	f.prepare(body, strings.Count(text[:len(text)-len(body)], "\n"))
	f.children(markdownParser().Parse(f.source), 0)
	return f.Document
}

// Inline reads a short text, such as the value of a field, as one passage.
func Inline(text string) Passage {
	// The colon in front keeps the text from being read as a heading or a list.
	source := []byte(": " + prepareLine(strings.Join(strings.Fields(text), " ")))
	p := inline(source, markdownParser().Parse(source).FirstChild())
	return p.From(min(len(p.Text), len(": ")))
}

// flattener turns the tree of a Markdown text into a Document.
type flattener struct {
	Document
	source []byte
	// lineStarts holds the offset in source of each line of the original text.
	lineStarts  []int
	afterRule   bool
	lastHeading string
	// inOtherSection is set under any heading but the title and one that states a fact.
	inOtherSection bool
}

// prepare copies the body to f.source, and rewrites what people and site generators add to
// CommonMark: a title without a space after its #, definition lists, and call-outs.
func (f *flattener) prepare(body string, linesBefore int) {
	if !model.TablesFit(body) {
		body = strings.ReplaceAll(body, "|", " ")
	}
	f.lineStarts = make([]int, linesBefore)
	started := false
	for line := range strings.SplitSeq(body, "\n") {
		if !started {
			line, started = tightTitle().ReplaceAllString(line, "# $1"), line != ""
		}
		f.lineStarts = append(f.lineStarts, len(f.source))
		if definition().MatchString(line) {
			for range 2 { // the term is on the line before, or before an empty line
				if end := len(f.source) - 1; end >= 0 && f.source[end] == '\n' {
					f.source = f.source[:end]
				}
			}
		}
		f.source = append(append(f.source, prepareLine(callout().ReplaceAllString(line, "$1\n"))...), '\n')
	}
}

// prepareLine shortens a very long line, and gives its accents and spaces their usual form.
func prepareLine(line string) string {
	return strings.ReplaceAll(norm.NFC.String(line[:min(len(line), maxPassage)]), "\u00a0", " ")
}

func (f *flattener) children(parent ast.Node, depth int) {
	for n := range parent.Children() {
		switch n := n.(type) {
		case *ast.Heading:
			f.heading(n)
			f.badges(n)
		case *ast.Paragraph:
			if box, _ := extension.TaskStatusOf(parent); box != extension.TaskStatusActive || n != parent.FirstChild() {
				f.add(Block{Passage: inline(f.source, n), Depth: depth})
				f.badges(n)
			}
		case *ast.ThematicBreak:
			f.afterRule = true
		case *ast.CodeBlock:
			f.code(n.Value.Str(f.source))
		case *ast.HTMLBlock:
			f.html(n)
		case *east.Table:
			f.table(n)
		case *ast.List:
			f.children(n, depth+1)
		case *ast.ListItem, *ast.Blockquote:
			f.children(n, depth)
		}
	}
}

func (f *flattener) add(b Block) {
	if strings.TrimSpace(b.Text+b.Struck) != "" {
		b.Passage = b.Slice(0, min(len(b.Text), maxPassage))
		b.AfterRule, f.afterRule = f.afterRule, false
		f.Blocks = append(f.Blocks, b)
	}
}

func (f *flattener) lineOf(n ast.Node) int {
	return max(sort.SearchInts(f.lineStarts, n.Pos()+1)-1, 0)
}

func (f *flattener) heading(n *ast.Heading) {
	b := Block{Passage: inline(f.source, n), Heading: n.Level, Line: f.lineOf(n)}
	if len(n.Source()) > 1 { // a paragraph with a rule right under it
		b.Heading = 0
	}
	f.lastHeading = b.Text
	f.inOtherSection = len(f.Blocks) > 0 && n.Level > 1 && !words.KeyOf(b.Text).IsFact()
	f.add(b)
}

// badges reads a status from the address of a badge, such as badge/status-rejected-red. Only one
// under the title or the Status heading is about the record.
func (f *flattener) badges(parent ast.Node) {
	if f.inOtherSection {
		return
	}
	for n := range parent.Children() {
		image, ok := n.(*ast.Image)
		if !ok {
			f.badges(n)
			continue
		}
		address, err := url.Parse(image.Destination.Value(f.source))
		if err != nil {
			continue
		}
		if m := badge().FindStringSubmatch(address.Path); m != nil && (m[1] != "" || words.FirstStatement(m[2]).Certainty != words.Unknown) {
			f.add(Block{Passage: Labelled("Status", Passage{Text: words.Fold(m[2])})})
		}
	}
}

// code keeps a block that is right under the Status heading, or that lists facts right under the title.
func (f *flattener) code(text string) {
	if len(f.Blocks) == 0 || f.Blocks[len(f.Blocks)-1].Heading == 0 {
		return
	}
	under, p := words.KeyOf(f.Blocks[len(f.Blocks)-1].Text), Passage{Text: strings.TrimSpace(text)}
	onlyLabels := !slices.ContainsFunc(strings.Split(p.Text, "\n"), func(line string) bool { return !words.HasLabel(line) })
	if under == words.StatusKey || onlyLabels && (under == words.MetadataKey || under == words.NoKey && len(f.Blocks) == 1) {
		f.add(Block{Passage: p})
	}
}

// html keeps the words of an HTML block. A row of two cells reads as a key and its value.
func (f *flattener) html(n *ast.HTMLBlock) {
	plain := func(markup string) Passage {
		return Passage{Text: strings.TrimSpace(html.UnescapeString(htmlTag().ReplaceAllString(markup, "")))}
	}
	markup := n.Value.Str(f.source)
	if m := htmlHeading().FindStringSubmatch(markup); m != nil {
		f.add(Block{Passage: plain(m[2]), Heading: int(m[1][0] - '0'), Line: f.lineOf(n)})
		markup = strings.Replace(markup, m[0], "", 1)
	}
	f.add(Block{Passage: plain(htmlCellGap().ReplaceAllString(markup, ": "))})
}

// table adds a table, and its cells as blocks. Keys are read down the first of two columns, or
// else across the header of a table with one row. A history of statuses becomes a dated list.
func (f *flattener) table(table *east.Table) {
	rows, written := f.rows(table)
	f.Tables = append(f.Tables, HeadedTable{f.lastHeading, written})
	header := rows[0]
	if history := statusHistory(rows); history != nil {
		// With no other column, the table can only be about the record, so it is a field wherever it stands.
		if len(header) == 2 {
			f.add(Block{Passage: Labelled("Status", Passage{})})
		}
		for _, line := range history {
			f.add(Block{Passage: line, Depth: 1})
		}
		return
	}
	if len(header) == 2 && words.KeyOf(header[1].Text) == words.NoKey {
		for _, row := range rows {
			f.add(Block{Passage: Labelled(row[0].Text, row[1])})
		}
		return
	}
	for _, row := range rows[1:] {
		for i, cell := range row {
			if len(rows) == 2 {
				cell = Labelled(header[i].Text, cell)
			}
			f.add(Block{Passage: cell, Depth: 1})
		}
	}
}

// rows returns the cells of a table twice: as passages, and as they were written.
func (f *flattener) rows(parent ast.Node) (rows [][]Passage, written Table) {
	for row := range parent.Children() {
		if row.Kind() == east.KindTableBody {
			bodyRows, bodyWritten := f.rows(row)
			return append(rows, bodyRows...), append(written, bodyWritten...)
		}
		var cells []Passage
		var sources []string
		for cell := range row.Children() {
			var source strings.Builder
			for _, segment := range cell.(ast.BlockNode).Source() {
				source.Write(f.source[segment.Start:segment.Stop])
			}
			cells, sources = append(cells, inline(f.source, cell)), append(sources, source.String())
		}
		rows, written = append(rows, cells), append(written, sources)
	}
	return rows, written
}
