// Package remote copies shards between a store and a bucket. It verifies every download before it
// enters the log, and it finds and repairs forks and damage. docs/format.md describes the protocol.
//
// A sync makes a pass over all shards (pass.go), and takes three steps for each (shard.go):
//
//  1. look.go reads the bucket and compares it with the local shard. It changes neither.
//  2. decide.go turns that comparison into a plan. It is a pure function.
//  3. act.go carries the plan out.
//
// kind.go says how signed and unsigned shards differ. Check and Repair also compare every object in the
// bucket with the log (audit.go). Two shortcuts save requests, and nothing rests on them: packs (packing.go
// and unpack.go), and the bulletin that a background sync reads (poll.go). notices.go, pending.go and emptied.go keep
// a sync from undoing a purge. The back ends are in the folders below.
package remote

import (
	"context"
	"errors"
	"io"
	"iter"
)

// A Bucket returns these errors in its normal work. They do not mean that it is broken.
var (
	ErrNotFound   = errors.New("no such object")
	ErrExists     = errors.New("the object exists already")
	ErrNotChanged = errors.New("the object has not changed")
)

// Object is one entry of a listing.
type Object struct {
	Key  string
	Size int64
	// Tag changes whenever the content does.
	Tag string
}

// Bucket is a team's own part of an object store. Keys are slash-separated and relative to it.
// A Bucket is safe for concurrent use, does its own retries, and gives up within seconds on a server
// that does not answer. A request that it has no permission for fails with fs.ErrPermission.
// Package remotetest tests every back end against this contract.
type Bucket interface {
	// List yields the objects below dir, which ends in a slash, whose keys sort after dir+after. They come in
	// any order, possibly more than once. A dir with nothing in it is empty; a missing bucket is an error.
	List(ctx context.Context, dir, after string) iter.Seq2[Object, error]
	// Folders returns the names of the folders directly below dir, in any order, possibly more than once.
	Folders(ctx context.Context, dir string) ([]string, error)
	// Get fails with ErrNotFound if there is no such object. A download that is cut short ends in an
	// error, never in io.EOF.
	Get(ctx context.Context, key string) (io.ReadCloser, error)
	// Create writes a new object, whole or not at all, and returns its tag. It fails with ErrExists if
	// the key is taken. That also happens when it repeats a request whose reply was lost. Some servers
	// do not check the key, and overwrite.
	Create(ctx context.Context, key string, content *io.SectionReader) (tag string, err error)
	// Replace writes an object, whole or not at all, whether or not the key is taken.
	Replace(ctx context.Context, key string, content *io.SectionReader) error
	// Delete removes an object, if there is one.
	Delete(ctx context.Context, key string) error
}

// SnapshotBucket is a Bucket that learns its whole content in one request, as git does. It answers
// reads from what it learnt last, together with its own writes. Each pass of a sync starts with Refresh.
type SnapshotBucket interface {
	Bucket
	// Refresh asks the server what it holds now.
	Refresh(ctx context.Context) error
	// DropCache deletes the copy of the content that it keeps on this machine.
	DropCache() error
}

// BilledBucket is a Bucket that charges much more for a listing than for a download, as S3 does.
// Background syncs then watch one small object instead of listing.
type BilledBucket interface {
	Bucket
	// GetIfChanged is Get in exactly one request, and also returns the object's tag. It fails with ErrNotChanged
	// if the object still has the given tag. It may report an object that it may not read as ErrNotFound.
	GetIfChanged(ctx context.Context, key, tag string) (body io.ReadCloser, newTag string, err error)
}

// Upload is an object that is to be written.
type Upload struct {
	Key     string
	Content *io.SectionReader
}

// AtomicBucket is a Bucket that can create several objects of one writer in one step. A push then
// sends a seal and its segment together.
type AtomicBucket interface {
	Bucket
	// CreateAll is Create for all of the objects or for none. It returns their tags in the same order.
	CreateAll(ctx context.Context, uploads []Upload) (tags []string, err error)
}
