package importing_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"precedent/app"
	"precedent/app/importing"
	"precedent/model"
	"precedent/model/codes"
)

const (
	adrRedis      = "# 1. Use Redis\n\nDate: 2019-03-04\n\n## Status\n\nAccepted\n\n## Context\n\nIt is fast.\n"
	adrSuperseded = "# 1. Use Redis\n\nDate: 2019-03-04\n\n## Status\n\nSuperseded by [2](0002-postgres.md)\n\n## Context\n\nIt is fast.\n"
	adrPostgres   = "# 2. Use Postgres\n\n- Date: 2021-05-06\n- Status: accepted\n- Deciders: Ann\n\nUnlike [Redis](0001-redis.md), it has transactions.\n"
)

// adrProject is a store with folders of records beside it.
type adrProject struct {
	*app.App
	t   *testing.T
	top string
	// options are those of every import.
	options importing.Options
}

func newADRProject(t *testing.T, actor string) adrProject {
	t.Helper()
	t.Setenv("PRECEDENT_HOME", t.TempDir())
	top := t.TempDir()
	a, err := app.Init(filepath.Join(top, ".precedent"), app.Options{Actor: actor, Project: top})
	if err != nil {
		t.Fatal(err)
	}
	return adrProject{App: a, t: t, top: top}
}

// put writes a file, or removes it if it has no content.
func (p adrProject) put(name, content string) {
	p.t.Helper()
	path := filepath.Join(p.top, name)
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil && content == "" {
		err = os.Remove(path)
	} else if err == nil {
		err = os.WriteFile(path, []byte(content), 0o644)
	}
	if err != nil {
		p.t.Fatal(err)
	}
}

// imports checks how many decisions an import records, that a dry run foretells it, and that a second records none.
func (p adrProject) imports(dir string, want int) importing.Result {
	p.t.Helper()
	var runs [3]importing.Result
	for i, count := range []int{want, want, 0} {
		var err error
		p.options.DryRun = i == 0
		if runs[i], err = importing.ADR(p.t.Context(), p.App, filepath.Join(p.top, dir), p.options); err != nil || runs[i].Recorded != count {
			p.t.Fatalf("run %d recorded %d, want %d: %v", i, runs[i].Recorded, count, err)
		}
		for j, r := range runs[i].Records {
			if r.ID != runs[0].Records[j].ID {
				p.t.Errorf("run %d gives %s the id %s, and the first %s", i, r.File, r.ID, runs[0].Records[j].ID)
			}
		}
	}
	if runs[0].Amended != runs[1].Amended || runs[2].Amended != 0 {
		p.t.Errorf("the runs amended %d, %d and %d", runs[0].Amended, runs[1].Amended, runs[2].Amended)
	}
	return runs[1]
}

// stands checks the standings of the decisions that have authority on an element, oldest first.
func (p adrProject) stands(element string, want ...model.Standing) {
	p.t.Helper()
	history, err := p.History(context.Background(), element, time.Time{}, app.Page{})
	var got []model.Standing
	for _, d := range history.Decisions {
		if d.Standing != model.Note {
			got = append(got, d.Standing)
		}
	}
	if err != nil || !cmp.Equal(got, want) {
		p.t.Errorf("%s stands %v, want %v: %v", element, got, want, err)
	}
}

func (p adrProject) values(element string) (all []string) {
	p.t.Helper()
	e, err := p.Element(context.Background(), element, time.Time{}, 0)
	if err != nil {
		p.t.Fatal(err)
	}
	for _, v := range e.Values {
		if v.Key != model.RevisionProp {
			all = append(all, v.Label()+"="+v.Value)
		}
	}
	return all
}

func TestImportADRIsRightAtOnce(t *testing.T) {
	p := newADRProject(t, "Importer")
	p.put("docs/adr/0001-redis.md", adrSuperseded)
	p.put("docs/adr/0002-postgres.md", adrPostgres)
	p.put("docs/adr/0003-no.md", "# Use Mongo\nStatus: rejected\n\nSee [2](0002-postgres.md).")
	p.put("docs/adr/0004-maybe.md", "# Use Kafka\nStatus: draft")
	result := p.imports("docs/adr", 5) // the superseded record is recorded as it began, and as it is

	want := importing.Record{
		File: "0001-redis.md", ID: result.Records[0].ID, Element: "adr:0001-redis", Title: "Use Redis", Date: "2019-03-04", DateFrom: "text",
		Status: "superseded", SupersededBy: []string{"0002-postgres.md"}, Change: importing.Added,
	}
	if diff := cmp.Diff(want, result.Records[0]); diff != "" {
		t.Error(diff)
	}
	p.stands("adr:0001-redis", model.Replaced, model.Replaced)
	for i, standing := range []model.Standing{model.Replaced, model.InForce, model.Rejected, model.Proposed} {
		if i > 0 {
			p.stands(result.Records[i].Element, standing)
		}
		found, err := p.Search(t.Context(), `"`+result.Records[i].Title+`"`, 1)
		if err != nil || found.Hits[0].Standing != standing {
			t.Errorf("search finds %+v, want %s: %v", found.Hits, standing, err)
		}
	}
	for i, author := range []string{"adr", "Ann"} {
		d, err := p.Decision(t.Context(), string(result.Records[i].ID))
		text, ref := []string{adrSuperseded, adrPostgres}[i], model.Ref{System: "file", URL: "docs/adr/" + result.Records[i].File}
		if err != nil || d.Author != author || d.Rationale != strings.TrimSpace(text) || d.Refs[0] != ref || d.When.Format(time.DateOnly) != "2021-05-06" {
			t.Errorf("%+v, %v", d.Decision, err)
		}
	}
}

func TestImportADRRecordsJustTheChange(t *testing.T) {
	p := newADRProject(t, "Importer")
	p.put("adr/0001-redis.md", adrRedis)
	p.put("adr/0002-postgres.md", adrPostgres)
	p.imports("adr", 2)
	if _, err := p.Record(t.Context(), app.Entry{Title: "Scope", On: "adr:0001-redis", Set: []string{"paths=cache/**"}}, app.WriteOptions{}); err != nil {
		t.Fatal(err)
	}
	p.imports("adr", 0)

	p.options.Override = true // some steps go back to an earlier text
	const gone, live = model.Replaced, model.InForce
	for _, step := range []struct {
		text      string
		standings []model.Standing
		values    []string
	}{
		{adrRedis + "Very.", []model.Standing{gone, live, live}, []string{"status=accepted"}},
		{adrSuperseded, []model.Standing{gone, gone, gone, gone}, []string{"status=superseded", "SUPERSEDED_BY 0002-postgres=yes"}},
		{adrSuperseded + "Was.", []model.Standing{gone, gone, gone, gone, gone}, []string{"status=superseded", "SUPERSEDED_BY 0002-postgres=yes"}},
		{adrRedis, []model.Standing{gone, live, gone, gone, gone, live}, []string{"status=accepted"}},
		{adrRedis + "Very.", []model.Standing{gone, live, gone, gone, gone, gone, live}, []string{"status=accepted"}},
		{"# Use Redis", []model.Standing{gone, live, gone, gone, gone, gone, gone, live}, nil},
	} {
		p.put("adr/0001-redis.md", step.text)
		if r := p.imports("adr", 1).Records; r[0].Change != importing.Updated || r[1].Change != importing.Unchanged {
			t.Errorf("%+v", r)
		}
		p.stands("adr:0001-redis", step.standings...)
		if diff := cmp.Diff(append([]string{"paths=cache/**"}, step.values...), p.values("adr:0001-redis")); diff != "" {
			t.Error(diff)
		}
	}

	p.put("adr/0003-next.md", "# Use Spanner\n\nSupersedes ADR-2")
	p.imports("adr", 2)
	p.stands("adr:0002-postgres", gone, gone)
}

func TestImportADRGivesTeammatesTheSameDecisions(t *testing.T) {
	ann, bo, remote := newADRProject(t, "Ann"), newADRProject(t, "Bo"), t.TempDir()
	ann.put("docs/adr/0001-redis.md", adrRedis)
	ann.imports("docs/adr", 1)
	for name, text := range map[string]string{"0001-redis.md": adrSuperseded, "0002-postgres.md": adrPostgres, "0003-undated.md": "# Undated\n"} {
		ann.put("docs/adr/"+name, text)
		bo.put("copy/"+name, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
	}
	hers, his := ann.imports("docs/adr", 3), bo.imports("copy", 4)
	for i := range hers.Records {
		if hers.Records[i].ID != his.Records[i].ID {
			t.Errorf("%+v differs from %+v", hers.Records[i], his.Records[i])
		}
	}
	for _, p := range []adrProject{ann, bo, ann} {
		if err := p.SetRemote(t.Context(), remote, true); err != nil {
			t.Fatal(err)
		}
		if run, err := p.Sync(t.Context()); err != nil || run.Conflicts != 0 {
			t.Fatalf("%+v, %v", run, err)
		}
	}
	ann.imports("docs/adr", 0)
	bo.imports("copy", 0)
	bo.stands("adr:0001-redis", model.Replaced, model.Replaced, model.Replaced)
	bo.stands("adr:0002-postgres", model.InForce)
}

func TestImportADRKeepsFoldersApart(t *testing.T) {
	p := newADRProject(t, "Importer")
	p.put("cart/adr/0001-redis.md", adrRedis)
	p.put("search/adr/0001-redis.md", adrRedis+"For search too.")
	p.imports("cart/adr", 1)
	if r := p.imports("search/adr", 1).Records[0]; r.Element != "adr:0001-redis (2)" || r.Change != importing.Added {
		t.Errorf("%+v", r)
	}
	p.imports("cart/adr", 0)
	p.put("search/adr/0001-redis.md", adrRedis+"Edited.")
	p.imports("search/adr", 1)
	p.stands("adr:0001-redis", model.InForce)
	p.stands("adr:0001-redis (2)", model.Replaced, model.InForce)
}

func TestImportADRFollowsMovedFiles(t *testing.T) {
	p := newADRProject(t, "Importer")
	p.put("adr/0001-redis.md", adrRedis)
	p.put("adr/0002-mongo.md", "# Use Mongo")
	p.imports("adr", 2)
	p.put("adr/0001-redis.md", "")
	p.put("adr/old/0007-redis.md", strings.Replace(adrRedis, "Accepted", "Deprecated", 1))
	p.put("adr/0002-mongo.md", "")
	result := p.imports("adr", 1)
	p.stands("adr:0001-redis", model.Replaced, model.Replaced)
	if len(result.Uncertain) != 1 || result.Uncertain[0].File != "0002-mongo.md" || !strings.Contains(result.Uncertain[0].Reason, "no longer here") {
		t.Errorf("%+v", result.Uncertain)
	}
}

func TestImportADRSkipsWhatCannotBeRecorded(t *testing.T) {
	p := newADRProject(t, "Importer")
	p.put("adr/0001-redis.md", adrSuperseded)
	p.put("adr/0002-postgres.md", adrPostgres+"AKIA"+strings.Repeat("Q", 16))
	p.put("adr/0003-large.md", "# Large\n\n"+strings.Repeat("a & b\n", 120_000))
	result := p.imports("adr", 2)
	if s := result.Skipped; len(s) != 2 || !strings.Contains(s[0].Reason, "AWS access key") || !strings.Contains(s[1].Reason, "1 MiB") {
		t.Errorf("%+v", s)
	}
	p.stands("adr:0001-redis", model.Replaced, model.Replaced)
	allowed, err := importing.ADR(t.Context(), p.App, filepath.Join(p.top, "adr"), importing.Options{WriteOptions: app.WriteOptions{Policy: model.Policy{AllowSecret: true}}})
	if err != nil || len(allowed.Records) != 2 {
		t.Errorf("%+v, %v", allowed, err)
	}
	p.put("notes/README.md", "Nothing yet.")
	for _, dir := range []string{t.TempDir(), filepath.Join(p.top, "missing"), filepath.Join(p.top, "notes"), filepath.Join(p.top, "notes", "README.md")} {
		if _, err := importing.ADR(t.Context(), p.App, dir, importing.Options{}); model.CodeOf(err) != codes.NoRecords {
			t.Errorf("%s: %v", dir, err)
		}
	}
}
