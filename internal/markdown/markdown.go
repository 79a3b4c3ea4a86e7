// Package markdown parses what people record. They seldom escape a star or an underscore that is part of
// their words, and plain Markdown would drop it: 2*4*8 would read as 248.
package markdown

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// NewParser returns a parser with some extensions, which takes no mark in a sum, a glob or a name from code for emphasis.
func NewParser(extensions ...parser.Extension) parser.Parser {
	const beforeEmphasis = 499
	return parser.New(parser.WithExtensions(extensions...), parser.WithInlineParsers(util.Prioritized[parser.InlineParser](literalMarks{}, beforeEmphasis)))
}

// literalMarks turns stars and underscores into text.
type literalMarks struct{}

func (literalMarks) Trigger() []byte { return []byte{'*', '_'} }

func (literalMarks) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	rest, segment := block.PeekLine()
	length := literalStars(block.PrecedingCharacter(), rest) + literalUnderscores(block.PrecedingCharacter(), rest)
	if length == 0 {
		return nil
	}
	block.Advance(length)
	segment.Stop = segment.Start + length
	return ast.NewText(text.NewSingleLineValueFromSegment(segment, block.Decoder()))
}

// literalStars counts the stars at the start of rest if they are part of something like 2*4, a*b, 2**8, *.go or src/**/*.go.
// Otherwise it returns 0. before is the character in front of them.
func literalStars(before rune, rest []byte) int {
	after := bytes.TrimLeft(rest, "*")
	stars, next := len(rest)-len(after), firstRune(after)
	isSum := unicode.IsDigit(before) && unicode.IsDigit(next) || stars == 1 && isLatinOrDigit(before) && isLatinOrDigit(next)
	startsGlob := (unicode.IsSpace(before) || before == '(' || before == ',') && (next == '/' || startsExtension(after))
	if isSum || startsGlob || before == '/' && (stars == 1 || !unicode.IsLetter(next)) {
		return stars
	}
	return 0
}

// literalUnderscores returns the length of a name in lower case such as __init__ at the start of rest. After a slash it
// counts any underscores. Otherwise it returns 0.
func literalUnderscores(before rune, rest []byte) int {
	name := bytes.TrimLeft(rest, "_")
	if underscores := len(rest) - len(name); before == '/' {
		return underscores
	} else if underscores != 2 {
		return 0
	}
	if after, closes := bytes.CutPrefix(bytes.TrimLeftFunc(name, unicode.IsLower), []byte("__")); closes {
		return len(rest) - len(after)
	}
	return 0
}

func startsExtension(s []byte) bool { return firstRune(s) == '.' && isLatinOrDigit(firstRune(s[1:])) }

// isLatinOrDigit leaves out the scripts with no spaces, where emphasis always stands between letters.
func isLatinOrDigit(r rune) bool { return unicode.Is(unicode.Latin, r) || unicode.IsDigit(r) }

func firstRune(s []byte) rune {
	r, _ := utf8.DecodeRune(s)
	return r
}
