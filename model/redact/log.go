package redact

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"precedent/model"
)

// Log is an index of events. It keeps where each one is, and reads it again when it is needed,
// so that a log need not fit in memory. The zero Log is empty.
type Log struct {
	entries []entry
	// first maps a decision to the first event that carries or proposes it.
	first map[model.DecisionID]int
	// sortedIDs are the keys of first, once someone has looked for the start of an id.
	sortedIDs []model.DecisionID
	decoded   model.Event
	// err is the first failure to read an event. Such an event reads as an empty one.
	err error
}

type entry struct {
	order   model.Order
	install model.InstallID
	date    string
	id      model.DecisionID
	// wording is the id under which the decision's words were first recorded.
	wording   model.DecisionID
	statement model.Statement
	applies   bool

	file   io.ReaderAt
	offset int64
	length int
}

// shownID is the id by which users know the event. For a proposal it is that of the proposed decision.
func (e *entry) shownID() model.DecisionID {
	if e.statement.Verb == model.Propose {
		return model.DecisionID(e.statement.Subject)
	}
	return e.id
}

// Add indexes a line of an install's shard, which can be read again from file at offset. It fails if
// the line is no event, or does not match its hash.
func (l *Log) Add(install model.InstallID, line []byte, file io.ReaderAt, offset int64) error {
	event := &l.decoded
	if err := event.Decode(line); err != nil {
		return err
	}
	d := &event.Decision
	e := entry{
		order: event.Order(), install: install, date: strings.Clone(event.RecordedAt), id: cloned(d.ID),
		applies: event.Applies(), file: file, offset: offset, length: len(line),
	}
	if e.wording = e.id; e.applies {
		if s, ok := d.Statement(); ok {
			e.statement = model.Statement{Verb: cloned(s.Verb), Subject: strings.Clone(s.Subject)}
		}
		if wording := shown(d).FirstWordingID(); wording != e.id {
			e.wording = cloned(wording)
		}
	}
	l.entries, l.first = append(l.entries, e), nil
	return nil
}

// Join adds the events of other logs, so that each shard can be indexed on a core of its own.
func (l *Log) Join(others []Log) {
	for i := range others {
		l.entries = append(l.entries, others[i].entries...)
	}
	l.first = nil
}

func cloned[T ~string](text T) T { return T(strings.Clone(string(text))) }

// sort puts the events in the order of replay.
func (l *Log) sort() {
	if l.first != nil {
		return
	}
	slices.SortFunc(l.entries, func(a, b entry) int { return a.order.Compare(b.order) })
	l.first, l.sortedIDs = make(map[model.DecisionID]int, len(l.entries)), nil
	for i, e := range slices.Backward(l.entries) {
		if e.applies {
			l.first[e.id], l.first[e.shownID()] = i, i
		}
	}
}

func (l *Log) line(i int) []byte {
	e := &l.entries[i]
	line := make([]byte, e.length)
	if n, err := e.file.ReadAt(line, e.offset); n < len(line) {
		l.err = cmp.Or(l.err, err)
	}
	return line
}

// event reads an event that the caller may keep.
func (l *Log) event(i int) *model.Event { return l.readInto(new(model.Event), i) }

// readInto reads an event and reuses the lists of event. Its strings stay valid.
func (l *Log) readInto(event *model.Event, i int) *model.Event {
	if err := event.Decode(l.line(i)); err != nil {
		l.err, *event = cmp.Or(l.err, err), model.Event{}
	}
	return event
}

// shown returns the decision that d proposes, or d itself if it is no proposal.
func shown(d *model.Decision) *model.Decision {
	if verbOf(d) == model.Propose {
		return new(d.Proposed())
	}
	return d
}

// verbOf returns the verb of a statement, and "" for an ordinary decision.
func verbOf(d *model.Decision) model.Verb {
	if s, ok := d.Statement(); ok {
		return s.Verb
	}
	return ""
}
