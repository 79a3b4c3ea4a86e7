// Package words owns how text is cut into the words that search indexes and looks for.
package words

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxWord is where a long word is cut, in bytes.
const maxWord = 48

// Role says how a word stands in its text.
type Role uint8

// The roles.
const (
	Whole Role = iota // a word between spaces or punctuation, or two neighbouring ideographs
	Part              // a part of a camelCase word, or one ideograph of several
)

// Word is one word, lower-cased and without accents, and the bytes of the text that it came from.
type Word struct {
	Text       []byte // valid only until the visit returns
	Start, End int
	Role       Role
}

// Cutter cuts text into words. It keeps a buffer, so each goroutine needs its own.
type Cutter struct{ buffer []byte }

type class uint8

const (
	gap class = iota
	lower
	upper
	digit
	ideograph
)

func classOf(text string, i int) (class, int) {
	switch c := text[i]; {
	case c-'a' < 26:
		return lower, 1
	case c-'A' < 26:
		return upper, 1
	case c-'0' < 10:
		return digit, 1
	case c < utf8.RuneSelf:
		return gap, 1
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	switch {
	case '\u2010' <= r && r <= '\u205e': // dashes and curly quotes, which are common enough to skip the tables below
		return gap, size
	case r >= 0x1100 && (unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) || r == 'ー' || r == 'ｰ'):
		for { // a voicing mark may be a character of its own
			mark, more := utf8.DecodeRuneInString(text[i+size:])
			if mark != '\u3099' && mark != '\u309a' && mark != 'ﾞ' && mark != 'ﾟ' {
				return ideograph, size
			}
			size += more
		}
	case unicode.IsUpper(r):
		return upper, size
	case unicode.IsLetter(r) || unicode.In(r, unicode.Mn, unicode.Mc):
		return lower, size
	case unicode.IsNumber(r):
		return digit, size
	}
	return gap, size
}

// Cut visits the words of text in order. A camelCase word comes whole and then in parts.
// Chinese, Japanese and Korean, which need no spaces, come as every pair and every single character.
func (c *Cutter) Cut(text string, visit func(Word)) {
	for i := 0; i < len(text); {
		// Most words are plain ASCII with no capital but the first, and need no second look.
		end := i
		if text[i]-'A' < 26 {
			end++
		}
		end += plainRun(text[end:])
		if end == i+1 {
			if n := languageName(text[i:]); n > 0 {
				visit(Word{c.lower(text[i:], n), i, i + n, Whole})
				i += n
				continue
			}
		}
		next, size := gap, 1
		if end < len(text) && text[end] != ' ' {
			next, size = classOf(text, end)
		}
		switch {
		case next == gap:
			if end > i {
				visit(Word{c.lower(text[i:], end-i), i, end, Whole})
			}
			i = end + size
		case next == ideograph && end == i:
			i = c.cutIdeographs(text, i, visit)
		default:
			i = c.cutWord(text, i, visit)
		}
	}
}

// languageName returns the length of C++, C# or F# if text starts with one, or else 0. They are words of their own.
func languageName(text string) int {
	for _, name := range [...]string{"c++", "c#", "f#"} {
		if len(text) >= len(name) && text[1] == name[1] && strings.EqualFold(text[:len(name)], name) {
			return len(name)
		}
	}
	return 0
}

// plainRun counts the small ASCII letters and digits that text starts with. It tests eight bytes at
// once, since a loop over each would guess wrongly where nearly every word ends.
func plainRun(text string) (n int) {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	for ; n+8 <= len(text); n += 8 {
		eight := binary.LittleEndian.Uint64([]byte(text[n : n+8]))
		// The sum sets the top bit of each byte that is at least c.
		from := func(c uint64) uint64 { return eight&^tops + (0x80-c)*ones }
		plain := from('a')&^from('z'+1) | from('0')&^from('9'+1)
		if others := (^plain | eight) & tops; others != 0 {
			return n + bits.TrailingZeros64(others)/8
		}
	}
	for n < len(text) && (text[n]-'a' < 26 || text[n]-'0' < 10) {
		n++
	}
	return n
}

// lower copies the plain word that is the first n bytes of text. A copy of fixed size needs no call.
func (c *Cutter) lower(text string, n int) []byte {
	const fixed = 16
	c.buffer = slices.Grow(c.buffer[:0], fixed)
	if n <= fixed && len(text) >= fixed {
		copy(c.buffer[:fixed], text[:fixed])
		c.buffer = c.buffer[:n]
	} else {
		c.buffer = append(c.buffer, text[:min(n, maxWord)]...)
	}
	if text[0]-'A' < 26 {
		c.buffer[0] += 'a' - 'A'
	}
	return c.buffer
}

func (c *Cutter) cutWord(text string, start int, visit func(Word)) (end int) {
	var few [8]int
	humps := append(few[:0], start)
	var before, last class
	lastAt := start
	for end = start; end < len(text); {
		kind, size := classOf(text, end)
		if kind == gap || kind == ideograph {
			break
		}
		if kind == upper && (last == lower || last == digit && before == lower) {
			humps = append(humps, end) // camel|Case
		} else if kind == lower && last == upper && before == upper && !isPlural(text, end) {
			humps = append(humps, lastAt) // HTTP|Server
		}
		before = last
		last = kind
		lastAt = end
		end += size
	}
	visit(Word{c.fold(text[start:end]), start, end, Whole})
	if len(humps) > 1 {
		humps = append(humps, end)
		for i, from := range humps[:len(humps)-1] {
			visit(Word{c.fold(text[from:humps[i+1]]), from, humps[i+1], Part})
		}
	}
	return end
}

// isPlural reports whether the letter at i is the s that ends a word such as UUIDs.
func isPlural(text string, i int) bool {
	return text[i] == 's' && (i+1 == len(text) || text[i+1]-'a' >= 26)
}

func (c *Cutter) cutIdeographs(text string, start int, visit func(Word)) (end int) {
	bounds := []int{start}
	for end = start; end < len(text); {
		kind, size := classOf(text, end)
		if kind != ideograph {
			break
		}
		end += size
		bounds = append(bounds, end)
	}
	emit := func(from, to int, role Role) {
		c.buffer = norm.NFKC.AppendString(c.buffer[:0], text[from:to])
		visit(Word{c.buffer[:min(len(c.buffer), maxWord)], from, to, role})
	}
	if len(bounds) == 2 {
		emit(start, end, Whole)
		return end
	}
	for i, from := range bounds[:len(bounds)-1] {
		if i+2 < len(bounds) {
			emit(from, bounds[i+2], Whole)
		}
		emit(from, bounds[i+1], Part)
	}
	return end
}

// plainly spells the letters whose stroke or ligature Unicode does not count as an accent.
var plainly = map[rune]string{'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'ł': "l", 'đ': "d", 'ı': "i", 'ς': "σ"}

// fold returns a word in lower case and without accents.
func (c *Cutter) fold(word string) []byte {
	c.buffer = c.buffer[:0]
	for i, r := range word {
		if len(c.buffer) >= maxWord {
			break
		}
		if r < utf8.RuneSelf {
			c.buffer = append(c.buffer, byte(r)|0x20) // which lowers a capital, and leaves a digit as it is
		} else if parts := norm.NFKD.PropertiesString(word[i:]).Decomposition(); parts == nil {
			c.appendFolded(r)
		} else {
			for _, part := range string(parts) {
				c.appendFolded(part)
			}
		}
	}
	return c.buffer
}

// appendFolded takes a character that does not decompose further. It drops an accent.
func (c *Cutter) appendFolded(r rune) {
	switch r = unicode.ToLower(r); {
	case len(c.buffer) >= maxWord:
	case r < utf8.RuneSelf:
		c.buffer = append(c.buffer, byte(r))
	case unicode.Is(unicode.Mn, r):
	case plainly[r] != "":
		c.buffer = append(c.buffer, plainly[r]...)
	default:
		c.buffer = utf8.AppendRune(c.buffer, r)
	}
}

// Wholes lists the whole words of text.
func Wholes(text string) []string {
	var all []string
	new(Cutter).Cut(text, func(w Word) {
		if w.Role == Whole && len(w.Text) > 0 {
			all = append(all, string(w.Text))
		}
	})
	return all
}
