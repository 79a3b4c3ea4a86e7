package log

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"sync"
)

// MaxClockLead is how far an event's clock may be above the highest accepted so far.
const MaxClockLead = 1 << 32

// ErrClock means that an event's clock is too far ahead to be true.
var ErrClock = errors.New("the event's clock is absurd")

// ErrMoved means that a shard changed between being read and being extended.
var ErrMoved = errors.New("the shard was written to meanwhile")

// RejectedError means that a line from elsewhere is at fault, and not this machine.
type RejectedError struct{ Err error }

func (e *RejectedError) Error() string { return e.Err.Error() }
func (e *RejectedError) Unwrap() error { return e.Err }

// Intake verifies another copy of a shard, line by line. It passes over the events that the local
// shard has too, and stages the rest on disk, where nothing sees them until Land.
type Intake struct {
	store    *Store
	shard    Shard
	follower Follower
	clock    int64
	shared   Mark
	local    func() (Line, error, bool)
	stop     func()
	temp     *Temp
	staged   *bufio.Writer
}

var stagers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, 256<<10) }}

// NewIntake starts after from, which the shard holds. clock is the highest in the store.
// The caller has the turn to sync, and must Close the Intake.
func (s *Store) NewIntake(shard Shard, from Mark, clock int64) *Intake {
	in := &Intake{store: s, shard: shard, follower: Follower{Install: shard.Install, At: from}, clock: clock, shared: from}
	in.local, in.stop = iter.Pull2(shard.Lines(from.Offset))
	return in
}

// At is the mark of the last line taken in.
func (in *Intake) At() Mark { return in.follower.At }

// Shared is the last mark that the two copies have in common.
func (in *Intake) Shared() Mark { return in.shared }

// Diverged reports whether the two copies hold different events after Shared.
func (in *Intake) Diverged() bool { return in.temp != nil && in.shared.Offset < in.shard.Size }

// Add takes in the next line. One that fails verification is a *RejectedError.
func (in *Intake) Add(line []byte) error {
	highest := max(in.clock, in.At().Clock)
	if err := in.follower.Accept(line); err != nil {
		return &RejectedError{err}
	}
	if clock := in.At().Clock; clock-highest > MaxClockLead {
		return &RejectedError{fmt.Errorf("%w: %d, when the highest so far is %d", ErrClock, clock, highest)}
	}
	if in.temp == nil {
		ours, err, more := in.local()
		if err != nil {
			return err
		}
		if more && bytes.Equal(ours.Bytes, line) {
			in.shared = in.At()
			return nil
		}
		in.stop()
		if in.temp, err = in.store.Scratch(); err != nil {
			return err
		}
		in.staged = stagers.Get().(*bufio.Writer)
		in.staged.Reset(in.temp)
	}
	_, _ = in.staged.Write(line) // the error sticks
	return in.staged.WriteByte('\n')
}

// Land makes the local shard equal to the other copy up to end, a mark beyond Shared. If the
// copies diverged, the local events after Shared are stranded. It takes Lock, briefly.
func (in *Intake) Land(end Mark) error {
	if in.shard.Size == 0 {
		return in.landWhole(end)
	}
	return in.withStaged(end, func(lines io.Reader) error {
		return in.unlessMoved(func() error {
			if in.Diverged() {
				if _, err := in.store.Cut(in.shard, in.shared.Offset, Forked); err != nil {
					return err
				}
			}
			return appendFile(in.store.disk, in.shard.Path, lines)
		})
	})
}

// Strand is Land with the other outcome: the local shard stays, and the other copy's events are stranded.
func (in *Intake) Strand(end Mark) error {
	return in.withStaged(end, func(lines io.Reader) error {
		_, err := in.store.SetAside(in.shard.Install, Forked, lines)
		return err
	})
}

func (in *Intake) withStaged(end Mark, use func(io.Reader) error) error {
	if err := in.staged.Flush(); err != nil {
		return err
	}
	file, err := os.Open(in.temp.Path())
	if err != nil {
		return err
	}
	defer file.Close()
	return use(io.LimitReader(file, end.Offset-in.shared.Offset))
}

// landWhole renames the staged file into place, so that a new shard is written only once.
func (in *Intake) landWhole(end Mark) error {
	disk, dir := in.store.disk, filepath.Dir(in.shard.Path)
	if err := cmp.Or(in.staged.Flush(), MakeDir(disk, dir), disk.Truncate(in.temp.file, end.Offset), in.temp.Finish()); err != nil {
		return err
	}
	if err := in.unlessMoved(func() error { return disk.Rename(in.temp.Path(), in.shard.Path) }); err != nil {
		return err
	}
	return disk.SyncDir(dir)
}

func (in *Intake) unlessMoved(change func() error) error {
	return in.store.Locked(func() error {
		if now, err := in.shard.stat(); err != nil {
			return err
		} else if now.Size != in.shard.Size {
			return ErrMoved
		}
		return change()
	})
}

// Close drops whatever did not land.
func (in *Intake) Close() {
	in.stop()
	if in.temp != nil {
		in.temp.Discard()
		in.staged.Reset(nil)
		stagers.Put(in.staged)
	}
}
