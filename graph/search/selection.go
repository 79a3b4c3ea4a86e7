package search

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"precedent/graph/storage"
	"precedent/graph/words"
	"precedent/model"
)

// Mark says whether an event is in a Selection, and with which standing.
type Mark = byte

// LeftOut marks an event that is not in a selection.
const LeftOut Mark = 0

var markedStandings = [...]model.Standing{
	1: model.Note, model.Replaced, model.Proposed, model.InForce, model.Disputed, model.PartlyReplaced, model.Rejected, model.Retracted,
}

// MarkOf returns the mark of a selected event with this standing.
func MarkOf(s model.Standing) Mark { return Mark(slices.Index(markedStandings[:], s)) }

// Selection is a set of decisions, each given by the serial of its first event. It is an array and
// not a bitmap, because a pass over a million entries takes a millisecond whatever they hold.
type Selection struct {
	// Marks has one entry for each serial.
	Marks []Mark
	sizes []byte
	index *Index
}

// NewSelection returns an empty selection. sizes holds the Size of every event, in two bytes each.
func (x *Index) NewSelection(sizes []byte) *Selection {
	return &Selection{make([]Mark, x.totals.Events), sizes, x}
}

// Standing returns the standing with which an event is in the selection.
func (s *Selection) Standing(serial model.Serial) model.Standing {
	return markedStandings[s.Marks[serial]]
}

func sizeAt(sizes []byte, index int) Size { return Size(binary.BigEndian.Uint16(sizes[2*index:])) }

// MarkApplied selects every applied event: a note as a note, and any other as replaced.
func (s *Selection) MarkApplied() {
	note, replaced := MarkOf(model.Note), MarkOf(model.Replaced)
	sizes, marks := s.sizes, s.Marks[:len(s.sizes)/2] // local slices spare the loop a load of each at every step
	for serial := range marks {
		if size := Size(sizes[2*serial])<<8 | Size(sizes[2*serial+1]); size&noteBit != 0 {
			marks[serial] = note
		} else if size != 0 {
			marks[serial] = replaced
		}
	}
}

// Clone returns a selection of the same decisions that can be changed by itself.
func (s *Selection) Clone() *Selection { return &Selection{slices.Clone(s.Marks), s.sizes, s.index} }

// Remove leaves out the decisions of another selection.
func (s *Selection) Remove(other *Selection) {
	s.Keep(func(serial int) bool { return other.Marks[serial] == LeftOut })
}

// Filter keeps the decisions that meet a condition on a word, or on their standing, kind, author or repository.
// A word matches in its other forms, but not as a typo or as the start of a longer one.
func (s *Selection) Filter(c *model.Condition) {
	switch c.Op {
	case model.WordOp:
		for _, word := range words.Wholes(c.Value) {
			s.keepWithAnyTerm(term{matches: s.index.forms(word)})
		}
	case model.IsOp:
		s.KeepWithAnyStanding(*c)
	case model.KindOp:
		s.keepIndexedUnder(kindTerm + model.Norm(c.Value))
	case model.RepoOp:
		s.keepIndexedUnder(repoTerm + model.Norm(c.Value))
	case model.AuthorOp:
		name := words.Wholes(c.Value)
		for _, word := range name {
			s.keepIndexedUnder(authorTerm + word)
		}
		if len(name) == 0 {
			clear(s.Marks)
		}
	}
}

// KeepWithAnyStanding keeps the decisions that meet one of some conditions on their standing, in a single pass.
func (s *Selection) KeepWithAnyStanding(conditions ...model.Condition) {
	var becomes [256]Mark
	for _, c := range conditions {
		mark := MarkOf(model.Standing(c.Value))
		becomes[mark] = mark
	}
	marks := s.Marks
	for serial, mark := range marks {
		marks[serial] = becomes[mark]
	}
}

// KeepWithWordsOf keeps the decisions that have all the words of a phrase as they are written, in any order.
func (s *Selection) KeepWithWordsOf(phrase string) {
	for _, word := range words.Wholes(phrase) {
		s.keepIndexedUnder(word)
	}
}

// KeepWithAllWords keeps the decisions that have a match for every word of text.
func (s *Selection) KeepWithAllWords(text string) {
	for _, t := range s.index.terms(&model.Query{Text: text}, func(string) bool { return false }) {
		if !t.optional {
			s.keepWithAnyTerm(t)
		}
	}
}

// Keep leaves out the decisions that are not wanted.
func (s *Selection) Keep(wanted func(serial int) bool) {
	for serial, m := range s.Marks {
		if m != LeftOut && !wanted(serial) {
			s.Marks[serial] = LeftOut
		}
	}
}

// Count returns how many decisions are selected.
func (s *Selection) Count() int { return len(s.Marks) - bytes.Count(s.Marks, []byte{LeftOut}) }

// Serials lists the selected decisions in ascending order.
func (s *Selection) Serials() []model.Serial {
	serials := make([]model.Serial, 0, s.Count())
	for serial, m := range s.Marks {
		if m != LeftOut {
			serials = append(serials, model.Serial(serial))
		}
	}
	return serials
}

// keepWithAnyTerm keeps the decisions that have a match for at least one of the terms.
func (s *Selection) keepWithAnyTerm(terms ...term) {
	holds := make([]Mark, len(s.Marks)) // all bits are set for an event that has a match
	mark := func(prefix storage.Row) {
		for base, list := range s.index.postingsUnder(prefix) {
			for chunk := holds[base:]; len(list) >= postingSize; list = list[postingSize:] {
				chunk[binary.BigEndian.Uint16(list)] = 0xff
			}
		}
	}
	for _, t := range terms {
		if t.completes {
			mark(storage.Key(TablePostings).Raw(t.word))
		}
		for word := range t.matches {
			if !t.completes || !strings.HasPrefix(word, t.word) {
				mark(storage.Key(TablePostings).Sorted(word))
			}
		}
	}
	for serial, mark := range s.Marks[:len(holds)] {
		holds[serial] &= mark
	}
	s.Marks = holds
}

func (s *Selection) keepIndexedUnder(indexed string) {
	s.keepWithAnyTerm(term{matches: map[string]int{indexed: exactMatch}})
}

// Size is an event's length in words. Its top bit is set for a note. It is zero for an event that is not
// applied.
type Size uint16

const noteBit Size = 1 << 15

// NewSize returns the size of an applied event.
func NewSize(words int, note bool) Size {
	s := Size(min(max(words, 1), math.MaxInt16))
	if note {
		s |= noteBit
	}
	return s
}

// Words returns the length in words.
func (s Size) Words() int { return int(s &^ noteBit) }
