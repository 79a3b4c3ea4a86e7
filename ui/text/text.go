// Package text owns the words that every front end shares: those for counts, dates, links and standings.
// It also makes text safe to show. A front end passes whatever came from the log, a bucket or a file through Inert.
package text

import (
	"fmt"
	"strings"
	"unicode"
)

// Inert returns s with nothing left that a terminal would act on or that reorders text.
// Line breaks stay, tabs become spaces, and other controls are shown by a visible stand-in.
func Inert(s string) string {
	if !strings.ContainsFunc(s, isUnsafe) {
		return s
	}
	var b strings.Builder
	for _, r := range strings.ReplaceAll(s, "\r\n", "\n") {
		switch {
		case r == '\t':
			b.WriteString("    ")
		case r == unicode.ReplacementChar || !isUnsafe(r):
			b.WriteRune(r)
		case r < ' ':
			b.WriteRune('␀' + r)
		default:
			fmt.Fprintf(&b, "<U+%04X>", r)
		}
	}
	return b.String()
}

// Line is Inert for a place that has one line: runs of white space become one space.
func Line(s string) string {
	return Inert(strings.Join(strings.Fields(s), " "))
}

// isUnsafe reports whether a terminal might act on r, or reorder text because of it. That includes
// a byte that is not UTF-8, which an 8-bit terminal may take for a control character.
func isUnsafe(r rune) bool {
	if r < 0x7f {
		return r < ' ' && r != '\n'
	}
	return r == unicode.ReplacementChar || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
