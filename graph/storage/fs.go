package storage

import (
	"io"
	"path/filepath"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// cacheFS is the file system of a database that can be made again from the log. It differs from the usual one in two ways.
//
// Several processes may have the database open. Pebble never changes a table, and reads its manifest only on
// opening, so a reader needs no more than that its tables stay.
//
// And nothing waits for the disk, which Pebble would do ten times for one commit. A power cut may therefore leave
// an older manifest, from which the next command catches up. Or it leaves files that are missing or fail
// their checksums, and those mean a rebuild.
type cacheFS struct {
	vfs.FS
	keepTables bool
}

// Lock drops Pebble's own lock. The store's lock keeps a writer from other writers, and from readers that are opening.
func (cacheFS) Lock(string) (io.Closer, error) { return io.NopCloser(nil), nil }

func (fs cacheFS) Remove(path string) error {
	if fs.keepTables && filepath.Ext(path) == ".sst" {
		return nil
	}
	return fs.FS.Remove(path)
}

func (fs cacheFS) Create(path string, category vfs.DiskWriteCategory) (vfs.File, error) {
	return unsynced(fs.FS.Create(path, category))
}

func (fs cacheFS) ReuseForWrite(old, path string, category vfs.DiskWriteCategory) (vfs.File, error) {
	return unsynced(fs.FS.ReuseForWrite(old, path, category))
}

func (fs cacheFS) OpenDir(path string) (vfs.File, error) { return unsynced(fs.FS.OpenDir(path)) }

func unsynced(file vfs.File, err error) (vfs.File, error) {
	if err != nil {
		return nil, err
	}
	return unsyncedFile{file}, nil
}

// unsyncedFile leaves it to the operating system when its content reaches the disk.
type unsyncedFile struct{ vfs.File }

func (unsyncedFile) Sync() error                { return nil }
func (unsyncedFile) SyncData() error            { return nil }
func (unsyncedFile) SyncTo(int64) (bool, error) { return false, nil }
