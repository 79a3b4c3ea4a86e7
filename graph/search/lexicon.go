package search

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
)

// lexicon gives each term a number. A rebuild asks it about every word of every decision. Short terms, which
// are most, are stored inside the slots of a hash table, so that one read of memory finds them.
//
// A Go map in its place takes about twice as long for each word. BenchmarkLexicon compares the two.
type lexicon struct {
	terms []string
	// short is a hash table that is never more than half full. If a slot is taken, the next one is tried.
	short []lexiconSlot
	long  map[string]uint32
	// numberAll reuses these.
	starts []int
	found  []lexiconSlot
	// onNewTerm is called when a term gets its number.
	onNewTerm func(term string)
}

// shortTerm is a term of 1 to 12 bytes, padded with zeros, which no word ends in.
type shortTerm struct {
	start uint64
	end   uint32
}

const longestShortTerm = 12

// lexiconSlot is a shortTerm with its number, in 16 bytes.
type lexiconSlot struct {
	start  uint64
	end    uint32
	number uint32
}

func (s lexiconSlot) term() shortTerm { return shortTerm{s.start, s.end} }

func newLexicon(onNewTerm func(string)) *lexicon {
	return &lexicon{short: make([]lexiconSlot, 1<<8), long: map[string]uint32{}, onNewTerm: onNewTerm}
}

// shorten packs a term into a shortTerm, if it fits. It reads 12 bytes of the slice's capacity and masks off
// those past the term's end, which is much faster than a copy.
func shorten(term []byte) (shortTerm, bool) {
	n := len(term)
	if n == 0 || n > longestShortTerm || term[n-1] == 0 {
		return shortTerm{}, false
	}
	term = slices.Grow(term, longestShortTerm-n)[:longestShortTerm]
	return shortTerm{
		binary.LittleEndian.Uint64(term) & (1<<(8*uint(n)) - 1),
		binary.LittleEndian.Uint32(term[8:]) & (1<<(8*uint(max(n-8, 0))) - 1),
	}, true
}

func (t shortTerm) String() string {
	var text [longestShortTerm]byte
	binary.LittleEndian.PutUint64(text[:], t.start)
	binary.LittleEndian.PutUint32(text[8:], t.end)
	return string(bytes.TrimRight(text[:], "\x00"))
}

// firstSlot is where the search for a term starts.
func (l *lexicon) firstSlot(t shortTerm) int {
	high, low := bits.Mul64(t.start^0x9e3779b97f4a7c15, uint64(t.end)^0xd6e8feb86659fd93)
	return int(high^low) & (len(l.short) - 1)
}

// slot returns the slot that holds a term, or else the empty one where it belongs.
func (l *lexicon) slot(t shortTerm) *lexiconSlot {
	for at := l.firstSlot(t); ; at = (at + 1) & (len(l.short) - 1) {
		if slot := &l.short[at]; slot.start == t.start && slot.end == t.end || *slot == (lexiconSlot{}) {
			return slot
		}
	}
}

// numberAll sets the number in each of some slots, which hold short terms, and gives a new term the next number.
//
// It first copies the slot at which each search starts, where most terms are. That loop is kept as short as it can be,
// so that the processor waits for many reads of memory at once.
func (l *lexicon) numberAll(wanted []lexiconSlot) {
	l.starts = l.starts[:0]
	for _, w := range wanted {
		l.starts = append(l.starts, l.firstSlot(w.term()))
	}
	l.found = slices.Grow(l.found[:0], len(wanted))[:len(wanted)]
	found, short := l.found, l.short
	for i, start := range l.starts {
		found[i] = short[start]
	}
	for i, found := range l.found {
		if w := &wanted[i]; found.term() == w.term() {
			w.number = found.number
		} else {
			w.number = l.numberShort(w.term())
		}
	}
}

func (l *lexicon) numberShort(t shortTerm) uint32 {
	slot := l.slot(t)
	if *slot != (lexiconSlot{}) {
		return slot.number
	}
	*slot = lexiconSlot{t.start, t.end, l.add(t.String())}
	if known := l.short; len(l.terms) > len(known)/2 {
		l.short = make([]lexiconSlot, 2*len(known))
		for _, n := range known {
			if n != (lexiconSlot{}) {
				*l.slot(n.term()) = n
			}
		}
	}
	return slot.number
}

func (l *lexicon) numberLong(term []byte) uint32 {
	number, known := l.long[string(term)]
	if !known {
		number = l.add(string(term))
		l.long[l.terms[number]] = number
	}
	return number
}

func (l *lexicon) add(term string) uint32 {
	l.terms = append(l.terms, term)
	l.onNewTerm(term)
	return uint32(len(l.terms) - 1)
}

func (l *lexicon) reset() {
	l.terms = l.terms[:0]
	clear(l.short)
	clear(l.long)
}
