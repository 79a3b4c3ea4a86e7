package adr

import (
	"slices"
	"strings"

	"precedent/app/adr/markup"
	"precedent/app/adr/words"
)

var (
	// headingID matches a heading that starts with a number, such as "ADR-007: …", "D12 …" or "3. …".
	headingID = words.Pattern(`^\W*((?:(?:[A-Z]+-)?(?:[A-Z]{1,5}[-_#]?|(?i:adr|decision)[-_ #]*))?\d+(?:-\d+|\.\d+)*[a-z]?)(?:[\s:：.)\]—–]|$)`)
	// explicitID matches the numbers that only records have.
	explicitID = words.Pattern(`(?i)^\W*(?:[a-z]+-)?(?:m?adr|decision|dec|dr|ad|dd|d)[-_ #]*\d`)
	// notDecision matches the heading of something else that may have a status.
	notDecision  = words.Pattern(`(?i)^\W*(?:\d+\W+)?(?:option|alternative|approach|phase|step|task|milestone)s?\b`)
	trailingRule = words.Pattern(`\s*\n\n(?:-{3,}|\*{3,}|_{3,})$`)
)

// section is a heading with all that is under it.
type section struct {
	blocks []markup.Block
	// endLine is the line of the text after its last.
	endLine int
}

func (s section) heading() string { return strings.TrimSpace(s.blocks[0].Text + s.blocks[0].Struck) }

// sections splits blocks at their headings. A deeper heading stays within the section before it.
func sections(blocks []markup.Block, endLine int) (all []section) {
	for i := 0; i < len(blocks); i++ {
		level := blocks[i].Heading
		if level == 0 {
			continue
		}
		s := section{blocks[i:], endLine}
		if next := slices.IndexFunc(blocks[i+1:], func(b markup.Block) bool { return b.Heading > 0 && b.Heading <= level }); next >= 0 {
			s = section{blocks[i : i+1+next], blocks[i+1+next].Line}
		}
		all, i = append(all, s), i+len(s.blocks)-1
	}
	return all
}

// readHeadings reads the records that stand under headings. One by itself counts only in a declared
// log, below that log's title. Otherwise the file is that record.
func (l *logFile) readHeadings(lines []string, blocks []markup.Block) {
	found, others := l.findRecords(lines, sections(blocks, len(lines)), "")
	if len(found) == 0 || len(found) == 1 && (!l.declared || strings.HasPrefix(found[0].Text, lines[blocks[0].Line])) {
		return
	}
	for _, e := range found {
		l.add(e)
	}
	for _, heading := range others {
		l.leaveOut(heading, "this section has no number, date, status or decision of its own")
	}
}

// findRecords returns the records among some sections and within them, and the headings of the
// sections that hold none. A section with a number or a status of its own is a record. Any other
// is searched for records, as a log may group them by subject, status or day. group is the heading above them.
func (l *logFile) findRecords(lines []string, siblings []section, group string) (found []*entry, others []string) {
	var headings []markup.Block
	for _, s := range siblings {
		headings = append(headings, s.blocks[0])
	}
	if l.areSectionsOfOneRecord(headings) {
		return nil, nil
	}
	for _, s := range siblings {
		e := l.readSection(lines, s, group)
		isRecord := l.isRecord(s, e)
		namesLog := len(siblings) == 1 && s.blocks[0].Heading == 1 || e.Part == "" && logName().MatchString(words.Fold(e.Title)) && e.statusPlace > ownSection
		if isRecord && !namesLog && (explicitID().MatchString(e.Part) || e.statusPlace <= ownSection) {
			found = append(found, e)
			continue
		}
		switch inner, innerOthers := l.findRecords(lines, sections(s.blocks[1:], s.endLine), s.heading()); {
		case len(inner) > 0:
			found, others = append(found, inner...), append(others, innerOthers...)
		case isRecord:
			found = append(found, e)
		default:
			others = append(others, s.heading())
		}
	}
	return found, others
}

// areSectionsOfOneRecord reports whether a heading such as "Status" or "Context" is among the
// blocks. A declared log may have a context of its own, but not a status.
func (l *logFile) areSectionsOfOneRecord(blocks []markup.Block) bool {
	return slices.ContainsFunc(blocks, func(b markup.Block) bool {
		if b.Heading == 0 {
			return false
		}
		k := words.KeyOf(b.Text)
		return k == words.StatusKey || !l.declared && (k == words.ContextKey || k == words.DecisionKey && !logName().MatchString(words.Fold(b.Text)))
	})
}

// isRecord judges a section. The less the file says that it is a log, the more the section must show.
func (l *logFile) isRecord(s section, e *entry) bool {
	heading := s.heading()
	hasStatus, hasDate, hasDecision := e.statusPlace <= ownSection, e.doc.has(words.DateKey), e.doc.has(words.DecisionKey)
	switch {
	case e.Title == "", words.KeyOf(heading) != words.NoKey, notDecision().MatchString(heading),
		e.Part == "" && slices.ContainsFunc(strings.Fields(words.Fold(heading)), isTemplateWord):
		return false
	case l.declared:
		return hasStatus || hasDate || hasDecision || explicitID().MatchString(e.Part) || strings.Contains(e.Part, "-")
	case explicitID().MatchString(e.Part):
		return hasStatus || hasDate || hasDecision
	}
	return !l.name.usual && hasStatus && !e.StatusIsUnknown && (hasDate || hasDecision)
}

// readSection reads a section as if it were a record.
func (l *logFile) readSection(lines []string, s section, group string) *entry {
	blocks, heading := slices.Clone(s.blocks), s.blocks[0]
	id, title, date := splitHeading(s.heading())
	if blocks[0].Passage = (markup.Passage{Text: title}); heading.Struck != "" && !strings.Contains(heading.Text, title) {
		blocks[0].Passage = markup.Passage{Struck: title}
	}
	if _, groupTitle, groupDate := splitHeading(group); date == "" && groupTitle == "" {
		date = groupDate
	}
	text := strings.TrimSpace(strings.Join(lines[heading.Line:max(s.endLine, heading.Line)], "\n"))
	e := l.newEntry(id, group, trailingRule().ReplaceAllString(text, ""), markup.Document{Blocks: blocks})
	if date != "" && len(e.doc.inHeader(words.DateKey)) == 0 {
		e.doc.fields = slices.Insert(e.doc.fields, 0, field{key: words.DateKey, place: inPreamble, value: []markup.Passage{{Text: date}}})
	}
	// Under a heading that is only a date, the decision itself is the title.
	if decisions := e.doc.all(words.DecisionKey); e.Title == "" && len(decisions) > 0 {
		e.Title, e.doubts = decisions[0].firstLine(), nil
	}
	return e
}

// splitHeading takes the number and the date off the heading of a record.
//
//	"ADR-7: Use Go (2024-01-05)"  gives  "ADR-7", "Use Go", "2024-01-05"
//	"S3 for uploads"              gives  "", "S3 for uploads", ""
func splitHeading(heading string) (id, title, date string) {
	const separators = " :：|·,.—–-"
	title = heading
	if d := words.FirstDate(heading); d.Exists() {
		before, after, _ := strings.Cut(heading, d.Text)
		bare := func(s string) string { return strings.Trim(s, separators+"()[]") }
		// A date that is part of the number, or of a longer remark in brackets, stays where it is.
		isInID := explicitID().MatchString(before+"0") && strings.HasSuffix(before, "-")
		if date = d.Text; !isInID && (bare(before) == "" || bare(after) == "" && !strings.Contains(strings.TrimRight(before, "( "), "(")) {
			title = strings.TrimRight(before, separators+"([") + strings.TrimLeft(after, separators+")]")
		}
	}
	m := headingID().FindStringSubmatch(title)
	if m == nil {
		return "", title, date
	}
	isPunctuated := !strings.HasSuffix(m[0], " ") || strings.IndexAny(title[len(m[0]):], "—–-|") == 0
	if !isPunctuated && !explicitID().MatchString(m[1]) && m[1][0] != '0' && !strings.Contains(m[1], "-") {
		return "", title, date
	}
	id = strings.Join(strings.Fields(strings.ReplaceAll(m[1], "#", " ")), "-")
	if title = strings.TrimLeft(title[len(m[0]):], separators+")]"); title == "" {
		title = m[1]
	}
	return id, title, date
}
