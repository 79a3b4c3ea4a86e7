package search

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"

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

func (s *Selection) size(serial int) Size { return Size(binary.BigEndian.Uint16(s.sizes[2*serial:])) }

// MarkApplied selects every applied event: a note as a note, and any other as replaced.
func (s *Selection) MarkApplied() {
	note, replaced := MarkOf(model.Note), MarkOf(model.Replaced)
	for serial := range len(s.sizes) / 2 {
		if size := s.size(serial); size&noteBit != 0 {
			s.Marks[serial] = note
		} else if size != 0 {
			s.Marks[serial] = replaced
		}
	}
}

// Filter keeps the decisions that pass a query's filters by standing, kind, author and repository, and that
// have all the words of its phrases, in any order.
func (s *Selection) Filter(q *model.Query) {
	if len(q.Is) > 0 {
		var wanted [len(markedStandings)]bool
		for _, standing := range q.Is {
			wanted[MarkOf(standing)] = true
		}
		s.keep(func(serial int) bool { return wanted[s.Marks[serial]] })
	}
	var kinds, authors, repos [][]string
	for _, kind := range q.Kinds {
		kinds = append(kinds, []string{kindTerm + model.Norm(kind)})
	}
	for _, author := range q.Authors {
		name := words.Wholes(author)
		for i := range name {
			name[i] = authorTerm + name[i]
		}
		authors = append(authors, name)
	}
	for _, repo := range q.Repos {
		repos = append(repos, []string{repoTerm + model.Norm(repo)})
	}
	s.keepAny(repos)
	s.keepAny(kinds)
	s.keepAny(authors)
	for _, phrase := range q.Phrases {
		if all := words.Wholes(phrase); len(all) > 0 {
			s.keepAny([][]string{all})
		}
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

func (s *Selection) keep(wanted func(serial int) bool) {
	for serial, m := range s.Marks {
		if m != LeftOut && !wanted(serial) {
			s.Marks[serial] = LeftOut
		}
	}
}

// Count returns how many decisions are selected.
func (s *Selection) Count() int { return len(s.Marks) - bytes.Count(s.Marks, []byte{LeftOut}) }

// keepWithAnyTerm keeps the decisions that have a match for at least one of the terms.
func (s *Selection) keepWithAnyTerm(terms ...term) {
	holds := make([]bool, len(s.Marks))
	for _, t := range terms {
		for word := range t.matches {
			s.index.posted(word, func(serial model.Serial) { holds[serial] = true })
		}
	}
	s.keep(func(serial int) bool { return holds[serial] })
}

// keepAny keeps the decisions that have all the indexed terms of at least one alternative. With no
// alternatives it keeps everything.
func (s *Selection) keepAny(alternatives [][]string) {
	if len(alternatives) == 0 {
		return
	}
	passes := make([]bool, len(s.Marks))
	for _, terms := range alternatives {
		held := make([]uint16, len(s.Marks))
		for i, term := range terms {
			s.index.posted(term, func(serial model.Serial) {
				if int(held[serial]) == i {
					held[serial]++
					passes[serial] = passes[serial] || i+1 == len(terms)
				}
			})
		}
	}
	s.keep(func(serial int) bool { return passes[serial] })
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
