package meaning_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"precedent/app/answers"
	"precedent/app/meaning"
	"precedent/internal/bert"
	"precedent/internal/bert/berttest"
	"precedent/model"
	"precedent/model/codes"
)

func (s *shop) modelFile(name string) string { return filepath.Join(string(s.Meaning().Model), name) }

// changeWeight changes one number of the model, and moves the modification time of its file by later.
func (s *shop) changeWeight(later time.Duration) {
	path := s.modelFile(bert.WeightsFile)
	modified, weights := sure(os.Stat(path)).ModTime(), sure(os.ReadFile(path))
	file := sure(os.OpenFile(path, os.O_WRONLY, 0))
	at := len(weights) - 4
	sure(file.WriteAt([]byte{weights[at] + 1}, int64(at)))
	sure(0, file.Close())
	sure(0, os.Chtimes(path, time.Time{}, modified.Add(later)))
}

func (s *shop) expectSearchToReportDamage() {
	s.t.Helper()
	titles, confidence := s.search("bill")
	expect(s.t, "hits by meaning", titles, nil)
	expect(s.t, "the code in a search", confidence.Meaning.Code, codes.DamagedModel)
}

func TestADamagedModelIsRefusedAndTheVectorsStay(t *testing.T) {
	writeManifest := func(s *shop, content []byte) { sure(0, os.WriteFile(s.modelFile("manifest.json"), content, 0o600)) }
	for name, damage := range map[string]func(*shop){
		"a changed weight":  func(s *shop) { s.changeWeight(time.Second) },
		"truncated weights": func(s *shop) { sure(0, os.Truncate(s.modelFile(bert.WeightsFile), 100)) },
		"no vocabulary":     func(s *shop) { sure(0, os.Remove(s.modelFile(bert.VocabularyFile))) },
		"no manifest":       func(s *shop) { sure(0, os.Remove(s.modelFile("manifest.json"))) },
		"a broken manifest": func(s *shop) { writeManifest(s, []byte("x\n")) },
		"an empty manifest": func(s *shop) { writeManifest(s, nil) },
		"another hash": func(s *shop) {
			writeManifest(s, append(append([]byte(`{"hash": "`), bytes.Repeat([]byte("0"), 64)...), `"}`...))
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			before := sure(os.ReadFile(s.vectorsFile()))
			damage(s)
			s.expectSearchToReportDamage()
			expect(t, "an update with nothing to do", model.CodeOf(s.Meaning().Update(t.Context(), func(answers.Progress) {})), codes.DamagedModel)
			_, err := s.Meaning().Status(t.Context())
			expect(t, "the status", model.CodeOf(err), codes.DamagedModel)
			expect(t, "the doctor", sure(s.Doctor(t.Context(), false)).Problems[0].Code, codes.DamagedModel)

			s.record("Sign every invoice", "feature:Five")
			s.Meaning().Start()
			_, err = s.Meaning().UpdateUnlessBusy(t.Context(), func(answers.Progress) {})
			expect(t, "an update in the background", model.CodeOf(err), codes.DamagedModel)
			expect(t, "the vectors", sure(os.ReadFile(s.vectorsFile())), before)

			sure(0, s.Meaning().Model.CopyFrom(t.Context(), berttest.WriteSynonyms(t, synonyms...)))
			expect(t, "after a repair", sure(s.Meaning().Status(t.Context())).MeaningCoverage, answers.MeaningCoverage{Done: 4, Total: 5})
		})
	}
}

func TestASearchHashesOnlyFilesThatLookChanged(t *testing.T) {
	s := newShop(t)
	sure(0, os.Chtimes(s.modelFile(bert.WeightsFile), time.Time{}, time.Now().Add(time.Hour)))
	s.expectHits("bill", "Number every invoice")

	s.changeWeight(0)
	s.expectHits("bill", "Number every invoice")
	s.record("Sign every invoice", "feature:Five")
	_, err := s.Meaning().UpdateUnlessBusy(t.Context(), func(answers.Progress) {})
	expect(t, "making vectors", model.CodeOf(err), codes.DamagedModel)
	s.expectSearchToReportDamage()
}

func TestDamageDuringAnUpdateAddsNoVectors(t *testing.T) {
	s := newShop(t)
	before := sure(os.ReadFile(s.vectorsFile()))
	s.record("Sign every invoice", "feature:Five")
	err := s.Meaning().Update(t.Context(), func(answers.Progress) { s.changeWeight(time.Second) })
	expect(t, "the update", model.CodeOf(err), codes.DamagedModel)
	expect(t, "the vectors", sure(os.ReadFile(s.vectorsFile())), before)
}

func TestADamagedCopyOfAnInstalledModelIsNotInstalled(t *testing.T) {
	s, other := newShop(t), meaning.ModelDir(filepath.Join(t.TempDir(), "model"))
	sure(0, other.CopyFrom(t.Context(), string(s.Meaning().Model)))
	s.changeWeight(0)
	expect(t, "the copy", model.CodeOf(other.CopyFrom(t.Context(), string(s.Meaning().Model))), codes.BadModel)
}
