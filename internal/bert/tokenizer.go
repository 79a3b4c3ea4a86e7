package bert

import (
	"fmt"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// tokenizer is BERT's uncased WordPiece. It cuts a text into words, and each word into the longest pieces that
// the vocabulary has. For example, "Redis!" becomes "red", "##is" and "!".
type tokenizer struct {
	ids                 map[string]int
	start, end, unknown int
}

// newTokenizer reads a vocabulary, in which a token's id is the number of its line. Every id must be below size.
func newTokenizer(vocabulary string, size int) (*tokenizer, error) {
	lines := strings.Split(strings.TrimRight(vocabulary, "\r\n"), "\n")
	if len(lines) > size {
		return nil, fmt.Errorf("%s has %d tokens, and the model only %d", VocabularyFile, len(lines), size)
	}
	t := &tokenizer{ids: make(map[string]int, len(lines))}
	for id, token := range lines {
		t.ids[strings.TrimSuffix(token, "\r")] = id
	}
	for token, id := range map[string]*int{"[CLS]": &t.start, "[SEP]": &t.end, "[UNK]": &t.unknown} {
		var found bool
		if *id, found = t.ids[token]; !found {
			return nil, fmt.Errorf("%s lacks the token %s", VocabularyFile, token)
		}
	}
	return t, nil
}

// tokenize returns the ids of a text's first tokens, between those that mark its start and its end: at most limit in all.
func (t *tokenizer) tokenize(text string, limit int) []int {
	ids := []int{t.start}
	for word := range wordsOf(text) {
		if ids = append(ids, t.pieces(word)...); len(ids) >= limit {
			break
		}
	}
	return append(ids[:min(len(ids), limit-1)], t.end)
}

// pieces cuts one word. If any part of it is not in the vocabulary, the whole word is unknown.
func (t *tokenizer) pieces(word string) (ids []int) {
	const longestWord = 100
	if utf8.RuneCountInString(word) > longestWord {
		return []int{t.unknown}
	}
	for prefix := ""; word != ""; prefix = "##" {
		for end := len(word); ; end-- {
			if end == 0 {
				return []int{t.unknown}
			}
			if id, found := t.ids[prefix+word[:end]]; found {
				ids, word = append(ids, id), word[end:]
				break
			}
		}
	}
	return ids
}

// KnownShare returns the share of a text's words that the vocabulary has whole. It is low for names, for typos and
// for another language. Single letters and ideographs do not count as known, since a vocabulary has nearly all of them.
func (t *tokenizer) KnownShare(text string) float64 {
	known, all := 0, 0
	for word := range wordsOf(text) {
		if !strings.ContainsFunc(word, unicode.IsLetter) || len(word) == 1 {
			continue
		}
		all++
		if _, found := t.ids[word]; found && utf8.RuneCountInString(word) > 1 {
			known++
		}
	}
	return float64(known) / float64(max(all, 1))
}

// wordsOf yields the words of a text, in lower case and without accents. Each mark of punctuation is a word,
// and so is each ideograph.
func wordsOf(text string) iter.Seq[string] {
	var spaced strings.Builder
	for _, r := range norm.NFD.String(text) {
		switch {
		case r == '\t' || r == '\n' || r == '\r':
			spaced.WriteByte(' ')
		case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co, unicode.Mn):
		case unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r) || r >= 0x3400 && unicode.Is(unicode.Han, r):
			spaced.WriteString(" " + string(r) + " ")
		default:
			spaced.WriteRune(unicode.ToLower(r))
		}
	}
	return strings.FieldsSeq(spaced.String())
}
