package graph

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"precedent/graph/storage"
	"precedent/log"
	"precedent/model"
)

// opened is the projection while Pebble has it open.
type opened struct {
	*Projection
	generation generation
	folder     string
	db         *storage.DB
	meta       *meta
	shards     map[model.InstallID]log.Shard
	unpin      func()
	// sharers counts those who have it open besides the one who opened it. Each calls close.
	sharers atomic.Int32
	// common is set only while it is pinned, since its rows cannot change then.
	common *common
}

// open opens a finished generation.
func (p *Projection) open(ctx context.Context, g generation, mode storage.Mode) (*opened, error) {
	if g == noGeneration {
		return nil, storage.Failed(errors.New("there is none yet"))
	}
	o, err := p.openFolder(ctx, p.folderOf(g), mode, false)
	o.generation = g
	return o, err
}

// openFolder opens the database in a folder, or makes a new one there if empty is set.
func (p *Projection) openFolder(ctx context.Context, folder string, mode storage.Mode, empty bool) (o *opened, err error) {
	start := time.Now()
	defer func() {
		slog.Debug("opening the projection", "folder", folder, "to_write", mode != storage.Reading, "took", time.Since(start), "error", err)
	}()
	o = &opened{Projection: p, folder: folder, meta: &meta{}}
	if o.db, err = storage.Open(folder, mode); err != nil || empty {
		return o, err
	}
	if err = o.loadMeta(ctx); err != nil {
		o.close()
	}
	return o, err
}

// close ignores errors: every commit has been flushed, and a failed compaction loses nothing.
func (o *opened) close() {
	if o.sharers.Add(-1) >= 0 {
		return
	}
	_ = o.db.Close()
	if o.unpin != nil {
		o.unpin()
	}
}

func (o *opened) loadMeta(ctx context.Context) error {
	r := newReader(o.db.NewReader(ctx), nil, nil)
	m, ok := decodeMeta(r.rows.Get(storage.Key(tableMeta)))
	if err := r.close(); err != nil || !ok {
		return cmp.Or(err, storage.Failed(errors.New("it is of another layout, or has lost its totals")))
	}
	o.meta = m
	return nil
}

func (o *opened) read(ctx context.Context, fn func(*Reader) error) error {
	r := newReader(o.db.NewReader(ctx), o.meta, o.shards)
	r.latestDate = o.Now().Add(model.DateSlack).Unix()
	r.common = cmp.Or(o.common, r.common)
	err := fn(r)
	return cmp.Or(r.close(), err)
}
