package app

import (
	"context"
	"errors"

	"precedent/app/answers"
	"precedent/log"
)

// ErrBusy means that a Glance would have had to wait.
var ErrBusy = log.ErrBusy

// Glance runs reads for a caller that would rather have no answer than wait for one. It returns ErrBusy if
// a writer holds the store, or if the projection needs a long catch-up or rebuild. That is left to the next command.
func Glance[T any](ctx context.Context, a *App, reads func(context.Context, *App) (T, error)) (answer T, err error) {
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	o := a.options
	o.ModelDir = ""                                         // loading the model would also be a wait
	o.Progress = func(answers.Progress) { giveUp(ErrBusy) } // only long work reports its progress
	if answer, err = reads(ctx, newApp(a.store.Impatient(), o)); errors.Is(err, context.Canceled) {
		err = context.Cause(ctx)
	}
	return answer, err
}

// OwnBytes is the size of this install's shard. It grows with all that is recorded here, and not with what
// teammates record. It takes no lock.
func (a *App) OwnBytes() (int64, error) {
	me, err := a.store.Identity()
	if err != nil {
		return 0, err
	}
	shards, err := a.store.Shards()
	for _, shard := range shards {
		if shard.Install == me.Install {
			return shard.Size, nil
		}
	}
	return 0, err
}
