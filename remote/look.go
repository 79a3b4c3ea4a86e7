package remote

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"precedent/log"
	"precedent/model"
	"precedent/remote/listing"
	"precedent/remote/seal"
)

// position is one segment of the bucket's copy of a shard, and the mark at which it ends.
type position struct {
	seq   int
	key   string
	count int
	end   log.Mark
}

// comparison is how the bucket's copy of a shard relates to the local one. It holds plain values only,
// and is all that decide knows.
type comparison struct {
	install model.InstallID
	mode    mode
	role    role
	// seenInBucket and triedRecovery are those of the cursor and of the shardSync.
	seenInBucket, triedRecovery bool

	// tip is where the local shard ends.
	tip log.Mark
	// common is where the local shard and the segments that were read stop being equal.
	common log.Mark
	// diverged says that both go on after common, with different events.
	diverged bool

	// read starts with the position at which reading began, and has one more for each valid segment.
	read []position
	// trusted is the last of those whose events may enter the log.
	trusted position
	// packed is the last of those that came from packs, or 0. packFailed says that a pack could not be read.
	packed     int
	packFailed bool
	// lastListed is the position of the bucket's last segment.
	lastListed int
	// contested says that the bucket holds segments or seals of more than one copy of the store.
	contested bool
	// problems are the faults of the objects that were read.
	problems []Problem
	// readErr is why reading stopped early, when no object was at fault.
	readErr error

	// The remaining fields are set for a signed shard only.

	// newest is the newest valid seal. If none follows read[0], it is an unsigned stand-in for that position.
	newest seal.Seal
	// pending says that the segment of the newest seal is not in the bucket yet.
	pending bool
	// localAtNewest is the local shard's mark after newest.Total events, or tip if it has fewer.
	localAtNewest log.Mark
	// seals are those that were read, by position.
	seals map[int]checkedSeal
	// unsealed is the problem of the first object after the newest seal, if there is such an object.
	unsealed []Problem
	// invalidSealFollows says that an invalid seal is among those objects.
	invalidSealFollows bool
	// savedSeals are those in the store's receipts. They are loaded only if the local shard goes on past newest.
	savedSeals []seal.Seal
}

func (c *comparison) start() position    { return c.read[0] }
func (c *comparison) lastRead() position { return c.read[len(c.read)-1] }

// beforeSegments returns the position after which segments were read.
func (c *comparison) beforeSegments() position { return c.read[c.packed] }

// readAt returns the position seq, if reading got that far.
func (c *comparison) readAt(seq int) (position, bool) {
	if i := seq - c.start().seq; i >= 0 && i < len(c.read) {
		return c.read[i], true
	}
	return position{}, false
}

func (c *comparison) addProblem(key string, cause error) {
	c.problems = append(c.problems, objectProblem(c.install, key, cause))
}

// look is the first step of a sync. It downloads the packs, if any, and then the segments after start into intake,
// as far as they are valid, and compares them with the local shard. It changes neither the bucket nor the log.
// A download that fails is the comparison's readErr. An error means that the store cannot be read.
func (s *shardSync) look(ctx context.Context, start position, packs listing.Entries, intake *log.Intake) (*comparison, error) {
	c := &comparison{install: s.install, mode: s.mode, role: s.role, seenInBucket: s.cursor.SeenInBucket, triedRecovery: s.triedRecovery,
		tip: s.tip, read: []position{start}, trusted: start}
	if len(packs) > 0 {
		c.readErr = s.readPacks(ctx, c, packs, intake)
		if usable := c.readErr == nil && !c.packFailed; !usable {
			return c, nil
		}
	}
	c.lastListed = s.remote.listing.Segments.LastSeq()
	c.readErr = s.readSegments(ctx, c, intake)
	c.common, c.diverged = intake.Common(), intake.Diverged()
	return c, s.remote.kind.compareSeals(s, c)
}

func (s *shardSync) readSegments(ctx context.Context, c *comparison, intake *log.Intake) error {
	last, err := s.remote.kind.lastToRead(ctx, s.remote, c)
	if err != nil {
		return err
	}
	segments, gap, err := s.chooseSegments(ctx, c, last)
	if err != nil {
		return err
	}
	err = s.download(ctx, c, segments, intake)
	if allValid := len(c.read) > c.packed+len(segments); err == nil && allValid && gap {
		err = s.reportGap(ctx, c, c.lastRead().seq+1)
	}
	return cmp.Or(err, s.remote.kind.findTrusted(ctx, s.remote, c))
}

// chooseSegments picks one segment for each position up to last. gap says that it stopped at a position
// with no segment.
func (s *shardSync) chooseSegments(ctx context.Context, c *comparison, last int) (chosen listing.Entries, gap bool, err error) {
	for seq := c.lastRead().seq + 1; seq <= last; seq++ {
		rivals := s.remote.listing.Segments.At(seq)
		if len(rivals) == 0 {
			return chosen, true, nil
		}
		winner := 0
		if len(rivals) > 1 {
			if winner, err = s.chooseRival(ctx, c, rivals); err != nil {
				return nil, false, err
			}
			c.contested = true
			for i, rival := range rivals {
				if i != winner {
					c.addProblem(rival.Key, errRival)
				}
			}
			if winner < 0 {
				break
			}
		}
		chosen = append(chosen, rivals[winner])
	}
	return chosen, false, nil
}

// chooseRival returns the index of the right one among several segments at one position, or -1 if
// nothing says which that is. The first rule that a valid segment meets decides.
//
// For example, 000002-1 ends in hash A and 000002-3 in hash B. If the first event of 000003-1 names B
// as its parent, 000002-3 wins, whatever the seal of position 2 says.
func (s *shardSync) chooseRival(ctx context.Context, c *comparison, rivals listing.Entries) (int, error) {
	seq, kind := rivals[0].Seq, s.remote.kind
	segments, err := s.remote.inspect(ctx, s.remote.listing.Segments.Between(seq, seq+1), &lineMatcher{})
	if err != nil {
		return -1, err
	}
	sealed, err := s.remote.sealAt(ctx, seq)
	candidates, following := segments[:len(rivals)], segments[len(rivals):]
	isFollowed := func(candidate inspectedSegment) bool {
		return slices.ContainsFunc(following, func(next inspectedSegment) bool {
			return next.fault == nil && next.parent == candidate.last && kind.mayTrust(next.Seq, c.newest)
		})
	}
	isSealed := func(candidate inspectedSegment) bool {
		return candidate.last == sealed.Last && candidate.Count == sealed.Count
	}
	anyWillDo := func(inspectedSegment) bool { return s.mode == repairing && kind.repairDecidesForks() }
	for _, rule := range []func(inspectedSegment) bool{isFollowed, isSealed, anyWillDo} {
		if i := slices.IndexFunc(candidates, func(candidate inspectedSegment) bool { return candidate.fault == nil && rule(candidate) }); i >= 0 {
			return i, err
		}
	}
	return -1, err
}

// download feeds the segments to intake in order, and adds each to c.read. It stops at the first invalid one.
func (s *shardSync) download(ctx context.Context, c *comparison, segments listing.Entries, intake *log.Intake) error {
	for _, e := range segments {
		s.progress.expected.Add(int64(e.Count))
	}
	for d := range s.remote.client.downloads(ctx, segments) {
		err := d.eachEvent(intake.Add)
		if fault := objectFault(err); fault != nil {
			c.addProblem(d.Key, fault)
			return nil
		} else if err != nil {
			return fmt.Errorf("cannot pull %s: %w", d.Key, err)
		}
		c.read = append(c.read, position{d.Seq, d.Key, d.Count, intake.At()})
		s.progress.show("pulling", s.progress.pulled.Add(int64(d.Count)), s.progress.expected.Load())
	}
	return nil
}

// reportGap reports that position seq has no segment. It names the whole key if a seal gives the count.
func (s *shardSync) reportGap(ctx context.Context, c *comparison, seq int) error {
	if !s.remote.kind.mayTrust(seq, c.newest) {
		return nil // the segments after the gap are reported for having no seal
	}
	sealed, err := s.remote.sealAt(ctx, seq)
	key := listing.SegmentPattern(s.install, seq)
	if sealed.Seq > 0 {
		key = listing.SegmentKey(s.install, seq, sealed.Count)
	}
	c.addProblem(key, errMissing)
	return err
}
