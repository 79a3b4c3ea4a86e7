package graph

import (
	"github.com/RoaringBitmap/roaring/v2"

	"precedent/graph/storage"
	"precedent/model"
)

// A set of serials, stored as one roaring bitmap for each 65,536 of them.
type set byte

// tracked lists the standings that have a set each, numbered as they are here. A decision that is in
// none of those sets is replaced if it has authority, and otherwise a note. So the set for
// model.Replaced holds only notes and proposals.
var tracked = [...]model.Standing{model.Disputed, model.InForce, model.PartlyReplaced, model.Proposed, model.Rejected, model.Replaced}

const (
	duplicatedEvents        set = set(len(tracked)) + iota // events whose decision id another event carries too
	laterDuplicates                                        // those of them that are not the first event of their decision
	duplicatedWithAuthority                                // those that are the first, if any event of the decision has authority somewhere
	spreadEvents                                           // events whose standing depends on several elements
	unlistedEvents                                         // statements, but for each proposal that nobody has accepted
	voidEvents                                             // retracted decisions, and retractions
	discussedEvents                                        // proposals, and the decisions that some statement is about
	retiringEvents                                         // upkeep that retires the patterns which it removes
	setCount
)

func (r *Reader) isIn(s set, serial model.Serial) bool { return r.loadSet(s).Contains(uint32(serial)) }

// loadSet returns a set. Reading it takes well under a millisecond at a million decisions, and is done once.
func (r *Reader) loadSet(s set) *roaring.Bitmap {
	if r.sets[s] == nil {
		r.sets[s] = inCommon(r, &r.common.sets[s], func() *roaring.Bitmap {
			whole := roaring.New()
			for _, chunk := range r.rows.Scan(storage.Key(tableBitmap).Byte(byte(s))) {
				whole.Or(r.decodeBitmap(chunk))
			}
			return whole
		})
	}
	return r.sets[s]
}

// storeSet writes the chunks in which a set differs from what it was.
func storeSet(out storage.Writer, s set, was, is *roaring.Bitmap) {
	for changed := roaring.Xor(was, is).Iterator(); changed.HasNext(); {
		start := uint64(changed.Next() >> 16 << 16)
		chunk := roaring.New()
		chunk.AddRange(start, start+1<<16)
		chunk.And(is)
		out.Set(storage.Key(tableBitmap).Byte(byte(s)).Fixed(uint32(start)), encodeBitmap(chunk))
		changed.AdvanceIfNeeded(uint32(start + 1<<16))
	}
}

func encodeBitmap(b *roaring.Bitmap) []byte {
	encoded, _ := b.ToBytes() // it writes to memory
	return encoded
}

func (r *Reader) decodeBitmap(encoded []byte) *roaring.Bitmap {
	b := roaring.New()
	r.rows.Fail(storage.Failed(b.UnmarshalBinary(encoded)))
	return b
}

// notListed is the events that a list of all decisions leaves out.
func (r *Reader) notListed() *roaring.Bitmap {
	return roaring.FastOr(r.loadSet(laterDuplicates), r.loadSet(unlistedEvents), r.loadSet(voidEvents))
}
