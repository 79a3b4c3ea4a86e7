package meaning_test

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/meaning"
	"precedent/internal/bert"
	"precedent/internal/bert/berttest"
	"precedent/model"
	"precedent/model/codes"
)

var synonyms = []string{"cart basket trolley", "invoice bill receipt", "email letter post", "holiday"}

type shop struct {
	*app.App
	t   *testing.T
	ids map[string]string // by title
}

func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// newShop returns a store with a model, and vectors for its four decisions.
func newShop(t *testing.T) *shop {
	t.Setenv("PRECEDENT_HOME", t.TempDir())
	s := &shop{sure(app.Init(filepath.Join(t.TempDir(), "store"), app.Options{Actor: "ann", ModelDir: meaning.UserModelDir()})), t, map[string]string{}}
	s.record("Keep the cart in Redis", "service:One")
	s.record("Empty the cart weekly", "job:Two")
	s.record("Number every invoice", "feature:Three")
	s.record("Queue each email", "service:Four")
	sure(0, s.Meaning().Model.CopyFrom(t.Context(), berttest.WriteSynonyms(t, synonyms...)))
	s.update()
	return s
}

func (s *shop) record(title, on string) {
	s.ids[title] = string(sure(s.Record(s.t.Context(), app.Entry{Title: title, On: on, Why: "Because."}, app.WriteOptions{})).Decisions[0].ID)
}

// update brings the vectors up to date, and reports whether it made any.
func (s *shop) update() (made bool) {
	sure(0, s.Meaning().Update(s.t.Context(), func(answers.Progress) { made = true }))
	return made
}

func (s *shop) search(query string) (titles []string, c answers.Confidence) {
	results := sure(s.Search(s.t.Context(), query, 10))
	for _, hit := range results.Hits {
		titles = append(titles, hit.Name)
	}
	expect(s.t, "the total of "+query, results.Total, len(titles))
	return titles, results.Confidence
}

func (s *shop) expectHits(query string, want ...string) {
	s.t.Helper()
	titles, _ := s.search(query)
	expect(s.t, query, slices.Sorted(slices.Values(titles)), want)
}

func (s *shop) vectorsFile() string {
	return sure(filepath.Glob(filepath.Join(s.Dir(), "meaning", "*.vectors")))[0]
}

func TestMeaningFindsOtherWordsWithinTheFilters(t *testing.T) {
	s := newShop(t)
	s.expectHits("basket", "Empty the cart weekly", "Keep the cart in Redis")
	s.expectHits("basket -redis", "Empty the cart weekly")
	s.expectHits("basket kind:service", "Keep the cart in Redis")
	s.expectHits("basket author:bob")
	s.expectHits(`"basket"`)
	s.expectHits("holiday")
	titles, _ := s.search("weekly basket")
	expect(t, "words and meaning together", titles, []string{"Empty the cart weekly", "Keep the cart in Redis"})
	_, confidence := s.search("receipt")
	expect(t, "a match by meaning", confidence, answers.Confidence{Match: answers.MatchStrong, Unknown: []string{"receipt"}, Meaning: &answers.MeaningCoverage{Done: 4, Total: 4}})
	_, confidence = s.search("redis")
	expect(t, "a word that the model does not know", confidence.Match, answers.MatchStrong)

	about := func(ctx context.Context, a *app.App) (answers.Context, error) {
		return a.Context(ctx, app.ContextQuery{About: "receipt"})
	}
	expect(t, "context", sure(about(t.Context(), s.App)).Items[0].Name, "Three")
	expect(t, "what a hook gets", sure(app.Glance(t.Context(), s.App, about)).Total, 0)
}

func TestADecisionWithoutVectorsDoesNotFallBehind(t *testing.T) {
	s := newShop(t)
	s.record("Sign every invoice", "feature:Five")
	titles, confidence := s.search("sign invoice")
	expect(t, "hits", titles, []string{"Sign every invoice", "Number every invoice"})
	expect(t, "coverage", confidence.Meaning, &answers.MeaningCoverage{Done: 4, Total: 5})
	s.update()
	s.expectHits("bill", "Number every invoice", "Sign every invoice")
}

func TestVectorsOutliveARebuildButNotTheirText(t *testing.T) {
	s := newShop(t)
	sure(0, os.RemoveAll(filepath.Join(s.Dir(), "graph")))
	s.expectHits("bill", "Number every invoice")
	expect(t, "vectors made after a rebuild", s.update(), false)

	sure(s.Amend(t.Context(), s.ids["Number every invoice"], app.Correction{Title: "Number every letter"}, app.WriteOptions{}))
	s.expectHits("bill")
	s.update()
	s.expectHits("post", "Number every letter", "Queue each email")

	before := sure(os.Stat(s.vectorsFile())).Size()
	sure(s.Retract(t.Context(), s.ids["Queue each email"], "A slip.", app.WriteOptions{}))
	s.expectHits("post", "Number every letter")
	s.update()
	expect(t, "the size of the file", sure(os.Stat(s.vectorsFile())).Size(), before*3/4)

	sure(0, s.Meaning().Model.CopyFrom(t.Context(), berttest.WriteSynonyms(t, "letter basket")))
	s.expectHits("basket")
	s.update()
	s.expectHits("basket", "Number every letter")
	expect(t, "files", len(sure(os.ReadDir(filepath.Join(s.Dir(), "meaning")))), 2)
}

func TestDamageCostsOnlyMeaning(t *testing.T) {
	s := newShop(t)
	stored := sure(os.ReadFile(s.vectorsFile()))
	stored[len(stored)-1]++
	sure(0, os.WriteFile(s.vectorsFile(), stored, 0o600))
	_, confidence := s.search("cart")
	expect(t, "with a broken record", confidence.Meaning, &answers.MeaningCoverage{Done: 3, Total: 4})
	s.update()
	expect(t, "after an update", sure(s.Meaning().Status(t.Context())).Done, 4)

	sure(0, os.Truncate(filepath.Join(string(s.Meaning().Model), bert.WeightsFile), 100))
	titles, confidence := s.search("invoice")
	expect(t, "by words", titles, []string{"Number every invoice"})
	if !strings.Contains(confidence.Meaning.Problem, "is damaged") {
		t.Errorf("the problem is %q", confidence.Meaning.Problem)
	}
	s.record("Sign every invoice", "feature:Five")
	expect(t, "an update", model.CodeOf(s.Meaning().Update(t.Context(), func(answers.Progress) {})), codes.DamagedModel)
	sure(0, s.Meaning().Model.CopyFrom(t.Context(), berttest.WriteSynonyms(t, synonyms...)))
	expect(t, "with the model installed again", sure(s.Meaning().Status(t.Context())).MeaningCoverage, answers.MeaningCoverage{Done: 4, Total: 5})
}

func TestOffRemovesTheModelAndThenTheVectors(t *testing.T) {
	s := newShop(t)
	elsewhere := s.Meaning()
	elsewhere.Model = meaning.ModelDir(t.TempDir())
	elsewhere.Start()
	s.expectHits("bill", "Number every invoice")

	sure(0, s.Meaning().Model.Remove(t.Context()))
	s.Meaning().Start()
	for _, folder := range []string{string(s.Meaning().Model), filepath.Join(s.Dir(), "meaning")} {
		if _, err := os.Stat(folder); err == nil {
			t.Errorf("%s is still there", folder)
		}
	}
	_, confidence := s.search("bill")
	expect(t, "confidence", confidence, answers.Confidence{Match: answers.MatchNone, Unknown: []string{"bill"}})
}

func TestAFolderWithAnotherKindOfModelChangesNothing(t *testing.T) {
	s, cased := newShop(t), berttest.WriteSynonyms(t, "letter basket")
	sure(0, os.WriteFile(filepath.Join(cased, "tokenizer_config.json"), []byte(`{"do_lower_case": false}`), 0o600))
	for _, folder := range []string{cased, t.TempDir(), filepath.Join(cased, "missing")} {
		expect(t, folder, model.CodeOf(s.Meaning().Model.CopyFrom(t.Context(), folder)), codes.BadModel)
	}
	s.expectHits("bill", "Number every invoice")
}

func TestFetchTakesOnlyThePinnedFilesAndOnlyOnce(t *testing.T) {
	published := berttest.WriteSynonyms(t, synonyms...)
	var requests atomic.Int32
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		http.ServeFile(w, r, filepath.Join(published, strings.TrimPrefix(r.URL.Path, "/team/tiny/resolve/v1/")))
	}))
	defer hub.Close()
	source := meaning.Source{Hub: hub.URL, Repository: "team/tiny", Revision: "v1", Files: map[string]meaning.Pin{}}
	for _, file := range sure(os.ReadDir(published)) {
		content := sure(os.ReadFile(filepath.Join(published, file.Name())))
		sum := sha256.Sum256(content)
		source.Files[file.Name()] = meaning.Pin{Size: int64(len(content)), SHA256: hex.EncodeToString(sum[:])}
	}
	home := t.TempDir()
	dir := meaning.ModelDir(filepath.Join(home, "model"))
	var progress answers.Progress
	fetch := func(from meaning.Source) codes.Code {
		return model.CodeOf(dir.Fetch(t.Context(), from, func(p answers.Progress) { progress = p }))
	}

	missing := source
	missing.Revision = "v2"
	expect(t, "a revision that is not there", fetch(missing), codes.CannotFetchModel)
	weights := filepath.Join(published, bert.WeightsFile)
	pinned := sure(os.ReadFile(weights))
	altered := append(slices.Clone(pinned[:len(pinned)-1]), 1)
	for _, content := range [][]byte{altered, pinned[:100], append(slices.Clone(pinned), 0)} {
		sure(0, os.WriteFile(weights, content, 0o600))
		expect(t, "other weights", fetch(source), codes.CannotFetchModel)
		expect(t, "what is left", sure(filepath.Glob(filepath.Join(home, "*", "*"))), nil)
	}

	sure(0, os.WriteFile(weights, pinned, 0o600))
	requests.Store(0)
	expect(t, "twice", []codes.Code{fetch(source), fetch(source)}, []codes.Code{"", ""})
	expect(t, "requests", requests.Load(), 3)
	expect(t, "progress", progress.Done, progress.Total)
	expect(t, "status", sure(dir.Status()), answers.Meaning{On: true, Model: "tiny", Folder: string(dir)})

	sure(0, os.WriteFile(filepath.Join(string(dir), bert.WeightsFile), altered, 0o600))
	expect(t, "after damage", fetch(source), "")
	expect(t, "requests after damage", requests.Load(), 6)
}
