package listing

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// Entry is one segment or seal in a bucket.
type Entry struct {
	Key  string
	Size int64
	// Tag changes whenever the content does.
	Tag string
	// Seq is the position in the shard, counted from 1.
	Seq int
	// Count is the number of events in a segment, and 0 for a seal.
	Count int
}

func compare(a, b Entry) int { return cmp.Or(cmp.Compare(a.Seq, b.Seq), strings.Compare(a.Key, b.Key)) }

// Entries are sorted by position, then by key. After a fork, one position can have several segments.
type Entries []Entry

// firstAt returns the index of the first entry whose position is seq or later.
func (e Entries) firstAt(seq int) int {
	i, _ := slices.BinarySearchFunc(e, seq, func(a Entry, seq int) int { return cmp.Compare(a.Seq, seq) })
	return i
}

// Between returns the entries from position first to position last, both included.
func (e Entries) Between(first, last int) Entries {
	return e[e.firstAt(first):e.firstAt(max(first, last+1))]
}

// At returns the entries at one position.
func (e Entries) At(seq int) Entries { return e.Between(seq, seq) }

// After returns the entries at later positions than seq.
func (e Entries) After(seq int) Entries { return e[e.firstAt(seq+1):] }

// LastSeq returns the highest position, or 0 if there are no entries.
func (e Entries) LastSeq() int {
	if len(e) == 0 {
		return 0
	}
	return e[len(e)-1].Seq
}

// Shard is what a bucket lists of one shard.
type Shard struct {
	Segments, Seals Entries
	// Skipped is the number of positions at the start that were left out, to save requests.
	Skipped int
}

// New sorts the segments and seals of one shard, which may come in any order and more than once.
func New(entries []Entry, skipped int) *Shard {
	slices.SortFunc(entries, compare)
	shard := &Shard{Skipped: skipped}
	for _, entry := range entries {
		shard.Add(entry)
	}
	return shard
}

// Add puts an entry in its place, unless its key is listed already.
func (s *Shard) Add(entry Entry) {
	entries := &s.Segments
	if entry.Count == 0 {
		entries = &s.Seals
	}
	if n := len(*entries); n == 0 || compare((*entries)[n-1], entry) < 0 {
		*entries = append(*entries, entry)
	} else if i, found := slices.BinarySearchFunc(*entries, entry, compare); !found {
		*entries = slices.Insert(*entries, i, entry)
	}
}

// Fingerprint returns a short hash that changes whenever an object at the positions first to last does.
func (s *Shard) Fingerprint(first, last int) string {
	sum := sha256.New()
	for _, e := range slices.Concat(s.Segments.Between(first, last), s.Seals.Between(first, last)) {
		fmt.Fprintln(sum, e.Key, e.Tag)
	}
	return hex.EncodeToString(sum.Sum(nil)[:12])
}

// OneSegmentEach reports whether every listed position up to last has exactly one segment.
func (s *Shard) OneSegmentEach(last int) bool {
	segments := s.Segments.Between(s.Skipped+1, last)
	for i, e := range segments {
		if e.Seq != s.Skipped+1+i {
			return false
		}
	}
	return len(segments) == last-s.Skipped
}

// EventsAfter adds up the counts in the keys of the segments after position seq, one for each position.
func (s *Shard) EventsAfter(seq int) (events int) {
	for _, e := range s.Segments.After(seq) {
		if e.Seq != seq {
			events, seq = events+e.Count, e.Seq
		}
	}
	return events
}
