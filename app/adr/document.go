package adr

import (
	"cmp"
	"slices"
	"strings"

	"precedent/app/adr/markup"
	"precedent/app/adr/words"
)

// document is a record as blocks of text, and the fields that those blocks state.
type document struct {
	blocks []block
	// title is the first heading, unless that only opens a section.
	title string
	// titleIsStruck is set if the whole title is struck out.
	titleIsStruck bool
	// subtitle is a heading right under the title that opens no known section.
	subtitle string
	// fields are in the order of evidence, the most trusted first.
	fields []field
}

// place is where a block or a field stands. The earlier places are the more trusted.
type place int

const (
	inMetadata place = iota
	// inPreamble is between the title and the first section.
	inPreamble
	// ownSection is for a field that is a whole section, as "## Status" is.
	ownSection
	// inSection is within another section, where a field may be about that section alone.
	inSection
	// inSubsection is deeper still, where a field may be about one option.
	inSubsection
	nowhere
)

// block is a block of the record, and where it stands.
type block struct {
	markup.Block
	place place
	// section is what the heading above the block announces, or the block itself if it is a heading.
	section words.Key
	// isFooter is set after the record's last horizontal rule, if no heading follows that.
	isFooter bool
}

// field is a key with its value, in whatever form the record gives it.
type field struct {
	key   words.Key
	place place
	value []markup.Passage
	// in is the block in which the field starts.
	in block
	// label and written are the folded key and the values of an entry of metadata, as they were written.
	label   string
	written []string
}

func (f field) text() string {
	var lines []string
	for _, p := range f.value {
		lines = append(lines, strings.TrimSpace(p.Text))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func (f field) firstLine() string {
	first, _, _ := strings.Cut(f.text(), "\n")
	return first
}

func statesStatusOrDate(entry markup.Entry) bool {
	k := words.KeyOf(entry.Key)
	return k == words.StatusKey || k == words.DateKey
}

// newDocument finds the fields and sections of a record. startsWithTitle says that its first block
// is the title whatever its words are, as in a record of a log.
func newDocument(parsed markup.Document, startsWithTitle bool) *document {
	d := &document{}
	for _, entry := range parsed.Metadata {
		b := block{Block: markup.Block{Passage: entry.Passage()}, place: inMetadata}
		d.blocks = append(d.blocks, b)
		if k := words.KeyOf(entry.Key); k != words.NoKey {
			_, valueAt, _ := words.CutLabel(b.Text)
			d.fields = append(d.fields, field{k, inMetadata, []markup.Passage{b.From(valueAt)}, b, words.Fold(entry.Key), entry.Values})
		}
	}
	d.readSections(parsed.Blocks, startsWithTitle)
	slices.SortStableFunc(d.fields, func(a, b field) int { return cmp.Compare(a.place, b.place) })
	return d
}

// all returns the fields with this key that have a value and are outside subsections.
func (d *document) all(k words.Key) []field {
	var found []field
	for _, f := range d.fields {
		if f.key == k && f.place < inSubsection && f.text() != "" {
			found = append(found, f)
		}
	}
	return found
}

// inHeader returns the fields with this key that are surely about the whole record.
func (d *document) inHeader(k words.Key) []field {
	return slices.DeleteFunc(d.all(k), func(f field) bool { return f.place > ownSection })
}

func (d *document) has(k words.Key) bool {
	return slices.ContainsFunc(d.fields, func(f field) bool { return f.key == k })
}

// preamble returns what stands between the title and the first section.
func (d *document) preamble() (blocks []block) {
	for _, b := range d.blocks {
		if b.place == inPreamble && b.Heading == 0 && b.section == words.NoKey {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// readSections gives each block its place, and finds the title and the fields.
func (d *document) readSections(blocks []markup.Block, startsWithTitle bool) {
	at, sectionLevel := block{place: inPreamble}, 0
	footerAt := len(blocks)
	for i, b := range blocks {
		if b.Heading > 0 {
			footerAt = len(blocks)
		} else if b.AfterRule {
			footerAt = i
		}
	}
	for i, b := range blocks {
		if at.Block, at.isFooter = b, i >= footerAt; b.Heading == 0 {
			d.blocks = append(d.blocks, at)
			d.addFields(at, blocks[i+1:])
			continue
		}
		k, value := headingKey(b.Passage)
		couldBeTitle := d.title == "" && sectionLevel == 0 && (k == words.NoKey || !k.IsFact() && value.Text != "")
		if startsWithTitle && i == 0 || !startsWithTitle && couldBeTitle && d.isTitle(b, blocks[i+1:]) {
			d.titleIsStruck = b.Struck != "" && words.Fold(numberPrefix().ReplaceAllString(b.Text+" ", "")) == ""
			if d.title = b.Text; d.titleIsStruck {
				d.title += b.Struck
			}
			d.blocks = append(d.blocks, at)
			continue
		}
		if k == words.NoKey && sectionLevel == 0 && len(d.preamble()) == 0 {
			d.subtitle = b.Text
		}
		// Facts about the record may stand above its sections, at any level.
		isTop := sectionLevel == 0 || b.Heading <= sectionLevel || at.place == inPreamble
		switch at.section = k; {
		case isTop && k.IsFact():
			sectionLevel, at.place = cmp.Or(sectionLevel, b.Heading), inPreamble
		case isTop:
			sectionLevel, at.place = b.Heading, inSection
		default:
			at.place = inSubsection
		}
		d.blocks = append(d.blocks, at)
		if k != words.NoKey {
			d.fields = append(d.fields, field{key: k, place: max(at.place, ownSection), value: sectionValue(value, blocks[i+1:]), in: at})
		}
	}
}

// isTitle reports whether the first heading is the record's title. Where a field above it has
// given a title, the heading must repeat it, or else be the only one of the top level and share a word with it.
// Otherwise it opens the first section.
func (d *document) isTitle(heading markup.Block, following []markup.Block) bool {
	stated := d.all(words.TitleKey)
	if len(stated) == 0 || strings.Contains(words.Fold(heading.Text), words.Fold(stated[0].firstLine())) {
		return true
	}
	const shortestWord = 4
	sharesWord := slices.ContainsFunc(strings.Fields(words.Fold(stated[0].firstLine())), func(word string) bool {
		return len(word) >= shortestWord && strings.Contains(words.Fold(heading.Text), word)
	})
	isOnlyTop := heading.Heading == 1 && !slices.ContainsFunc(following, func(b markup.Block) bool { return b.Heading == 1 })
	return titlePrefix().MatchString(heading.Text) || isOnlyTop && (sharesWord || numberPrefix().MatchString(heading.Text))
}

// headingKey reads "Status" or "Status: accepted".
func headingKey(heading markup.Passage) (words.Key, markup.Passage) {
	if k := words.KeyOf(heading.Text); k != words.NoKey {
		return k, markup.Passage{}
	}
	if found := findFields(heading); len(found) > 0 && found[0].start == 0 {
		return found[0].key, found[0].value
	}
	return words.NoKey, markup.Passage{}
}

func sectionValue(inHeading markup.Passage, following []markup.Block) []markup.Passage {
	value := []markup.Passage{inHeading}
	for _, b := range following {
		if b.Heading > 0 {
			break
		}
		value = append(value, b.Passage)
	}
	return value
}

// addFields adds the fields of a block. One with no value there has it in the list or the paragraph that follows.
func (d *document) addFields(b block, following []markup.Block) {
	for _, found := range findFields(b.Passage) {
		f := field{key: found.key, place: b.place, value: []markup.Passage{found.value}, in: b}
		if f.text() == "" && b.Struck == "" {
			for i, next := range following {
				isNested := next.Depth > b.Depth
				if next.Heading > 0 || !isNested && (i > 0 || next.Depth > 0 || words.HasLabel(next.Text)) {
					break
				}
				f.value = append(f.value, next.Passage)
			}
		}
		d.fields = append(d.fields, f)
	}
}

type foundField struct {
	key   words.Key
	start int
	value markup.Passage
}

// findFields finds each "key: value" of a passage. A key starts a line, or follows another
// field on its line. A value ends at the next line that has a label of any kind.
func findFields(p markup.Passage) []foundField {
	var found []foundField
	valueStart := -1 // of the last field that was found, until its end is known
	endValue := func(end int) {
		if valueStart >= 0 {
			found[len(found)-1].value, valueStart = p.Slice(valueStart, max(valueStart, end)), -1
		}
	}
	offset := 0
	for line := range strings.Lines(p.Text) {
		if label, at, ok := words.CutLabel(line); ok {
			endValue(offset)
			if k := words.KeyOf(label); k != words.NoKey {
				found, valueStart = append(found, foundField{key: k, start: offset}), offset+at
			}
			for k, start, end := nextKey(line[at:]); k != words.NoKey; k, start, end = nextKey(line[at:]) {
				endValue(offset + at + start)
				found, valueStart = append(found, foundField{key: k, start: offset + at + start}), offset+at+end
				at += end
			}
		}
		offset += len(line)
	}
	endValue(len(p.Text))
	return found
}

var laterLabel = words.Pattern(`(?:\pL+ )?(\pL+) ?[:：]`)

// nextKey finds the first key of one or two words that a colon follows.
func nextKey(s string) (k words.Key, start, end int) {
	for _, m := range laterLabel().FindAllStringSubmatchIndex(s, -1) {
		for _, from := range []int{m[0], m[2]} {
			if k := words.KeyOf(s[from:m[3]]); k.IsFact() {
				return k, from, m[1]
			}
		}
	}
	return words.NoKey, 0, 0
}
