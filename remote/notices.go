package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"precedent/model"
	"precedent/model/codes"
	"precedent/remote/listing"
	"precedent/remote/notice"
)

// obeyNotices stops a pass that would mix the log from before a purge with the one from after it. It asks two
// questions: does the bucket have the right log, and does the store? It returns the notices that are in the
// bucket, and takes out of listed the folders that the pass must not sync.
func (p *pass) obeyNotices(ctx context.Context, m mode, listed map[model.InstallID]*listing.Shard) (there notice.Notices, err error) {
	if _, found := listed[notice.Folder]; found {
		delete(listed, notice.Folder)
		if there, err = p.client.readNotices(ctx); err != nil {
			return there, err
		}
	}
	if there.MayBeWrongRemote(p.store) {
		if err := p.checkRightBucket(ctx, m, there, listed); err != nil {
			return there, err
		}
	}
	restored := there.Restored(notice.Of(p.store))
	if err := p.skipReplacedShards(ctx, m, restored.Purge, listed); err != nil {
		return there, err
	}
	return there, restored.Admit(p.store, p.url)
}

// checkRightBucket refuses three kinds of bucket: one that the log has left, one whose log is older than the
// store's, and one that lacks a purge of which the store has seen a notice.
func (p *pass) checkRightBucket(ctx context.Context, m mode, there notice.Notices, listed map[model.InstallID]*listing.Shard) error {
	own := notice.Of(p.store)
	if p.moved = there.MoveToFollow(own); p.moved != nil {
		if err := p.rememberMove(ctx, listed); err != nil {
			return errors.Join(p.moved.Refusal(), err)
		}
		if m != repairing { // a store may need the old remote to mend its shards before it moves
			return p.moved.Refusal()
		}
	}
	writers, err := p.client.writersWithSegments(ctx, listed)
	if err != nil {
		return err
	}
	if err := there.CheckNotOlder(own, writers); err != nil {
		return errors.Join(err, p.client.dropCache()) // the listing may have downloaded the purged text
	}
	return p.checkPending(there, writers)
}

// skipReplacedShards takes the signed shards from before a purge out of listed. The bucket should have only a
// notice.Fence for each, so any that has segments is reported. purge may be nil.
func (p *pass) skipReplacedShards(ctx context.Context, m mode, purge *notice.Purge, listed map[model.InstallID]*listing.Shard) error {
	if purge == nil {
		return nil
	}
	writers, err := p.client.writersWithSegments(ctx, listed)
	if err != nil {
		return err
	}
	for _, install := range purge.Fenced() {
		delete(listed, install)
		if !slices.Contains(writers, install) {
			continue
		}
		if m == syncing { // only a note, so that teammates can still move here
			p.notes = append(p.notes, notice.OldShardIsBack(install).Error())
		} else {
			p.badFolders = append(p.badFolders, ProblemOf("", notice.OldShardIsBack(install)))
		}
	}
	return nil
}

// writersWithSegments returns those of the listed installs that have a segment in the bucket.
func (c *client) writersWithSegments(ctx context.Context, listed map[model.InstallID]*listing.Shard) (installs []model.InstallID, err error) {
	var folders []string
	asked := false
	for install, list := range listed {
		if list == nil && !asked { // the survey of a large bucket gives only names
			if folders, err = c.folders(ctx, listing.SegmentsDir); err != nil {
				return nil, err
			}
			asked = true
		}
		if list != nil && len(list.Segments) > 0 || slices.Contains(folders, string(install)) {
			installs = append(installs, install)
		}
	}
	return installs, nil
}

// restoreNotices puts the notices of the store's purge in a bucket that lacks them, such as one to which the
// team is moving. It comes before any push, so that no bucket has a purged log and admits a stale store.
// there are the notices that the bucket has.
func (p *pass) restoreNotices(ctx context.Context, why purpose, there notice.Notices) error {
	own := notice.Of(p.store)
	switch {
	case !there.Lack(own) || why.pullOnly || p.moved != nil:
		return nil
	case why.mode == checking:
		p.badFolders = append(p.badFolders, objectProblem("", notice.StartedKey,
			model.Refuse(codes.DamagedRemote, "the remote lacks the notices that keep out the log from before the purge")))
		return nil
	}
	if err := p.client.writeNotices(ctx, own, there); err != nil {
		return fmt.Errorf("cannot put the notices of the purge in the remote: %w", err)
	}
	return nil
}

// writeNotices writes the notice that names the purge after the others. If it is cut short, the next pass
// therefore still finds that they are lacking.
func (c *client) writeNotices(ctx context.Context, purge *notice.Purge, there notice.Notices) error {
	for _, install := range purge.Fenced() {
		_, err := c.create(ctx, Upload{listing.SealKey(install, 1), contentOf([]byte(notice.Fence))})
		if err != nil && !errors.Is(err, ErrExists) {
			return err
		}
	}
	if err := c.replace(ctx, notice.FinishedKey, contentOf(notice.Encode(purge.Stamp))); err != nil {
		return err
	}
	if err := c.replace(ctx, notice.StartedKey, contentOf(notice.Encode(*purge))); err != nil || there.Moved == nil {
		return err
	}
	return c.delete(ctx, notice.MovedKey) // the log has come back to the remote that it left
}

func (c *client) readNotices(ctx context.Context) (notices notice.Notices, err error) {
	for object, err := range c.list(ctx, notice.Dir, "") {
		if err == nil {
			err = notices.Read(object.Key, func() (io.ReadCloser, error) { return c.get(ctx, object.Key) })
		}
		if err != nil {
			return notices, err
		}
	}
	return notices, nil
}

// withNotices reads the bucket's notices without listing its shards, and runs work under the lock of a sync.
func (r Replica) withNotices(ctx context.Context, work func(p *pass, there notice.Notices) error) error {
	return r.withSyncLock(ctx, func() error {
		p := &pass{store: r.Store, url: r.URL, client: newClient(r.Bucket)}
		if err := p.client.refresh(ctx); err != nil {
			return err
		}
		there, err := p.client.readNotices(ctx)
		if err != nil {
			return err
		}
		return work(p, there)
	})
}

// Notices returns what purges have left in the bucket.
func (r Replica) Notices(ctx context.Context) (notices notice.Notices, err error) {
	err = r.withNotices(ctx, func(_ *pass, there notice.Notices) error {
		notices = there
		return nil
	})
	return notices, err
}

// CheckNotices returns the refusal with which a purge would stop a sync with the bucket. It syncs nothing, so
// the bucket need not be the store's remote yet. A nil Bucket stands for an empty one.
func (r Replica) CheckNotices(ctx context.Context) error {
	if r.Bucket == nil {
		return notice.Pending(r.Store).CheckFollowedBy(nil)
	}
	return r.withNotices(ctx, func(p *pass, there notice.Notices) error {
		if err := p.checkNotices(ctx, there); err != nil {
			return errors.Join(err, p.client.dropCache()) // the listing may have downloaded the purged text
		}
		return nil
	})
}

// checkNotices asks the two questions of obeyNotices. It lists the shards only if the answer depends on them.
func (p *pass) checkNotices(ctx context.Context, there notice.Notices) error {
	if there.MayBeWrongRemote(p.store) {
		listed, err := survey(ctx, p.client, nil)
		if err != nil {
			return err
		}
		if err := p.checkRightBucket(ctx, checking, there, listed); err != nil {
			return err
		}
	}
	return there.Restored(notice.Of(p.store)).Admit(p.store, p.url)
}

// RememberPurge has the store remember a purge that it has yet to follow, if the bucket has a notice of one.
// It is for a bucket that the store is leaving, so nothing else of that bucket stays in the store.
func (r Replica) RememberPurge(ctx context.Context) error {
	return r.withNotices(ctx, func(p *pass, there notice.Notices) (err error) {
		defer func() { err = errors.Join(err, p.client.dropCache()) }()
		if there.Purge != nil && there.Finished {
			if _, err := there.Purge.RememberIfStale(p.store, p.url); err != nil {
				return err
			}
		}
		if p.moved = there.MoveToFollow(notice.Of(p.store)); p.moved == nil {
			return nil
		}
		listed, err := survey(ctx, p.client, nil)
		if err != nil {
			return err
		}
		return p.rememberMove(ctx, listed)
	})
}
