package tui

import (
	"errors"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"precedent/app"
	"precedent/app/answers"
	"precedent/ui/tui/view"
)

const (
	logPoll = 300 * time.Millisecond
	// tickEvery is how often the ages on screen, what other processes have synced, and the files that are shown are looked at.
	tickEvery = 5 * time.Second
	// progressEvery is how often a progress bar moves. One that has not moved for progressStale has ended.
	progressEvery = 80 * time.Millisecond
	progressStale = time.Second
)

// After implements view.Frame.
func (f *frame) After(d time.Duration, then func()) {
	f.env.Command(func() tea.Msg {
		if !f.wait(f.env.Ctx, d) {
			return nil
		}
		return view.Reply(then)
	})
}

func (f *frame) tick() {
	f.After(tickEvery, func() {
		f.syncer.Look()
		f.files.Relist()
		f.tick()
	})
}

// watchLog notices what other processes write, and that the store has gone or come back. It polls
// without waking the UI until there is such a change.
func (f *frame) watchLog(known uint64) {
	a, wasGone := f.env.App, f.gone != nil
	f.env.Command(func() tea.Msg {
		for f.wait(f.env.Ctx, logPoll) {
			_, gone := app.Open(a.Dir(), app.Options{})
			if !errors.Is(gone, app.ErrNoStore) {
				gone = nil // the views say what else is wrong
			}
			if now, err := a.Fingerprint(); (gone != nil) != wasGone || err == nil && now != known {
				return view.Reply(func() {
					f.gone = gone
					f.env.Changed()
					f.watchLog(now)
				})
			}
		}
		return nil
	})
}

// progressFeed carries the latest report of long work from any goroutine to the UI.
type progressFeed struct {
	latest atomic.Pointer[answers.Progress]
	moved  chan struct{}
}

func newProgressFeed() *progressFeed { return &progressFeed{moved: make(chan struct{}, 1)} }

func (p *progressFeed) report(progress answers.Progress) {
	p.latest.Store(&progress)
	select {
	case p.moved <- struct{}{}:
	default:
	}
}

func (f *frame) watchProgress() {
	var stale <-chan time.Time
	if f.env.Progress.Stage != "" {
		stale = time.After(progressStale)
	}
	f.env.Command(func() tea.Msg {
		if !f.wait(f.env.Ctx, progressEvery) {
			return nil
		}
		var progress answers.Progress
		select {
		case <-f.progress.moved:
			if latest := *f.progress.latest.Load(); latest.Total == 0 || latest.Done < latest.Total {
				progress = latest
			}
		case <-stale:
		case <-f.env.Ctx.Done():
			return nil
		}
		return view.Reply(func() {
			f.env.Progress = progress
			f.watchProgress()
		})
	})
}
