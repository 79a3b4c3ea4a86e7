package git_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"precedent/internal/git"
)

func newRepository(t *testing.T) git.Client {
	t.Helper()
	c := git.Client{Dir: t.TempDir(), Env: []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull, "LC_ALL=C"}}
	if _, err := c.Run(t.Context(), "init"); errors.Is(err, git.ErrNotInstalled) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestInputAndOutputPassThroughGit(t *testing.T) {
	c := newRepository(t)
	var id strings.Builder
	if err := c.Pipe(t.Context(), strings.NewReader("a\x00b c\x00"), &id, "hash-object", "-w", "--stdin"); err != nil {
		t.Fatal(err)
	}
	items, err := c.List(t.Context(), "cat-file", "blob", strings.TrimSpace(id.String()))
	if err != nil || strings.Join(items, "|") != "a|b c" {
		t.Errorf("got %q, %v", items, err)
	}
}

func TestEachFailureHasItsOwnError(t *testing.T) {
	c := newRepository(t)
	_, err := c.Run(t.Context(), "cat-file", "blob", "nothing")
	if exit, ok := errors.AsType[*git.ExitError](err); !ok || exit.Status != 128 || !strings.Contains(err.Error(), "nothing") {
		t.Errorf("a failed command gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := c.Run(ctx, "status"); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled command gave %v", err)
	}
	t.Setenv("PATH", t.TempDir())
	if _, err := c.Run(t.Context(), "status"); !errors.Is(err, git.ErrNotInstalled) {
		t.Errorf("a missing git gave %v", err)
	}
}
