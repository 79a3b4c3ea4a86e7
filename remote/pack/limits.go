package pack

import "precedent/remote/listing"

// Size is an amount of segments. A run reaches it with that many segments, or with that many bytes.
type Size struct {
	Segments int
	Bytes    int64
}

// Limits say when a shard is packed, and how large its packs are. A reader does not depend on them.
type Limits struct {
	// Own and Others are after how many new segments a store packs its own shard, and looks whether another
	// shard needs it. Others is the higher, so that the writer is normally first.
	Own, Others int
	// Newer is the size at which the newer pack's segments move to the older one, and Full that of a full pack.
	Newer, Full Size
}

// Default leaves a new member about five downloads for a writer of up to 4,096 decisions. The pack that is
// rewritten most often stays under about 40 kB for usual decisions.
var Default = Limits{Own: 4, Others: 16, Newer: Size{128, 512 << 10}, Full: Size{4096, 8 << 20}}

// Split cuts segments, from the start, into runs that reach this size. rest is what is too small for another.
// Every packer gets the same runs from the same listing.
func (s Size) Split(segments listing.Entries) (runs []listing.Entries, rest listing.Entries) {
	start, bytes := 0, int64(0)
	for i, e := range segments {
		if bytes += e.Size; i+1-start >= s.Segments || bytes >= s.Bytes {
			runs, start, bytes = append(runs, segments[start:i+1]), i+1, 0
		}
	}
	return runs, segments[start:]
}
