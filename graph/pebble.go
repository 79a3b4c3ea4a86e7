package graph

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"syscall"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// database is Pebble, set up for being opened by one short command after another.
type database struct {
	*pebble.DB
	options *pebble.Options
	failed  chan error // what went wrong in the background
}

// cacheError is a failure of the projection rather than of the log. Rebuilding may cure it.
type cacheError struct{ error }

func (e cacheError) Unwrap() error { return e.error }

// curable reports whether a rebuild may help. It cannot with a full disk, and would only throw away what still reads.
func curable(err error) bool {
	return errors.As(err, new(cacheError)) && !slices.ContainsFunc(
		[]error{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG, syscall.EMFILE, syscall.EROFS},
		func(cause error) bool { return errors.Is(err, cause) })
}

func cacheFailed(err error) error {
	if err == nil {
		return nil
	}
	return cacheError{err}
}

func openDatabase(dir string, readOnly bool) (*database, error) {
	db := &database{failed: make(chan error, 1)}
	report := func(err error) {
		select {
		case db.failed <- err:
		default:
		}
	}
	db.options = &pebble.Options{
		ReadOnly:           readOnly,
		FS:                 unlockedFS{vfs.Default},
		FormatMajorVersion: pebble.FormatVirtualSSTables,
		Logger:             quietLogger{},
		Merger:             &pebble.Merger{Name: "precedent.postings", Merge: gather},
		EventListener: &pebble.EventListener{
			BackgroundError: report,
			DataCorruption:  func(pebble.DataCorruptionInfo) {}, // the read that met it returns the error
		},
		// The shards are the write-ahead log. Every commit is flushed, so readers have nothing to replay.
		DisableWAL:        true,
		DisableTableStats: true,
		CacheSize:         16 << 20,
		// Small upper levels keep the compaction that a single write may set off to milliseconds.
		LBaseMaxBytes:         1 << 20,
		L0CompactionThreshold: 8,
		L0StopWritesThreshold: 1000,
	}
	db.options.TargetFileSizes[0] = 1 << 20
	db.options.Levels[0].BlockSize = 4 << 10
	// Rows are mostly hashes, which do not compress.
	db.options.ApplyCompressionSettings(func() pebble.DBCompressionSettings { return pebble.DBCompressionNone })
	db.options.EnsureDefaults()
	var err error
	db.DB, err = pebble.Open(dir, db.options)
	return db, cacheFailed(err)
}

// commit applies a batch and makes it durable, all or nothing.
func (db *database) commit(batch *pebble.Batch) error {
	if err := batch.Commit(pebble.NoSync); err != nil {
		return cacheFailed(err)
	}
	flushed, err := db.AsyncFlush()
	if err != nil {
		return cacheFailed(err)
	}
	select {
	case <-flushed:
		return nil
	case err := <-db.failed: // Pebble itself would retry a full disk for ever
		return cacheFailed(err)
	}
}

// settle waits for the compactions that a large load set off, so that it leaves none to the next command.
func (db *database) settle() error {
	for db.Metrics().Compact.NumInProgress > 0 {
		select {
		case err := <-db.failed:
			return cacheFailed(err)
		case <-time.After(2 * time.Millisecond):
		}
	}
	return nil
}

// unlockedFS drops Pebble's own lock, which would shut readers out from each other.
// The store lock already keeps a writer alone.
type unlockedFS struct{ vfs.FS }

func (unlockedFS) Lock(string) (io.Closer, error) { return io.NopCloser(nil), nil }

type quietLogger struct{}

func (quietLogger) Infof(string, ...any)  {}
func (quietLogger) Errorf(string, ...any) {}

// Fatalf must not return. See guard.
func (quietLogger) Fatalf(format string, args ...any) {
	panic(cacheError{fmt.Errorf(format, args...)})
}

// guard turns Pebble's giving up into an error.
func guard(err *error) {
	switch cause := recover().(type) {
	case nil:
	case cacheError:
		*err = cause
	default:
		panic(cause)
	}
}

// gathered merges postings. Their order does not matter, so both directions append.
type gathered []byte

func gather(_, value []byte) (pebble.ValueMerger, error) {
	g := gathered(append([]byte(nil), value...))
	return &g, nil
}

func (g *gathered) MergeNewer(value []byte) error {
	*g = append(*g, value...)
	return nil
}

func (g *gathered) MergeOlder(value []byte) error { return g.MergeNewer(value) }

func (g *gathered) Finish(bool) ([]byte, io.Closer, error) { return *g, nil, nil }
