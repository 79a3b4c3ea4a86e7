// Package git runs the user's own git, so that their settings and credentials apply.
// It is the only package that starts git.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os/exec"
	"strings"
	"time"
)

// ErrNotInstalled means that there is no git on the PATH.
var ErrNotInstalled = errors.New("git is not installed")

// ExitError means that git ran and failed.
type ExitError struct {
	// Status is git's exit status.
	Status int
	// Stderr is all that git wrote to standard error. It may quote a URL.
	Stderr string

	cause error
}

// Error is the first line that git wrote to standard error.
func (e *ExitError) Error() string {
	first, _, _ := strings.Cut(strings.TrimSpace(e.Stderr), "\n")
	return cmp.Or(strings.TrimSpace(first), "git ended with "+e.cause.Error())
}

// Client runs git in one folder. The zero value runs it in the working folder.
type Client struct {
	Dir string
	// Env holds KEY=value pairs that are added to the environment.
	Env []string
	// Config holds key=value settings that win over the user's. They are on the command line, so none may be a secret.
	Config []string
	// Unattended is for work that nobody watches. Git then never prompts, and ignores GIT_DIR and the
	// other variables by which this process's parent names a repository.
	Unattended bool
	// Patience, unless it is 0, is how long git may write nothing before it is stopped with ErrSilent.
	Patience time.Duration
}

// Run runs git and returns its standard output. args start with git's command, such as "status".
// The error is ErrNotInstalled, ErrSilent, an *ExitError, the context's error, or one from starting the process.
func (c Client) Run(ctx context.Context, args ...string) (string, error) {
	var out strings.Builder
	err := c.Pipe(ctx, nil, &out, args...)
	return out.String(), err
}

// Line is Run for an answer of one line, which it returns without the white space around it.
func (c Client) Line(ctx context.Context, args ...string) (string, error) {
	out, err := c.Run(ctx, args...)
	return strings.TrimSpace(out), err
}

// List is Run for a command with the flag -z. It returns the items that NUL bytes separate.
func (c Client) List(ctx context.Context, args ...string) ([]string, error) {
	out, err := c.Run(ctx, args...)
	if err != nil {
		return nil, err
	}
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), nil
}

// Pipe is Run for input or output of any size. Either stream may be nil.
func (c Client) Pipe(ctx context.Context, stdin io.Reader, stdout io.Writer, args ...string) error {
	var stderr bytes.Buffer
	var messages io.Writer = &stderr
	if c.Patience > 0 {
		watched, watch, stop := watchSilence(ctx, c.Patience)
		defer stop()
		ctx, stdout, messages = watched, watch(stdout), watch(messages)
	}
	options := []string{"-C", c.Dir}
	for _, setting := range c.Config {
		options = append(options, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.environment(), stdin, stdout, messages
	if c.Unattended {
		detach(cmd)
	}
	cmd.WaitDelay = time.Second // a helper that git started, such as ssh, may outlive it and hold the pipes
	start := time.Now()
	err := cmd.Run()
	// Only the first argument is logged, since a later one may be a URL with a password.
	slog.DebugContext(ctx, "git", "command", args[0], "dir", c.Dir, "status", cmd.ProcessState.ExitCode(), "took", time.Since(start))

	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return nil
	case errors.Is(context.Cause(ctx), ErrSilent):
		return ErrSilent
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return ErrNotInstalled
	case exited:
		return &ExitError{Status: exit.ExitCode(), Stderr: stderr.String(), cause: exit}
	}
	return err
}

// FirstFile returns the content of the first that exists of some files, each named as REVISION:PATH. It returns nothing
// if there is none, if git fails, or if that file has more than limit bytes.
func (c Client) FirstFile(ctx context.Context, names []string, limit int) []byte {
	out, _ := c.runOn(ctx, names, "cat-file", "--batch=%(objecttype) %(objectsize)")
	for out != "" {
		var header string
		var size int
		header, out, _ = strings.Cut(out, "\n")
		if _, err := fmt.Sscanf(header, "blob %d", &size); err == nil && size <= min(limit, len(out)) {
			return []byte(out[:size])
		} else if !strings.HasSuffix(header, " missing") {
			break
		}
	}
	return nil
}
