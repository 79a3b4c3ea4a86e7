package model

import (
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// DecodeText reads a file as people save it: UTF-8, with or without a byte order mark, or
// UTF-16 with one. Bytes that are not UTF-8 pass through, for the caller to refuse.
func DecodeText(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// TablesFit reports whether the tables in some Markdown are in proportion to its length. A parser
// fills every short row up to the width of the header, so a small text can hold millions of cells.
func TablesFit(markdown string) bool {
	cells, columns := 0, 0
	for line := range strings.Lines(markdown) {
		if columns = max(columns, strings.Count(line, "|")); line == "\n" {
			columns = 0
		}
		if cells += columns; cells > 50_000+len(markdown) {
			return false
		}
	}
	return true
}

// ResolutionTitle starts the title that is suggested for a resolution.
const ResolutionTitle = "Settle "

// ValueInTitle is the part of a value that such a title quotes. A purge looks for it there.
func ValueInTitle(value string) string {
	return fmt.Sprintf("%.40s", strings.Join(strings.Fields(value), " "))
}
