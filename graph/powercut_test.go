package graph

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func filesIn(t *testing.T, dir string) map[string][]byte {
	entries, err := os.ReadDir(dir)
	must(t, err)
	files := map[string][]byte{}
	for _, entry := range entries {
		files[entry.Name()], err = os.ReadFile(filepath.Join(dir, entry.Name()))
		must(t, err)
	}
	return files
}

// partOf is what a power cut may leave of content that was on its way to the disk: a start of it, or all with zeros in some part.
func partOf(random *rand.Rand, content []byte) []byte {
	from := random.IntN(len(content) + 1)
	switch random.IntN(3) {
	case 0:
		return nil
	case 1:
		return content[:from]
	}
	holed := bytes.Clone(content)
	clear(holed[from:min(len(holed), from+512<<random.IntN(4))])
	return holed
}

// The projection never waits for the disk. So any of the changes of the last few commits may be lost, in any order.
func TestAPowerCutLeavesAProjectionThatCatchesUpOrRebuilds(t *testing.T) {
	events := chain("word", 61)
	p := loaded(t, events[:48])
	dir, before := inUse(p), filesIn(t, inUse(p))
	for landed := 48; landed < 60; landed++ { // enough commits for a compaction
		land(t, p, events[landed])
		matches(t, p, events[:landed+1])
	}
	after := filesIn(t, dir)
	shard, err := os.ReadFile(shardPath(p, testInstall))
	must(t, err)

	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 1))
		lost := func() bool { return random.Uint64N(2+seed%8) == 0 }
		left := maps.Clone(after)
		for _, name := range slices.Sorted(maps.Keys(before)) {
			if _, stays := after[name]; !stays && (lost() || seed%2 == 0) {
				left[name] = before[name]
			}
		}
		for _, name := range slices.Sorted(maps.Keys(after)) {
			if _, old := before[name]; !old && lost() {
				if left[name] = partOf(random, after[name]); random.IntN(3) == 0 {
					delete(left, name)
				}
			}
		}
		must(t, os.RemoveAll(p.dir))
		must(t, os.MkdirAll(dir, 0o700))
		for name, content := range left {
			must(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
		}
		must(t, os.WriteFile(shardPath(p, testInstall), shard, 0o600))
		arrived := 60 + random.IntN(2) // found by a reader, or by a catch-up
		land(t, p, events[60:arrived]...)
		matches(t, p, events[:arrived])
		must(t, p.Check(t.Context()))
	}
}
