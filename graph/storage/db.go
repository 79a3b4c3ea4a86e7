// Package storage keeps the rows of the projection in Pebble, and is the only package that imports it. It
// encodes keys and values, reads rows by prefix, and writes them through a Sink. It does not know what the
// rows mean. The first byte of a key names its table, and must be ASCII.
package storage

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// DB is an open Pebble database, set up to be opened and closed by one short command after another.
type DB struct {
	pebble  *pebble.DB
	options *pebble.Options
	failed  chan error // what went wrong in the background
	// dead is closed, with fatal set, once Pebble has given up.
	dead  chan struct{}
	fatal error
	dying sync.Once
	// lender has the rows of the tables in lent. See ReadFrom.
	lender *DB
	lent   string
}

// InMemory is given to Open in place of a folder, for a database that is never saved.
const InMemory = ""

// Mode says what a database is opened for.
type Mode int

// The modes.
const (
	Reading Mode = iota
	Writing
	// WritingBesideReaders leaves the tables that it replaces in place, for the next writer to remove.
	WritingBesideReaders
)

// Open opens the database in dir. A mode that writes creates it if it is missing.
func Open(dir string, mode Mode) (*DB, error) {
	db := &DB{failed: make(chan error, 1), dead: make(chan struct{})}
	db.options = &pebble.Options{
		ReadOnly:           mode == Reading,
		FS:                 cacheFS{vfs.Default, mode == WritingBesideReaders},
		FormatMajorVersion: pebble.FormatVirtualSSTables,
		Logger:             logger{db},
		Merger:             &pebble.Merger{Name: "precedent.postings", Merge: newConcatenation},
		EventListener: &pebble.EventListener{
			BackgroundError: db.report,
			DataCorruption:  func(pebble.DataCorruptionInfo) {}, // the read that met it returns the error
		},
		// The shards are the write-ahead log. Every commit is flushed, so readers have nothing to replay.
		DisableWAL:        true,
		DisableTableStats: true,
		CacheSize:         8 << 20,
		// That check looks at the size of every table. A read finds out soon enough about the few that it needs.
		DisableConsistencyCheck: mode == Reading,
		// Small upper levels keep the compaction that a single write may set off to milliseconds.
		LBaseMaxBytes:         1 << 20,
		L0CompactionThreshold: 8,
		L0StopWritesThreshold: 1000,
	}
	if dir == InMemory {
		db.options.FS = vfs.NewMem()
	}
	db.options.TargetFileSizes[0] = 1 << 20
	db.options.Levels[0].BlockSize = 4 << 10
	// Rows are mostly hashes, which do not compress.
	db.options.ApplyCompressionSettings(func() pebble.DBCompressionSettings { return pebble.DBCompressionNone })
	db.options.EnsureDefaults()
	return db, db.await(func() (err error) {
		db.pebble, err = pebble.Open(dir, db.options)
		return err
	})
}

func (db *DB) report(err error) {
	select {
	case db.failed <- err:
	default:
	}
}

// Close closes the database. Every commit is already in its files.
func (db *DB) Close() error { return db.await(db.pebble.Close) }

// ReadFrom makes the database's readers take some tables from another, which must stay open. tables has a byte for each.
func (db *DB) ReadFrom(other *DB, tables string) { db.lender, db.lent = other, tables }

// CopyTo makes a copy of the database in a new folder. It takes little time or room, because the two share their
// tables as hard links. The database must be open for writing.
func (db *DB) CopyTo(dir string) error {
	return db.await(func() error { return db.pebble.Checkpoint(dir) })
}

// logger receives Pebble's messages.
type logger struct{ *DB }

// Infof and Errorf keep Pebble quiet.
func (logger) Infof(string, ...any)  {}
func (logger) Errorf(string, ...any) {}

// Fatalf is how Pebble gives up, as on a disk that fills under its manifest. It must not return,
// and would otherwise end the process. So its goroutine stops here, and await reports the cause.
func (db logger) Fatalf(format string, args ...any) {
	db.dying.Do(func() {
		db.fatal = fmt.Errorf(format, args...)
		for _, arg := range args {
			if cause, ok := arg.(error); ok {
				db.fatal = cause
			}
		}
		close(db.dead)
	})
	select {}
}

// await runs a call into Pebble that may write. If Pebble gives up, that call never returns (see Fatalf), so
// it runs on its own goroutine, and await returns the cause instead.
func (db *DB) await(call func() error) error {
	done := make(chan error, 1)
	go func() { done <- call() }()
	select {
	case err := <-done:
		return Failed(err)
	case <-db.dead:
		return Failed(db.fatal)
	}
}

// commit applies a batch and writes it to a table, all or nothing.
func (db *DB) commit(batch *pebble.Batch) error {
	return db.await(func() error {
		if err := batch.Commit(pebble.NoSync); err != nil {
			return err
		}
		flushed, err := db.pebble.AsyncFlush()
		if err != nil {
			return err
		}
		select {
		case <-flushed:
			return nil
		case err := <-db.failed: // Pebble itself would retry a full disk for ever
			return err
		}
	})
}

// awaitCompactions waits for the compactions that a large load started, so that the next command has none to
// do.
func (db *DB) awaitCompactions() error {
	return db.await(func() error {
		for db.pebble.Metrics().Compact.NumInProgress > 0 {
			select {
			case err := <-db.failed:
				return err
			case <-time.After(2 * time.Millisecond):
			}
		}
		return nil
	})
}

// concatenation is how Pebble combines the values that were merged into one key: it joins them, in any order.
type concatenation []byte

func newConcatenation(_, value []byte) (pebble.ValueMerger, error) {
	c := concatenation(append([]byte(nil), value...))
	return &c, nil
}

func (c *concatenation) MergeNewer(value []byte) error {
	*c = append(*c, value...)
	return nil
}

func (c *concatenation) MergeOlder(value []byte) error { return c.MergeNewer(value) }

func (c *concatenation) Finish(bool) ([]byte, io.Closer, error) { return *c, nil, nil }
