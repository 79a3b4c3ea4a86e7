package graph

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"testing"

	"precedent/model"
)

// appendSome writes a few events of the store's own, each with a value and a title of its own.
func appendSome(ctx context.Context, p *Projection, count int) (last model.Hash, err error) {
	err = p.Append(ctx, func(r *Reader) (lines []byte, err error) {
		install, err := p.store.Writer()
		shard := r.Shard(install)
		last = shard.Last
		for i, e := range chain(fmt.Sprint("after ", shard.Events, " "), count) {
			e.Install, e.Lamport, e.Parents = install, r.Clock()+int64(i)+1, model.ParentsOf(last)
			lines, last = append(append(lines, e.Encode()...), '\n'), e.Hash
		}
		return lines, err
	})
	return last, err
}

func TestAReaderKeepsItsGraphWhileWritersGoOn(t *testing.T) {
	p := newProjection(t, t.TempDir())
	tables := func() int {
		paths, _ := filepath.Glob(p.dir + "/*.sst")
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
