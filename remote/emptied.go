package remote

import (
	"precedent/model"
	"precedent/model/codes"
	"precedent/remote/listing"
)

// A team empties its old remote after a purge, and may delete the notice with the rest. To a store that missed
// the purge, that looks like a remote which has lost its data. A sync cannot tell the two apart, so it
// uploads nothing. Only a repair, which a person asks for, fills the remote again.
var errEmptied error = model.Refuse(codes.RemoteEmptied,
	"the history that this store had synced is gone from the remote, and was not uploaded again: it may have been deleted after a purge or a move, or by a mirror push with git")

// checkNotEmptied refuses a bucket that has no segment left of any shard that the store has pushed or pulled there.
func checkNotEmptied(known cursors, listed map[model.InstallID]*listing.Shard) (err error) {
	for install, c := range known {
		if c.Seq == 0 {
			continue
		}
		if list, found := listed[install]; found && (list == nil || len(list.Segments) > 0) {
			return nil
		}
		err = errEmptied
	}
	return err
}

// checkShardNotEmptied is the same check for one shard that the store would upload again. It matters when the
// pass has not listed the whole bucket, or another stale store has put its own shard back.
func (s *shardSync) checkShardNotEmptied() error {
	if s.mode != repairing && (s.role.pushes || s.role.orphan) && s.cursor.Seq > 0 && len(s.remote.listing.Segments) == 0 {
		return errEmptied
	}
	return nil
}
