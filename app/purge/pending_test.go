package purge_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"precedent/app"
	"precedent/app/purge"
	"precedent/app/team"
	"precedent/model"
	"precedent/model/codes"
)

// refusesToJoin demands that a join fails, and leaves the store's remote as it was.
func (m *member) refusesToJoin(url string, code codes.Code) {
	m.t.Helper()
	before := sure(m.Remote())
	_, _, err := app.Join(m.t.Context(), m.Dir(), url, true, m.options)
	if wantCode(m.t, err, code); sure(m.Remote()) != before {
		m.t.Errorf("the remote is now %s", sure(m.Remote()))
	}
}

func TestAStoreThatHasSeenANoticeFillsNoOtherRemote(t *testing.T) {
	for _, seenIn := range []codes.Code{codes.LogMoved, codes.StaleStore} {
		l, between := newLeak(t, folder(t), folder(t)), folder(t)
		l.ann.purge(between, l.id)
		if seenIn == codes.StaleStore {
			l.bob.pointAt(between)
		}
		wantCode(t, l.bob.trySync(), seenIn)
		l.ann.pointAt(l.fresh)
		must(t, l.ann.doctor(true))
		must(t, os.RemoveAll(between))

		l.bob.refusesToJoin(between, codes.PurgedLogMissing)
		if _, err := os.Stat(between); err == nil {
			t.Error("the join has made the folder")
		}
		l.bob.pointAt(between)
		wantCode(t, l.bob.trySync(), codes.PurgedLogMissing)
		wantCode(t, l.bob.doctor(true), codes.PurgedLogMissing)
		must(t, l.bob.UnsetRemote(t.Context()))
		_, err := l.bob.tryPurge(between, purge.Request{Decisions: []string{string(l.bob.page("Keep carts").ID)}}, yes)
		wantCode(t, err, codes.PurgedLogMissing)
		checkGone(t, []string{password}, between)
		l.bob.move(l.fresh)
		l.check(t)
	}
}

func TestAStoreFindsTheNoticeInTheRemoteThatItLeaves(t *testing.T) {
	l, other := newLeak(t, folder(t), folder(t)), folder(t)
	cat, dee, eve := join(t, "Cat", l.old), join(t, "Dee", l.old), join(t, "Eve", l.old)
	eve.pointAt(l.fresh) // she will leave the remote that has the purged log
	l.ann.purge(l.fresh, l.id)

	dee.refusesToJoin(other, codes.PurgedLogMissing)
	must(t, cat.UnsetRemote(t.Context()))
	for _, m := range []*member{l.bob, cat, eve} {
		m.pointAt(other)
		wantCode(t, m.trySync(), codes.PurgedLogMissing)
		wantCode(t, m.doctor(true), codes.PurgedLogMissing)
	}
	if files := contentsOfRemote(t, other); len(files) > 0 {
		t.Errorf("%d files were uploaded", len(files))
	}
	l.bob.move(l.fresh)
	l.check(t)
}

func TestARemoteThatIsGoneCanBeLeft(t *testing.T) {
	gone, next := folder(t), folder(t)
	ann := join(t, "Ann", gone)
	ann.decide("Send mail", "service:Mail", "It is needed.")
	must(t, ann.trySync())
	must(t, os.RemoveAll(gone))
	err := ann.SetRemote(t.Context(), next, false)
	if wantCode(t, err, codes.OtherTeam); !strings.Contains(err.Error(), "whether somebody has purged") {
		t.Errorf("the question is %q", err)
	}
	ann.pointAt(next)
	if pushed := sure(ann.Sync(t.Context())).Pushed; pushed != 1 {
		t.Errorf("%d decisions were pushed", pushed)
	}
}

func TestAStoreDoesNotMoveToALogThatMissedThePurge(t *testing.T) {
	l, other := newLeak(t, folder(t), folder(t)), folder(t)
	cat := join(t, "Cat", l.old)
	must(t, cat.UnsetRemote(t.Context()))
	l.ann.purge(l.fresh, l.id)
	cat.purge(other, string(cat.page("Keep carts").ID))
	_, err := purge.Move(t.Context(), l.bob.App, l.bob.options, other, yes)
	wantCode(t, err, codes.PurgedLogMissing)
}

func TestADeletedNoticeIsForgottenOnlyIfTheOldLogStays(t *testing.T) {
	for _, isFalse := range []bool{true, false} {
		l := newLeak(t, folder(t), folder(t))
		l.ann.purge(l.fresh, l.id)
		wantCode(t, l.bob.trySync(), codes.LogMoved)
		must(t, os.Remove(filepath.Join(l.old, "seals", "purge", "moved.json")))
		if isFalse {
			must(t, l.bob.trySync())
			l.bob.pointAt(folder(t))
			must(t, l.bob.trySync())
			continue
		}
		emptyFolder(t, l.old, false)
		wantCode(t, l.bob.doctor(true), codes.PurgedLogMissing)
		checkGone(t, []string{password}, l.old)
	}
}

func TestARefusedJoinChangesNothing(t *testing.T) {
	l := newLeak(t, folder(t), folder(t))
	l.ann.purge(l.fresh, l.id)
	l.ann.refusesToJoin(l.old, codes.StaleRemote)
	must(t, l.ann.trySync())

	clone := t.TempDir()
	_, _, err := app.Join(t.Context(), filepath.Join(clone, "stores", "new"), l.old, false, app.Options{})
	if wantCode(t, err, codes.LogMoved); len(sure(os.ReadDir(clone))) > 0 {
		t.Error("the join has left files in a new clone")
	}

	stranger := join(t, "Dee", folder(t))
	stranger.decide("Send mail", "service:Mail", "It is needed.")
	must(t, stranger.trySync())
	stranger.refusesToJoin(l.old, codes.LogMoved)
	must(t, stranger.trySync()) // the notice was another team's
}

func TestAStaleStoreKnowsWhereToMove(t *testing.T) {
	l := newLeak(t, folder(t), folder(t))
	l.ann.purge(l.fresh, l.id)
	l.bob.pointAt(l.fresh)
	if err := l.bob.trySync(); model.RefusalOf(err).Remote != l.fresh {
		t.Errorf("%v names %q", err, model.RefusalOf(err).Remote)
	}
	if target, err := team.FromProjectOrStore(t.Context(), l.bob.Settings()); target.URL != l.fresh {
		t.Errorf("a bare join takes %q: %v", target.URL, err)
	}
}
