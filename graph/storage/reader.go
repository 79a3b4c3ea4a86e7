package storage

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/cockroachdb/pebble/v2"
)

// Reader reads rows, for one goroutine. Its methods return no errors. It keeps the first failure
// for Err and Close, and finds no more rows after that. The end of its context is such a failure.
type Reader struct {
	ctx    context.Context
	db     *DB
	source pebble.Reader // db, or a batch on top of it
	// idle has the iterators that were given back, by the table that each last read.
	idle  map[byte][]*Iterator
	steps uint
	err   error
}

// Iterator moves over rows in the order of their keys. See Reader.Borrow.
type Iterator struct {
	*pebble.Iterator
	table byte
}

// NewReader returns a reader of the rows that have been committed.
func (db *DB) NewReader(ctx context.Context) *Reader {
	return &Reader{ctx: ctx, db: db, source: db.pebble}
}

// ForGoroutine returns a reader of the same rows for another goroutine, which must close it.
func (r *Reader) ForGoroutine() *Reader { return &Reader{ctx: r.ctx, db: r.db, source: r.source} }

// Fail stops the reader with err, unless err is nil or the reader has already failed.
func (r *Reader) Fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// Err returns the first failure so far.
func (r *Reader) Err() error { return r.err }

// Cancelled reports whether the context has ended. It is the one method that any goroutine may call.
func (r *Reader) Cancelled() bool { return r.ctx.Err() != nil }

// Stopped reports whether the reader has failed. It first looks whether the context has ended.
func (r *Reader) Stopped() bool {
	r.Fail(r.ctx.Err())
	return r.err != nil
}

// Step reports whether a loop over rows may go on. It looks at the context only now and then,
// so it is cheap enough to call for every row.
func (r *Reader) Step() bool {
	const stepsBetweenChecks = 256
	r.steps++
	if r.steps%stepsBetweenChecks == 0 {
		return !r.Stopped()
	}
	return r.err == nil
}

// Close releases the iterators and returns the first failure.
func (r *Reader) Close() error {
	for _, iterators := range r.idle {
		for _, it := range iterators {
			r.Fail(Failed(it.Close()))
		}
	}
	r.idle = nil
	return r.err
}

// Borrow returns an iterator over the keys that start with prefix, or nil if the reader has stopped. The
// caller passes it to GiveBack afterwards. Iterators are reused because making one costs more than a seek. Each
// stays with one table, where it often has the right file open already.
func (r *Reader) Borrow(prefix []byte) *Iterator {
	if r.Stopped() {
		return nil
	}
	table := prefix[0]
	if idle := r.idle[table]; len(idle) > 0 {
		it := idle[len(idle)-1]
		r.idle[table] = idle[:len(idle)-1]
		it.SetBounds(prefix, After(prefix))
		return it
	}
	source := r.source
	if strings.IndexByte(r.db.lent, table) >= 0 {
		source = r.db.lender.pebble
	}
	it, err := source.NewIter(&pebble.IterOptions{LowerBound: prefix, UpperBound: After(prefix)})
	if err != nil {
		r.Fail(Failed(err))
		return nil
	}
	return &Iterator{it, table}
}

// GiveBack takes back an iterator from Borrow, and records its error, if any.
func (r *Reader) GiveBack(it *Iterator) {
	r.Fail(Failed(it.Error()))
	if r.idle == nil {
		r.idle = map[byte][]*Iterator{}
	}
	r.idle[it.table] = append(r.idle[it.table], it)
}

// Scan yields the rows whose keys start with prefix: the rest of the key, and the value. Both are valid only
// until the next row.
func (r *Reader) Scan(prefix []byte) iter.Seq2[Fields, Fields] { return r.ScanFrom(prefix, nil) }

// ScanFrom is Scan, starting at the key that is prefix followed by from.
func (r *Reader) ScanFrom(prefix, from []byte) iter.Seq2[Fields, Fields] {
	return func(yield func(Fields, Fields) bool) {
		it := r.Borrow(prefix)
		if it == nil {
			return
		}
		defer r.GiveBack(it)
		for ok := it.SeekGE(append(slices.Clip(prefix), from...)); ok && r.Step(); ok = it.Next() {
			if !yield(it.Key()[len(prefix):], it.Value()) {
				return
			}
		}
	}
}

// Get returns a copy of the value of the first row whose key starts with key, or nil if there is none.
func (r *Reader) Get(key []byte) Fields {
	for _, value := range r.Scan(key) {
		return append(Fields{}, value...)
	}
	return nil
}
