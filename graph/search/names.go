package search

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"precedent/graph/storage"
	"precedent/graph/words"
	"precedent/model"
)

// ElementMatch is an element whose name answers a query.
type ElementMatch struct {
	ID    model.ElementID
	Score float32
	// These are as in a candidate.
	wordScore, coverage float32
}

// NameRows visits the rows by which an element is found from the words of its name.
func NameRows(id model.ElementID, name string, visit func(key, value storage.Row)) {
	length := storage.Row{}.Uint(uint64(max(len(words.Wholes(name)), 1)))
	new(words.Cutter).Cut(name, func(w words.Word) {
		visit(storage.Key(tableNamed).Sorted(string(w.Text)).Element(id), length)
	})
}

// EvidenceOf says how surely the name of an element answers the query, as Ranking.Evidence does for decisions.
func (s *Scorer) EvidenceOf(m ElementMatch) float32 {
	return s.evidence(&candidate{wordScore: m.wordScore / 2, coverage: m.coverage}, nil)
}

// RankNames returns the elements whose names match the terms, best first. A name that is exactly the query
// scores above any of the decisions in a ranking, and each further word in the name lowers its score.
func (s *Scorer) RankNames(decisions *Ranking) []ElementMatch {
	// Names have no vectors. They gain in proportion to what meaning has added to the decisions.
	gain := 1 + meaningWeight*decisions.bestSimilarity/(saturation+1)
	type named struct {
		score, covered float32
		terms, words   int
		lastTerm       int
	}
	type elementKey [model.ElementBytes]byte
	found := map[elementKey]*named{}
	for i, t := range s.terms {
		visit := func(prefix storage.Row, quality int) {
			for k, value := range s.index.rows.Scan(prefix) {
				id := elementKey(k[len(k)-model.ElementBytes:])
				if found[id] == nil {
					found[id] = &named{words: value.Count(), lastTerm: -1}
				}
				if n := found[id]; n.lastTerm != i {
					n.lastTerm = i
					n.terms++
					n.covered += t.rarity
					n.score += float32(min(t.rarity, 10) * (saturation + 1) * float32(exactMatch+quality) / (2 * exactMatch))
				}
			}
		}
		for _, word := range t.bestFirst() {
			if t.matches[word] > prefixMatch {
				visit(storage.Key(tableNamed).Sorted(word), t.matches[word])
			}
		}
		visit(storage.Key(tableNamed).Raw(t.word), prefixMatch)
	}
	all := make([]ElementMatch, 0, len(found))
	for id, n := range found {
		share := float32(math.Sqrt(float64(min(n.terms, n.words)) / float64(n.words)))
		encoded := storage.Fields(id[:])
		score := float32(n.score*share) * n.covered / s.totalRarity
		all = append(all, ElementMatch{encoded.Element(), score * gain, score, n.covered / s.totalRarity})
	}
	slices.SortFunc(all, func(a, b ElementMatch) int {
		if a.Score != b.Score {
			return cmp.Compare(b.Score, a.Score)
		}
		return strings.Compare(string(a.ID), string(b.ID))
	})
	return all
}
