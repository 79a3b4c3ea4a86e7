package importing_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"precedent/app"
	"precedent/app/importing"
	"precedent/internal/git"
	"precedent/model"
	"precedent/model/codes"
)

// git runs git in the project, as of a day.
func (p adrProject) git(day string, args ...string) {
	p.t.Helper()
	client := git.Client{Dir: p.top, Env: []string{"GIT_CONFIG_GLOBAL=" + os.DevNull}}
	for _, who := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		client.Env = append(client.Env, who+"_NAME=T", who+"_EMAIL=t@example.com", who+"_DATE="+day+"T12:00:00Z")
	}
	if _, err := client.Run(p.t.Context(), args...); err != nil {
		p.t.Fatal(args, err)
	}
}

// commit commits one file, and tags the commit with its day.
func (p adrProject) commit(day, name, content string) {
	p.t.Helper()
	p.put(name, content)
	p.git(day, "init", "-q")
	p.git(day, "add", "adr")
	p.git(day, "commit", "-qm", day)
	p.git(day, "tag", day)
}

// hadStatus checks the status of an element at the start of a day.
func (p adrProject) hadStatus(element, day, want string) {
	p.t.Helper()
	at, _ := time.Parse(time.DateOnly, day)
	e, err := p.Element(p.t.Context(), element, at, 0)
	got := ""
	for _, v := range e.Values {
		if v.Key == model.StatusProp {
			got = v.Value
		}
	}
	if err != nil || got != want {
		p.t.Errorf("on %s %s was %q, want %q: %v", day, element, got, want, err)
	}
}

// refusesAsOutdated checks that an import changes nothing, and says so of its first record.
func (p adrProject) refusesAsOutdated(dir string) {
	p.t.Helper()
	result := p.imports(dir, 0)
	isReported := slices.ContainsFunc(result.Uncertain, func(r importing.Remark) bool { return r.Code == codes.OutdatedRecord })
	if result.Records[0].Change != importing.Outdated || !isReported {
		p.t.Errorf("%s: %+v", dir, result)
	}
}

func TestAnOldCopyDoesNotBringARecordBack(t *testing.T) {
	for name, old := range map[string]struct {
		file, text string
		wasSeen    bool
	}{
		"imported before":        {"adr/0001-redis.md", adrRedis + "Very.", true},
		"never imported":         {"adr/0001-redis.md", adrRedis, false},
		"with other text":        {"adr/0001-redis.md", adrRedis + "We may regret this.", false},
		"in another folder":      {"backup/0001-redis.md", adrRedis, true},
		"renamed and retitled":   {"adr/0001-cache.md", strings.Replace(adrRedis, "Use Redis", "Use a cache", 1), false},
		"renumbered in the past": {"adr/drafts/0009-cache.md", strings.Replace(adrRedis, "1. Use Redis", "9. Use Redis", 1), true},
	} {
		t.Run(name, func(t *testing.T) {
			p, dir, first := newADRProject(t, "Ann"), strings.Split(old.file, "/")[0], 3
			if old.wasSeen {
				p.put(old.file, old.text)
				p.imports(dir, 1)
				p.put(old.file, "")
				first = 2
			}
			p.put("adr/0001-redis.md", adrSuperseded)
			p.put("adr/0002-postgres.md", adrPostgres)
			p.imports("adr", first)
			if dir == "adr" {
				p.put("adr/0001-redis.md", "")
				p.put("adr/0002-postgres.md", "")
			}
			p.put(old.file, old.text)
			p.refusesAsOutdated(dir)
		})
	}
}

func TestAnOutdatedSuccessorSaysNothing(t *testing.T) {
	const successor = "# Use Postgres\n\nStatus: accepted\n\nSupersedes ADR-1"
	p := newADRProject(t, "Ann")
	p.put("adr/0001-redis.md", adrRedis)
	p.put("adr/0002-postgres.md", successor)
	p.imports("adr", 2)
	p.put("adr/0002-postgres.md", strings.Replace(successor, "accepted", "proposed", 1))
	p.imports("adr", 0)
	p.put("adr/0002-postgres.md", "# Use Postgres\n\nStatus: accepted\n\nBeside Redis after all.")
	p.imports("adr", 2)
	p.put("adr/0002-postgres.md", successor)
	p.imports("adr", 0)
	p.has("adr:0001-redis", "status=accepted")
}

func TestGitTellsAnOldCheckoutFromADeliberateReturn(t *testing.T) {
	p := newADRProject(t, "Ann")
	p.commit("2019-03-04", "adr/0001-redis.md", adrRedis+"A first thought.")
	p.commit("2019-06-01", "adr/0001-redis.md", adrRedis)
	p.imports("adr", 1)
	p.git("2019-06-01", "checkout", "-q", "2019-03-04")
	p.refusesAsOutdated("adr")

	p.git("2019-06-01", "checkout", "-q", "2019-06-01")
	p.commit("2021-01-10", "adr/0001-redis.md", strings.Replace(adrRedis, "Accepted", "Deprecated", 1))
	p.commit("2022-01-10", "adr/0001-redis.md", strings.Replace(adrRedis, "Accepted", "Deprecated", 1)+"A typo less.")
	p.imports("adr", 1)
	p.commit("2023-01-10", "adr/0001-redis.md", adrRedis)
	p.imports("adr", 1)
	for day, want := range map[string]string{"2021-01-09": "accepted", "2021-01-11": "deprecated", "2023-01-09": "deprecated", "2023-01-11": "accepted"} {
		p.hadStatus("adr:0001-redis", day, want)
	}
}

func TestAChangeOfStatusIsDatedWhenItHappened(t *testing.T) {
	for _, importedBefore := range []bool{false, true} {
		p, count := newADRProject(t, "Ann"), 5
		p.commit("2019-03-04", "adr/0001-redis.md", adrRedis)
		p.commit("2019-03-05", "adr/0003-ftp.md", "# Use FTP\nDate: 2019-03-05\nStatus: accepted")
		if importedBefore {
			p.imports("adr", 2)
			count = 3
		}
		p.commit("2020-07-08", "adr/0003-ftp.md", "# Use FTP\nDate: 2019-03-05\nStatus: deprecated")
		p.put("adr/0001-redis.md", adrSuperseded)
		p.put("adr/0002-postgres.md", adrPostgres)
		p.imports("adr", count)
		p.put("adr/0001-redis.md", adrSuperseded+"A typo less.")
		p.imports("adr", 1)
		p.hadStatus("adr:0001-redis", "2021-05-05", "accepted")
		p.hadStatus("adr:0001-redis", "2021-05-07", "superseded")
		p.hadStatus("adr:0003-ftp", "2020-07-07", "accepted")
		p.hadStatus("adr:0003-ftp", "2020-07-09", "deprecated")
	}
}

func TestAnEditKeepsWhatTheTeamDecided(t *testing.T) {
	p := newADRProject(t, "Ann")
	p.put("adr/0001-redis.md", "---\npaths: cache\ntags: [db]\n---\n"+adrRedis)
	p.imports("adr", 1)
	p.has("adr:0001-redis", "paths=cache", "status=accepted", "tags=db")
	p.did(p.Record(t.Context(), app.Entry{Title: "Scope", On: "adr:0001-redis", Set: []string{"paths=src/cache"}}, app.WriteOptions{}))
	p.did(p.Retire(t.Context(), "adr:0001-redis", "Gone.", app.WriteOptions{}))
	p.imports("adr", 0)
	for _, edit := range []string{"A typo less.", "Another."} {
		p.put("adr/0001-redis.md", "---\npaths: cache\n---\n"+adrRedis+edit)
		if remarks := p.imports("adr", 1).Uncertain; len(remarks) != 1 || !strings.Contains(remarks[0].Reason, "retired") {
			t.Error(remarks)
		}
		p.has("adr:0001-redis", "paths=src/cache", "status=retired")
	}
	p.put("adr/0001-redis.md", strings.Replace(adrRedis, "Accepted", "Deprecated", 1))
	p.imports("adr", 1)
	p.has("adr:0001-redis", "paths=src/cache", "status=deprecated")
}

func TestAnUnknownStatusCanBeMapped(t *testing.T) {
	p := newADRProject(t, "Ann")
	p.put("adr/0001-a.md", "# A\nStatus: Stagnant")
	p.put("adr/0002-b.md", "# B\nStatus: stagnant.")
	if got := p.imports("adr", 2).UnknownStatuses; len(got) != 1 || got[0].Word != "Stagnant" || len(got[0].Files) != 2 {
		t.Error(got)
	}
	p.has("adr:0001-a", "stated_status=Stagnant", "status=proposed")
	p.options.Statuses = map[string]string{"STAGNANT": "deprecated"}
	if got := p.imports("adr", 2).UnknownStatuses; len(got) != 0 {
		t.Error(got)
	}
	p.options.Statuses = nil // as a teammate would import
	p.imports("adr", 0)
	p.has("adr:0001-a", "stated_status=Stagnant", "status=deprecated")

	p.put(".precedent.toml", "[status]\nStagnant = 'rejected'")
	p.imports("adr", 2)
	p.has("adr:0001-a", "stated_status=Stagnant", "status=rejected")
	p.options.Statuses = map[string]string{"Stagnant": "in_force"}
	p.imports("adr", 2)
	p.has("adr:0001-a", "stated_status=Stagnant", "status=accepted")

	p.options.Statuses = map[string]string{"Stagnant": "mauve"}
	if _, err := importing.ADR(t.Context(), p.App, filepath.Join(p.top, "adr"), p.options); model.CodeOf(err) != codes.BadStatusMapping {
		t.Error(err)
	}
}

func TestARowIsTheSameRecordWhenOthersAreAdded(t *testing.T) {
	const header = "No,Decision,Date,Status\n"
	p := newADRProject(t, "Ann")
	p.put("adr/log.csv", header+"1,Ship weekly,2023-08-14,Done\n2,Add a bot,2023-09-18,Open")
	p.put("adr/0001-redis.md", adrRedis)
	p.imports("adr", 3)
	p.put("adr/log.csv", header+"1,Ship weekly,2023-08-14,Done\n2,Test first,2023-09-01,Done\n3,Add a bot,2023-09-18,Rejected")
	if result := p.imports("adr/log.csv", 2); result.Records[2].Element != "adr:log/2" || len(result.Uncertain) != 0 {
		t.Errorf("%+v", result)
	}
	p.has("adr:log/2", "status=rejected")
}

// The ids are those that the first release gave these files. Teammates with either version must agree on them.
func TestDecisionIDsAreStable(t *testing.T) {
	p := newADRProject(t, "Ann")
	p.put("adr/0001-redis.md", adrSuperseded)
	p.put("adr/0002-postgres.md", adrPostgres)
	if r := p.imports("adr", 3).Records; r[0].ID != "d_5ac15a85300e0b43aa7b4470" || r[1].ID != "d_1662d716436c6f4b889ee5c0" {
		t.Error(r[0].ID, r[1].ID)
	}
}
