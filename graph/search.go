package graph

import (
	"slices"
	"sync"

	"precedent/graph/search"
	"precedent/graph/storage"
	"precedent/model"
)

// Request is a query whose element: filters have been resolved.
type Request struct {
	model.Query
	On []model.ElementID
}

// Match is a decision that answers a query.
type Match = search.Match

// Found is the first answers to a query.
type Found struct {
	Decisions []Match
	Elements  []search.ElementMatch
	Total     int // of decisions
	// AtLeast is set where more may match than were counted.
	AtLeast bool
	Words   []string
}

// Search ranks decisions, and elements by their names. It needs words or a phrase to find any.
func (r *Reader) Search(q Request, limit int) (found Found) {
	scorer := search.Scorer{NewerFirst: func(a, b model.Serial) int { return r.dateKey(b).compare(r.dateKey(a)) }}
	var lookUp sync.WaitGroup
	other := r.forGoroutine()
	lookUp.Go(func() { scorer.Terms = other.index().LookUp(&q.Query) })
	scorer.Selection = r.selectBy(&q)
	lookUp.Wait()
	r.rows.Fail(other.close())

	if len(q.Phrases) == 0 {
		found.Decisions, found.Total = scorer.Best(limit, workers())
	} else {
		scorer.KeepScored() // a decision may contain a phrase such as "of the", and still match no term
		found = r.withPhrases(scorer.Selection, q.Phrases, limit, func(n int) []Match {
			first, _ := scorer.Best(n, workers())
			return first
		})
	}
	if len(q.Phrases)+len(q.Authors)+len(q.Repos)+len(q.Is)+len(q.On) == 0 && q.Since.IsZero() && q.Until.IsZero() {
		found.Elements = r.bestRoots(scorer.RankNames(), q.Kinds, limit)
	}
	found.Words = scorer.Words()
	return found
}

func (r *Reader) index() *search.Index {
	return search.NewIndex(r.rows, search.Totals{Events: r.meta.Events, Applied: r.meta.applied, Words: r.meta.words})
}

// withPhrases finds the first n of a selection that contain the phrases. See search.PhraseSearch.
func (r *Reader) withPhrases(s *search.Selection, phrases []string, n int, rank func(n int) []Match) (found Found) {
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
	finder := search.PhraseSearch{Selection: s, Rank: rank, Check: check}
	found.Decisions, found.Total, found.AtLeast = finder.First(phrases, n)
	return found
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

// selectBy returns the decisions that pass the filters of a query, each with its standing.
func (r *Reader) selectBy(q *Request) *search.Selection {
	column := make([]byte, 0, sizes.width*r.meta.Events)
	for _, page := range r.rows.Scan(storage.Key(tableSizes)) {
		column = append(column, page...)
	}
	s := r.index().NewSelection(column)
	if len(q.On) > 0 {
		r.markOn(s, q.On)
	} else {
		r.markAll(s)
	}
	if !slices.Contains(q.Is, model.Retracted) {
		r.markSet(s, voidEvents, search.LeftOut)
	}
	s.Filter(&q.Query)
	if !q.Since.IsZero() || !q.Until.IsZero() {
		for serial, key := range r.dateKeys() {
			if date := key.date(); date < q.Since.Unix() || !q.Until.IsZero() && date > q.Until.Unix() {
				s.Marks[serial] = search.LeftOut
			}
		}
	}
	return s
}

// markAll selects every decision, with its standing away from any one element. Later marks overwrite earlier ones.
func (r *Reader) markAll(s *search.Selection) {
	s.MarkApplied()
	r.markSet(s, duplicatedWithAuthority, search.MarkOf(model.Replaced))
	for i, standing := range tracked {
		r.markSet(s, set(i), search.MarkOf(standing))
	}
	r.markSet(s, voidEvents, search.MarkOf(model.Retracted))
	r.markSet(s, laterDuplicates, search.LeftOut)
	r.markSet(s, unlistedEvents, search.LeftOut)
}

func (r *Reader) markSet(s *search.Selection, which set, m search.Mark) {
	buffer := make([]uint32, 1024)
	it := r.loadSet(which).ManyIterator()
	for n := it.NextMany(buffer); n > 0; n = it.NextMany(buffer) {
		for _, serial := range buffer[:n] {
			s.Marks[serial] = m
		}
	}
}

// markOn selects the decisions on some elements, each with its best standing there.
func (r *Reader) markOn(s *search.Selection, elements []model.ElementID) {
	for _, id := range elements {
		family := r.Family(id)
		for _, member := range family {
			for t := range r.Touches(member) {
				s.Marks[t.Serial] = search.MarkOf(model.Better(s.Standing(t.Serial), r.StandingOn(family[0], t.Serial, t.Authority)))
			}
		}
	}
}
