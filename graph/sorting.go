package graph

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"os"
	"slices"

	"github.com/cockroachdb/pebble/v2"
)

// dealer is the rowWriter of a tableSink.
type dealer struct {
	file       *os.File
	spilled    int64
	partitions []*partition
	err        error
}

type partition struct {
	file    *os.File
	extents []extent
	buffer  row
	size    int
}

type extent struct {
	offset int64
	size   int
}

func (d *dealer) set(key, value []byte)   { d.add(pebble.InternalKeyKindSet, key, value) }
func (d *dealer) merge(key, value []byte) { d.add(pebble.InternalKeyKindMerge, key, value) }
func (d *dealer) delete(key []byte)       { d.add(pebble.InternalKeyKindDelete, key, nil) }

func (d *dealer) add(op pebble.InternalKeyKind, key, value []byte) {
	index := int(key[0])<<8 | int(key[1])
	if key[0] != tablePostings { // ids are even, so a few bits of them will do; words are not
		index &^= 0x07
	}
	p := d.partitions[index]
	if p == nil {
		p = &partition{file: d.file}
		d.partitions[index] = p
	}
	before := len(p.buffer)
	p.buffer = append(p.buffer.uint(uint64(len(key))), key...)
	p.buffer = append(p.buffer.byte(byte(op)).uint(uint64(len(value))), value...)
	if p.size += len(p.buffer) - before; len(p.buffer) >= spillSize {
		if _, err := d.file.WriteAt(p.buffer, d.spilled); err != nil {
			d.err = err
		}
		p.extents = append(p.extents, extent{d.spilled, len(p.buffer)})
		d.spilled, p.buffer = d.spilled+int64(len(p.buffer)), p.buffer[:0]
	}
}

// sorter holds the rows of one table.
type sorter struct {
	rows    []byte
	index   []sortEntry
	touched byte // keeps the compiler from dropping the reads ahead
}

// sortEntry carries the start of its key, which settles most comparisons without a look at the row.
type sortEntry struct {
	start  [3]uint64
	offset int
}

func (s *sorter) load(group []*partition) error {
	s.rows, s.index = s.rows[:0], s.index[:0]
	for _, p := range group {
		s.rows = slices.Grow(s.rows, p.size)
		for _, e := range p.extents {
			s.rows = s.rows[:len(s.rows)+e.size]
			if _, err := p.file.ReadAt(s.rows[len(s.rows)-e.size:], e.offset); err != nil {
				return err
			}
		}
		s.rows = append(s.rows, p.buffer...)
	}
	for f := fields(s.rows); len(f) > 0; {
		var start [24]byte
		offset := len(s.rows) - len(f)
		copy(start[:], f.bytes())
		f.take(1)
		f.bytes()
		word := binary.BigEndian.Uint64
		s.index = append(s.index, sortEntry{[3]uint64{word(start[:]), word(start[8:]), word(start[16:])}, offset})
	}
	slices.SortFunc(s.index, func(a, b sortEntry) int {
		for i := range a.start {
			if a.start[i] != b.start[i] {
				return cmp.Compare(a.start[i], b.start[i])
			}
		}
		x, y := fields(s.rows[a.offset:]), fields(s.rows[b.offset:])
		return bytes.Compare(x.bytes(), y.bytes())
	})
	return nil
}

// each visits the keys in order, once each.
func (s *sorter) each(visit func(op pebble.InternalKeyKind, key, value []byte) error) error {
	var merged []byte
	for i, fetched := 0, 0; i < len(s.index); {
		// Rows lie in no order. Asking for many at once lets the processor wait for them together.
		if i >= fetched {
			fetched = min(i+32, len(s.index))
			for _, e := range s.index[i:fetched] {
				s.touched += s.rows[e.offset] + s.rows[min(e.offset+64, len(s.rows)-1)]
			}
		}
		f := fields(s.rows[s.index[i].offset:])
		key, op, value := f.bytes(), pebble.InternalKeyKind(f.take(1)[0]), f.bytes()
		first := i
		for i++; i < len(s.index) && s.index[i].start == s.index[first].start; i++ {
			if f = fields(s.rows[s.index[i].offset:]); !bytes.Equal(f.bytes(), key) {
				break
			}
			if f.take(1); op == pebble.InternalKeyKindMerge {
				merged = append(append(merged[:0], value...), f.bytes()...)
				value = merged
			}
		}
		if err := visit(op, key, value); err != nil {
			return err
		}
	}
	return nil
}
