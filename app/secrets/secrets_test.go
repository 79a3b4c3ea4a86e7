package secrets_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"precedent/app"
	"precedent/app/drafts"
	"precedent/app/secrets"
	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
)

// The credentials are made up, and put together here so that no scanner takes this file for a leak.
var (
	filler   = strings.Repeat("a1B2", 9)
	token    = "ghp_" + filler
	password = filler[:12]
)

const install = "i0123456789abcdef"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// storeWith makes a store whose one shard has these lines.
func storeWith(t *testing.T, lines ...[]byte) (*app.App, *log.Store) {
	t.Helper()
	t.Setenv("PRECEDENT_HOME", t.TempDir())
	a, err := app.Init(t.TempDir(), app.Options{Actor: "Ada"})
	must(t, err)
	store, err := log.Open(a.Dir())
	must(t, err)
	shard, err := store.Shard(install)
	must(t, err)
	must(t, os.WriteFile(shard.Path, bytes.Join(lines, nil), 0o600))
	return a, store
}

func lineOf(d model.Decision) ([]byte, model.DecisionID) {
	d.ID = d.ContentID()
	event := model.Event{Header: model.Header{Op: model.OpAssert, Install: install}, Decision: d}
	return append(event.Encode(), '\n'), d.ID
}

// expect searches the store. It fails unless the finds are these, each as "place decision field: kind",
// and the report shows no credential.
func expect(t *testing.T, a *app.App, want ...string) secrets.Report {
	t.Helper()
	report, err := secrets.Search(t.Context(), a)
	must(t, err)
	var got []string
	for _, f := range report.Finds {
		got = append(got, fmt.Sprintf("%s %s %s: %s", f.Place, f.Decision, f.Field, f.Kind))
	}
	if !slices.Equal(got, want) {
		t.Errorf("found\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	shown, err := json.Marshal(report)
	must(t, err)
	if bytes.Contains(shown, []byte(password[:8])) {
		t.Errorf("the report shows a credential: %s", shown)
	}
	return report
}

func TestEachFieldIsSearchedAndNamed(t *testing.T) {
	line, id := lineOf(model.Decision{
		Title: "Use " + token, Rationale: "Log in with " + token + ", or with\nDB_PASSWORD=" + password,
		Refs: "https://ada:" + password + "@example.com", Summary: "set smtp_password=" + password,
		Mutations: []model.Mutation{
			{Op: model.UpsertElement, Kind: "key", Name: token, Props: map[string]string{"api_key": filler, "auth": "token"}},
			{Op: model.SetProp, Key: "smtp_password", Value: password},
			{Op: model.SetProp, Key: token, Value: "old"},
			{Op: model.SetProp, Key: "redis://:" + password, Value: "@cache"},
		},
	})
	a, _ := storeWith(t, line)
	var want []string
	for _, find := range []string{
		"title: a GitHub token", "rationale: a GitHub token", "rationale: a password", "refs: a password in a URL", "element: a GitHub token",
		"property api_key: a secret key", "property smtp_password: a password", "property: a GitHub token", "property: a password in a URL",
	} {
		want = append(want, "log "+string(id)+" "+find)
	}
	if err := expect(t, a, want...).Refusal(); model.CodeOf(err) != codes.Secret {
		t.Errorf("the report ends in %v", err)
	}
}

func TestFindsInManyBatchesKeepTheirOrder(t *testing.T) {
	var lines [][]byte
	var want []string
	for i := range 2000 {
		d := model.Decision{Title: fmt.Sprint("Decision ", i), Rationale: strings.Repeat("Carts are small. ", 50)}
		if i%100 == 99 {
			d.Rationale += token
			want = append(want, "log "+string(d.ContentID())+" rationale: a GitHub token")
		}
		line, _ := lineOf(d)
		lines = append(lines, line)
	}
	a, _ := storeWith(t, lines...)
	if report := expect(t, a, want...); report.Events != len(lines) {
		t.Errorf("searched %d events, want %d", report.Events, len(lines))
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := secrets.Search(ctx, a); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled search ends in %v", err)
	}
}

func TestDamagedLinesFilesSetAsideAndDraftsAreSearched(t *testing.T) {
	line, id := lineOf(model.Decision{Title: "Send mail", Mutations: []model.Mutation{{Op: model.SetProp, Key: "smtp_password", Value: password}}})
	torn := line[:len(line)-4]
	a, store := storeWith(t, []byte("not an event: "+token+"\n"), torn)
	_, err := store.SetAside(install, log.Forked, bytes.NewReader(line))
	must(t, err)
	_, err = store.SetAside(install, log.Torn, bytes.NewReader(torn))
	must(t, err)
	_, err = drafts.Of(a).EditRationale("new", app.Entry{Set: []string{"smtp_password=" + password}}, func(path string) error {
		return os.WriteFile(path, []byte(token), 0o600)
	})
	must(t, err)
	expect(t, a,
		"log  damaged line: a GitHub token",
		"log "+string(id)+" damaged line: a password",
		"set_aside "+string(id)+" property smtp_password: a password",
		"set_aside "+string(id)+" damaged line: a password",
		"draft  property smtp_password: a password",
		"draft  text: a GitHub token",
	)
}

func TestALineThatCannotBeSearchedIsNotCalledClean(t *testing.T) {
	line, _ := lineOf(model.Decision{Title: "Keep carts in Redis"})
	a, _ := storeWith(t, bytes.Repeat([]byte("a"), model.MaxReadLine+1), []byte("\n"), line)
	if report := expect(t, a); !errors.Is(report.Refusal(), log.ErrLongLine) || report.Events != 1 {
		t.Errorf("got %+v, which ends in %v", report, report.Refusal())
	}
}
