package git_test

import (
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"precedent/internal/slowtest"
	"precedent/model"
	"precedent/model/codes"
	"precedent/remote"
	"precedent/remote/git"
	. "precedent/remote/remotetest" //nolint:revive,staticcheck // the vocabulary of these tests
)

func newProject(t *testing.T) string {
	project := t.TempDir()
	Git(t, project, "init", "--template=")
	Git(t, project, "commit", "--allow-empty", "-m", "first")
	return project
}

// script writes a shell script, and returns its path.
func script(t *testing.T, path, body string) string {
	if runtime.GOOS == "windows" {
		t.Skip("the test uses shell scripts")
	}
	Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	Must(t, os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o777))
	return path
}

func filesIn(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	Must(t, filepath.Walk(dir, func(path string, info os.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			content, _ := os.ReadFile(path)
			files[path] = string(content)
		}
		return err
	}))
	return files
}

// exchange pushes a decision from a project, and pulls a teammate's from the repository's folder.
func exchange(t *testing.T, project, address, folder string) {
	t.Helper()
	NewMachine(t, open(t, folder)).Push("theirs")
	m := NewMachine(t, openWith(t, address, git.Options{Project: project}))
	m.Push("mine")
	m.Holds("mine", "theirs")
}

func TestProjectIsLeftAloneEvenFromOneOfItsHooks(t *testing.T) {
	global := IsolateGit(t)
	project, hooks := newProject(t), t.TempDir()
	address, folder := served(t, nil)
	Git(t, folder, "config", "core.hooksPath", os.DevNull)
	for _, dir := range []string{hooks, filepath.Join(project, ".git", "hooks")} {
		for _, name := range []string{"pre-push", "reference-transaction", "pre-auto-gc"} {
			script(t, filepath.Join(dir, name), "touch '"+project+"/hook-ran'")
		}
	}
	Git(t, project, "config", "core.hooksPath", hooks)
	Must(t, os.WriteFile(global, []byte("[core]\nhooksPath = "+hooks+"\n[push]\ngpgSign = true\npushOption = x\nfollowTags = true\n[fetch]\nprune = true\n"), 0o666))
	for name, value := range map[string]string{"GIT_DIR": ".git", "GIT_WORK_TREE": "", "GIT_INDEX_FILE": ".git/index",
		"GIT_OBJECT_DIRECTORY": ".git/objects", "GIT_COMMON_DIR": ".git", "GIT_QUARANTINE_PATH": ".git/objects"} {
		t.Setenv(name, filepath.Join(project, value))
	}
	before := filesIn(t, project)
	exchange(t, project, address, folder)
	if after := filesIn(t, project); !maps.Equal(after, before) {
		t.Errorf("the project now has %q", slices.Sorted(maps.Keys(after)))
	}
}

// needsPassword accepts only ada:made-up, in exactly one header.
func needsPassword(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
	if slices.Equal(r.Header.Values("Authorization"), []string{"Basic YWRhOm1hZGUtdXA="}) {
		return false
	}
	w.Header().Set("WWW-Authenticate", `Basic realm="team"`)
	w.WriteHeader(http.StatusUnauthorized)
	return true
}

func TestGitSignsInAsItDoesInTheProject(t *testing.T) {
	slowtest.Mark(t)
	const header = "Authorization: Basic YWRhOm1hZGUtdXA="
	for name, configure := range map[string]func(t *testing.T, project, address string){
		"a header, as a CI checkout leaves it": func(t *testing.T, project, address string) {
			Git(t, project, "config", "http."+address+".extraheader", header)
		},
		"a header in a file that only the project includes": func(t *testing.T, project, _ string) {
			included := filepath.Join(t.TempDir(), "credentials")
			Git(t, project, "config", "--file", included, "http.extraheader", header)
			Git(t, project, "config", "--global", "includeIf.gitdir:"+Git(t, project, "rev-parse", "--absolute-git-dir")+".path", included)
		},
		"a header of the user's": func(t *testing.T, project, _ string) {
			Git(t, project, "config", "--global", "http.extraheader", header)
		},
		"a header in the environment": func(t *testing.T, project, _ string) {
			Git(t, project, "config", "http.userAgent", "a setting to pass on")
			t.Setenv("GIT_CONFIG_COUNT", "1")
			t.Setenv("GIT_CONFIG_KEY_0", "http.extraheader")
			t.Setenv("GIT_CONFIG_VALUE_0", header)
		},
		"a credential helper": func(t *testing.T, project, address string) {
			Must(t, os.WriteFile(filepath.Join(project, "saved"), []byte(strings.Replace(address, "://", "://ada:made-up@", 1)+"\n"), 0o600))
			Git(t, project, "config", "credential.helper", "store --file=saved")
		},
	} {
		t.Run(name, func(t *testing.T) {
			IsolateGit(t)
			project := newProject(t)
			address, folder := served(t, needsPassword)
			configure(t, project, address)
			exchange(t, project, address, folder)
		})
	}
}

func TestSSHIsTheProjectsAndCannotPrompt(t *testing.T) {
	IsolateGit(t)
	project, folder := newProject(t), BareRepository(t, t.TempDir())
	// This stand-in for ssh fails if it could ask a question, and otherwise runs the command here.
	ssh := script(t, filepath.Join(t.TempDir(), "stand-in"), `(: </dev/tty) 2>/dev/null && exit 1
[ "$SSH_ASKPASS_REQUIRE" = force ] && ! "$SSH_ASKPASS" && [ "$1" = git@team.test ] && exec sh -c "git ${2#git-}"`)
	t.Setenv("SSH_ASKPASS", "true")
	Git(t, project, "config", "core.sshCommand", ssh)
	Git(t, project, "config", "ssh.variant", "simple")
	exchange(t, project, "git@team.test:"+folder, folder)
}

func TestNoAskpassRunsAndNoTokenIsQuoted(t *testing.T) {
	IsolateGit(t)
	project := newProject(t)
	address, _ := served(t, needsPassword)
	askpass := script(t, filepath.Join(t.TempDir(), "askpass"), "touch '"+project+"/asked'")
	t.Setenv("GIT_ASKPASS", askpass)
	t.Setenv("SSH_ASKPASS", askpass)
	Git(t, project, "config", "core.askPass", askpass)
	Git(t, project, "config", "url.http://hunter2@.insteadOf", "http://")
	err := remote.Reach(t.Context(), openWith(t, address, git.Options{Project: project}))
	if _, asked := filesIn(t, project)[project+"/asked"]; asked || model.CodeOf(err) != codes.NoCredentials || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("asked: %v; error: %v", asked, err)
	}
}

func TestServerThatForbidsTheRefsIsNamed(t *testing.T) {
	IsolateGit(t)
	folder := BareRepository(t, t.TempDir())
	script(t, filepath.Join(folder, "hooks", "pre-receive"), "exit 1")
	_, err := open(t, folder).Create(t.Context(), "segments/a/x", Content("text"))
	if model.CodeOf(err) != codes.AccessDenied || !strings.Contains(model.RefusalOf(err).Advice, "refs/precedent/") {
		t.Errorf("got %v", err)
	}
}
