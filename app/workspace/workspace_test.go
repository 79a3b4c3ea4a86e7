package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"precedent/app"
	"precedent/internal/files"
	"precedent/log"
	"precedent/remote/notice"
)

func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// repository returns the top of a new checkout, the former place of its store, and the present one.
func repository(t *testing.T) (top, old, target string) {
	t.Helper()
	t.Setenv("PRECEDENT_HOME", t.TempDir())
	t.Setenv("PRECEDENT_STORE", "")
	top = files.RealPath(t.TempDir())
	sure(0, os.Mkdir(filepath.Join(top, ".git"), 0o755))
	return top, filepath.Join(top, ".precedent"), filepath.Join(top, ".git", "precedent")
}

func store(dir string) *app.App { return sure(app.Init(dir, app.Options{Actor: "Ada"})) }

func record(a *app.App, name string) error {
	_, err := a.Record(context.Background(), app.Entry{Title: "Start " + name, On: "service:" + name, Why: "We need it.", Set: []string{"lang=go"}}, app.WriteOptions{})
	return err
}

// expectHealthy checks that the store in dir holds this many decisions, and that the doctor finds nothing.
func expectHealthy(t *testing.T, dir string, decisions int) {
	t.Helper()
	found := sure(sure(app.Open(dir, app.Options{Actor: "Ada"})).Doctor(t.Context(), false))
	if found.Decisions != decisions || len(found.Problems) > 0 {
		t.Errorf("%s holds %d decisions, not %d; problems: %v", dir, found.Decisions, decisions, found.Problems)
	}
}

// faultyDisk cannot rename out of the work tree, as if .git were on another file system. After stepsLeft
// changes it fails at every one, which leaves on disk what a crash would.
type faultyDisk struct {
	log.OSDisk
	stepsLeft int
}

func (d *faultyDisk) step() error {
	if d.stepsLeft--; d.stepsLeft < 0 {
		return errors.New("the machine crashed")
	}
	return nil
}

func (d *faultyDisk) Rename(from, to string) error {
	if strings.Contains(from, ".git") != strings.Contains(to, ".git") {
		return syscall.EXDEV
	}
	if err := d.step(); err != nil {
		return err
	}
	return d.OSDisk.Rename(from, to)
}

func (d *faultyDisk) SyncDir(string) error { return d.step() }
func (d *faultyDisk) Sync(*os.File) error  { return nil }

func useDisk(t *testing.T, d log.Disk) {
	t.Helper()
	disk = d
	t.Cleanup(func() { disk = log.OSDisk{} })
}

func TestFormatOneMovesWhole(t *testing.T) {
	for _, d := range []log.Disk{log.OSDisk{}, &faultyDisk{stepsLeft: 1000}} {
		top, old, target := repository(t)
		useDisk(t, d)
		const fixture = "../testdata/format1/store"
		sure(0, os.CopyFS(old, os.DirFS(fixture)))

		w := sure(Find(t.Context(), top, ""))
		if w.Dir != target || exists(old, "") || len(w.Notes) != 1 {
			t.Fatalf("got %+v; the old folder is there: %v", w, exists(old, ""))
		}
		for _, path := range append(sure(filepath.Glob(fixture+"/*.*")), sure(filepath.Glob(fixture+"/*/*"))...) {
			if name := sure(filepath.Rel(fixture, path)); string(sure(os.ReadFile(path))) != string(sure(os.ReadFile(filepath.Join(target, name)))) {
				t.Errorf("%s has changed", name)
			}
		}
		const digest = "sha256:ef6530d4db9dfa39f511894c49ce95bb3757ad35d18bbe8f6518b3bff344427e"
		if got := sure(sure(app.Open(target, app.Options{})).Digests(t.Context())); got.Digest != digest {
			t.Errorf("the digest is %s", got.Digest)
		}
		if named := sure(Find(t.Context(), top, old)); named.Dir != target {
			t.Errorf("a script that names the old folder gets %s", named.Dir)
		}
	}
}

func TestACrashAtAnyStepOfACopyLosesNothing(t *testing.T) {
	for steps := 0; ; steps++ {
		top, old, target := repository(t)
		running := store(old)
		sure(0, record(running, "Cart"))
		crashing := &faultyDisk{stepsLeft: steps}
		useDisk(t, crashing)
		sure(Find(t.Context(), top, ""))

		// A program that has had the old store open all along. What it acknowledges must be kept.
		want := 1
		if record(running, "Mail") == nil {
			want++
		}
		useDisk(t, &faultyDisk{stepsLeft: 1000})
		if w := sure(Find(t.Context(), top, "")); w.Dir != target || holdsStore(old) || exists(old, keysFolder) {
			t.Fatalf("after %d steps: %+v", steps, w)
		}
		sure(0, record(store(target), "Search"))
		expectHealthy(t, target, want+1)
		if crashing.stepsLeft >= 0 {
			if steps < 10 {
				t.Errorf("a copy took only %d steps", steps)
			}
			return
		}
	}
}

func TestProcessesThatMoveAndWriteAtOnceLoseNothing(t *testing.T) {
	top, old, target := repository(t)
	running := store(old)
	sure(0, record(running, "First"))
	var all sync.WaitGroup
	acknowledged := 1
	all.Go(func() {
		for i := 0; i < 50 && record(running, fmt.Sprint("Old", i)) == nil; i++ {
			acknowledged++
		}
	})
	for i := range 4 {
		all.Go(func() { sure(0, record(store(sure(Find(t.Context(), top, "")).Dir), fmt.Sprint("New", i))) })
	}
	all.Wait()
	expectHealthy(t, target, acknowledged+4)
}

func TestAStoreThatIsSyncingMovesLater(t *testing.T) {
	top, old, target := repository(t)
	store(old)
	defer func(usual time.Duration) { patience = usual }(patience)
	patience = 20 * time.Millisecond
	done := sure(sure(log.Open(old)).LockJob(t.Context(), "sync"))
	if w := sure(Find(t.Context(), top, "")); w.Dir != old || exists(target, "") {
		t.Errorf("during the sync: %+v", w)
	}
	done()
	if w := sure(Find(t.Context(), top, "")); w.Dir != target || !holdsStore(target) {
		t.Errorf("after the sync: %+v", w)
	}
}

func TestASecondStoreGivesUpItsUnpushedDecisions(t *testing.T) {
	top, old, target := repository(t)
	bucket := t.TempDir()
	sure(0, record(store(target), "Private"))
	second, _, err := app.Join(t.Context(), old, bucket, false, app.Options{Actor: "Ada"})
	sure(0, errors.Join(err, record(second, "Pushed")))
	sure(second.Sync(t.Context()))
	sure(0, record(second, "Unpushed"))

	if w := sure(Find(t.Context(), top, "")); w.Dir != target || exists(old, "") {
		t.Fatalf("got %+v", w)
	}
	merged := store(target)
	if status := sure(merged.Status(t.Context())); status.Decisions != 3 || status.Remote != bucket {
		t.Errorf("before a sync: %+v", status)
	}
	sure(merged.Sync(t.Context()))
	expectHealthy(t, target, 3)
	_, run, err := app.Join(t.Context(), t.TempDir(), bucket, false, app.Options{Actor: "Grace"})
	if err != nil || run.Pulled != 3 {
		t.Errorf("a teammate pulled %d events, not each decision once: %v", run.Pulled, err)
	}
}

func TestTwoStoresWithNoRemoteBecomeOne(t *testing.T) {
	top, old, target := repository(t)
	sure(0, errors.Join(record(store(old), "Cart"), record(store(filepath.Join(top, ".git", ".precedent")), "Mail")))
	sure(Find(t.Context(), top, ""))
	expectHealthy(t, target, 2)
}

func TestAMergeKeepsThePurgeThatAStoreHasSeen(t *testing.T) {
	top, old, target := repository(t)
	store(target)
	sure(0, record(store(old), "Cart"))
	seen := notice.Seen{Stamp: notice.Stamp{ID: "p1", By: "Ann"}, In: "/team"}
	sure(0, notice.Remember(sure(log.Open(old)), seen))
	sure(Find(t.Context(), top, ""))
	if got := notice.Pending(sure(log.Open(target))); got == nil || *got != seen {
		t.Errorf("the merged store remembers %v", got)
	}
}

func TestTheLogFromBeforeAPurgeIsNotMergedIntoThePurgedOne(t *testing.T) {
	top, old, target := repository(t)
	store(target)
	sure(0, record(store(old), "Cart"))
	purge := notice.Purge{Stamp: notice.Stamp{ID: "p1"}}
	purge.Replaced = append(purge.Replaced, sure(sure(log.Open(old)).Identity()).Install)
	sure(0, notice.Notices{Purge: &purge, Finished: true}.Admit(sure(log.Open(target)), "/team"))
	if w := sure(Find(t.Context(), top, "")); w.Dir != old || len(w.Notes) != 1 || !strings.Contains(w.Notes[0], "before a purge") {
		t.Errorf("got %+v", w)
	}
}

func TestAStoreOfAnotherTeamIsNotMerged(t *testing.T) {
	top, old, target := repository(t)
	for _, dir := range []string{old, target} {
		sure(0, errors.Join(store(dir).SetRemote(t.Context(), t.TempDir(), true), record(store(dir), filepath.Base(dir))))
	}
	w := sure(Find(t.Context(), top, ""))
	if w.Dir != old || len(w.Notes) != 1 || !strings.Contains(w.Notes[0], "give both the same remote") {
		t.Errorf("got %+v", w)
	}
	if got := sure(store(target).Status(t.Context())).Decisions; got != 1 {
		t.Errorf("the other team's store holds %d decisions", got)
	}
}

func TestALinkToAStoreMovesWithoutTheStore(t *testing.T) {
	top, old, target := repository(t)
	shared := t.TempDir()
	sure(0, record(store(shared), "Cart"))
	if err := os.Symlink(shared, old); err != nil {
		t.Skip(err)
	}
	if w := sure(Find(t.Context(), top, "")); w.Dir != target || exists(old, "") {
		t.Errorf("got %+v", w)
	}
	sure(0, record(store(target), "Mail"))
	expectHealthy(t, shared, 2)
}
