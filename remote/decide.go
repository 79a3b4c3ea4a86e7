package remote

import (
	"fmt"
	"slices"

	"precedent/log"
	"precedent/remote/listing"
	"precedent/remote/seal"
)

// plan is what to do about one shard. act works through the fields from top to bottom.
type plan struct {
	// pull adds the downloaded events up to agreed.end to the local shard. displaced is the number of
	// local events that are in their place, and are set aside first.
	pull      bool
	displaced int
	// packed is the last position that the pull takes from packs.
	packed int
	// agreed is the position up to which the local shard then equals the bucket, and receipt lists
	// the segments that led there. It is nil if the local shard has other events, and keeps them.
	agreed  *position
	receipt receipt

	// finishPending is the newest seal, if this store is to push the segment that it still lacks.
	finishPending *sealedSegment
	// action is what follows. withdraw and reseal name the segments for the actions of those names.
	action   action
	withdraw position
	reseal   []position
	// pushFrom is the position after which pushNew starts.
	pushFrom position

	// tip is where the local shard ends after the pull, and shared is how far it then equals the team's.
	tip, shared log.Mark
	// stranded says that the events after shared will never reach the bucket under this install.
	stranded bool
	problems []Problem
	notes    []string
}

// sealedSegment is the seal of a segment, and where the segment ends in the local shard.
type sealedSegment struct {
	seal seal.Seal
	end  log.Mark
}

type action int

const (
	nothing         action = iota
	pushNew                // push the local events that follow the newest seal
	recoverFork            // this copy won a fork: remove the other copy's objects, and look again
	withdrawSegment        // this copy lost a fork: remove its segment from the winner's position, and look again
	resealSegments         // write the lost seals of this copy's own segments, and look again
	dropLocalTail          // the local events after shared lost a fork: set them aside
	ignorePacks            // the packs are bad, or the segments do not confirm them: look again without them
)

// decide is the second step of a sync. It reads nothing but c, and changes nothing.
func decide(c *comparison) plan {
	switch {
	case !c.packFailed && (c.packed == 0 || packsConfirmed(c)):
		return kindOf(c.install).decide(c)
	case c.readErr != nil:
		return plan{}
	}
	return plan{action: ignorePacks}
}

// packsConfirmed reports whether the events from packs may enter the log. A trusted segment must follow them,
// since its hash chain then proves that they are the events which the segments lead up to. So a pack from
// the losing side of a fork is never used. After any sign of trouble the segments alone decide.
func packsConfirmed(c *comparison) bool {
	return c.trusted.seq > c.packed && len(c.problems) == 0 && !c.contested
}

// planPull starts a plan with the pull of the trusted events. If the local shard has other events in
// their place, bucketWins says whether those are set aside or nothing is pulled.
func planPull(c *comparison, bucketWins bool) plan {
	p := plan{tip: c.tip, shared: c.common, problems: slices.Clone(c.problems)}
	if c.trusted.end.Events > c.common.Events {
		if c.diverged && !bucketWins {
			return p
		}
		p.pull, p.displaced, p.packed, p.tip = true, c.tip.Events-c.common.Events, c.packed, c.trusted.end
	}
	p.agreed, p.shared = new(c.trusted), c.trusted.end
	for _, segment := range c.read[1 : 1+c.trusted.seq-c.start().seq] {
		p.receipt.Counts = append(p.receipt.Counts, segment.count)
		if s := c.seals[segment.seq]; s.Seq > 0 && s.EndsAt(segment.end) {
			p.receipt.Seals = append(p.receipt.Seals, s.Seal)
		}
	}
	return p
}

func (unsignedShard) decide(c *comparison) plan {
	// No seal says which copy is right. The local one loses only to a complete copy in the bucket, and
	// only in a repair or if it was imported.
	readAll := c.readErr == nil && c.lastRead().seq == c.lastListed
	p := planPull(c, readAll && (c.mode == repairing || c.role.orphan))
	switch {
	case c.readErr != nil:
	case p.agreed == nil:
		p.reportDivergence(c)
	case len(p.problems) > 0:
	case c.role.orphan:
		p.stranded = true
	default:
		p.reportMissingFromBucket(c)
	}
	return p
}

// decide follows one rule: the newest valid seal wins. Copies of a store that act at the same time
// therefore agree on the outcome.
//
// For example, a store with events 1 and 2 is copied. One copy writes 3a and the other 3b, and the
// seal of 3a reaches the bucket. The copy with 3a matches that seal, and goes on pushing. The copy with
// 3b does not, and is told to rotate. A teammate who had pulled 3b sets it aside and pulls 3a.
func (signedShard) decide(c *comparison) plan {
	readAll := c.readErr == nil && (c.trusted.seq == c.newest.Seq || c.pending && c.trusted.seq == c.newest.Seq-1)
	matches := c.newest.EndsAt(c.localAtNewest)
	// The store's current shard is never replaced: its decisions stay visible until it rotates.
	p := planPull(c, readAll && !matches && !c.role.current)
	switch {
	case c.readErr != nil:
	case c.newest.EndsAt(p.shared):
		p.whenSealMatches(c, p.shared)
	case matches:
		p.whenSealMatches(c, c.localAtNewest)
	default:
		p.whenSealDiffers(c, readAll)
	}
	return p
}

// whenSealMatches goes on for a local shard that, after the pull, holds every event that the newest
// seal covers. sealed is where those end.
func (p *plan) whenSealMatches(c *comparison, sealed log.Mark) {
	mayChangeBucket := c.role.hasKey && c.mode != checking
	if p.agreed == nil {
		p.reportDivergence(c)
	}
	if mayChangeBucket && (c.contested || p.agreed == nil) && !c.triedRecovery {
		p.action = recoverFork
		return
	}
	if c.pending && mayChangeBucket {
		p.finishPending = &sealedSegment{c.newest, sealed}
	}
	if !c.pending || mayChangeBucket {
		p.shared = sealed
	}
	if own := ownUnsealedSegments(c); len(own) > 0 && mayChangeBucket && c.role.pushes {
		p.action, p.reseal = resealSegments, own
		return
	}
	p.problems = append(p.problems, c.unsealed...)
	switch {
	case c.role.pushes:
		if mayChangeBucket && len(c.unsealed) == 0 {
			p.action, p.pushFrom, p.stranded = pushNew, position{seq: c.newest.Seq, end: sealed}, c.role.orphan
		}
	case c.role.current && p.tip != p.shared:
		p.problems = append(p.problems, ProblemOf(c.install, c.role.cannotWrite))
	case c.role.orphan:
		p.stranded = true
	case len(p.problems) == 0:
		p.whenOnlyReading(c)
	}
}

// ownUnsealedSegments returns the segments directly after the newest seal that equal the local shard.
// The bucket has lost their seals. A writer never seals a segment with events that it does not hold.
func ownUnsealedSegments(c *comparison) (segments []position) {
	if _, ok := c.readAt(c.newest.Seq); !ok || c.invalidSealFollows {
		return nil
	}
	for _, segment := range c.read[c.newest.Seq-c.start().seq+1:] {
		if segment.end.Events <= c.common.Events {
			segments = append(segments, segment)
		}
	}
	return segments
}

// whenOnlyReading goes on for a shard that this store does not push. If the local copy goes on past the
// newest seal, the seals that the store saved tell why.
//
// For example, the newest seal is at position 2 and ends at event 5, and the local copy has 7 events.
// If the saved seal of event 7 is at position 3, the bucket has lost a position, and a repair can restore
// it. If that seal is at position 2, a shorter copy of the store has won that position since.
func (p *plan) whenOnlyReading(c *comparison) {
	if p.tip == p.shared || p.stillPending(c) || c.mode == checking {
		p.reportMissingFromBucket(c)
		return
	}
	later := slices.DeleteFunc(slices.Clone(c.savedSeals), func(s seal.Seal) bool { return s.Total <= c.newest.Total || s.Total > p.tip.Events })
	switch {
	case len(later) == 0 && c.role.owned && c.role.mayWrite():
		p.stranded = true // no seal is left to restore this former install's events with, so they are re-recorded
	case len(later) == 0 || slices.ContainsFunc(later, func(s seal.Seal) bool { return s.CanFollow(c.newest) }):
		p.reportMissingFromBucket(c)
	default:
		p.action = dropLocalTail
	}
}

// whenSealDiffers goes on for a local shard that, even after the pull, lacks events that the newest seal
// covers. Either a segment is pending or damaged, or this copy has lost a fork.
func (p *plan) whenSealDiffers(c *comparison, readAll bool) {
	p.problems = append(p.problems, c.unsealed...)
	if hasOwnEvents := c.role.owned && p.tip.Events > p.shared.Events; hasOwnEvents {
		// Otherwise an unreadable segment hides whether the seal continues the local events.
		if p.tip.Events >= c.newest.Total || readAll || c.lastRead().seq >= c.newest.Seq {
			p.whenForkIsLost(c)
			return
		}
	} else if c.pending && len(p.problems) == 0 {
		p.notes = append(p.notes, pendingKey(c)+" is sealed, and its writer has yet to push it")
	}
	p.stranded = c.role.orphan && p.tip == p.shared
}

// whenForkIsLost goes on for a store whose own events were displaced by those of another copy. If its
// segment is at the winner's position it removes that, because the winner's may have yet to come.
func (p *plan) whenForkIsLost(c *comparison) {
	if p.stranded = !c.role.current; c.role.current {
		p.problems = []Problem{ProblemOf(c.install, errForked)}
	}
	segment, ok := c.readAt(c.newest.Seq)
	isOurs := ok && !c.newest.EndsAt(segment.end) && segment.end.Events <= c.common.Events
	if isOurs && c.role.hasKey && c.mode != checking {
		p.action, p.withdraw = withdrawSegment, segment
	}
}

func (p *plan) stillPending(c *comparison) bool { return c.pending && p.finishPending == nil }

func pendingKey(c *comparison) string {
	return listing.SegmentKey(c.install, c.newest.Seq, c.newest.Count)
}

// reportDivergence reports the first segment that differs from the local shard.
func (p *plan) reportDivergence(c *comparison) {
	if i := slices.IndexFunc(c.read, func(segment position) bool { return segment.end.Events > c.common.Events }); i >= 0 {
		p.problems = append(p.problems, objectProblem(c.install, c.read[i].key, errDiffers))
	}
}

// reportMissingFromBucket reports events of another writer that this store has and the bucket lacks.
// If the bucket never had that writer, as after a change of remote, it is only a note.
func (p *plan) reportMissingFromBucket(c *comparison) {
	missing := p.tip.Events - p.shared.Events
	if missing == 0 {
		return
	}
	if !c.seenInBucket && c.trusted.seq == 0 && c.mode == syncing {
		p.notes = append(p.notes, fmt.Sprintf("the remote has none of the %d events of %s yet; a repair by doctor uploads them", missing, c.install))
		return
	}
	key := listing.SegmentPattern(c.install, c.trusted.seq+1)
	if p.stillPending(c) {
		key = pendingKey(c)
	}
	p.problems = append(p.problems, objectProblem(c.install, key,
		fmt.Errorf("%w: this store has %d events of that writer which the remote lacks", errMissing, missing)))
}
