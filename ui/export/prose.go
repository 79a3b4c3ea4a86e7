package export

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	east "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"

	"precedent/internal/markdown"
	"precedent/model"
	"precedent/ui/text"
)

var proseParser = sync.OnceValue(func() parser.Parser {
	return markdown.NewParser(extension.NewTableParser(), extension.NewStrikethroughParser(), extension.NewLinkifyParser())
})

// A rationale with a longer line than this is shown as plain text, since parsing a line can take time that grows with its square.
const maxProseLine = 8000

// prose rewrites a rationale as Markdown that keeps its structure and can do nothing. It is built
// anew from the parsed text, with every word escaped, so it does not matter whether the reader's
// parser would have agreed with ours. HTML is shown as text, an image becomes a link, only web
// links stay links, and no code block is drawn as a diagram.
func prose(rationale string) string {
	p := rewriter{source: []byte(text.Inert(rationale))}
	if !quickToParse(rationale) {
		var paragraphs []string
		for paragraph := range strings.SplitSeq(string(p.source), "\n\n") {
			paragraphs = append(paragraphs, Markdown(paragraph))
		}
		return strings.Join(paragraphs, "\n\n")
	}
	if matter, body := text.CutFrontMatter(string(p.source)); matter != "" {
		p.source = []byte(body)
		return strings.TrimSpace(fence("yaml", matter+"\n") + "\n\n" + p.document())
	}
	return p.document()
}

func quickToParse(markdown string) bool {
	for line := range strings.Lines(markdown) {
		if len(line) > maxProseLine {
			return false
		}
	}
	return model.TablesFit(markdown)
}

type rewriter struct{ source []byte }

func (p rewriter) document() string {
	return p.blocks(proseParser().Parse(p.source), "\n\n", 0)
}

// maxNesting keeps a line of ten thousand quote marks from costing ten thousand copies of its text.
const maxNesting = 12

func (p rewriter) blocks(parent ast.Node, gap string, depth int) string {
	var all []string
	for n := range parent.Children() {
		if block := p.block(n, depth); block != "" {
			all = append(all, block)
		}
	}
	return strings.Join(all, gap)
}

func (p rewriter) block(n ast.Node, depth int) string {
	if _, holdsBlocks := n.FirstChild().(ast.BlockNode); depth >= maxNesting && holdsBlocks {
		return p.blocks(n, "\n\n", depth)
	}
	switch n := n.(type) {
	case *ast.Heading: // below the page's own
		return strings.Repeat("#", min(n.Level+2, 6)) + " " + strings.ReplaceAll(p.inline(n), "\n", " ")
	case *ast.ThematicBreak:
		return "***"
	case *ast.CodeBlock:
		language, _ := n.Language(p.source)
		return fence(language, n.Value.Str(p.source))
	case *ast.HTMLBlock:
		return Markdown(n.Value.Str(p.source))
	case *ast.Blockquote:
		return indent("> ", "> ", p.blocks(n, "\n\n", depth+1))
	case *ast.List:
		return p.list(n, depth+1)
	case *east.Table:
		return p.rows(n)
	}
	return p.inline(n)
}

func (p rewriter) list(list *ast.List, depth int) string {
	var items []string
	gap := "\n\n"
	if list.IsTight {
		gap = "\n"
	}
	for item := range list.Children() {
		mark := string(list.Marker) + " "
		if list.IsOrdered() {
			mark = fmt.Sprint(list.Start%1e6+len(items)) + mark
		}
		items = append(items, indent(mark, strings.Repeat(" ", len(mark)), p.blocks(item, gap, depth)))
	}
	return strings.Join(items, gap)
}

func indent(first, later, block string) string {
	lines := strings.Split(block, "\n")
	for i, line := range lines {
		if lines[i] = later + line; i == 0 {
			lines[i] = first + line
		} else if line == "" {
			lines[i] = strings.TrimRight(later, " ")
		}
	}
	return strings.Join(lines, "\n")
}

// fence keeps the language only if it is one that is highlighted and never run or drawn.
func fence(language, code string) string {
	highlighted := strings.Fields("bash c console cpp cs css diff go hcl html http ini java javascript js json kotlin php proto py python ruby rust " +
		"scala sh shell sql swift text toml ts typescript xml yaml yml")
	if language = strings.ToLower(language); !slices.Contains(highlighted, language) {
		language = ""
	}
	marks := backticksAround(code, 3)
	return marks + language + "\n" + strings.TrimSuffix(code, "\n") + "\n" + marks
}

// backticksAround is a run of backticks that is longer than any in code.
func backticksAround(code string, least int) string {
	run := 0
	for i := range len(code) {
		if run++; code[i] != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

// rows writes a table, or its body.
func (p rewriter) rows(parent ast.Node) string {
	var lines []string
	for row := range parent.Children() {
		if row.Kind() == east.KindTableBody {
			lines = append(lines, p.rows(row))
			continue
		}
		var cells []string
		for cell := range row.Children() {
			cells = append(cells, p.inline(cell))
		}
		if lines = append(lines, tableRow(cells...)); row.Kind() == east.KindTableHeader {
			lines = append(lines, tableRule(len(cells)))
		}
	}
	return strings.Join(lines, "\n")
}

func tableRow(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |" }
func tableRule(columns int) string    { return strings.Repeat("|---", columns) + "|" }

func (p rewriter) inline(parent ast.Node) string {
	w := phrase{source: p.source}
	w.children(parent)
	return strings.TrimSpace(w.String())
}
