package workspace

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"precedent/log"
)

const (
	formatFile = "store.json"
	keysFolder = "keys"
	// movedMarker takes the place of the format file in a folder whose store has been copied elsewhere.
	movedMarker = "moved"
)

// disk makes every change that must survive a crash. Tests replace it to inject faults.
var disk log.Disk = log.OSDisk{}

// moveFolder moves a store whose locks the caller holds. The caller runs finishRemoval after releasing them.
//
// It is one rename where the system allows that. It does not across file systems, or on Windows, where the
// locks are open files. The store is then copied, and a crash leaves one of these:
//
//	the old store, and part of a copy under another name   the next command starts again
//	both stores                                            the next command merges them
//	the new store, and an old folder with the marker       the next command removes that folder
func moveFolder(from, to string) error {
	if disk.Rename(from, to) == nil {
		return cmp.Or(disk.SyncDir(filepath.Dir(to)), disk.SyncDir(filepath.Dir(from)))
	}
	// A store that cannot be removed afterwards would be copied again by every command.
	probe, err := log.NewTemp(disk, from, 0o600)
	if err != nil {
		return err
	}
	probe.Discard()
	partial := filepath.Join(filepath.Dir(to), "precedent-partial")
	defer os.RemoveAll(partial) //nolint:errcheck // the next move removes what is left
	if err := os.RemoveAll(partial); err != nil {
		return err
	}
	if err := copyFolder(from, partial); err != nil {
		return err
	}
	if err := disk.Rename(partial, to); err != nil {
		return err
	}
	if err := disk.SyncDir(filepath.Dir(to)); err != nil {
		return err
	}
	// The keys go first. Without them, a program that still has the old store open cannot write to it.
	if err := os.RemoveAll(filepath.Join(from, keysFolder)); err != nil {
		return err
	}
	if err := disk.Rename(filepath.Join(from, formatFile), filepath.Join(from, movedMarker)); err != nil {
		return err
	}
	return disk.SyncDir(from)
}

// finishRemoval deletes a folder whose store has been copied elsewhere, and leaves any other folder alone.
func finishRemoval(dir string) error {
	if holdsStore(dir) || !exists(dir, movedMarker) {
		return nil
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		// These two go last: one keeps the rest out of git, and the other says that the rest may go.
		if name := entry.Name(); err == nil && name != ".gitignore" && name != movedMarker {
			err = os.RemoveAll(filepath.Join(dir, name))
		}
	}
	if err != nil {
		return err
	}
	return os.RemoveAll(dir)
}

// copyFolder copies a store durably. It leaves out the locks, and the projection, which is derived again.
func copyFolder(from, to string) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	if err := os.Mkdir(to, 0o700); err != nil {
		return err
	}
	for _, entry := range entries {
		source, copied := filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())
		if entry.Name() == "graph" || strings.HasSuffix(entry.Name(), ".lock") {
			continue
		}
		info, err := os.Stat(source)
		if err != nil {
			return err
		}
		if info.IsDir() {
			err = copyFolder(source, copied)
		} else {
			err = copyFile(source, copied, info.Mode().Perm())
		}
		if err != nil {
			return err
		}
	}
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	return cmp.Or(os.Chmod(to, info.Mode().Perm()), disk.SyncDir(to))
}

func copyFile(from, to string, perm fs.FileMode) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := log.NewTemp(disk, filepath.Dir(to), perm)
	if err != nil {
		return err
	}
	defer copied.Discard()
	if _, err := io.Copy(copied, source); err != nil {
		return err
	}
	return copied.Commit(to)
}
