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

// RejectedError means that a line from elsewhere is invalid. Other errors are failures of this machine.
type RejectedError struct{ Err error }

func (e *RejectedError) Error() string { return e.Err.Error() }
func (e *RejectedError) Unwrap() error { return e.Err }

// Intake verifies another copy of a shard, line by line. It skips the events that the local shard has too,
// and writes the rest to a scratch file. They enter the log only with Apply.
//
// For example, the local shard is A B C and the other copy is A B X Y. Common is then the mark after B,
// and Diverged is true. Apply sets C aside and appends X Y. SetAside keeps C, and sets X Y aside.
type Intake struct {
	store    *Store
	shard    Shard
	follower Follower
	clock    int64
	common   Mark
	local    func() (Line, error, bool)
	stop     func()
	temp     *Temp
	staged   *bufio.Writer
}

var stagingBuffers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, 256<<10) }}

// NewIntake starts after from, which the shard holds. clock is the highest in the store.
// The caller holds the "sync" lock, and must Close the Intake.
func (s *Store) NewIntake(shard Shard, from Mark, clock int64) *Intake {
	in := &Intake{store: s, shard: shard, follower: Follower{Install: shard.Install, At: from}, clock: clock, common: from}
	in.local, in.stop = iter.Pull2(shard.Lines(from.Offset))
	return in
}

// At is the mark of the last line taken in.
func (in *Intake) At() Mark { return in.follower.At }

// Common is the last mark that the two copies have in common.
func (in *Intake) Common() Mark { return in.common }

// Diverged reports whether the two copies hold different events after Common.
func (in *Intake) Diverged() bool { return in.temp != nil && in.common.Offset < in.shard.Size }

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
			in.common = in.At()
			return nil
		}
		in.stop()
		if in.temp, err = in.store.Scratch(); err != nil {
			return err
		}
		in.staged = stagingBuffers.Get().(*bufio.Writer)
		in.staged.Reset(in.temp)
	}
	_, _ = in.staged.Write(line) // a bufio.Writer keeps its error for the next call
	return in.staged.WriteByte('\n')
}

// Apply makes the local shard equal to the other copy up to end, a mark beyond Common. If the
// copies diverged, the local events after Common are stranded. It takes Lock, briefly.
func (in *Intake) Apply(end Mark) error {
	if in.shard.Size == 0 {
		return in.applyAsNewShard(end)
	}
	return in.withStaged(end, func(lines io.Reader) error {
		return in.ifShardUnchanged(func() error {
			if in.Diverged() {
				if _, err := in.store.Cut(in.shard, in.common.Offset, Forked); err != nil {
					return err
				}
			}
			return appendFile(in.store.disk, in.shard.Path, lines)
		})
	})
}

// SetAside leaves the local shard as it is, and saves the other copy's events up to end as stranded.
func (in *Intake) SetAside(end Mark) error {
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
	return use(io.LimitReader(file, end.Offset-in.common.Offset))
}

// applyAsNewShard renames the staged file into place, so that a new shard is written only once.
func (in *Intake) applyAsNewShard(end Mark) error {
	disk, dir := in.store.disk, filepath.Dir(in.shard.Path)
	if err := cmp.Or(in.staged.Flush(), MakeDir(disk, dir), disk.Truncate(in.temp.file, end.Offset), in.temp.Finish()); err != nil {
		return err
	}
	if err := in.ifShardUnchanged(func() error { return disk.Rename(in.temp.Path(), in.shard.Path) }); err != nil {
		return err
	}
	return disk.SyncDir(dir)
}

// ifShardUnchanged runs change under Lock, or fails with ErrMoved if the shard has another size by now.
func (in *Intake) ifShardUnchanged(change func() error) error {
	return in.store.Locked(func() error {
		if now, err := in.shard.stat(); err != nil {
			return err
		} else if now.Size != in.shard.Size {
			return ErrMoved
		}
		return change()
	})
}

// Close drops whatever was not applied.
func (in *Intake) Close() {
	in.stop()
	if in.temp != nil {
		in.temp.Discard()
		in.staged.Reset(nil)
		stagingBuffers.Put(in.staged)
	}
}
