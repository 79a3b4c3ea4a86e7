package autosync

import (
	"context"
	"time"

	"precedent/app"
)

// Freshness is how current a store is, after Freshen.
type Freshness struct {
	// Stale says that the last sync is old, and that the one which Freshen started has not finished.
	Stale bool
	// LastGood is when a sync last succeeded. It is zero if none has.
	LastGood time.Time
}

// Freshen is for the start of a command. If the last sync is old, it starts one in the background and
// waits for it, for as long as the setting sync_wait allows. It does nothing while syncs are failing.
func Freshen(ctx context.Context, a *app.App) (Freshness, error) {
	last, lastGood := a.LastSync()
	if last != nil && (len(last.Problems) > 0 || !pullIsDue(a, last)) || !isOn(a) {
		return Freshness{}, nil
	}
	wait, err := a.Settings().SyncWait(ctx)
	if err != nil {
		return Freshness{}, err
	}
	ctx, stop := context.WithTimeout(ctx, wait)
	defer stop()
	if Start(a) != nil {
		return Freshness{}, nil //nolint:nilerr // the answer does not need a sync, and the next Start reports it
	}
	for {
		select {
		case <-ctx.Done():
			return Freshness{Stale: true, LastGood: lastGood}, nil
		case <-time.After(5 * time.Millisecond):
		}
		if now, _ := a.LastSync(); now != nil && (last == nil || !now.At.Equal(last.At)) {
			return Freshness{}, nil
		}
	}
}
