package search

import (
	"bytes"
	"iter"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"precedent/graph/words"
	"precedent/model"
)

// PhraseChecks is how many candidates are read to count the matches of a phrase, even if fewer are wanted.
const PhraseChecks = 2000

// Phrases tells the decisions that contain some phrases from those that only have their words.
type Phrases struct{ wanted [][]byte }

// Missing returns the serials of those events that lack at least one of the phrases.
func (p Phrases) Missing(events iter.Seq2[model.Serial, *model.Event]) (failed []model.Serial) {
	var cutter words.Cutter
	var texts []byte
	for serial, event := range events {
		texts = texts[:0]
		for text := range searchable(&event.Decision) {
			texts = appendSpaced(texts, &cutter, text)
		}
		if slices.ContainsFunc(p.wanted, func(phrase []byte) bool { return !bytes.Contains(texts, phrase) }) {
			failed = append(failed, serial)
		}
	}
	return failed
}

// PhraseSearch finds the decisions of a selection that contain some phrases. The index does not know
// where in a text a word stands, so the candidates must be read from the log.
type PhraseSearch struct {
	*Selection
	// Rank returns the first n of the decisions that are still in the selection.
	Rank func(n int) []Match
	// Check reads events, given in ascending order, and returns what Phrases.Missing says of them.
	Check func(Phrases, []model.Serial) []model.Serial

	phrases Phrases
	passed  roaring.Bitmap // the candidates that have been read, and contain the phrases
}

// First returns the first n decisions that contain all the phrases, and how many do. It reads the
// best candidates first and stops when more than n have passed. Then atLeast is set, and total
// counts only those that it read.
//
// For example, with 100,000 candidates it reads the best 2,000, then the best 8,000, and then all.
func (s *PhraseSearch) First(phrases []string, n int) (first []Match, total int, atLeast bool) {
	if s.want(phrases) {
		// Ranking more than a quarter of the candidates costs more than it is likely to save.
		for ranked := max(n+1, PhraseChecks); !s.index.rows.Stopped() && ranked < s.Count() && ranked <= max(s.Count()/4, PhraseChecks); ranked *= 4 {
			if kept := s.checkBest(s.Rank(ranked)); len(kept) > n {
				return kept[:n], len(kept), true
			}
		}
		s.checkSerials(s.Serials())
	}
	return s.Rank(min(n, s.Count())), s.Count(), false
}

// KeepAll reads every candidate, and keeps those that contain all the phrases. It does not use Rank.
func (s *PhraseSearch) KeepAll(phrases []string) {
	if s.want(phrases) {
		s.checkSerials(s.Serials())
	}
}

// want notes the phrases to look for. It reports false if none has several words, so that nothing need be read.
func (s *PhraseSearch) want(phrases []string) bool {
	for _, phrase := range phrases {
		if len(words.Wholes(phrase)) > 1 {
			s.phrases.wanted = append(s.phrases.wanted, appendSpaced(nil, new(words.Cutter), phrase))
		}
	}
	return len(s.phrases.wanted) > 0
}

// checkBest returns those of the matches that contain the phrases, in the same order.
func (s *PhraseSearch) checkBest(best []Match) (kept []Match) {
	serials := make([]model.Serial, len(best))
	for i, m := range best {
		serials[i] = m.Serial
	}
	slices.Sort(serials)
	s.checkSerials(serials)
	return slices.DeleteFunc(best, func(m Match) bool { return s.Marks[m.Serial] == LeftOut })
}

// checkSerials reads the candidates that have not been read yet, and leaves those that fail out of the
// selection.
func (s *PhraseSearch) checkSerials(serials []model.Serial) {
	serials = slices.DeleteFunc(serials, func(serial model.Serial) bool { return s.passed.Contains(uint32(serial)) })
	for _, serial := range s.Check(s.phrases, serials) {
		s.Marks[serial] = LeftOut
	}
	for _, serial := range serials {
		if s.Marks[serial] != LeftOut {
			s.passed.Add(uint32(serial))
		}
	}
}

// appendSpaced appends the whole words of text, with a space on each side: "Use Redis!" becomes " use redis ".
// Two texts in a row have two spaces between them, so a phrase cannot match across them.
func appendSpaced(to []byte, cutter *words.Cutter, text string) []byte {
	to = append(to, ' ')
	cutter.Cut(text, func(w words.Word) {
		if w.Role == words.Whole && len(w.Text) > 0 {
			to = append(append(to, w.Text...), ' ')
		}
	})
	return to
}
