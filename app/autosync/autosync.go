// Package autosync decides when a store syncs without being asked: in a process of its own after
// a command, or on a timer while the UI or the MCP server runs.
package autosync

import (
	"context"
	"log/slog"
	"time"

	"precedent/app"
	"precedent/app/answers"
	"precedent/internal/background"
	"precedent/log"
	"precedent/model"
)

// How long background syncs keep apart.
const (
	pushGap     = 2 * time.Second // with something to push
	retryGap    = 10 * time.Second
	pullGap     = 30 * time.Second
	slowestPoll = time.Minute
	// listingGap bounds what a lasting problem can cost, since each sync then lists the bucket and S3 charges for that.
	listingGap     = 2 * time.Second
	slowestListing = 5 * time.Minute
)

// At most one background sync runs, and one more waits. Any write made while that one waits is
// pushed by it, and a write made later starts the next, so the last write of a burst is never left.
const (
	waitingJob = "autosync-next"
	runningJob = "autosync"
)

// Jobs names the locks that a background sync holds even while it only waits.
func Jobs() []string { return []string{waitingJob, runningJob} }

// isDue says whether a background sync is called for, and how long it must first wait.
func isDue(a *app.App) (due bool, wait time.Duration, err error) {
	state, err := a.SyncState()
	if err != nil || state.Remote == "" || state.LastSync == nil {
		return err == nil && state.Remote != "", 0, err
	}
	last := state.LastSync
	elapsed := since(a, last)
	gap := pushGap
	if len(last.Problems) > 0 {
		gap = retryGap
	}
	return state.Unpushed > 0 || pullIsDue(a, last), max(0, gap-elapsed), nil
}

func pullIsDue(a *app.App, last *answers.SyncRun) bool {
	return since(a, last) >= pullGap && affordable(a, last)
}

// isOn reports whether the store has a remote, and the user wants syncs in the background.
func isOn(a *app.App) bool {
	url, err := a.Remote()
	return err == nil && url != "" && a.Settings().AutoSync()
}

// since is the time since a run ended.
func since(a *app.App, run *answers.SyncRun) time.Duration {
	return a.Now().Sub(run.At.Add(time.Duration(run.Millis) * time.Millisecond)).Abs() // the clock may have been set back
}

// affordable reports whether another run may follow the last. A poll always may. After a problem, enough time
// must have passed to pay for the listings.
func affordable(a *app.App, last *answers.SyncRun) bool {
	return len(last.Problems) == 0 || since(a, last) >= min(time.Duration(last.Listings)*listingGap, slowestListing)
}

func idleRun(a *app.App) answers.SyncRun {
	return answers.SyncRun{At: a.Now(), Arrived: []answers.Arrival{}, Problems: []answers.Problem{}}
}

// failingFor is the time that the latest syncs in a row with problems have covered.
func failingFor(recent []answers.SyncRun) (span time.Duration) {
	for _, run := range recent {
		if len(run.Problems) == 0 {
			break
		}
		span = recent[0].At.Sub(run.At).Abs()
	}
	return span
}

// packingIsDue is false while syncs are failing.
func packingIsDue(a *app.App) bool {
	last, _ := a.LastSync()
	return last != nil && len(last.Problems) == 0 && a.PackingDue()
}

// packIfDue reports no failure, since packs only save time and a member may have no right to write them.
func packIfDue(ctx context.Context, a *app.App) {
	if !packingIsDue(a) {
		return
	}
	if err := a.Pack(ctx); err != nil {
		slog.Debug("packing failed", "code", model.CodeOf(err))
	}
}

// Poll is App.Sync for a timer. It packs when there is nothing else to do. While syncs are failing it
// skips more and more of its turns.
func Poll(ctx context.Context, a *app.App) (answers.SyncRun, error) {
	if state, err := a.SyncState(); err == nil && state.LastSync != nil {
		last := state.LastSync
		if since(a, last) < min(failingFor(state.Recent)/4, slowestPoll) || state.Unpushed == 0 && !affordable(a, last) {
			return idleRun(a), nil
		}
	}
	run, err := a.Poll(ctx)
	if run.Pushed+run.Pulled == 0 {
		packIfDue(ctx, a)
	}
	return run, err
}

// Start starts a detached `sync --auto` of this executable if a sync or packing is due, and returns at once.
// It does nothing with no remote, or when the user has turned that off.
func Start(a *app.App) error {
	if !isOn(a) {
		return nil
	}
	if due, _, err := isDue(a); !due && !packingIsDue(a) {
		return err
	}
	store, err := log.Open(a.Dir())
	if err != nil {
		return err
	}
	done, err := store.TryLockJob(waitingJob)
	if done == nil {
		return err
	}
	done()
	return background.Start(a.WorkDir(), "sync", "--auto", "--store", a.Dir())
}

// Run is the body of `sync --auto`. It syncs if that is due, after waiting its turn, and
// otherwise returns a run that did nothing. It packs afterwards, when no other sync waits for it.
func Run(ctx context.Context, a *app.App) (answers.SyncRun, error) {
	defer packIfDue(ctx, a)
	nothing := idleRun(a)
	store, err := log.Open(a.Dir())
	if err != nil {
		return nothing, err
	}
	stopWaiting, err := store.TryLockJob(waitingJob)
	if stopWaiting == nil {
		return nothing, err
	}
	done, err := awaitTurn(ctx, a, store)
	stopWaiting()
	if err != nil {
		return nothing, err
	}
	defer done()
	// Only now, so that it sees every write that was left to the one who waits.
	if due, _, err := isDue(a); !due {
		return nothing, err
	}
	return a.Poll(ctx)
}

// awaitTurn waits for the background sync that is running, and then for the gap that must follow it.
func awaitTurn(ctx context.Context, a *app.App, store *log.Store) (done func(), err error) {
	if done, err = store.LockJob(ctx, runningJob); err != nil {
		return nil, err
	}
	if due, wait, _ := isDue(a); due { // the caller asks again, and reports an error then
		select {
		case <-ctx.Done():
			done()
			return nil, ctx.Err()
		case <-time.After(wait):
		}
	}
	return done, nil
}

// NextPoll is how long a long-running front end waits after a sync, given how many runs in a row,
// this one included, moved nothing or failed. It is quickest just after news, stays within seconds
// for an hour, and then slows down for the night.
func NextPoll(idleRuns int) time.Duration {
	const quick, quickRuns, steady = 3 * time.Second, 3, 8 * time.Second
	switch {
	case idleRuns < quickRuns:
		return quick
	case idleRuns < int(time.Hour/steady):
		return steady
	}
	return slowestPoll
}
