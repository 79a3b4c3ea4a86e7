package search

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestALexiconKeepsItsNumbersAsItGrows(t *testing.T) {
	var terms, met []string
	for i := range 5000 {
		terms = append(terms, fmt.Sprint(strings.Repeat("x", i%16), i)) // some are too long to be short
	}
	l := newLexicon(func(term string) { met = append(met, term) })
	for _, term := range slices.Concat(terms, terms) {
		number := l.number(slices.Clip([]byte(term)))
		if l.terms[number] != term {
			t.Fatalf("%q has the number of %q", term, l.terms[number])
		}
	}
	if !slices.Equal(met, terms) {
		t.Errorf("%d terms were reported as new, want each of the %d once and in order", len(met), len(terms))
	}
}

// BenchmarkLexicon compares the hash table with a Go map, on words with the frequencies of natural text.
func BenchmarkLexicon(b *testing.B) {
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 1)), 1.1, 1, 100_000)
	text := make([][]byte, 1<<18)
	for i := range text {
		text[i] = fmt.Append(make([]byte, 0, longestShortTerm), "w", zipf.Uint64())
	}
	b.Run("hash table", func(b *testing.B) {
		l := newLexicon(func(string) {})
		for b.Loop() {
			for _, word := range text {
				l.number(word)
			}
		}
	})
	b.Run("map", func(b *testing.B) {
		l := newLexicon(func(string) {})
		for b.Loop() {
			for _, word := range text {
				l.numberLong(word)
			}
		}
	})
}
