package adr

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"precedent/app/adr/markup"
	"precedent/app/adr/words"
)

// A log is a file with many records, each under a heading or in a row of a table.

// logRecords returns the records of a log, and the headings beside them that are not records.
// It returns nothing for a file that is itself one record.
func (s source) logRecords(name fileName, text string, parsed markup.Document, o Options) (entries []*entry, leftOut []Remark) {
	if name.isAboutProject() {
		return nil, nil
	}
	l := &logFile{file: s.file, name: name, options: o, parts: map[string]bool{}}
	isTitledLog := len(parsed.Blocks) > 0 && parsed.Blocks[0].Heading > 0 && logName().MatchString(words.Fold(parsed.Blocks[0].Text))
	l.declared = name.isLog() || !name.usual && isTitledLog
	if l.readSections(strings.Split(text, "\n"), parsed.Blocks); len(l.entries) == 0 && !name.usual || l.declared && len(l.entries) == 0 {
		if l.leftOut = nil; l.declared || !hasRecordSections(parsed.Blocks, 6) {
			for _, table := range parsed.Tables {
				l.readTable(table)
			}
		}
	}
	return l.entries, l.leftOut
}

func (s source) spreadsheetRecords(name fileName, o Options) ([]*entry, []Remark, error) {
	l := &logFile{file: s.file, name: name, options: o, parts: map[string]bool{}, declared: name.isLog() || s.named}
	table, err := markup.CSV(s.text, func(row []string) bool { return l.titleColumn(row) >= 0 })
	if err != nil {
		return nil, nil, fmt.Errorf("it is not valid CSV: %w", err)
	}
	if table == nil {
		return nil, nil, errors.New("it has no header with a column for the decision and one for its status, date or reason")
	}
	if l.readTable(table); len(l.entries)+len(l.leftOut) == 0 {
		return nil, nil, errors.New("it has no rows below its header")
	}
	return l.entries, l.leftOut, nil
}

// logFile is a log while it is being read.
type logFile struct {
	file    string
	name    fileName
	options Options
	// declared is set if the file's name or title says that it lists decisions.
	declared bool
	entries  []*entry
	leftOut  []Remark
	// parts holds the folded names that records of the file have taken.
	parts map[string]bool
}

// newEntry reads one record of the log. id is its number as the file writes it, such as "ADR-007", or "".
func (l *logFile) newEntry(id, text string, parsed markup.Document) *entry {
	e := &entry{Record: Record{Location: Location{File: l.file, Part: id}, Text: text}, name: parseStem(id)}
	e.read(parsed, l.options)
	return e
}

// add names a record after its number, or else its title, and adds it unless it is a template's blank.
func (l *logFile) add(e *entry, id string) {
	if isBlank(e.Title) || words.IsPlaceholder(id) || blankID().MatchString(e.Title) {
		return
	}
	const longestName = 60
	slug := []rune(strings.ReplaceAll(words.Fold(e.Title), " ", "-"))
	part := cmp.Or(id, strings.Trim(string(slug[:min(len(slug), longestName)]), "-"), "untitled")
	e.Part = part
	for n := 2; l.parts[strings.ToLower(e.Part)]; n++ {
		e.Part = fmt.Sprintf("%s-%d", part, n)
	}
	l.parts[strings.ToLower(e.Part)] = true
	e.Name = l.name.path + "/" + e.Part
	e.name.path, e.name.stem = e.Name, e.Part
	l.entries = append(l.entries, e)
}

var (
	// headingID matches a heading that starts with a record's number, such as "ADR-007: …", "D12 …" or "3. …".
	headingID = words.Pattern(`^\W*((?:(?:[A-Z]+-)?(?:[A-Z]{1,5}[-_#]?|(?i:adr|decision)[-_ #]*))?\d+(?:-\d+|\.\d+)*[a-z]?)(?:[\s:：.)\]—–]|$)`)
	// explicitID matches the numbers that only records have.
	explicitID = words.Pattern(`(?i)^(?:[a-z]+-)?(?:m?adr|decision|dec|dr|ad|dd|d)[-_ #]*\d`)
	blankID    = words.Pattern(`^\W*[A-Z]+[- ]?0*(?:X{2,}|N{3,})\b`)
	option     = words.Pattern(`(?i)^\W*(?:\d+\W+)?(?:option|alternative|approach|phase|step|task|milestone)s?\b`)
)

// hasRecordSections reports whether there is a heading such as "Context" or "Status" at a level or
// above it. Then the headings at that level are sections of one record, not records.
func hasRecordSections(blocks []markup.Block, level int) bool {
	count := 0
	for _, b := range blocks {
		k := words.KeyOf(b.Text)
		if b.Heading > 0 && b.Heading <= level && (k == words.StatusKey || k == words.ContextKey || k == words.DecisionKey && !logName().MatchString(words.Fold(b.Text))) {
			count++
		}
	}
	return count > 0
}

// readSections finds the level of headings under which the most records are, and reads those.
func (l *logFile) readSections(lines []string, blocks []markup.Block) {
	var best []section
	for level := 1; level <= 4; level++ {
		if !l.declared && hasRecordSections(blocks, level) {
			break
		}
		if found := l.sectionsAt(level, lines, blocks); countRecords(found) > countRecords(best) {
			if best = found; countRecords(best) > 1 && !slices.ContainsFunc(best, func(s section) bool { return s.isRecord && s.holdsRecords }) {
				break
			}
		}
	}
	// A single record in a file is read as a whole, unless it is the first of a log.
	if count := countRecords(best); count == 0 || count == 1 && (!l.declared || best[0].line == 0) {
		return
	}
	for _, s := range best {
		if s.isRecord {
			l.add(s.entry, s.id)
		} else if s.line > 0 {
			l.leftOut = append(l.leftOut, Remark{Location{l.file, s.heading}, "this section has no number, date, status or decision of its own"})
		}
	}
}

// section is a heading with all that is under it.
type section struct {
	*entry
	heading, id string
	line        int
	isRecord    bool
	// holdsRecords is set if a heading below this one has a record's number.
	holdsRecords bool
}

func countRecords(sections []section) (count int) {
	for _, s := range sections {
		if s.isRecord && !s.holdsRecords {
			count++
		}
	}
	return count
}

func (l *logFile) sectionsAt(level int, lines []string, blocks []markup.Block) (sections []section) {
	for i, b := range blocks {
		if b.Heading != level {
			continue
		}
		own, endLine := blocks[i:], len(lines)
		if next := slices.IndexFunc(own[1:], func(b markup.Block) bool { return b.Heading > 0 && b.Heading <= level }); next >= 0 {
			own, endLine = own[:next+1], own[next+1].Line
		}
		s := section{heading: strings.TrimSpace(b.Text + b.Struck), line: b.Line}
		s.holdsRecords = slices.ContainsFunc(own[1:], func(b markup.Block) bool { return b.Heading > 0 && explicitID().MatchString(b.Text) })
		s.holdsRecords = s.holdsRecords && !explicitID().MatchString(s.heading)
		if l.declared || !l.name.usual || explicitID().MatchString(s.heading) {
			text := trailingRule().ReplaceAllString(strings.TrimSpace(strings.Join(lines[b.Line:max(endLine, b.Line)], "\n")), "")
			l.readSection(&s, text, own)
		}
		sections = append(sections, s)
	}
	return sections
}

var (
	trailingRule = words.Pattern(`\s*\n\n(?:-{3,}|\*{3,}|_{3,})$`)
	dateInTitle  = words.Pattern(`^[\s:：|·—–-]+|\s*[(\[]\s*[)\]]|[\s:：|·,—–-]+$`)
)

// readSection reads a section, and judges whether it is a record.
func (l *logFile) readSection(s *section, text string, blocks []markup.Block) {
	date := words.FirstDate(s.heading)
	title := s.heading
	if date.Exists() && !explicitID().MatchString(strings.Replace(s.heading, date.Text, "0", 1)) || date.Exists() && !strings.Contains(headingID().FindString(s.heading), date.Text) {
		title = dateInTitle().ReplaceAllString(strings.Replace(title, date.Text, "", 1), "")
	}
	if m := headingID().FindStringSubmatch(title); m != nil {
		s.id = strings.Join(strings.Fields(strings.ReplaceAll(m[1], "#", " ")), "-")
		if rest := dateInTitle().ReplaceAllString(strings.TrimLeft(title[len(m[0]):], ".)]"), ""); rest != "" && (explicitID().MatchString(m[1]) || !strings.HasSuffix(m[0], " ") || m[1][0] == '0' || strings.Contains(m[1], "-")) {
			title = rest
		} else if !explicitID().MatchString(m[1]) {
			s.id = "" // a number that is part of the title, as in "S3 for uploads"
		}
	}
	blocks = slices.Clone(blocks)
	if blocks[0].Struck == "" || words.Fold(headingID().ReplaceAllString(blocks[0].Text, "")) != "" {
		blocks[0].Passage = markup.Passage{Text: title}
	} else {
		blocks[0].Passage = markup.Passage{Struck: title}
	}
	if date.Exists() {
		// It stands after the section's own fields, so a date field comes first.
		blocks = append(blocks, markup.Block{Passage: markup.Passage{Text: "Date: " + date.Text}, Heading: blocks[0].Heading + 1})
	}
	s.entry = l.newEntry(s.id, text, markup.Document{Blocks: blocks})
	statesStatus := s.statusPlace <= ownSection && !s.StatusIsUnknown
	hasOwnFacts := s.statusPlace <= ownSection || s.doc.has(words.DecisionKey) || s.doc.has(words.DateKey)
	switch {
	case words.KeyOf(s.heading) != words.NoKey, option().MatchString(s.heading), words.Fold(title) == "", len(blocks) == 1,
		slices.ContainsFunc(strings.Fields(words.Fold(s.heading)), isTemplateWord) && s.id == "":
	case l.declared:
		s.isRecord = hasOwnFacts || explicitID().MatchString(s.id) || strings.Contains(s.id, "-")
	case explicitID().MatchString(s.id):
		s.isRecord = hasOwnFacts
	default:
		s.isRecord = statesStatus && (s.doc.has(words.DateKey) || s.doc.has(words.DecisionKey))
	}
}

var reasonColumn = words.Pattern(`^(?:rationale|reasons?|reasoning|why|justification|begrundung|grund|raison|motivo|理由|原因|이유)\b|^(?:理由|原因|이유)$`)

// titleColumn returns the column that holds the titles, if a row is the header of a table of
// decisions, and otherwise -1. Outside a declared log that takes a column named "Decision", since
// any list of tasks has titles and statuses.
func (l *logFile) titleColumn(header []string) int {
	keys, hasFacts := make([]words.Key, len(header)), false
	for i, cell := range header {
		label := markup.Inline(cell).Text
		keys[i] = words.KeyOf(label)
		hasFacts = hasFacts || keys[i] == words.StatusKey || keys[i] == words.DateKey || l.declared && reasonColumn().MatchString(words.Fold(label))
		if l.declared && slices.Contains([]string{"subject", "topic", "name", "summary", "description", "what", "choice", "selected"}, words.Fold(label)) {
			keys[i] = words.OtherSectionKey
		} else if keys[i] == words.OtherSectionKey {
			keys[i] = words.NoKey
		}
	}
	if !hasFacts || !l.declared && !slices.Contains(keys, words.DecisionKey) {
		return -1
	}
	for _, k := range []words.Key{words.TitleKey, words.DecisionKey, words.OtherSectionKey} {
		if column := slices.Index(keys, k); column >= 0 {
			return column
		}
	}
	return -1
}

// readTable reads each row as a record, whose cells are its metadata.
func (l *logFile) readTable(table markup.Table) {
	header := table[0]
	titleColumn := l.titleColumn(header)
	if titleColumn < 0 {
		return
	}
	for n, row := range table[1:] {
		switch filled := slices.DeleteFunc(slices.Clone(row), func(cell string) bool { return strings.TrimSpace(cell) == "" }); {
		case len(filled) == 0, slices.Equal(row, header):
		case titleColumn >= len(row) || strings.TrimSpace(row[titleColumn]) == "":
			l.leftOut = append(l.leftOut, Remark{Location{l.file, fmt.Sprint("row ", n+1)}, "this row has no decision"})
		case len(filled) == 1 && len(header) > 2:
			l.leftOut = append(l.leftOut, Remark{Location{l.file, fmt.Sprint("row ", n+1)}, "this row has only one cell filled in, as a heading or a note has"})
		case len(row) > len(header) && strings.TrimSpace(strings.Join(row[len(header):], "")) != "":
			l.leftOut = append(l.leftOut, Remark{Location{l.file, fmt.Sprint("row ", n+1)}, "this row has more cells than the header: put quotes around a cell that holds the separator"})
		default:
			l.readRow(header, row, titleColumn)
		}
	}
}

func (l *logFile) readRow(header, row []string, titleColumn int) {
	title := markup.Inline(row[titleColumn])
	parsed := markup.Document{Blocks: []markup.Block{{Passage: title, Heading: 1}}}
	id, paragraphs := "", []string{"# " + strings.Join(strings.Fields(row[titleColumn]), " ")}
	for i, cell := range row[:min(len(row), len(header))] {
		label := strings.TrimSpace(markup.Inline(header[i]).Text)
		if cell = strings.TrimSpace(cell); i == titleColumn || cell == "" {
			continue
		}
		if isID := words.KeyOf(label) == words.NumberKey || words.Fold(label) == "adr"; isID && id == "" {
			number := markup.Inline(cell)
			id = strings.Join(strings.Fields(strings.NewReplacer("/", "-", "#", " ").Replace(number.Text+number.Struck)), "-")
		}
		parsed.Metadata = append(parsed.Metadata, markup.Entry{Key: label, Values: []string{cell}})
		paragraphs = append(paragraphs, strings.TrimPrefix("**"+label+":** "+cell, "**:** "))
	}
	l.add(l.newEntry(id, strings.Join(paragraphs, "\n\n"), parsed), id)
}

// withoutIndexes takes out the records of each log that only lists records which are read from
// elsewhere: at least half of its entries have the title of such a record, or link to its file.
func (f *Folder) withoutIndexes(entries []*entry) []*entry {
	files := slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return e.Part != "" })
	c := newCatalogue(files)
	// balance counts a log's entries that repeat a record, less those that do not.
	balance := map[string]int{}
	for _, e := range entries {
		if e.Part == "" {
			continue
		}
		if e.repeatsRecord(c) {
			balance[e.File]++
		} else {
			balance[e.File]--
		}
	}
	for file, count := range balance {
		if count >= 0 {
			f.Skipped = slices.DeleteFunc(f.Skipped, func(r Remark) bool { return r.File == file })
			f.Skipped = append(f.Skipped, Remark{Location{File: file}, "it is an index of records that are in other files"})
		}
	}
	return slices.DeleteFunc(entries, func(e *entry) bool { return e.Part != "" && balance[e.File] >= 0 })
}

func (e *entry) repeatsRecord(c *catalogue) bool {
	if len(c.titles[words.Fold(e.Title)]) > 0 || e.name.number != noNumber && len(c.numbers[e.name.number]) > 0 && parseFileName(e.File).isIndex() {
		return true
	}
	for _, b := range e.doc.blocks {
		for _, l := range b.Links {
			name, remote := targetName(e, l.Target)
			if !remote && name.usual && (name.number == e.name.number || b.Heading > 0) {
				return true
			}
		}
	}
	return false
}
