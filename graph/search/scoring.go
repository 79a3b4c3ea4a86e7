package search

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"maps"
	"math"
	"runtime"
	"slices"
	"sync"

	"precedent/model"
)

// The constants of BM25. A long record holds many words by chance, so length counts almost in full.
const (
	saturation = 2.0
	lengthBias = 0.9
)

// Match is a decision that answers a query.
type Match struct {
	Serial   model.Serial
	Score    float32
	Standing model.Standing
}

// Terms is the words of a query, each with its postings and its rarity.
type Terms struct {
	terms       []weighedTerm
	totalRarity float32 // of all the terms
}

// LookUp reads what is needed to score a query. It leaves out words such as "the" and "would".
func (x *Index) LookUp(q *model.Query) (all Terms) {
	for _, t := range x.terms(q, isFiller) {
		w := x.weigh(t)
		all.terms = append(all.terms, w)
		all.totalRarity += w.rarity
	}
	return all
}

// IsEmpty reports whether the query has no word at all.
func (all Terms) IsEmpty() bool { return len(all.terms) == 0 }

// IsCut reports whether some term starts more words than were looked up, so that more decisions match than are scored.
func (all Terms) IsCut() bool {
	return slices.ContainsFunc(all.terms, func(t weighedTerm) bool { return t.tooMany })
}

// Words lists the indexed words that match the terms, for highlighting.
func (all Terms) Words() (matched []string) {
	for _, t := range all.terms {
		matched = append(matched, t.bestFirst()...)
	}
	return matched
}

// Guess is a word of a query that is not indexed in any form. Used is the word that was taken for it, or "".
type Guess struct{ Typed, Used string }

// Guesses lists the words of the query that were not found as they were typed.
func (all Terms) Guesses() (guesses []Guess) {
	for _, t := range all.terms {
		if t.isUnknown && !t.optional {
			guesses = append(guesses, Guess{t.word, t.guess})
		}
	}
	return guesses
}

// Scorer ranks the decisions of a selection. A score is the BM25 sum over the terms, times the weight
// of the decision's standing. Rank then refines the best scores.
//
// It works on one chunk of serials at a time, so that its sums stay in the processor's cache.
type Scorer struct {
	*Selection
	Terms
	// NewerFirst orders events that have the same score. It must be the same on every replica.
	NewerFirst func(a, b model.Serial) int
}

// KeepScored leaves out of the selection the decisions that match none of the terms.
func (s *Scorer) KeepScored() {
	terms := make([]term, len(s.terms))
	for i, t := range s.terms {
		terms[i] = t.term
	}
	s.keepWithAnyTerm(terms...)
}

type weighedTerm struct {
	term
	rarity float32
	chunks [][]postingList
}

// postingList is one chunk of one of the words that answer a term.
type postingList struct {
	postings []byte
	quality  int
}

// ChunkSize is how many serials share one row of postings.
const ChunkSize = 1 << 16

// smallestLog is the least size of log that rarity assumes. Among five decisions, a word that three have is not yet common.
const smallestLog = 40

// weigh reads the postings of a term and works out its rarity. Longer words that only start with the term do
// not count towards that, unless there are no others.
func (x *Index) weigh(t term) weighedTerm {
	w := weighedTerm{term: t, chunks: make([][]postingList, x.totals.Events/ChunkSize+1)}
	for _, word := range slices.Sorted(maps.Keys(t.matches)) { // the order of their rows
		for base, list := range x.postings(word) {
			w.chunks[base/ChunkSize] = append(w.chunks[base/ChunkSize], postingList{slices.Clone(list), t.matches[word]})
		}
	}
	common := w.countEvents(prefixMatch + 1)
	if common == 0 {
		common = w.countEvents(prefixMatch)
	}
	w.rarity = float32(math.Log(1 + (float64(max(x.totals.Applied, smallestLog)-common)+0.5)/(float64(common)+0.5)))
	return w
}

// countEvents counts the events that have a match for the term of at least this quality.
func (t *weighedTerm) countEvents(quality int) (n int) {
	var held [ChunkSize]byte
	for _, lists := range t.chunks {
		for _, list := range lists {
			for p := list.postings; list.quality >= quality && len(p) >= postingSize; p = p[postingSize:] {
				held[binary.BigEndian.Uint16(p)] = 1
			}
		}
		n += bytes.Count(held[:], []byte{1})
		clear(held[:])
	}
	return n
}

// tally is the running score of one event.
type tally struct {
	sum    float32
	tenths uint16 // the weighted count of the term being scored, in tenths
}

// Best returns the n best decisions, and how many match at all. It uses at most workers goroutines.
func (s *Scorer) Best(n, workers int) (first []Match, total int) {
	if s.index.rows.Stopped() {
		return nil, 0
	}
	shares := make([]topScores, min(workers, runtime.GOMAXPROCS(0), s.index.totals.Events/ChunkSize+1))
	var all sync.WaitGroup
	for i := range shares {
		all.Go(func() { shares[i] = s.scoreShare(n, i*ChunkSize, len(shares)*ChunkSize) })
	}
	all.Wait()
	if s.index.rows.Stopped() {
		return nil, 0
	}
	candidates := topScores{n: n}
	for _, share := range shares {
		candidates.matches = append(candidates.matches, share.matches...)
		total += share.total
	}
	candidates.trim()
	best := TopN[Match]{N: n, Compare: s.bestFirst}
	for _, m := range candidates.matches {
		best.Offer(m)
	}
	return best.Sorted(), total
}

func (s *Scorer) bestFirst(a, b Match) int {
	if a.Score != b.Score {
		return cmp.Compare(b.Score, a.Score)
	}
	return s.NewerFirst(a.Serial, b.Serial)
}

// topScores keeps the n highest scores, and all that tie with the lowest of them. Breaking a tie needs a read,
// which the scoring goroutines cannot do, so Best does it afterwards.
type topScores struct {
	n, total int
	matches  []Match
	cutoff   float32
}

func (c *topScores) trim() {
	if len(c.matches) <= c.n {
		return
	}
	scores := make([]float32, len(c.matches))
	for i, m := range c.matches {
		scores[i] = m.Score
	}
	slices.Sort(scores)
	c.cutoff = scores[len(scores)-c.n]
	c.matches = slices.DeleteFunc(c.matches, func(m Match) bool { return m.Score < c.cutoff })
}

// scoreShare scores the chunks that start at the serials from, from+step, from+2*step and so on. It reads no
// rows, so several may run at once.
func (s *Scorer) scoreShare(n, from, step int) topScores {
	var weights [len(markedStandings)]float32
	for m, standing := range markedStandings {
		weights[m] = s.weightOf(standing)
	}
	c, tallies, room := topScores{n: n}, make([]tally, min(s.index.totals.Events, ChunkSize)), 2*n+64
	clear(tallies) // new memory that is first read and then written costs two page faults, and the second is slow
	scored := make([]uint16, 0, len(tallies)+1)
	for base := from; base < s.index.totals.Events; base += step {
		for i := range s.terms {
			if s.index.rows.Cancelled() {
				return c
			}
			scored = s.score(&s.terms[i], base, tallies, scored)
		}
		for _, low := range scored {
			t, m := tallies[low], s.Marks[base+int(low)]
			tallies[low] = tally{}
			if m == LeftOut {
				continue
			}
			c.total++
			if score := float32(t.sum * weights[m]); score >= c.cutoff {
				c.matches = append(c.matches, Match{model.Serial(base + int(low)), score, markedStandings[m]})
			}
			if len(c.matches) >= room {
				c.trim()
				room = 2*len(c.matches) + 64
			}
		}
		scored = scored[:0]
	}
	return c
}

// score adds one term to the tallies of a chunk, and appends to scored the events that had no score yet. scored must
// have room for one more than all of them. Every product is rounded on its own, so that a processor which would fuse
// them ranks the same as one that does not.
func (s *Scorer) score(t *weighedTerm, base int, tallies []tally, scored []uint16) []uint16 {
	lists := t.chunks[base/ChunkSize]
	for _, list := range lists {
		for p := list.postings; len(p) >= postingSize; p = p[postingSize:] {
			event := &tallies[binary.BigEndian.Uint16(p)]
			event.tenths = uint16(min(int(event.tenths)+int(p[2])*list.quality, math.MaxUint16))
		}
	}
	perWord := float32(saturation * lengthBias * float64(s.index.totals.Applied) / float64(max(s.index.totals.Words, 1)))
	most, sizes := float32(t.rarity*(saturation+1)), s.sizes[2*base:]
	n, scored := len(scored), scored[:cap(scored)]
	for _, list := range lists {
		for p := list.postings; len(p) >= postingSize; p = p[postingSize:] {
			low := binary.BigEndian.Uint16(p)
			event := &tallies[low]
			if scored[n] = low; math.Float32bits(event.sum) == 0 { // in this form it needs no jump, which would be guessed wrongly
				n++
			}
			// An event that is in several lists has a count of 0 in all but the first.
			count := float32(float32(event.tenths) * (1.0 / exactMatch))
			damping := float32(perWord*float32(sizeAt(sizes, int(low)).Words())) + saturation*(1-lengthBias)
			*event = tally{sum: event.sum + float32(most*count)/(count+damping)}
		}
	}
	return scored[:n]
}
