package tui

import (
	"os"
	"path/filepath"
	"testing"

	"precedent/app"
)

func TestTheUIOffersTheProjectsLogUntilItIsJoined(t *testing.T) {
	team, top := newTeam(t, today), t.TempDir()
	team.join("Bo").set("Keep carts in Redis", "service:Cart", "storage=redis").sync()
	name := func(remote string) {
		if err := os.WriteFile(filepath.Join(top, ".precedent.toml"), []byte("remote = '"+remote+"'"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	open := func(store string) *session {
		return startSession(t, config{dir: store, options: app.Options{Actor: "Ada", Now: today, Project: top}}, 100, 30).finish()
	}
	name(team.remote)
	joined := filepath.Join(t.TempDir(), "store")
	open(joined).shows("Your team has a log", "Join this project's team").
		press("<enter>").shows("This project names").press("<enter>2").shows("service:Cart", "not has a log")

	open(filepath.Join(t.TempDir(), "store")).press("j<enter>").shows("your team has a log, and it is not here").
		press("5").shows("has not joined").press("e<enter>2").shows("service:Cart", "not has a log")

	moved := filepath.Join(t.TempDir(), "moved")
	name(moved)
	open(joined).shows("your team's log has moved").press("s")
	if _, err := os.Stat(moved); err == nil {
		t.Error("the new remote was used before the user joined it")
	}
}

func TestJoiningATeamLeadsWithGit(t *testing.T) {
	startSession(t, config{dir: filepath.Join(t.TempDir(), "store"), options: app.Options{Actor: "Ada", Now: today}}, 80, 24).finish().
		shows("from a git repository, a folder or S3.").press("j<enter>").shows("› git+https://host/repo,", "s3://bucket/prefix")
}
