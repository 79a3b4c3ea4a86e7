package search

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"

	"precedent/graph/storage"
	"precedent/graph/words"
	"precedent/model"
)

// How well an indexed word matches a word of the query, in tenths.
const (
	exactMatch  = 10
	formMatch   = 8
	typoMatch   = 6
	prefixMatch = 3
)

// term is one word of a query, with the indexed words that match it and the quality of each match. Words are
// indexed as they were written, so other forms, typos and prefixes are looked up at search time.
type term struct {
	word    string
	matches map[string]int
	// optional is set for a part of a camelCase word, which KeepWithAllWords does not require.
	optional bool
}

// maxTerms bounds the words of a query that are looked up.
const maxTerms = 32

// terms looks up the words of a query. It leaves out those for which skip is true, unless none would be left.
func (x *Index) terms(q *model.Query, skip func(string) bool) []term {
	var all []term
	add := func(text string, exact bool) {
		new(words.Cutter).Cut(text, func(w words.Word) {
			word := string(w.Text)
			ideograph := w.Role == words.Part && utf8.RuneCountInString(word) == 1
			if word == "" || ideograph || len(all) == maxTerms || slices.ContainsFunc(all, func(t term) bool { return t.word == word }) {
				return
			}
			t := term{word: word, optional: w.Role == words.Part}
			if exact {
				t.matches = map[string]int{word: exactMatch}
			}
			all = append(all, t)
		})
	}
	add(strings.Join(q.Phrases, " "), true)
	add(q.Text, false)
	if kept := slices.DeleteFunc(slices.Clone(all), func(t term) bool { return skip(t.word) }); len(kept) > 0 {
		all = kept
	}
	for i := range all {
		if all[i].matches == nil {
			all[i].matches = x.expand(all[i].word)
		}
	}
	// A camelCase word that is not written as one anywhere is looked for by its parts.
	for i := range all {
		if len(all[i].matches) > 0 || i+1 == len(all) || !all[i+1].optional || all[i].optional {
			continue
		}
		for j := i + 1; j < len(all) && all[j].optional && strings.Contains(all[i].word, all[j].word); j++ {
			all[j].optional = false
		}
		all[i].word = ""
	}
	return slices.DeleteFunc(all, func(t term) bool { return t.word == "" })
}

// isFiller reports whether a word is one of those in a question that say nothing about its subject.
func isFiller(word string) bool {
	return english.IsStopWord(word) || slices.Contains([]string{"could", "would", "us", "rather", "instead", "didn", "doesn", "isn"}, word)
}

// expand returns the indexed words that match a word of the query: itself, its other forms, and longer words
// that start with it. If neither it nor another form is indexed, it is taken as a typo.
func (x *Index) expand(word string) map[string]int {
	matches := map[string]int{}
	x.addForms(matches, word, formMatch)
	for range x.rows.Scan(storage.Key(TablePostings).Sorted(word)) {
		matches[word] = exactMatch
		break
	}
	if len(matches) == 0 {
		for _, meant := range x.respell(word) {
			x.addForms(matches, meant, typoMatch)
		}
	}
	if utf8.RuneCountInString(word) > 1 {
		for rest := range x.rows.Scan(storage.Key(tableWord).Raw(word)) {
			longer := word + string(rest)
			matches[longer] = max(matches[longer], prefixMatch)
		}
	}
	return matches
}

// addForms adds the indexed words that have the same English stem.
func (x *Index) addForms(matches map[string]int, word string, quality int) {
	if spellingLength(word) == 0 {
		return
	}
	stem := english.Stem(word, true)
	start := stem
	if len(stem) > 3 { // policy and policies are both polici
		start = stem[:len(stem)-1]
	}
	if !strings.HasPrefix(word, start) {
		matches[word] = quality
	}
	for rest := range x.rows.Scan(storage.Key(tableWord).Raw(start)) {
		if form := start + string(rest); len(rest) < 12 && english.Stem(form, true) == stem {
			matches[form] = max(matches[form], quality)
		}
	}
}

// respell returns the indexed words that are the fewest typing mistakes away from word.
func (x *Index) respell(word string) (nearest []string) {
	typed, length := model.Spell(word), spellingLength(word)
	fewest := typed.Slack()
	for n := length - typed.Slack(); length > 3 && n <= length+typed.Slack(); n++ {
		for candidate := range x.rows.Scan(storage.Key(tableSpelling).Byte(byte(n))) {
			if !typed.MayBe(candidate) {
				continue
			}
			if slips, near := typed.Slips(model.Spell(string(candidate))); near && slips <= fewest {
				if slips < fewest {
					fewest, nearest = slips, nil
				}
				nearest = append(nearest, string(candidate))
			}
		}
	}
	return nearest
}

// bestFirst lists the matches in an order that is the same on every replica.
func (t *term) bestFirst() []string {
	all := slices.Sorted(maps.Keys(t.matches))
	slices.SortStableFunc(all, func(a, b string) int { return t.matches[b] - t.matches[a] })
	return all
}
