package search

import (
	"testing"

	"github.com/kljensen/snowball/english"
)

func TestMayHaveStemPassesEveryForm(t *testing.T) {
	for _, word := range []string{
		"gets", "getting", "stopped", "hoping", "hopeful", "kindness", "kindly", "deployment", "deployable", "policies", "possibility",
		"generalization", "relational", "controlled", "effective", "dangerously", "caches", "supposedly", "taxiing", "reseeds",
	} {
		if stem := english.Stem(word, true); !mayHaveStem(word, stem) {
			t.Errorf("%s is ruled out as a form of %s", word, stem)
		}
	}
	if mayHaveStem("getuser", "get") {
		t.Error("getuser passes as a form of get")
	}
}
