package settings_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"precedent/app/settings"
	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
)

// newProject returns the settings of a new store, in a project whose file has this content.
func newProject(t *testing.T, content string) settings.Files {
	t.Helper()
	t.Setenv("PRECEDENT_HOME", t.TempDir())
	files := settings.Files{Dir: t.TempDir(), Project: t.TempDir()}
	_, err := log.Create(files.Dir)
	check(t, err)
	check(t, os.WriteFile(filepath.Join(files.Project, settings.ProjectFileName), []byte(content), 0o600))
	return files
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheProjectFileIsReadAsPeopleSaveIt(t *testing.T) {
	const clean = "remote = 'git:origin' # ours\nrepo = 'shop'\nreview = 'Agents'\nprompt = '''\nOne.\nTwo.\n'''\n[status]\n'In review' = 'proposed'\nreview = 'proposed'\n"
	want := settings.ProjectFile{Remote: "git:origin", Repo: "shop", Review: settings.ReviewAgents, Prompt: "One.\nTwo.",
		Status: map[string]string{"In review": "proposed", "review": "proposed"}}
	utf16 := "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00"
	for _, content := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), utf16} {
		got, err := newProject(t, content).ProjectFile()
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", content, err, diff)
		}
	}
}

func TestABadProjectFileIsRefusedWithoutQuotingASecret(t *testing.T) {
	for content, cause := range map[string]string{
		`remote = "git+https://ada:hunter2@example.com/shop.git"`:    "a password",
		`remote = "git+https://hunter2@example.com/shop.git"`:        "a password or a token",
		`remote = "s3://team/shop?secret=hunter2"`:                   "credentials never belong",
		`remote = "git:ada:hunter2@host"`:                            "none of them",
		"repo = 'shop'\nlogin = 'hunter2'":                           `line 2 has the unknown key "login"`,
		"\nremote = hunter2":                                         "line 2 cannot be read",
		"# ghp_hunter2" + strings.Repeat("a", 30):                    "a GitHub token",
		`reviews = "always"`:                                         `unknown key "reviews"`,
		`review = "sometimes"`:                                       `review cannot be "sometimes"`,
		`repo = "my shop"`:                                           `repo cannot be "my shop"`,
		"[status]\nDone = 'accepted'\nreview = 'always'":             "review is inside the table",
		"<<<<<<< HEAD\nrepo = 'a'\n=======\nrepo = 'b'\n>>>>>>> x\n": "line 1 cannot be read",
		"prompt = 'Caf\xe9'":                                         "not UTF-8",
		strings.Repeat("#", 200<<10):                                 "larger than 128 KiB",
	} {
		_, err := newProject(t, content).Review(t.Context())
		if model.CodeOf(err) != codes.BadProjectFile || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.60q: got %v, want %q", content, err, cause)
		}
	}
}

func TestOwnSettingsMakeReviewStricterButNeverLooser(t *testing.T) {
	for _, c := range []struct{ project, store, user, want settings.Review }{
		{"", "", "", "never"},
		{"agents", "never", "never", "agents"},
		{"agents", "always", "", "always"},
		{"agents", "never", "branches", "branches"},
		{"always", "agents", "branches", "always"},
	} {
		files := newProject(t, "review = '"+string(c.project)+"'")
		check(t, files.Set(t.Context(), settings.StoreScope, "review", string(c.store)))
		check(t, files.Set(t.Context(), settings.UserScope, "review", string(c.user)))
		if got, err := files.Review(t.Context()); err != nil || got != c.want {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
	files := newProject(t, "review = 'agents'")
	check(t, os.WriteFile(filepath.Join(files.Dir, "config.json"), []byte(`{"review": "allways"}`), 0o600))
	if _, err := files.Review(t.Context()); model.CodeOf(err) != codes.BadSetting {
		t.Errorf("a misspelt level gives %v", err)
	}
}

func TestTheProjectsRemoteIsNotInEffect(t *testing.T) {
	if url, err := newProject(t, "remote = 's3://team/shop'").Remote(); url != "" || err != nil {
		t.Errorf("got %q, %v", url, err)
	}
}

func TestSyncWaitIsATime(t *testing.T) {
	files := newProject(t, "")
	for value, want := range map[string]time.Duration{"": 500 * time.Millisecond, "0": 0, "2s": 2 * time.Second} {
		check(t, files.Set(t.Context(), settings.StoreScope, "sync_wait", value))
		if got, err := files.SyncWait(t.Context()); err != nil || got != want {
			t.Errorf("%q: got %v, %v", value, got, err)
		}
	}
	for _, value := range []string{"500", "-1s", "soon"} {
		if err := files.Set(t.Context(), settings.StoreScope, "sync_wait", value); model.CodeOf(err) != codes.BadSetting {
			t.Errorf("%q: got %v", value, err)
		}
	}
}
