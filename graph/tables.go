package graph

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/objstorage/objstorageprovider"
	"github.com/cockroachdb/pebble/v2/sstable"
	"github.com/cockroachdb/pebble/v2/vfs"
	"golang.org/x/sync/errgroup"
)

const (
	spillSize = 64 << 10 // of one partition's buffer
	tableSize = 4 << 20  // least size of the rows that are sorted together
)

// tableSink sorts rows and hands Pebble finished tables. Writers deal rows into partitions by
// the start of their keys and spill those to disk, so memory holds a few partitions at a time.
// It takes several steps, so it first removes the meta row: a crash then means a rebuild.
type tableSink struct {
	db      *database
	scratch string
	dealers []*dealer
	started bool
}

func newTableSink(db *database, dir string) (*tableSink, error) {
	s := &tableSink{db: db, scratch: filepath.Join(dir, "sorting")}
	if err := os.MkdirAll(s.scratch, 0o700); err != nil {
		return nil, cacheFailed(err)
	}
	for i := range min(runtime.GOMAXPROCS(0), 8) {
		file, err := os.Create(filepath.Join(s.scratch, fmt.Sprint("spill-", i)))
		if err != nil {
			s.discard()
			return nil, cacheFailed(err)
		}
		s.dealers = append(s.dealers, &dealer{file: file, partitions: make([]*partition, 1<<15)})
	}
	return s, nil
}

func (s *tableSink) writers() []rowWriter {
	var all []rowWriter
	for _, d := range s.dealers {
		all = append(all, d)
	}
	return all
}

func (s *tableSink) source() pebble.Reader { return s.db.DB }

func (s *tableSink) discard() {
	for _, d := range s.dealers {
		d.file.Close()
	}
	_ = os.RemoveAll(s.scratch) // the next load overwrites what is left
}

func (s *tableSink) finish(last func(rowWriter)) error {
	if err := s.commit(last); err != nil {
		return err
	}
	return s.db.settle()
}

func (s *tableSink) commit(write func(rowWriter)) error {
	batch := newBatchSink(s.db)
	defer batch.discard()
	return batch.finish(write)
}

func (s *tableSink) publish() error {
	groups := s.groups()
	paths := make([]string, len(groups))
	next := make(chan int, len(groups))
	for i := range groups {
		paths[i] = filepath.Join(s.scratch, fmt.Sprint(i, ".sst"))
		next <- i
	}
	close(next)
	var workers errgroup.Group
	for _, d := range s.dealers {
		workers.Go(func() error {
			var rows sorter
			for i := range next {
				if err := cmp.Or(d.err, rows.load(groups[i]), s.writeTable(paths[i], &rows, &workers)); err != nil {
					return err
				}
			}
			return d.err
		})
	}
	if err := workers.Wait(); err != nil || len(paths) == 0 {
		return cacheFailed(err)
	}
	for _, d := range s.dealers {
		clear(d.partitions)
		if d.spilled = 0; d.file.Truncate(0) != nil {
			return cacheFailed(errors.New("cannot reuse " + d.file.Name()))
		}
	}
	if !s.started {
		if err := s.commit(func(w rowWriter) { w.delete(key(tableMeta)) }); err != nil {
			return err
		}
		s.started = true
	}
	return cacheFailed(s.db.Ingest(context.Background(), paths))
}

// groups gathers neighbouring partitions into runs that are each worth a table.
func (s *tableSink) groups() (groups [][]*partition) {
	size := tableSize
	for i := range s.dealers[0].partitions {
		if size >= tableSize && slices.ContainsFunc(s.dealers, func(d *dealer) bool { return d.partitions[i] != nil }) {
			groups, size = append(groups, nil), 0
		}
		for _, d := range s.dealers {
			if p := d.partitions[i]; p != nil {
				groups[len(groups)-1], size = append(groups[len(groups)-1], p), size+p.size
			}
		}
	}
	return groups
}

// writeTable leaves closing the table, which waits for the disk, to the background.
func (s *tableSink) writeTable(path string, rows *sorter, background *errgroup.Group) error {
	file, err := vfs.Default.Create(path, vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	table := sstable.NewWriter(objstorageprovider.NewFileWritable(file), s.db.options.MakeWriterOptions(0, s.db.TableFormat()))
	defer background.Go(table.Close)
	return rows.each(func(op pebble.InternalKeyKind, key, value []byte) error {
		switch op {
		case pebble.InternalKeyKindMerge:
			return table.Merge(key, value)
		case pebble.InternalKeyKindDelete:
			return table.Delete(key)
		}
		return table.Set(key, value)
	})
}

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
	rows  []byte
	index []sortEntry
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
				s.rows = s.rows[:0]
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
	for i := 0; i < len(s.index); {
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
