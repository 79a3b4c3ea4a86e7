// Package tui is the terminal UI. It owns the frame around the views: the tabs, the stack of
// pages, the order in which keys are applied, and the last two lines. Each view is a subpackage.
package tui

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	tea "charm.land/bubbletea/v2"

	"precedent/app"
	"precedent/app/autosync"
	"precedent/app/demo"
	"precedent/internal/debuglog"
	"precedent/model"
	"precedent/ui/tui/syncing"
)

// Run opens the UI on the store in dir or, if there is none, on the screen that offers to make one.
// If path is not nil, it opens on what governs that file or folder.
// It handles signals itself, and hands whatever is left unpushed to a sync in the background.
func Run(ctx context.Context, dir string, o app.Options, path *model.Place) error {
	ctx, release := catchSignals(ctx)
	defer release()
	f, err := run(ctx, config{dir: dir, options: o, path: path, pace: syncing.Pace{Next: autosync.NextPoll}}, waitPatience)
	switch {
	case f == nil:
		return err
	case f.wantsDemo:
		return RunDemo(ctx)
	case f.env.App == nil:
		return err
	}
	if state, stateErr := f.env.App.SyncState(); stateErr == nil && state.Unpushed > 0 {
		err = errors.Join(err, autosync.Start(f.env.App))
	}
	return err
}

// RunDemo opens the UI on a sample team, whose members go on recording. Nothing of it is kept.
func RunDemo(ctx context.Context) (err error) {
	ctx, release := catchSignals(ctx)
	defer release()
	starting, started := signal.NotifyContext(ctx, os.Interrupt)
	team, err := demo.Start(starting, time.Now)
	leaving := starting.Err() != nil
	if started(); err != nil && leaving {
		return nil //nolint:nilerr // the user left before it opened
	} else if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, team.Close()) }()
	team.KeepWorking(ctx)
	_, err = run(ctx, config{
		dir: team.Dir(), options: app.Options{Actor: demo.You, WorkDir: team.Checkout()}, sample: true,
		pace: syncing.Pace{Next: func(int) time.Duration { return 3 * time.Second }, Always: true},
	}, 10*time.Second) // no work may be left to write in the folder once it is removed
	return err
}

// catchSignals returns a context that ends when the terminal is closed or the process is told to.
// Until release no signal kills, not even a second one, so that there is time to clean up.
// An interrupt is left to run, which knows whether it was meant for the user's editor.
func catchSignals(ctx context.Context) (_ context.Context, release func()) {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP, syscall.SIGTERM)
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	return ctx, func() { stop(); signal.Stop(interrupts) }
}

// onInterrupt calls handle for each interrupt until ctx ends.
func onInterrupt(ctx context.Context, handle func()) {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	go func() {
		defer signal.Stop(interrupts)
		for {
			select {
			case <-interrupts:
				handle()
			case <-ctx.Done():
				return
			}
		}
	}()
}

// run shows the UI until it ends, and then gives background work some time. All of it is safe to cut short.
func run(ctx context.Context, c config, grace time.Duration) (*frame, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c.wait, c.jobControl = sleep, hasJobControl()
	debuglog.To(debugFile{c.dir})
	f, err := newFrame(ctx, c)
	if err != nil {
		return nil, err
	}
	input, release := claimTerminal()
	defer release()
	onInterrupt(ctx, func() {
		if !f.env.TerminalLent() {
			cancel()
		}
	})
	_, err = tea.NewProgram(f, tea.WithContext(ctx), tea.WithInput(input), tea.WithEnvironment(environment()),
		tea.WithFPS(120), tea.WithoutSignalHandler()).Run()
	if ctx.Err() != nil {
		err = nil
	}
	cancel()
	err = errors.Join(err, f.env.FlushDrafts())
	stopped := make(chan struct{})
	go func() {
		f.env.Pause()
		close(stopped)
	}()
	select {
	case <-stopped:
	case <-time.After(grace):
	}
	return f, err
}

// environment is the process's, as Bubble Tea must see it. NO_COLOR counts whatever it is set to,
// but Bubble Tea heeds only the values that strconv.ParseBool takes for true.
func environment() []string {
	if os.Getenv("NO_COLOR") != "" {
		return append(os.Environ(), "NO_COLOR=1")
	}
	return os.Environ()
}

func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
