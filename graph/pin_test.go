package graph

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"precedent/model"
)

// appendSome writes a few events of the store's own, each with a value and a title of its own.
func appendSome(ctx context.Context, p *Projection, count int) (last model.Hash, err error) {
	err = p.Append(ctx, func(r *Reader, out io.Writer) error {
		var lines []byte
		install, err := p.store.Writer()
		shard := r.Shard(install)
		last = shard.Last
		for i, e := range chain(fmt.Sprint("after ", shard.Events, " "), count) {
			e.Install, e.Lamport, e.Parents = install, r.Clock()+int64(i)+1, model.ParentsOf(last)
			lines, last = append(append(lines, e.Encode()...), '\n'), e.Hash
		}
		_, writeErr := out.Write(lines)
		return errors.Join(err, writeErr)
	})
	return last, err
}

func TestAReaderKeepsItsGraphWhileWritersGoOn(t *testing.T) {
	p := newProjection(t, t.TempDir())
	tables := func() int {
		paths, _ := filepath.Glob(p.dir + "/*/*.sst")
		return len(paths)
	}
	write := func(times int) {
		for i := range times {
			p.bulkBytes = int64(i%4) << 20
			_, err := appendSome(t.Context(), p, 2)
			must(t, err)
		}
	}
	digests := func(r *Reader) (d Digests) {
		d, err := r.WriteCanonical(io.Discard)
		must(t, err)
		return d
	}
	write(3)
	var want Digests
	must(t, p.Read(t.Context(), func(r *Reader) error {
		want = digests(r)
		return nil
	}))
	var kept int
	must(t, p.readOnce(t.Context(), func(r *Reader) error {
		write(24) // enough for compactions to replace every table that r has yet to open
		same(t, "what the reader sees", digests(r), want)
		kept = tables()
		return p.Read(t.Context(), func(later *Reader) error {
			same(t, "events for a later reader", later.Counts().Events, 54)
			return nil
		})
	}))
	if write(1); tables() >= kept {
		t.Errorf("%d tables were kept for the reader, and there are still %d", kept, tables())
	}
	must(t, p.Check(t.Context()))
}

func eventsSeen(t *testing.T, p *Projection) (events int) {
	t.Helper()
	must(t, p.Read(t.Context(), func(r *Reader) error {
		events = r.Counts().Events
		return nil
	}))
	return events
}

// other returns the projection as another process has it. That process fails where it would have to wait.
func other(p *Projection) *Projection {
	q := New(p.store.Impatient(), func(int64, int64) {})
	q.bulkBytes = p.bulkBytes
	return q
}

func TestReadersKeepTheOldGraphDuringALargePull(t *testing.T) {
	events := chain("word", 60)
	p := loaded(t, events[:5])
	p.bulkBytes = 4 << 10
	reads := 0
	p.progress = func(int64, int64) {
		matches(t, other(p), events[:6])
		reads++
	}
	pull := func() bool {
		land(t, p, events[5])
		same(t, "events after a small part has landed", eventsSeen(t, other(p)), 6)
		land(t, p, events[6:]...)
		matches(t, other(p), events[:6])
		return true
	}
	must(t, p.ReadAfter(t.Context(), pull, func(r *Reader) error {
		same(t, "events for the one who pulled", r.Counts().Events, 60)
		return nil
	}))
	if reads == 0 {
		t.Error("nothing was read while the projection was built")
	}
	matches(t, other(p), events)
	if entries, _ := os.ReadDir(p.dir); len(entries) != 1 {
		t.Errorf("the old generation is still there: %v", entries)
	}
}

func TestAFirstPullDoesNotShowAnEmptyGraph(t *testing.T) {
	p := loaded(t, nil)
	p.bulkBytes = 4 << 10
	must(t, p.ReadAfter(t.Context(), func() bool {
		land(t, p, chain("word", 60)...)
		same(t, "events", eventsSeen(t, other(p)), 60)
		return true
	}, func(*Reader) error { return nil }))
}

func TestWritesGoOnDuringARebuildAndAreInItsResult(t *testing.T) {
	p := loaded(t, chain("word", 60))
	p.bulkBytes = 4 << 10
	p.progress = func(int64, int64) {
		_, err := appendSome(t.Context(), other(p), 1)
		must(t, err)
		same(t, "events during the rebuild", eventsSeen(t, other(p)), 61)
	}
	must(t, p.Rebuild(t.Context()))
	same(t, "events in the new generation", storedEvents(t, p), 61)
}

func TestARebuildDoesNotWaitForAReader(t *testing.T) {
	p := loaded(t, chain("word", 60))
	must(t, p.readOnce(t.Context(), func(r *Reader) error {
		must(t, p.Rebuild(t.Context()))
		same(t, "matches in the old generation", r.Search(model.Query{Text: "word7"}, nil, 1).Total, 1)
		return nil
	}))
}

func TestAWriteRemovesWhatAKilledBuildLeft(t *testing.T) {
	p := loaded(t, chain("word", 2))
	must(t, os.MkdirAll(filepath.Join(p.dir, nextFolder, "sorting"), 0o700))
	_, err := appendSome(t.Context(), p, 1)
	must(t, err)
	if entries, _ := os.ReadDir(p.dir); len(entries) != 1 {
		t.Errorf("the folder has %v", entries)
	}
}
