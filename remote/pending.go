package remote

import (
	"context"
	"slices"

	"precedent/log"
	"precedent/model"
	"precedent/remote/listing"
	"precedent/remote/notice"
)

// A store that has seen the notice of a purge has the purged text, and knows it. Until it has moved, it syncs with no
// bucket but one that has the purged log. So a notice that leads to a deleted remote cannot cause an upload there.

// rememberMove notes the notice that the log has left this bucket, unless that was another team's log.
func (p *pass) rememberMove(ctx context.Context, listed map[model.InstallID]*listing.Shard) error {
	writers, err := p.client.writersWithSegments(ctx, listed)
	if err != nil {
		return err
	}
	if shared, err := hasShardOf(p.store, writers); err != nil || !shared && (len(writers) > 0 || !HasSynced(p.store)) {
		return err
	}
	return notice.Remember(p.store, notice.Seen{Stamp: p.moved.Stamp, In: p.url})
}

// checkPending refuses a bucket that lacks the purge which the store has yet to follow. But a notice was false if
// it is gone from its bucket while the old log is still there. writers are the installs that have segments in the bucket.
func (p *pass) checkPending(there notice.Notices, writers []model.InstallID) error {
	pending := notice.Pending(p.store)
	refusal := pending.CheckFollowedBy(there.Purge)
	if refusal == nil || p.moved != nil { // a repair only reads a bucket that the log has left
		return nil
	}
	if pending.In != p.url {
		return refusal
	}
	for install, c := range loadState[cursors](p.store, cursorsFile) {
		if c.Seq > 0 && !slices.Contains(writers, install) {
			return refusal
		}
	}
	if shared, err := hasShardOf(p.store, writers); err != nil {
		return err
	} else if !shared {
		return refusal
	}
	return notice.Forget(p.store)
}

// hasShardOf reports whether the store has a shard of any of these installs.
func hasShardOf(store *log.Store, installs []model.InstallID) (bool, error) {
	shards, err := store.Shards()
	return slices.ContainsFunc(shards, func(s log.Shard) bool { return slices.Contains(installs, s.Install) }), err
}
