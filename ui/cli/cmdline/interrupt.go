package cmdline

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"precedent/model"
	"precedent/model/codes"
)

// ErrInterrupted means that a signal stopped the command.
var ErrInterrupted = errors.New("interrupted")

// cleanupTime is how long interrupted work may take to stop. Work that waits for the store's lock
// does not notice its context, and is then left to end with the process.
const cleanupTime = time.Second

// RunUntilSignal runs work with a context that a signal cancels, so that the work can clean up.
// A second signal ends the process at once. The store survives that at any point.
func RunUntilSignal(cmd *cobra.Command, work func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop)
	err := work(ctx)
	if err != nil && ctx.Err() != nil {
		return model.Refuse(codes.Interrupted, "%w", ErrInterrupted)
	}
	return err
}

// ResultUntilSignal is like RunUntilSignal, for work that returns a result.
// After a signal it waits at most cleanupTime for the work to end.
func ResultUntilSignal[T any](cmd *cobra.Command, work func(context.Context) (T, error)) (T, error) {
	type outcome struct {
		result T
		err    error
	}
	var got outcome
	err := RunUntilSignal(cmd, func(ctx context.Context) error {
		ended := make(chan outcome, 1)
		go func() {
			result, err := work(ctx)
			ended <- outcome{result, err}
		}()
		select {
		case got = <-ended:
			return got.err
		case <-ctx.Done():
		}
		select {
		case got = <-ended:
			return got.err
		case <-time.After(cleanupTime):
			return ctx.Err()
		}
	})
	return got.result, err
}
