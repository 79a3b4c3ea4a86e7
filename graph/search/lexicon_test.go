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
	for some := range slices.Chunk(slices.Concat(terms, terms), 700) {
		some = slices.Concat(some, some[:10]) // a new term may come twice at once
		for i, number := range numbers(l, some) {
			if l.terms[number] != some[i] {
				t.Fatalf("%q has the number of %q", some[i], l.terms[number])
			}
		}
	}
	slices.Sort(met)
	slices.Sort(terms)
	if !slices.Equal(met, terms) {
		t.Errorf("%d terms were reported as new, want each of the %d once", len(met), len(terms))
	}
}

// numbers looks terms up as a Writer does: the long ones at once, and the short ones together.
func numbers(l *lexicon, terms []string) []uint32 {
	found := make([]uint32, len(terms))
	var wanted []lexiconSlot
	var places []int
	for i, term := range terms {
		if short, ok := shorten(slices.Clip([]byte(term))); ok {
			wanted, places = append(wanted, lexiconSlot{start: short.start, end: short.end}), append(places, i)
		} else {
			found[i] = l.numberLong([]byte(term))
		}
	}
	l.numberAll(wanted)
	for i, slot := range wanted {
		found[places[i]] = slot.number
	}
	return found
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
		wanted := make([]lexiconSlot, 256)
		for b.Loop() {
			for some := range slices.Chunk(text, len(wanted)) {
				for i, word := range some {
					short, _ := shorten(word)
					wanted[i] = lexiconSlot{start: short.start, end: short.end}
				}
				l.numberAll(wanted)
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
