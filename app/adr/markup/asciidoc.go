package markup

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"precedent/app/adr/words"
)

var (
	adocHeading   = words.Pattern(`^(={1,6})\s+(.+?)(?:\s+=+)?$`)
	adocAttribute = words.Pattern(`^:([\w-]+)!?:(?:\s+(.*))?$`)
	adocCode      = words.Pattern("^(?:-{4,}|\\.{4,}|\\+{4,}|/{4,}|```.*)$")
	// adocSilent matches lines that show nothing: comments, conditions, and the edges and options of blocks.
	adocSilent  = words.Pattern(`^(?://.*|(?:ifn?def|ifeval|endif|toc|include|image)::.*|={4,}|\*{4,}|_{4,}|--|\+|\[.*\]|<<<)$`)
	adocItem    = words.Pattern(`^\s*(\*{1,5}|\.{1,5})\s+(.*)`)
	adocTerm    = words.Pattern(`^([^:]+)::(?:\s+(.*))?$`)
	adocCaption = words.Pattern(`^\.([^.\s].*)`)
	adocColumns = words.Pattern(`cols="?(?:(\d+)\*|([^"\]]*))`)
	adocCell    = words.Pattern(`(?m)(?:^[\d.+<>^*]*[aehlmsd]?)?\|`)

	adocReference = words.Pattern(`\{[\w-]+\}`)
	adocLink      = words.Pattern(`(?:(?:link|xref):([^\s\[]+)|(https?://[^\s\[]+))\[([^\]]*)\]|<<([^,>]+)(?:,\s*([^>]*))?>>`)
	adocStruck    = words.Pattern(`\[\.?line-through\][#*]+([^#*]*)[#*]+`)
)

// FromASCIIDoc rewrites AsciiDoc as Markdown: its headings, lists, tables, links and code. The
// attributes and the author line that state facts about a record become "Key: value" items.
func FromASCIIDoc(text string) string {
	c := asciiDoc{rest: strings.Split(text, "\n"), attributes: map[string]string{}}
	for len(c.rest) > 0 {
		c.convert(c.next())
	}
	return tidy(c.out)
}

type asciiDoc struct {
	rest, out  []string
	attributes map[string]string
	// columns is the width that the options of the next table give it, or 0.
	columns int
}

func (c *asciiDoc) next() string {
	line := strings.TrimRight(c.rest[0], " \t")
	c.rest = c.rest[1:]
	return line
}

// until takes the lines up to the one that closes a block.
func (c *asciiDoc) until(closing string) (lines []string) {
	for len(c.rest) > 0 {
		line := c.next()
		if line == closing {
			break
		}
		lines = append(lines, line)
	}
	return lines
}

func (c *asciiDoc) write(lines ...string) { c.out = append(c.out, lines...) }

func (c *asciiDoc) convert(line string) {
	if m := adocHeading().FindStringSubmatch(line); m != nil {
		c.write("", strings.Repeat("#", len(m[1]))+" "+c.inline(m[2]), "")
		if len(m[1]) == 1 {
			c.authorAndRevision()
		}
	} else if m := adocAttribute().FindStringSubmatch(line); m != nil {
		c.attributes[m[1]] = c.inline(m[2])
		if key := spacedKey(m[1]); words.KeyOf(key).IsFact() || len(words.Relations(key)) > 0 {
			c.write("- " + key + ": " + c.attributes[m[1]])
		}
	} else if adocCode().MatchString(line) {
		if strings.HasPrefix(line, "```") {
			line = "```"
		}
		if code := c.until(line); line[0] != '/' {
			c.write("", Fenced(code), "")
		}
	} else if strings.HasPrefix(line, "|===") {
		c.table(c.until(line))
	} else if adocSilent().MatchString(line) && !adocStruck().MatchString(line) {
		c.readColumns(line)
	} else if m := adocItem().FindStringSubmatch(line); m != nil {
		c.write(strings.Repeat("  ", len(m[1])-1) + "- " + c.inline(m[2]))
	} else if m := adocTerm().FindStringSubmatch(line); m != nil {
		c.write("- " + c.inline(m[1]+": "+m[2]))
	} else {
		c.write(c.inline(adocCaption().ReplaceAllString(strings.TrimSuffix(line, " +"), "**$1**")))
	}
}

// authorAndRevision reads the two lines that may follow the title: "Ann Lee <ann@example.com>" and "v1.0, 2024-01-05".
func (c *asciiDoc) authorAndRevision() {
	for _, key := range []string{"Author", "Revised"} {
		if len(c.rest) == 0 || strings.TrimSpace(c.rest[0]) == "" || strings.ContainsAny(c.rest[0], ":[=|*/") {
			return
		}
		value, _, _ := strings.Cut(c.next(), " <")
		c.write("- " + key + ": " + value)
	}
}

// readColumns notes the width of the next table from options such as cols="1,3", cols="2*" or cols=2.
func (c *asciiDoc) readColumns(options string) {
	if m := adocColumns().FindStringSubmatch(options); m != nil {
		var err error
		if c.columns, err = strconv.Atoi(m[1] + m[2]); err != nil {
			c.columns = strings.Count(m[2], ",") + 1
		}
	}
}

// table writes a table. Its cells may be one to a line, so its width comes from its options or its first line.
func (c *asciiDoc) table(lines []string) {
	body := strings.TrimSpace(strings.Join(slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "//") }), "\n"))
	firstLine, _, _ := strings.Cut(body, "\n")
	firstRow, _, _ := strings.Cut(body, "\n\n")
	width := strings.Count(firstLine, "|")
	if width == 1 {
		width = strings.Count(firstRow, "|")
	}
	cells := adocCell().Split(c.inline(body), -1)
	if width, c.columns = cmp.Or(c.columns, width), 0; width > 0 && len(cells) > 1 {
		c.write(Table(slices.Collect(slices.Chunk(cells[1:], width))).markdown())
	}
}

// inline fills in attributes such as {status}, and rewrites links and struck-out text.
func (c *asciiDoc) inline(text string) string {
	room := maxPassage // attributes may be defined by other attributes, which could grow without bound
	text = adocReference().ReplaceAllStringFunc(text, func(reference string) string {
		value, ok := c.attributes[strings.Trim(reference, "{}")]
		if room -= len(value); !ok || room < 0 {
			return reference
		}
		return value
	})
	text = adocStruck().ReplaceAllString(text, "~~$1~~")
	return adocLink().ReplaceAllStringFunc(text, func(link string) string {
		m := adocLink().FindStringSubmatch(link)
		target := m[1] + m[2] + m[4]
		return "[" + cmp.Or(m[3], m[5], target) + "](" + target + ")"
	})
}

var emptyLines = words.Pattern(`\n{3,}`)

// tidy joins lines of Markdown, with at most one empty line in a row.
func tidy(lines []string) string {
	return strings.TrimSpace(emptyLines().ReplaceAllString(strings.Join(lines, "\n"), "\n\n"))
}
