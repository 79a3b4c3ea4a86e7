package app

import (
	"errors"
	"os"

	"precedent/model"
	"precedent/model/codes"
)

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
