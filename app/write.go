package app

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"sync"

	"precedent/app/answers"
	"precedent/graph"
	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
	"precedent/model/plan"
)

// No write starts a sync. The front end does, in the way that suits it.

// Ingest records a batch: all of it, durably, or none.
func (a *App) Ingest(ctx context.Context, drafts []model.Draft, o WriteOptions) (answers.Receipt, error) {
	return a.write(ctx, o, func(w *writing) ([]plan.Item, error) {
		if o.Imported {
			if err := w.skipReview("import records"); err != nil {
				return nil, err
			}
			w.writer.Origin, w.writer.Imports = model.Origin{Repo: w.writer.Origin.Repo}, true
		}
		items := make([]plan.Item, len(drafts))
		for i := range drafts {
			items[i].Draft = drafts[i]
		}
		return items, nil
	})
}

// writing is the graph while a write is being worked out on it.
type writing struct {
	*reading
	world  graph.World
	me     log.Identity
	writer plan.Writer
	// review says why what this writer records is only proposed. It is empty if it is not.
	review string
	// shown has WriteOptions.Shown by id, and is nil if that is.
	shown map[model.DecisionID]*answers.DecisionPage

	// warnings and subject are for the receipt.
	warnings []string
	subject  *subject
}

// write is the one way in: the front end calls it, package plan builds the events, the log appends them, and the graph catches up.
func (a *App) write(ctx context.Context, o WriteOptions, build func(*writing) ([]plan.Item, error)) (receipt answers.Receipt, err error) {
	log.PrepareKeys()
	var actor string
	var actorErr error
	var asking sync.WaitGroup // both may ask git
	asking.Go(func() { actor, actorErr = a.Actor(ctx) })
	origin, review, err := a.origin(ctx, o)
	asking.Wait()
	if err = cmp.Or(actorErr, err); err != nil {
		return receipt, err
	}
	work := func(r *graph.Reader, lines io.Writer) (err error) {
		defer func() { nameRefusedElement(r, err) }()
		if _, err := a.store.Writer(); err != nil {
			return err
		}
		me, err := a.store.Identity()
		if err != nil {
			return err
		}
		w := &writing{reading: newReading(r), world: graph.World{Reader: r}, me: me, review: review, shown: byID(o.Shown), writer: plan.Writer{
			Install: me.Install, Owns: me.Owns, Actor: actor, Origin: origin, Now: a.options.Now(), Last: r.Shard(me.Install).Last, Clock: r.Clock(),
		}}
		items, err := build(w)
		if err != nil {
			return err
		}
		for i := range items {
			items[i].Propose = items[i].Propose || w.review != ""
		}
		planned, err := plan.Batch(w.world, w.writer, items, o.Policy, lines)
		if err == nil {
			if !o.Imported {
				w.warnOfClosedElements(planned)
				w.warnOfOppositeLinks(planned)
			}
			receipt = w.receipt(planned)
		}
		return err
	}
	if o.DryRun {
		err = a.graph.Read(ctx, func(r *graph.Reader) error { return work(r, io.Discard) })
	} else {
		err = a.graph.Append(ctx, work)
	}
	if err != nil {
		return answers.Receipt{}, err
	}
	if len(receipt.Decisions) == 1 && !o.Imported {
		receipt.Warnings = append(receipt.Warnings, a.deadPatternWarnings(ctx, &receipt.Decisions[0])...)
	}
	receipt.DryRun = o.DryRun
	return receipt, nil
}

// nameRefusedElement adds the name to a refusal that gives an element only by its id.
func nameRefusedElement(r *graph.Reader, err error) {
	if refusal, ok := errors.AsType[*model.Refusal](err); ok && refusal.Element != "" {
		refusal.ElementName = r.Name(refusal.Element).Shown()
	}
}

// Write is a change that may be a project's first, and so may have to make its store.
type Write[T any] struct {
	// Do makes the change. dryRun is set for a dry run, and for the trial on a scratch store.
	Do     func(a *App, dryRun bool) (T, error)
	DryRun bool
	// Opened, if set, hears of the project's store before Do runs on it. Its error stops the write.
	Opened func(a *App, made bool) error
}

// In runs the write on the store in dir. Where there is none, a dry run on a scratch store comes
// first, so that a refusal leaves nothing behind. A store cannot be taken away afterwards, since
// another process may have opened it.
func (w Write[T]) In(dir string, o Options) (result T, err error) {
	a, err := Open(dir, o)
	first := errors.Is(err, ErrNoStore)
	if first {
		if result, err := w.rehearse(o); err != nil || w.DryRun {
			return result, err
		}
		a, err = Init(dir, o)
	}
	if err == nil && w.Opened != nil {
		err = w.Opened(a, first)
	}
	if err != nil {
		return result, err
	}
	return w.Do(a, w.DryRun)
}

func (w Write[T]) rehearse(o Options) (result T, err error) {
	scratch, remove, err := scratchStore(o)
	defer remove()
	switch {
	case err == nil:
		return w.Do(scratch, true)
	case w.DryRun:
		return result, err
	}
	return result, nil // a real write must not need the temporary folder
}

// scratchStore makes an empty store in a temporary folder.
func scratchStore(o Options) (a *App, remove func(), err error) {
	dir, err := os.MkdirTemp("", "precedent-dry-run-")
	if err != nil {
		return nil, func() {}, model.Refuse(codes.NoTempFolder, "%w", err).Advise("a dry run with no store needs the temporary folder: name one in TMPDIR")
	}
	a, err = Init(dir, o)
	return a, func() { _ = os.RemoveAll(dir) }, err
}
