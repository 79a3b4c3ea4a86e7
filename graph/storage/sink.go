package storage

import (
	"context"

	"github.com/cockroachdb/pebble/v2"
)

// Sink takes the rows of one catch-up. There are two kinds, and the code that makes the rows works
// with either: NewBatchSink for a few events, and NewTableSink for many.
type Sink interface {
	// Writers returns one writer for each goroutine that may write.
	Writers() []Writer
	// Publish makes the rows written so far visible to new readers. Nothing may be writing meanwhile.
	Publish(ctx context.Context) error
	// NewReader returns a reader of the database together with the published rows.
	NewReader(ctx context.Context) *Reader
	// Finish commits everything, together with the rows that last writes.
	Finish(last func(Writer)) error
	// Discard releases the sink's memory and files. It is always called, after Finish too.
	Discard()
}

// Writer writes rows, and copies the bytes that it is given. Merge adds bytes to the value of a key, at either
// end. Between two calls of Publish, a key may be set to one value, or merged into, or deleted, but only one
// of these.
type Writer interface {
	Set(key, value []byte)
	Merge(key, value []byte)
	Delete(key []byte)
}

// batchSink commits once, so a crash leaves the projection as it was.
type batchSink struct {
	db *DB
	batchWriter
}

// NewBatchSink returns a sink that keeps its rows in memory and commits them all at once.
func NewBatchSink(db *DB) Sink { return &batchSink{db, batchWriter{db.pebble.NewIndexedBatch()}} }

func (s *batchSink) Writers() []Writer             { return []Writer{s.batchWriter} }
func (s *batchSink) Publish(context.Context) error { return nil }
func (s *batchSink) Discard()                      { _ = s.batch.Close() }

func (s *batchSink) NewReader(ctx context.Context) *Reader {
	return &Reader{ctx: ctx, db: s.db, source: s.batch}
}

func (s *batchSink) Finish(last func(Writer)) error {
	last(s.batchWriter)
	return s.db.commit(s.batch)
}

// batchWriter drops errors: a batch in memory fails only past 4 GB, far above what it is given.
type batchWriter struct{ batch *pebble.Batch }

func (w batchWriter) Set(key, value []byte)   { _ = w.batch.Set(key, value, nil) }
func (w batchWriter) Merge(key, value []byte) { _ = w.batch.Merge(key, value, nil) }
func (w batchWriter) Delete(key []byte)       { _ = w.batch.Delete(key, nil) }
