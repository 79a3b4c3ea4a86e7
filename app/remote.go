package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"precedent/app/answers"
	"precedent/app/settings"
	"precedent/app/team"
	"precedent/model"
	"precedent/model/codes"
	"precedent/remote"
	"precedent/remote/backends"
	"precedent/remote/notice"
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
// refuses, with ErrOtherTeam, one that has no writer in common with it. If a purge explains that, the
// refusal is the purge's. The remote need not answer, and otherwise it is left to the first sync to refuse it because of a purge.
func (a *App) SetRemote(ctx context.Context, url string, yes bool) error {
	at, err := backends.Parse(url)
	if err != nil {
		return err
	}
	return a.changeRemote(ctx, remoteChange{to: at, confirmed: yes})
}

// UnsetRemote leaves the store on its own. Nothing in the remote changes.
func (a *App) UnsetRemote(ctx context.Context) error { return a.changeRemote(ctx, remoteChange{}) }

// remoteChange says which remote a store is to have, and what to check first.
type remoteChange struct {
	// to is nil for no remote.
	to backends.Address
	// confirmed accepts a remote that may be another team's.
	confirmed bool
	// checkNotices refuses a remote with which a purge would stop the first sync.
	checkNotices bool
}

// changeRemote is the one way in which a store that keeps its log gets another remote, or none. It waits for a sync that is under way.
func (a *App) changeRemote(ctx context.Context, change remoteChange) error {
	done, err := a.store.LockJob(ctx, RemoteJob)
	if err != nil {
		return err
	}
	defer done()
	current, err := a.Remote()
	if err != nil {
		return err
	}
	url := ""
	if change.to != nil {
		url = change.to.URL()
	}
	if url != current {
		if err := a.checkMove(ctx, change); err != nil {
			return err
		}
	}
	if change.to == nil {
		return a.Settings().SaveRemote(ctx, "")
	}
	if change.checkNotices {
		if err := a.checkNotices(ctx, change.to); err != nil {
			return err
		}
	}
	if makeable, ok := change.to.(backends.Makeable); ok {
		if err := makeable.Make(); err != nil {
			return err
		}
	}
	if url != current {
		if err := remote.Forget(a.store); err != nil { // before the URL is saved, since forgetting costs only time
			return err
		}
	}
	return a.Settings().SaveRemote(ctx, url) // even the same URL: the user has confirmed it, whatever the project's file says
}

// checkMove checks that the store may leave its present remote, for another or for none.
func (a *App) checkMove(ctx context.Context, change remoteChange) error {
	mayMissPurge, err := a.PrepareToLeaveRemote(ctx)
	if err != nil || change.to == nil {
		return err
	}
	if err := checkTeamFolder(ctx, a.Settings(), change.to); err != nil {
		return err
	}
	if change.confirmed || !a.HasSynced() {
		return nil
	}
	return a.checkSameTeam(ctx, change.to, mayMissPurge)
}

// PrepareToLeaveRemote looks for the notice of a purge in the present remote, and has the store remember it. The old
// log then reaches no other remote. A remote that cannot be read can still be left: that sets mayMissPurge, and is no error.
func (a *App) PrepareToLeaveRemote(ctx context.Context) (mayMissPurge bool, err error) {
	url, err := a.Remote()
	if err != nil || url == "" || notice.Pending(a.store) != nil {
		return false, err
	}
	if shards, err := a.store.Shards(); err != nil || len(shards) == 0 {
		return false, err
	}
	replica, done, err := a.connect(ctx, url)
	defer done()
	if err == nil {
		err = replica.RememberPurge(ctx)
	}
	return err != nil, ctx.Err()
}

// CheckPurgeFollowed returns a refusal if the store has seen a purge that it has yet to follow. Only then
// does it contact the store's remote, which may tell where the log has gone.
func (a *App) CheckPurgeFollowed(ctx context.Context) error {
	seen := notice.Pending(a.store)
	if seen == nil {
		return nil
	}
	if url, err := a.Remote(); err == nil && url != "" {
		if at, err := backends.Parse(url); err == nil {
			err = a.checkNotices(ctx, at)
			if code := model.CodeOf(err); err == nil || code == codes.LogMoved || code == codes.StaleStore {
				return err
			}
		}
	}
	return unfollowed(seen)
}

// unfollowed is the refusal for a purge that the store has seen, where it is not known where the log has gone.
func unfollowed(seen *notice.Seen) error {
	return model.Refuse(codes.PurgedLogMissing, "%.40q purged decisions on %s, and this store still has the log from before: "+
		"it syncs with no remote until it has moved to the purged log", seen.By, seen.At.UTC().Format(time.DateOnly))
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

func (a *App) checkSameTeam(ctx context.Context, at backends.Address, mayMissPurge bool) error {
	replica, done, err := a.connect(ctx, at.URL())
	defer done()
	var there notice.Notices
	if err == nil {
		there, err = replica.Notices(ctx)
	}
	shared := false
	if err == nil || model.CodeOf(err) == codes.SyncFailed { // a notice that cannot be read is left to the sync
		shared, err = replica.SharesWriter(ctx) // last, since it drops what was downloaded from another team's remote
	}
	if shared {
		return nil
	}
	if there.Purge != nil {
		if stale, _ := there.Purge.IsStale(a.store); stale { // if that cannot be told, the question below is still right
			return there.Admit(a.store, replica.URL)
		}
	}
	if seen := notice.Pending(a.store); seen.CheckFollowedBy(there.Purge) != nil {
		return unfollowed(seen)
	}
	why := fmt.Errorf("%s holds none of this store's history, and would receive it", at.URL())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		why = fmt.Errorf("it would receive this store's history, and cannot be checked: %w", err)
	}
	if mayMissPurge {
		why = fmt.Errorf("%w; the present remote cannot be read, so ask the team whether somebody has purged decisions", why)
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
