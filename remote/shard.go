package remote

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"

	"precedent/log"
	"precedent/model"
	"precedent/remote/pack"
)

// shardSync is the work of one pass on one shard.
type shardSync struct {
	store    *log.Store
	mode     mode
	progress *progress
	limits   pack.Limits
	// allPacks lists the packs of all shards, once for the pass. It is nil if the bucket takes no packs.
	allPacks func() (pack.Set, error)

	install model.InstallID
	role    role
	key     ed25519.PrivateKey // nil unless role.hasKey

	local log.Shard
	// tip is where the local shard ends.
	tip    log.Mark
	remote *remoteShard
	cursor cursor

	// skipped says that the pass only needs to know where the local shard ends.
	skipped bool
	// triedRecovery says that this pass has already tried to clear a fork from the bucket.
	triedRecovery bool
	// unconfirmed is a segment whose upload ended in an error. It may be in the bucket all the same.
	unconfirmed *sealedSegment
	result      shardResult
}

// shardResult is what a pass did with one shard, and what it found wrong.
type shardResult struct {
	// shared is how far the local shard is known to equal the team's.
	shared log.Mark
	// stranded says that the events after shared will never reach the bucket under this install.
	stranded bool
	pushed   int
	arrival  Arrival
	receipts []receipt
	notes    []string
	problems []Problem
	// failure is why the work could not finish.
	failure error
}

func (r *shardResult) note(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

// errLookAgain means that an action changed the bucket, so the shard must be compared with it again.
// A user sees its text only if that happens on every try.
var errLookAgain = errors.New("the remote keeps changing")

// sync brings the local shard and the bucket together. It starts again if somebody else changed one
// of them between the look and the action. clock is the highest Lamport clock in the store.
func (s *shardSync) sync(ctx context.Context, clock int64) error {
	const tries = 6
	for try := 1; ; try++ {
		err := s.syncOnce(ctx, clock)
		if raced := errors.Is(err, errLookAgain) || errors.Is(err, ErrExists) || errors.Is(err, log.ErrMoved); !raced || try == tries {
			return err
		}
		s.remote.listing = nil
		if err := s.reloadLocal(); err != nil {
			return err
		}
	}
}

// syncOnce looks, decides and acts. If a download fails, the segments before it are still pulled.
func (s *shardSync) syncOnce(ctx context.Context, clock int64) error {
	s.result.problems, s.result.stranded, s.remote.seals = nil, false, nil
	var start position
	packs := s.packsToRead()
	if len(packs) == 0 {
		var err error
		if start, err = s.startingPoint(ctx); err != nil {
			if errors.Is(err, errEmptied) {
				s.noteBucketEnd(start)
			}
			return err
		}
	}
	intake := s.store.NewIntake(s.local, start.end, clock)
	defer intake.Close()

	seen, err := s.look(ctx, start, packs, intake)
	defer s.noteBucketEnd(seen.beforeSegments())
	if err != nil {
		return err
	}
	return cmp.Or(seen.readErr, s.act(ctx, decide(seen), intake))
}

// findTip reads the local shard from a mark to its end.
func (s *shardSync) findTip(from log.Mark) (err error) {
	s.local, s.tip, err = s.store.FindEnd(s.local, from)
	return err
}

// reloadLocal finds where the local shard ends now.
func (s *shardSync) reloadLocal() error {
	unlock, err := s.store.RLock()
	if err != nil {
		return err
	}
	s.local, err = s.store.Shard(s.install)
	unlock()
	if err != nil {
		return err
	}
	return s.findTip(s.cursor.Mark)
}

// startingPoint returns the position after which the bucket must be read. That is the cursor's, if
// neither the bucket nor the local shard has changed there. Otherwise it is the start of the shard.
func (s *shardSync) startingPoint(ctx context.Context) (position, error) {
	if s.remote.listing == nil {
		if err := s.remote.list(ctx, s.firstRechecked(s.cursor.Seq)-1); err != nil {
			return position{}, err
		}
	}
	if s.cursorHolds() {
		return position{seq: s.cursor.Seq, end: s.cursor.Mark}, nil
	}
	if err := s.remote.listFromStart(ctx); err != nil {
		return position{}, err
	}
	return position{}, s.checkShardNotEmptied()
}

// cursorHolds reports whether the listing and the local shard still agree at the cursor.
func (s *shardSync) cursorHolds() bool {
	c, list := s.cursor, s.remote.listing
	return c.Seq > 0 && list.OneSegmentEach(c.Seq) && list.Fingerprint(s.firstRechecked(c.Seq), c.Seq) == c.Fingerprint && s.local.Holds(c.Mark)
}

// firstRechecked returns the first position that every sync checks for changes, given the cursor's. For
// the store's own shards that is 64 positions, because on a server that ignores conditions a slow copy
// of this store can overwrite an older one.
func (s *shardSync) firstRechecked(cursorSeq int) int {
	if s.role.owned {
		return max(1, cursorSeq-63)
	}
	return max(1, cursorSeq)
}

// moveCursor records that the local shard and the bucket agree up to the end of position seq. r has
// the counts and seals of the segments that led there, if any were read or pushed.
func (s *shardSync) moveCursor(seq int, end log.Mark, r receipt) {
	before := s.cursor
	s.cursor.Seq, s.cursor.Mark, s.cursor.Fingerprint = seq, end, s.remote.listing.Fingerprint(s.firstRechecked(seq), seq)
	if len(r.Counts) > 0 && s.cursor != before {
		r.Install, r.Seq, r.Total, r.Last = s.install, seq, end.Events, end.Hash
		s.result.receipts = append(s.result.receipts, r)
	}
}

// noteBucketEnd notes in the cursor how the bucket's copy ends, going by the keys that are listed after start.
func (s *shardSync) noteBucketEnd(start position) {
	list := s.remote.listing
	if list == nil {
		return
	}
	s.cursor.BucketEvents, s.cursor.Newest = start.end.Events+list.EventsAfter(start.seq), ""
	if last := list.Segments.LastSeq(); last > 0 {
		s.cursor.Newest = list.Fingerprint(last, last)
	}
	s.cursor.SeenInBucket = s.cursor.SeenInBucket || s.cursor.BucketEvents > 0
}
