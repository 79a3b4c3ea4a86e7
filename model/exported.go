package model

import "slices"

// An export is known by these. An import passes over it, since it would record each decision a second time, and as in force.

// ExportedPageStart is how the comment at the top of every page of the Markdown export starts.
const ExportedPageStart = "<!-- Written by `precedent "

// ExportedColumns returns the header of the CSV export.
func ExportedColumns() []string {
	return []string{"id", "date", "title", "author", "standing", "elements", "changes", "refs", "rationale", "amended", "effect"}
}

// IsExportedHeader reports whether a CSV header is that of an export. Columns are only ever added at the end,
// so it compares those that every version has written.
func IsExportedHeader(header []string) bool {
	const inEveryVersion = 10
	return len(header) >= inEveryVersion && slices.Equal(header[:inEveryVersion], ExportedColumns()[:inEveryVersion])
}
