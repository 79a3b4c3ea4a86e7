package graph

import (
	"slices"
	"testing"

	"precedent/graph/search"
	"precedent/model"
)

// phrased is a history in which every decision has the words redis and cache, and some have them
// side by side. Those rank last, since they are longer.
func phrased(t *testing.T, n int, holds func(i int) bool) (p *Projection, newestFirst []model.Hash) {
	events := chain("tables", n)
	for i, e := range events {
		if e.Decision.Title, e.Decision.Rationale = e.Decision.Title+" redis", "Cache it."; holds(i) {
			e.Decision.Rationale = "We tried all sorts of things before the REDIS, cache and all."
		}
		if e.Decision.Supersedes, e.Decision.ID = nil, e.Decision.ContentID(); i > 0 {
			e.Parents, e.Decision.Supersedes = model.ParentsOf(events[i-1].Hash), []model.DecisionID{events[i-1].Decision.ID}
		}
		if e.Encode(); holds(i) {
			newestFirst = append(newestFirst, e.Hash)
		}
	}
	slices.Reverse(newestFirst)
	return loaded(t, events), newestFirst
}

type counted struct {
	Hashes  []model.Hash
	Total   int
	AtLeast bool
}

func countedIn(r *Reader, found Found) counted {
	c := counted{Total: found.Total, AtLeast: found.AtLeast}
	for _, m := range found.Decisions {
		c.Hashes = append(c.Hashes, r.Event(m.Serial).Hash)
	}
	return c
}

func phrase(text string) model.Query { return model.Query{Phrases: []string{text}} }

func TestAPhraseIsFoundAmongManyThatOnlyHaveItsWords(t *testing.T) {
	p, holders := phrased(t, search.PhraseChecks+300, func(i int) bool { return i < 3 })
	must(t, p.Read(t.Context(), func(r *Reader) error {
		same(t, "the search", countedIn(r, r.Search(phrase("redis cache"), nil, 10)), counted{holders, 3, false})
		same(t, "the timeline after its first", countedIn(r, r.Timeline(phrase("redis cache"), 1, 10)), counted{holders[1:], 3, false})
		same(t, "a phrase that nobody wrote", countedIn(r, r.Search(phrase("cache redis"), nil, 10)), counted{})
		same(t, "a phrase of no words", countedIn(r, r.Search(phrase("!"), nil, 10)), counted{})
		same(t, "the total of one word", r.Search(phrase("redis"), nil, 10).Total, search.PhraseChecks+300)
		return nil
	}))
}

func TestAPhraseCountsOnlyTheDecisionsThatHoldIt(t *testing.T) {
	p, holders := phrased(t, search.PhraseChecks+300, func(i int) bool { return i%100 == 50 })
	must(t, p.Read(t.Context(), func(r *Reader) error {
		q, read := phrase("redis cache"), search.PhraseChecks/100
		same(t, "a first page", countedIn(r, r.Timeline(q, 0, 5)), counted{holders[:5], read, true})
		same(t, "the page that ends with the last one read", countedIn(r, r.Timeline(q, read-5, 5)), counted{holders[read-5 : read], len(holders), false})
		same(t, "all of them", countedIn(r, r.Timeline(q, 0, 0)), counted{holders, len(holders), false})
		return nil
	}))
}
