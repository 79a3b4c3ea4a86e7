package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"precedent/app/answers"
	"precedent/graph"
	"precedent/model"
	"precedent/remote"
	"precedent/remote/backends"
)

// RemoteJob keeps syncs and changes of the remote apart. Otherwise a sync that had read the old URL
// would push later decisions there, and note them as pushed to the new one.
const RemoteJob = "remote"

// Sync pushes and pulls, and catches the projection up. It returns an error exactly if the run has
// Problems, and the run is valid either way. With no remote it does nothing.
func (a *App) Sync(ctx context.Context) (answers.SyncRun, error) {
	return a.sync(ctx, func(replica remote.Replica) remote.Report { return replica.Sync(ctx) }, readNothing)
}

// branchesAfterSync bounds the branches that SyncAndReview lists. The run's count is of them all.
const branchesAfterSync = 50

// SyncAndReview is Sync, and also finds what needs attention in the graph that results.
func (a *App) SyncAndReview(ctx context.Context) (reviewed answers.ReviewedSync, err error) {
	sync := func(replica remote.Replica) remote.Report { return replica.Sync(ctx) }
	reviewed.SyncRun, err = a.sync(ctx, sync, func(r *reading) (err error) {
		reviewed.FutureDated = len(r.Misdated())
		reviewed.FirstBranches, err = r.firstBranches(branchesAfterSync)
		return err
	})
	return reviewed, err
}

func readNothing(*reading) error { return nil }

// Poll is Sync for the background. On S3 it makes one cheap request if nobody has announced news, and
// lists the whole bucket only now and then.
func (a *App) Poll(ctx context.Context) (answers.SyncRun, error) {
	// Only a whole sync shows whether a problem is gone, or whether a remote that was set by hand admits this store.
	if last, _ := a.LastSync(); last == nil && remote.HasSynced(a.store) || last != nil && len(last.Problems) > 0 {
		return a.Sync(ctx)
	}
	return a.sync(ctx, func(replica remote.Replica) remote.Report { return replica.Poll(ctx, a.options.Now()) }, readNothing)
}

// Pull is Sync without the push.
func (a *App) Pull(ctx context.Context) (answers.SyncRun, error) {
	return a.sync(ctx, func(replica remote.Replica) remote.Report { return replica.Pull(ctx) }, readNothing)
}

// PackingDue reports whether Pack has work to do. It needs neither the network nor the projection.
func (a *App) PackingDue() bool { return remote.Replica{Store: a.store}.PackingDue() }

// Pack writes packs to the remote, which let new members join quickly. It takes only a few shards at a
// time, so that whoever waits for it does not wait long.
func (a *App) Pack(ctx context.Context) error {
	const shardsAtATime = 3
	url, err := a.Remote()
	if err != nil || url == "" {
		return err
	}
	replica, done, err := a.connect(ctx, url)
	defer done()
	if err != nil {
		return err
	}
	return replica.Pack(ctx, shardsAtATime)
}

// sync does work on the remote, and then calls read on the graph that results.
func (a *App) sync(ctx context.Context, work func(remote.Replica) remote.Report, read func(*reading) error) (answers.SyncRun, error) {
	started := time.Now()
	run := answers.SyncRun{At: a.options.Now(), Arrived: []answers.Arrival{}}
	var report remote.Report
	done, err := a.store.LockJob(ctx, RemoteJob)
	if err == nil {
		defer done()
		run.Remote, err = a.Remote()
	}
	url := run.Remote
	exchange := func() (pulled bool) {
		if url != "" {
			report, err = a.exchange(ctx, url, work)
		}
		return len(report.Arrived) > 0
	}
	caughtUp := a.graph.ReadAfter(ctx, exchange, func(r *graph.Reader) error {
		run.Conflicts = r.Counts().Branches
		return read(newReading(r))
	})
	run.Pushed, run.Notes, run.Problems = report.Pushed, report.Notes, problemsOf(report.Problems)
	at, _ := backends.Parse(url) // exchange has reported a bad URL
	if _, billed := at.(backends.Billed); billed {
		run.Listings = report.Listings
	}
	run.Arrived, run.Pulled = arrivalsOf(report.Arrived)
	if report.Rerecorded > 0 {
		run.Notes = append(run.Notes, fmt.Sprintf("%d decisions that the remote lacked were recorded again, under this store's identity", report.Rerecorded))
	}
	run.Problems = addProblem(addProblem(run.Problems, err), caughtUp)
	run.Millis = time.Since(started).Milliseconds()
	if url != "" && !errors.Is(ctx.Err(), context.Canceled) {
		run.Problems = addProblem(run.Problems, a.keepRun(run))
	}
	return run, errorOf(run.Problems)
}

func (a *App) exchange(ctx context.Context, url string, work func(remote.Replica) remote.Report) (remote.Report, error) {
	replica, done, err := a.connect(ctx, url)
	defer done()
	if err != nil {
		return remote.Report{}, err
	}
	return work(replica), nil
}

func arrivalsOf(from []remote.Arrival) (arrivals []answers.Arrival, events int) {
	arrivals = []answers.Arrival{}
	for _, arrival := range from {
		arrivals, events = append(arrivals, answers.Arrival(arrival)), events+arrival.Events
	}
	return arrivals, events
}

func problemsOf(from []remote.Problem) []answers.Problem {
	problems := []answers.Problem{}
	for _, p := range from {
		problem := ProblemOf(p.Err)
		problem.Install, problem.Key, problem.Fix = p.Install, p.Key, p.Fix
		problems = append(problems, problem)
	}
	return problems
}

// addProblem adds err, unless it is nil or has been told.
func addProblem(problems []answers.Problem, err error) []answers.Problem {
	if err == nil || slices.ContainsFunc(problems, func(p answers.Problem) bool { return p.Error == err.Error() }) {
		return problems
	}
	return append(problems, problemsOf([]remote.Problem{remote.ProblemOf("", err)})...)
}

// errorOf is the first problem, as a refusal, and how many follow.
func errorOf(problems []answers.Problem) error {
	if len(problems) == 0 {
		return nil
	}
	if len(problems) > 1 {
		return fmt.Errorf("%w (and %d more)", problems[0].Refusal(), len(problems)-1)
	}
	return problems[0].Refusal()
}

// ProblemOf describes an error in a form that can be kept in a file.
func ProblemOf(err error) answers.Problem {
	r := model.RefusalOf(err)
	return answers.Problem{Error: err.Error(), Code: r.Code, Hint: r.Advice, Details: &r.Details}
}

const (
	// syncDir is the folder of the store in which syncs and back ends keep their files.
	syncDir  = "sync"
	runsFile = syncDir + "/runs.json"
)

// runHistory is the latest syncs with one remote, newest first.
type runHistory struct {
	Runs     []answers.SyncRun `json:"runs"`
	LastGood time.Time         `json:"last_good"`
}

func (a *App) runHistory(url string) runHistory {
	var history runHistory
	content, err := a.store.ReadFile(runsFile)
	if err != nil || json.Unmarshal(content, &history) != nil || len(history.Runs) == 0 || history.Runs[0].Remote != url {
		return runHistory{} // a history that is damaged only needs writing again
	}
	return history
}

// keepRun trims what it keeps, since every status reads it.
func (a *App) keepRun(run answers.SyncRun) error {
	const runs, arrivals, problems = 12, 30, 100
	history := a.runHistory(run.Remote)
	if len(history.Runs) > 0 {
		last := &history.Runs[0]
		last.Problems = pageOf(last.Problems, Page{Limit: 1})
	}
	if len(run.Problems) == 0 {
		history.LastGood = run.At
	}
	run.Arrived, run.Problems = pageOf(run.Arrived, Page{Limit: arrivals}), pageOf(run.Problems, Page{Limit: problems})
	history.Runs = pageOf(slices.Insert(history.Runs, 0, run), Page{Limit: runs})
	content, err := json.Marshal(history)
	if err != nil {
		return err
	}
	return a.store.WriteDisposable(runsFile, content)
}

// LastSync returns the latest sync with the present remote, or nil, and when one last succeeded.
// It is cheaper than SyncState.
func (a *App) LastSync() (last *answers.SyncRun, lastGood time.Time) {
	url, _ := a.Remote() // settings that cannot be read name no remote, which has no history
	history := a.runHistory(url)
	if len(history.Runs) == 0 {
		return nil, time.Time{}
	}
	return &history.Runs[0], history.LastGood
}

// SyncState is cheap: it needs neither the network nor the projection.
func (a *App) SyncState() (answers.SyncState, error) {
	url, err := a.Remote()
	if err != nil {
		return answers.SyncState{}, err
	}
	history := a.runHistory(url)
	state := answers.SyncState{Remote: url, LastGood: history.LastGood, Recent: history.Runs}
	if len(history.Runs) > 0 {
		state.LastSync = &history.Runs[0]
	}
	state.Unpushed, err = remote.Unpushed(a.store)
	return state, err
}
