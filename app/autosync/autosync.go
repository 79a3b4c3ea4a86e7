// Package autosync decides when a store syncs without being asked: in a process of its own after
// a command, or on a timer while the UI or the MCP server runs.
package autosync

import (
	"context"
	"os"
	"os/exec"
	"time"

	"precedent/app"
	"precedent/log"
)

// How long background syncs keep apart.
const (
	pushGap  = 2 * time.Second // with something to push
	retryGap = 10 * time.Second
	pullGap  = 30 * time.Second
	// listingGap bounds what looking for news can cost, since S3 charges for each listing.
	listingGap  = 2 * time.Second
	slowestPoll = 5 * time.Minute
)

// At most one background sync runs, and one more waits. Any write made while that one waits is
// pushed by it, and a write made later starts the next, so the last write of a burst is never left.
const (
	waitingTurn = "autosync-next"
	runningTurn = "autosync"
)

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

func pullIsDue(a *app.App, last *app.SyncRun) bool {
	return since(a, last) >= pullGap && affordable(a, last)
}

// isOn reports whether the store has a remote, and the user wants syncs in the background.
func isOn(a *app.App) bool {
	url, err := a.Remote()
	return err == nil && url != "" && a.Settings().AutoSync()
}

// since is the time since a run ended.
func since(a *app.App, run *app.SyncRun) time.Duration {
	return a.Now().Sub(run.At.Add(time.Duration(run.Millis) * time.Millisecond)).Abs() // the clock may have been set back
}

// affordable reports whether enough time has passed to pay for the listings of another run like the last.
func affordable(a *app.App, last *app.SyncRun) bool {
	return since(a, last) >= min(time.Duration(last.Listings)*listingGap, slowestPoll)
}

func idleRun(a *app.App) app.SyncRun {
	return app.SyncRun{At: a.Now(), Arrived: []app.Arrival{}, Problems: []app.Problem{}}
}

// Poll is App.Sync for a timer. With nothing to push, it does nothing while another look at a large
// bucket would run up the bill.
func Poll(ctx context.Context, a *app.App) (app.SyncRun, error) {
	if state, err := a.SyncState(); err == nil && state.Unpushed == 0 && state.LastSync != nil && !affordable(a, state.LastSync) {
		return idleRun(a), nil
	}
	return a.Sync(ctx)
}

// Start starts a detached `sync --auto` of this executable if one is due, and returns at once.
// It does nothing with no remote, or when the user has turned that off.
func Start(a *app.App) error {
	if !isOn(a) {
		return nil
	}
	if due, _, err := isDue(a); !due {
		return err
	}
	store, err := log.Open(a.Dir())
	if err != nil {
		return err
	}
	done, err := store.TryTurn(waitingTurn)
	if done == nil {
		return err
	}
	done()
	program, err := os.Executable()
	if err != nil {
		return err
	}
	for _, way := range waysToDetach() {
		child := exec.Command(program, "sync", "--auto", "--store", a.Dir())
		child.Dir, child.SysProcAttr = a.WorkDir(), way
		if err = child.Start(); err == nil {
			go func() { _ = child.Wait() }() // it leaves its outcome in the store
			break
		}
	}
	return err
}

// Run is the body of `sync --auto`. It syncs if that is due, after waiting its turn, and
// otherwise returns a run that did nothing.
func Run(ctx context.Context, a *app.App) (app.SyncRun, error) {
	nothing := idleRun(a)
	store, err := log.Open(a.Dir())
	if err != nil {
		return nothing, err
	}
	stopWaiting, err := store.TryTurn(waitingTurn)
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
	return a.Sync(ctx)
}

// awaitTurn waits for the background sync that is running, and then for the gap that must follow it.
func awaitTurn(ctx context.Context, a *app.App, store *log.Store) (done func(), err error) {
	if done, err = store.Turn(ctx, runningTurn); err != nil {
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
// this one included, moved nothing or failed. It stays quick for a minute, and then backs off.
func NextPoll(idleRuns int) time.Duration {
	const quick, quickRuns = 3 * time.Second, 20
	return min(quick<<min(max(idleRuns-quickRuns+1, 0)/2, 10), slowestPoll)
}
