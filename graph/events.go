package graph

import (
	"iter"
	"os"
	"slices"

	"precedent/model"
)

// Original reads an event from its shard, as it was written, and verifies it. The caller must not change it.
func (r *Reader) Original(s model.Serial) *model.Event { return r.eventAt(r.place(s)) }

// Event is an event as it is shown: amended, and for a proposal with the decision that it proposes.
// The caller must not change it.
func (r *Reader) Event(s model.Serial) *model.Event {
	if r.isReworded(s) {
		return r.reworded(s)
	}
	return r.Original(s)
}

// Brief is Event, and may lack the parents, mutations, shapes and targets. Use it to show a decision for each of
// many elements: it remembers wide decisions, which would not all fit in memory whole.
func (r *Reader) Brief(s model.Serial) *model.Event {
	if r.isReworded(s) {
		return r.reworded(s)
	}
	return r.briefAt(r.place(s))
}

func (r *Reader) briefAt(at place) *model.Event {
	if brief := r.briefs.kept[at]; brief != nil {
		return brief
	}
	r.lineBuffer = r.readLine(at, r.lineBuffer)
	if r.Err() != nil {
		return &model.Event{}
	}
	brief, err := model.DecodeBrief(r.lineBuffer)
	if err != nil {
		return r.failAtLine(at, err)
	}
	if d := &brief.Decision; at.length > wideLine {
		r.briefs.keep(at, brief, len(d.Rationale)+len(d.Summary)+idBytes*len(d.Supersedes))
	}
	return brief
}

// failAtLine stops the reader because a line of the log is damaged, and returns an empty event.
func (r *Reader) failAtLine(at place, cause error) *model.Event {
	r.rows.Fail(r.shards[r.meta.cursors[at.shard].Install].Damage(at.offset, cause))
	return &model.Event{}
}

func (r *Reader) eventAt(at place) *model.Event {
	if event := r.events.kept[at]; event != nil {
		return event
	}
	event := &model.Event{}
	r.decodeEvent(at, event, nil)
	if len(event.Decision.Mutations) > wide {
		r.events.keep(at, event, 3*at.length)
	}
	return event
}

// eventsReusingMemory yields events without allocating. Each is valid only until the next.
func (r *Reader) eventsReusingMemory(serials []model.Serial) iter.Seq2[model.Serial, *model.Event] {
	return func(yield func(model.Serial, *model.Event) bool) {
		var event model.Event
		var line []byte
		for _, serial := range serials {
			shown := &event
			if r.isReworded(serial) {
				shown = r.reworded(serial)
			} else {
				line = r.decodeEvent(r.place(serial), &event, line)
			}
			if r.Err() != nil || !yield(serial, shown) {
				return
			}
		}
	}
}

// decodeEvent fills event from its line, and returns the line, which the event's strings point into.
func (r *Reader) decodeEvent(at place, event *model.Event, buffer []byte) []byte {
	line := r.readLine(at, buffer)
	if r.Err() == nil {
		if err := event.Decode(line); err != nil {
			*event = *r.failAtLine(at, err)
		}
	}
	return line
}

// readLine reads a line of the log, into buffer if that is large enough.
func (r *Reader) readLine(at place, buffer []byte) []byte {
	if r.rows.Stopped() {
		return nil
	}
	file := r.files[at.shard]
	if file == nil {
		if len(r.files) == 100 { // well within any limit on open files
			for number, open := range r.files {
				open.Close()
				delete(r.files, number)
			}
		}
		var err error
		if file, err = os.Open(r.shards[r.meta.cursors[at.shard].Install].Path); err != nil {
			r.rows.Fail(err)
			return nil
		}
		r.files[at.shard] = file
	}
	line := slices.Grow(buffer[:0], at.length)[:at.length]
	_, err := file.ReadAt(line, at.offset)
	r.rows.Fail(err)
	return line
}

// Install is the writer of an event.
func (r *Reader) Install(s model.Serial) model.InstallID {
	if at := r.place(s); r.Err() == nil {
		return r.meta.cursors[at.shard].Install
	}
	return ""
}
