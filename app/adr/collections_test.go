package adr_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"precedent/app/adr"
	"precedent/app/adr/words"
)

type labels struct {
	Records []struct {
		File, Title, Date string
		Status            words.Status
		SupersededBy      []string `json:"superseded_by"`
	}
	NotRecords []string `json:"not_records"`
}

func successors(r adr.Record) (files []string) {
	for _, successor := range r.Successors() {
		files = append(files, successor.String())
	}
	return files
}

// ownDate is the date that the file itself gives.
func ownDate(r adr.Record) string {
	if r.Date.IsZero() || r.DateFrom == adr.FromGit {
		return ""
	}
	return r.Date.Format(time.DateOnly)
}

// The collections are public folders with model-labelled facts, kept beside the repository.
func TestPublicCollections(t *testing.T) {
	files, _ := filepath.Glob("../../../shared/adr/*.expected.json")
	if len(files) == 0 {
		t.Skip("no ../shared/adr")
	}
	facts := 0
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		var want labels
		if err := json.Unmarshal(content, &want); err != nil {
			t.Fatal(err)
		}
		got, err := adr.Read(t.Context(), strings.TrimSuffix(file, ".expected.json"), adr.Options{Now: time.Now()})
		if err != nil {
			t.Fatal(err)
		}
		if len(got.Records) != len(want.Records) || len(got.Skipped) != len(want.NotRecords) {
			t.Fatalf("%s: %d records, want %d; skipped %v, want %v", file, len(got.Records), len(want.Records), got.Skipped, want.NotRecords)
		}
		for i, w := range want.Records {
			r := got.Records[i]
			if r.File != w.File || r.Title != w.Title || ownDate(r) != w.Date || r.Status != w.Status || !slices.Equal(successors(r), w.SupersededBy) {
				t.Errorf("got {%s %s %s %s %v}, want %v", r.File, r.Title, ownDate(r), r.Status, successors(r), w)
			}
			facts += 4
		}
	}
	t.Logf("%d facts in %d collections", facts, len(files))
}
