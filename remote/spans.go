package remote

import (
	"slices"

	"precedent/remote/seal"
)

// A local shard is one file, and does not record where its segments began and ended. To restore a lost
// segment under its original key, an audit works out which events belong at each position.

// candidateSpans collects, for each position, every span that some source gives and that fits the local
// copy. The most reliable comes first: the bucket's seal, then its segments, then the receipts from
// newest to oldest.
func (a *audit) candidateSpans() map[int][]seal.Span {
	candidates := map[int][]seal.Span{}
	add := func(seq, count, total int) {
		if span := (seal.Span{Seq: seq, Count: count, Total: total}); span.Possible() && seq > 0 {
			candidates[seq] = append(candidates[seq], span)
		}
	}
	for seq, s := range a.remote.seals {
		if s.fault == nil && a.local.holds(s.Total, s.Last) {
			add(seq, s.Count, s.Total)
		}
	}
	for seq, segments := range a.segments {
		for _, segment := range segments {
			if total, held := a.local.numberOf[segment.last]; held && segment.fault == nil {
				add(seq, segment.Count, total)
			}
		}
	}
	for _, r := range slices.Backward(a.receipts) {
		if a.local.holds(r.Total, r.Last) {
			seq, total := r.Seq, r.Total
			for _, count := range slices.Backward(r.Counts) {
				add(seq, count, total)
				seq, total = seq-1, total-count
			}
		}
	}
	return candidates
}

// lastSpanInSegments returns the last position whose end the bucket's valid segments place in the local
// copy. A segment places its own end by its last hash, or else the end of the position before it by
// its first parent. The span's Count is not set.
func (a *audit) lastSpanInSegments() (last seal.Span) {
	consider := func(seq, total int) {
		if seq > last.Seq && total >= seq {
			last = seal.Span{Seq: seq, Total: total}
		}
	}
	for _, e := range a.remote.listing.Segments {
		for _, segment := range a.segments[e.Seq] {
			if segment.fault != nil || !a.remote.kind.mayTrust(segment.Seq, a.newest) {
				continue
			}
			if end, held := a.local.numberOf[segment.last]; held {
				consider(segment.Seq, end)
			} else if start, held := a.local.numberOf[segment.parent]; held {
				consider(segment.Seq-1, start)
			}
		}
	}
	return last
}

// extendByCandidates moves on from a span for as long as the next position has a candidate that ends later.
func extendByCandidates(last seal.Span, candidates map[int][]seal.Span) seal.Span {
	for next := candidates[last.Seq+1]; len(next) > 0 && next[0].Total > last.Total; next = candidates[last.Seq+1] {
		last = next[0]
	}
	return last
}

// spansUpTo returns a span for each position from the first to last.Seq. It works backwards, because
// the end of one position and its count give the end of the position before it.
//
// For example, position 3 ends at event 9 and has a candidate with count 2, so position 2 ends at event 7.
// If position 2 has no candidate, but position 1 has one that ends at event 4, position 2 gets 3 events.
func spansUpTo(last seal.Span, candidates map[int][]seal.Span) []seal.Span {
	spans := make([]seal.Span, last.Seq)
	for seq, total := last.Seq, last.Total; seq > 0; seq-- {
		if i := slices.IndexFunc(candidates[seq], func(c seal.Span) bool { return c.Total == total }); i >= 0 {
			spans[seq-1] = candidates[seq][i]
		} else {
			spans[seq-1] = seal.Span{Seq: seq, Count: guessCount(candidates, seq, total), Total: total}
		}
		total -= spans[seq-1].Count
	}
	return spans
}

// guessCount returns a count for a position that has no candidate. It divides the events evenly among
// the positions since the nearest earlier one that has.
func guessCount(candidates map[int][]seal.Span, seq, total int) int {
	for before := seq - 1; before > 0; before-- {
		for _, c := range candidates[before] {
			if total-c.Total >= seq-before {
				return (total - c.Total) / (seq - before)
			}
		}
	}
	return total / seq
}
