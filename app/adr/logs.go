package adr

import (
	"cmp"
	"fmt"
	"strings"

	"precedent/app/adr/markup"
	"precedent/app/adr/words"
)

// A log is a file with many records, each under a heading or in a row of a table.

// logRecords returns the records of a log, and the parts of it that are not records.
// It returns no records for a file that is itself one record.
func (s source) logRecords(name fileName, text string, parsed markup.Document, o Options) (entries []*entry, leftOut []Remark) {
	if name.isAboutProject() || len(parsed.Blocks) == 0 {
		return nil, nil
	}
	first := parsed.Blocks[0]
	l := &logFile{file: s.file, name: name, options: o, parts: map[string]bool{}}
	l.declared = name.isLog() || !name.usual && first.Heading > 0 && logName().MatchString(words.Fold(first.Text))
	// A numbered file that has a status of its own is one record, however many decisions it lists.
	if !l.declared && name.usual && len(newDocument(parsed, false).inHeader(words.StatusKey)) > 0 && !explicitID().MatchString(first.Text) {
		return nil, nil
	}
	l.readHeadings(strings.Split(text, "\n"), parsed.Blocks)
	if len(l.entries) == 0 && (l.declared || !name.usual) && !l.areSectionsOfOneRecord(parsed.Blocks) {
		l.leftOut = nil
		for _, table := range parsed.Tables {
			l.readTable(table.Rows, table.Heading)
		}
	}
	return l.entries, l.leftOut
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

func (l *logFile) leaveOut(part, reason string) {
	l.leftOut = append(l.leftOut, Remark{Location{l.file, part}, reason})
}

// newEntry reads one record of the log, whose first block is its title. id is its number as the
// file writes it, such as "ADR-007", or "". group is the heading above it.
func (l *logFile) newEntry(id, group, text string, parsed markup.Document) *entry {
	e := &entry{Record: Record{Location: Location{File: l.file, Part: id}, Text: text}, name: fileName{number: noNumber}, group: group}
	if id != "" {
		e.name = parseStem(id)
	}
	e.read(newDocument(parsed, true), l.options)
	return e
}

// blankID matches the number in a template's heading, such as "ADR-XXX".
var blankID = words.Pattern(`^\W*[A-Z]+[- ]?0*(?:X{2,}|N{3,})\b`)

// add names a record after its number, or else its title, and adds it unless it is a template's blank.
func (l *logFile) add(e *entry) {
	if isBlank(e.Title) || words.IsPlaceholder(e.Part) || blankID().MatchString(e.Title) {
		return
	}
	const longestName = 60
	slug := []rune(strings.ReplaceAll(words.Fold(e.Title), " ", "-"))
	part := cmp.Or(e.Part, strings.Trim(string(slug[:min(len(slug), longestName)]), "-"), "untitled")
	e.Part, e.Title = part, cmp.Or(e.Title, part)
	for n := 2; l.parts[strings.ToLower(e.Part)]; n++ {
		e.Part = fmt.Sprintf("%s-%d", part, n)
	}
	l.parts[strings.ToLower(e.Part)] = true
	e.Name = l.name.path + "/" + e.Part
	e.name.path, e.name.stem = e.Name, e.Part
	l.entries = append(l.entries, e)
}
