package graph

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math"

	"github.com/RoaringBitmap/roaring/v2"

	"precedent/model"
)

// A column holds one record of fixed width for each event, by serial, in pages.
type column struct {
	table byte
	width int
}

const pageSize = 8 << 10

var (
	places = column{tablePlaces, 16}
	sizes  = column{tableSizes, 2}
	stamps = column{tableStamps, len(stamp{})}
)

func (c column) perPage() int { return pageSize / c.width }

func (c column) key(page int) row { return key(c.table).fixed(uint32(page)) }

// record returns one event's record, or zeros after a failure.
func (r *Reader) record(c column, s model.Serial) []byte {
	number, at := int(s)/c.perPage(), int(s)%c.perPage()*c.width
	id := pageID{c.table, number}
	page, ok := r.pages[id]
	if !ok {
		page = r.get(c.key(number))
		r.pages[id] = page
	}
	if len(page) <= at {
		r.fail(cacheFailed(errMissingRow))
		return make([]byte, c.width)
	}
	return page[at : at+c.width]
}

type pageID struct {
	table  byte
	number int
}

// records yields every event's record, each valid until the next.
func (r *Reader) records(c column) iter.Seq2[model.Serial, []byte] {
	return func(yield func(model.Serial, []byte) bool) {
		var s model.Serial
		for _, page := range r.scan(key(c.table)) {
			for ; len(page) > 0; s++ {
				if !yield(s, page.take(c.width)) {
					return
				}
			}
		}
	}
}

// extend appends records to a column that holds have of them.
func (r *Reader) extend(out rowWriter, c column, have int, runs [][]byte) {
	number, page := have/c.perPage(), make([]byte, 0, pageSize)
	if have%c.perPage() > 0 {
		page = append(page, r.get(c.key(number))...)
	}
	for _, run := range runs {
		for len(run) > 0 {
			n := min(pageSize-len(page), len(run))
			if page, run = append(page, run[:n]...), run[n:]; len(page) == pageSize {
				out.set(c.key(number), page)
				number, page = number+1, page[:0]
			}
		}
	}
	if len(page) > 0 && len(runs) > 0 {
		out.set(c.key(number), page)
	}
}

// place is where an event's line is.
type place struct {
	shard  int
	offset int64
	length int
}

func (p place) appendTo(r row) row {
	return binary.BigEndian.AppendUint64(r.fixed(uint32(p.shard)).fixed(uint32(p.length)), uint64(p.offset))
}

func (r *Reader) place(s model.Serial) place { return decodePlace(r.record(places, s)) }

func decodePlace(b []byte) place {
	return place{int(binary.BigEndian.Uint32(b)), int64(binary.BigEndian.Uint64(b[8:])), int(binary.BigEndian.Uint32(b[4:]))}
}

// size is an event's length in words, and in its top bit whether it is a note.
// It is zero for an event that is not applied.
type size uint16

const noteBit size = 1 << 15

func newSize(words int, note bool) size {
	s := size(min(max(words, 1), math.MaxInt16))
	if note {
		s |= noteBit
	}
	return s
}

func decodeSize(b []byte) size { return size(binary.BigEndian.Uint16(b)) }
func (s size) words() int      { return int(s &^ noteBit) }
func (s size) isNote() bool    { return s&noteBit != 0 }

// stamp orders events by date, then clock, then hash, the same on every replica. It compares
// as bytes, and is all zeros for an event that is not applied.
type stamp [16]byte

// stampEpoch is before the year 1, so that every date is positive.
const stampEpoch = 1 << 36

func newStamp(date int64, order model.Order) (s stamp) {
	binary.BigEndian.PutUint64(s[:], uint64(date+stampEpoch)<<24)
	binary.BigEndian.PutUint64(s[5:], uint64(min(order.Lamport(), 1<<40-1))<<24)
	copy(s[10:], order[8:])
	return s
}

func (s stamp) date() int64 { return int64(binary.BigEndian.Uint64(s[:])>>24) - stampEpoch }

func (s stamp) compare(o stamp) int { return bytes.Compare(s[:], o[:]) }

// A set of serials, stored as one roaring bitmap for each 65,536 of them.
type set byte

// Sets 0 to 2 hold the decisions with each of the standings in model.Live, on any element.
const (
	twinned  set = set(len(model.Live)) + iota // events whose decision id another event carries too
	shadowed                                   // those of them that are not the first
	setCount
)

// members loads a set, which takes well under a millisecond at a million decisions.
func (r *Reader) members(s set) *roaring.Bitmap {
	if r.sets[s] == nil {
		r.sets[s] = roaring.New()
		for _, chunk := range r.scan(key(tableBitmap).byte(byte(s))) {
			r.sets[s].Or(r.decodeBitmap(chunk))
		}
	}
	return r.sets[s]
}

// storeSet writes the chunks in which a set differs from what it was.
func storeSet(out rowWriter, s set, was, is *roaring.Bitmap) {
	for changed := roaring.Xor(was, is).Iterator(); changed.HasNext(); {
		start := uint64(changed.Next() >> 16 << 16)
		chunk := roaring.New()
		chunk.AddRange(start, start+1<<16)
		chunk.And(is)
		out.set(key(tableBitmap).byte(byte(s)).fixed(uint32(start)), encodeBitmap(chunk))
		changed.AdvanceIfNeeded(uint32(start + 1<<16))
	}
}

func encodeBitmap(b *roaring.Bitmap) []byte {
	encoded, _ := b.ToBytes() // it writes to memory
	return encoded
}

func (r *Reader) decodeBitmap(encoded []byte) *roaring.Bitmap {
	b := roaring.New()
	r.fail(cacheFailed(b.UnmarshalBinary(encoded)))
	return b
}
