package graph

import (
	"slices"
	"sync"

	"precedent/graph/search"
	"precedent/graph/vectors"
	"precedent/model"
)

// Match is a decision that answers a query.
type Match = search.Match

// Found is the first answers to a query.
type Found struct {
	Decisions []Match
	Elements  []search.ElementMatch
	Total     int // of decisions
	// AtLeast is set where more may match than were counted.
	AtLeast bool
	// Words are the indexed words that matched, and Guesses the words of the query that are not indexed.
	Words   []string
	Guesses []search.Guess
	// Evidence says how surely the best decision or name answers the words. See search.StrongEvidence.
	Evidence float32
}

// Search ranks decisions, and elements by their names. The query must have words, and its conditions their elements.
// If question is not nil, it is the meaning of the query's text, and the query must have no phrases.
func (r *Reader) Search(q model.Query, question *vectors.Question, limit int) (found Found) {
	scorer := search.Scorer{NewerFirst: func(a, b model.Serial) int { return r.dateKey(b).compare(r.dateKey(a)) }}
	var lookUp sync.WaitGroup
	other := r.forGoroutine()
	lookUp.Go(func() { scorer.Terms = other.index().LookUp(&q) })
	scorer.Selection = r.selectBy(&q)
	lookUp.Wait()
	r.rows.Fail(other.close())

	candidates := max(limit, search.Reread) // so that the first ones do not depend on the limit
	if len(q.Phrases) == 0 {
		found.Decisions, found.Total = scorer.Best(candidates, workers())
	} else {
		scorer.KeepScored() // a decision may contain a phrase such as "of the", and still match no term
		found.Decisions, found.Total, found.AtLeast = r.phraseSearch(scorer.Selection, func(n int) []Match {
			first, _ := scorer.Best(n, workers())
			return first
		}).First(q.Phrases, candidates)
	}
	var meaning *search.Meaning
	if question != nil && !scorer.IsEmpty() {
		meaning = &search.Meaning{Question: question, Keys: r.eventKeys, Key: r.EventKey}
	}
	ranking := scorer.Rank(found.Decisions, meaning, r.eventsReusingMemory)
	found.Decisions, found.Evidence = ranking.Matches[:min(limit, len(ranking.Matches))], ranking.Evidence
	found.Total += ranking.ByMeaningAlone
	if !q.HasOwnWords() {
		r.addUnscored(&found, scorer.Selection, limit)
	}
	// A name can be matched against words and kinds, but not against the other conditions.
	if len(q.Phrases) == 0 && !slices.ContainsFunc(q.Conditions, func(c model.Condition) bool { return !c.IsOnly(model.KindOp) }) {
		found.Elements = r.bestRoots(scorer.RankNames(&ranking), q.Wanted(model.KindOp), limit)
	}
	if len(found.Elements) > 0 {
		found.Evidence = max(found.Evidence, scorer.EvidenceOf(found.Elements[0]))
	}
	found.Words, found.Guesses = scorer.Words(), scorer.Guesses()
	return found
}

// addUnscored adds, newest first, the selected decisions that have none of the words, as `redis OR tag:cache` allows.
func (r *Reader) addUnscored(found *Found, s *search.Selection, limit int) {
	found.Total = s.Count()
	for _, m := range found.Decisions {
		s.Marks[m.Serial] = search.LeftOut
	}
	left := found.Total - len(found.Decisions)
	found.Decisions = append(found.Decisions, r.timelinePage(s, 0, min(limit-len(found.Decisions), left), left)...)
}

// EventKey returns the key under which the vectors of an event are kept.
func (r *Reader) EventKey(serial model.Serial) vectors.EventKey {
	return vectors.EventKey(r.columnRecord(dateKeyColumn, serial))
}

func (r *Reader) eventKeys(yield func(model.Serial, vectors.EventKey) bool) {
	for serial, record := range r.columnRecords(dateKeyColumn) {
		if !yield(serial, vectors.EventKey(record)) {
			return
		}
	}
}

// MayBeAmended reports whether an event's text can differ from that which was first written. It reads nothing.
func (r *Reader) MayBeAmended(serial model.Serial) bool { return r.isReworded(serial) }

func (r *Reader) index() *search.Index {
	return search.NewIndex(r.rows, search.Totals{Events: r.meta.Events, Applied: r.meta.applied, Words: r.meta.words})
}

// phraseSearch looks for phrases in the decisions of a selection, which it reads from the log.
func (r *Reader) phraseSearch(s *search.Selection, rank func(n int) []Match) *search.PhraseSearch {
	check := func(wanted search.Phrases, serials []model.Serial) (failed []model.Serial) {
		missing := func(r *Reader, some *[]model.Serial) []model.Serial {
			return wanted.Missing(r.eventsReusingMemory(*some))
		}
		for run := range Runs(r, slices.Collect(slices.Chunk(serials, longestRun)), Heavy, missing) {
			for _, some := range run {
				failed = append(failed, some...)
			}
		}
		return failed
	}
	return &search.PhraseSearch{Selection: s, Rank: rank, Check: check}
}

// bestRoots replaces each ranked element by its root, and returns the first limit of those, once
// each. If kinds is not empty, it keeps only elements of those kinds.
func (r *Reader) bestRoots(all []search.ElementMatch, kinds []string, limit int) []search.ElementMatch {
	var best []search.ElementMatch
	for _, m := range all {
		m.ID = r.Root(m.ID)
		e := r.Element(m.ID)
		if e == nil || slices.ContainsFunc(best, func(o search.ElementMatch) bool { return o.ID == m.ID }) ||
			len(kinds) > 0 && !slices.ContainsFunc(kinds, func(kind string) bool { return model.Norm(kind) == model.Norm(e.Kind) }) {
			continue
		}
		best = append(best, m)
		if len(best) == limit {
			break
		}
	}
	return best
}
