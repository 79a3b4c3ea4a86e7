// Package graph owns the projection: everything that is derived from the log. The projection catches
// up whenever it is opened, rebuilds itself when it is missing, damaged or does not match the log, and
// is the same in whatever order events arrive. Its rows are kept by graph/storage, and its search
// index is graph/search.
package graph

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/rogpeppe/go-internal/robustio"

	"precedent/graph/storage"
	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
)

// Projection is the graph of one store. It holds nothing open between calls.
type Projection struct {
	// Now is the clock, by which a read tells which dates are in the future.
	Now func() time.Time

	store    *log.Store
	dir      string
	progress func(done, total int64)
	// bulkBytes is the size of new events from which sorted tables beat a batch.
	bulkBytes int64
	// unindexed is set for a replay that will not be searched.
	unindexed bool
}

// New returns the projection of a store. progress is called during a large catch-up, with bytes of the log.
func New(store *log.Store, progress func(done, total int64)) *Projection {
	return &Projection{Now: time.Now, store: store, dir: filepath.Join(store.Dir(), "graph"), progress: progress, bulkBytes: 512 << 10}
}

// errRebuilt means that the projection proved damaged in the middle of a readOnce. It is sound again.
var errRebuilt error = model.Refuse(codes.IndexRebuilt, "the index was damaged and has been rebuilt")

// errBehind means that a reader must let the projection catch up first.
var errBehind = errors.New("the projection is behind the log")

// Read runs fn on the graph as it is now. It does not block other readers or writers, but a rebuild waits for
// it. If the projection turns out to be damaged, it is rebuilt and fn runs again.
//
// When ctx ends, the Reader stops and Read returns the context's error. A catch-up stops too, and leaves the
// projection as it was. Only a large one that has begun to change an existing projection runs to its end.
func (p *Projection) Read(ctx context.Context, fn func(*Reader) error) error {
	return againIfRebuilt(func() error { return p.readOnce(ctx, fn) })
}

// againIfRebuilt runs work, and once more if it ends in errRebuilt.
func againIfRebuilt(work func() error) error {
	err := work()
	if errors.Is(err, errRebuilt) {
		return work()
	}
	return err
}

// readOnce is Read for a function that cannot run twice.
func (p *Projection) readOnce(ctx context.Context, fn func(*Reader) error) error {
	return p.pinned(ctx, func(o *opened) error { return o.read(ctx, fn) })
}

// pinned runs fn on the projection after catching up. It holds no lock meanwhile, only a pin, which keeps
// writers from removing the files that it reads.
func (p *Projection) pinned(ctx context.Context, fn func(*opened) error) error {
	o, err := p.pin(ctx, false)
	if errors.Is(err, errBehind) || errors.As(err, new(storage.Error)) {
		o, err = p.pin(ctx, true)
	}
	if err != nil {
		return p.asRefusal(err)
	}
	err = fn(o)
	o.close()
	if storage.RebuildMayHelp(err) {
		return cmp.Or(p.exclusively(ctx, true, doNothing), errRebuilt)
	}
	return err
}

// pin opens the projection for reading. If the projection is behind the log, it catches up first when update
// is set, and returns errBehind otherwise.
func (p *Projection) pin(ctx context.Context, update bool) (*opened, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	lock := p.store.RLock
	if update {
		lock = p.store.Lock
	}
	unlock, err := lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	if update {
		if err := p.withCaughtUp(ctx, false, doNothing); err != nil {
			return nil, err
		}
	}
	o, err := p.open(ctx, storage.Reading)
	if err != nil {
		return nil, err
	}
	if err = o.checkCurrent(); err == nil || update && errors.Is(err, errBehind) { // a shard that changed just after the catch-up can wait for the next read
		o.unpin, err = p.store.Pin()
	}
	if err != nil {
		o.close()
	}
	return o, err
}

// Append calls plan with the graph, while no other writer is at work, and appends the lines that plan returns
// to this install's shard. The lines are on disk if and only if it returns nil. Once they are in the log, the
// end of ctx no longer stops it.
func (p *Projection) Append(ctx context.Context, plan func(*Reader) ([]byte, error)) error {
	appended := false
	err := p.exclusively(ctx, false, func(o *opened) error {
		if appended { // and the projection has been rebuilt since
			return nil
		}
		var lines []byte
		err := o.read(ctx, func(r *Reader) (err error) {
			lines, err = plan(r)
			return err
		})
		if err = cmp.Or(err, ctx.Err()); err != nil || len(lines) == 0 {
			return err
		}
		if err := p.store.Append(lines); err != nil {
			return err
		}
		appended = true
		return o.catchUp(context.WithoutCancel(ctx))
	})
	if appended {
		return nil // if the projection could not follow, the next command catches up or says why
	}
	return err
}

// Rebuild makes the projection again from the log. If ctx ends first, the old one stays in use.
func (p *Projection) Rebuild(ctx context.Context) error {
	return p.exclusively(ctx, true, doNothing)
}

func doNothing(*opened) error { return nil }

func (p *Projection) exclusively(ctx context.Context, rebuild bool, fn func(*opened) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return p.asRefusal(p.store.Locked(func() error { return p.withCaughtUp(ctx, rebuild, fn) }))
}

// withCaughtUp catches up and runs fn. If that finds the projection damaged, or if rebuild is set,
// it rebuilds the projection and runs fn on the new one. The caller holds the store's lock.
func (p *Projection) withCaughtUp(ctx context.Context, rebuild bool, fn func(*opened) error) (err error) {
	attempt := func() error {
		mode := storage.Writing
		if p.store.Pinned() {
			mode = storage.WritingBesideReaders
		}
		o, err := p.open(ctx, mode)
		if err != nil {
			return err
		}
		defer o.close()
		if err := o.catchUp(ctx); err != nil {
			return err
		}
		return fn(o)
	}
	if !rebuild {
		if err = attempt(); !storage.RebuildMayHelp(err) {
			return err
		}
	}
	return p.rebuild(ctx, err, attempt)
}

// rebuild moves the projection's folder aside and calls build, which makes a new one. cause is the
// damage that was found, if any. If ctx ends first, the old folder is put back, so a cancelled
// rebuild changes nothing. The folder is moved in one step, so a crash cannot leave half of it in use.
func (p *Projection) rebuild(ctx context.Context, cause error, build func() error) error {
	if err := p.store.AwaitReaders(); err != nil {
		return err
	}
	start, old := time.Now(), p.dir+".old"
	if err := replaceFolder(old, p.dir); err != nil {
		return err
	}
	if cause != nil { // a damaged projection is not worth its room on the disk
		if err := robustio.RemoveAll(old); err != nil {
			return storage.Failed(err)
		}
	}
	err := build()
	slog.Debug("rebuilding the projection", "cause", cause, "took", time.Since(start), "error", err)
	if stopped := ctx.Err(); stopped != nil && errors.Is(err, stopped) {
		return cmp.Or(replaceFolder(p.dir, old), err)
	}
	return cmp.Or(err, storage.Failed(robustio.RemoveAll(old)))
}

// asRefusal turns a failure of the storage into an error that tells the user what to do.
func (p *Projection) asRefusal(err error) error {
	if errors.As(err, new(storage.Error)) {
		return model.Refuse(codes.CannotBuildIndex, "cannot build the index in %s: %w", p.dir, err)
	}
	return err
}

// replaceFolder removes the folder to, and moves the folder from to its place if there is one.
func replaceFolder(to, from string) error {
	if err := robustio.RemoveAll(to); err != nil {
		return storage.Failed(err)
	}
	if err := robustio.Rename(from, to); !errors.Is(err, os.ErrNotExist) {
		return storage.Failed(err)
	}
	return nil
}

// opened is the projection while Pebble has it open.
type opened struct {
	*Projection
	db     *storage.DB
	meta   *meta
	shards map[model.InstallID]log.Shard
	unpin  func()
}

func (p *Projection) open(ctx context.Context, mode storage.Mode) (o *opened, err error) {
	start := time.Now()
	defer func() {
		slog.Debug("opening the projection", "folder", p.dir, "to_write", mode != storage.Reading, "took", time.Since(start), "error", err)
	}()
	_, statErr := os.Stat(p.dir)
	o = &opened{Projection: p, meta: &meta{}}
	if o.db, err = storage.Open(p.dir, mode); err != nil || statErr != nil { // only a new folder may lack a meta row
		return o, err
	}
	if err = o.loadMeta(ctx); err != nil {
		o.close()
	}
	return o, err
}

// close ignores errors: every commit has been flushed, and a failed compaction loses nothing.
func (o *opened) close() {
	_ = o.db.Close()
	if o.unpin != nil {
		o.unpin()
	}
}

func (o *opened) loadMeta(ctx context.Context) error {
	r := newReader(o.db.NewReader(ctx), nil, nil)
	m, ok := decodeMeta(r.rows.Get(storage.Key(tableMeta)))
	if err := r.close(); err != nil || !ok {
		return cmp.Or(err, storage.Failed(errors.New("it is unfinished, or of another layout")))
	}
	o.meta = m
	return nil
}

func (o *opened) read(ctx context.Context, fn func(*Reader) error) error {
	r := newReader(o.db.NewReader(ctx), o.meta, o.shards)
	r.latestDate = o.Now().Add(model.DateSlack).Unix()
	err := fn(r)
	return cmp.Or(r.close(), err)
}
