package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"precedent/app/answers"
	"precedent/app/settings"
	"precedent/app/team"
	"precedent/model"
	"precedent/model/codes"
	"precedent/remote"
	"precedent/remote/backends"
)

// ErrOtherTeam means that SetRemote would send this store's history to a remote that holds none of it.
// Ask, and then pass yes.
var ErrOtherTeam = errors.New("this may be another team's remote")

// connect pairs the store with the remote at url. Its Bucket is nil if there is none, or with an error.
func (a *App) connect(ctx context.Context, url string) (replica remote.Replica, done func(), err error) {
	replica = remote.Replica{Store: a.store, URL: backends.SharedURL(url), Progress: func(stage string, done, total int64) {
		a.options.Progress(answers.Progress{Stage: stage, Done: done, Total: total})
	}}
	if url == "" {
		return replica, func() {}, nil
	}
	at, err := backends.Parse(url)
	if err == nil {
		replica.Bucket, done, err = at.Open(ctx, a.Dir())
	}
	if err != nil {
		replica.Bucket, done = nil, func() {}
	}
	return replica, done, err
}

// Remote is the remote's URL, or "" for none.
func (a *App) Remote() (string, error) { return a.Settings().Remote() }

// HasSynced reports whether any decision has ever gone between the store and a remote.
func (a *App) HasSynced() bool { return remote.HasSynced(a.store) }

// SetRemote names the remote, making it if it is a folder. Unless yes, a store that has synced before
// refuses, with ErrOtherTeam, one that has no writer in common with it.
func (a *App) SetRemote(ctx context.Context, url string, yes bool) error {
	return a.setRemote(ctx, url, yes, false)
}

// setRemote is SetRemote. With checkNotices it also refuses a remote with which a purge would stop the first sync.
func (a *App) setRemote(ctx context.Context, url string, yes, checkNotices bool) error {
	at, err := backends.Parse(url)
	if err != nil {
		return err
	}
	current, err := a.Remote()
	if err != nil {
		return err
	}
	if at.URL() != current {
		if err := checkTeamFolder(ctx, a.Settings(), at); err != nil {
			return err
		}
	}
	if at.URL() != current && !yes && remote.HasSynced(a.store) {
		if err := a.checkSameTeam(ctx, at); err != nil {
			return err
		}
	}
	if checkNotices {
		if err := a.checkNotices(ctx, at); err != nil {
			return err
		}
	}
	if makeable, ok := at.(backends.Makeable); ok {
		if err := makeable.Make(); err != nil {
			return err
		}
	}
	if at.URL() == current {
		return a.Settings().SaveRemote(ctx, current) // the user has confirmed it, whatever the project's file says
	}
	return a.changeRemote(ctx, at.URL())
}

// checkTeamFolder refuses the folder that the project's file names, if it is missing. Somebody has made it already, so
// its drive is probably not mounted. A new, empty one would pass for the team's log.
func checkTeamFolder(ctx context.Context, files settings.Files, at backends.Address) error {
	if _, isFolder := at.(backends.Makeable); !isFolder {
		return nil
	}
	if named, err := team.FromProject(ctx, files); err != nil || named.URL != at.URL() {
		return nil //nolint:nilerr // the file names no remote that could be this one
	}
	bucket, done, err := at.Open(ctx, "")
	if err != nil {
		return err
	}
	defer done()
	if err := remote.Reach(ctx, bucket); model.CodeOf(err) == codes.RemoteNotFound {
		return model.Refuse(codes.RemoteNotFound, "the team's folder %s, which %s names, is not there", at.URL(), settings.ProjectFileName).
			Advise("check that its drive is mounted; to start a new log, make the folder first")
	}
	return nil
}

// changeRemote waits for a sync that is under way. It forgets first, since that costs only time.
func (a *App) changeRemote(ctx context.Context, url string) error {
	done, err := a.store.LockJob(ctx, RemoteJob)
	if err != nil {
		return err
	}
	defer done()
	if url != "" {
		if err := remote.Forget(a.store); err != nil {
			return err
		}
	}
	return a.Settings().SaveRemote(ctx, url)
}

func (a *App) checkSameTeam(ctx context.Context, at backends.Address) error {
	replica, done, err := a.connect(ctx, at.URL())
	defer done()
	shared := false
	if err == nil {
		shared, err = replica.SharesWriter(ctx)
	}
	if shared {
		return nil
	}
	why := fmt.Errorf("%s holds none of this store's history, and would receive it", at.URL())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		why = fmt.Errorf("it would receive this store's history, and cannot be checked: %w", err)
	}
	return model.Refuse(codes.OtherTeam, "%w: %w", ErrOtherTeam, why).LiftedBy(model.Confirm)
}

func (a *App) checkNotices(ctx context.Context, at backends.Address) error {
	replica, done, err := a.connect(ctx, at.URL())
	defer done()
	if err == nil {
		err = replica.CheckNotices(ctx)
	}
	if _, isFolder := at.(backends.Makeable); isFolder && errors.Is(err, fs.ErrNotExist) { // it is about to be made
		return remote.Replica{Store: a.store}.CheckNotices(ctx)
	}
	return err
}

// UnsetRemote leaves the store on its own. Nothing in the remote changes.
func (a *App) UnsetRemote(ctx context.Context) error { return a.changeRemote(ctx, "") }

// EmptyRemoteNote is among the notes of a join that found no decisions in the remote.
const EmptyRemoteNote = "the remote is empty: if your team has recorded decisions, check its URL"

// Join is Init, SetRemote and the first Sync. If the remote cannot be reached it makes no store, and
// returns no App. Nor does it return one if a purge keeps the store from that remote, and the store then
// keeps the remote that it had. If the sync leaves something undone, the App comes with the error.
func Join(ctx context.Context, dir, url string, yes bool, o Options) (*App, answers.SyncRun, error) {
	at, err := backends.Parse(url)
	if err == nil {
		err = cmp.Or(checkTeamFolder(ctx, settings.Files{Dir: dir, Project: o.Project}, at), backends.Reach(ctx, at))
	}
	if err != nil {
		return nil, answers.SyncRun{}, err
	}
	a, err := Write[*App]{Do: func(a *App, dryRun bool) (*App, error) {
		return a, a.setRemote(ctx, url, yes, !dryRun) // in a rehearsal, the check would download a git remote twice
	}}.In(dir, o)
	if err != nil {
		return nil, answers.SyncRun{}, err
	}
	run, err := a.Sync(ctx)
	if err == nil && len(remote.EventsInBucket(a.store)) == 0 {
		run.Notes = append(run.Notes, EmptyRemoteNote)
	}
	return a, run, err
}
