package remote

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"slices"

	"precedent/log"
	"precedent/remote/listing"
	"precedent/remote/seal"
)

// finding is a fault of one object in the bucket.
type finding struct {
	seq   int
	key   string
	fault error
	// repair is nil if this store lacks what a repair would need.
	repair func(context.Context) error
	// missing is set if the repair only creates the object. It gives the object, from the local shard's file.
	missing func(shard io.ReaderAt) Upload
}

// audit compares every object that the bucket has of one shard with the local copy.
type audit struct {
	store  *log.Store
	key    ed25519.PrivateKey // nil unless the store can sign for the shard
	orphan bool

	local shardIndex
	// receipts are the store's for this shard, and savedSeals the seals in them, by position.
	receipts   []receipt
	savedSeals map[int][]seal.Seal

	remote   *remoteShard
	segments map[int][]inspectedSegment
	newest   seal.Seal

	// provenUpTo is the last position up to which the local copy is known to be the right one.
	provenUpTo int
	findings   []finding
}

// audit downloads the bucket's whole copy of the shard, and finds its faults. It changes nothing.
func (s *shardSync) audit(ctx context.Context, receipts []receipt, lines lineTrust) (*audit, error) {
	local, err := indexShard(s.local, s.tip.Events, lines)
	if err != nil {
		return nil, err
	}
	a := &audit{store: s.store, key: s.key, orphan: s.role.orphan, local: local, receipts: receipts,
		savedSeals: map[int][]seal.Seal{}, remote: s.remote, segments: map[int][]inspectedSegment{}}
	for _, r := range receipts {
		for _, saved := range r.Seals {
			a.savedSeals[saved.Seq] = append(a.savedSeals[saved.Seq], saved)
		}
	}
	// The packs come first, so that none is newer than the listing with which it is compared.
	var packs []inspectedPack
	if s.allPacks != nil && s.mode != syncing {
		listed, _ := s.allPacks() // packs that cannot be listed are not used either
		if packs, err = a.inspectPacks(ctx, listed.InOrder(s.install)); err != nil {
			return nil, err
		}
	}
	a.remote.seals = nil
	if err := a.remote.list(ctx, 0); err != nil {
		return nil, err
	}
	if err := local.withMatcher(func(matcher *lineMatcher) error {
		segments, err := a.remote.inspect(ctx, a.remote.listing.Segments, matcher)
		for _, segment := range segments {
			a.segments[segment.Seq] = append(a.segments[segment.Seq], segment)
		}
		return err
	}); err != nil {
		return nil, err
	}
	if err := a.remote.readSeals(ctx, a.remote.listing.Seals); err != nil {
		return nil, err
	}
	if a.newest, err = a.remote.newestSeal(ctx, 0); err != nil {
		return nil, err
	}
	a.remote.kind.audit(a)
	for _, p := range packs {
		a.checkPack(p)
	}
	return a, nil
}

func (a *audit) add(seq int, key string, fault error, repair func(context.Context) error) {
	a.findings = append(a.findings, finding{seq: seq, key: key, fault: fault, repair: repair})
}

// addRestorable adds a finding whose repair writes the right object. exists says that a wrong one is in its place.
func (a *audit) addRestorable(seq int, key string, fault error, exists bool, right func(shard io.ReaderAt) Upload) {
	a.add(seq, key, fault, func(ctx context.Context) error {
		return withSection(a.local.shard.Path, 0, a.local.shard.Size, func(shard *io.SectionReader) error {
			return a.remote.client.restore(ctx, a.store, right(shard), exists)
		})
	})
	if !exists {
		a.findings[len(a.findings)-1].missing = right
	}
}

// removal returns the repair that takes an object out of the bucket.
func (a *audit) removal(key string) func(context.Context) error {
	return func(ctx context.Context) error { return a.remote.client.moveAside(ctx, a.store, key) }
}

// checkSegment checks that the position of a span holds exactly one segment, with the span's events.
func (a *audit) checkSegment(span seal.Span) {
	there := a.segments[span.Seq]
	// A valid segment is replaced only if the local copy is known to be right.
	if span.Seq > a.provenUpTo && slices.ContainsFunc(there, func(s inspectedSegment) bool {
		return s.fault == nil && !a.local.holds(span.Total, s.last)
	}) {
		a.reportInvalidSegments(span.Seq)
		return
	}
	key, fault, exists := listing.SegmentKey(a.remote.install, span.Seq, span.Count), errMissing, false
	for _, segment := range there {
		if segment.Key != key {
			a.add(span.Seq, segment.Key, errRival, func(ctx context.Context) error { return a.removeRival(ctx, segment) })
		} else if fault, exists = segment.fault, true; fault == nil && !a.local.holds(span.Total, segment.last) {
			fault = errDiffers
		}
	}
	if fault != nil {
		from, end := a.local.marks[span.Total-span.Count], a.local.marks[span.Total]
		a.addRestorable(span.Seq, key, fault, exists, func(shard io.ReaderAt) Upload {
			return Upload{key, io.NewSectionReader(shard, from.Offset, end.Offset-from.Offset)}
		})
	}
}

// checkSeal checks the seal at the position of a span. A missing seal is a finding only if this store
// can put it back, because the newest seal is enough to prove the shard.
func (a *audit) checkSeal(span seal.Span) {
	key := listing.SealKey(a.remote.install, span.Seq)
	fits := func(s seal.Seal) bool { return s.Span() == span && a.local.holds(s.Total, s.Last) }
	there, exists := a.remote.seals[span.Seq]
	if exists && (fits(there.Seal) || errors.Is(there.fault, seal.ErrNewer) || there.fault == nil && span.Seq > a.provenUpTo) {
		return
	}
	fault := there.fault
	if !exists {
		fault = errSealMissing
	} else if fault == nil {
		fault = errors.New("the seal is of a copy of the shard that lost a fork")
	}
	restore := func(right seal.Seal) {
		a.addRestorable(span.Seq, key, fault, exists, func(io.ReaderAt) Upload { return sealUpload(right) })
	}
	saved := a.savedSeals[span.Seq]
	if i := slices.IndexFunc(saved, func(s seal.Seal) bool { return fits(s) && s.Verify(a.remote.install, span.Seq) == nil }); i >= 0 {
		restore(saved[i])
	} else if a.key != nil {
		restore(seal.New(a.key, span.Seq, span.Count, a.local.marks[span.Total]))
	} else if exists {
		a.add(span.Seq, key, fault, a.removal(key))
	}
}

// removeAfter makes every object after position seq a finding, which a repair removes.
func (a *audit) removeAfter(seq int) {
	for _, e := range a.remote.listing.Segments.After(seq) {
		a.add(e.Seq, e.Key, errUnsealed, a.removal(e.Key))
	}
	for _, e := range a.remote.listing.Seals.After(seq) {
		a.add(e.Seq, e.Key, a.remote.seals[e.Seq].fault, a.removal(e.Key))
	}
}

// reportAfter makes every invalid object after position seq a finding, which this store cannot repair.
func (a *audit) reportAfter(seq int) {
	segments := a.remote.listing.Segments.After(seq)
	for i, e := range segments {
		if i == 0 || segments[i-1].Seq != e.Seq {
			a.reportInvalidSegments(e.Seq)
		}
	}
	for _, e := range a.remote.listing.Seals.After(seq) {
		if fault := a.remote.seals[e.Seq].fault; fault != nil {
			a.add(e.Seq, e.Key, fault, nil)
		}
	}
}

func (a *audit) reportInvalidSegments(seq int) {
	for _, segment := range a.segments[seq] {
		if segment.fault != nil {
			a.add(seq, segment.Key, segment.fault, nil)
		}
	}
}

// removeRival takes a segment that lost its position out of the bucket. If its writer will never record
// those events again, this store first keeps them as stranded.
func (a *audit) removeRival(ctx context.Context, rival inspectedSegment) error {
	if _, held := a.local.numberOf[rival.last]; a.remote.kind.repairDecidesForks() && rival.fault == nil && !held {
		d := a.remote.client.stream(ctx, rival.Entry)
		err := d.err
		if err == nil {
			_, err = a.store.SetAside(a.remote.install, log.Forked, d.content)
		}
		d.release() // Windows removes no file that is open
		if err != nil {
			return fmt.Errorf("cannot keep %s: %w", rival.Key, err)
		}
	}
	return a.remote.client.moveAside(ctx, a.store, rival.Key)
}
