package redact

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A word is a run of letters and digits at text[start:end]. Phrases are compared word by word, so a
// copy is found whatever its case, spacing and punctuation. In a script that has no spaces, each
// character is a word.
type word struct {
	start, end int
	letters
	// weight is how much it adds to the length of a passage: wordWeight after a space, half of that in
	// a script with no spaces, and nothing for a later part of something like a URL.
	weight int
	// startsClause is set if it follows something like a comma and a space.
	startsClause bool
}

const wordWeight = 2

// letters stands for some lower-case letters and digits.
type letters struct {
	count int
	// hash has them as the digits of a number, and shift is what that many digits multiply an earlier number by.
	hash, shift uint64
}

var noLetters = letters{shift: 1}

func oneLetter(r rune) letters { return letters{1, uint64(r), 0x9e3779b97f4a7c15} }

// followedBy gives the same result wherever the letters were cut: "ab" and "c" equal "a" and "bc".
func (l letters) followedBy(next letters) letters {
	return letters{l.count + next.count, l.hash*next.shift + next.hash, l.shift * next.shift}
}

func compileLater(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// leadingNonWord matches what has letters in it and still belongs to no phrase: a label, an id, or an escape.
var leadingNonWord = compileLater(`^(?:` + labelPattern + `|` + idPattern + `|%[0-9A-F]{2}|\\[nrt])`)

// appendWords appends the words of text.
func appendWords(words []word, text string) []word {
	weight := wordWeight
	for at := 0; at < len(text); {
		if n := nonWordLength(text[at:]); n > 0 {
			at += n
			continue
		}
		w := wordAt(text, at)
		if w.end > at {
			w.weight = max(w.weight, weight)
			w.startsClause = at > 1 && (text[at-1] == ' ' || text[at-1] == '\n') && strings.IndexByte(",;:.!?\n", text[at-2]) >= 0
			words, at, weight = append(words, w), w.end, 0
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		if at += size; unicode.IsSpace(r) {
			weight = wordWeight
		}
	}
	return words
}

func nonWordLength(text string) int {
	if c := text[0]; c == '[' || c == '%' || c == '\\' || c == 'd' && strings.HasPrefix(text, "d_") || c == 'e' && strings.HasPrefix(text, "el_") {
		return len(leadingNonWord().FindString(text))
	}
	return 0
}

// wordAt reads the word that starts at a position. It is empty if none does.
func wordAt(text string, start int) word {
	w := word{start: start, end: start, letters: noLetters}
	for w.end < len(text) && w.weight == 0 {
		r, size := rune(text[w.end]), 1
		switch {
		case 'a' <= r && r <= 'z' || '0' <= r && r <= '9':
		case 'A' <= r && r <= 'Z':
			r += 'a' - 'A'
		case r < utf8.RuneSelf:
			return w
		default:
			r, size = utf8.DecodeRuneInString(text[w.end:])
			standsAlone := unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
			if !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) || standsAlone && w.end > start {
				return w
			} else if standsAlone {
				w.weight = wordWeight / 2
			}
			r = unicode.ToLower(r)
		}
		w.end, w.letters = w.end+size, w.followedBy(oneLetter(r))
	}
	return w
}

// lengthOf counts words as a reader would: a URL is one, and so are two Chinese characters.
func lengthOf(words []word) (length int) {
	for _, w := range words {
		length += w.weight
	}
	return length / wordWeight
}

// HasWords reports whether text has a letter or a digit, and so can be looked for.
func HasWords(text string) bool { return len(appendWords(nil, text)) > 0 }
