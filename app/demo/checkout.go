package demo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"precedent/internal/git"
)

// repository is the team's git repository. Its files hold only their own names.
type repository struct {
	Files []string
	// Moved maps the old path of a folder to its new one. That move is the second commit.
	Moved map[string]string
	// GitBranch is checked out in the end, with one commit that changes the files in Changed.
	GitBranch string `yaml:"git_branch"`
	Changed   []string
}

// Checkout is the folder of the team's repository.
func (t *Team) Checkout() string { return filepath.Join(t.root, "ferry") }

// writeCheckout makes the repository. Without git the rest of the demo works, and the Files tab says what is missing.
func (t *Team) writeCheckout(ctx context.Context) (err error) {
	repo, date := t.story.Repository, t.now().Format(time.RFC3339)
	client := git.Client{Dir: t.Checkout(), Unattended: true, Env: []string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", // so that none of the user's hooks or signing keys is used
		"GIT_AUTHOR_DATE=" + date, "GIT_COMMITTER_DATE=" + date,
	}, Config: []string{"user.name=Mei", "user.email=mei@example.com", "maintenance.auto=false"}}
	hasGit := true
	run := func(args ...string) {
		if hasGit {
			_, failed := client.Run(ctx, args...)
			hasGit = failed == nil
		}
	}
	commit := func(message string, files []string, suffix string) {
		for _, file := range files {
			path := filepath.Join(t.Checkout(), filepath.FromSlash(file))
			err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(file+suffix), 0o600))
		}
		run("add", ".")
		run("commit", "--message", message)
	}
	err = os.Mkdir(t.Checkout(), 0o700)
	run("init", "--initial-branch=main")
	commit("Start", repo.Files, "")
	for from, to := range repo.Moved {
		run("mv", from, to)
	}
	commit("Rename a service", nil, "")
	run("switch", "--create", repo.GitBranch)
	commit("Allow later changes", repo.Changed, ", changed")
	return err
}
