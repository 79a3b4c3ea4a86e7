package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"precedent/app/settings"
	"precedent/log"
	"precedent/model"
	"precedent/remote"
	"precedent/remote/notice"
)

// checkSameTeam refuses to merge stores with different remotes, which would send one team's decisions to another.
func checkSameTeam(old, target string) error {
	theirs, theirErr := settings.Files{Dir: old}.Remote()
	ours, err := settings.Files{Dir: target}.Remote()
	if err = cmp.Or(theirErr, err); err == nil && theirs != "" && ours != "" && theirs != ours {
		return fmt.Errorf("it syncs with %s, and the store there with %s. To merge them, give both the same remote", theirs, ours)
	}
	return err
}

// merge gives the store at target every event that may exist only in from, and the settings that it lacks.
// Teammates' shards are not copied, since the next sync brings them with their seals. Running it again adds nothing.
//
// The shards become orphans, so that the next sync records again whatever the remote lacks of them.
// If from has never synced, no remote has any of its own events, and they are recorded again at once.
func merge(ctx context.Context, from *log.Store, target string) error {
	into, err := log.Create(target)
	if err != nil {
		return err
	}
	shards, err := ownShards(from)
	if err != nil {
		return err
	}
	if notice.CheckImport(into, shards) != nil {
		return errors.New("it has the log from before a purge, and the store there has the purged one. To merge them, have it join the team's remote")
	}
	if err := carrySeenPurge(from, into); err != nil {
		return err
	}
	if err := (settings.Files{Dir: target}).FillFrom(ctx, from.Dir()); err != nil {
		return err
	}
	done, err := into.LockJob(ctx, "sync")
	if err != nil {
		return err
	}
	defer done()
	me, err := into.Identity()
	if err != nil {
		return err
	}
	var unpushed []log.Tail
	for _, shard := range shards {
		if log.Signed(shard.Install) && !me.Owns(shard.Install) && !remote.HasSynced(from) {
			unpushed = append(unpushed, log.Tail{Install: shard.Install})
		}
		if shard.Install != me.Install {
			if err := into.UpdateOrphans([]model.InstallID{shard.Install}, nil); err != nil {
				return err
			}
		}
		if err := mergeShard(into, shard); err != nil {
			return err
		}
	}
	stranded, err := from.Stranded()
	for _, file := range stranded {
		err = cmp.Or(err, setAside(into, file, 0))
	}
	if err == nil {
		_, err = into.Rerecord(unpushed, nil)
	}
	return err
}

// carrySeenPurge has into remember the purge that from has yet to follow, unless it waits for one itself.
// It comes before the shards, so that the old log is never in a store that would upload it.
func carrySeenPurge(from, into *log.Store) error {
	if seen := notice.Pending(from); seen != nil && notice.Pending(into) == nil {
		return notice.Remember(into, *seen)
	}
	return nil
}

// ownShards lists the shards that a store wrote or imported.
func ownShards(store *log.Store) ([]log.Shard, error) {
	identity, identityErr := store.Identity()
	orphans, orphansErr := store.Orphans()
	shards, err := store.Shards()
	return slices.DeleteFunc(shards, func(s log.Shard) bool {
		return !identity.Owns(s.Install) && !slices.Contains(orphans, s.Install)
	}), cmp.Or(identityErr, orphansErr, err)
}

// mergeShard extends a store's copy of a shard with the verified lines of source. Lines that differ from
// that copy, or that follow damage, are set aside as stranded, from where a sync or a repair recovers them.
func mergeShard(into *log.Store, source log.Shard) error {
	local, err := into.Shard(source.Install)
	if err != nil {
		return err
	}
	intake := into.NewIntake(local, log.Mark{}, math.MaxInt64/2) // these clocks were accepted once already
	defer intake.Close()
	var end log.Mark
	for line, err := range source.Lines(0) {
		if err == nil {
			err = intake.Add(line.Bytes)
		}
		if errors.As(err, new(*log.RejectedError)) || errors.As(err, new(*log.DamageError)) {
			break
		} else if err != nil {
			return err
		}
		end = intake.At()
	}
	if intake.Diverged() {
		err = intake.SetAside(end)
	} else if end.Events > intake.Common().Events {
		err = intake.Apply(end)
	}
	if err != nil || end.Offset == source.Size {
		return err
	}
	return setAside(into, log.Aside{Install: source.Install, Reason: log.Damaged, Path: source.Path}, end.Offset)
}

// setAside copies a file's lines, from an offset on, to a store's stranded files.
func setAside(into *log.Store, lines log.Aside, offset int64) error {
	file, err := os.Open(lines.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Seek(offset, io.SeekStart); err != nil {
		return err
	}
	_, err = into.SetAside(lines.Install, lines.Reason, file)
	return err
}
