package drafts_test

import (
	"errors"
	"os"
	"reflect"
	"testing"

	"precedent/app"
	"precedent/app/drafts"
)

func draftStore(t *testing.T) drafts.Drafts {
	t.Setenv("PRECEDENT_HOME", t.TempDir())
	a, err := app.Init(t.TempDir(), app.Options{Actor: "Ada"})
	if err != nil {
		t.Fatal(err)
	}
	return drafts.Of(a)
}

func TestDraftsAreKeptByName(t *testing.T) {
	a, draft := draftStore(t), &app.Entry{Title: "T", Why: "a\n\tb", Set: []string{"k=v"}}
	for _, want := range []*app.Entry{draft, nil} {
		err := a.Save("../any name", want)
		got, loadErr := a.Load("../any name")
		other, otherErr := a.Load("another")
		if err := errors.Join(err, loadErr, otherErr); err != nil || !reflect.DeepEqual(got, want) || other != nil {
			t.Errorf("saved %+v, then loaded %+v and %+v: %v", want, got, other, err)
		}
	}
}

func TestEditRationaleReadsWhatEditorsSave(t *testing.T) {
	for name, c := range map[string]struct {
		saved, want string
		fails       bool
	}{
		"plain":   {"é\n\tb\n", "é\n\tb", false},
		"Notepad": {"\xef\xbb\xbfé\r\n\tb\r\n", "é\n\tb", false},
		"UTF-16":  {"\xff\xfe\xe9\x00\r\x00\n\x00b\x00", "é\nb", false},
		"Latin-1": {"caf\xe9", "caf\uFFFD", true},
	} {
		a := draftStore(t)
		got, err := a.EditRationale("new", app.Entry{Title: "T", Why: "so far"}, func(path string) error {
			if before, _ := os.ReadFile(path); string(before) != "so far" {
				t.Errorf("the editor was given %q", before)
			}
			return os.WriteFile(path, []byte(c.saved), 0o600)
		})
		if got != c.want || (err != nil) != c.fails {
			t.Errorf("%s: got %q and %v, want %q", name, got, err, c.want)
		}
		// Nothing has saved the draft since, just as if the terminal had been killed.
		if draft, _ := a.Load("new"); draft == nil || draft.Title != "T" || draft.Why != c.want {
			t.Errorf("%s: the draft is %+v", name, draft)
		}
	}
}
