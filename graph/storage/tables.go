package storage

import (
	"bufio"
	"cmp"
	"context"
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
	spillSize = 64 << 10 // the size at which a partition's buffer is written to disk
	tableSize = 4 << 20  // least size of the rows that are sorted together
	// writeSize is how much of a table is written at once. Linux caches a write in one piece of memory of that size, and
	// pieces this small can reuse those that the spills have just given back.
	writeSize = 32 << 10
)

// tableSink sorts rows itself and gives Pebble finished table files, which is much faster than batches. Each
// writer splits its rows into partitions by the first two bytes of the key, and keeps them on disk. Publish
// then loads a few neighbouring partitions at a time, sorts them and writes one file. So memory stays small,
// and the files do not overlap.
type tableSink struct {
	db           *DB
	scratch      string
	partitioners []*partitioner
}

// NewTableSink returns a sink for many rows, which it sorts in a folder under dir.
//
// It changes the database in several steps, so nobody else may use that database until Finish.
// textTable is the one large table whose keys start with text rather than with a hash.
func NewTableSink(db *DB, dir string, textTable byte) (Sink, error) {
	s := &tableSink{db: db, scratch: filepath.Join(dir, "sorting")}
	if err := os.MkdirAll(s.scratch, 0o700); err != nil {
		return nil, Failed(err)
	}
	for i := range min(2*runtime.GOMAXPROCS(0), 8) { // two for each core, since they often wait a moment for a lock or the disk
		prefix := filepath.Join(s.scratch, fmt.Sprintf("spill-%d-", i))
		s.partitioners = append(s.partitioners, &partitioner{prefix: prefix, textTable: textTable, partitions: make([]*partition, partitionCount)})
	}
	return s, nil
}

func (s *tableSink) Writers() []Writer {
	var all []Writer
	for _, w := range s.partitioners {
		all = append(all, w)
	}
	return all
}

func (s *tableSink) NewReader(ctx context.Context) *Reader { return s.db.NewReader(ctx) }

func (s *tableSink) Discard() {
	_ = os.RemoveAll(s.scratch) // the next load overwrites what is left
}

func (s *tableSink) Finish(last func(Writer)) error {
	batch := NewBatchSink(s.db)
	defer batch.Discard()
	if err := batch.Finish(last); err != nil {
		return err
	}
	return s.db.awaitCompactions()
}

func (s *tableSink) Publish(ctx context.Context) error {
	for _, w := range s.partitioners {
		if w.distribute(); w.err != nil {
			return Failed(w.err)
		}
	}
	groups := s.groups()
	paths := make([]string, len(groups))
	next := make(chan int, len(groups))
	for i := range groups {
		paths[i] = filepath.Join(s.scratch, fmt.Sprint("table-", i))
		next <- i
	}
	close(next)
	var workers errgroup.Group
	for range s.partitioners {
		workers.Go(func() error {
			var rows sorter
			for i := range next {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := rows.load(groups[i]); err != nil {
					return err
				}
				if err := s.writeTable(paths[i], &rows); err != nil {
					return err
				}
			}
			return nil
		})
	}
	failure := Failed(workers.Wait())
	if err := cmp.Or(ctx.Err(), failure); err != nil || len(paths) == 0 { // a cancellation is not an Error
		return err
	}
	for _, w := range s.partitioners {
		clear(w.partitions)
	}
	return s.db.await(func() error { return s.db.pebble.Ingest(context.WithoutCancel(ctx), paths) })
}

// groups joins neighbouring partitions of all the writers into groups of at least tableSize. Each becomes one
// file.
func (s *tableSink) groups() (groups [][]*partition) {
	size := tableSize
	for i := range s.partitioners[0].partitions {
		if size >= tableSize && slices.ContainsFunc(s.partitioners, func(w *partitioner) bool { return w.partitions[i] != nil }) {
			groups = append(groups, nil)
			size = 0
		}
		for _, w := range s.partitioners {
			if p := w.partitions[i]; p != nil {
				groups[len(groups)-1] = append(groups[len(groups)-1], p)
				size += p.size()
			}
		}
	}
	return groups
}

// writeTable writes sorted rows to a table file.
func (s *tableSink) writeTable(path string, rows *sorter) (err error) {
	file, err := vfs.Default.Create(path, vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	table := sstable.NewWriter(objstorageprovider.NewFileWritable(bufferedFile{file, bufio.NewWriterSize(file, writeSize)}), s.db.options.MakeWriterOptions(0, s.db.pebble.TableFormat()))
	defer func() { err = cmp.Or(err, table.Close()) }()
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

// bufferedFile saves a system call for every block of a table. Like the files of a cacheFS, it never waits for the disk.
type bufferedFile struct {
	vfs.File
	buffer *bufio.Writer
}

func (f bufferedFile) Write(p []byte) (int, error) { return f.buffer.Write(p) }
func (f bufferedFile) Sync() error                 { return f.buffer.Flush() }
