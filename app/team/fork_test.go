package team_test

import (
	"os/exec"
	"testing"

	"precedent/app/settings"
	"precedent/app/team"
	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
)

func TestACloneOfAForkIsNotOfferedItsOwnEmptyLog(t *testing.T) {
	t.Setenv("PRECEDENT_HOME", t.TempDir())
	s := settings.Files{Dir: t.TempDir(), Project: t.TempDir()}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	git := func(args ...string) {
		must(exec.CommandContext(t.Context(), "git", append([]string{"-C", s.Project}, args...)...).Run())
	}
	_, err := log.Create(s.Dir)
	must(err)
	git("init", "--quiet")
	git("remote", "add", "origin", "git@git.example:acme/shop.git")
	target, err := team.FromGit(t.Context(), s, team.Origin)
	must(err)
	must(team.Save(t.Context(), s, target))

	for address, isFork := range map[string]bool{
		"https://git.example/Acme/shop":            false,
		"ssh://git@work-alias:2222/acme/shop.git/": false,
		"https://git.example/org/acme/_git/shop":   false,
		"git@git.example:ada/shop.git":             true,
		"../shop":                                  true,
	} {
		git("remote", "set-url", "origin", address)
		if _, err := team.FromProject(t.Context(), s); isFork && model.CodeOf(err) != codes.ForkedOrigin || !isFork && err != nil {
			t.Errorf("%s: got %v", address, err)
		}
	}
}
