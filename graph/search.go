package graph

import (
	"slices"
	"strings"
	"sync"

	"precedent/graph/search"
	"precedent/graph/storage"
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
		found.AtLeast = scorer.IsCut()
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

// selectBy returns the decisions that meet the conditions of a query and have the words of its phrases, each
// with its standing. If the query is limited to some elements, that is the standing on those.
func (r *Reader) selectBy(q *model.Query) *search.Selection {
	s := r.emptySelection()
	conditions := q.Conditions
	if at := slices.IndexFunc(conditions, func(c model.Condition) bool { return c.IsOnly(model.ElementOp) }); at >= 0 {
		r.markOn(s, &conditions[at])
		conditions = slices.Concat(conditions[:at], conditions[at+1:])
	} else {
		r.markAll(s)
	}
	if !slices.Contains(q.Wanted(model.IsOp), string(model.Retracted)) {
		r.markSet(s, voidEvents, search.LeftOut)
	}
	for _, phrase := range q.Phrases {
		s.KeepWithWordsOf(phrase)
	}
	r.narrow(s, &model.Condition{Op: model.AllOp, Parts: conditions})
	return s
}

func (r *Reader) emptySelection() *search.Selection {
	return r.index().NewSelection(*inCommon(r, &r.common.sizes, func() *[]byte {
		column := make([]byte, 0, sizes.width*r.meta.Events)
		for _, page := range r.rows.Scan(storage.Key(tableSizes)) {
			column = append(column, page...)
		}
		return &column
	}))
}

// narrow leaves out of a selection the decisions that do not meet a condition.
func (r *Reader) narrow(s *search.Selection, c *model.Condition) {
	switch c.Op {
	case model.AllOp:
		for i := range c.Parts {
			r.narrow(s, &c.Parts[i])
		}
	case model.AnyOp, model.NotOp:
		if c.Op == model.AnyOp && !slices.ContainsFunc(c.Parts, func(part model.Condition) bool { return part.Op != model.IsOp }) {
			s.KeepWithAnyStanding(c.Parts...)
			return
		}
		meetNone := s.Clone()
		for i := range c.Parts {
			meeting := meetNone.Clone()
			r.narrow(meeting, &c.Parts[i])
			meetNone.Remove(meeting)
		}
		if c.Op == model.NotOp {
			copy(s.Marks, meetNone.Marks)
		} else {
			s.Remove(meetNone)
		}
	case model.PhraseOp:
		s.KeepWithWordsOf(c.Value)
		r.phraseSearch(s, nil).KeepAll([]string{c.Value})
	case model.SinceOp, model.UntilOp:
		bound, isSince := c.Time.Unix(), c.Op == model.SinceOp
		for serial, key := range r.dateKeys() {
			if date := key.date(); isSince && date < bound || !isSince && date > bound {
				s.Marks[serial] = search.LeftOut
			}
		}
	case model.ElementOp, model.PathOp, model.LinksOp, model.PropertyOp:
		r.keepOn(s, c)
	default:
		s.Filter(c)
	}
}

// keepOn keeps the decisions on the elements of a condition. One that only refers to an element counts for
// element: alone. Otherwise status:superseded would find the record that supersedes another.
func (r *Reader) keepOn(s *search.Selection, c *model.Condition) {
	isOn := make([]bool, len(s.Marks))
	for _, id := range c.Elements {
		for _, member := range r.Family(id) {
			for t := range r.Touches(member) {
				isOn[t.Serial] = isOn[t.Serial] || t.Authority || t.Note || c.Op == model.ElementOp
			}
		}
	}
	s.Keep(func(serial int) bool { return isOn[serial] })
}

// markAll selects every decision, with its standing away from any one element. Later marks overwrite earlier ones.
func (r *Reader) markAll(s *search.Selection) {
	copy(s.Marks, *inCommon(r, &r.common.marks, func() *[]byte {
		s.MarkApplied()
		r.markSet(s, duplicatedWithAuthority, search.MarkOf(model.Replaced))
		for i, standing := range tracked {
			r.markSet(s, set(i), search.MarkOf(standing))
		}
		r.markSet(s, voidEvents, search.MarkOf(model.Retracted))
		r.markSet(s, laterDuplicates, search.LeftOut)
		r.markSet(s, unlistedEvents, search.LeftOut)
		return new(slices.Clone(s.Marks))
	}))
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

// markOn selects the decisions on the elements of a condition and its parts, each with its best standing there.
func (r *Reader) markOn(s *search.Selection, c *model.Condition) {
	for i := range c.Parts {
		r.markOn(s, &c.Parts[i])
	}
	for _, id := range c.Elements {
		family := r.Family(id)
		for _, member := range family {
			for t := range r.Touches(member) {
				s.Marks[t.Serial] = search.MarkOf(model.Better(s.Standing(t.Serial), r.StandingOn(family[0], t.Serial, t.Authority)))
			}
		}
	}
}

// MayHaveProperty lists roots among which are all those whose property key holds a value, alone or in a list.
// The search index finds the decisions that have the words of both, and each element that those gave the property is
// listed. Where that would cost more than to look at every element, it lists them all.
func (r *Reader) MayHaveProperty(key, value string) (roots []model.ElementID) {
	const costOfReading = 2 // for a decision, where looking at an element costs 1
	s := r.emptySelection()
	s.MarkApplied()
	s.KeepWithWordsOf(key + " " + value)
	isIndexed := value != "" && !(model.ValueKey{Key: key}).IsState()
	if !isIndexed || costOfReading*s.Count() > r.meta.Elements {
		for l := range r.List("") {
			if !l.Former {
				roots = append(roots, l.Element())
			}
		}
		return roots
	}
	for _, event := range r.eventsReusingMemory(s.Serials()) {
		for write := range event.Decision.Writes() {
			if write.Key == (model.ValueKey{Key: key}) {
				roots = append(roots, r.Root(model.ElementID(strings.Clone(string(write.Element)))))
			}
		}
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}
