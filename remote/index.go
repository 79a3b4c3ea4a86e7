package remote

import (
	"bufio"
	"bytes"
	"io"

	"precedent/log"
	"precedent/model"
)

// lineTrust says whether the hashes and the chain of a local shard must be verified as it is read.
type lineTrust bool

const (
	verifyLines lineTrust = false
	// trustLines is for a caller that has the same lines verified elsewhere.
	trustLines lineTrust = true
)

// shardIndex finds the events of a local shard by number and by hash.
type shardIndex struct {
	shard log.Shard
	// marks[n] is the mark after the n-th event, and numberOf gives that n for the event's hash.
	marks    []log.Mark
	numberOf map[model.Hash]int
}

// indexShard reads a whole shard. expectedEvents only sizes the index, and may be wrong.
func indexShard(shard log.Shard, expectedEvents int, lines lineTrust) (shardIndex, error) {
	size := 1 + max(0, min(expectedEvents, int(shard.Size>>7))) // no event is shorter than 128 bytes
	x := shardIndex{shard, make([]log.Mark, 1, size), make(map[model.Hash]int, size)}
	x.numberOf[""] = 0
	marks := shard.Marks(log.Mark{})
	if lines == trustLines {
		marks = shard.UnverifiedMarks()
	}
	for mark, err := range marks {
		if err != nil {
			return shardIndex{}, err
		}
		x.marks, x.numberOf[mark.Hash] = append(x.marks, mark), mark.Events
	}
	return x, nil
}

func (x shardIndex) events() int { return len(x.marks) - 1 }

// holds reports whether the shard's n-th event has this hash.
func (x shardIndex) holds(n int, hash model.Hash) bool {
	found, ok := x.numberOf[hash]
	return ok && found == n
}

// lineMatcher reads a local shard side by side with downloaded segments. A downloaded line that equals
// the next local one byte for byte need not be hashed and decoded. The zero lineMatcher matches nothing.
type lineMatcher struct {
	index  shardIndex
	file   *io.SectionReader
	reader *bufio.Reader
	// passed is the number of local events before the reader's place.
	passed int
}

func (x shardIndex) withMatcher(use func(*lineMatcher) error) error {
	return withSection(x.shard.Path, 0, x.shard.Size, func(file *io.SectionReader) error {
		return use(&lineMatcher{index: x, file: file, reader: bufio.NewReaderSize(file, int(min(file.Size(), 256<<10)))})
	})
}

// match moves past the next local event if it equals line, and returns that event's parent and hash.
func (m *lineMatcher) match(line []byte) (parent, hash model.Hash, ok bool) {
	if m.passed >= m.index.events() {
		return "", "", false
	}
	from, to := m.index.marks[m.passed], m.index.marks[m.passed+1]
	ours, err := m.reader.Peek(int(to.Offset - from.Offset))
	if err != nil || !bytes.Equal(ours[:len(ours)-1], line) {
		return "", "", false
	}
	_, _ = m.reader.Discard(len(ours)) // cannot fail, since Peek has buffered them
	m.passed++
	return from.Hash, to.Hash, true
}

// seekAfter moves to just after the event with this hash, if the local shard has it.
func (m *lineMatcher) seekAfter(hash model.Hash) {
	if n, held := m.index.numberOf[hash]; held {
		offset := m.index.marks[n].Offset
		m.passed = n
		m.reader.Reset(io.NewSectionReader(m.file, offset, m.file.Size()-offset))
	}
}
