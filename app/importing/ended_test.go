package importing_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/importing"
	"precedent/model"
)

const redisFile = "adr/0001-redis.md"

// importsAs imports the folder, checks what became of its first record, and returns that record's decision.
func (p adrProject) importsAs(recorded int, change importing.Change, ended importing.Ending) string {
	p.t.Helper()
	r := p.imports("adr", recorded).Records[0]
	if r.Change != change || r.Ended != ended {
		p.t.Errorf("want %s and %q: %+v", change, ended, r)
	}
	return string(r.ID)
}

// inForce checks the titles of the decisions that stand on the first record's element, oldest first.
func (p adrProject) inForce(want ...string) {
	p.t.Helper()
	history, err := p.History(p.t.Context(), "adr:0001-redis", time.Time{}, app.Page{})
	var got []string
	for _, d := range history.Decisions {
		if d.Standing.IsLive() {
			got = append(got, d.Title)
		}
	}
	if err != nil || !slices.Equal(got, want) {
		p.t.Errorf("%q are in force, want %q: %v", got, want, err)
	}
}

func (p adrProject) replace(id string) {
	p.t.Helper()
	p.did(p.Record(p.t.Context(), app.Entry{Title: "Use PG now", Why: "Slow.", Replaces: []string{id}}, app.WriteOptions{}))
}

// syncWithoutBranch lets each project sync twice through a remote.
func syncWithoutBranch(t *testing.T, remote string, team ...adrProject) {
	t.Helper()
	for _, p := range slices.Concat(team, team) {
		if err := p.SetRemote(t.Context(), remote, true); err != nil {
			t.Fatal(err)
		}
		if run, err := p.Sync(t.Context()); err != nil || run.Conflicts != 0 {
			t.Fatalf("%+v, %v", run, err)
		}
	}
}

func TestARetractedRecordStaysRetracted(t *testing.T) {
	p := newADRProject(t, "Ann")
	p.put(redisFile, adrRedis)
	p.did(p.Retract(t.Context(), p.importsAs(1, importing.Added, ""), "Wrong.", app.WriteOptions{}))
	p.importsAs(0, importing.Unchanged, importing.Retracted)

	p.options.Override = true
	p.did(p.Retract(t.Context(), p.importsAs(1, importing.Added, ""), "Wrong again.", app.WriteOptions{}))
	p.options.Override = false
	p.put(redisFile, "")
	p.put("adr/0001-store.md", adrRedis)
	p.importsAs(0, importing.Unchanged, importing.Retracted)

	p.put("adr/0001-store.md", adrRedis+"Now it is right.")
	p.importsAs(1, importing.Added, "")
	p.inForce("Use Redis")
	p.has("adr:0001-redis", "status=accepted")
}

func TestAnEditThatWasTakenBackStaysSo(t *testing.T) {
	edit := strings.Replace(adrRedis, "Use Redis", "Use Memcached", 1) + "It needs less memory."
	for _, ending := range []importing.Ending{importing.Retracted, importing.Reverted} {
		t.Run(string(ending), func(t *testing.T) {
			p := newADRProject(t, "Ann")
			p.commit("2019-03-04", redisFile, adrRedis)
			p.imports("adr", 1)
			p.commit("2019-06-01", redisFile, edit)
			takeBack := map[importing.Ending]verb{importing.Retracted: p.Retract, importing.Reverted: p.Revert}[ending]
			p.did(takeBack(t.Context(), p.importsAs(1, importing.Updated, ""), "No.", app.WriteOptions{}))
			p.importsAs(0, importing.Unchanged, ending)
			if ending == importing.Reverted {
				p.commit("2019-06-02", redisFile, edit+" A typo less.")
				p.importsAs(0, importing.Updated, ending)
				p.inForce("Revert: Use Memcached")
			}
			p.commit("2019-07-01", redisFile, adrRedis+"Very.")
			p.importsAs(1, importing.Updated, "")
			p.inForce("Use Redis")
		})
	}
}

type verb func(ctx context.Context, decision, why string, o app.WriteOptions) (answers.Receipt, error)

func TestAnEditDoesNotReviveARecord(t *testing.T) {
	for ending, successor := range map[importing.Ending]string{importing.Replaced: "Use PG now", importing.Reverted: "Revert: Use Redis"} {
		t.Run(string(ending), func(t *testing.T) {
			ann, bo, remote := newADRProject(t, "Ann"), newADRProject(t, "Bo"), t.TempDir()
			ann.put(redisFile, adrRedis)
			id := ann.importsAs(1, importing.Added, "")
			if ending == importing.Replaced {
				ann.replace(id)
			} else {
				ann.did(ann.Revert(t.Context(), id, "No.", app.WriteOptions{}))
			}
			syncWithoutBranch(t, remote, ann, bo)
			for _, p := range []adrProject{ann, bo} {
				p.put(redisFile, adrRedis+"A typo less.")
				p.importsAs(0, importing.Updated, ending)
			}
			syncWithoutBranch(t, remote, ann, bo)
			bo.importsAs(0, importing.Unchanged, ending)
			bo.inForce(successor)

			bo.put(redisFile, adrRedis) // an old checkout
			bo.importsAs(0, importing.Unchanged, ending)
			if d, err := bo.Decision(t.Context(), id); err != nil || !strings.HasSuffix(d.Rationale, "A typo less.") {
				t.Error(d.Rationale, err)
			}
		})
	}
}

func TestARevertThatWonABranchHolds(t *testing.T) {
	ann, bo, remote := newADRProject(t, "Ann"), newADRProject(t, "Bo"), t.TempDir()
	ann.put(redisFile, adrRedis)
	id := ann.importsAs(1, importing.Added, "")
	syncWithoutBranch(t, remote, ann, bo)
	revert, err := ann.Revert(t.Context(), id, "No.", app.WriteOptions{})
	ann.did(revert, err)
	bo.put(redisFile, adrRedis+"A typo less.")
	bo.imports("adr", 1)
	for _, p := range []adrProject{ann, bo} {
		if _, err := p.Sync(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	bo.did(bo.Resolve(t.Context(), app.Resolution{Element: "adr:0001-redis", Choice: answers.Choice{Take: revert.Decisions[0].ID}, Why: "Agreed."}, app.WriteOptions{}))
	bo.put(redisFile, adrRedis+"Two typos less.")
	bo.importsAs(0, importing.Updated, importing.Reverted)
}

func TestTheStatusOfAReplacedRecord(t *testing.T) {
	p := newADRProject(t, "Ann")
	p.put(redisFile, strings.Replace(adrRedis, "Accepted", "Proposed", 1))
	p.imports("adr", 1)
	p.put(redisFile, adrRedis)
	p.replace(p.importsAs(1, importing.Updated, ""))
	p.put(redisFile, strings.Replace(adrRedis, "Accepted", "Deprecated", 1))
	p.importsAs(0, importing.Updated, importing.Replaced)
	p.inForce("Use PG now")

	p.put(redisFile, adrSuperseded)
	p.put("adr/0002-postgres.md", adrPostgres)
	p.importsAs(2, importing.Updated, "")
	p.has("adr:0001-redis", "status=superseded", "SUPERSEDED_BY 0002-postgres=yes")
}

func TestTheVersionThatHoldsGetsTheNewPath(t *testing.T) {
	p := newADRProject(t, "Ann")
	p.put(redisFile, adrRedis)
	first := p.importsAs(1, importing.Added, "")
	p.put(redisFile, adrRedis+"Very.")
	p.did(p.Retract(t.Context(), p.importsAs(1, importing.Updated, ""), "No.", app.WriteOptions{}))
	p.put(redisFile, "")
	p.put("adr/0001-store.md", adrRedis+"Very.")
	p.importsAs(0, importing.Moved, importing.Retracted)
	if d, err := p.Decision(t.Context(), first); err != nil || d.Refs[0].URL != "adr/0001-store.md" {
		t.Error(d.Refs, err)
	}
}

func TestTheRefFollowsARenamedFile(t *testing.T) {
	p := newADRProject(t, "Ann")
	p.commit("2019-03-04", redisFile, adrRedis)
	id := p.importsAs(1, importing.Added, "")
	p.did(p.Amend(t.Context(), id, app.Correction{Refs: []string{"file:notes.txt"}}, app.WriteOptions{}))
	namesFile := func(change importing.Change, want string) {
		t.Helper()
		p.importsAs(0, change, "")
		d, err := p.Decision(t.Context(), id)
		refs := slices.DeleteFunc(d.Refs, func(ref model.Ref) bool { return ref.System != "file" || ref.URL == "notes.txt" })
		if err != nil || len(refs) != 1 || refs[0].URL != want {
			t.Errorf("%v, want %s: %v", refs, want, err)
		}
	}
	rename := func(day, from, to string) {
		p.put(from, "")
		p.commit(day, to, adrRedis)
	}
	rename("2019-04-01", redisFile, "adr/0001 store.md")
	namesFile(importing.Moved, "adr/0001%20store.md")
	p.git("2019-04-01", "checkout", "-q", "2019-03-04")
	namesFile(importing.Unchanged, "adr/0001%20store.md")

	p.git("2019-04-01", "checkout", "-q", "2019-04-01")
	rename("2019-05-01", "adr/0001 store.md", redisFile)
	namesFile(importing.Moved, redisFile)

	if err := os.Rename(filepath.Join(p.top, "adr"), filepath.Join(p.top, "records")); err != nil {
		t.Fatal(err)
	}
	if moved := p.imports("records", 0); moved.Amended != 1 {
		t.Error(moved)
	}
}
