package graph

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"iter"
	"maps"
	"math"
	"slices"
	"time"

	"precedent/graph/storage"
	"precedent/model"
)

// dateKey sorts events by date, then clock, then hash, which is the same on every replica. It has five bytes
// of date, five of clock and six of hash, and is all zeros for an event that is not applied.
type dateKey [16]byte

// dateOffset is added to a date in seconds, so that every date from the year 1 on is positive.
const dateOffset = 1 << 36

func newDateKey(date int64, order model.Order) (s dateKey) {
	binary.BigEndian.PutUint64(s[:], uint64(date+dateOffset)<<24)
	binary.BigEndian.PutUint64(s[5:], uint64(min(order.Lamport(), 1<<40-1))<<24)
	copy(s[10:], order[8:])
	return s
}

func (s dateKey) date() int64 { return int64(binary.BigEndian.Uint64(s[:])>>24) - dateOffset }

// dateKey is an event's, with the date that it is believed to have.
func (r *Reader) dateKey(s model.Serial) dateKey {
	return r.believedKey(dateKey(r.columnRecord(dateKeyColumn, s)), s)
}

// dateKeys yields the dateKey of every event.
func (r *Reader) dateKeys() iter.Seq2[model.Serial, dateKey] {
	return func(yield func(model.Serial, dateKey) bool) {
		for serial, record := range r.columnRecords(dateKeyColumn) {
			if !yield(serial, r.believedKey(dateKey(record), serial)) {
				return
			}
		}
	}
}

func (s dateKey) clock() uint64 { return binary.BigEndian.Uint64(s[5:]) >> 24 }

func (s dateKey) compare(o dateKey) int { return bytes.Compare(s[:], o[:]) }

// dateSpan is the earliest and the latest date on one page of dateKeys. With these, the ends of the timeline
// are found without reading its middle.
type dateSpan struct{ from, to int64 }

func (r *Reader) spans() (all []dateSpan) {
	for stored := r.rows.Get(storage.Key(tableSpans).Byte(0)); len(stored) > 0; {
		from := stored.Int()
		all = append(all, dateSpan{from, from + stored.Int()})
	}
	return all
}

// extendSpans updates the spans for runs of new dateKeys. have is how many there were before.
func (r *Reader) extendSpans(out storage.Writer, have int, runs [][]byte) {
	spans := r.spans()
	for _, run := range runs {
		for record := range slices.Chunk(run, dateKeyColumn.width) {
			date, page := dateKey(record).date(), have/dateKeyColumn.perPage()
			have++
			if page == len(spans) {
				spans = append(spans, dateSpan{date, date})
			}
			spans[page] = dateSpan{min(spans[page].from, date), max(spans[page].to, date)}
		}
	}
	var stored storage.Row
	for _, s := range spans {
		stored = stored.Int(s.from).Int(s.to - s.from)
	}
	out.Set(storage.Key(tableSpans).Byte(0), stored)
}

// An event from a machine whose clock was wrong may be dated in the future. It would then top every
// list and be missing from every as-of. So a read believes that it has the latest true date among the
// events that its writer could have seen. Nothing that is stored depends on this, since it changes with the day.

// believedDate is an event's date, unless that is in the future.
func (r *Reader) believedDate(date int64, s model.Serial) int64 {
	if date <= r.latestDate {
		return date
	}
	return r.misdatedEvents()[s]
}

func (r *Reader) believedKey(key dateKey, s model.Serial) dateKey {
	if key.date() > r.latestDate {
		believed := newDateKey(r.misdatedEvents()[s], model.Order{})
		copy(key[:5], believed[:])
	}
	return key
}

func (r *Reader) believedSpans() []dateSpan {
	spans := r.spans()
	for serial, date := range r.misdatedEvents() {
		span := &spans[int(serial)/dateKeyColumn.perPage()]
		span.from = min(span.from, date)
	}
	return spans
}

// Misdated lists the events that are dated in the future, but for those that were retracted.
func (r *Reader) Misdated() []model.Serial {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.misdatedEvents())), func(s model.Serial) bool {
		return r.IsVoid(s) || r.isIn(laterDuplicates, s)
	})
}

// IsMisdated reports whether a date is too far ahead to be true.
func (r *Reader) IsMisdated(date time.Time) bool { return date.Unix() > r.latestDate }

// misdatedEvents maps each event that is dated in the future to the date that it is believed to have.
func (r *Reader) misdatedEvents() map[model.Serial]int64 {
	if r.misdated != nil {
		return r.misdated
	}
	r.misdated = map[model.Serial]int64{}
	type event struct {
		serial model.Serial
		clock  uint64
		date   int64 // the latest true one among the events with a clock between the previous event's and this one's
	}
	var events []event
	for page, span := range r.spans() {
		for s := page * dateKeyColumn.perPage(); span.to > r.latestDate && s < min((page+1)*dateKeyColumn.perPage(), r.meta.Events); s++ {
			if key := dateKey(r.columnRecord(dateKeyColumn, model.Serial(s))); key.date() > r.latestDate {
				events = append(events, event{model.Serial(s), key.clock(), math.MinInt64})
			}
		}
	}
	if len(events) == 0 {
		return r.misdated
	}
	slices.SortFunc(events, func(a, b event) int { return cmp.Compare(a.clock, b.clock) })
	believed := r.latestDate - int64(model.DateSlack/time.Second) // now, if no date is true
	for _, record := range r.columnRecords(dateKeyColumn) {
		key := dateKey(record)
		if key == (dateKey{}) || key.date() > r.latestDate {
			continue
		}
		believed = min(believed, key.date()) // the earliest true date, for an event that nothing came before
		if at, _ := slices.BinarySearchFunc(events, key.clock(), func(e event, clock uint64) int { return cmp.Compare(e.clock, clock) }); at < len(events) {
			events[at].date = max(events[at].date, key.date())
		}
	}
	for _, e := range events {
		believed = max(believed, e.date)
		r.misdated[e.serial] = believed
	}
	return r.misdated
}
