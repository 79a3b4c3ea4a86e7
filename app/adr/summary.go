package adr

import (
	"slices"
	"strings"
	"unicode"

	"precedent/app/adr/markup"
	"precedent/app/adr/words"
)

// Summarize returns what a Markdown text decides, as one line without markup: its Decision or Outcome
// section, or else its first real paragraph. partial is set if the text has more to say than that.
func Summarize(text string) (summary string, partial bool) {
	d := newDocument(markup.Parse(strings.ReplaceAll(text, "\r\n", "\n")), false)
	chosen := d.decisionSection()
	if len(chosen) == 0 {
		chosen = d.firstParagraph()
	}
	hasCode := strings.Contains(text, "```") || strings.Contains(text, "~~~")
	return joinPassages(chosen), len(chosen) < len(d.blocks) || hasCode || len(chosen) == 0 && strings.TrimSpace(text) != ""
}

// decisionSection returns the text of the Decision section, or else of the Outcome section or the like.
func (d *document) decisionSection() []string {
	for _, opens := range []func(block) bool{
		func(b block) bool { return b.section == words.DecisionKey },
		func(b block) bool { return words.IsOutcome(b.Text) },
	} {
		for i, b := range d.blocks {
			if b.Heading == 0 || !opens(b) {
				continue
			}
			if passages := sectionText(b, d.blocks[i+1:]); len(passages) > 0 {
				return passages
			}
		}
		// The section may also be a labelled line, as in "Decision: we use Redis".
		for _, f := range d.all(words.DecisionKey) {
			if f.in.Heading == 0 {
				return []string{f.text()}
			}
		}
	}
	return nil
}

// sectionText returns the passages of the section that a heading opens. It includes the subsections,
// up to one of a known kind, such as "Consequences".
func sectionText(heading block, following []block) (passages []string) {
	if _, value := headingKey(heading.Passage); value.Text != "" {
		passages = append(passages, value.Text)
	}
	for _, b := range following {
		isOtherSection := b.section != words.NoKey && b.section != words.DecisionKey && len(passages) > 0
		switch {
		case b.Heading > 0 && (b.Heading <= heading.Heading || isOtherSection):
			return passages
		case b.Heading > 0 && b.section == words.NoKey:
			passages = append(passages, strings.TrimRight(b.Text, ":： ")+":")
		case b.Heading == 0 && !statesOnlyFacts(b):
			passages = append(passages, b.Text)
		}
	}
	return passages
}

// firstParagraph returns the first block of prose, or the first block of any kind if none is prose.
// A list is taken whole, and so is one that the paragraph introduces.
func (d *document) firstParagraph() (passages []string) {
	isText := func(b block) bool { return b.Heading == 0 && b.place != inMetadata }
	at := slices.IndexFunc(d.blocks, func(b block) bool { return isText(b) && d.isProse(b) })
	if at < 0 {
		at = slices.IndexFunc(d.blocks, isText)
	}
	if at < 0 {
		return nil
	}
	passages = []string{d.blocks[at].Text}
	for i, b := range d.blocks[at+1:] {
		before := d.blocks[at+i]
		isIntroduced := strings.HasSuffix(before.Text, ":") || strings.HasSuffix(before.Text, "：")
		if b.Heading > 0 || !isIntroduced && (b.Depth == 0 || before.Depth == 0) {
			break
		}
		passages = append(passages, b.Text)
	}
	return passages
}

// isProse tells sentences from a record's status, its header lines and a table of contents.
func (d *document) isProse(b block) bool {
	outsideLinks := len(b.Text)
	for _, l := range b.Links {
		outsideLinks -= l.End - l.Start
	}
	const longestHeaderLine = 100
	isHeader := d.title != "" && b.place == inPreamble && !slices.ContainsFunc(strings.Split(b.Text, "\n"), func(line string) bool {
		return len(line) > longestHeaderLine || !words.HasLabel(line)
	})
	return !b.section.IsFact() && b.section != words.LinksKey && !isHeader && !statesOnlyFacts(b) && outsideLinks > len(b.Text)/8
}

// statesOnlyFacts reports whether each line of a block is a field such as "Status: accepted".
func statesOnlyFacts(b block) bool {
	return !slices.ContainsFunc(strings.Split(b.Text, "\n"), func(line string) bool {
		label, _, _ := words.CutLabel(line)
		return !words.KeyOf(label).IsFact()
	})
}

// joinPassages makes one line. A passage with no punctuation at its end, such as a list item, gets a semicolon.
func joinPassages(passages []string) string {
	var line []rune
	for _, p := range passages {
		if p = strings.Join(strings.Fields(p), " "); p == "" {
			continue
		}
		if len(line) > 0 {
			if last := line[len(line)-1]; !unicode.Is(unicode.Terminal_Punctuation, last) {
				line = append(line, ';')
			}
			line = append(line, ' ')
		}
		line = append(line, []rune(p)...)
	}
	return string(line)
}
