package storage

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2"
	"pgregory.net/rapid"
)

// The keys are long, alike and full of zeros, and many are the start of others.
func TestTheSorterOrdersAnyKeys(t *testing.T) {
	part := rapid.SampledFrom([]string{"", "\x00", "\x00\x00\x00\x00\x00\x00", "a", "aaaaaaaaaaaa", "\xff"})
	rapid.Check(t, func(t *rapid.T) {
		d, counts := &partitioner{partitions: make([]*partition, partitionCount)}, map[string]int{}
		for range rapid.IntRange(1, 400).Draw(t, "rows") {
			key := "wx"
			for range 5 {
				key += part.Draw(t, "part")
			}
			d.Merge([]byte(key), []byte{1})
			counts[key]++
		}
		d.distribute()
		var s sorter
		must(t, s.load(slices.DeleteFunc(d.partitions, func(p *partition) bool { return p == nil })))
		var keys []string
		must(t, s.each(func(_ pebble.InternalKeyKind, key, value []byte) error {
			keys = append(keys, string(key))
			if len(value) != counts[string(key)] {
				t.Fatalf("%q has %d merged rows, want %d", key, len(value), counts[string(key)])
			}
			return nil
		}))
		if want := slices.Sorted(maps.Keys(counts)); !slices.Equal(keys, want) {
			t.Fatalf("got the keys %q, want %q", keys, want)
		}
	})
}

func TestNumbersAreSortedByTheirHighBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, offsets := range []uint64{0xffff, 0xffffff} { // an even number of passes, and an odd one
		entries := make([]uint64, 1000)
		for i := range entries {
			entries[i] = random.Uint64()&0x8301_0300_ff03_0000&^offsets | uint64(i)
		}
		want := slices.Sorted(slices.Values(entries))
		s := sorter{offsets: offsets}
		if s.sortNumbers(entries); !slices.Equal(entries, want) {
			t.Errorf("with the offsets %x: got %x", offsets, entries)
		}
	}
}

// BenchmarkSorting compares the sorter with a plain sort, on keys like those of elements' histories.
func BenchmarkSorting(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	var rows Row
	for i := range uint32(50_000) {
		key := Key('t').Fixed(random.Uint32N(500) * 0x01000193).Raw("the same").Fixed(0).Fixed(^i).Fixed(random.Uint32())
		rows = rows.Text(string(key)).Byte(byte(pebble.InternalKeyKindSet)).Text(strings.Repeat("v", 50))
	}
	var s sorter
	must(b, s.load([]*partition{{buffer: rows}}))
	unsorted := slices.Clone(s.index)
	slices.SortFunc(unsorted, func(x, y uint64) int { return cmp.Compare(x&s.offsets, y&s.offsets) })
	b.Run("by numbers", func(b *testing.B) {
		for b.Loop() {
			copy(s.index, unsorted)
			s.sort(s.index, 0)
		}
	})
	b.Run("by keys", func(b *testing.B) {
		for b.Loop() {
			copy(s.index, unsorted)
			s.sortByKeys(s.index)
		}
	})
}
