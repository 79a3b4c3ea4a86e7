package s3_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"precedent/app"
	"precedent/app/importing"
	"precedent/model"
	"precedent/remote/remotetest"
	"precedent/remote/s3"
)

const kgaiTeam = "../../../shared/kgai-team"

// onEachServer runs a test on the stand-in, and on a real server if one is named.
func onEachServer(t *testing.T, test func(t *testing.T, url string)) {
	t.Setenv("PRECEDENT_HOME", t.TempDir())
	t.Run("stand-in", func(t *testing.T) { test(t, "s3://team/shop?endpoint="+remotetest.FakeS3(t, nil)) })
	t.Run("real", func(t *testing.T) { test(t, s3.RealURL(t)("shop")) })
}

func join(t *testing.T, url string) *app.App {
	a, _, err := app.Join(t.Context(), filepath.Join(t.TempDir(), "store"), url, false, app.Options{Actor: "ada"})
	remotetest.Must(t, err)
	return a
}

func digestOf(t *testing.T, a *app.App) string {
	digests, err := a.Digests(t.Context())
	remotetest.Must(t, err)
	return digests.Digest
}

// kgaiAnswer is the part of kgai's answers that these tests read.
type kgaiAnswer struct {
	Digest    string
	Conflicts []struct{ Heads []model.DecisionID }
}

func decode(t *testing.T, content []byte, err error) (answer kgaiAnswer) {
	t.Helper()
	if err != nil || json.Unmarshal(content, &answer) != nil {
		t.Fatalf("%v: %s", err, content)
	}
	return answer
}

func TestJoinABucketThatKgaiWrote(t *testing.T) {
	if _, err := os.Stat(kgaiTeam); err != nil {
		t.Skip("the shared test files are not here")
	}
	expected := func(name string) kgaiAnswer {
		content, err := os.ReadFile(filepath.Join(kgaiTeam, "expected", name))
		return decode(t, content, err)
	}
	onEachServer(t, func(t *testing.T, url string) {
		location, err := s3.Parse(url)
		remotetest.Must(t, err)
		bucket, err := s3.Open(t.Context(), location, s3.Patience)
		remotetest.Must(t, err)
		defer bucket.Close()
		files := os.DirFS(filepath.Join(kgaiTeam, "bucket"))
		keys, _ := fs.Glob(files, "segments/*/*")
		for _, key := range keys {
			content, err := fs.ReadFile(files, key)
			remotetest.Must(t, err)
			remotetest.Must(t, bucket.Replace(t.Context(), key, remotetest.Content(string(content))))
		}
		a := join(t, url)
		if got, want := digestOf(t, a), expected("export.json").Digest; got != want {
			t.Errorf("the digest is %s, want %s", got, want)
		}
		branches, err := a.Branches(t.Context(), app.BranchQuery{})
		remotetest.Must(t, err)
		content, err := json.Marshal(branches)
		heads := func(answer kgaiAnswer) (all []model.DecisionID) {
			for _, branch := range answer.Conflicts {
				all = append(all, branch.Heads...)
			}
			return slices.Sorted(slices.Values(all))
		}
		if got := decode(t, content, err); len(got.Conflicts) != 3 || !slices.Equal(heads(got), heads(expected("conflicts.json"))) {
			t.Errorf("the branches are %v", got.Conflicts)
		}
	})
}

func TestShareABucketWithKgai(t *testing.T) {
	if os.Getenv("KG") == "" {
		t.Skip("KG does not name kgai")
	}
	onEachServer(t, func(t *testing.T, url string) {
		home := t.TempDir()
		place, endpoint, _ := strings.Cut(url, "?endpoint=")
		kg := func(input string, args ...string) kgaiAnswer {
			t.Helper()
			command := exec.CommandContext(t.Context(), os.Getenv("KG"), args...)
			command.Dir, command.Stdin = home, strings.NewReader(input)
			command.Env = append([]string{"AWS_REGION=us-east-1"}, os.Environ()...)
			command.Env = append(command.Env, "HOME="+home, "KGAI_HOME="+home, "KGAI_STORE="+filepath.Join(home, "store"),
				"KGAI_ACTOR=kay", "AWS_ENDPOINT_URL="+endpoint)
			content, err := command.Output()
			return decode(t, content, err)
		}
		decision := func(title string) string {
			return `{"decision":{"title":"` + title + ` <é&>","mutations":[{"op":"set_prop","element":"service:Cart","key":"k","value":"` + title + `"}]}}`
		}
		record := func(a *app.App, title string) {
			drafts, err := model.ReadDrafts(strings.NewReader(decision(title)))
			remotetest.Must(t, err)
			_, err = a.Ingest(t.Context(), drafts, app.WriteOptions{})
			remotetest.Must(t, err)
		}
		agree := func(a *app.App, events int) {
			t.Helper()
			_, err := a.Sync(t.Context())
			remotetest.Must(t, err)
			kg("", "sync")
			_, err = a.Sync(t.Context())
			remotetest.Must(t, err)
			status, err := a.Status(t.Context())
			if ours, theirs := digestOf(t, a), kg("", "export", "--canonical").Digest; err != nil || ours != theirs || status.Events != events {
				t.Fatalf("we have %d events and %s, and kgai has %s (%v)", status.Events, ours, theirs, err)
			}
		}
		a := join(t, url)
		kg("", "init")
		kg("", "remote", place)
		record(a, "ours")
		agree(a, 1)
		kg(decision("theirs"), "ingest")
		agree(a, 2)

		record(a, "rotated")
		_, err := a.Rotate(t.Context())
		remotetest.Must(t, err)
		agree(a, 3)

		kg(decision("never pushed"), "ingest")
		source, err := importing.OpenKgai(t.Context(), filepath.Join(home, "store"), model.Policy{})
		remotetest.Must(t, err)
		if adoption, err := source.Import(t.Context(), a); err != nil || adoption.Events != 1 {
			t.Fatalf("%+v: %v", adoption, err)
		}
		agree(a, 5) // kgai then pushes it too, and both count the decision once
	})
}
