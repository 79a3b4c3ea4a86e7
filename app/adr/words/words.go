// Package words says what the words of a decision record mean, in the languages that records are
// commonly written in: the labels of fields, dates, statuses, and phrases such as "superseded by".
// It works on plain text, one line or label at a time, and knows nothing of files or markup.
package words

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Pattern returns a function that compiles a regular expression on first use. Every command
// starts by loading this package, and most commands read no records.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// Fold keeps the letters and digits of s, in lower case and without accents, with one space
// between words. So "Accepté !" and "ACCEPTE" both become "accepte".
func Fold(s string) string {
	bare := strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Mn, r):
			return -1
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return ' '
	}, norm.NFKD.String(s))
	return norm.NFC.String(strings.Join(strings.Fields(bare), " "))
}

// dictionary turns lists of words with commas between them into a map from each word to its
// meaning. The map is built on first use, and clean gives each word the form of its key.
func dictionary[T comparable](clean func(string) string, lists func() map[T]string) func() map[string]T {
	return sync.OnceValue(func() map[string]T {
		meanings := map[string]T{}
		for meaning, list := range lists() {
			for word := range strings.SplitSeq(list, ",") {
				meanings[clean(word)] = meaning
			}
		}
		return meanings
	})
}

var (
	// decoration is a section's number, an emoji written as :name:, or an anchor.
	decoration = Pattern(`^\s*\d+[.)]\s|:[a-z_]+:|\{#[^}]*\}`)
	label      = Pattern(`^\s*([^:：\n]{1,40})(?:：|:(?:[^/]|$))`)
	nothing    = Pattern(`^(?:|none|n a|na|nothing|nil|null|no|tbd|todo|not applicable|not yet|none yet|aucune?|keine?r?|ninguno|nenhum|なし|无|없음)$`)
)

// CutLabel splits a line such as "Status: accepted" at its colon. It reports false if the line has no label.
func CutLabel(line string) (name string, valueAt int, ok bool) {
	m := label().FindStringSubmatchIndex(line)
	if m == nil {
		return "", 0, false
	}
	if strings.HasPrefix(line[m[3]:], "：") {
		return line[m[2]:m[3]], m[3] + len("："), true
	}
	return line[m[2]:m[3]], m[3] + len(":"), true
}

// HasLabel reports whether a line starts with a label and a colon.
func HasLabel(line string) bool { return label().MatchString(line) }

// IsNothing reports whether a field's value is blank or says that there is none, as "n/a" does.
func IsNothing(value string) bool { return nothing().MatchString(Fold(value)) }
