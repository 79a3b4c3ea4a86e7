package app

import (
	"context"
	"fmt"

	"precedent/app/answers"
	"precedent/graph"
)

// Doctor checks hashes, chains and seals, the projection against a fresh replay, and the log against
// the bucket, after mending what it can if repair. It also checks the model, if meaning is on. It returns an error only
// if it could not look.
func (a *App) Doctor(ctx context.Context, repair bool) (answers.Diagnosis, error) {
	d := answers.Diagnosis{Root: a.Dir(), Checks: []answers.Check{}, Repaired: []string{}, Problems: []answers.Problem{}}
	me, err := a.store.Identity()
	if err != nil {
		return d, err
	}
	d.Install = me.Install
	if d.Actor, err = a.Actor(ctx); err != nil {
		return d, err
	}
	url, err := a.Remote()
	if err != nil {
		return d, err
	}
	replica, done, unreachable := a.connect(ctx, url)
	defer done()
	if repair && unreachable == nil {
		repairs, err := replica.Repair(ctx)
		d.Repaired = orEmpty(repairs.Done)
		addCheck(&d, "repair", fmt.Sprintf("things mended: %d", len(repairs.Done)), addProblem(problemsOf(repairs.Lost), err))
	}
	var replayed error
	health, err := replica.Check(ctx, func() error {
		replayed = a.graph.Check(ctx)
		return replayed
	})
	if err != nil {
		return d, err
	}
	_, cannotWrite := a.store.Writer()
	addCheck(&d, "identity", "this machine and user hold the install's key", addProblem(nil, cannotWrite))
	addCheck(&d, "log", fmt.Sprintf("events whose hashes and chains hold: %d", health.Events), problemsOf(health.Shards))
	addCheck(&d, "seals", fmt.Sprintf("signed shards of others that match their seals: %d", health.SignedShards), problemsOf(health.Seals))
	if err := a.checkProjection(ctx, &d, replayed, repair, len(health.Shards) == 0); err != nil {
		return d, err
	}
	archived, err := a.store.Archived()
	addCheck(&d, "set aside", fmt.Sprintf("no decision is stranded; files kept in the aside folder: %d", len(archived)), problemsOf(health.Stranded))
	if url != "" {
		addCheck(&d, "remote", fmt.Sprintf("segments in %s that agree with the log: %d", url, health.Segments), addProblem(problemsOf(health.Bucket), unreachable))
	}
	if repair && url != "" && len(d.Problems) == 0 {
		_, _ = a.Sync(ctx) // so that the state no longer shows what has been mended; it keeps its own outcome
	}
	if on, damage := a.options.ModelDir.Verify(); on {
		addCheck(&d, "model", "the model for search by meaning has the hash that it was installed with", addProblem(nil, damage))
	}
	return d, err
}

// checkProjection reports err, the outcome of the replay.
func (a *App) checkProjection(ctx context.Context, d *answers.Diagnosis, err error, repair, logIsSound bool) error {
	if !logIsSound {
		d.Checks = append(d.Checks, answers.Check{Name: "projection", OK: false, Detail: "not checked, since the log is damaged"})
		return nil
	}
	if err != nil && repair {
		if err = a.graph.Rebuild(ctx); err == nil {
			d.Repaired = append(d.Repaired, "rebuilt the projection")
		}
	}
	addCheck(d, "projection", "it equals a fresh replay of the log", addProblem(nil, err))
	if err != nil {
		return nil //nolint:nilerr // it is among the problems
	}
	return a.graph.Read(ctx, func(r *graph.Reader) error {
		c := r.Counts()
		d.Events, d.Elements, d.Decisions, d.Conflicts = c.Events, c.Elements, c.Decisions, c.Branches
		return nil
	})
}

// addCheck records one check, with what to say if it passed.
func addCheck(d *answers.Diagnosis, name, passed string, problems []answers.Problem) {
	check := answers.Check{Name: name, OK: len(problems) == 0, Detail: passed}
	if !check.OK {
		check.Detail = errorOf(problems).Error()
	}
	d.Checks, d.Problems = append(d.Checks, check), append(d.Problems, problems...)
}

// Rotate gives the store a fresh identity, and records its unpushed and stranded decisions again under that.
func (a *App) Rotate(ctx context.Context) (answers.Rotation, error) {
	url, err := a.Remote()
	if err != nil {
		return answers.Rotation{}, err
	}
	replica, done, _ := a.connect(ctx, url) // it does without a remote that it cannot reach
	defer done()
	rotation, err := replica.Rotate(ctx)
	if err == nil {
		_, _ = a.Sync(ctx) // to push, and to catch the projection up; it keeps its own outcome
	}
	return answers.Rotation{Old: rotation.Old, Install: rotation.New, Rerecorded: rotation.Rerecorded}, err
}
