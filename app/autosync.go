package app

import (
	"context"
	"os"
	"os/exec"
	"time"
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

// autoSyncDue says whether a background sync is called for, and how long it must first wait.
func (a *App) autoSyncDue() (due bool, wait time.Duration, err error) {
	state, err := a.SyncState()
	if err != nil || state.Remote == "" || state.LastSync == nil {
		return err == nil && state.Remote != "", 0, err
	}
	last := state.LastSync
	since := a.since(last)
	gap := pushGap
	if len(last.Problems) > 0 {
		gap = retryGap
	}
	return state.Unpushed > 0 || since >= pullGap && a.affordable(last), max(0, gap-since), nil
}

func (a *App) since(run *SyncRun) time.Duration {
	return a.options.Now().Sub(run.At.Add(time.Duration(run.Millis) * time.Millisecond)).Abs() // the clock may have been set back
}

func (a *App) affordable(last *SyncRun) bool {
	return a.since(last) >= min(time.Duration(last.Listings)*listingGap, slowestPoll)
}

func (a *App) idleRun() SyncRun {
	return SyncRun{At: a.options.Now(), Arrived: []Arrival{}, Problems: []Problem{}}
}

// Poll is Sync for a timer. With nothing to push, it does nothing while another look at a large
// bucket would run up the bill.
func (a *App) Poll(ctx context.Context) (SyncRun, error) {
	if state, err := a.SyncState(); err == nil && state.Unpushed == 0 && state.LastSync != nil && !a.affordable(state.LastSync) {
		return a.idleRun(), nil
	}
	return a.Sync(ctx)
}

// StartAutoSync starts a detached `sync --auto` of this executable if one is due, and returns at once.
// It does nothing with no remote, or when the user has turned that off.
func (a *App) StartAutoSync() error {
	if url, err := a.Remote(); err != nil || url == "" || !a.AutoSyncOn() {
		return err
	}
	if due, _, err := a.autoSyncDue(); !due {
		return err
	}
	done, err := a.store.TryTurn(waitingTurn)
	if done == nil {
		return err
	}
	done()
	program, err := os.Executable()
	if err != nil {
		return err
	}
	child := exec.Command(program, "sync", "--auto", "--store", a.Dir())
	child.SysProcAttr = detached()
	if err := child.Start(); err != nil {
		return err
	}
	go func() { _ = child.Wait() }() // it leaves its outcome in the store
	return nil
}

// AutoSync is the body of `sync --auto`. It syncs if that is due, after waiting its turn, and
// otherwise returns a run that did nothing.
func (a *App) AutoSync(ctx context.Context) (SyncRun, error) {
	nothing := a.idleRun()
	stopWaiting, err := a.store.TryTurn(waitingTurn)
	if stopWaiting == nil {
		return nothing, err
	}
	done, err := a.awaitAutoSync(ctx)
	stopWaiting()
	if err != nil {
		return nothing, err
	}
	defer done()
	// Only now, so that it sees every write that was left to the one who waits.
	if due, _, err := a.autoSyncDue(); !due {
		return nothing, err
	}
	return a.Sync(ctx)
}

func (a *App) awaitAutoSync(ctx context.Context) (done func(), err error) {
	if done, err = a.store.Turn(ctx, runningTurn); err != nil {
		return nil, err
	}
	if due, wait, _ := a.autoSyncDue(); due { // the caller asks again, and reports an error then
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
