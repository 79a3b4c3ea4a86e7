package search

import (
	"precedent/graph/words"
	"precedent/model"
)

// passageStep is the distance in words between the starts of two passages. Each is twice as long, so they overlap.
const passageStep = 75

// passageWeight returns how much a passage counts, by how many come before it. A record states its subject at
// its start, and later mentions others in passing. The first passage counts in full, and very late ones 0.7.
func passageWeight(before int) float32 { return 0.7 + 0.9/float32(3+before) }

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

// best returns the BM25 score of the best passage of the rationale, and the greatest sum of the rarities of the
// terms that one passage holds. The title, names and values count as part of every passage.
func (p *passageScorer) best(d *model.Decision) (score, covered float32) {
	var shared, firstHalf, secondHalf termCounts
	withoutRationale := *d
	withoutRationale.Rationale = ""
	for text, weight := range searchable(&withoutRationale) {
		p.cutter.Cut(text, func(w words.Word) { p.count(&shared, w.Text, weight) })
	}
	length, steps := 0, 0
	endPassage := func() {
		var sum, held float32
		for i, t := range p.terms {
			tenths := shared[i] + firstHalf[i] + secondHalf[i]
			count := float32(tenths) / exactMatch
			sum += float32(float32(t.rarity*(saturation+1))*count) / (count + saturation)
			if tenths >= guessedMatch {
				held += t.rarity
			}
		}
		score, covered = max(score, sum*passageWeight(max(steps-1, 0))), max(covered, held)
		firstHalf, secondHalf = secondHalf, termCounts{}
		steps++
	}
	p.cutter.Cut(d.Rationale, func(w words.Word) {
		p.count(&secondHalf, w.Text, textWeight)
		if length++; length%passageStep == 0 {
			endPassage()
		}
	})
	endPassage()
	return score, covered
}
