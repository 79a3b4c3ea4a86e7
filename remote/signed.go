package remote

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"precedent/remote/listing"
	"precedent/remote/seal"
)

// signedShard implements shardKind for a shard with seals. Its decide method is in decide.go.
type signedShard struct{}

func (signedShard) folders() []string                       { return []string{listing.SegmentsDir, listing.SealsDir} }
func (signedShard) mayTrust(seq int, newest seal.Seal) bool { return seq <= newest.Seq }
func (signedShard) repairDecidesForks() bool                { return false }

// lastToRead also sets c.newest and c.pending.
func (signedShard) lastToRead(ctx context.Context, remote *remoteShard, c *comparison) (last int, err error) {
	start := c.start()
	if c.newest, err = remote.newestSeal(ctx, start.seq); c.newest.Seq == 0 {
		c.newest = seal.Seal{Seq: start.seq, Total: start.end.Events, Last: start.end.Hash}
	}
	c.pending = c.newest.Seq > start.seq && len(remote.listing.Segments.At(c.newest.Seq)) == 0
	switch {
	case c.pending:
		return c.newest.Seq - 1, err
	case c.role.pushes: // only the writer can tell whether a segment with no seal is its own
		return max(c.lastListed, c.newest.Seq), err
	}
	return c.newest.Seq, err
}

// findTrusted steps back from the last segment that was read to the first whose end matches its seal.
// The hash chain then proves all the segments before that one, so their seals are not needed.
func (signedShard) findTrusted(ctx context.Context, remote *remoteShard, c *comparison) error {
	for seq, s := range remote.seals {
		if segment, ok := c.readAt(seq); ok && s.fault == nil && !s.EndsAt(segment.end) {
			c.contested = true
		}
	}
	var firstMismatch string
	for seq := min(c.lastRead().seq, c.newest.Seq); seq > c.start().seq; seq-- {
		segment, _ := c.readAt(seq)
		sealed, err := remote.sealAt(ctx, seq)
		if err != nil {
			return err
		} else if sealed.EndsAt(segment.end) {
			c.trusted = segment
			break
		} else if sealed.Seq > 0 {
			firstMismatch, c.contested = segment.key, true
		}
	}
	if firstMismatch != "" {
		c.problems = slices.Insert(c.problems, 0, objectProblem(c.install, firstMismatch, errMismatch))
	}
	return nil
}

func (signedShard) compareSeals(s *shardSync, c *comparison) (err error) {
	c.seals, c.localAtNewest = s.remote.seals, c.tip
	if c.newest.Total < c.tip.Events {
		if c.localAtNewest, err = s.local.Seek(c.start().end, c.newest.Total); err != nil {
			return err
		}
	}
	if c.readErr == nil {
		c.findUnsealed(s.remote.listing)
	}
	if c.role.pushes || max(c.tip.Events, c.trusted.end.Events) <= c.newest.Total {
		return nil
	}
	receipts, err := readReceipts(s.store)
	for _, r := range receipts[c.install] {
		c.savedSeals = append(c.savedSeals, r.Seals...)
	}
	return err
}

// findUnsealed sets c.unsealed and c.invalidSealFollows. Every seal after the newest valid one has been read.
func (c *comparison) findUnsealed(listed *listing.Shard) {
	seals, segments := listed.Seals.After(c.newest.Seq), listed.Segments.After(c.newest.Seq)
	if c.invalidSealFollows = len(seals) > 0; c.invalidSealFollows {
		cause := c.seals[seals[0].Seq].fault
		if len(segments) > 0 {
			cause = fmt.Errorf("%w, so %s is held back", cause, segments[0].Key)
		}
		c.unsealed = []Problem{objectProblem(c.install, seals[0].Key, cause)}
	} else if len(segments) > 0 {
		c.unsealed = []Problem{objectProblem(c.install, segments[0].Key, errUnsealed)}
	}
}

func (k signedShard) audit(a *audit) {
	candidates := a.candidateSpans()
	var last seal.Span
	if a.local.holds(a.newest.Total, a.newest.Last) {
		last = k.lastSealedSpan(a)
		a.provenUpTo = last.Seq
	} else if a.newest.Total > a.local.events() { // otherwise the local copy has lost a fork, and proves nothing
		last = extendByCandidates(a.lastSpanInSegments(), candidates)
	}
	spans := spansUpTo(last, candidates)
	for _, span := range spans {
		a.checkSeal(span)
		a.checkSegment(span)
	}
	// Nothing after the newest valid seal is the writer's. A store that holds all that is sealed may
	// remove it, unless a newer version of the program wrote a seal there.
	reached := len(spans)
	holdsAllSealed := reached >= a.newest.Seq && reached == a.provenUpTo && (reached > 0 || a.key != nil)
	hasNewerSeal := slices.ContainsFunc(a.remote.listing.Seals.After(reached), func(e listing.Entry) bool {
		return errors.Is(a.remote.seals[e.Seq].fault, seal.ErrNewer)
	})
	if holdsAllSealed && !hasNewerSeal {
		a.removeAfter(reached)
	} else {
		a.reportAfter(reached)
	}
}

// lastSealedSpan returns the span of the newest seal that the local copy matches. That can be one which
// only the store still has, if the bucket has lost its last positions.
func (signedShard) lastSealedSpan(a *audit) seal.Span {
	last := a.newest.Span()
	for _, r := range slices.Backward(a.receipts) {
		for _, s := range slices.Backward(r.Seals) {
			if s.Seq > last.Seq && a.local.holds(s.Total, s.Last) && s.CanFollow(a.newest) && s.Verify(a.remote.install, s.Seq) == nil {
				last = s.Span()
			}
		}
	}
	return last
}
