package app

import (
	"context"
	"errors"

	"precedent/app/answers"
	"precedent/log"
	"precedent/model"
)

// ErrBusy means that a Glance would have had to wait.
var ErrBusy = log.ErrBusy

// Glance runs reads for a caller that would rather have no answer than wait for one. It returns ErrBusy if
// a writer holds the store, or if the projection needs a long catch-up or rebuild. That is left to the next command.
func Glance[T any](ctx context.Context, a *App, reads func(context.Context, *App) (T, error)) (answer T, err error) {
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	o := a.options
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

// Overview is a few lines' worth of the whole store.
type Overview struct {
	// Branches has a sentence about each of the first open branches, and BranchCount counts them all.
	Branches    []string
	BranchCount int
	// InForce has the newest decisions that are in force, wholly or in part, and InForceCount counts them all.
	InForce      []answers.Decision
	InForceCount int
}

// Overview lists at most so many open branches, and so many decisions in force.
func (a *App) Overview(ctx context.Context, maxBranches, maxDecisions int) (Overview, error) {
	return read(ctx, a, current, func(r *reading) (Overview, error) {
		inForce := model.WithStanding(model.InForce, model.PartlyReplaced)
		found := r.Timeline(inForce, 0, maxDecisions)
		o := Overview{BranchCount: r.Counts().Branches, InForceCount: found.Total}
		for _, m := range found.Decisions {
			o.InForce = append(o.InForce, r.decisionWithElements(m))
		}
		for id := range r.Branched() {
			if len(o.Branches) == maxBranches {
				break
			}
			o.Branches = append(o.Branches, r.warning(&answers.Element{Branches: []answers.ElementRef{r.ref(id)}}))
		}
		return o, nil
	})
}
