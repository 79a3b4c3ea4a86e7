package search

import (
	"cmp"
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
	exactMatch   = 10
	formMatch    = 8
	guessedMatch = 6
	prefixMatch  = 1
)

// term is one word of a query, with the indexed words that match it and the quality of each match. Words are
// indexed as they were written, so other forms, typos and prefixes are looked up at search time.
type term struct {
	word    string
	matches map[string]int
	// optional is set for a part of a camelCase word, which KeepWithAllWords does not require.
	optional bool
	// isUnknown is set if no form of the word is indexed. guess is then the word that was taken for it, if any.
	isUnknown bool
	guess     string
	// completes is set if longer words start with the word, and match it. tooMany says that matches lacks some of those.
	completes, tooMany bool
}

// maxTerms bounds the words of a query that are looked up.
const maxTerms = 32

// terms looks up the words of a query. It leaves out those for which skip is true, unless none would be left.
func (x *Index) terms(q *model.Query, skip func(string) bool) []term {
	var all []term
	var lookUps []func(*term) // one for each term
	add := func(text string, lookUp func(*term)) {
		new(words.Cutter).Cut(text, func(w words.Word) {
			word := string(w.Text)
			ideograph := w.Role == words.Part && utf8.RuneCountInString(word) == 1
			if word == "" || ideograph || len(all) == maxTerms || slices.ContainsFunc(all, func(t term) bool { return t.word == word }) {
				return
			}
			all, lookUps = append(all, term{word: word, optional: w.Role == words.Part}), append(lookUps, lookUp)
		})
	}
	add(strings.Join(slices.Concat(q.Phrases, q.Wanted(model.PhraseOp)), " "), x.matchExactly)
	add(strings.Join(q.Wanted(model.WordOp), " "), x.matchForms)
	add(q.Text, x.matchLoosely)
	skipsAll := !slices.ContainsFunc(all, func(t term) bool { return !skip(t.word) })
	for i := range all {
		if skipsAll || !skip(all[i].word) {
			lookUps[i](&all[i])
		}
	}
	all = slices.DeleteFunc(all, func(t term) bool { return t.matches == nil })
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
	return english.IsStopWord(word) || slices.Contains(askingWords, word)
}

var askingWords = []string{
	"could", "would", "may", "might", "must", "us", "rather", "instead", "didn", "doesn", "isn",
	"use", "used", "using", "get", "gets", "got", "need", "needs", "want", "know", "tell", "way", "like", "handle", "approach",
	"choose", "chose", "chosen", "pick", "picked", "decide", "decided", "someone", "something",
}

// has reports whether some decision has a word now. The dictionaries also keep the words that amendments have taken out.
func (x *Index) has(word string) bool {
	for range x.postings(word) {
		return true
	}
	return false
}

// forms returns those of a word and its other forms that are indexed.
func (x *Index) forms(word string) map[string]int {
	matches := map[string]int{}
	x.addForms(matches, word, formMatch)
	if delete(matches, word); x.has(word) {
		matches[word] = exactMatch
	}
	return matches
}

func (x *Index) matchExactly(t *term) {
	t.matches, t.isUnknown = map[string]int{t.word: exactMatch}, !x.has(t.word)
}

func (x *Index) matchForms(t *term) {
	t.matches = x.forms(t.word)
	t.isUnknown = len(t.matches) == 0
}

// matchLoosely also matches the longer words that start with a word. One that is not indexed in any form is
// taken as the start of those, as while someone types, or if there are none as a typo.
func (x *Index) matchLoosely(t *term) {
	x.matchForms(t)
	quality := prefixMatch
	if t.isUnknown {
		quality = guessedMatch
	}
	if utf8.RuneCountInString(t.word) > 1 {
		var shortest []string
		shortest, t.tooMany = x.completions(t.word)
		for t.isUnknown && len(shortest) > 0 && !x.has(shortest[0]) {
			shortest = shortest[1:]
		}
		for _, longer := range shortest {
			t.matches[longer] = max(t.matches[longer], quality)
		}
		if t.completes = len(shortest) > 0; t.completes && t.isUnknown {
			t.guess = shortest[0]
		}
	}
	if len(t.matches) == 0 {
		for _, meant := range x.respell(t.word) {
			x.addForms(t.matches, meant, guessedMatch)
			t.guess = cmp.Or(t.guess, meant)
		}
	}
}

// maxCompletions bounds the longer words that are scored for one word of a query. Thousands may start with "ge".
const maxCompletions = 256

// completions lists the shortest of the indexed words that start with some letters, and reports whether there are more.
func (x *Index) completions(start string) (shortest []string, more bool) {
	first := TopN[string]{N: maxCompletions, Compare: func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }}
	count := 0
	for rest := range x.rows.Scan(storage.Key(tableWord).Raw(start)) {
		count++
		if longest, known := first.Cutoff(); !known || len(start)+len(rest) < len(longest) {
			first.Offer(start + string(rest))
		}
	}
	return first.Sorted(), count > maxCompletions
}

// addForms adds the indexed words that have the same English stem.
func (x *Index) addForms(matches map[string]int, word string, quality int) {
	if spellingLength(word) == 0 {
		return
	}
	stem := english.Stem(word, true)
	start := stem
	if len(stem) > 3 && strings.Contains("eil", stem[len(stem)-1:]) { // hoping is hope, policy polici, possibility possibl
		start = stem[:len(stem)-1]
	}
	if !strings.HasPrefix(word, start) {
		matches[word] = quality
	}
	for rest := range x.rows.Scan(storage.Key(tableWord).Raw(start)) {
		if form := start + string(rest); mayHaveStem(form, stem) && english.Stem(form, true) == stem {
			matches[form] = max(matches[form], quality)
		}
	}
}

// mayHaveStem rules out most of the words that only start like a stem, as getUser does for get. It is far
// quicker than the stemmer. The stem's last letter may be doubled before the ending, as in getting.
func mayHaveStem(word, stem string) bool {
	ending, ok := strings.CutPrefix(word, stem)
	return !ok || mayBeEnding(ending) || mayBeEnding(strings.TrimPrefix(ending, stem[len(stem)-1:]))
}

// mayBeEnding reports whether some letters could be an English ending. Those start with a vowel, or are one of a few.
func mayBeEnding(ending string) bool {
	startsWith := func(start string) bool { return strings.HasPrefix(ending, start) }
	return len(ending) < 2 || len(ending) < 12 && slices.ContainsFunc([]string{"a", "e", "i", "o", "ly", "li", "ment", "ness", "ful"}, startsWith)
}

// shortestRespelled is the fewest letters of a word that is taken for a typo.
const shortestRespelled = 5

// isLikelyTypo rules out the slips that often turn one short word into another, as shard into share or shared.
// Letters may always be swapped. From six letters on one may be added or dropped, and from eight on be wrong.
func isLikelyTypo(typed, meant string, typedLength, meantLength int) bool {
	letters := func(word string) []rune { return slices.Sorted(slices.Values([]rune(word))) }
	return typedLength >= 8 || typedLength >= 6 && meantLength != typedLength || slices.Equal(letters(typed), letters(meant))
}

// respell returns the indexed words with the same first letter that are the fewest typing mistakes away from word.
func (x *Index) respell(word string) (nearest []string) {
	typed, length := model.Spell(word), spellingLength(word)
	fewest, buffer := typed.Slack(), make([]byte, 0, 64)
	_, size := utf8.DecodeRuneInString(word)
	first := word[:size]
	for n := length - typed.Slack(); length >= shortestRespelled && n <= length+typed.Slack(); n++ {
		for candidate := range x.rows.Scan(storage.Key(tableSpelling).Byte(byte(n)).Raw(first)) {
			candidate = append(append(buffer[:0], first...), candidate...)
			if !typed.MayBe(candidate) || !isLikelyTypo(word, string(candidate), length, n) {
				continue
			}
			if slips, near := typed.Slips(model.Spell(string(candidate))); near && slips <= fewest && x.has(string(candidate)) {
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
