package cli

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"precedent/app"
)

func TestAFutureDateIsWarnedOf(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("PRECEDENT_HOME", t.TempDir())
	t.Setenv("PRECEDENT_AUTOSYNC", "off")
	t.Setenv("PRECEDENT_ACTOR", "Ann")
	store := filepath.Join(t.TempDir(), "store")
	a, err := app.Init(store, app.Options{Actor: "Ann", Now: func() time.Time { return time.Now().AddDate(10, 0, 0) }})
	if err != nil {
		t.Fatal(err)
	}
	written, err := a.Record(t.Context(), app.Entry{Title: "Too early", On: "service:Cart"}, app.WriteOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for _, command := range []string{"log", "show " + string(written.Decisions[0].ID), "history Cart", "status", "sync", "doctor"} {
		var out strings.Builder
		err := Run(t.Context(), append(strings.Fields(command), "--text", "--store", store), Streams{Out: &out, Err: &out}, "")
		if err != nil || !strings.Contains(out.String(), "in the future") {
			t.Errorf("%s: %v\n%s", command, err, &out)
		}
	}
}
