// Package syncing owns the UI's side of sync: when it runs, the status line, and the Sync tab.
package syncing

import (
	"context"
	"time"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/autosync"
	"precedent/app/team"
	"precedent/model"
	"precedent/model/codes"
	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

type state struct {
	answers.SyncState
	auto bool
	team team.Invitation
}

// Pace says when a Syncer runs by itself.
type Pace struct {
	// Next is how long to wait after a number of runs in a row that moved nothing.
	Next func(idleRuns int) time.Duration
	// Always overrules the autosync setting, which is about the user's own stores and not the demo's.
	Always bool
}

// Syncer runs one sync at a time: at the start, after each write, on a timer and on request.
type Syncer struct {
	env  *view.Env
	pace Pace

	state view.Query[int, state]
	// looks goes up each time that state must be read again. timers goes up with each timer that is set, and only
	// the latest timer may fire.
	looks, timers, idleRuns int
	running, paused         bool
	// cancel cuts the present run short.
	cancel context.CancelFunc
	// again says that another run must follow this one. asked says that the user asked for it and expects a
	// message.
	again, asked bool
	// failed is an error that came with no run to record it.
	failed error
}

// NewSyncer returns a Syncer that has not started.
func NewSyncer(env *view.Env, pace Pace) *Syncer {
	s := &Syncer{env: env, pace: pace}
	s.state.Hold = view.HoldNone
	return s
}

// Load keeps the state current.
func (s *Syncer) Load() {
	s.state.Want(s.env.Tasks, s.looks, func(ctx context.Context) (state, error) {
		now, err := s.env.App.SyncState()
		return state{now, s.automatic(), team.PendingInvitation(ctx, s.env.App.Settings())}, err
	})
}

// automatic reports whether syncs may start by themselves. It reads the settings, so call it in the background.
func (s *Syncer) automatic() bool { return s.pace.Always || s.env.App.Settings().AutoSync() }

// Look reads the state again, which another process may have changed.
func (s *Syncer) Look() { s.looks++ }

// Soon syncs, unless the user has turned syncing in the background off.
func (s *Syncer) Soon() {
	s.idleRuns = 0
	s.start()
}

// attentive is the longest wait between syncs while there is something to push, or the user is pressing keys.
const attentive = 20 * time.Second

// Wake syncs if polling has slowed down while the user was away.
func (s *Syncer) Wake() {
	if s.pace.Next(s.idleRuns) > attentive {
		s.Soon()
	}
}

// Now syncs because the user asked, and says how it went.
func (s *Syncer) Now() {
	s.asked = true
	s.Soon()
}

func (s *Syncer) start() {
	if s.again = s.running || s.paused; s.again {
		return
	}
	a, asked := s.env.App, s.asked
	s.running, s.asked = true, false
	s.timers++
	ctx, cancel := context.WithCancel(s.env.Ctx)
	s.cancel = cancel
	view.Run(s.env.Tasks, func() (answers.SyncRun, error) {
		switch {
		case asked:
			return a.Sync(ctx)
		case s.automatic():
			return autosync.Poll(ctx, a)
		}
		return answers.SyncRun{}, nil
	}, func(run answers.SyncRun, err error) {
		defer cancel()
		if s.running = false; err != nil && ctx.Err() != nil && s.env.Ctx.Err() == nil {
			s.asked = s.asked || asked
			s.start()
			return
		}
		s.finished(run, err, asked)
	})
}

// Pause cuts a sync short, if one is running, and starts no other until Resume.
func (s *Syncer) Pause() {
	if s.paused = true; s.running {
		s.cancel()
	}
}

// Resume starts the sync that a Pause has put off, if any.
func (s *Syncer) Resume() {
	if s.paused = false; s.again {
		s.start()
	}
}

func (s *Syncer) finished(run answers.SyncRun, err error, asked bool) {
	s.failed = nil
	if s.Look(); len(run.Problems) == 0 {
		s.failed = err
	}
	if s.idleRuns++; run.Pushed+run.Pulled > 0 && err == nil {
		s.idleRuns = 0
	}
	if run.Pulled > 0 {
		s.env.Changed()
	}
	switch {
	case asked && err != nil:
		s.env.Fail(err)
	case run.Pulled > 0:
		s.env.Say(arrivals(run))
	case asked && run.Remote == "":
		s.env.Say("This store has no remote: " + keys.For(keys.SetRemote) + " in the Sync tab sets one")
	case asked:
		s.env.Say("Synced: " + moved(run))
	}
	if s.again {
		s.start()
		return
	}
	timer, wait := s.timers, s.pace.Next(s.idleRuns)
	if s.state.Value.Unpushed > 0 {
		wait = min(wait, attentive)
	}
	s.env.After(wait, func() {
		if timer == s.timers {
			s.start()
		}
	})
}

func arrivals(run answers.SyncRun) string {
	from := text.Count(len(run.Arrived), "writer")
	if len(run.Arrived) == 1 {
		from = run.Arrived[0].Actor
	}
	return text.Count(run.Pulled, "decision") + " arrived from " + from
}

// problems is what the last sync left undone.
func (s *Syncer) problems() []answers.Problem {
	for _, err := range []error{s.state.Err, s.failed} {
		if err != nil {
			return []answers.Problem{app.ProblemOf(err)}
		}
	}
	if last := s.state.Value.LastSync; last != nil && s.state.Value.Remote != "" {
		return last.Problems
	}
	return nil
}

// health is how sync is doing, in a few words.
func (s *Syncer) health() draw.Line {
	now := &s.state.Value
	switch {
	case s.env.Progress.Stage != "":
		return draw.Accent.Text("⟳ ").Join(present.Progress(s.env.Progress, 12))
	case len(s.problems()) > 0:
		return (draw.Bad | draw.Bold).Text("✗ sync failed")
	case !s.state.OK():
		return nil
	case now.Remote == "":
		return draw.Dim.Text("○ no remote: nothing leaves this machine")
	case s.running && now.LastGood.IsZero():
		return draw.Accent.Text("⟳ syncing…")
	case s.running:
		return draw.Accent.Text("⟳ ").Add(draw.Dim, "synced "+text.Ago(s.env.Now(), now.LastGood))
	case now.LastGood.IsZero():
		return draw.Warn.Text("○ never synced")
	}
	return draw.Good.Text("✓ ").Add(draw.Dim, "synced "+text.Ago(s.env.Now(), now.LastGood))
}

func (s *Syncer) backlog() draw.Line {
	switch now := &s.state.Value; {
	case now.Remote == "":
		return nil
	case now.Unpushed > 0:
		return (draw.Warn | draw.Bold).Text(text.Number(now.Unpushed) + " waiting to push")
	}
	return draw.Dim.Text("nothing to push")
}

// teamLine says that the store is not the team's. why comes from team.Check.
func teamLine(why error) draw.Line {
	state, more := "! the project's settings cannot be read", "press "+keys.For(keys.ShowSync)+" to see why"
	join := "press " + keys.For(keys.ShowSync) + ", then " + keys.For(keys.SetRemote) + " to join"
	if code := model.CodeOf(why); code == codes.NotJoined {
		state, more = "! your team has a log, and it is not here", join
	} else if code == codes.RemoteChanged {
		state, more = "! your team's log has moved", join
	}
	return draw.Dotted((draw.Warn | draw.Bold).Text(state), draw.Dim.Text(more))
}

// StatusLine is the last line of the screen.
func (s *Syncer) StatusLine(branches int, sample bool) draw.Line {
	if why := s.state.Value.team.Why; why != nil {
		return teamLine(why)
	}
	if problems := s.problems(); len(problems) > 0 {
		return draw.Dotted(s.health(), s.backlog(), draw.Bad.Text(problems[0].Error))
	}
	var open, manual draw.Line
	if branches > 0 {
		open = draw.Warn.Text(text.Count(branches, "branch"))
	}
	if now := &s.state.Value; now.Remote != "" && !now.auto {
		manual = draw.Dim.Text("autosync off")
	}
	remote := s.state.Value.Remote
	if sample {
		remote = "an invented team"
	}
	return draw.Dotted(s.health(), s.backlog(), open, manual, draw.Dim.Text(remote))
}
