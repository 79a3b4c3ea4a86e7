package purge_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/drafts"
	"precedent/app/purge"
	"precedent/app/settings"
	"precedent/app/team"
	"precedent/internal/slowtest"
	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
	"precedent/remote"
	"precedent/remote/backends"
	"precedent/remote/pack"
	"precedent/remote/remotetest"
)

const password = "x7Kq9ZtenP4w"

// leak is a team whose log has a password.
type leak struct {
	ann, bob   *member
	old, fresh string
	id         string
}

// newLeak gives Bob an unpushed decision that replaces the leak, and quotes it.
func newLeak(t *testing.T, old, fresh string) leak {
	ctx := t.Context()
	l := leak{ann: join(t, "Ann", old), bob: join(t, "Bob", old), old: old, fresh: fresh}
	l.bob.decide("Keep carts in Redis", "service:Cart", "They expire by themselves.", "storage=redis")
	meet(l.bob, l.ann)
	l.id = l.ann.decide("Use the shared login", "Cart", "Log in with "+password+" until the vault is ready.", "login="+password)
	sure(l.ann.Comment(ctx, l.id, "Is "+password+" still right?", plainly))
	meet(l.ann, l.bob)
	l.bob.record(app.Entry{Title: "Move the login to the vault", Why: "Nobody should type " + password + ".", Replaces: []string{l.id}})
	return l
}

// check demands that both members have moved, and have lost nothing but the password.
func (l leak) check(t *testing.T) {
	t.Helper()
	checkHealthy(l.ann, l.bob)
	checkGone(t, []string{password, l.id, "shared login", "until the vault"}, l.fresh, l.ann, l.bob)
	marker, carried := l.ann.page("Purged by Ann"), l.ann.page("Move the login")
	if marker.Standing != model.Replaced || len(marker.Comments) != 1 || carried.Author != "Bob" || !slices.Equal(carried.Supersedes, []model.DecisionID{marker.ID}) {
		t.Errorf("the marker is %+v, and Bob's decision is %+v", marker.Decision, carried.Decision)
	}
	if kept := l.bob.page("Keep carts"); kept.Standing != model.InForce || kept.Rationale != "They expire by themselves." || kept.Verified {
		t.Errorf("the other decision is %+v", kept)
	}
}

func TestEachBackEndAndEachStoreLosesTheText(t *testing.T) {
	slowtest.Mark(t)
	for name, remotes := range map[string]func(t *testing.T) (old, fresh string){
		"folder": func(t *testing.T) (string, string) { return folder(t), folder(t) },
		"git": func(t *testing.T) (string, string) {
			remotetest.IsolateGit(t)
			return "git+file://" + remotetest.BareRepository(t, folder(t)), "git+file://" + remotetest.BareRepository(t, folder(t))
		},
		"s3": func(t *testing.T) (string, string) {
			endpoint := remotetest.FakeS3(t, nil)
			return "s3://team/old?endpoint=" + endpoint, "s3://team/new?endpoint=" + endpoint
		},
		"real s3": func(t *testing.T) (string, string) {
			at := fmt.Sprintf("s3://%s/purge-%d/%%s?endpoint=%s", remotetest.RealBucket(), time.Now().UnixNano(), remotetest.RealS3(t))
			return fmt.Sprintf(at, "old"), fmt.Sprintf(at, "new")
		},
	} {
		t.Run(name, func(t *testing.T) {
			old, fresh := remotes(t)
			purgeAndSearch(t, old, fresh)
		})
	}
}

func purgeAndSearch(t *testing.T, old, fresh string) {
	ctx, isGit := t.Context(), strings.HasPrefix(old, "git+")
	l := newLeak(t, old, fresh)
	for _, m := range []*member{l.ann, l.bob} {
		must(t, drafts.Of(m.App).Save("new", &app.Entry{Title: "Half a thought", Why: "What if\n" + password + " leaks?"}))
		for _, name := range []string{"aside/k.torn.0.ndjson", "hooks/talk", "moves.json", "drafts/.a.md.swp", "vectors/0", ".tmp-1", "../precedent-merged-abc/log/k.ndjson"} {
			path := filepath.Join(m.Dir(), name)
			must(t, os.MkdirAll(filepath.Dir(path), 0o777))
			must(t, os.WriteFile(path, []byte(password), 0o666))
		}
		sure(m.Poll(ctx))
		sure(m.Poll(ctx))
	}
	l.bob.decide("Unpushed", "service:Mail", "It is only here.")
	found := strings.Join(contentsOfFolder(t, l.bob.Dir()).holding("shared login"), " ")
	if !strings.Contains(found, "its rows") || isGit && !strings.Contains(found, "its objects") {
		t.Fatalf("the search does not see inside compressed files: %s", found)
	}
	oldObjects := contentsOfRemote(t, old)

	result := l.ann.purge(fresh, l.id[:8])
	if shown := string(sure(json.Marshal(result))); strings.Contains(shown, password) || len(result.Changed) != 2 || result.Drafts != 1 {
		t.Errorf("the answer is %s", shown)
	}
	for _, sync := range []func(context.Context) (answers.SyncRun, error){l.bob.Poll, l.bob.Poll, l.bob.Sync} {
		run, err := sync(ctx)
		if wantCode(t, err, codes.LogMoved); run.Pushed > 0 || model.RefusalOf(err).Remote != fresh {
			t.Errorf("the sync is %+v", run)
		}
	}
	if moved := l.bob.move(fresh); moved.Carried != 1 || len(moved.Purged) != 1 {
		t.Errorf("the move is %+v", moved)
	}
	// New members read packs, so those are searched too.
	bucket, done, err := sure(backends.Parse(fresh)).Open(ctx, l.ann.Dir())
	must(t, err)
	for i := range 6 {
		l.ann.decide(fmt.Sprint("Later ", i), "service:Later", "So.")
		sure(l.ann.Sync(ctx))
	}
	must(t, remote.Replica{Store: sure(log.Open(l.ann.Dir())), Bucket: bucket, PackLimits: pack.Default}.Pack(ctx, 9))
	done()
	l.check(t)
	checkHealthy(l.ann, join(t, "Cat", fresh))
	if draft := sure(drafts.Of(l.bob.App).Load("new")); draft.Title != "Half a thought" || !strings.HasPrefix(draft.Why, "What if\n[purged_") {
		t.Errorf("the draft is %+v", draft)
	}
	now := contentsOfRemote(t, old)
	for place, content := range oldObjects {
		if strings.Contains(place, "segments") && !reflect.DeepEqual(now[place], content) || isGit && len(now.holding(password)) == 0 {
			t.Errorf("%s of the old remote has changed", place)
		}
	}
}

func TestAPreviewChangesNothing(t *testing.T) {
	l := newLeak(t, folder(t), folder(t))
	unpushed := l.ann.decide("Another slip", "Cart", "It has "+password+" too.")
	places := func(m *member) []string {
		return slices.Sorted(maps.Keys(contentsOfFolder(t, filepath.Join(m.Dir(), "log"))))
	}
	old, shards := contentsOfRemote(t, l.old), places(l.ann)
	preview, err := l.ann.tryPurge(l.fresh, purge.Request{Decisions: []string{l.id, unpushed}}, no)
	wantCode(t, err, codes.NotConfirmed)
	if preview.Done || len(preview.Purged) != 2 || len(preview.Writers) != 2 || !strings.HasPrefix(preview.Changed[0].Fields[0].Text, "Is [purged_") {
		t.Errorf("the preview is %+v", preview)
	}
	_, remoteErr := os.Stat(l.fresh)
	_, workErr := os.Stat(filepath.Join(l.ann.Dir(), "moving"))
	if remoteErr == nil || workErr == nil || !reflect.DeepEqual(old, contentsOfRemote(t, l.old)) || !slices.Equal(shards, places(l.ann)) {
		t.Error("the preview has changed something")
	}

	l.ann.purge(l.fresh, l.id, unpushed)
	fresh := contentsOfRemote(t, l.fresh)
	_, err = purge.Move(t.Context(), l.bob.App, l.bob.options, l.fresh, no)
	wantCode(t, err, codes.NotConfirmed)
	if !reflect.DeepEqual(fresh, contentsOfRemote(t, l.fresh)) || sure(l.bob.Remote()) != l.old || l.bob.value("Cart", "login") != password {
		t.Error("the preview of a move has changed something")
	}
	if len(contentsOfRemote(t, l.old).holding("Another slip")) > 0 {
		t.Error("the purge has pushed to the old remote")
	}
}

func TestWhatAPurgeRefuses(t *testing.T) {
	l := newLeak(t, folder(t), folder(t))
	used := folder(t)
	other := join(t, "Eve", used)
	other.decide("Theirs", "Theirs", "So.")
	meet(other)
	for to, code := range map[string]codes.Code{
		l.old: codes.RemoteNotEmpty, filepath.Join(l.old, "inner"): codes.RemoteNotEmpty, used: codes.RemoteNotEmpty,
		filepath.Join(l.ann.Dir(), "inner"): codes.FolderInUse, filepath.Join(l.fresh, "no", "parent"): codes.RemoteNotFound,
	} {
		_, err := l.ann.tryPurge(to, purge.Request{Decisions: []string{l.id}}, yes)
		wantCode(t, err, code)
	}
	_, err := l.ann.tryPurge(l.fresh, purge.Request{Decisions: []string{l.id, "d_000000"}}, yes)
	wantCode(t, err, codes.NoSuchDecision)
	_, err = l.ann.tryPurge(l.fresh, purge.Request{Decisions: []string{l.id}, Also: []string{"!!"}}, yes)
	wantCode(t, err, codes.BadInput)

	line, _ := remotetest.Event("i0", "", 1, "Only here")
	stranded := sure(sure(log.Open(l.ann.Dir())).SetAside("i0", log.Forked, bytes.NewReader(append(line, '\n'))))
	_, err = l.ann.tryPurge(l.fresh, purge.Request{Decisions: []string{l.id}}, yes)
	wantCode(t, err, codes.StrandedEvents)
	must(t, os.Remove(stranded.Path))

	t.Setenv("PRECEDENT_AGENT", "claude")
	_, err = l.ann.tryPurge(l.fresh, purge.Request{Decisions: []string{l.id}}, yes)
	wantCode(t, err, codes.NotForAgents)
}

func TestAStaleStoreCannotPushToTheNewRemote(t *testing.T) {
	for name, trySending := range map[string]func(*member) error{
		"sync":   func(m *member) error { _, err := m.Sync(m.t.Context()); return err },
		"poll":   func(m *member) error { _, err := m.Poll(m.t.Context()); return err },
		"repair": func(m *member) error { return sure(m.Doctor(m.t.Context(), true)).Problems[0].Refusal() },
		"rotate": func(m *member) error { sure(m.Rotate(m.t.Context())); _, err := m.Sync(m.t.Context()); return err },
	} {
		t.Run(name, func(t *testing.T) {
			l := newLeak(t, folder(t), folder(t))
			// Bob purges, so that the stale store is the one that wrote the password.
			l.bob.purge(l.fresh, l.id)
			must(t, l.ann.SetRemote(t.Context(), l.fresh, true))
			wantCode(t, trySending(l.ann), codes.StaleStore)
			checkGone(t, []string{password}, l.fresh)
			if moved := l.ann.move(l.fresh); moved.Carried != 0 {
				t.Errorf("%d events were sent again", moved.Carried)
			}
			checkHealthy(l.ann, l.bob)
			checkGone(t, []string{password, l.id}, l.fresh, l.ann, l.bob)
		})
	}
}

func TestAStoreThatAnOlderVersionPointedAtTheNewRemoteStillMoves(t *testing.T) {
	l := newLeak(t, folder(t), folder(t))
	l.ann.purge(l.fresh, l.id)
	// That version pulls the new shards beside the old ones, and its repair uploads the old segments.
	must(t, os.CopyFS(filepath.Join(l.bob.Dir(), "log"), os.DirFS(filepath.Join(l.ann.Dir(), "log"))))
	oldShard := filepath.Join("segments", string(l.bob.page("Use the shared").Install))
	must(t, os.CopyFS(filepath.Join(l.fresh, oldShard), os.DirFS(filepath.Join(l.old, oldShard))))
	notes, problems := sure(l.ann.Sync(t.Context())).Notes, sure(l.ann.Doctor(t.Context(), false)).Problems
	if len(notes) != 1 || len(problems) != 1 || !strings.Contains(notes[0], "may hold the purged text") {
		t.Errorf("the sync says %v, and the doctor %v", notes, problems)
	}
	l.bob.move(l.fresh)
	must(t, os.RemoveAll(filepath.Join(l.fresh, oldShard)))
	l.check(t)
}

func TestAMoveFailsIfTheNewRemoteLacksAShard(t *testing.T) {
	l := newLeak(t, folder(t), folder(t))
	l.ann.purge(l.fresh, l.id)
	shard := string(l.ann.page("Purged").Install)
	must(t, errors.Join(os.RemoveAll(filepath.Join(l.fresh, "segments", shard)), os.RemoveAll(filepath.Join(l.fresh, "seals", shard))))
	_, err := purge.Move(t.Context(), l.bob.App, l.bob.options, l.fresh, yes)
	wantCode(t, err, codes.DamagedRemote)
}

func TestAStoreFollowsTwoPurgesAtOnce(t *testing.T) {
	l := newLeak(t, folder(t), folder(t))
	second := l.ann.decide("Call the customer", "Cart", "Her number is 555-0134-9921.")
	sure(l.ann.Sync(t.Context()))
	sure(l.bob.Pull(t.Context()))
	sure(l.bob.Comment(t.Context(), second, "I rang 555 0134 9921.", plainly))
	between := folder(t)
	l.ann.purge(between, l.id)
	l.ann.purge(l.fresh, string(l.ann.page("Call").ID))

	_, err := purge.Move(t.Context(), l.bob.App, l.bob.options, between, yes)
	wantCode(t, err, codes.LogMoved)
	must(t, errors.Join(os.RemoveAll(l.old), os.RemoveAll(between)))
	if moved := l.bob.move(l.fresh); moved.Carried != 2 || len(moved.Purged) != 2 {
		t.Errorf("the move is %+v", moved)
	}
	checkHealthy(l.ann, l.bob)
	checkGone(t, []string{password, "0134-9921", "0134 9921", l.id, second}, l.fresh, l.ann, l.bob)
}

func TestOfTwoPurgesAtOnceOneWins(t *testing.T) {
	l := newLeak(t, folder(t), folder(t))
	_, err := l.bob.tryPurge(folder(t), purge.Request{Decisions: []string{l.id}}, func(purge.Result) bool {
		l.ann.purge(l.fresh, l.id)
		return true
	})
	if wantCode(t, err, codes.LogMoved); sure(l.bob.Remote()) != l.old {
		t.Error("the store of the second has moved")
	}
	l.bob.move(l.fresh)
	l.check(t)

	l = newLeak(t, folder(t), folder(t))
	_, err = l.bob.tryPurge(l.fresh, purge.Request{Decisions: []string{l.id}}, func(purge.Result) bool {
		l.ann.purge(l.fresh, l.id)
		return true
	})
	wantCode(t, err, codes.RemoteNotEmpty)
	l.bob.move(l.fresh)
	l.check(t)
}

func TestWhatIsRecordedDuringAPurgeOrAMoveIsKept(t *testing.T) {
	l := newLeak(t, folder(t), folder(t))
	recording := func(m *member) purge.Confirm {
		return func(purge.Result) bool {
			m.decide("Meanwhile, "+m.options.Actor, "service:"+m.options.Actor, "It was "+password+".")
			return true
		}
	}
	sure(l.ann.tryPurge(l.fresh, purge.Request{Decisions: []string{l.id}}, recording(l.ann)))
	sure(purge.Move(t.Context(), l.bob.App, l.bob.options, l.fresh, recording(l.bob)))
	l.check(t)
	for _, title := range []string{"Meanwhile, Ann", "Meanwhile, Bob"} {
		if why := l.ann.page(title).Rationale; !strings.HasPrefix(why, "It was [purged_") {
			t.Errorf("%s says %q", title, why)
		}
	}
	if events := sure(l.ann.Status(t.Context())).Events; events != 6 {
		t.Errorf("the log has %d events", events)
	}
}

func TestAfterAMoveAWriterStillExtendsTheirOwnSide(t *testing.T) {
	l := newLeak(t, folder(t), folder(t))
	l.ann.decide("Ann's side", "Cart", "So.", "storage=postgres")
	l.ann.purge(l.fresh, l.id)
	l.bob.move(l.fresh)
	meet(l.ann, l.bob)
	l.ann.decide("Ann again", "Cart", "So.", "size=1")
	l.bob.decide("Bob again", "Cart", "So.", "size=2")
	meet(l.ann, l.bob)
	if titles := sure(l.ann.Branch(t.Context(), "Cart")).Titles; !slices.Equal(slices.Sorted(slices.Values(titles)), []string{"Ann again", "Bob again"}) {
		t.Errorf("the heads are %v", titles)
	}
}

func TestAfterAMoveTheInboxHasNoOldNews(t *testing.T) {
	l := newLeak(t, folder(t), folder(t))
	must(t, l.bob.MarkAllRead(t.Context(), sure(l.bob.Inbox(t.Context()))))
	l.ann.purge(l.fresh, l.id)
	l.bob.move(l.fresh)
	if entries := sure(l.bob.Inbox(t.Context())).Entries; len(entries) > 0 {
		t.Errorf("the inbox has %+v", entries)
	}
}

func TestAPurgeKeepsSettingsAndWritesTheProjectsFile(t *testing.T) {
	l := newLeak(t, folder(t), folder(t))
	l.ann.options.Project = t.TempDir()
	l.ann.App = sure(app.Open(l.ann.Dir(), l.ann.options))
	must(t, team.Save(t.Context(), l.ann.Settings(), sure(team.FromURL(l.ann.Settings(), l.old))))
	must(t, l.ann.Settings().Set(t.Context(), settings.StoreScope, "review", "agents"))
	notOurs := filepath.Join(l.ann.Dir(), ".notes")
	must(t, os.WriteFile(notOurs, nil, 0o666))
	l.ann.purge(l.fresh, l.id)
	must(t, team.Check(t.Context(), l.ann.Settings()))
	sure(os.Stat(notOurs))
	if sure(l.ann.Settings().ProjectFile()).Remote != l.fresh || sure(l.ann.Settings().Review(t.Context())) != settings.ReviewAgents {
		t.Error("the project's file or the settings are wrong")
	}
	if again := l.ann.purge(l.fresh, l.id); !again.Done || len(again.Purged) > 0 {
		t.Errorf("the same purge again gives %+v", again)
	}
}

func TestAnotherClientsShardKeepsItsIDAndCannotBeImportedAgain(t *testing.T) {
	ctx, theirs := t.Context(), filepath.Join(t.TempDir(), "i0123456789abcdef.ndjson")
	first, hash := remotetest.Event("i0123456789abcdef", "", 1, "It is "+password)
	second, _ := remotetest.Event("i0123456789abcdef", hash, 2, "Never pushed, with "+password)
	old, fresh := folder(t), folder(t)
	must(t, os.MkdirAll(filepath.Join(old, "segments", "i0123456789abcdef"), 0o777))
	must(t, os.WriteFile(filepath.Join(old, "segments", "i0123456789abcdef", "000001-1.ndjson"), append(first, '\n'), 0o666))
	must(t, os.WriteFile(theirs, slices.Concat(first, []byte("\n"), second, []byte("\n")), 0o666))
	shards := sure(log.ShardsIn(filepath.Dir(theirs)))
	ann := join(t, "Ann", old)
	ann.purge(fresh, string(ann.page("It is").ID))
	if install := ann.page("Purged").Install; install != "i0123456789abcdef" {
		t.Errorf("the shard is now %s", install)
	}
	_, err := ann.Adopt(ctx, shards)
	wantCode(t, err, codes.StaleStore)

	kim := &member{sure(app.Init(filepath.Join(t.TempDir(), "precedent"), app.Options{Actor: "Kim"})), t, app.Options{Actor: "Kim"}}
	sure(kim.Adopt(ctx, shards))
	kim.move(fresh)
	checkHealthy(ann, kim)
	ann.page("Never pushed, with [purged_")
	checkGone(t, []string{password}, fresh, ann, kim)
}
