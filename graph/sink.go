package graph

import (
	"github.com/cockroachdb/pebble/v2"
)

// A sink takes the rows of one catch-up. There are two, and the rules that make the rows
// know neither: a batch for a few events, and sorted tables for many.
type sink interface {
	// writers are for one goroutine each.
	writers() []rowWriter
	// publish makes what has been written so far visible in source.
	publish() error
	source() pebble.Reader
	// finish commits everything, together with what last writes.
	finish(last func(rowWriter)) error
	discard()
}

// rowWriter copies what it is given. Between two publishes a key is set to one value, or
// merged into, or deleted, but not two of those.
type rowWriter interface {
	set(key, value []byte)
	merge(key, value []byte)
	delete(key []byte)
}

// batchSink commits once, so a crash leaves the projection as it was.
type batchSink struct {
	db *database
	batchWriter
}

func newBatchSink(db *database) *batchSink { return &batchSink{db, batchWriter{db.NewIndexedBatch()}} }

func (s *batchSink) writers() []rowWriter  { return []rowWriter{s.batchWriter} }
func (s *batchSink) publish() error        { return nil }
func (s *batchSink) source() pebble.Reader { return s.batch }
func (s *batchSink) discard()              { _ = s.batch.Close() }

func (s *batchSink) finish(last func(rowWriter)) error {
	last(s.batchWriter)
	return s.db.commit(s.batch)
}

// batchWriter drops errors: a batch in memory fails only past 4 GB, far above what it is given.
type batchWriter struct{ batch *pebble.Batch }

func (w batchWriter) set(key, value []byte)   { _ = w.batch.Set(key, value, nil) }
func (w batchWriter) merge(key, value []byte) { _ = w.batch.Merge(key, value, nil) }
func (w batchWriter) delete(key []byte)       { _ = w.batch.Delete(key, nil) }
