package remote

import (
	"slices"
)

// layout works out which of the local events belong at each position, from the first to the last that
// the local copy is known to reach. It keeps the original keys wherever anything still tells of them.
func (a *audit) layout() []span {
	claims := a.claims()
	seq, total := a.anchor(claims)
	layout := make([]span, seq)
	for seq > 0 {
		if i := slices.IndexFunc(claims[seq], func(c span) bool { return c.total == total }); i >= 0 {
			layout[seq-1] = claims[seq][i]
		} else {
			layout[seq-1] = span{seq, guessCount(claims, seq, total), total}
		}
		seq, total = seq-1, total-layout[seq-1].count
	}
	if !a.signed() {
		layout = a.extend(layout)
	}
	return layout
}

// claims collects, for each position, every account of it that fits the local copy: the bucket's seal
// first, then its segments, then the ledger from newest to oldest.
func (a *audit) claims() map[int][]span {
	claims := map[int][]span{}
	add := func(s span) {
		if s.possible() && s.seq > 0 {
			claims[s.seq] = append(claims[s.seq], s)
		}
	}
	for seq, v := range a.seals {
		if v.fault == nil && a.holds(v.Total, v.Last) {
			add(span{seq, v.Count, v.Total})
		}
	}
	for seq, runs := range a.runs {
		for _, r := range runs {
			if total, held := a.place[r.last]; held && r.fault == nil {
				add(span{seq, r.count, total})
			}
		}
	}
	for _, r := range slices.Backward(a.kept) {
		if a.holds(r.Total, r.Last) {
			seq, total := r.Seq, r.Total
			for _, count := range slices.Backward(r.Counts) {
				add(span{seq, count, total})
				seq, total = seq-1, total-count
			}
		}
	}
	return claims
}

// guessCount shares out the events between a position that nothing tells of and the nearest one
// before it that something does.
func guessCount(claims map[int][]span, seq, total int) int {
	for before := seq - 1; before > 0; before-- {
		for _, c := range claims[before] {
			if total-c.total >= seq-before {
				return (total - c.total) / (seq - before)
			}
		}
	}
	return total / seq
}

// anchor finds the last position whose end in the local copy is known, and sets a.proven.
func (a *audit) anchor(claims map[int][]span) (seq, total int) {
	raise := func(s, t int) {
		if s > seq && t >= s {
			seq, total = s, t
		}
	}
	if a.signed() && a.holds(a.top.Total, a.top.Last) {
		raise(a.top.Seq, a.top.Total)
		for _, r := range slices.Backward(a.kept) { // the bucket may have lost its newest positions altogether
			for _, s := range slices.Backward(r.Seals) {
				if s.Seq > seq && a.holds(s.Total, s.Last) && s.canFollow(a.top) && s.verify(a.install, s.Seq) == nil {
					raise(s.Seq, s.Total)
				}
			}
		}
		a.proven = seq
		return seq, total
	}
	if a.signed() && a.top.Total < len(a.marks) {
		return 0, 0 // the local copy has lost a fork
	}
	// A sound segment shows where the one before it ended.
	for _, e := range a.list.segments {
		for _, r := range a.runs[e.seq] {
			if a.signed() && r.seq > a.top.Seq || r.fault != nil {
				continue
			}
			if end, held := a.place[r.last]; held {
				raise(r.seq, end)
			} else if start, held := a.place[r.parent]; held {
				raise(r.seq-1, start)
			}
		}
	}
	if !a.signed() {
		a.proven = seq
	}
	for next := claims[seq+1]; len(next) > 0 && next[0].total > total; next = claims[seq+1] {
		raise(seq+1, next[0].total)
	}
	return seq, total
}

// extend places an unsigned shard's remaining events, which no ledger tells of: by the counts in the
// keys of unsound segments, and past the last key in new segments.
func (a *audit) extend(layout []span) []span {
	total, events := 0, len(a.marks)-1
	if len(layout) > 0 {
		total = layout[len(layout)-1].total
	}
	for total < events {
		seq, count := len(layout)+1, 0
		if runs := a.runs[seq]; len(runs) == 1 && runs[0].fault != nil && total+runs[0].count <= events {
			count = runs[0].count
		} else if seq > a.list.segments.lastSeq() && !a.orphan() {
			for total+count < events && a.marks[total+count].Offset-a.marks[total].Offset < segmentSize {
				count++
			}
		} else {
			break
		}
		total += count
		layout = append(layout, span{seq, count, total})
	}
	return layout
}

// keptSeal finds a true seal in the ledger.
func (a *audit) keptSeal(seq int, fits func(seal) bool) (seal, bool) {
	if a.keptSeals == nil {
		a.keptSeals = map[int][]seal{}
		for _, r := range a.kept {
			for _, s := range r.Seals {
				a.keptSeals[s.Seq] = append(a.keptSeals[s.Seq], s)
			}
		}
	}
	for _, s := range a.keptSeals[seq] {
		if fits(s) && s.verify(a.install, seq) == nil {
			return s, true
		}
	}
	return seal{}, false
}
