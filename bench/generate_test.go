package main

import (
	"path/filepath"
	"testing"

	"precedent/app"
	"precedent/app/answers"
	"precedent/remote/dir"
)

func TestAGeneratedHistoryIsSoundAndFollowsItsSeed(t *testing.T) {
	t.Setenv("PRECEDENT_HOME", t.TempDir())
	join := func(seed uint64) (answers.Status, app.Digests) {
		bucket := t.TempDir()
		g := newGenerator(shape{writers: 3, perElem: 8, branches: 20, perObject: 10}, 400, seed)
		b := &bench{config: config{decisions: 400, packs: true}, generator: g, server: &server{bucket: dir.Bucket{Root: bucket}}}
		if _, err := b.fill(t.Context(), t.TempDir()); err != nil {
			t.Fatal(err)
		}
		a, _, err := app.Join(t.Context(), filepath.Join(t.TempDir(), "store"), bucket, false, app.Options{Actor: "test"})
		if err != nil {
			t.Fatal(err)
		}
		status, err := a.Status(t.Context())
		digests, digestErr := a.Digests(t.Context())
		if err != nil || digestErr != nil {
			t.Fatal(err, digestErr)
		}
		return status, digests
	}
	status, first := join(1)
	if status.Decisions != 400 || status.Elements != 50 || status.Conflicts < 20 {
		t.Errorf("got %d decisions, %d elements and %d branches", status.Decisions, status.Elements, status.Conflicts)
	}
	_, again := join(1)
	if _, other := join(2); again != first || other == first {
		t.Errorf("seed 1 gave %v and %v, and seed 2 %v", first, again, other)
	}
}
