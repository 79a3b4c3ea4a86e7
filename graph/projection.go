// Package graph owns the projection: the graph and its search index in Pebble, derived from
// the log and disposable. It catches up whenever it is opened, rebuilds itself when it is
// missing, damaged or at odds with the log, and is the same in whatever order events arrive.
package graph

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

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

// Read runs fn on the graph, beside any other readers. If the projection proves damaged,
// it is rebuilt and fn runs again.
func (p *Projection) Read(fn func(*Reader) error) error {
	return AgainIfRebuilt(func() error { return p.ReadOnce(fn) })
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
func (p *Projection) ReadOnce(fn func(*Reader) error) error {
	return p.shared(func(o *opened) error { return o.read(fn) })
}

func (p *Projection) shared(fn func(*opened) error) error {
	ran := false
	once := func(o *opened) error {
		if ran {
			return ErrRebuilt
		}
		ran = true
		return fn(o)
	}
	unlock, err := p.store.RLock()
	if err != nil {
		return err
	}
	err = p.withOpen(true, once)
	unlock()
	if errors.Is(err, errBehind) {
		return p.exclusively(false, once)
	} else if curable(err) || !ran && errors.As(err, new(cacheError)) {
		return p.exclusively(ran, once) // a failure to open may be another process's to mend
	}
	return err
}

// Append gives plan the graph, with no other writer or reader at work, and appends the lines
// that it returns to this install's shard. They are durable exactly if there is no error.
func (p *Projection) Append(plan func(*Reader) ([]byte, error)) error {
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
func (p *Projection) Rebuild() error {
	return p.exclusively(true, func(*opened) error { return nil })
}

// exclusively runs fn on the projection, caught up, and once more on a rebuilt one if that fails it.
func (p *Projection) exclusively(rebuild bool, fn func(*opened) error) error {
	unlock, err := p.store.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	if !rebuild {
		err = p.withOpen(false, fn)
	}
	if rebuild || curable(err) {
		if err = p.discard(); err == nil {
			err = p.withOpen(false, fn)
		}
	}
	if errors.As(err, new(cacheError)) {
		return model.WithHint(fmt.Errorf("cannot build the index in %s: %w", p.dir, err),
			"check the disk's free space and the folder's permissions; no decision is lost, since the index is made from the log")
	}
	return err
}

// discard moves the folder away first, so that a crash cannot leave half of it in use.
func (p *Projection) discard() error {
	old := p.dir + ".old"
	if err := os.RemoveAll(old); err != nil {
		return cacheFailed(err)
	}
	if err := os.Rename(p.dir, old); err != nil && !errors.Is(err, os.ErrNotExist) {
		return cacheFailed(err)
	}
	return cacheFailed(os.RemoveAll(old))
}

// opened is the projection while a lock is held.
type opened struct {
	*Projection
	db     *database
	meta   *meta
	shards map[model.InstallID]log.Shard
}

func (p *Projection) withOpen(readOnly bool, fn func(*opened) error) (err error) {
	_, statErr := os.Stat(p.dir)
	o := &opened{Projection: p, meta: &meta{}}
	if o.db, err = openDatabase(p.dir, readOnly); err != nil {
		return err
	}
	if statErr == nil {
		err = o.loadMeta()
	}
	if err == nil && readOnly {
		err = o.checkCurrent()
	} else if err == nil {
		err = o.catchUp()
	}
	if err == nil {
		err = fn(o)
	}
	_ = o.db.await(o.db.Close) // every commit has been flushed, and a failed compaction loses nothing
	return err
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
