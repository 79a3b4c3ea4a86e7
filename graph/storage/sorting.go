package storage

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/cockroachdb/pebble/v2"
)

// sorter sorts the rows of one table file. It sorts numbers that stand for the keys, and not the keys
// themselves.
//
// That is about five times as fast as sortByKeys. BenchmarkSorting compares the two.
type sorter struct {
	rows []byte
	// index has one number for each row. Its low bytes are the row's offset in rows, and its high
	// bytes are the part of the row's key that is being sorted on.
	index   []uint64
	offsets uint64 // the mask of those low bits
	// spare is the second array that sortNumbers needs.
	spare []uint64
	// fetched is never read. It keeps the compiler from dropping the work of fetch.
	fetched byte
}

// load takes the rows of some partitions and sorts them.
func (s *sorter) load(group []*partition) (err error) {
	s.rows = s.rows[:0]
	s.index = s.index[:0]
	for _, p := range group {
		if s.rows, err = p.takeRows(s.rows); err != nil {
			return err
		}
	}
	for f := Fields(s.rows); len(f) > 0; {
		s.index = append(s.index, uint64(len(s.rows)-len(f)))
		f.operation()
	}
	s.offsets = 1<<((bits.Len(uint(len(s.rows)))+7)&^7) - 1
	s.sort(s.index, 0)
	return nil
}

func (s *sorter) row(entry uint64) Fields { return s.rows[entry&s.offsets:] }

func (s *sorter) key(entry uint64) []byte {
	f := s.row(entry)
	return f.Bytes()
}

// fetch brings rows into the processor's cache. They lie far apart, and only in a loop as short as this does the
// processor wait for many of them at once.
func (s *sorter) fetch(entries []uint64) {
	const cacheLine = 64
	var sum byte
	for _, entry := range entries {
		row := s.row(entry)
		sum += row[0] + row[min(cacheLine, len(row)-1)]
	}
	s.fetched = sum
}

// sort orders entries whose keys are equal in their first depth bytes. It skips the further bytes that all the
// keys share, copies the next few into the entries, and sorts those as plain numbers. Entries that tie are
// sorted again in the same way, further into the key.
//
// For example, with room for two bytes, the keys "tcart", "tbus" and "tcab" share "t", and are sorted by "ca",
// "bu" and "ca". That puts "tbus" first. The other two tie, and are sorted by "rt" and "b".
func (s *sorter) sort(entries []uint64, depth int) {
	const few = 8
	if len(entries) > few {
		s.fetch(entries[:min(len(entries), 4096)])
		depth = s.sharedLength(entries, depth)
	}
	if len(entries) <= few || len(s.key(entries[0])) <= depth {
		s.sortByKeys(entries)
		return
	}
	for i, entry := range entries {
		var next [8]byte
		key := s.key(entry)
		copy(next[:], key[min(depth, len(key)):])
		entries[i] = binary.BigEndian.Uint64(next[:])&^s.offsets | entry&s.offsets
	}
	s.sortNumbers(entries)
	for start, end := 0, 1; start < len(entries); start, end = end, end+1 {
		for end < len(entries) && entries[end]^entries[start] <= s.offsets {
			end++
		}
		if end-start > 1 {
			s.sort(entries[start:end], depth+bits.LeadingZeros64(s.offsets)/8)
		}
	}
}

// sortNumbers sorts entries by their high bytes. For many, it is a radix sort: one pass for each byte, from the
// lowest, puts them in the order of that byte and otherwise leaves their order as it is.
func (s *sorter) sortNumbers(entries []uint64) {
	if len(entries) < 128 {
		slices.Sort(entries)
		return
	}
	s.spare = slices.Grow(s.spare[:0], len(entries))[:len(entries)]
	from, to := entries, s.spare
	for shift := bits.Len64(s.offsets); shift < 64; shift += 8 {
		var next [256]int // where the next entry with each byte goes
		for _, entry := range from {
			next[byte(entry>>shift)]++
		}
		start := 0
		for b, count := range next {
			next[b], start = start, start+count
		}
		for _, entry := range from {
			b := byte(entry >> shift)
			to[next[b]] = entry
			next[b]++
		}
		from, to = to, from
	}
	copy(entries, from)
}

func (s *sorter) sortByKeys(entries []uint64) {
	slices.SortFunc(entries, func(a, b uint64) int { return bytes.Compare(s.key(a), s.key(b)) })
}

// sharedLength returns the length of the prefix that all the keys share. The caller knows that it is at least
// depth.
func (s *sorter) sharedLength(entries []uint64, depth int) int {
	first := s.key(entries[0])
	shared := len(first)
	for _, entry := range entries[1:] {
		key, n := s.key(entry), depth
		for n < shared && n < len(key) && key[n] == first[n] {
			n++
		}
		shared = n
		if shared == depth {
			break
		}
	}
	return shared
}

// each visits the keys in order, once each. The values that were merged into one key are joined.
func (s *sorter) each(visit func(op pebble.InternalKeyKind, key, value []byte) error) error {
	var merged []byte
	for i, fetched := 0, 0; i < len(s.index); {
		if i+1 >= fetched {
			fetched = min(i+64, len(s.index))
			s.fetch(s.index[i:fetched])
		}
		f := s.row(s.index[i])
		key, op, value := f.operation()
		for i++; i < len(s.index); i++ {
			f = s.row(s.index[i])
			if !bytes.Equal(f.Bytes(), key) {
				break
			}
			f.Take(1) // the same op
			if op == pebble.InternalKeyKindMerge {
				merged = append(append(merged[:0], value...), f.Bytes()...)
				value = merged
			}
		}
		if err := visit(op, key, value); err != nil {
			return err
		}
	}
	return nil
}
