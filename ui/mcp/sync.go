package mcp

import (
	"context"
	"fmt"
	"time"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/autosync"
	"precedent/app/team"
	"precedent/model"
	"precedent/model/codes"
	"precedent/ui/text"
)

// poll syncs at once and then as often as autosync.NextPoll says, until ctx ends. A failure is kept in
// the store's sync state, and reaches the model through syncTrouble.
func (s *server) poll(ctx context.Context) {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for idle := 0; ; {
		select {
		case <-ctx.Done():
			return
		case <-s.wrote:
			if idle > 0 {
				idle = 0
				timer.Reset(autosync.NextPoll(idle))
			}
		case <-timer.C:
			if idle++; s.syncMoved(ctx) {
				idle = 0
			}
			timer.Reset(autosync.NextPoll(idle))
		}
	}
}

func (s *server) syncMoved(ctx context.Context) bool {
	w := s.current.Load()
	if w == nil {
		return false
	}
	a, err := app.Open(w.Dir, w.Options())
	if err != nil || !a.Settings().AutoSync() {
		return false
	}
	run, err := autosync.Poll(ctx, a)
	return err == nil && run.Pushed+run.Pulled > 0
}

// push sends a write on its way from a process of its own, since a client may kill this one
// the moment that it has the answer. It returns what the model should know about that.
func (s *server) push(a *app.App) (trouble string) {
	select {
	case s.wrote <- struct{}{}:
	default:
	}
	if err := autosync.Start(a); err != nil {
		return "It is recorded here, but its sync did not start. Call sync."
	}
	return syncTrouble(a)
}

// freshen waits a moment for a pull if the last sync is old. It returns a note if the pull is not done by then.
func freshen(ctx context.Context, a *app.App) (note string, err error) {
	switch state, err := autosync.Freshen(ctx, a); {
	case !state.Stale:
		return "", err
	case state.LastGood.IsZero():
		return "The first sync is still running, so this answer may lack the team's decisions. Call sync to wait for it.", nil
	default:
		return fmt.Sprintf("This answer is from the last sync, %s ago. A new one is still running: call sync to wait for it.",
			a.Now().Sub(state.LastGood).Round(time.Second)), nil
	}
}

func syncTrouble(a *app.App) string {
	state, err := a.SyncState()
	if err != nil || state.Remote == "" || state.LastSync == nil || len(state.LastSync.Problems) == 0 {
		return ""
	}
	return "The last sync failed, so this machine and the team may not have each other's latest decisions: " +
		text.Line(shorten(state.LastSync.Problems[0].Error, 300))
}

type syncAnswer struct {
	Pushed       int       `json:"pushed"`
	Pulled       int       `json:"pulled"`
	Arrived      []arrival `json:"arrived,omitempty"`
	OpenBranches int       `json:"open_branches"`
	remarks
}

type arrival struct {
	From      string `json:"from"`
	Decisions int    `json:"decisions"`
}

func syncNow(ctx context.Context, a *app.App, _ struct{}) (func(*bounds) *syncAnswer, error) {
	if err := team.Check(ctx, a.Settings()); model.CodeOf(err) == codes.NotJoined {
		return nil, err
	}
	run, err := a.Sync(ctx)
	if err != nil {
		return nil, fmt.Errorf("the sync pushed %d and pulled %d, and then failed: %w", run.Pushed, run.Pulled, err)
	}
	return func(b *bounds) *syncAnswer {
		for _, note := range some(b, "notes", run.Notes, b.text) {
			b.note(note)
		}
		if run.Remote == "" {
			b.note("This project has no remote, so decisions stay on this machine. The user can set one with `precedent join`.")
		}
		return &syncAnswer{
			Pushed: run.Pushed, Pulled: run.Pulled, OpenBranches: run.Conflicts,
			Arrived: some(b, "writers", run.Arrived, func(from answers.Arrival) arrival { return arrival{b.text(from.Actor), from.Events} }),
		}
	}, nil
}
