package markup

import (
	"slices"
	"time"

	"precedent/app/adr/words"
)

// statusHistory reads a table that has a status and its date in each row. It returns the cells as
// "date: cell", like the items of a dated list, or nil for any other table.
//
// The newest row comes first, and its status before its other cells. Of the other rows, only those
// with an earlier date follow, so that none can pass for the newest.
func statusHistory(table [][]Passage) (lines []Passage) {
	header, rows := table[0], slices.Clone(table[1:])
	if len(rows) < 2 {
		return nil
	}
	statusAt, dateAt := historyColumns(header, rows)
	if statusAt < 0 || dateAt < 0 {
		return nil
	}
	rows = slices.DeleteFunc(rows, func(row []Passage) bool { return len(row) != len(header) || row[statusAt].Text == "" })
	if len(rows) == 0 {
		return nil
	}
	dayOf := func(row []Passage) time.Time { return words.FirstDate(row[dateAt].Text).Certain() }
	sortNewestFirst(rows, dayOf)
	for i, row := range rows {
		day := dayOf(row)
		if i > 0 && (day.IsZero() || !day.Before(dayOf(rows[0]))) {
			continue
		}
		for j, cell := range slices.Concat(row[statusAt:statusAt+1], row) {
			switch column := j - 1; {
			case column == statusAt || column == dateAt || cell.Text == "":
			case words.FirstDate(row[dateAt].Text).Text == "":
				lines = append(lines, cell)
			default:
				lines = append(lines, Labelled(row[dateAt].Text, cell))
			}
		}
	}
	return lines
}

// historyColumns finds the columns of the status and of its date, or -1. In a table of fields, such as
// one with the rows "Status" and "Date", it finds neither.
func historyColumns(header []Passage, rows [][]Passage) (statusAt, dateAt int) {
	statusAt = slices.IndexFunc(header, func(cell Passage) bool { return words.KeyOf(cell.Text) == words.StatusKey })
	isField := func(row []Passage) bool { return len(row) == 0 || words.KeyOf(row[0].Text).IsFact() }
	if statusAt < 0 || slices.ContainsFunc(rows, isField) {
		return -1, -1
	}
	dateAt = slices.IndexFunc(header, func(cell Passage) bool { return words.KeyOf(cell.Text) == words.DateKey })
	for column := 0; dateAt < 0 && column < len(header); column++ {
		lacksDate := func(row []Passage) bool { return column >= len(row) || words.FirstDate(row[column].Text).Text == "" }
		if column != statusAt && !slices.ContainsFunc(rows, lacksDate) {
			dateAt = column
		}
	}
	return statusAt, dateAt
}

// sortNewestFirst orders rows by their days. Where days are equal or unknown, the direction of the table decides.
func sortNewestFirst(rows [][]Passage, dayOf func([]Passage) time.Time) {
	dated := slices.DeleteFunc(slices.Clone(rows), func(row []Passage) bool { return dayOf(row).IsZero() })
	if len(dated) == 0 || !dayOf(dated[0]).After(dayOf(dated[len(dated)-1])) {
		slices.Reverse(rows)
	}
	if len(dated) == len(rows) {
		slices.SortStableFunc(rows, func(a, b []Passage) int { return dayOf(b).Compare(dayOf(a)) })
	}
}
