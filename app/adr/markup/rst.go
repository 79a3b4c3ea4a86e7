package markup

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"precedent/app/adr/words"
)

var (
	rstDirective = words.Pattern(`^\.\.(?:\s+([\w:-]+)::\s*(.*)|\s.*|)$`)
	rstField     = words.Pattern("^:([^:`]+):(?:\\s+(.*))?$")
	rstGridEdge  = words.Pattern(`^\+[-=+]+\+$`)
	rstTableEdge = words.Pattern(`^=+(?: +=+)+$`)
	rstColumn    = words.Pattern(`=+`)
	rstRole      = words.Pattern(":([\\w:]+):`([^`<]*?)\\s*(?:<([^`>]*)>)?`")
	rstLink      = words.Pattern("`([^`<]*?)\\s*(?:<([^`>]*)>)?`__?")
	rstTarget    = words.Pattern("(?m)^\\.\\. _`?([^:`\n]+)`?: +(\\S+)")
)

// FromRST rewrites reStructuredText as Markdown: its headings, fields, tables, links and code.
// Comments are left out, and so are directives that show no text, such as images.
func FromRST(text string) string {
	c := restructured{targets: map[string]string{}}
	for _, m := range rstTarget().FindAllStringSubmatch(text, -1) {
		c.targets[words.Fold(m[1])] = m[2]
	}
	for line := range strings.SplitSeq(text, "\n") {
		c.rest = append(c.rest, strings.TrimRight(strings.ReplaceAll(line, "\t", "    "), " "))
	}
	for len(c.rest) > 0 {
		if !c.heading() && !c.table() {
			c.line()
		}
	}
	return tidy(c.out)
}

type restructured struct {
	rest, out []string
	// styles lists the ways in which headings are underlined. The order of first use gives their levels.
	styles []string
	// targets holds the addresses of named links.
	targets map[string]string
}

func (c *restructured) write(lines ...string) { c.out = append(c.out, lines...) }

func (c *restructured) take(count int) []string {
	taken := c.rest[:count]
	c.rest = c.rest[count:]
	return taken
}

// takeWhile takes lines for as long as they fit.
func (c *restructured) takeWhile(fits func(line string) bool) []string {
	count := 0
	for count < len(c.rest) && fits(c.rest[count]) {
		count++
	}
	return c.take(count)
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// indented takes the block that is indented further than a line, and removes that indentation.
func (c *restructured) indented(under string) []string {
	block := slices.Clone(c.takeWhile(func(line string) bool { return line == "" || indentOf(line) > indentOf(under) }))
	if first := slices.IndexFunc(block, func(line string) bool { return line != "" }); first >= 0 {
		indent := indentOf(block[first])
		for i, line := range block {
			block[i] = line[min(indent, indentOf(line)):]
		}
	}
	return block
}

func isUnderline(line string) bool {
	return len(line) >= 2 && strings.ContainsAny(line[:1], "=-~^\"'`#*+_.:") && strings.Trim(line, line[:1]) == "" && line != ".." && line != "::"
}

// heading converts a heading, if the next lines are one. It may have a line above it as well as below.
func (c *restructured) heading() bool {
	var title, style string
	switch r := c.rest; {
	case len(r) > 2 && isUnderline(r[0]) && r[1] != "" && isUnderline(r[2]):
		title, style = c.take(3)[1], r[0][:2]
	case len(r) > 1 && r[0] != "" && indentOf(r[0]) == 0 && !isUnderline(r[0]) && isUnderline(r[1]):
		title, style = c.take(2)[0], r[1][:1]
	default:
		return false
	}
	if !slices.Contains(c.styles, style) {
		c.styles = append(c.styles, style)
	}
	c.write("", strings.Repeat("#", min(slices.Index(c.styles, style)+1, 6))+" "+c.inline(strings.TrimSpace(title)), "")
	return true
}

// table converts a table that is drawn as a grid or with lines of equals signs, if one comes next.
func (c *restructured) table() bool {
	edge := c.rest[0]
	if !rstGridEdge().MatchString(edge) && !rstTableEdge().MatchString(edge) {
		return false
	}
	var table Table
	startsRow := true
	for _, line := range c.takeWhile(func(line string) bool { return line != "" }) {
		var cells []string
		switch {
		case rstGridEdge().MatchString(line) || rstTableEdge().MatchString(line):
			startsRow = true
			continue
		case edge[0] == '+':
			cells = strings.Split(strings.Trim(line, "|"), "|")
		default:
			cells, startsRow = cutColumns(line, edge), startsRow || line[0] != ' '
		}
		if startsRow {
			table, startsRow = append(table, make([]string, len(cells))), false
		}
		for i, row := 0, table[len(table)-1]; i < min(len(row), len(cells)); i++ {
			row[i] += " " + c.inline(cells[i])
		}
	}
	c.write(table.markdown())
	return true
}

// cutColumns cuts a line where the runs of equals signs start in the table's edge.
func cutColumns(line, edge string) (cells []string) {
	letters, from := []rune(line), 0
	for _, column := range rstColumn().FindAllStringIndex(edge, -1)[1:] {
		to := min(column[0], utf8.RuneCountInString(line))
		cells, from = append(cells, string(letters[from:to])), to
	}
	return append(cells, string(letters[from:]))
}

func (c *restructured) line() {
	line := c.take(1)[0]
	if m := rstDirective().FindStringSubmatch(strings.TrimSpace(line)); m != nil {
		c.directive(m[1], m[2], c.indented(line))
	} else if m := rstField().FindStringSubmatch(line); m != nil {
		c.write("- "+m[1]+": "+c.inline(strings.Join(strings.Fields(m[2]+" "+strings.Join(c.indented(line), " ")), " ")), "")
	} else if text, ok := strings.CutSuffix(line, "::"); ok && len(c.rest) > 0 && c.rest[0] == "" {
		if strings.TrimSpace(text) != "" {
			c.write(c.inline(text) + ":")
		}
		c.write("", Fenced(c.indented(line)), "")
	} else if item, ok := strings.CutPrefix(strings.TrimSpace(line), "#. "); ok {
		c.write(line[:indentOf(line)] + "1. " + c.inline(item))
	} else {
		c.write(c.inline(line))
	}
}

// directive converts ".. name:: argument" and the block under it. A comment has no name.
func (c *restructured) directive(name, argument string, block []string) {
	for len(block) > 0 && rstField().MatchString(block[0]) { // the directive's options
		block = block[1:]
	}
	switch name {
	case "", "image", "include", "toctree", "contents", "sectnum", "meta", "raw", "highlight":
	case "note", "warning", "attention", "caution", "danger", "important", "tip", "hint", "admonition", "seealso", "topic":
		c.write("")
		for line := range strings.SplitSeq(strings.TrimSpace(argument+"\n"+strings.Join(block, "\n")), "\n") {
			c.write(strings.TrimSpace("> " + c.inline(line)))
		}
	case "list-table":
		c.write(c.listTable(block).markdown())
	default:
		if text := strings.TrimSpace(strings.Join(block, "")); text != "" {
			c.write("", Fenced(block))
		}
	}
	c.write("")
}

// listTable reads a table in which "* -" starts a row and "-" starts a cell.
func (c *restructured) listTable(block []string) (table Table) {
	for _, line := range block {
		if rest, ok := strings.CutPrefix(line, "* "); ok {
			table, line = append(table, nil), "  "+rest
		}
		if len(table) == 0 {
			continue
		}
		row := &table[len(table)-1]
		if cell, ok := strings.CutPrefix(line, "  -"); ok {
			*row = append(*row, c.inline(cell))
		} else if len(*row) > 0 {
			(*row)[len(*row)-1] += " " + c.inline(line)
		}
	}
	return table
}

// inline rewrites roles such as :doc:`0002-queue`, and links such as `the queue <0002-queue.rst>`_.
func (c *restructured) inline(text string) string {
	if !strings.Contains(text, "`") {
		return text
	}
	text = rstRole().ReplaceAllStringFunc(text, func(role string) string {
		m := rstRole().FindStringSubmatch(role)
		switch target := cmp.Or(m[3], m[2]); m[1] {
		case "doc", "ref":
			return "[" + cmp.Or(m[2], target) + "](" + strings.ReplaceAll(target, " ", "%20") + ")"
		case "pep", "rfc":
			return strings.ToUpper(m[1]) + " " + target
		}
		return "`" + m[2] + "`"
	})
	return rstLink().ReplaceAllStringFunc(text, func(link string) string {
		m := rstLink().FindStringSubmatch(link)
		if target := cmp.Or(m[2], c.targets[words.Fold(m[1])]); target != "" {
			return "[" + cmp.Or(m[1], target) + "](" + target + ")"
		}
		return m[1]
	})
}
