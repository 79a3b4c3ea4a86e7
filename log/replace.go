package log

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"precedent/model"
	"precedent/model/codes"
)

// incomingDir holds the store that is taking this one's place.
const incomingDir = "incoming"

const lockSuffix = ".lock"

var errBeingReplaced error = model.Refuse(codes.StoreUnusable, "the store is in the middle of a move to a new log").
	Advise("start the program again, which finishes the move")

// Replace makes next, a store in a folder below this one, take the place of all that this store holds.
// It is how a store gets rid of text: whatever next lacks is gone, whichever part of the program wrote it.
//
// It waits until nobody reads or writes the store, and no job runs but those in ongoing. It then calls
// ready, which may still change next or refuse. The folder and its locks stay, so a process that has the
// store open goes on with the new one.
//
// One rename, of next to incomingDir, decides the matter. After a crash before it the store is as it
// was. After a later crash nothing can be written until Open has finished the work.
func (s *Store) Replace(ctx context.Context, next *Store, ongoing []string, ready func() error) error {
	done, err := s.lockAllJobs(ctx, ongoing)
	if err != nil {
		return err
	}
	defer done()
	return s.Locked(func() error {
		if err := s.AwaitReaders(); err != nil {
			return err
		} else if err := ready(); err != nil {
			return err
		} else if err := s.disk.Rename(next.dir, s.Path(incomingDir)); err != nil {
			return err
		} else if err := s.disk.SyncDir(s.dir); err != nil {
			return err
		}
		return s.finishReplacing()
	})
}

// lockAllJobs takes the lock of every job that has ever run on the store, except some. Jobs take one
// another's locks in many orders, so it never waits for one while it holds another.
func (s *Store) lockAllJobs(ctx context.Context, except []string) (done func(), err error) {
	for {
		entries, err := os.ReadDir(s.dir)
		var held []func()
		done, busy := func() {
			for _, release := range held {
				release()
			}
		}, false
		for _, entry := range entries {
			job, isLock := strings.CutSuffix(entry.Name(), lockSuffix)
			if err == nil && !busy && isLock && !slices.Contains(except, job) && !slices.Contains([]string{gateLock, storeLock, pinLock}, entry.Name()) {
				var release func()
				if release, err = s.TryLockJob(job); release != nil {
					held = append(held, release)
				}
				busy = release == nil
			}
		}
		if err == nil && !busy {
			return done, nil
		}
		done()
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// finishReplacing removes the old content and moves the new in. It can be repeated from any point: the
// incoming store's format file is there exactly as long as old content may be. The caller holds Lock.
func (s *Store) finishReplacing() error {
	incoming := &Store{dir: s.Path(incomingDir), disk: s.disk}
	if !s.exists(incomingDir) { // another process has finished it
		return nil
	}
	err := s.AwaitReaders()
	if err == nil && incoming.exists(formatFile) {
		if err = s.removeContent(); err == nil {
			err = incoming.Remove(formatFile)
		}
	}
	if err == nil {
		err = s.takeContent(incoming)
	}
	if err != nil {
		return model.Refuse(codes.StoreUnusable, "cannot finish the store's move to a new log: %w", err)
	}
	return nil
}

// Content lists the names in the store's folder that Replace removes. It leaves out what a folder may
// have had before it became a store, such as .git.
func (s *Store) Content() ([]string, error) {
	entries, err := os.ReadDir(s.dir)
	var names []string
	for _, entry := range entries {
		name := entry.Name()
		hidden := strings.HasPrefix(name, ".") && !strings.HasPrefix(name, TempPrefix)
		if !hidden && !strings.HasSuffix(name, lockSuffix) && !slices.Contains([]string{formatFile, incomingDir, "lost+found"}, name) {
			names = append(names, name)
		}
	}
	return names, err
}

// removeContent starts with the identity, without which no version of the program writes to the store.
func (s *Store) removeContent() error {
	names, err := s.Content()
	if err = cmp.Or(err, s.Remove(identityFile)); err != nil {
		return err
	}
	for _, name := range names {
		if err := s.removeAll(s.Path(name)); err != nil {
			return err
		}
	}
	return s.disk.SyncDir(s.dir)
}

// takeContent moves the identity last, for the same reason.
func (s *Store) takeContent(from *Store) error {
	names, err := from.Content()
	if err != nil {
		return err
	}
	if at := slices.Index(names, identityFile); at >= 0 {
		names = append(slices.Delete(names, at, at+1), identityFile)
	}
	for _, name := range names {
		// A process that has the store open may have made such a folder again since a crash.
		if err := s.removeAll(s.Path(name)); err != nil {
			return err
		} else if err := s.disk.Rename(from.Path(name), s.Path(name)); err != nil {
			return err
		}
	}
	if err := s.disk.SyncDir(s.dir); err != nil {
		return err
	}
	return cmp.Or(s.removeAll(from.dir), s.disk.SyncDir(s.dir))
}

// removeAll is os.RemoveAll through the store's Disk. It does not follow links.
func (s *Store) removeAll(path string) error {
	info, err := os.Lstat(path)
	if os.IsNotExist(err) {
		return nil
	}
	if err == nil && info.IsDir() {
		var entries []os.DirEntry
		entries, err = os.ReadDir(path)
		for _, entry := range entries {
			err = cmp.Or(err, s.removeAll(filepath.Join(path, entry.Name())))
		}
	}
	if err != nil {
		return err
	}
	return s.disk.Remove(path)
}
