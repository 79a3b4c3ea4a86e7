package paths

import (
	"path/filepath"
	"testing"

	"precedent/app"
	"precedent/app/answers"
)

func TestUpkeepStaysOutOfATeammatesInbox(t *testing.T) {
	t.Setenv("PRECEDENT_HOME", t.TempDir())
	ctx, remote := t.Context(), t.TempDir()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	ada, _, err := app.Join(ctx, filepath.Join(t.TempDir(), "store"), remote, false, app.Options{Actor: "Ada"})
	check(err)
	_, err = ada.Record(ctx, app.Entry{Title: "Use Redis", On: "service:Cart", Why: "Fast.", Set: []string{"paths=src"}}, app.WriteOptions{})
	check(err)
	_, err = ada.Sync(ctx)
	check(err)
	bo, _, err := app.Join(ctx, filepath.Join(t.TempDir(), "store"), remote, false, app.Options{Actor: "Bo"})
	check(err)
	_, err = bo.EditPaths(ctx, []app.PathsEdit{{Element: "Cart", Add: []string{"web"}, Remove: []string{"src"}}}, app.WriteOptions{})
	check(err)
	_, err = bo.Sync(ctx)
	check(err)
	_, err = ada.Sync(ctx)
	check(err)

	elements, err := ada.Paths(ctx)
	check(err)
	if len(elements) != 1 || len(elements[0].Paths) != 1 || elements[0].Paths[0] != "web" {
		t.Errorf("the paths arrived as %v", elements)
	}
	inbox, err := ada.Inbox(ctx)
	check(err)
	for _, entry := range inbox.Entries {
		if entry.Kind != answers.InboxWriter { // a new writer is news, whatever they wrote
			t.Errorf("the inbox has %s: %s", entry.Kind, entry.Decision.Title)
		}
	}
}
