package meaning

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"precedent/app/answers"
	"precedent/graph"
	"precedent/graph/vectors"
	"precedent/internal/bert"
	"precedent/internal/files"
	"precedent/model"
	"precedent/model/codes"
)

// errOutdated means that the model or the projection was replaced during a pass, which must then start again.
var errOutdated = errors.New("the pass is outdated")

const progressStage = "making vectors"

// Update makes the vectors that are missing, and removes those whose text has left the log. If another process is
// doing that, Update reports its progress and waits for it. It refuses a damaged model even if no vectors are missing.
func (x Index) Update(ctx context.Context, report func(answers.Progress)) error {
	if on, err := x.Model.Verify(); err != nil {
		return err
	} else if !on {
		return model.Refuse(codes.MeaningOff, "search by meaning is off")
	}
	for {
		if ran, err := x.UpdateUnlessBusy(ctx, report); ran || err != nil {
			return err
		}
		status, err := x.withCoverage(ctx, answers.Meaning{})
		if err != nil {
			return err
		}
		report(answers.Progress{Stage: progressStage, Done: int64(status.Done), Total: int64(status.Total)})
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(300 * time.Millisecond):
		}
	}
}

// UpdateUnlessBusy is Update without the wait. It goes on until the log stops changing, or meaning is turned off.
func (x Index) UpdateUnlessBusy(ctx context.Context, report func(answers.Progress)) (ran bool, err error) {
	done, err := x.Store.TryLockJob(job)
	if done == nil {
		return false, err
	}
	defer done()
	for {
		m, on := x.Model.installed()
		if !on {
			return true, nil
		}
		before, err := x.Fingerprint()
		if err != nil {
			return true, err
		}
		failure := x.pass(ctx, m, report)
		after, err := x.presentState(m)
		switch {
		case ctx.Err() != nil || err != nil:
			return true, cmp.Or(ctx.Err(), err)
		case errors.Is(failure, errOutdated) || failure == nil && after.Log != before:
			continue
		case failure != nil && x.Model.check(m, x.Model.cachedHash) != nil:
			return true, failure // it is not saved, so that it ends when the model is whole again
		case failure != nil:
			after.Problem = failure.Error()
		}
		return true, cmp.Or(failure, files.WriteJSON(x.path(stateFile), after))
	}
}

// pending is a decision that needs vectors.
type pending struct {
	serial model.Serial
	key    vectors.EventKey
}

// pass brings the vectors up to date with the log as it is at the start. It has the projection open only for a
// moment at a time, so it holds up no rebuild. It saves each batch, so little is lost if it is stopped.
func (x Index) pass(ctx context.Context, m manifest, report func(answers.Progress)) error {
	// A damaged manifest could make the store's vectors look like those of another model, which are removed.
	if err := x.Model.check(m, x.Model.cachedHash); err != nil {
		return err
	}
	if err := cmp.Or(x.makeFolder(m), files.WriteJSON(x.path(stateFile), state{Model: x.Model})); err != nil {
		return err
	}
	set, err := vectors.Load(x.path(m.vectorsFile()))
	if err != nil {
		return err
	}
	var valid map[vectors.EventKey]bool
	var missing []pending
	err = x.Graph.Read(ctx, func(r *graph.Reader) error {
		valid, missing = compare(r, set)
		return nil
	})
	if err != nil {
		return err
	}
	if err := set.Keep(valid); err != nil || len(missing) == 0 {
		return err
	}
	opened, err := x.Model.open(m, x.Model.freshHash)
	if err != nil {
		return err
	}
	defer opened.Close()
	workers := max(runtime.GOMAXPROCS(0)/2, 1) // the user needs the other cores
	total := set.Len() + len(missing)
	for batch := range slices.Chunk(missing, 4*workers) {
		report(answers.Progress{Stage: progressStage, Done: int64(set.Len()), Total: int64(total)})
		entries, err := x.embed(ctx, opened, batch, workers)
		if now, _ := x.Model.installed(); now != m {
			return errOutdated
		} else if err != nil {
			return err
		}
		// The weights are mapped into memory, so a write to their file changes the open model too.
		if err := x.Model.check(m, x.Model.cachedHash); err != nil {
			return err
		}
		if err := set.Add(entries); err != nil {
			return err
		}
	}
	return nil
}

// compare goes through the decisions that should have vectors: the live ones and then the others, each newest
// first, up to MaxDecisions. It returns those whose vectors are right, and in that order those that need new ones.
func compare(r *graph.Reader, set *vectors.Set) (valid map[vectors.EventKey]bool, missing []pending) {
	valid = map[vectors.EventKey]bool{}
	live := model.WithStanding(slices.DeleteFunc(slices.Clone(model.Standings[:]), func(s model.Standing) bool { return !s.IsLive() })...)
	others := model.Query{Conditions: []model.Condition{{Op: model.NotOp, Parts: live.Conditions}}}
	for _, q := range []model.Query{live, others} {
		room := MaxDecisions - len(valid) - len(missing)
		if room == 0 {
			break
		}
		for _, m := range r.Timeline(q, 0, room).Decisions {
			key := r.EventKey(m.Serial)
			if entry, ok := set.Get(key); ok && (!r.MayBeAmended(m.Serial) || entry.Text == vectors.HashText(&r.Event(m.Serial).Decision)) {
				valid[key] = true
			} else {
				missing = append(missing, pending{m.Serial, key})
			}
		}
	}
	return valid, missing
}

// embed reads some decisions and makes their vectors.
func (x Index) embed(ctx context.Context, opened *bert.Model, batch []pending, workers int) ([]vectors.Entry, error) {
	decisions := make([]*model.Decision, len(batch))
	err := x.Graph.Read(ctx, func(r *graph.Reader) error {
		for i, p := range batch {
			if int(p.serial) >= r.Counts().Events || r.EventKey(p.serial) != p.key {
				return errOutdated // a rebuild has given the events other serials
			}
			decisions[i] = &r.Event(p.serial).Decision
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	entries := make([]vectors.Entry, len(batch))
	var group errgroup.Group
	group.SetLimit(workers)
	for i, d := range decisions {
		group.Go(func() error {
			entries[i] = vectors.Entry{Event: batch[i].key, Text: vectors.HashText(d)}
			for _, passage := range passagesOf(d) {
				entries[i].Passages = append(entries[i].Passages, vectors.Quantize(opened.Embed(passage)))
			}
			return ctx.Err()
		})
	}
	return entries, group.Wait()
}
