package importing_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"precedent/app"
	"precedent/app/importing"
	"precedent/app/purge"
	"precedent/app/team"
	"precedent/model"
	"precedent/model/codes"
)

const (
	privateLine = "\n\nAsk Marlene Okonkwo, who is on sick leave."
	cleanRecord = "# Use Redis\n\nDate: 2020-01-10\nStatus: accepted\n\nIt is fast."
	otherRecord = "# Queue mail\n\nDate: 2020-01-10\nStatus: accepted\n\nServers fail."
)

func (p adrProject) purge(id model.DecisionID) {
	p.t.Helper()
	to, err := team.FromURL(p.Settings(), filepath.Join(p.t.TempDir(), "team"))
	if err == nil {
		_, err = purge.Purge(p.t.Context(), p.App, app.Options{Actor: "Ann", Project: p.top}, to,
			purge.Request{Decisions: []string{string(id)}, Also: []string{"Okonkwo"}}, func(purge.Result) bool { return true })
	}
	if err != nil {
		p.t.Fatal(err)
	}
}

func TestAnImportDoesNotBringBackPurgedText(t *testing.T) {
	for name, c := range map[string]struct{ before, after, fileAfter string }{
		"unchanged":     {after: cleanRecord, fileAfter: redisFile},
		"renamed":       {after: cleanRecord, fileAfter: "adr/0007-cache.md"},
		"dated anew":    {after: strings.Replace(cleanRecord, "2020", "2021", 1), fileAfter: redisFile},
		"later version": {before: cleanRecord, after: cleanRecord, fileAfter: redisFile},
	} {
		t.Run(name, func(t *testing.T) {
			p := newADRProject(t, "Ann")
			p.put("adr/0009-mail.md", otherRecord)
			p.imports("adr", 1)
			if c.before != "" {
				p.put(redisFile, c.before)
				p.imports("adr", 1)
			}
			p.put(redisFile, cleanRecord+privateLine)
			p.purge(p.imports(redisFile, 1).Records[0].ID)
			p.put(redisFile, "")
			p.put(c.fileAfter, c.after+privateLine)
			_, err := importing.ADR(t.Context(), p.App, filepath.Join(p.top, c.fileAfter), p.options)
			if model.CodeOf(err) != codes.PurgedRecord {
				t.Fatalf("the import ends in %v", err)
			}
			p.put(c.fileAfter, c.after+" Ask the team.")
			p.options.Override = true
			p.imports(c.fileAfter, 1)
			p.options.Override = false
			p.put(c.fileAfter, c.after+" Ask anyone.")
			p.imports(c.fileAfter, 1)
		})
	}
}

func TestAnImportSkipsOnlyTheRecordsThatLostText(t *testing.T) {
	p := newADRProject(t, "Ann")
	p.put(redisFile, cleanRecord+privateLine)
	p.put("adr/0002-mail.md", "# Queue mail\n\nDate: 2020-03-04\n\nOkonkwo wants it.")
	p.purge(p.imports("adr", 2).Records[0].ID)
	p.put("adr/0003-go.md", "# Use Go\n\nDate: 2020-05-06\n\nWe know it.")
	if skipped := p.imports("adr", 1).Skipped; len(skipped) != 2 || skipped[0].Code != codes.PurgedRecord || skipped[1].Code != codes.PurgedRecord {
		t.Error(skipped)
	}
}

func TestThePurgeOfTheOnlyRecordIsRecognised(t *testing.T) {
	for _, isRetracted := range []bool{false, true} {
		p := newADRProject(t, "Ann")
		p.put(redisFile, cleanRecord+privateLine)
		id := p.imports("adr", 1).Records[0].ID
		if isRetracted {
			p.did(p.Retract(t.Context(), string(id), "A slip.", app.WriteOptions{}))
		}
		p.purge(id)
		if _, err := importing.ADR(t.Context(), p.App, filepath.Join(p.top, "adr"), p.options); model.CodeOf(err) != codes.PurgedRecord {
			t.Errorf("retracted is %v, and the import ends in %v", isRetracted, err)
		}
	}
}

func TestARecordThatIsDatedAfterThePurgeIsRecognisedByGit(t *testing.T) {
	p := newADRProject(t, "Ann")
	p.commit("2020-01-10", redisFile, cleanRecord+privateLine)
	p.purge(p.imports("adr", 1).Records[0].ID)
	later := p.Now().AddDate(0, 0, 2)
	p.App, _ = app.Open(p.Dir(), app.Options{Actor: "Ann", Project: p.top, Now: func() time.Time { return later }})
	day := later.UTC().Format(time.DateOnly)
	p.put("adr/0002-mail.md", strings.Replace(otherRecord, "2020-01-10", day, 1))
	p.commit(day, redisFile, strings.Replace(cleanRecord, "2020-01-10", day, 1)+privateLine)
	if skipped := p.imports("adr", 1).Skipped; len(skipped) != 1 || skipped[0].File != "0001-redis.md" || skipped[0].Code != codes.PurgedRecord {
		t.Error(skipped)
	}
}

func TestAnImportDoesNotBringBackAPurgedAmendment(t *testing.T) {
	p := newADRProject(t, "Ann")
	p.put(redisFile, cleanRecord)
	id := string(p.imports("adr", 1).Records[0].ID)
	p.replace(id) // a change of the file is then an amendment
	p.put(redisFile, cleanRecord+privateLine)
	p.imports("adr", 0)
	page, err := p.Decision(t.Context(), id)
	if err != nil {
		t.Fatal(err)
	}
	p.purge(page.Amended.ID)
	if _, err := importing.ADR(t.Context(), p.App, filepath.Join(p.top, "adr"), p.options); model.CodeOf(err) != codes.PurgedRecord {
		t.Fatalf("the import ends in %v", err)
	}
	p.put(redisFile, cleanRecord+" Ask the team.")
	for _, step := range []struct {
		override bool
		amended  int
	}{{true, 1}, {false, 0}} {
		p.options.Override = step.override
		if result := p.imports("adr", 0); result.Amended != step.amended || len(result.Skipped) > 0 {
			t.Errorf("%+v gives %+v", step, result)
		}
	}
}
