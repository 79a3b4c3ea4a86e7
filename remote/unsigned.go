package remote

import (
	"context"

	"precedent/remote/listing"
	"precedent/remote/seal"
)

// unsignedShard implements shardKind for a shard with no seals. Its decide method is in decide.go.
type unsignedShard struct{}

func (unsignedShard) folders() []string                          { return []string{listing.SegmentsDir} }
func (unsignedShard) mayTrust(int, seal.Seal) bool               { return true }
func (unsignedShard) repairDecidesForks() bool                   { return true }
func (unsignedShard) compareSeals(*shardSync, *comparison) error { return nil }

func (unsignedShard) lastToRead(_ context.Context, _ *remoteShard, c *comparison) (int, error) {
	return c.lastListed, nil
}

func (unsignedShard) findTrusted(_ context.Context, _ *remoteShard, c *comparison) error {
	c.trusted = c.lastRead()
	return nil
}

func (k unsignedShard) audit(a *audit) {
	candidates, last := a.candidateSpans(), a.lastSpanInSegments()
	a.provenUpTo = last.Seq
	spans := k.placeRemainingEvents(a, spansUpTo(extendByCandidates(last, candidates), candidates))
	for _, span := range spans {
		a.checkSegment(span)
	}
	a.reportAfter(len(spans))
}

// placeRemainingEvents adds spans for the local events that nothing gives a position. A damaged segment
// gets as many as its key counts, and those after the bucket's last segment go into new ones.
func (unsignedShard) placeRemainingEvents(a *audit, spans []seal.Span) []seal.Span {
	total, events, marks := 0, a.local.events(), a.local.marks
	if len(spans) > 0 {
		total = spans[len(spans)-1].Total
	}
	for total < events {
		seq, count := len(spans)+1, 0
		if there := a.segments[seq]; len(there) == 1 && there[0].fault != nil && total+there[0].Count <= events {
			count = there[0].Count
		} else if seq > a.remote.listing.Segments.LastSeq() && !a.orphan {
			for total+count < events && marks[total+count].Offset-marks[total].Offset < SegmentSize {
				count++
			}
		} else {
			break
		}
		total += count
		spans = append(spans, seal.Span{Seq: seq, Count: count, Total: total})
	}
	return spans
}
