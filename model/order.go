package model

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
)

// Serial numbers the events in one replica's projection. The rules only pass it along.
type Serial uint32

// Order is an event's place in the replay: its clock, then the first 96 bits of its hash.
// Orders compare as bytes.
type Order [20]byte

// Order is the place of the event in the replay. Its hash must be well formed.
func (h *Header) Order() (o Order) {
	binary.BigEndian.PutUint64(o[:], uint64(h.Lamport))
	_, _ = hex.Decode(o[8:], []byte(h.Hash[len(HashPrefix):][:2*(len(o)-8)]))
	return o
}

// Lamport is the clock of the event.
func (o Order) Lamport() int64 { return int64(binary.BigEndian.Uint64(o[:])) }

// Compare is negative if o is replayed before p.
func (o Order) Compare(p Order) int { return bytes.Compare(o[:], p[:]) }
