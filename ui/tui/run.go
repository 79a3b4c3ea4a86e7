// Package tui is the terminal UI. It owns the frame around the views: the tabs, the stack of
// pages, the order in which keys are applied, and the last two lines. Each view is a subpackage.
package tui

import (
	"context"
	"errors"
	"os/signal"
	"syscall"
	"time"

	tea "charm.land/bubbletea/v2"

	"precedent/app"
	"precedent/app/demo"
	"precedent/ui/tui/syncing"
)

// Run opens the UI on the store in dir or, if there is none, on the screen that offers to make one.
func Run(ctx context.Context, dir string, o app.Options) error {
	f, err := run(ctx, config{dir: dir, options: o, pace: syncing.Pace{Next: app.NextPoll}, wait: sleep})
	switch {
	case f == nil:
		return err
	case f.wantsDemo:
		return RunDemo(ctx)
	case f.env.App == nil:
		return err
	}
	if state, stateErr := f.env.App.SyncState(); stateErr == nil && state.Unpushed > 0 {
		err = errors.Join(err, f.env.App.StartAutoSync())
	}
	return err
}

// RunDemo opens the UI on a sample team, whose members go on recording. Nothing of it is kept.
func RunDemo(ctx context.Context) (err error) {
	ctx, stop := untilSignal(ctx)
	defer stop()
	team, err := demo.Start(ctx, time.Now)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, team.Close()) }()
	team.KeepWorking(ctx)
	_, err = run(ctx, config{
		dir: team.Dir(), options: app.Options{Actor: demo.You}, sample: true,
		pace: syncing.Pace{Next: func(int) time.Duration { return 3 * time.Second }, Always: true}, wait: sleep,
	})
	return err
}

// untilSignal also ends when the terminal is closed, so that there is time to clean up.
func untilSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
}

// stopTimeout bounds the wait for background work at the end. All of it is safe to cut short.
const stopTimeout = 2 * time.Second

func run(ctx context.Context, c config) (*frame, error) {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP)
	defer stop()
	f, err := newFrame(ctx, c)
	if err != nil {
		return nil, err
	}
	_, err = tea.NewProgram(f, tea.WithContext(ctx), tea.WithFPS(120)).Run()
	if errors.Is(err, tea.ErrInterrupted) || ctx.Err() != nil {
		err = nil
	}
	stop()
	stopped := make(chan struct{})
	go func() {
		f.env.Stop()
		close(stopped)
	}()
	select {
	case <-stopped:
	case <-time.After(stopTimeout):
	}
	return f, errors.Join(err, f.env.FlushDrafts())
}

func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
