package project

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"precedent/internal/git"
)

// newCheckout makes an empty repository on the git branch main. run takes git's arguments with spaces between them.
func newCheckout(t *testing.T) (top string, run func(args string) string) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	checkout := git.Client{Dir: t.TempDir(), Config: []string{"user.name=ann", "user.email=ann@example.com"}}
	run = func(args string) string {
		t.Helper()
		out, err := checkout.Line(t.Context(), strings.Fields(args)...)
		if err != nil {
			t.Fatal(args, err)
		}
		return out
	}
	run("init --initial-branch=main")
	return checkout.Dir, run
}

func TestTheHeadKnowsItsGitBranchAndTheDefaultOne(t *testing.T) {
	top, run := newCheckout(t)
	for _, step := range []struct {
		git, branch, defaultBranch string
		isOff                      bool
	}{
		{"status", "main", "", false},
		{"commit --allow-empty -m first", "main", "main", false},
		{"branch -m master/old", "master/old", "", true},
		{"update-ref refs/remotes/origin/trunk HEAD", "master/old", "origin/trunk", true},
		{"switch -c main", "main", "origin/trunk", false},
		{"symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/dev", "main", "origin/trunk", false}, // which does not exist yet
		{"update-ref refs/remotes/origin/dev HEAD", "main", "origin/dev", true},
		{"switch -c dev", "dev", "origin/dev", false},
		{"branch origin/dev", "dev", "remotes/origin/dev", false},
		{"switch --detach", "", "remotes/origin/dev", true},
	} {
		run(step.git)
		h := ReadHead(t.Context(), top)
		if name := h.DefaultBranch(t.Context()); h.Branch != step.branch || name != step.defaultBranch || h.IsOffDefaultBranch() != step.isOff {
			t.Errorf("got %q, %q and %v, want %+v", h.Branch, name, h.IsOffDefaultBranch(), step)
		}
	}
}

func TestTheTreeHasNewFilesAndLacksDeletedOnes(t *testing.T) {
	top, run := newCheckout(t)
	for _, name := range []string{"kept", "deleted", "R new"} {
		if err := os.WriteFile(filepath.Join(top, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	run("add kept deleted")
	if err := os.Remove(filepath.Join(top, "deleted")); err != nil {
		t.Fatal(err)
	}
	if tree, err := ReadTree(t.Context(), top, ""); err != nil || !slices.Equal(tree.Files, []string{"R new", "kept"}) {
		t.Errorf("got %v, %v", tree, err)
	}
}

func TestManyPatternsAreFollowedAtOnce(t *testing.T) {
	top, run := newCheckout(t)
	for _, name := range []string{"cart/a.go", "cart/b.go", "ship/c.go", "lib/own.go"} {
		file := filepath.Join(top, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(name), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for _, step := range []string{"add .", "commit -m first", "mv cart bag", "mv ship/c.go lib", "commit -m second", "mv bag basket"} {
		run(step)
	}
	tree, err := ReadTree(t.Context(), top, "")
	if err != nil {
		t.Fatal(err)
	}
	moves, err := tree.Moves(t.Context())
	var dead []DeadPattern
	for _, pattern := range []string{"cart/*.go", "cart/b.go", "ship/*.go", "never/*.go"} {
		dead = append(dead, DeadPattern{Pattern: pattern})
	}
	got := map[string][]string{}
	for p, movedTo := range tree.Follow(t.Context(), dead, moves) {
		got[p.Pattern] = movedTo
	}
	want := map[string][]string{"cart/*.go": {"basket/*.go"}, "cart/b.go": {"basket/b.go"}, "ship/*.go": {"lib/c.go"}}
	if err != nil || !maps.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
}
