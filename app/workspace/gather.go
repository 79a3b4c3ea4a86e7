package workspace

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"precedent/app/project"
	"precedent/internal/files"
	"precedent/internal/git"
	"precedent/log"
	"precedent/remote"
)

// patience is how long a command waits for a sync that is using a former store. After that it leaves
// the move to a later command.
var patience = 3 * time.Second

// gather brings a repository's former stores into its one store, and returns the store to use.
//
// The first store is moved, and any further one is merged into it. A store that cannot be moved stays in
// use where it was used before, so that its decisions keep going to the same team.
func gather(ctx context.Context, p project.Project, former []string) (dir string, notes []string) {
	dir = p.Store()
	present := slices.DeleteFunc(slices.Clone(former), func(old string) bool { return !holdsStore(old) && !exists(old, movedMarker) })
	if len(present) == 0 {
		return dir, nil
	}
	// A store that has synced goes first, since it is the one with the team's decisions.
	slices.SortStableFunc(present, func(a, b string) int { return syncRank(a) - syncRank(b) })
	for _, old := range present {
		if isTracked(ctx, old) {
			// It came with the clone, and using it would contact a remote that the user never chose.
			notes = append(notes, old+" is committed to git, so it is not used as a store.")
			continue
		}
		note, err := bringIn(ctx, old, p.Store())
		if err != nil && holdsStore(old) {
			note = fmt.Sprintf("The store in %s is not moved to %s: %v.", old, p.Store(), err)
			if old == former[0] || !holdsStore(dir) {
				dir = old
				note += " It stays in use here, and `git clean -x` would delete it."
			}
		}
		if note != "" {
			notes = append(notes, note)
		}
	}
	return dir, notes
}

// bringIn moves or merges one former store into the store at target, and says what it did.
func bringIn(ctx context.Context, old, target string) (note string, err error) {
	// Only one process moves at a time. The others wait, and then find nothing left to do.
	mover := flock.New(target+".lock", flock.SetPermissions(0o666))
	if _, err := mover.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return "", err
	}
	defer mover.Unlock() //nolint:errcheck // the lock ends with the process in any case
	if !holdsStore(old) {
		return "", finishRemoval(old)
	}
	isFirst := !exists(target, "")
	if info, err := os.Lstat(old); err == nil && !info.IsDir() {
		return moveLink(old, target, isFirst)
	}
	from, err := log.Open(old)
	if err != nil {
		return "", err
	}
	if isFirst {
		err = whileUnused(ctx, from, func() error { return moveFolder(old, target) })
		return fmt.Sprintf("Moved the store from %s to %s, where `git clean` cannot delete it.", old, target), errors.Join(err, finishRemoval(old))
	}
	if err := checkSameTeam(old, target); err != nil {
		return "", err
	}
	kept := target + keptInfix + strings.ToLower(rand.Text()[:8])
	err = whileUnused(ctx, from, func() error {
		if err := merge(ctx, from, target); err != nil {
			return err
		}
		return moveFolder(old, kept)
	})
	return fmt.Sprintf("This repository had a second store in %s. Its decisions are now in %s, and its files are kept in %s.", old, target, kept),
		errors.Join(err, finishRemoval(old))
}

// keptInfix is in the name of a folder, beside a store, that has the files of another which was merged into it.
const keptInfix = "-merged-"

// KeptCopies lists the folders of the stores that were merged into the one in dir.
func KeptCopies(dir string) (copies []string) {
	entries, _ := os.ReadDir(filepath.Dir(dir)) // where that cannot be read, nothing was moved there
	for _, entry := range entries {
		path := filepath.Join(filepath.Dir(dir), entry.Name())
		if filepath.Base(dir) == "precedent" && strings.HasPrefix(path, dir+keptInfix) && entry.IsDir() {
			copies = append(copies, path)
		}
	}
	return copies
}

// moveLink moves a symbolic link to a store, and leaves the store itself where the user put it.
func moveLink(old, target string, isFirst bool) (note string, err error) {
	store := files.RealPath(old)
	if isFirst {
		err = os.Symlink(store, target)
	} else if files.RealPath(target) != store {
		err = errors.New("it is a link to a store that other projects may use")
	}
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Moved the link to the store from %s to %s.", old, target), os.Remove(old)
}

// whileUnused runs work while no other process syncs, writes or reads the store. One that waits for a lock
// meanwhile finds the store gone, and fails before it acknowledges any write.
func whileUnused(ctx context.Context, store *log.Store, work func() error) error {
	waiting, stop := context.WithTimeout(ctx, patience)
	defer stop()
	for _, job := range []string{"remote", "sync", "settings"} { // in the order in which the others take them
		done, err := store.LockJob(waiting, job)
		if errors.Is(err, context.DeadlineExceeded) {
			return errors.New("it is syncing, so a later command will move it")
		} else if err != nil {
			return err
		}
		defer done()
	}
	return store.Locked(func() error {
		if err := store.AwaitReaders(); err != nil {
			return err
		}
		return work()
	})
}

func isTracked(ctx context.Context, dir string) bool {
	// It fails where there is no git or no work tree, and then nothing is tracked.
	tracked, _ := git.Client{Dir: filepath.Dir(dir), Unattended: true}.Line(ctx, "ls-files", "--", filepath.Base(dir))
	return tracked != ""
}

func syncRank(dir string) int {
	if store, err := log.Open(dir); err == nil && remote.HasSynced(store) {
		return 0
	}
	return 1
}

// holdsStore is also true for a store that this version cannot open.
func holdsStore(dir string) bool { return exists(dir, formatFile) }

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}
