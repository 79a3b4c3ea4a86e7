package search

import (
	"cmp"
	"iter"
	"slices"

	"precedent/graph/vectors"
	"precedent/model"
)

// How meaning counts. A similarity is from 0 to 1, and that of a right answer is usually between 0.3 and 0.6.
const (
	// meaningWeight is the score of the similarity 1, where having each word of the query once scores 1.
	meaningWeight = 2.6
	// A similarity above neutralSimilarity is evidence for a match, and one below it is evidence against.
	neutralSimilarity = 0.28
	meaningEvidence   = 7
	veryNear          = 0.42
	// A decision with none of the words is listed if it has leastSimilarity, and leastShare of the nearest one's.
	leastSimilarity = 0.2
	leastShare      = 0.7
)

// Meaning is what a ranking needs to compare decisions with the question by their meaning. It is nil when
// search goes by words alone.
type Meaning struct {
	Question *vectors.Question
	// Keys yields the key of every event, and Key returns that of one.
	Keys iter.Seq2[model.Serial, vectors.EventKey]
	Key  func(model.Serial) vectors.EventKey
}

// nearest returns the Reread decisions of the selection that are nearest in meaning, with the similarity as the score.
// It compares the question with every vector, which takes about 3 ms for 10,000.
func (m *Meaning) nearest(s *Scorer) []Match {
	if m == nil {
		return nil
	}
	top := TopN[Match]{N: Reread, Compare: s.bestFirst}
	for serial, key := range m.Keys {
		if s.Marks[serial] == LeftOut {
			continue
		}
		if similarity, _, ok := m.Question.Similarity(key); ok {
			top.Offer(Match{serial, similarity, s.Standing(serial)})
		}
	}
	return top.Sorted()
}

// similarityOf returns a decision's similarity. ok is false if it has no vectors, or only those of a former text.
func (m *Meaning) similarityOf(serial model.Serial, d *model.Decision) (similarity float32, ok bool) {
	if m == nil {
		return 0, false
	}
	similarity, text, ok := m.Question.Similarity(m.Key(serial))
	if !ok || text != vectors.HashText(d) {
		return 0, false
	}
	return similarity, true
}

// scoreByWords returns those of the nearest decisions that are not known yet, each with the score that
// Best gives it, or with 0 if it has none of the words.
func (s *Scorer) scoreByWords(nearest, known []Match) (scored []Match) {
	for _, m := range nearest {
		if !slices.ContainsFunc(known, func(k Match) bool { return k.Serial == m.Serial }) {
			scored = append(scored, Match{Serial: m.Serial, Standing: m.Standing})
		}
	}
	if len(scored) == 0 {
		return nil
	}
	only := *s
	only.Selection = s.index.NewSelection(s.sizes)
	for _, m := range scored {
		only.Marks[m.Serial] = s.Marks[m.Serial]
	}
	withWords, _ := only.Best(len(scored), 1)
	for _, m := range withWords {
		scored[slices.IndexFunc(scored, func(o Match) bool { return o.Serial == m.Serial })] = m
	}
	return scored
}

// fillInSimilarities gives a similarity to the candidates that have no vectors yet, so that they do not fall behind
// for that. The third best by words is taken to be as near as the third nearest, and so on. It then leaves out the
// candidates that have none of the words and are not near enough.
func fillInSimilarities(candidates []candidate, nearest []Match) []candidate {
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.wordScore, a.wordScore) })
	for i := range candidates {
		if c := &candidates[i]; !c.hasVectors && c.wordScore > 0 {
			c.similarity = nearest[min(i, len(nearest)-1)].Score
		}
	}
	least := max(leastSimilarity, leastShare*nearest[0].Score)
	return slices.DeleteFunc(candidates, func(c candidate) bool { return c.wordScore == 0 && c.similarity < least })
}
