package git

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"time"
)

// ErrSilent means that git wrote nothing for Client.Patience, and was stopped.
var ErrSilent = errors.New("git stopped making progress")

// repositoryVariables point git at one repository or a part of it. Git sets them for a hook, so a
// program that a hook started has inherited them.
var repositoryVariables = []string{
	"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_PREFIX", "GIT_INDEX_FILE", "GIT_CONFIG",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_NAMESPACE",
	"GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_REPLACE_REF_BASE",
}

// noPrompts makes git, ssh and Git Credential Manager fail where they would ask a question.
var noPrompts = []string{
	"GIT_TERMINAL_PROMPT=0",
	"GIT_ASKPASS=", // when it is set but empty, git tries neither core.askPass nor SSH_ASKPASS
	"SSH_ASKPASS=false", "SSH_ASKPASS_REQUIRE=force",
	"GCM_INTERACTIVE=never",
}

// environment returns the whole environment for git.
func (c Client) environment() []string {
	// Without optional locks, a question never gets in the way of the user's own git commands.
	env := append(os.Environ(), "GIT_OPTIONAL_LOCKS=0")
	if c.Unattended {
		env = slices.DeleteFunc(env, func(variable string) bool {
			name, _, _ := strings.Cut(variable, "=")
			return slices.Contains(repositoryVariables, strings.ToUpper(name))
		})
		env = append(env, noPrompts...)
	}
	return append(env, c.Env...)
}

// watchSilence returns a context that ends with the cause ErrSilent once nothing has been written, for
// patience, to any of the writers that watch has wrapped.
func watchSilence(ctx context.Context, patience time.Duration) (watched context.Context, watch func(io.Writer) io.Writer, stop func()) {
	watched, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(patience, func() { cancel(ErrSilent) })
	watch = func(w io.Writer) io.Writer {
		if w == nil {
			w = io.Discard
		}
		return io.MultiWriter(timerReset{timer, patience}, w)
	}
	return watched, watch, func() { timer.Stop(); cancel(nil) }
}

// timerReset is a writer that starts a timer again on each write.
type timerReset struct {
	timer *time.Timer
	after time.Duration
}

func (t timerReset) Write(p []byte) (int, error) {
	t.timer.Reset(t.after)
	return len(p), nil
}
