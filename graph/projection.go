// Package graph owns the projection: everything that is derived from the log. The projection catches
// up whenever it is opened, rebuilds itself when it is missing, damaged or does not match the log, and
// is the same in whatever order events arrive. Its rows are kept by graph/storage, and its search
// index is graph/search.
package graph

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"path/filepath"
	"time"

	"precedent/graph/storage"
	"precedent/internal/spool"
	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
)

// Projection is the graph of one store. It holds nothing open between calls, unless a Keeper does.
type Projection struct {
	// Now is the clock, by which a read tells which dates are in the future.
	Now func() time.Time

	store    *log.Store
	dir      string
	progress func(done, total int64)
	// bulkBytes is the size of new events above which a catch-up is long: it makes a new generation, from sorted tables.
	bulkBytes int64
	// replay is set if the projection is only made to check another.
	replay *replay
}

// New returns the projection of a store. progress is called during a large catch-up, with bytes of the log.
func New(store *log.Store, progress func(done, total int64)) *Projection {
	return &Projection{Now: time.Now, store: store, dir: filepath.Join(store.Dir(), "graph"), progress: progress, bulkBytes: 512 << 10}
}

// errRebuilt means that the projection proved damaged in the middle of a readOnce. It is sound again.
var errRebuilt error = model.Refuse(codes.IndexRebuilt, "the index was damaged and has been rebuilt")

var (
	// errBehind means that a reader must let the projection catch up first.
	errBehind = errors.New("the projection is behind the log")
	// errFarBehind means that catching up would keep the store locked for too long, so it takes a new generation.
	errFarBehind = errors.New("the projection is far behind the log")
)

// Read runs fn on the graph. It blocks nobody. While a large pull or a long catch-up is under way elsewhere, fn
// gets the graph from before it. If the projection turns out to be damaged, it is rebuilt and fn runs again.
//
// When ctx ends, the Reader stops and Read returns the context's error. A catch-up stops too, and leaves the
// projection as it was.
func (p *Projection) Read(ctx context.Context, fn func(*Reader) error) error {
	return againIfRebuilt(func() error { return p.readOnce(ctx, fn) })
}

// pullJob is held by whoever is adding events to the log and will catch the projection up afterwards.
const pullJob = "pull"

// ReadAfter calls pull, which may add any number of events to the log, and then runs fn on a graph that has them
// all. Other readers leave a long catch-up to this call, and keep the old graph meanwhile.
func (p *Projection) ReadAfter(ctx context.Context, pull func() (added bool), fn func(*Reader) error) error {
	done, err := p.store.LockJob(ctx, pullJob)
	if err != nil {
		return err
	}
	defer done()
	if pull() { // a read would open the projection only to find it behind
		if err := p.exclusively(ctx, doNothing); err != nil {
			return err
		}
	}
	return againIfRebuilt(func() error {
		return p.pinned(ctx, mustBeCurrent, func(o *opened) error { return o.read(ctx, fn) })
	})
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
	return p.pinnedBy(ctx, keeperOf(ctx), (*opened).isBeingReplaced, func(o *opened) error { return o.read(ctx, fn) })
}

// A lagRule says whether a reader may use a projection that lacks the newest events.
type lagRule func(*opened) bool

func mustBeCurrent(*opened) bool { return false }

// isBeingReplaced reports whether the projection is far behind the log, and somebody else is at work on that. An
// empty one is not worth keeping: it would tell the reader that nothing is recorded.
func (o *opened) isBeingReplaced() bool {
	return o.meta.Events > 0 && o.isFarBehind() && (o.store.JobIsRunning(pullJob) || o.store.JobIsRunning(buildJob))
}

// pinned runs fn on the projection, after catching up unless mayLag allows otherwise. It holds no lock meanwhile,
// only a pin, which keeps writers from removing the files that it reads.
func (p *Projection) pinned(ctx context.Context, mayLag lagRule, fn func(*opened) error) error {
	return p.pinnedBy(ctx, new(Keeper), mayLag, fn)
}

// pinnedBy is pinned, on the projection that a Keeper holds if it has one.
func (p *Projection) pinnedBy(ctx context.Context, keeper *Keeper, mayLag lagRule, fn func(*opened) error) error {
	o, err := keeper.share(p, func() (*opened, error) { return p.pinCaughtUp(ctx, mayLag) })
	if err != nil {
		return err
	}
	err = fn(o)
	o.close()
	if !storage.RebuildMayHelp(err) {
		return err
	}
	keeper.Drop()
	if err = p.build(ctx, o.generation, inPlaceOfDamaged); err != nil && !errors.Is(err, errOvertaken) {
		return p.asRefusal(err)
	}
	return errRebuilt
}

// pinCaughtUp is pin, after catching up or rebuilding if that is needed.
func (p *Projection) pinCaughtUp(ctx context.Context, mayLag lagRule) (*opened, error) {
	o, err := p.pin(ctx, mayLag)
	for tries := 0; errors.Is(err, errBehind) || errors.As(err, new(storage.Error)) && tries < 3; tries++ {
		if err := p.exclusively(ctx, doNothing); err != nil {
			return nil, err
		}
		o, err = p.pin(ctx, func(*opened) bool { return true }) // what arrived just now can wait for the next read
	}
	return o, p.asRefusal(err)
}

// pin opens the projection for reading. If it is behind the log, pin returns errBehind, unless the log has only
// grown and mayLag agrees.
func (p *Projection) pin(ctx context.Context, mayLag lagRule) (*opened, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	unlock, err := p.store.RLock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	current, _ := p.generations()
	o, err := p.open(ctx, current, storage.Reading)
	if err != nil {
		return nil, err
	}
	if err = o.checkCurrent(); err == nil || errors.Is(err, errBehind) && mayLag(o) && o.logHasOnlyGrown() {
		o.unpin, err = p.store.Pin()
		o.common = new(common)
	}
	if err != nil {
		o.close()
	}
	return o, err
}

// Append calls plan with the graph, while no other writer is at work, and appends the lines that plan writes
// to this install's shard. The lines are on disk if and only if it returns nil. Once they are in the log, the
// end of ctx no longer stops it.
func (p *Projection) Append(ctx context.Context, plan func(r *Reader, lines io.Writer) error) error {
	appended := false
	err := p.exclusively(ctx, func(o *opened) error {
		if appended { // and a new generation has been built since
			return nil
		}
		lines := spool.Buffer{Dir: p.store.Dir()}
		defer lines.Close()
		buffered := bufio.NewWriter(&lines) // which keeps a failure for Flush
		err := o.read(ctx, func(r *Reader) error { return plan(r, buffered) })
		if err = cmp.Or(log.NotRecorded(buffered.Flush()), err, ctx.Err()); err != nil || lines.IsEmpty() {
			return err
		}
		if err := p.store.AppendFrom(lines.Reader()); err != nil {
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

// Rebuild makes the projection again from the log. Readers and writers use the old one until it is done, and
// go on with that if ctx ends first.
func (p *Projection) Rebuild(ctx context.Context) error {
	return p.asRefusal(p.build(ctx, anyGeneration, fromNothing))
}

func doNothing(*opened) error { return nil }

// exclusively runs fn under the store's lock, on a projection that has caught up. If the projection is far behind
// or damaged, it releases the lock, builds a new generation, and starts again.
func (p *Projection) exclusively(ctx context.Context, fn func(*opened) error) error {
	for rebuilt := false; ; {
		seen, err := p.withCaughtUp(ctx, fn)
		if errors.Is(err, errFarBehind) {
			if err = p.build(ctx, seen, fromCurrent); err == nil {
				continue
			}
		}
		if storage.RebuildMayHelp(err) && !rebuilt {
			slog.Debug("the projection must be rebuilt", "cause", err)
			if err = p.build(ctx, seen, inPlaceOfDamaged); err == nil {
				rebuilt = true
				continue
			}
		}
		if !errors.Is(err, errOvertaken) {
			return p.asRefusal(err)
		}
	}
}

// withCaughtUp takes the store's lock, catches up and runs fn. It also returns the generation that it worked on.
func (p *Projection) withCaughtUp(ctx context.Context, fn func(*opened) error) (current generation, err error) {
	if err := ctx.Err(); err != nil {
		return noGeneration, err
	}
	var unused []string
	err = p.store.Locked(func() error {
		p.giveUpKilledBuild()
		mode := storage.Writing
		if current, unused = p.generations(); p.store.Pinned() {
			mode, unused = storage.WritingBesideReaders, nil
		}
		o, err := p.open(ctx, current, mode)
		if err != nil {
			return err
		}
		defer o.close()
		if err := o.catchUp(ctx); err != nil {
			return err
		}
		return fn(o)
	})
	removeAll(unused)
	return current, err
}

// asRefusal turns a failure of the storage into an error that tells the user what to do.
func (p *Projection) asRefusal(err error) error {
	if errors.As(err, new(storage.Error)) {
		return model.Refuse(codes.CannotBuildIndex, "cannot build the index in %s: %w", p.dir, err)
	}
	return err
}
