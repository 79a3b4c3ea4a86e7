package app

import (
	"context"
	"errors"
	"maps"
	"slices"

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

// Turned takes some decisions, each with whether the caller believes that it has ended. It returns those of which that is wrong.
func (a *App) Turned(ctx context.Context, ended map[model.DecisionID]bool) ([]answers.Decision, error) {
	if len(ended) == 0 {
		return nil, nil
	}
	return read(ctx, a, current, func(r *reading) (turned []answers.Decision, _ error) {
		for _, id := range slices.Sorted(maps.Keys(ended)) {
			if d, ok := r.Find(id); ok && ended[id] != (!r.IsLive(d.Serial) && r.Standing(&d).HasEnded()) {
				turned = append(turned, r.decisionOf(d.Serial, r.Brief(d.Serial), r.Standing(&d)))
			}
		}
		return turned, nil
	})
}

// Overview is a few lines' worth of the whole store.
type Overview struct {
	// Branches has the first open branches, and BranchCount counts them all.
	Branches    []BranchOutline
	BranchCount int
	// InForce has the newest decisions that are in force, wholly or in part, but no upkeep. InForceCount counts them all.
	InForce      []answers.Decision
	InForceCount int
}

// BranchOutline is what can be said of an open branch without comparing its sides, which takes long.
type BranchOutline struct {
	Element answers.ElementRef
	Sides   int
	// Titles are those of its two newest heads.
	Titles []string
}

// Overview lists at most so many open branches, and so many decisions in force.
func (a *App) Overview(ctx context.Context, maxBranches, maxDecisions int) (Overview, error) {
	const mostUpkeep = 200 // how many newer changes of paths it looks past
	return read(ctx, a, current, func(r *reading) (Overview, error) {
		found := r.NewestInForce(maxDecisions + mostUpkeep)
		o := Overview{BranchCount: r.Counts().Branches, InForceCount: found.Total}
		for _, m := range found.Decisions {
			if len(o.InForce) < maxDecisions && !r.isUpkeep(m.Serial, r.Brief(m.Serial)) {
				o.InForce = append(o.InForce, r.decisionWithElements(m))
			}
		}
		for id := range r.Branched() {
			if len(o.Branches) == maxBranches {
				break
			}
			o.Branches = append(o.Branches, r.outline(id))
		}
		return o, nil
	})
}

func (r *reading) outline(branched model.ElementID) BranchOutline {
	heads := r.Heads(branched)
	outline := BranchOutline{Element: r.ref(branched), Sides: len(heads)}
	for _, head := range pageOf(heads, Page{Limit: 2}) {
		outline.Titles = append(outline.Titles, r.decisionRefAt(head.Serial).Title)
	}
	return outline
}
