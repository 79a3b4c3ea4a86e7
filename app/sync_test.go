package app_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/autosync"
	"precedent/remote/remotetest"
)

func deskOn(t *testing.T, actor, url string) *desk {
	d := newDesk(t, actor)
	remotetest.Must(t, d.SetRemote(t.Context(), url, false))
	return d
}

func (d *desk) jot(title string) {
	sure(d.Record(context.Background(), entry(title, "service:Cart", "last="+title), plainly))
}

func (d *desk) synced() answers.SyncRun { return sure(d.Sync(d.t.Context())) }

func TestAnotherRemoteIsAskedAbout(t *testing.T) {
	ours, theirs := t.TempDir(), t.TempDir()
	stranger, ada := deskOn(t, "stranger", theirs), deskOn(t, "ada", filepath.Join(t.TempDir(), "typo"))
	stranger.jot("theirs")
	stranger.synced()
	ada.jot("ours")
	remotetest.Must(t, ada.SetRemote(t.Context(), ours, false)) // it has synced nothing yet
	ada.synced()
	remotetest.Must(t, ada.UnsetRemote(t.Context()))
	unmade := filepath.Join(t.TempDir(), "new")
	for _, url := range []string{theirs, unmade} {
		if err := ada.SetRemote(t.Context(), url, false); !errors.Is(err, app.ErrOtherTeam) || sure(ada.Remote()) != "" {
			t.Errorf("%s: %v", url, err)
		}
	}
	remotetest.Must(t, ada.SetRemote(t.Context(), "file:///"+strings.TrimPrefix(filepath.ToSlash(ours), "/"), false))
	remotetest.Must(t, ada.SetRemote(t.Context(), unmade, true))
	expect(t, "unpushed to the new remote", sure(ada.SyncState()).Unpushed, 1)
	expect(t, "pushed", ada.synced().Pushed, 1)
}

func TestRemoteThatIsRefusedIsNeitherSavedNorQuoted(t *testing.T) {
	d := newDesk(t, "ada")
	for _, url := range []string{"", "s3://id:hunter2@team", "https://id:hunter2@host/team", "git@hunter2:repo.git", "file://hunter2/x", "s3:/hunter2"} {
		err := d.SetRemote(t.Context(), url, true)
		if refused(t, err, "remote"); strings.Contains(err.Error(), "hunter2") || sure(d.Remote()) != "" {
			t.Errorf("%s: %v", url, err)
		}
	}
}

func TestJoinThatFailsLeavesNoStore(t *testing.T) {
	t.Setenv("PRECEDENT_HOME", t.TempDir())
	dir := filepath.Join(t.TempDir(), "store")
	for url, cause := range map[string]string{
		"s3://other?endpoint=" + remotetest.FakeS3(t, nil): "does not exist",
		filepath.Join(t.TempDir(), "unmounted", "team"):    "cannot reach",
	} {
		a, _, err := app.Join(t.Context(), dir, url, false, app.Options{})
		refused(t, err, cause)
		if _, err := os.Stat(dir); a != nil || err == nil {
			t.Errorf("%s left a store", url)
		}
	}
}

func TestJoinListsTheShardsOnce(t *testing.T) {
	t.Setenv("PRECEDENT_HOME", t.TempDir())
	var mutex sync.Mutex
	var listed []string
	url := "s3://team?endpoint=" + remotetest.FakeS3(t, func(_ http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		mutex.Lock()
		defer mutex.Unlock()
		if query := r.URL.Query(); query.Has("prefix") && query.Get("delimiter") == "" {
			listed = append(listed, query.Get("prefix"))
		}
		return false
	})
	_, _, err := app.Join(t.Context(), filepath.Join(t.TempDir(), "store"), url, false, app.Options{})
	remotetest.Must(t, err)
	expect(t, "listings", listed, []string{"seals/purge/", "segments/", "seals/"})
}

func TestStateAndWritersFollowTheSyncs(t *testing.T) {
	folder := t.TempDir()
	ada, bo := deskOn(t, "ada", folder), deskOn(t, "bo", folder)
	ada.jot("one")
	ada.synced()
	bo.jot("mine")
	expect(t, "branches", bo.synced().Conflicts, 1)
	ada.jot("two")
	ada.synced()
	segment := sure(filepath.Glob(filepath.Join(folder, "segments/*/000002-1.ndjson")))[0]
	remotetest.Must(t, os.WriteFile(segment, []byte("junk\n"), 0o666))
	_, err := bo.Sync(t.Context())
	refused(t, err, "000002-1.ndjson")
	state, writers := sure(bo.SyncState()), sure(bo.Writers(t.Context()))
	if len(state.Recent) != 2 || state.LastGood.IsZero() || state.LastSync.Problems[0].Fix != answers.FixRepair {
		t.Errorf("%+v", state)
	}
	if w := writers[1]; !writers[0].Self || w.Actor != "ada" || w.Events != 1 || w.There != 2 || !w.Verified || w.HeldBack == nil || w.Last.Title != "one" {
		t.Errorf("%+v", writers)
	}
	expect(t, "problems after repair", sure(ada.Doctor(t.Context(), true)).Problems, nil)
	expect(t, "pulled", bo.synced().Pulled, 1)
}

func TestDoctorMendsAShardThatTheProjectionRefuses(t *testing.T) {
	folder := t.TempDir()
	d := deskOn(t, "ada", folder)
	d.jot("one")
	d.jot("two")
	d.synced()
	before := sure(d.Digests(t.Context()))
	shard := sure(filepath.Glob(filepath.Join(d.Dir(), "log/*")))[0]
	remotetest.Must(t, os.WriteFile(shard, []byte(strings.Replace(string(sure(os.ReadFile(shard))), "one", "uno!", 1)), 0o666))
	if problems := sure(d.Doctor(t.Context(), false)).Problems; len(problems) != 1 || !strings.Contains(problems[0].Error, "line 1") {
		t.Fatalf("%+v", problems)
	}
	expect(t, "problems after repair", sure(d.Doctor(t.Context(), true)).Problems, nil)
	expect(t, "digests", sure(d.Digests(t.Context())), before)
}

// Nothing but hashing finds this: the file keeps its size and its time, and equals the remote's copy.
func TestDoctorFindsRotThatTheRemoteShares(t *testing.T) {
	for _, connected := range []bool{true, false} {
		folder := t.TempDir()
		d := deskOn(t, "ada", folder)
		d.jot("one")
		d.jot("two")
		d.synced()
		for _, pattern := range []string{filepath.Join(d.Dir(), "log/*"), filepath.Join(folder, "segments/*/*")} {
			path := sure(filepath.Glob(pattern))[0]
			modified := sure(os.Stat(path)).ModTime()
			remotetest.Must(t, os.WriteFile(path, []byte(strings.Replace(string(sure(os.ReadFile(path))), `"one"`, `"uno"`, 1)), 0o666))
			remotetest.Must(t, os.Chtimes(path, modified, modified))
		}
		if !connected {
			remotetest.Must(t, d.UnsetRemote(t.Context()))
		}
		checks := sure(d.Doctor(t.Context(), false)).Checks
		if log := checks[slices.IndexFunc(checks, func(c answers.Check) bool { return c.Name == "log" })]; log.OK || !strings.Contains(log.Detail, "line 1") {
			t.Errorf("connected %v: %+v", connected, checks)
		}
	}
}

// midPush is a desk whose sync of one decision hangs in its first upload, until finish is called.
func midPush(t *testing.T) (d *desk, finish func()) {
	asked, release := make(chan struct{}, 99), make(chan struct{})
	d = deskOn(t, "ada", "s3://team?endpoint="+remotetest.FakeS3(t, func(_ http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		if r.Method == http.MethodPut {
			asked <- struct{}{}
			<-release
		}
		return false
	}))
	d.jot("before")
	var syncing sync.WaitGroup
	syncing.Go(func() { d.synced() })
	<-asked
	return d, sync.OnceFunc(func() { close(release); syncing.Wait() })
}

func TestHangingServerDelaysNoReaderOrWriter(t *testing.T) {
	d, finish := midPush(t)
	d.jot("meanwhile")
	expect(t, "events", sure(d.Status(t.Context())).Events, 2)
	finish()
	expect(t, "unpushed", sure(d.SyncState()).Unpushed, 1)
}

func TestAutoSyncIsThrottledAndPushesTheLastWrite(t *testing.T) {
	first := deskOn(t, "ada", t.TempDir())
	var ahead atomic.Int64
	d := &desk{sure(app.Open(first.Dir(), app.Options{Actor: "ada", Now: func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) }})), t}
	var burst sync.WaitGroup
	for _, title := range strings.Fields("a b c d e f g h") {
		d.jot(title)
		burst.Go(func() { sure(autosync.Run(t.Context(), d.App)) })
	}
	burst.Wait()
	state := sure(d.SyncState())
	if state.Unpushed != 0 || len(state.Recent) > 4 {
		t.Errorf("%d unpushed after %d syncs", state.Unpushed, len(state.Recent))
	}
	for _, c := range []struct {
		later time.Duration
		more  int
	}{{0, 0}, {time.Minute, 1}} {
		ahead.Store(int64(c.later))
		sure(autosync.Run(t.Context(), d.App))
		expect(t, "syncs", len(sure(d.SyncState()).Recent), len(state.Recent)+c.more)
	}
}

func TestPollSparesALargeBucket(t *testing.T) {
	var requests atomic.Int64
	var denied atomic.Bool
	url := "s3://team?endpoint=" + remotetest.FakeS3(t, func(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		requests.Add(1)
		switch prefix := r.URL.Query().Get("prefix"); {
		case prefix == "segments/" && !r.URL.Query().Has("delimiter"):
			fmt.Fprintf(w, "<R><Name>team</Name>%s</R>", strings.Repeat("<Contents><Key>segments/x</Key></Contents>", 1000))
		case strings.HasPrefix(prefix, "seals/k") && denied.Load():
			w.WriteHeader(http.StatusForbidden)
		default:
			return false
		}
		return true
	})
	first, bob := deskOn(t, "ada", url), deskOn(t, "bob", url)
	now := deskNow
	d := &desk{sure(app.Open(first.Dir(), app.Options{Actor: "ada", Now: func() time.Time { return now }})), t}
	poll := func() (answers.SyncRun, int64) {
		now = now.Add(time.Second)
		requests.Store(0)
		run, _ := autosync.Poll(t.Context(), d.App)
		return run, requests.Load()
	}
	d.jot("one")
	d.synced()
	poll()
	_, made := poll()
	expect(t, "requests of an idle poll", made, 1)
	bob.jot("two")
	bob.synced()
	run, _ := poll()
	expect(t, "pulled", run.Pulled, 1)

	denied.Store(true)
	failed, _ := d.Sync(t.Context())
	now = now.Add(time.Duration(failed.Millis) * time.Millisecond)
	expect(t, "listings", failed.Listings, 4)
	_, made = poll()
	expect(t, "requests just after a failure", made, 0)
	now = now.Add(time.Minute)
	run, _ = poll()
	expect(t, "a poll forgets the problem", len(run.Problems) == 0, false)
}

func TestBackgroundSyncsPack(t *testing.T) {
	for name, background := range map[string]func(context.Context, *app.App) (answers.SyncRun, error){"timer": autosync.Poll, "process": autosync.Run} {
		folder := t.TempDir()
		d := deskOn(t, "ada", folder)
		for _, title := range strings.Fields("a b c d e") {
			d.jot(title)
			d.synced()
		}
		packs := func() int { return len(sure(filepath.Glob(filepath.Join(folder, "packs", "*", "*.zst")))) }
		expect(t, "packs after explicit syncs", packs(), 0)
		sure(background(t.Context(), d.App))
		expect(t, "packs from the "+name, packs(), 1)
		expect(t, "packing is due", d.PackingDue(), false)
	}
}

func TestPollingBacksOff(t *testing.T) {
	for idle := range 200 {
		if now, next := autosync.NextPoll(idle), autosync.NextPoll(idle+1); now <= 0 || next < now {
			t.Fatalf("after %d idle runs it waits %v, and then %v", idle, now, next)
		}
	}
	expect(t, "the longest wait", autosync.NextPoll(1<<30), time.Minute)
}

// TestFormatOneOpensWhole reads a store and a bucket that were written once, by the first version, and
// that every later version must read. The store has no private key, as if another user had made it.
func TestFormatOneOpensWhole(t *testing.T) {
	t.Setenv("PRECEDENT_HOME", t.TempDir())
	root := t.TempDir()
	remotetest.Must(t, os.CopyFS(root, os.DirFS("testdata/format1")))
	bucket := filepath.Join(root, "bucket")
	want := app.Digests{Digest: "sha256:ef6530d4db9dfa39f511894c49ce95bb3757ad35d18bbe8f6518b3bff344427e", StateDigest: "sha256:d6568e59a21218f88cff47b7d83593036ff4f423c6b8bdbf97768f6c7cc6e03c"}

	joined, run, err := app.Join(t.Context(), filepath.Join(root, "new"), bucket, false, app.Options{Actor: "new"})
	remotetest.Must(t, err)
	expect(t, "pulled", run.Pulled, 5)
	expect(t, "the bucket's problems", sure(joined.Doctor(t.Context(), false)).Problems, nil)

	old := sure(app.Open(filepath.Join(root, "store"), app.Options{Actor: "old"}))
	expect(t, "the store's digests", sure(old.Digests(t.Context())), want)
	remotetest.Must(t, old.SetRemote(t.Context(), bucket, false))
	expect(t, "re-recorded", sure(old.Rotate(t.Context())).Rerecorded, 1)
	sure(joined.Sync(t.Context()))
	expect(t, "the team's digest", sure(joined.Digests(t.Context())).Digest, want.Digest)

	remotetest.Must(t, os.RemoveAll(filepath.Join(bucket, "seals"))) // for the ledger to put back
	for _, p := range sure(old.Doctor(t.Context(), true)).Problems {
		t.Error(p)
	}
}

func TestChangeOfRemoteWaitsForASyncWithTheOldOne(t *testing.T) {
	d, finish := midPush(t)
	time.AfterFunc(100*time.Millisecond, finish)
	remotetest.Must(t, d.SetRemote(t.Context(), t.TempDir(), true))
	finish()
	expect(t, "unpushed to the new remote", sure(d.SyncState()).Unpushed, 1)
}

func TestAWritersLastStatementNamesItsSubjectUnlessThatIsRetracted(t *testing.T) {
	ada := deskOn(t, "ada", t.TempDir())
	id := string(ada.decide("Keep carts in Redis", "Cart", "storage=redis").ID)
	last := func() string { return sure(ada.Writers(t.Context()))[0].Last.Title }
	sure(ada.Comment(t.Context(), id, "Why not Postgres?", plainly))
	expect(t, "after a comment", last(), "Comment on “Keep carts in Redis”")
	sure(ada.Retract(t.Context(), id, "Wrong log.", plainly))
	expect(t, "after a retraction", last(), "Retract "+id)
}
