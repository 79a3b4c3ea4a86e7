package log

import (
	"bytes"
	"iter"
	"math"
	"os"
	"strings"

	"precedent/model"
)

// Mark is the place in a shard just after an event. The zero Mark is the shard's start.
type Mark struct {
	Events int        `json:"events"`
	Offset int64      `json:"offset"`
	Hash   model.Hash `json:"hash"`
	// Clock is the highest Lamport clock up to here.
	Clock int64 `json:"clock"`
}

// Follower verifies the lines of one shard in order: hash, install and parent.
type Follower struct {
	Install model.InstallID
	At      Mark
	header  model.Header
}

// Accept moves past a line, given without its newline, or says why it is not the next event.
func (f *Follower) Accept(line []byte) error {
	if err := f.header.Decode(line); err != nil {
		return err
	}
	chain := model.Chain{Install: f.Install, Last: f.At.Hash}
	if err := chain.Extend(&f.header); err != nil {
		return err
	}
	f.At = Mark{f.At.Events + 1, f.At.Offset + int64(len(line)) + 1, chain.Last, max(f.At.Clock, f.header.Lamport)}
	return nil
}

// Holds reports whether a mark is still right: the line that ends at its offset has its hash.
func (shard Shard) Holds(mark Mark) bool {
	if mark.Offset <= 0 || mark.Offset > shard.Size {
		return mark == Mark{}
	}
	_, line, err := shard.lineEndingAt(mark.Offset - 1)
	return err == nil && model.ClaimedHash(line) == mark.Hash && model.CheckHash(line) == nil
}

// Marks verifies each event after from, which the shard must hold, and yields its mark.
// It ends with a *DamageError at a line that fails.
func (shard Shard) Marks(from Mark) iter.Seq2[Mark, error] {
	return func(yield func(Mark, error) bool) {
		follower := Follower{Install: shard.Install, At: from}
		for line, err := range shard.Lines(from.Offset) {
			if err == nil {
				if err = follower.Accept(line.Bytes); err != nil {
					err = shard.Damage(line.Offset, err)
				}
			}
			if !yield(follower.At, err) || err != nil {
				return
			}
		}
	}
}

// UnverifiedMarks yields every event's mark with the hash that the line states, and with no clock. It is
// faster than Marks, for a caller that has the same lines verified elsewhere.
func (shard Shard) UnverifiedMarks() iter.Seq2[Mark, error] {
	return func(yield func(Mark, error) bool) {
		var at Mark
		for line, err := range shard.Lines(0) {
			if err == nil {
				at = Mark{Events: at.Events + 1, Offset: line.Offset + int64(len(line.Bytes)) + 1, Hash: model.ClaimedHash(line.Bytes)}
			}
			if !yield(at, err) {
				return
			}
		}
	}
}

// Seek returns the mark after so many events, or the shard's end if it has fewer. It starts from hint if
// the shard holds that, and verifies the lines that it passes. On an error it returns the last good mark.
func (shard Shard) Seek(hint Mark, events int) (Mark, error) {
	at := hint
	if hint.Events > events || !shard.Holds(hint) {
		at = Mark{}
	}
	if at.Events == events {
		return at, nil
	}
	for mark, err := range shard.Marks(at) {
		if at = mark; err != nil || at.Events == events {
			return at, err
		}
	}
	return at, nil
}

// Rewind returns the mark after so many events, given a later mark that the shard holds. It only counts the
// lines between them, from the back, so it verifies nothing and the mark has no clock.
func (shard Shard) Rewind(from Mark, events int) (Mark, error) {
	if events == 0 {
		return Mark{}, nil
	}
	file, err := os.Open(shard.Path)
	if err != nil {
		return Mark{}, err
	}
	defer file.Close()
	buffer, linesEnded := make([]byte, 64<<10), from.Events
	for end := from.Offset; end > 0; {
		block := buffer[:min(end, int64(len(buffer)))]
		end -= int64(len(block))
		if _, err := file.ReadAt(block, end); err != nil {
			return Mark{}, err
		}
		for i := bytes.LastIndexByte(block, '\n'); i >= 0; i = bytes.LastIndexByte(block[:i], '\n') {
			if linesEnded == events {
				_, line, err := shard.lineEndingAt(end + int64(i))
				return Mark{Events: events, Offset: end + int64(i) + 1, Hash: model.ClaimedHash(line)}, err
			}
			linesEnded--
		}
	}
	return Mark{}, ErrMoved
}

// End is Seek to the shard's end.
func (shard Shard) End(hint Mark) (Mark, error) { return shard.Seek(hint, math.MaxInt) }

// FindEnd is End for a shard whose last write may have been cut short. It calls Mend if that is needed, and
// returns the shard as it then is. The caller must not hold the store's lock.
func (s *Store) FindEnd(shard Shard, hint Mark) (Shard, Mark, error) {
	tip, err := shard.End(hint)
	if err == nil {
		return shard, tip, nil
	}
	err = s.Locked(func() (err error) {
		if shard, err = shard.stat(); err == nil {
			shard, err = s.Mend(shard)
		}
		return err
	})
	if err == nil {
		tip, err = shard.End(tip)
	}
	return shard, tip, err
}

// Actor is the name on the event that ends at a mark, or "" if there is none.
func (shard Shard) Actor(mark Mark) string {
	var header model.Header
	if _, line, err := shard.lineEndingAt(max(mark.Offset-1, 0)); err != nil || header.Decode(line) != nil {
		return ""
	}
	return strings.Clone(header.Actor)
}
