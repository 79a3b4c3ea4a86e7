package remote

import (
	"context"
	"slices"
	"strings"

	"precedent/log"
	"precedent/model"
	"precedent/remote/listing"
	"precedent/remote/notice"
)

const (
	// pageSize is the number of keys in one page of a listing.
	pageSize = 1000
	// pageCost is about how many small requests, made side by side, take as long as one page.
	pageCost = 40
)

// quickerToListAll reports whether one listing of so many objects is quicker than one listing for each
// writer. With 30 writers that holds below 1,000 objects, and with 300 writers below 8,000.
func quickerToListAll(objects, writers int) bool { return objects < pageSize*(1+writers/pageCost) }

// survey finds the writers in the bucket. For a small bucket it also returns the listing of each. For a
// large one each listing is nil, and the shard later asks only for what follows its cursor.
// known is what the last sync saw, and tells how large the bucket is likely to be.
func survey(ctx context.Context, c *client, known cursors) (map[model.InstallID]*listing.Shard, error) {
	if err := c.refresh(ctx); err != nil {
		return nil, err
	}
	segments := 0
	for _, cursor := range known {
		segments += cursor.Seq
	}
	if quickerToListAll(segments, len(known)) {
		if found, err := listAll(ctx, c); found != nil || err != nil {
			return found, err
		}
	}
	found := map[model.InstallID]*listing.Shard{}
	for _, dir := range []string{listing.SegmentsDir, listing.SealsDir} {
		names, err := c.folders(ctx, dir)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if strings.Trim(name, ".") != "" { // servers refuse to list a folder named . or ..
				found[model.InstallID(name)] = nil
			}
		}
	}
	return found, nil
}

// listAll lists every shard. It gives up and returns nil as soon as the bucket turns out to be large.
func listAll(ctx context.Context, c *client) (map[model.InstallID]*listing.Shard, error) {
	entries := map[model.InstallID][]listing.Entry{}
	for _, dir := range []string{listing.SegmentsDir, listing.SealsDir} {
		objects := 0
		for object, err := range c.list(ctx, dir, "") {
			if err != nil {
				return nil, err
			}
			if install, entry, ok := entryOf(object); ok && slices.Contains(kindOf(install).folders(), dir) {
				entries[install] = append(entries[install], entry)
			}
			if strings.HasPrefix(object.Key, notice.Dir) && entries[notice.Folder] == nil {
				entries[notice.Folder] = []listing.Entry{}
			}
			if objects++; !quickerToListAll(objects, len(entries)) {
				return nil, nil
			}
		}
	}
	found := make(map[model.InstallID]*listing.Shard, len(entries))
	for install, ofInstall := range entries {
		found[install] = listing.New(ofInstall, 0)
	}
	return found, nil
}

// entryOf reads an object's key. ok is false if the object is neither a segment nor a seal.
func entryOf(object Object) (install model.InstallID, entry listing.Entry, ok bool) {
	install, seq, count, ok := listing.ParseKey(object.Key)
	return install, listing.Entry{Key: object.Key, Size: object.Size, Tag: object.Tag, Seq: seq, Count: count}, ok
}

// SharesWriter reports whether the bucket holds a shard that the store has too. If not, nothing of it stays
// in the store, since it may be another team's log or the one from before a purge.
func (r Replica) SharesWriter(ctx context.Context) (shared bool, err error) {
	// The lock keeps this away from a sync's files: a back end may keep some in the store.
	err = r.withSyncLock(ctx, func() error {
		c := newClient(r.Bucket)
		names, err := c.folders(ctx, listing.SegmentsDir)
		if err != nil {
			return err
		}
		shards, err := r.Store.Shards()
		if shared = slices.ContainsFunc(shards, func(s log.Shard) bool { return slices.Contains(names, string(s.Install)) }); shared || err != nil {
			return err
		}
		return c.dropCache()
	})
	return shared, err
}

// Reach makes one small request, and fails if the bucket cannot be read.
func Reach(ctx context.Context, bucket Bucket) error {
	if _, ok := bucket.(SnapshotBucket); ok {
		return newClient(bucket).refresh(ctx)
	}
	_, err := newClient(bucket).folders(ctx, listing.SegmentsDir)
	return err
}
