package redact

import (
	"encoding/binary"
	"math"
	"strings"

	"precedent/model"
)

// Output takes the events that a Rewriter makes.
type Output interface {
	// ShardFor returns the new install that takes the events of an old one. Its shard starts empty.
	ShardFor(old model.InstallID) (model.InstallID, error)
	// Append adds a line, without its newline, to the shard of a new install. actor is the name on it.
	Append(install model.InstallID, actor string, line []byte) error
}

// WriteTo rewrites the old events that the new log lacks, in the order of replay.
func (r *Rewriter) WriteTo(out Output) (Report, error) {
	w := writer{Rewriter: r, out: out, report: NoChange(), last: map[model.InstallID]model.Hash{}, reported: map[model.DecisionID]bool{}}
	if r.Lacking() > 0 {
		r.survey()
	}
	entries := r.old.entries
	for start, end := 0, 0; start < len(entries); start = end {
		for end < len(entries) && entries[end].order.Lamport() == entries[start].order.Lamport() {
			end++
		}
		if err := w.writeTied(start, end); err != nil {
			return Report{}, err
		}
	}
	return w.finishReport(), r.Err()
}

type writer struct {
	*Rewriter
	out Output
	// last is the hash at the end of each new shard.
	last     map[model.InstallID]model.Hash
	decoded  model.Event
	report   Report
	reported map[model.DecisionID]bool
}

// writeTied writes the events from index start up to end, which all have one clock.
//
// Such events are replayed in the order of their hashes, and every hash changes. So each event must get
// a hash above that of the one before it, and low enough to leave room for those after it.
func (w *writer) writeTied(start, end int) error {
	var low uint64
	for i := start; i < end; i++ {
		if j, paired := w.pairs[i]; paired {
			low = rank(w.new.entries[j].order)
			continue
		}
		high, toPlace := uint64(math.MaxUint64), uint64(0)
		for next := i; next < end; next++ {
			if j, paired := w.pairs[next]; paired {
				high = rank(w.new.entries[j].order)
				break
			}
			toPlace++
		}
		if toPlace > 1 && high > low {
			high = low + (high-low)/(toPlace+1)*2
		}
		var err error
		if low, err = w.writeEvent(i, low, high); err != nil {
			return err
		}
	}
	return nil
}

// rank is the start of an event's hash, as a number.
func rank(o model.Order) uint64 { return binary.BigEndian.Uint64(o[8:]) }

// writeEvent writes one event with a rank from low to high, and returns that rank.
func (w *writer) writeEvent(i int, low, high uint64) (uint64, error) {
	install, err := w.out.ShardFor(w.old.entries[i].install)
	if err != nil {
		return 0, err
	}
	old := w.old.readInto(&w.decoded, i)
	if w.old.err != nil {
		return 0, w.old.err
	}
	w.labels.at = labelPlace{entry: &w.old.entries[i]}
	event := model.Event{Header: old.Header}
	event.Install, event.Parents = install, model.ParentsOf(w.last[install])
	if w.old.entries[i].applies {
		event.Decision = w.decision(&old.Decision, w.contentOf(old.Decision.ID, &old.Decision))
	} else if line := w.old.line(i); !w.purged[old.Decision.ID] && w.prose(string(line), unlessCommon) == string(line) {
		// Nobody can tell what this event means, so it is carried as it is. Its order does not matter.
		if line, w.last[install], err = model.Rerecord(line, install, w.last[install]); err != nil {
			return 0, err
		}
		return low, w.out.Append(install, old.Actor, line)
	} else {
		event.Op, event.Decision = model.OpAssert, *w.bareMarker()
		event.Decision.ID, event.Decision.ProvenanceOnly = event.Decision.ContentID(), true
	}
	event.Actor = w.prose(old.Actor, always)
	w.addToReport(old, &event.Decision)
	line := encodeBetween(&event, low, high)
	w.last[install] = event.Hash
	return rank(event.Order()), w.out.Append(install, event.Actor, line)
}

// encodeBetween encodes an event so that its rank is from low to high. To that end it tries spaces and tabs
// at the end of the summary, which is no part of the id. Most events have a clock of their own, and need none.
// With n on one clock, each takes about n/2 tries.
func encodeBetween(event *model.Event, low, high uint64) []byte {
	const mostBytesHashed = 1 << 30 // in case a teammate's event must go between two that are very close
	summary := strings.TrimRight(event.Decision.Summary, " \t")
	line := event.Encode()
	for try := 2; low < high && try < mostBytesHashed/len(line); try++ {
		if at := rank(event.Order()); low <= at && at <= high {
			break
		}
		event.Decision.Summary = summary
		for bits := try; bits > 1; bits /= 2 {
			event.Decision.Summary += " \t"[bits%2:][:1]
		}
		line = event.Encode()
	}
	return line
}
