package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"precedent/app/answers"
	"precedent/app/settings"
	"precedent/log"
	"precedent/remote"
	"precedent/remote/backends"
)

// EmptyRemoteNote is among the notes of a join that found no decisions in the remote.
const EmptyRemoteNote = "the remote is empty: if your team has recorded decisions, check its URL"

// Join is Init, SetRemote and the first Sync. If the remote cannot be reached, or a purge keeps the store
// from it, it returns no App. It then makes no store, and one that exists keeps the remote that it had.
// If the sync leaves something undone, the App comes with the error.
func Join(ctx context.Context, dir, url string, yes bool, o Options) (*App, answers.ReviewedSync, error) {
	at, err := backends.Parse(url)
	if err == nil {
		err = cmp.Or(checkTeamFolder(ctx, settings.Files{Dir: dir, Project: o.Project}, at), backends.Reach(ctx, at))
	}
	if err != nil {
		return nil, answers.ReviewedSync{}, err
	}
	change := remoteChange{to: at, confirmed: yes, checkNotices: true}
	a, err := Open(dir, o)
	if errors.Is(err, ErrNoStore) {
		a, err = initAfterTrial(ctx, dir, change, o)
		change.checkNotices = false // the trial has done that
	}
	if err == nil {
		err = a.changeRemote(ctx, change)
	}
	if err != nil {
		return nil, answers.ReviewedSync{}, err
	}
	run, err := a.SyncAndReview(ctx)
	if err == nil && len(remote.EventsInBucket(a.store)) == 0 {
		run.Notes = append(run.Notes, EmptyRemoteNote)
	}
	return a, run, err
}

// initAfterTrial makes the store in dir only if the change succeeds on a trial store. A store cannot be taken
// away afterwards, since another process may have opened it.
//
// The trial store is inside dir. The project's git settings then apply to it, and a git remote is downloaded
// only once: the real store takes over the trial's copy.
func initAfterTrial(ctx context.Context, dir string, change remoteChange, o Options) (*App, error) {
	missing := missingFolders(dir)
	trialDir := filepath.Join(dir, log.TempPrefix+rand.Text())
	defer func() {
		_ = os.RemoveAll(trialDir)
		for _, folder := range missing {
			_ = os.Remove(folder) // it stays if a store is in it now
		}
	}()
	trial, err := Init(trialDir, o)
	if err != nil {
		return nil, err
	}
	if err := trial.changeRemote(ctx, change); err != nil {
		return nil, err
	}
	a, err := Init(dir, o)
	if err == nil {
		_ = os.Rename(trial.store.Path(syncDir), a.store.Path(syncDir)) // without it, the sync downloads again
	}
	return a, err
}

// missingFolders lists dir and the folders above it that do not exist, the innermost first.
func missingFolders(dir string) (missing []string) {
	for dir = filepath.Clean(dir); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, dir)
	}
	return missing
}
