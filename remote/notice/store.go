package notice

import (
	"encoding/json"
	"slices"
	"time"

	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
	"precedent/remote/listing"
)

// storeFile holds the Purge that wrote the log which a store has.
const storeFile = "purge.json"

// Of returns the purge that wrote the store's log, or nil if none did.
func Of(store *log.Store) *Purge {
	var p *Purge
	if content, err := store.ReadFile(storeFile); err != nil || json.Unmarshal(content, &p) != nil {
		return nil // the next sync writes it again, or has the store move
	}
	return p
}

// IsStale reports whether a store holds some of the log from before the purge, or once wrote to it.
func (p *Purge) IsStale(store *log.Store) (bool, error) {
	me, err := store.Identity()
	if err != nil {
		return false, err
	}
	shards, err := store.Shards()
	joined := Of(store)
	return slices.ContainsFunc(p.Replaced, me.Owns) && !p.isOf(joined) || slices.ContainsFunc(shards, func(shard log.Shard) bool {
		// An unsigned shard has one id in both logs, so only the store's own record says which it holds.
		return shard.Size > 0 && slices.Contains(p.Replaced, shard.Install) && (log.Signed(shard.Install) || !p.isOf(joined))
	}), err
}

// RememberIfStale is IsStale, and has a stale store remember the purge as one to follow. url is that of the remote with the purged log.
func (p *Purge) RememberIfStale(store *log.Store, url string) (stale bool, err error) {
	if stale, err = p.IsStale(store); err != nil || !stale {
		return false, err
	}
	return true, Remember(store, Seen{p.Stamp, url})
}

func (p *Purge) isOf(other *Purge) bool { return other != nil && other.ID == p.ID }

// CheckFinished refuses a remote to which a purge is still writing.
func (n Notices) CheckFinished() error {
	if n.Purge != nil && !n.Finished {
		return model.Refuse(codes.PurgeUnfinished, "%.40q has started to write a purged log to this remote, and it is not complete", n.Purge.By)
	}
	return nil
}

// Lack reports whether a remote with these notices must be given those of own, which is a store's purge or nil.
func (n Notices) Lack(own *Purge) bool {
	if own == nil || n.Purge != nil && !own.Includes(n.Purge.Stamp) {
		return false
	}
	return !own.isOf(n.Purge) || !n.Finished || n.Moved != nil && own.Includes(n.Moved.Stamp)
}

// Restored returns the notices that the remote has once a store has written those that it lacks. own is that store's purge, or nil.
func (n Notices) Restored(own *Purge) Notices {
	if n.Lack(own) {
		return Notices{Purge: own, Finished: true}
	}
	return n
}

// MoveToFollow returns the notice that the log has left this remote, or nil if there is none or a store has
// followed it already. own is that store's purge, or nil.
func (n Notices) MoveToFollow(own *Purge) *Moved {
	if n.Moved == nil || own.Includes(n.Moved.Stamp) {
		return nil
	}
	return n.Moved
}

// MayBeWrongRemote reports whether the log has left this remote, or the remote's notices lack a purge that
// the store has been through or has seen. Only a listing of the remote's shards then tells what to do.
func (n Notices) MayBeWrongRemote(store *log.Store) bool {
	own := Of(store)
	lacksOwn := own != nil && !n.Purge.Includes(own.Stamp)
	lacksSeen := Pending(store).CheckFollowedBy(n.Purge) != nil
	return n.MoveToFollow(own) != nil || lacksOwn || lacksSeen
}

// CheckNotOlder refuses a remote whose log has not been through own, which is a store's purge or nil.
// writers are the installs that have segments there.
func (n Notices) CheckNotOlder(own *Purge, writers []model.InstallID) error {
	if own == nil || n.Purge.Includes(own.Stamp) {
		return nil
	}
	// An unsigned shard has one id in both logs. It counts as the new one only beside a signed shard of the purge.
	hasNewLog := slices.ContainsFunc(writers, func(install model.InstallID) bool { return log.Signed(install) && own.From(install) != nil })
	isOld := func(install model.InstallID) bool {
		return slices.Contains(own.Replaced, install) && (log.Signed(install) || !hasNewLog)
	}
	for _, install := range writers {
		if isOld(install) || slices.ContainsFunc(n.Purge.From(install), isOld) { // another purge may have copied the old shard
			return model.Refuse(codes.StaleRemote, "this remote has decisions from before the purge by %.40q on %s, and may hold the purged text",
				own.By, own.At.UTC().Format(time.DateOnly))
		}
	}
	return nil
}

// Admit refuses a store that may not sync with the purged log in this remote, if there is one. The store remembers
// that purge: as its own if it may sync, and as one to follow if it is stale. url is that of the remote.
func (n Notices) Admit(store *log.Store, url string) error {
	if n.Purge == nil {
		return nil
	}
	if err := n.CheckFinished(); err != nil {
		return err
	}
	if stale, err := n.Purge.RememberIfStale(store, url); err != nil {
		return err
	} else if stale {
		return model.Refuse(codes.StaleStore, "this remote has the log that %.40q purged on %s, and this store still has the one from before",
			n.Purge.By, n.Purge.At.UTC().Format(time.DateOnly)).About(model.Details{Remote: url})
	}
	if n.Purge.isOf(Of(store)) {
		return nil
	}
	return store.WriteFile(storeFile, Encode(*n.Purge))
}

// CheckImport refuses to bring shards from before a purge into a store that has the purged log.
func CheckImport(store *log.Store, shards []log.Shard) error {
	if p := Of(store); p != nil && slices.ContainsFunc(shards, func(shard log.Shard) bool { return slices.Contains(p.Replaced, shard.Install) }) {
		return model.Refuse(codes.StaleStore, "the log to import has shards from before a purge, and could bring back what was purged").
			Advise("import it into a new store, and let that store join the team's remote: only what the team lacks is then sent, without the purged text")
	}
	return nil
}

// OldShardIsBack describes segments of a replaced install in the new remote. A repair by an older version uploads them in spite of the Fence.
func OldShardIsBack(install model.InstallID) error {
	return model.Refuse(codes.ForeignFolder, "%s%s/ in the remote is from before the purge, and may hold the purged text: an older version has uploaded it",
		listing.SegmentsDir, install).Advise("have that store upgraded and moved, and then delete that folder with all its versions")
}
