package markup

import (
	"encoding/csv"
	"slices"
	"strings"
)

// CSV reads a table as spreadsheets save it: with commas, semicolons or tabs between the cells,
// and perhaps with a title or notes above the header. isHeader recognises the header, which
// also shows what the separator is. Without a header the table is nil.
func CSV(text string, isHeader func(row []string) bool) (Table, error) {
	for _, separator := range ",;\t|" {
		rows, err := readRows(text, separator, false)
		if err != nil {
			// People type quotes inside a cell without doubling them, as in 5" disks.
			rows, _ = readRows(text, separator, true)
		}
		at := slices.IndexFunc(rows, isHeader)
		if at < 0 {
			continue
		}
		// A quote that is never closed would swallow the rows after it.
		if err != nil && slices.ContainsFunc(rows, func(row []string) bool { return swallowsRows(row, len(rows[at])) }) {
			return nil, err
		}
		return rows[at:], nil
	}
	return nil, nil
}

func swallowsRows(row []string, width int) bool {
	return len(row) < width && strings.Contains(row[len(row)-1], "\n")
}

func readRows(text string, separator rune, lazyQuotes bool) (Table, error) {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = separator, -1, lazyQuotes, separator != '\t'
	return r.ReadAll()
}
