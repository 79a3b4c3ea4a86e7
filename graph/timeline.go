package graph

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
	"time"

	"precedent/graph/search"
	"precedent/model"
)

type timelineEntry struct {
	dateKey
	serial model.Serial
}

// Timeline lists the decisions that hold every word of a query and pass its filters, newest
// first. A limit of 0 means all of them.
func (r *Reader) Timeline(q model.Query, offset, limit int) Found {
	s := r.selectBy(&q)
	s.KeepWithAllWords(q.Text)
	total := s.Count()
	end := total
	if limit > 0 {
		end = min(offset+limit, total)
	}
	if len(q.Phrases) > 0 {
		first, total, atLeast := r.phraseSearch(s, func(n int) []Match { return r.timelinePage(s, 0, n, s.Count()) }).First(q.Phrases, end)
		return Found{Decisions: first[min(offset, len(first)):], Total: total, AtLeast: atLeast}
	}
	return Found{Decisions: r.timelinePage(s, offset, end, total), Total: total}
}

// NewestInForce is Timeline for the decisions that are in force, wholly or in part. It reads only the
// sets of those two standings, and so takes a fraction of the time of a query.
func (r *Reader) NewestInForce(limit int) Found {
	s := r.index().NewSelection(nil)
	for _, standing := range []model.Standing{model.InForce, model.PartlyReplaced} {
		r.markSet(s, set(slices.Index(tracked[:], standing)), search.MarkOf(standing))
	}
	for _, leftOut := range []set{voidEvents, laterDuplicates, unlistedEvents} {
		r.markSet(s, leftOut, search.LeftOut)
	}
	total := s.Count()
	return Found{Decisions: r.timelinePage(s, 0, min(limit, total), total), Total: total}
}

// timelinePage returns the decisions from position start up to end in a selection of total decisions, newest
// first. It counts from whichever end of the timeline is nearer, and reads the pages of dateKeys from that end
// on, until no further page can hold one of the wanted decisions.
//
// For example, to find the newest 20 it starts with the page whose span ends last. Once it has 20 from March
// or later, it stops at the first page whose span ends in February.
func (r *Reader) timelinePage(s *search.Selection, start, end, total int) (page []Match) {
	if start >= end {
		return nil
	}
	first := search.TopN[timelineEntry]{N: end, Compare: func(a, b timelineEntry) int { return b.compare(a.dateKey) }}
	fromOldest := total-start < end
	if fromOldest {
		first = search.TopN[timelineEntry]{N: total - start, Compare: func(a, b timelineEntry) int { return a.compare(b.dateKey) }}
	}
	spans := r.believedSpans()
	distance := func(number int) int64 { return -spans[number].to }
	beyond := func(number int, cutoff int64) bool { return spans[number].to < cutoff }
	if fromOldest {
		distance = func(number int) int64 { return spans[number].from }
		beyond = func(number int, cutoff int64) bool { return spans[number].from > cutoff }
	}
	numbers := make([]int, len(spans))
	for i := range numbers {
		numbers[i] = i
	}
	slices.SortFunc(numbers, func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
	for _, number := range numbers {
		if cutoff, known := first.Cutoff(); known && beyond(number, cutoff.date()) || r.Err() != nil {
			break
		}
		for serial := number * dateKeyColumn.perPage(); serial < min((number+1)*dateKeyColumn.perPage(), len(s.Marks)); serial++ {
			if s.Marks[serial] != search.LeftOut {
				first.Offer(timelineEntry{r.dateKey(model.Serial(serial)), model.Serial(serial)})
			}
		}
	}
	found := first.Sorted()
	if r.Err() != nil {
		return nil
	}
	found = found[len(found)-(end-start):]
	if fromOldest {
		slices.Reverse(found)
	}
	for _, f := range found {
		page = append(page, Match{Serial: f.serial, Standing: s.Standing(f.serial)})
	}
	return page
}

// DecisionsInOrder lists each decision's first event in (lamport, hash) order, and returns a lookup of their standings.
func (r *Reader) DecisionsInOrder() (serials []model.Serial, standing func(model.Serial) model.Standing) {
	type ordered struct {
		clock  uint64 // the five bytes that a dateKey has of it, and the start of the hash
		hash   uint32 // the end of the dateKey
		serial model.Serial
	}
	selected := r.selectBy(&model.Query{})
	all := make([]ordered, 0, r.meta.Decisions)
	for serial, record := range r.columnRecords(dateKeyColumn) {
		if selected.Marks[serial] != search.LeftOut {
			all = append(all, ordered{binary.BigEndian.Uint64(record[5:]), binary.BigEndian.Uint32(record[12:]), serial})
		}
	}
	slices.SortFunc(all, func(a, b ordered) int { return cmp.Or(cmp.Compare(a.clock, b.clock), cmp.Compare(a.hash, b.hash)) })
	serials = make([]model.Serial, len(all))
	for i, event := range all {
		serials[i] = event.serial
	}
	return serials, selected.Standing
}

// Activity visits the UTC days that have decisions, oldest first, with how many.
func (r *Reader) Activity(visit func(day time.Time, decisions int)) {
	const daySeconds = 24 * 60 * 60
	counts, leftOut := map[int64]int{}, r.notListed()
	var day int64
	run := 0
	for serial, key := range r.dateKeys() {
		if key == (dateKey{}) || !leftOut.IsEmpty() && leftOut.Contains(uint32(serial)) {
			continue
		}
		if date := key.date(); date < day || date >= day+daySeconds {
			counts[day] += run
			day = date - (date%daySeconds+daySeconds)%daySeconds
			run = 0
		}
		run++
	}
	counts[day] += run
	for _, day := range slices.Sorted(maps.Keys(counts)) {
		if counts[day] > 0 {
			visit(time.Unix(day, 0).UTC(), counts[day])
		}
	}
}

// Latest returns up to limit recent events, newest first. It looks at the last wanted[install] events of each
// shard, and at no more than ten times limit in all. It skips duplicate and unapplied events, but not statements.
func (r *Reader) Latest(wanted map[model.InstallID]int, limit int) []model.Serial {
	quota := min(limit, max(10*limit/max(len(wanted), 1), 2)) // of each shard, so that many cost no more than a few
	left := make([]int, len(r.meta.cursors))
	for i, c := range r.meta.cursors {
		left[i] = min(wanted[c.Install], c.Events, quota)
	}
	// below is the greatest serial under this one at which a wanted event can lie.
	below := func(serial int) int {
		next := -1
		for i, c := range r.meta.cursors {
			if left[i] > 0 {
				next = max(next, min(int(c.Newest), serial-1))
			}
		}
		return next
	}
	latest := search.TopN[timelineEntry]{N: limit, Compare: func(a, b timelineEntry) int { return b.compare(a.dateKey) }}
	for serial := below(r.meta.Events); serial >= 0 && r.Err() == nil; serial-- {
		s := model.Serial(serial)
		shard := r.place(s).shard
		if left[shard] == 0 {
			continue
		}
		left[shard]--
		if left[shard] == 0 {
			serial = below(serial) + 1
		}
		if when := r.dateKey(s); when != (dateKey{}) && !r.loadSet(laterDuplicates).Contains(uint32(s)) {
			latest.Offer(timelineEntry{when, s})
		}
	}
	var serials []model.Serial
	for _, event := range latest.Sorted() {
		serials = append(serials, event.serial)
	}
	return serials
}
