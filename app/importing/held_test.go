package importing_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/importing"
	"precedent/model"
	"precedent/model/codes"
)

func (p adrProject) did(_ answers.Receipt, err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p adrProject) has(element string, want ...string) {
	p.t.Helper()
	if got := p.values(element); !slices.Equal(got, want) {
		p.t.Errorf("%s has %q, want %q", element, got, want)
	}
}

func TestARenamedRecordIsStillTheSameRecord(t *testing.T) {
	for _, name := range []string{"adr:Redis", "policy:Redis"} {
		p := newADRProject(t, "Ann")
		p.put("adr/0001-redis.md", adrRedis)
		p.put("adr/0002-postgres.md", adrPostgres)
		p.imports("adr", 2)
		p.did(p.Rename(t.Context(), "adr:0001-redis", name, "Shorter.", app.WriteOptions{}))
		p.imports("adr", 0)

		p.put("adr/0001-redis.md", adrSuperseded)
		if got := p.imports("adr", 1).Records[0]; got.Element != name || got.Change != importing.Updated {
			t.Errorf("%+v", got)
		}
		p.options.Override = true
		p.put("adr/0001-redis.md", adrRedis)
		p.put("adr/0002-postgres.md", "# Use Postgres\nStatus: accepted")
		p.imports("adr", 2)
		p.has(name, "status=accepted")
		p.has("adr:0002-postgres", "status=accepted")
	}
}

func TestAMergedRecordDoesNotTakeOverTheOther(t *testing.T) {
	p := newADRProject(t, "Ann")
	p.put("adr/0001-redis.md", adrRedis)
	p.put("adr/0002-postgres.md", adrPostgres)
	p.imports("adr", 2)
	p.did(p.Merge(t.Context(), "adr:0001-redis", "adr:0002-postgres", "One subject.", app.WriteOptions{}))
	p.imports("adr", 0)

	p.put("adr/0001-redis.md", adrSuperseded)
	p.put("adr/0002-postgres.md", adrPostgres+"\nAnd JSON.")
	got := p.imports("adr", 1)
	if len(got.Skipped) != 1 || !strings.Contains(got.Skipped[0].Reason, "merged") || got.Records[0].Element != "adr:0002-postgres" {
		t.Errorf("%+v", got)
	}
	if values := p.values("adr:0002-postgres"); values[0] != "status=accepted" {
		t.Error(values)
	}
}

func TestARecordStaysSupersededWhileItsSuccessorIsLeftOut(t *testing.T) {
	const successor = "# Use Postgres\n\nStatus: accepted\n\nSupersedes [Redis](old/0001-redis.md)\n"
	p := newADRProject(t, "Ann")
	p.put("adr/old/0001-redis.md", adrRedis)
	p.put("adr/0002-postgres.md", successor)
	p.imports("adr", 2)
	p.imports("adr/old", 0)
	p.put("adr/0002-postgres.md", successor+"Caf\xe9")
	p.imports("adr", 0)

	p.put("adr/old/0001-redis.md", adrRedis+"\nVery fast.")
	if got := p.imports("adr", 1).Records[0]; got.Status != "superseded" || !slices.Equal(got.SupersededBy, []string{"0002-postgres.md"}) {
		t.Errorf("%+v", got)
	}
	p.stands("adr:old/0001-redis", model.Replaced, model.Replaced)
	p.put("adr/0002-postgres.md", successor)
	p.imports("adr", 0)

	p.put("adr/0002-postgres.md", "")
	p.imports("adr", 0)
	p.has("adr:old/0001-redis", "status=superseded", "SUPERSEDED_BY 0002-postgres=yes")

	p.put("adr/0002-postgres.md", "# Use Postgres\n\nStatus: accepted\n\nBeside the other store.")
	p.imports("adr", 2)
	p.has("adr:old/0001-redis", "status=accepted")
}

func TestAnEditKeepsAStatusThatTheFileNeverHad(t *testing.T) {
	p := newADRProject(t, "Ann")
	p.put("adr/0001-redis.md", "# Use Redis")
	p.imports("adr", 1)
	p.did(p.Retire(t.Context(), "adr:0001-redis", "Gone.", app.WriteOptions{}))
	p.put("adr/0001-redis.md", "# Use Redis\n\nA typo less.")
	p.imports("adr", 1)
	p.has("adr:0001-redis", "status=retired")
}

func TestAFolderIsTheSameThroughALink(t *testing.T) {
	p := newADRProject(t, "Ann")
	p.put("adr/0001-redis.md", adrRedis)
	if err := os.Symlink("adr", filepath.Join(p.top, "link")); err != nil {
		t.Skip(err)
	}
	p.imports("link", 1)
	p.imports("adr", 0)
}

func TestAFilesNameDoesNotStopTheRest(t *testing.T) {
	p := newADRProject(t, "Ann")
	p.put("adr/0001-redis.md", adrRedis)
	p.put("adr/0002-AKIA"+strings.Repeat("Q", 16)+".md", adrPostgres)
	if got := p.imports("adr", 1).Skipped; len(got) != 1 || got[0].Code != codes.Secret {
		t.Error(got)
	}
}
