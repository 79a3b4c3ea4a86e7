package remote

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"slices"

	"precedent/model"
	"precedent/remote/listing"
	"precedent/remote/notice"
	"precedent/remote/pack"
)

// packingFile says, for each shard, at which position this store last tried to pack it.
const packingFile = "sync/packing.json"

type packingTries map[model.InstallID]int

// PackingDue reports whether Pack has work to look at. It makes no request.
func (r Replica) PackingDue() bool { return len(r.dueForPacking()) > 0 }

// dueForPacking returns the cursors of the shards that have grown enough since this store last tried to
// pack them, or read their packs.
func (r Replica) dueForPacking() cursors {
	id, err := r.Store.Identity()
	if err != nil || notice.Pending(r.Store) != nil {
		return nil // a sync reports the error, and until the store follows a purge, a pack could hold the purged text
	}
	due, tries := loadState[cursors](r.Store, cursorsFile), loadState[packingTries](r.Store, packingFile)
	maps.DeleteFunc(due, func(install model.InstallID, c cursor) bool {
		step := r.limits().Others
		if id.Owns(install) {
			step = r.limits().Own
		}
		return c.Seq-max(c.Packed, tries[install]) < step
	})
	return due
}

// Pack brings the packs of at most so many shards up to date, going by the last sync. It reads their events
// from the local log. It takes no lock that a sync or a command waits for, since the worst that a race can
// cause is a pack that readers do not use.
//
// It stops at the first failure. A shard is not tried again until it has grown, whatever the outcome.
func (r Replica) Pack(ctx context.Context, atMost int) error {
	done, err := r.Store.TryLockJob("pack")
	if done == nil {
		return err
	}
	defer done()
	me, err := readSelf(r.Store, "")
	if err != nil {
		return err
	}
	due, tries := r.dueForPacking(), packingTries{}
	maps.Copy(tries, loadState[packingTries](r.Store, packingFile))
	// Members who start at the same time share the work if each takes the shards in another order.
	installs := slices.Collect(maps.Keys(due))
	rand.Shuffle(len(installs), func(i, j int) { installs[i], installs[j] = installs[j], installs[i] })
	for _, install := range installs[:min(atMost, len(installs))] {
		s := &shardSync{store: r.Store, install: install, cursor: due[install], limits: r.limits(),
			remote: &remoteShard{client: newClient(r.Bucket), install: install, kind: kindOf(install)}}
		s.role, _ = me.roleFor(r.Store, install)
		if s.local, err = r.Store.Shard(install); err == nil {
			err = s.pack(ctx, s.cursor.BadPacks && tries[install] == 0)
		}
		if ctx.Err() == nil {
			tries[install] = s.cursor.Seq
		}
		if errors.Is(err, fs.ErrPermission) { // a member who may only read need not try the other shards
			for other, c := range due {
				tries[other] = c.Seq
			}
		}
		if err != nil {
			break
		}
	}
	return errors.Join(err, saveState(r.Store, packingFile, tries))
}

// errPacksDiffer means that the packs in the bucket do not fit the local shard or the segments.
var errPacksDiffer = errors.New("the packs do not fit the shard")

// pack extends the shard's packs. It writes all of them anew if they are known to be bad, or turn out to be.
func (s *shardSync) pack(ctx context.Context, knownBad bool) error {
	if !s.local.Holds(s.cursor.Mark) {
		return nil
	}
	packs, err := s.remote.client.listPacks(ctx, pack.Folder(s.install))
	if err != nil {
		return err
	}
	if !knownBad {
		if _, err := s.extendPacks(ctx, packs); !errors.Is(err, errPacksDiffer) {
			return err
		}
	}
	written, err := s.extendPacks(ctx, nil)
	for _, key := range packs.Keys(s.install) {
		if err == nil && len(written) > 0 && !slices.Contains(written, key) {
			err = s.remote.client.replace(ctx, key, contentOf(nil))
		}
	}
	return err
}

// extendPacks packs the segments that follow the given packs, and returns the keys that it wrote. If there
// are few since the older pack it rewrites only the newer one. Otherwise it writes any further full
// packs, and puts the rest in the older one.
func (s *shardSync) extendPacks(ctx context.Context, packs pack.Set) (written []string, err error) {
	ends, err := s.findPackEnds(ctx, packs)
	if err != nil || s.cursor.Seq-ends.newer.seq <= s.limits.Own {
		return nil, err
	}
	segments, err := s.segmentsToPack(ctx, ends.older)
	if err != nil || len(segments) == 0 {
		return nil, err
	}
	from := ends.older
	write := func(key string, run listing.Entries) {
		if err == nil && len(run) > 0 {
			from, err = s.writePack(ctx, key, from, run)
			written = append(written, key)
		}
	}
	if tooLarge, _ := s.limits.Newer.Split(segments); len(tooLarge) == 0 {
		write(pack.NewerKey(s.install), segments)
		return written, err
	}
	if from = ends.full; from != ends.older {
		segments, err = s.segmentsToPack(ctx, from)
	}
	runs, rest := s.limits.Full.Split(segments)
	for i, run := range runs {
		write(pack.FullKey(s.install, len(packs.Full(s.install))+1+i), run)
	}
	write(pack.OlderKey(s.install), rest)
	return written, err
}

// packEnds are the positions at which a shard's last full pack, its older pack and its newer pack end.
// A pack that is missing or out of date ends where the one before it does.
type packEnds struct{ full, older, newer position }

func (s *shardSync) findPackEnds(ctx context.Context, packs pack.Set) (ends packEnds, err error) {
	if full := packs.Full(s.install); len(full) > 0 {
		if _, ends.full, err = s.locatePack(ctx, full[len(full)-1]); err != nil {
			return ends, err
		}
	}
	endOf := func(key string, before position) (position, error) {
		if listed, ok := packs[key]; ok {
			first, end, err := s.locatePack(ctx, listed)
			if !errors.Is(err, errPacksDiffer) && (err != nil || first == before.seq+1) {
				return end, err
			}
		}
		return before, nil
	}
	if ends.older, err = endOf(pack.OlderKey(s.install), ends.full); err == nil {
		ends.newer, err = endOf(pack.NewerKey(s.install), ends.older)
	}
	return ends, err
}

// locatePack reads only a pack's header, and returns its first position and where it ends in the local shard.
// It fails with errPacksDiffer if the header is invalid, or names an event that the shard does not have.
func (s *shardSync) locatePack(ctx context.Context, listed listing.Entry) (first int, end position, err error) {
	d := s.remote.client.stream(ctx, listed)
	defer d.release()
	err = d.withPack(func(h pack.Header, _ download) error {
		if h.Total > s.cursor.Mark.Events || h.LastSeq() >= s.cursor.Seq {
			return errPacksDiffer
		}
		mark, err := s.local.Rewind(s.cursor.Mark, h.Total)
		if first, end = h.First, (position{seq: h.LastSeq(), end: mark}); err == nil && mark.Hash != h.Last {
			return errPacksDiffer
		}
		return err
	})
	if objectFault(err) != nil {
		err = errPacksDiffer
	}
	return first, end, err
}

// segmentsToPack lists the segments that follow a position, apart from the newest. That one is never
// packed, because a reader needs it to confirm the packs. It returns none if the bucket has changed since
// the last sync.
func (s *shardSync) segmentsToPack(ctx context.Context, after position) (listing.Entries, error) {
	if err := s.remote.list(ctx, min(after.seq, s.firstRechecked(s.cursor.Seq)-1)); err != nil {
		return nil, err
	}
	listed := s.remote.listing
	if !s.cursorHolds() || listed.Segments.LastSeq() != s.cursor.Seq {
		return nil, nil
	}
	if after.end.Events+listed.EventsAfter(after.seq) != s.cursor.Mark.Events {
		return nil, errPacksDiffer // a repair has divided the events among the positions in another way
	}
	return listed.Segments.Between(after.seq+1, s.cursor.Seq-1), nil
}

// writePack verifies the local events of a run of segments, and uploads them as a pack. The run follows
// the position from. It returns the position at which the pack ends.
func (s *shardSync) writePack(ctx context.Context, key string, from position, run listing.Entries) (position, error) {
	h := pack.Header{First: from.seq + 1}
	for _, e := range run {
		h.Counts = append(h.Counts, e.Count)
	}
	end, err := s.local.Seek(from.end, from.end.Events+h.Events())
	if err != nil {
		return position{}, err
	}
	h.Total, h.Last = end.Events, end.Hash
	return position{seq: h.LastSeq(), end: end}, withSection(s.local.Path, from.end.Offset, end.Offset, func(lines *io.SectionReader) error {
		content, err := pack.Encode(h, lines)
		if err != nil {
			return err
		}
		return s.remote.client.replace(ctx, key, contentOf(content))
	})
}

func contentOf(content []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
}
