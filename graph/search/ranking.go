package search

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"

	"precedent/model"
)

// Reread is how many of the best decisions by the index are read from the log, to be ranked more exactly.
// As many again are read of those that are nearest in meaning.
const Reread = 50

// standingWeight ranks decisions in force above replaced ones, however often those repeat a word.
var standingWeight = map[model.Standing]float32{
	model.Disputed: 1, model.InForce: 1, model.Proposed: 0.9, model.Note: 0.9, model.Rejected: 0.9, model.PartlyReplaced: 0.7,
	model.Replaced: 0.33, model.Retracted: 0.33,
}

// weightOf returns what a decision's score is multiplied by. The standing counts as much as one word of the query.
// One word names a topic, and what is in force on it should come first. A question of several words describes one
// decision, which should be found even if it was replaced. So "replaced" weighs 0.33 with one word, and 0.87 with five.
func (all Terms) weightOf(standing model.Standing) float32 {
	return 1 - (1-standingWeight[standing])/float32(max(len(all.terms), 1))
}

// candidate is a decision that is read from the log.
type candidate struct {
	Match
	// wordScore is the mean of the whole decision's score and its best passage's, before the standing counts.
	wordScore float32
	// coverage is the greatest share of the query that one passage holds. Rare words are a larger share.
	coverage float32
	// similarity is its nearness in meaning, if it has vectors.
	similarity float32
	hasVectors bool
	// decides lists the elements on which it has authority.
	decides []model.ElementID
}

// Ranking is the finished order of the decisions that answer a query.
type Ranking struct {
	Matches []Match
	// ByMeaningAlone counts the matches that have none of the query's words.
	ByMeaningAlone int
	// Evidence says how surely the best of them answers the query. See evidence.
	Evidence float32
	// bestSimilarity is the highest among the matches.
	bestSimilarity float32
}

// Rank finishes the ranking that Best began. The index does not know where in a text a word stands, so Rank reads
// the first Reread matches, and makes each score the mean of the whole decision's and its best passage's. A long
// record then gains where the words stand together. Later matches count as having no such passage, and so stay behind.
//
// If meaning is not nil, the decisions that are nearest in meaning are ranked too, and nearness adds to every score.
func (s *Scorer) Rank(matches []Match, meaning *Meaning, read func([]model.Serial) iter.Seq2[model.Serial, *model.Event]) (ranking Ranking) {
	first, later := matches[:min(len(matches), Reread)], matches[min(len(matches), Reread):]
	nearest := meaning.nearest(s)
	candidates := s.reread(slices.Concat(first, s.scoreByWords(nearest, first)), meaning, read)
	if len(nearest) > 0 {
		candidates, ranking.bestSimilarity = fillInSimilarities(candidates, nearest), nearest[0].Score
	}
	isCandidate := map[model.Serial]bool{}
	for i := range candidates {
		c := &candidates[i]
		c.Score = (c.wordScore + float32(float32(meaningWeight*s.totalRarity)*c.similarity)) * s.weightOf(c.Standing)
		isCandidate[c.Serial] = true
		if c.wordScore == 0 {
			ranking.ByMeaningAlone++
		}
		ranking.Evidence = max(ranking.Evidence, s.evidence(c, meaning))
	}
	s.promoteSuccessors(candidates)
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.Score, a.Score) })
	for _, c := range candidates {
		ranking.Matches = append(ranking.Matches, c.Match)
	}
	for _, m := range later {
		if m.Score /= 2; !isCandidate[m.Serial] {
			ranking.Matches = append(ranking.Matches, m)
		}
	}
	return ranking
}

// reread reads some matches from the log, and returns them in the same order.
func (s *Scorer) reread(matches []Match, meaning *Meaning, read func([]model.Serial) iter.Seq2[model.Serial, *model.Event]) []candidate {
	candidates, serials, bySerial := make([]candidate, len(matches)), make([]model.Serial, len(matches)), map[model.Serial]*candidate{}
	for i, m := range matches {
		candidates[i].Match, serials[i], bySerial[m.Serial] = m, m.Serial, &candidates[i]
	}
	slices.Sort(serials)
	passages := s.newPassageScorer()
	var roles []model.Role
	for serial, event := range read(serials) {
		c, d := bySerial[serial], &event.Decision
		score, covered := passages.best(d)
		c.wordScore, c.coverage = (c.Score/s.weightOf(c.Standing)+score)/2, covered/s.totalRarity
		c.similarity, c.hasVectors = meaning.similarityOf(serial, d)
		roles = d.Roles(roles[:0])
		for _, role := range roles {
			if role.Authority && len(c.decides) < maxCompared {
				c.decides = append(c.decides, model.ElementID(strings.Clone(string(role.Element)))) // the event's memory is reused
			}
		}
	}
	return candidates
}

// maxCompared bounds the elements by which promoteSuccessors compares two decisions, since one may be on thousands.
const maxCompared = 8

// promoteSuccessors keeps a replaced decision from hiding what holds now. Against a live decision on the same
// element, its standing counts in full, however long the query is. If the live one then scores higher, it is
// moved to just ahead of the replaced one.
//
// For example, "why do we cache carts in Redis?" lists "Cache carts in memory" and then "Cache carts in Redis".
func (s *Scorer) promoteSuccessors(candidates []candidate) {
	const justAhead = 1.001
	before := slices.Clone(candidates)
	for _, old := range before {
		if old.Standing != model.Replaced {
			continue
		}
		best, toBeat := -1, old.Score/s.weightOf(old.Standing)*standingWeight[old.Standing]
		for i, c := range before {
			isOnSameElement := func(id model.ElementID) bool { return slices.Contains(old.decides, id) }
			if c.Standing.IsLive() && c.Standing != model.Proposed && c.Score > toBeat && slices.ContainsFunc(c.decides, isOnSameElement) {
				best, toBeat = i, c.Score
			}
		}
		if best >= 0 {
			candidates[best].Score = max(candidates[best].Score, old.Score*justAhead)
		}
	}
}

// The least evidence for a strong match, and for a weak one. docs/accuracy.md says how they were chosen.
const (
	StrongEvidence = 1.8
	WeakEvidence   = 1.6
)

// evidence says how surely a decision answers the query.
//
// It starts from the fit, which is 1 for a decision of usual length that has each word once. The fit is higher if
// the decision repeats the words or has them in its title, and lower by the rarity of each word that it lacks. The
// same fit is less likely to be chance in a longer query, so it is multiplied by the root of the number of words.
// Nearness in meaning then adds to that, and distance takes from it.
//
// A short decision repeats nothing, so there are also floors. A passage that has all of the words is strong evidence.
// It is at least weak evidence if it is very near in meaning, or has most of the words and is not far in meaning.
func (s *Scorer) evidence(c *candidate, meaning *Meaning) float32 {
	const longestCounted, allWords, mostWords = 9, 0.99, 0.55
	evidence := float32(c.wordScore / s.totalRarity * float32(math.Sqrt(float64(min(len(s.terms), longestCounted)))))
	similarity := float32(neutralSimilarity)
	if c.hasVectors && meaning.Question.Understood {
		similarity = c.similarity
	}
	evidence += float32(meaningEvidence * (similarity - neutralSimilarity))
	switch {
	case c.coverage >= allWords:
		return max(evidence, StrongEvidence)
	case similarity >= veryNear || c.coverage >= mostWords && similarity >= neutralSimilarity:
		return max(evidence, WeakEvidence)
	}
	return evidence
}
