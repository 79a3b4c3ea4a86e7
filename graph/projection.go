// Package graph owns the projection: the graph and its search index in Pebble, derived from
// the log and disposable. It catches up whenever it is opened, rebuilds itself when it is
// missing, damaged or at odds with the log, and is the same in whatever order events arrive.
package graph

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"

	"precedent/log"
	"precedent/model"
)

// Projection is the graph of one store. It holds nothing open between calls.
type Projection struct {
	store    *log.Store
	dir      string
	progress func(done, total int64)
	// bulkBytes is the size of new events from which sorted tables beat a batch.
	bulkBytes int64
	// unindexed is set for a replay that will not be searched.
	unindexed bool
}

// New returns the projection of a store. progress hears, in bytes, about a large catch-up.
func New(store *log.Store, progress func(done, total int64)) *Projection {
	return &Projection{store: store, dir: filepath.Join(store.Dir(), "graph"), progress: progress, bulkBytes: 512 << 10}
}

// ErrRebuilt means that the projection proved damaged in the middle of a ReadOnce. It is sound again.
var ErrRebuilt = model.WithHint(errors.New("the index was damaged and has been rebuilt"), "run the command again")

// errBehind means that a reader must let the projection catch up first.
var errBehind = errors.New("the projection is behind the log")

// Read runs fn on the graph as it is now. It holds up no other reader or writer, however long it
// takes, but a rebuild waits for it. If the projection proves damaged, it is rebuilt and fn runs again.
func (p *Projection) Read(ctx context.Context, fn func(*Reader) error) error {
	return AgainIfRebuilt(func() error { return p.ReadOnce(ctx, fn) })
}

// AgainIfRebuilt runs work, and once more if it ends in ErrRebuilt.
func AgainIfRebuilt(work func() error) error {
	err := work()
	if errors.Is(err, ErrRebuilt) {
		return work()
	}
	return err
}

// ReadOnce is Read for a function that cannot run twice.
func (p *Projection) ReadOnce(ctx context.Context, fn func(*Reader) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return p.pinned(func(o *opened) error { return o.read(fn) })
}

// pinned runs fn on the projection, caught up, with no lock held but a pin.
func (p *Projection) pinned(fn func(*opened) error) error {
	o, err := p.pin(false)
	if errors.Is(err, errBehind) || errors.As(err, new(cacheError)) {
		o, err = p.pin(true)
	}
	if err != nil {
		return p.explain(err)
	}
	err = fn(o)
	o.close()
	if curable(err) {
		return cmp.Or(p.exclusively(true, idle), ErrRebuilt)
	}
	return err
}

// pin opens the projection to read. It ends in errBehind unless that is current, or it may update it.
func (p *Projection) pin(update bool) (*opened, error) {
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
		if err := p.updated(false, idle); err != nil {
			return nil, err
		}
	}
	o, err := p.open(reading)
	if err != nil {
		return nil, err
	}
	if err = o.checkCurrent(); err == nil || update && errors.Is(err, errBehind) { // a stray touch of a shard can wait
		o.unpin, err = p.store.Pin()
	}
	if err != nil {
		o.close()
	}
	return o, err
}

// Append gives plan the graph, with no other writer or reader at work, and appends the lines
// that it returns to this install's shard. They are durable exactly if there is no error.
func (p *Projection) Append(ctx context.Context, plan func(*Reader) ([]byte, error)) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	appended := false
	err := p.exclusively(false, func(o *opened) error {
		if appended { // and the projection has been rebuilt since
			return nil
		}
		var lines []byte
		err := o.read(func(r *Reader) (err error) {
			lines, err = plan(r)
			return err
		})
		if err != nil || len(lines) == 0 {
			return err
		}
		if err := p.store.Append(lines); err != nil {
			return err
		}
		appended = true
		return o.catchUp()
	})
	if appended {
		return nil // if the projection could not follow, the next command catches up or says why
	}
	return err
}

// Rebuild throws the projection away and makes it again from the log.
func (p *Projection) Rebuild(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return p.exclusively(true, idle)
}

func idle(*opened) error { return nil }

func (p *Projection) exclusively(rebuild bool, fn func(*opened) error) error {
	return p.explain(p.store.Locked(func() error { return p.updated(rebuild, fn) }))
}

// updated runs fn on the projection, caught up, and once more on a rebuilt one if that fails it.
// The caller holds the store's lock.
func (p *Projection) updated(rebuild bool, fn func(*opened) error) (err error) {
	attempt := func() error {
		mode := writing
		if p.store.Pinned() {
			mode = writingBesideReaders
		}
		o, err := p.open(mode)
		if err != nil {
			return err
		}
		defer o.close()
		if err := o.catchUp(); err != nil {
			return err
		}
		return fn(o)
	}
	if !rebuild {
		if err = attempt(); !curable(err) {
			return err
		}
	}
	if err := p.store.AwaitReaders(); err != nil {
		return err
	}
	if err := p.discard(); err != nil {
		return err
	}
	return attempt()
}

func (p *Projection) explain(err error) error {
	if errors.As(err, new(cacheError)) {
		return model.WithHint(fmt.Errorf("cannot build the index in %s: %w", p.dir, err),
			"check the disk's free space and the folder's permissions; no decision is lost, since the index is made from the log")
	}
	return err
}

// discard moves the folder away first, so that a crash cannot leave half of it in use.
func (p *Projection) discard() error {
	old := p.dir + ".old"
	if err := robustio.RemoveAll(old); err != nil {
		return cacheFailed(err)
	}
	if err := robustio.Rename(p.dir, old); err != nil && !errors.Is(err, os.ErrNotExist) {
		return cacheFailed(err)
	}
	return cacheFailed(robustio.RemoveAll(old))
}

// opened is the projection while Pebble has it open.
type opened struct {
	*Projection
	db     *database
	meta   *meta
	shards map[model.InstallID]log.Shard
	unpin  func()
}

func (p *Projection) open(mode access) (o *opened, err error) {
	_, statErr := os.Stat(p.dir)
	o = &opened{Projection: p, meta: &meta{}}
	if o.db, err = openDatabase(p.dir, mode); err != nil || statErr != nil { // only a new folder may lack a meta row
		return o, err
	}
	if err = o.loadMeta(); err != nil {
		o.close()
	}
	return o, err
}

// close has nothing to report: every commit has been flushed, and a failed compaction loses nothing.
func (o *opened) close() {
	_ = o.db.await(o.db.Close)
	if o.unpin != nil {
		o.unpin()
	}
}

func (o *opened) loadMeta() error {
	r := newReader(o.db, nil, nil)
	m, ok := decodeMeta(r.get(key(tableMeta)))
	if err := r.close(); err != nil || !ok {
		return cmp.Or(err, cacheFailed(errors.New("it is unfinished, or of another layout")))
	}
	o.meta = m
	return nil
}

func (o *opened) read(fn func(*Reader) error) error {
	r := newReader(o.db, o.meta, o.shards)
	err := fn(r)
	return cmp.Or(r.close(), err)
}
