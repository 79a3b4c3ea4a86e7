package purge_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"precedent/app"
	"precedent/app/purge"
	"precedent/app/team"
	"precedent/model/codes"
	"precedent/remote/remotetest"
)

func (m *member) trySync() error {
	_, err := m.Sync(m.t.Context())
	return err
}

// doctor returns the first problem that is left.
func (m *member) doctor(repair bool) error {
	if problems := sure(m.Doctor(m.t.Context(), repair)).Problems; len(problems) > 0 {
		return problems[0].Refusal()
	}
	return nil
}

func (m *member) pointAt(url string) { must(m.t, m.SetRemote(m.t.Context(), url, true)) }

// emptyFolder deletes all of a folder remote, apart from the notices if keepNotices.
func emptyFolder(t *testing.T, remote string, keepNotices bool) {
	for _, path := range sure(filepath.Glob(filepath.Join(remote, "*", "*"))) {
		if !keepNotices || filepath.Base(path) != "purge" {
			must(t, os.RemoveAll(path))
		}
	}
}

func TestTheNoticesGoWhereverThePurgedLogGoes(t *testing.T) {
	for name, firstContact := range map[string]func(*member) error{"sync": (*member).trySync, "repair": func(m *member) error { return m.doctor(true) }} {
		t.Run(name, func(t *testing.T) {
			l := newLeak(t, folder(t), folder(t))
			l.ann.purge(l.fresh, l.id)
			l.fresh = folder(t)
			l.ann.pointAt(l.fresh)
			must(t, firstContact(l.ann))
			l.bob.pointAt(l.fresh)
			wantCode(t, l.bob.trySync(), codes.StaleStore)
			wantCode(t, l.bob.doctor(true), codes.StaleStore)
			must(t, l.ann.doctor(true))
			l.bob.move(l.fresh)
			l.check(t)
		})
	}
}

func TestOldShardsInAPurgedStoreReachNoOtherRemote(t *testing.T) {
	l := newLeak(t, folder(t), folder(t))
	l.ann.purge(l.fresh, l.id)
	must(t, os.CopyFS(filepath.Join(l.ann.Dir(), "log"), os.DirFS(filepath.Join(l.bob.Dir(), "log"))))
	l.ann.pointAt(folder(t))
	wantCode(t, l.ann.doctor(true), codes.StaleStore)
}

func TestLostNoticesAreReportedAndPutBack(t *testing.T) {
	l := newLeak(t, folder(t), folder(t))
	l.ann.purge(l.fresh, l.id)
	must(t, os.RemoveAll(filepath.Join(l.fresh, "seals", "purge")))
	wantCode(t, l.ann.doctor(false), codes.DamagedRemote)
	must(t, l.ann.trySync())
	l.bob.move(l.fresh)
	l.check(t)
}

func TestAPurgedStoreRefusesARemoteWithAnOlderLog(t *testing.T) {
	l := newLeak(t, folder(t), folder(t))
	must(t, l.bob.UnsetRemote(t.Context())) // so that he misses the purges
	second := l.ann.decide("Call the customer", "Cart", "Her number is 555-0134-9921.")
	between, filledByBob, purgedByBob := folder(t), folder(t), folder(t)
	l.ann.purge(between, l.id)
	l.ann.purge(l.fresh, string(l.ann.page("Call").ID))
	l.bob.pointAt(filledByBob)
	must(t, l.bob.trySync())
	must(t, l.bob.UnsetRemote(t.Context()))
	l.bob.purge(purgedByBob, string(l.bob.page("Keep carts").ID))
	for _, older := range []string{l.old, between, filledByBob, purgedByBob} {
		before := len(contentsOfRemote(t, older))
		l.ann.pointAt(older)
		wantCode(t, l.ann.trySync(), codes.StaleRemote)
		wantCode(t, l.ann.doctor(true), codes.StaleRemote)
		if len(contentsOfRemote(t, older)) != before {
			t.Errorf("%s was written to", older)
		}
	}
	checkGone(t, []string{password, "0134-9921", second}, l.fresh, l.ann)
}

func TestALookAtTheOldRepositoryLeavesNothingInAPurgedStore(t *testing.T) {
	remotetest.IsolateGit(t)
	l := newLeak(t, "git+file://"+remotetest.BareRepository(t, folder(t)), folder(t))
	l.ann.purge(l.fresh, l.id)
	wantCode(t, l.ann.SetRemote(t.Context(), l.old, false), codes.OtherTeam)
	checkGone(t, []string{password}, l.fresh, l.ann)
	l.ann.pointAt(l.old)
	wantCode(t, l.ann.trySync(), codes.StaleRemote)
	checkGone(t, []string{password}, l.fresh, l.ann)
	l.ann.pointAt(l.fresh)
	checkGone(t, []string{password}, l.fresh, l.ann)
}

func TestAStoreThatMissedThePurgeDoesNotFillTheOldRemote(t *testing.T) {
	for keepNotice, code := range map[bool]codes.Code{true: codes.LogMoved, false: codes.RemoteEmptied} {
		l := newLeak(t, folder(t), folder(t))
		l.bob.purge(l.fresh, l.id)
		emptyFolder(t, l.old, keepNotice)
		wantCode(t, l.ann.trySync(), code)
		wantCode(t, l.ann.doctor(false), code)
		if keepNotice {
			wantCode(t, l.ann.doctor(true), code)
		}
		checkGone(t, []string{password}, l.old)
		l.ann.move(l.fresh)
		checkHealthy(l.ann, l.bob)
	}
}

func TestAShardIsMendedFromTheOldRemoteBeforeAMove(t *testing.T) {
	l := newLeak(t, folder(t), folder(t))
	shard := filepath.Join(l.bob.Dir(), "log", string(l.bob.page("Use the shared").Install)+".ndjson")
	l.ann.purge(l.fresh, l.id)
	must(t, os.WriteFile(shard, []byte(strings.Replace(string(sure(os.ReadFile(shard))), "vault", "fault", 1)), 0o666))
	wantCode(t, l.bob.doctor(true), codes.LogMoved)
	if pushed := contentsOfRemote(t, l.old).holding("Move the login"); len(pushed) > 0 {
		t.Errorf("the repair has pushed %v", pushed)
	}
	l.bob.move(l.fresh)
	l.check(t)
}

func TestThePurgedLogCanGoBackToTheOldRemote(t *testing.T) {
	l := newLeak(t, folder(t), folder(t))
	for _, title := range []string{"Use the shared", "Another slip"} { // the second purge finds the notices of the first
		l.ann.decide("Another slip", "service:Mail", "It is a mistake.")
		l.ann.purge(folder(t), string(l.ann.page(title).ID))
		emptyFolder(t, l.old, true)
		wantCode(t, l.bob.trySync(), codes.LogMoved)
		l.ann.pointAt(l.old)
		must(t, l.ann.doctor(true))
		wantCode(t, l.bob.trySync(), codes.StaleStore)
	}
	l.bob.move(l.old)
	checkHealthy(l.ann, l.bob, join(t, "Cat", l.old))
	checkGone(t, []string{password, "Another slip"}, l.old, l.ann, l.bob)
}

func TestAPurgeWhoseOldRemoteIsGone(t *testing.T) {
	for _, isMissing := range []bool{true, false} {
		l := newLeak(t, folder(t), folder(t))
		if emptyFolder(t, l.old, false); isMissing {
			must(t, os.RemoveAll(l.old))
		}
		_, err := l.ann.tryPurge(l.fresh, purge.Request{Decisions: []string{l.id}}, yes)
		wantCode(t, err, codes.OldRemoteGone)
		must(t, l.ann.UnsetRemote(t.Context()))
		l.ann.purge(l.fresh, l.id)
		l.bob.move(l.fresh)
		l.check(t)
	}
}

func TestADecisionIsNoLongerAmendedOnceItsAmendmentIsPurged(t *testing.T) {
	ann := join(t, "Ann", folder(t))
	id := ann.decide("Send mail", "service:Mail", "It is needed.")
	sure(ann.Amend(t.Context(), id, app.Correction{Why: "Log in with " + password + "."}, plainly))
	ann.purge(folder(t), string(ann.page("Send mail").Amended.ID))
	if page := ann.page("Send mail"); page.Amended != nil || page.Rationale != "It is needed." {
		t.Errorf("the decision is %+v", page)
	}
}

func TestFollowingANoticeToARemoteThatTheTeamHasLeft(t *testing.T) {
	l, latest := newLeak(t, folder(t), folder(t)), folder(t)
	l.ann.purge(l.fresh, l.id)
	l.ann.pointAt(latest)
	must(t, l.ann.doctor(true))
	l.bob.options.Project = t.TempDir()
	l.bob.App = sure(app.Open(l.bob.Dir(), l.bob.options))
	must(t, l.bob.Settings().SaveProjectRemote(latest, "", "shop"))

	l.bob.move(l.fresh)
	wantCode(t, team.Check(t.Context(), l.bob.Settings()), codes.RemoteChanged)
	l.bob.pointAt(latest)
	must(t, team.Check(t.Context(), l.bob.Settings()))
	must(t, l.bob.doctor(true))
	l.fresh = latest
	l.check(t)
}
