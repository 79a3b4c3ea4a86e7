// Package graph owns the projection: the graph and its search index in Pebble, derived from
// the log and disposable. It catches up whenever it is opened, rebuilds itself when it is
// missing, damaged or at odds with the log, and is the same in whatever order events arrive.
package graph

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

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
	if len(shards) != len(o.meta.cursors) || slices.ContainsFunc(o.meta.cursors, o.moved) {
		return errBehind
	}
	return nil
}

func (o *opened) moved(c Cursor) bool {
	shard, ok := o.shards[c.Install]
	return !ok || shard.Size != c.size || shard.ModTime.UnixNano() != c.modified
}

func (o *opened) catchUp() error {
	if err := o.checkCurrent(); !errors.Is(err, errBehind) && (err != nil || len(o.shards) > 0) {
		return err
	}
	known := map[model.InstallID]bool{}
	for _, c := range o.meta.cursors {
		if known[c.Install] = true; !o.moved(c) {
			continue
		}
		if err := o.checkPast(c); err != nil {
			return err
		}
	}
	for install := range o.shards {
		if !known[install] {
			if err := o.mend(install); err != nil {
				return err
			}
			o.meta.cursors = append(o.meta.cursors, Cursor{Install: install})
		}
	}
	slices.SortFunc(o.meta.cursors[len(known):], func(a, b Cursor) int { return cmp.Compare(a.Install, b.Install) })

	u := &update{meta: o.meta, shards: o.shards, unindexed: o.unindexed, progress: func(int64, int64) {}}
	if o.meta.unread(o.shards) < o.bulkBytes {
		u.sink = newBatchSink(o.db)
	} else {
		tables, err := newTableSink(o.db, o.dir)
		if err != nil {
			return err
		}
		u.sink, u.progress = tables, o.progress
	}
	defer u.sink.discard()
	return u.run()
}

func (o *opened) mend(install model.InstallID) (err error) {
	o.shards[install], err = o.store.Mend(o.shards[install])
	return err
}

var errAtOdds = cacheFailed(errors.New("it is at odds with the log"))

// checkPast makes sure that a shard which has changed still starts with what was read of it.
// If it has grown, the last line read must be in its place. If it has not, something else
// happened to it, and all of it is verified.
func (o *opened) checkPast(c Cursor) error {
	if _, ok := o.shards[c.Install]; !ok {
		return errAtOdds
	}
	grew := o.shards[c.Install].Size > c.size
	if err := o.mend(c.Install); err != nil {
		return err
	}
	shard := o.shards[c.Install]
	if shard.Size < c.size {
		return errAtOdds
	}
	if c.Events == 0 {
		return nil
	}
	err := o.read(func(r *Reader) error {
		if line := r.line(r.place(c.Newest)); model.ClaimedHash(line) != c.Last || model.CheckHash(line) != nil {
			return errAtOdds
		}
		return nil
	})
	if err != nil || grew {
		return err
	}
	return verifyShard(shard)
}

func verifyShard(shard log.Shard) error {
	chain := model.Chain{Install: shard.Install}
	var header model.Header
	var buffer []byte
	for block, err := range shard.Blocks(0, func() []byte { return buffer }) {
		if err != nil {
			return err
		}
		offset := block.Offset
		for line := range bytes.Lines(block.Lines) {
			if err = header.Decode(line[:len(line)-1]); err == nil {
				err = chain.Extend(&header)
			}
			if err != nil {
				return shard.Damage(offset, err)
			}
			offset += int64(len(line))
		}
		buffer = block.Lines
	}
	return nil
}
