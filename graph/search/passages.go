package search

import (
	"cmp"
	"iter"
	"slices"

	"precedent/graph/words"
	"precedent/model"
)

// Reread is how many of the best decisions are read from the log, to be ranked by their passages.
const Reread = 50

// passageStep is the distance in words between the starts of two passages. Each is twice as long, so they overlap.
const passageStep = 75

// RankByPassages finishes a ranking. The index does not know where in a text a word stands, so this reads the first
// Reread matches, and makes each score the mean of the whole decision's and its best passage's. A long record then
// gains where the words stand together. Later matches count as having no such passage, and so stay behind.
//
// It returns how fully the best of them answers the query. That is 1 for a decision of usual length that has each
// word once, more if it repeats them, and less by the rarity of each word that it lacks.
func (s *Scorer) RankByPassages(matches []Match, read func([]model.Serial) iter.Seq2[model.Serial, *model.Event]) (fit float32) {
	if len(matches) == 0 {
		return 0
	}
	var serials []model.Serial
	for _, m := range matches[:min(len(matches), Reread)] {
		serials = append(serials, m.Serial)
	}
	slices.Sort(serials)
	passages, scores := s.newPassageScorer(), map[model.Serial]float32{}
	for serial, event := range read(serials) {
		scores[serial] = passages.best(&event.Decision)
	}
	for i := range matches {
		m, weight := &matches[i], standingWeight[matches[i].Standing]
		m.Score = (m.Score + float32(scores[m.Serial]*weight)) / 2
		fit = max(fit, m.Score/weight/s.totalRarity)
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
	return fit
}

// passageScorer scores the passages of decisions for one query.
type passageScorer struct {
	terms []weighedTerm
	// matching says for each indexed word which terms it matches.
	matching map[string][]termMatch
	cutter   words.Cutter
}

type termMatch struct{ term, quality int }

// termCounts has the weighted count of each term in some text, in tenths.
type termCounts [maxTerms]int

func (all Terms) newPassageScorer() *passageScorer {
	p := &passageScorer{terms: all.terms, matching: map[string][]termMatch{}}
	for i, t := range all.terms {
		for word, quality := range t.matches {
			p.matching[word] = append(p.matching[word], termMatch{i, quality})
		}
	}
	return p
}

func (p *passageScorer) count(counts *termCounts, word []byte, weight int) {
	for _, m := range p.matching[string(word)] {
		counts[m.term] += m.quality * weight
	}
}

// best returns the BM25 score of the best passage of the rationale. The title, names and values count as part of every passage.
func (p *passageScorer) best(d *model.Decision) (score float32) {
	var shared, firstHalf, secondHalf termCounts
	withoutRationale := *d
	withoutRationale.Rationale = ""
	for text, weight := range searchable(&withoutRationale) {
		p.cutter.Cut(text, func(w words.Word) { p.count(&shared, w.Text, weight) })
	}
	endPassage := func() {
		var sum float32
		for i, t := range p.terms {
			count := float32(shared[i]+firstHalf[i]+secondHalf[i]) / exactMatch
			sum += float32(float32(t.rarity*(saturation+1))*count) / (count + saturation)
		}
		score, firstHalf, secondHalf = max(score, sum), secondHalf, termCounts{}
	}
	length := 0
	p.cutter.Cut(d.Rationale, func(w words.Word) {
		p.count(&secondHalf, w.Text, textWeight)
		if length++; length%passageStep == 0 {
			endPassage()
		}
	})
	endPassage()
	return score
}
