package graph

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"precedent/graph/search"
	"precedent/graph/storage"
	"precedent/log"
	"precedent/model"
)

// checkCurrent lists the shards, and reports errBehind unless each is just as it was last read.
func (o *opened) checkCurrent() error {
	shards, err := o.store.Shards()
	if err != nil {
		return err
	}
	o.shards = make(map[model.InstallID]log.Shard, len(shards))
	for _, shard := range shards {
		o.shards[shard.Install] = shard
	}
	if len(shards) != len(o.meta.cursors) || slices.ContainsFunc(o.meta.cursors, o.shardChanged) {
		return errBehind
	}
	return nil
}

func (o *opened) shardChanged(c Cursor) bool {
	shard, ok := o.shards[c.Install]
	return !ok || shard.Size != c.size || shard.ModTime.UnixNano() != c.modified
}

func (o *opened) isFarBehind() bool { return o.meta.unread(o.shards) > o.bulkBytes }

// logHasOnlyGrown reports whether every shard is as it was last read, or has lines after those.
func (o *opened) logHasOnlyGrown() bool {
	return !slices.ContainsFunc(o.meta.cursors, func(c Cursor) bool {
		shard := o.shards[c.Install]
		return o.shardChanged(c) && (shard.Size <= c.size || !shard.Holds(c.mark()))
	})
}

// catchUp checks that the lines already read are still in the log, and applies the new ones. If those are many,
// it returns errFarBehind instead, and leaves them for apply. The caller holds the store's lock.
func (o *opened) catchUp(ctx context.Context) error {
	switch err := o.checkCurrent(); {
	case err == nil && len(o.shards) > 0: // an empty store goes on, since a new projection needs its meta row
		return nil
	case err != nil && !errors.Is(err, errBehind):
		return err
	}
	known := map[model.InstallID]bool{}
	for _, c := range o.meta.cursors {
		known[c.Install] = true
		if !o.shardChanged(c) {
			continue
		}
		if err := o.checkReadPart(c); err != nil {
			return err
		}
	}
	for install := range o.shards {
		if !known[install] {
			if err := o.repairLastLine(install); err != nil {
				return err
			}
			o.meta.cursors = append(o.meta.cursors, Cursor{Install: install})
		}
	}
	slices.SortFunc(o.meta.cursors[len(known):], func(a, b Cursor) int { return cmp.Compare(a.Install, b.Install) })
	if o.isFarBehind() {
		return errFarBehind
	}
	return o.apply(ctx)
}

// apply adds the events that come after the cursors. If they are many, a failure leaves the database of no use.
func (o *opened) apply(ctx context.Context) error {
	u := &update{ctx: ctx, meta: o.meta, shards: o.shards, replay: o.replay, progress: func(int64, int64) {}}
	start, before, unread := time.Now(), o.meta.Events, o.meta.unread(o.shards)
	if !o.isFarBehind() {
		u.sink = storage.NewBatchSink(o.db)
	} else {
		tables, err := storage.NewTableSink(o.db, o.folder, search.TablePostings)
		if err != nil {
			return err
		}
		u.sink, u.progress = tables, o.progress
	}
	defer u.sink.Discard()
	err := u.run()
	slog.Debug("catching up with the log", "events", o.meta.Events-before, "bytes", unread, "took", time.Since(start), "error", err)
	return err
}

func (o *opened) repairLastLine(install model.InstallID) (err error) {
	o.shards[install], err = o.store.Mend(o.shards[install])
	return err
}

var errLogChanged = storage.Failed(errors.New("it does not match the log"))

// checkReadPart checks that a changed shard still starts with the lines already read. If it has grown, it is
// enough that the last of those is in its place. If it has changed without growing, all of it is verified.
func (o *opened) checkReadPart(c Cursor) error {
	if _, ok := o.shards[c.Install]; !ok {
		return errLogChanged
	}
	grew := o.shards[c.Install].Size > c.size
	if err := o.repairLastLine(c.Install); err != nil {
		return err
	}
	shard := o.shards[c.Install]
	if !shard.Holds(c.mark()) {
		return errLogChanged
	} else if grew {
		return nil
	}
	_, err := shard.End(log.Mark{})
	return err
}

// Counts is the size of the graph.
type Counts struct{ Events, Elements, Decisions, Branches int }

// Cursor is how far the projection has read one shard.
type Cursor struct {
	Install model.InstallID
	Events  int
	Last    model.Hash
	// Newest is the shard's last event, if it has any.
	Newest model.Serial

	size, modified int64
}

func (c Cursor) mark() log.Mark { return log.Mark{Events: c.Events, Offset: c.size, Hash: c.Last} }

// meta is the projection's totals and cursors. It is committed together with the rows that it describes.
type meta struct {
	Counts
	cursors []Cursor // in the order first seen, which is how events refer to their shards
	clock   int64
	applied int   // events in the graph, duplicate events included
	words   int64 // in all of those
}

func (m *meta) encode() storage.Row {
	r := storage.Row{}.Uint(layoutVersion).Int(m.clock).Int(m.words)
	for _, n := range []int{m.Events, m.Elements, m.Decisions, m.Branches, m.applied, len(m.cursors)} {
		r = r.Count(n)
	}
	for _, c := range m.cursors {
		r = r.Text(string(c.Install)).Count(c.Events).Text(string(c.Last)).Serial(c.Newest).Int(c.size).Int(c.modified)
	}
	return r
}

// decodeMeta reports false for no row, or one of another layout.
func decodeMeta(f storage.Fields) (*meta, bool) {
	if len(f) == 0 || f.Uint() != layoutVersion {
		return nil, false
	}
	m := &meta{clock: f.Int(), words: f.Int(), Counts: Counts{f.Count(), f.Count(), f.Count(), f.Count()}, applied: f.Count()}
	m.cursors = make([]Cursor, f.Count())
	for i := range m.cursors {
		m.cursors[i] = Cursor{model.InstallID(f.Text()), f.Count(), model.Hash(f.Text()), f.Serial(), f.Int(), f.Int()}
	}
	return m, true
}
