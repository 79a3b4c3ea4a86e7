package log

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"maps"
	"slices"

	"precedent/model"
)

// Tail is the part of a shard after a mark.
type Tail struct {
	Install model.InstallID
	From    Mark
}

// missingEvent is a valid event in a stranded file that the log does not hold.
type missingEvent struct {
	line  []byte
	clock int64
	order int
}

// Rerecord copies the events of the tails and of the stranded files to the start of a fresh shard, and
// returns how many it copied. It leaves out those that the log holds elsewhere. The tails are cut off their
// shards only afterwards, so a crash can leave a decision twice but never lose it.
//
// For example, a former install wrote A B C and pushed only A. With the tail after A, its shard becomes A,
// and the fresh shard holds B and C with their old clocks and dates.
//
// The caller holds the "sync" lock. No tail may be of the store's current install.
func (s *Store) Rerecord(tails []Tail, files []Aside) (int, error) {
	var cuts []Shard // each with the size that it is to have
	for _, tail := range tails {
		shard, err := s.Shard(tail.Install)
		if err != nil {
			return 0, err
		}
		if shard.Size > tail.From.Offset {
			file, err := s.copyAside(shard, tail.From.Offset, Unpushed)
			if err != nil {
				return 0, err
			}
			if !slices.Contains(files, file) {
				files = append(files, file)
			}
			shard.Size = tail.From.Offset
			cuts = append(cuts, shard)
		}
	}
	if len(files) == 0 {
		return 0, nil
	}
	missing, err := s.missingEvents(files, cuts)
	if err != nil {
		return 0, err
	}
	err = s.Locked(func() error {
		err := s.writeFreshShard(missing)
		for _, shard := range cuts {
			if err == nil {
				err = s.shorten(shard.Path, shard.Size)
			}
		}
		return err
	})
	for _, file := range files {
		if err == nil {
			err = s.markRecovered(file)
		}
	}
	return len(missing), err
}

// CountMissing counts the events of a stranded file that the log does not hold, under any install.
func (s *Store) CountMissing(file Aside) (int, error) {
	missing, err := s.missingEvents([]Aside{file}, nil)
	return len(missing), err
}

// missingEvents returns the events of the files that the log lacks, in order of clock. A shard in cuts
// counts only up to the size given there.
func (s *Store) missingEvents(files []Aside, cuts []Shard) ([]missingEvent, error) {
	found, clocks := map[model.Hash]missingEvent{}, map[int64]bool{}
	var header model.Header
	order := 0
	for _, file := range files {
		err := file.Each(func(line []byte) {
			if order++; header.Decode(line) == nil {
				found[rerecordingID(line)], clocks[header.Lamport] = missingEvent{bytes.Clone(line), header.Lamport, order}, true
			}
		})
		if err != nil {
			return nil, err
		}
	}
	shards, err := s.Snapshot()
	if err != nil || len(found) == 0 {
		return nil, err
	}
	for _, shard := range shards {
		if i := slices.IndexFunc(cuts, func(cut Shard) bool { return cut.Install == shard.Install }); i >= 0 {
			shard = cuts[i]
		}
		for line, err := range shard.Lines(0) {
			if err != nil && !errors.As(err, new(*DamageError)) {
				return nil, err
			}
			if header.Decode(line.Bytes) == nil && clocks[header.Lamport] {
				delete(found, rerecordingID(line.Bytes))
			}
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b missingEvent) int {
		return cmp.Or(cmp.Compare(a.clock, b.clock), cmp.Compare(a.order, b.order))
	}), nil
}

// rerecordingID hashes an event without its install and parent, so an event and its re-recorded copy have the same id.
func rerecordingID(line []byte) model.Hash {
	_, hash, _ := model.Rerecord(line, "", "") // writeFreshShard reports a line that cannot be moved
	return hash
}

// writeFreshShard writes events as the whole of the current install's shard. If that shard has events already,
// the store first takes a fresh install: these events have old clocks, and a shard's clock must never fall.
func (s *Store) writeFreshShard(events []missingEvent) error {
	if len(events) == 0 {
		return nil
	}
	install, err := s.Writer()
	if shard, _ := s.Shard(install); err != nil || shard.Size > 0 {
		id, err := s.newIdentity()
		if err != nil {
			return err
		}
		install = id.Install
	}
	shard, err := s.Shard(install)
	if err != nil {
		return err
	}
	temp, err := s.Scratch()
	if err != nil {
		return err
	}
	defer temp.Discard()
	out := bufio.NewWriterSize(temp, blockSize)
	var last model.Hash
	for _, event := range events {
		var line []byte
		if line, last, err = model.Rerecord(event.line, install, last); err != nil {
			return err
		}
		_, _ = out.Write(append(line, '\n')) // a bufio.Writer keeps its error for the next call
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return temp.Commit(shard.Path)
}
