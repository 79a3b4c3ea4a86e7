package adr

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"precedent/app/adr/markup"
	"precedent/app/adr/words"
	"precedent/model"
)

func (s source) spreadsheetRecords(name fileName, o Options) ([]*entry, []Remark, error) {
	l := &logFile{file: s.file, name: name, options: o, parts: map[string]bool{}, declared: name.isLog() || s.named}
	table, err := markup.CSV(s.text, func(row []string) bool { return l.titleColumn(row) >= 0 })
	if err != nil {
		return nil, nil, fmt.Errorf("it is not valid CSV: %w", err)
	}
	if table == nil {
		return nil, nil, errors.New("it has no header with a column for the decision and one for its status, date or reason")
	}
	if model.IsExportedHeader(table[0]) {
		return nil, nil, errExported
	}
	if l.readTable(table, ""); len(l.entries)+len(l.leftOut) == 0 {
		return nil, nil, errors.New("it has no rows below its header")
	}
	return l.entries, l.leftOut, nil
}

// reasonColumn matches the folded heading of a column of reasons.
var reasonColumn = words.Pattern(`^(?:rationale|reasons?|reasoning|why|justification|begrundung|grund|raison|motivo|理由|原因|이유)\b|^(?:理由|原因|이유)$`)

// otherTitleColumns may hold the titles in a declared log that has no column named "Title" or "Decision".
var otherTitleColumns = []string{"subject", "topic", "name", "summary", "description", "what", "choice", "selected"}

// titleColumn returns the column that holds the titles, if a row is the header of a table of
// decisions, and otherwise -1. Outside a declared log that takes a column named "Decision", since
// any list of tasks has titles and statuses.
func (l *logFile) titleColumn(header []string) int {
	var labels []string
	var keys []words.Key
	for _, cell := range header {
		label := markup.Inline(cell).Text
		labels, keys = append(labels, words.Fold(label)), append(keys, words.KeyOf(label))
	}
	hasFacts := slices.Contains(keys, words.StatusKey) || slices.Contains(keys, words.DateKey) ||
		l.declared && slices.ContainsFunc(labels, reasonColumn().MatchString)
	switch {
	case !hasFacts, !l.declared && !slices.Contains(keys, words.DecisionKey):
		return -1
	case slices.Contains(keys, words.TitleKey):
		return slices.Index(keys, words.TitleKey)
	case slices.Contains(keys, words.DecisionKey):
		return slices.Index(keys, words.DecisionKey)
	}
	return slices.IndexFunc(labels, func(label string) bool { return slices.Contains(otherTitleColumns, label) })
}

// readTable reads each row as a record, whose cells are its metadata. heading is the one above the table.
func (l *logFile) readTable(table markup.Table, heading string) {
	header := table[0]
	titleColumn := l.titleColumn(header)
	if titleColumn < 0 {
		return
	}
	for n, row := range table[1:] {
		where := fmt.Sprint("row ", n+1)
		switch filled := countFilled(row); {
		case filled == 0, slices.Equal(row, header):
		case titleColumn >= len(row) || strings.TrimSpace(row[titleColumn]) == "":
			l.leaveOut(where, "this row has no decision")
		case filled == 1 && len(header) > 2:
			l.leaveOut(where, "this row has only one cell filled in, as a heading or a note has")
		case len(row) > len(header) && countFilled(row[len(header):]) > 0:
			l.leaveOut(where, "this row has more cells than the header: put quotes around a cell that holds the separator")
		default:
			l.readRow(header, row, titleColumn, heading)
		}
	}
}

func countFilled(cells []string) (count int) {
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			count++
		}
	}
	return count
}

func (l *logFile) readRow(header, row []string, titleColumn int, heading string) {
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
	l.add(l.newEntry(id, heading, strings.Join(paragraphs, "\n\n"), parsed))
}
