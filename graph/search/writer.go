package search

import (
	"encoding/binary"
	"iter"
	"slices"
	"unicode"
	"unicode/utf8"

	"precedent/graph/storage"
	"precedent/graph/words"
	"precedent/model"
)

// How many times a word counts, by where it stands.
const (
	titleWeight = 4
	nameWeight  = 2
	textWeight  = 1
)

// Authors, kinds and repositories are indexed as terms too, after a byte that no word starts with.
const (
	authorTerm = "\x01"
	kindTerm   = "\x02"
	repoTerm   = "\x03"
)

// postingSize is the bytes in one posting: the low 16 bits of a serial, and the weighted count of the word in
// that event. The rest of the serial is in the key of the row.
const postingSize = 3

// Writer adds decisions to the index, for one goroutine. This is the hottest loop of a rebuild, and it mostly
// waits for memory. So Add only gives each word a number and appends it to one list, and Flush groups that
// list by word.
type Writer struct {
	out    storage.Writer
	cutter words.Cutter
	chunk  uint32
	key    storage.Row

	*lexicon
	occurrences []occurrence
	postings    []byte
	// waiting has the occurrences of short terms that have no number yet, and waitingTerms has those terms.
	waiting      []occurrence
	waitingTerms []lexiconSlot
}

type occurrence struct {
	term   uint32
	serial uint16
	weight uint8
}

// NewWriter returns a writer whose rows go to out. Call Flush after the last Add.
func NewWriter(out storage.Writer) *Writer {
	w := &Writer{out: out}
	w.lexicon = newLexicon(w.addToDictionaries)
	return w
}

// searchable yields the texts of a decision that search looks in, with their weights.
func searchable(d *model.Decision) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		more := yield(d.Title, titleWeight) && yield(d.Rationale, textWeight) && yield(d.Author, textWeight) && yield(d.OwnRefs(), textWeight)
		for i := 0; more && i < len(d.Mutations); i++ {
			m := &d.Mutations[i]
			if m.IsMark() || (model.ValueKey{Key: m.Key}).IsState() {
				continue
			}
			more = yield(m.Name, nameWeight) && yield(m.Key, textWeight) && yield(m.Value, nameWeight)
			for key, value := range m.Props {
				more = more && yield(key, textWeight) && yield(value, nameWeight)
			}
		}
	}
}

// Add indexes a decision and returns its length in words. Serials must ascend.
func (w *Writer) Add(d *model.Decision, serial model.Serial) (length int) {
	if chunk := uint32(serial >> 16); chunk != w.chunk || len(w.occurrences) > 1<<21 {
		w.Flush()
		w.chunk = chunk
	}
	for text, weight := range searchable(d) {
		w.cutter.Cut(text, func(word words.Word) {
			length++
			w.addTerm(word.Text, serial, weight)
		})
	}
	w.cutter.Cut(d.Author, func(word words.Word) {
		w.key = append(w.key[:0].Raw(authorTerm), word.Text...)
		w.addTerm(w.key, serial, 0)
	})
	if repo := d.Repo(); repo != "" {
		w.key = w.key[:0].Raw(repoTerm).Raw(model.Norm(repo))
		w.addTerm(w.key, serial, 0)
	}
	for i := range d.Mutations {
		if kind := d.Mutations[i].Kind; kind != "" {
			w.key = w.key[:0].Raw(kindTerm).Raw(model.Norm(kind))
			w.addTerm(w.key, serial, 0)
		}
	}
	if len(w.waiting) >= 512 {
		w.numberWaiting()
	}
	return length
}

func (w *Writer) addTerm(term []byte, serial model.Serial, weight int) {
	o := occurrence{serial: uint16(serial), weight: uint8(weight)}
	if short, ok := shorten(term); ok {
		w.waitingTerms = append(w.waitingTerms, lexiconSlot{start: short.start, end: short.end})
		w.waiting = append(w.waiting, o)
	} else {
		o.term = w.numberLong(term)
		w.occurrences = append(w.occurrences, o)
	}
}

func (w *Writer) numberWaiting() {
	w.numberAll(w.waitingTerms)
	for i, slot := range w.waitingTerms {
		w.waiting[i].term = slot.number
	}
	w.occurrences = append(w.occurrences, w.waiting...)
	w.waiting, w.waitingTerms = w.waiting[:0], w.waitingTerms[:0]
}

// addToDictionaries adds a word to the tables in which a search looks for other forms of a word, and for
// corrections of typos.
func (w *Writer) addToDictionaries(term string) {
	if first, _ := utf8.DecodeRuneInString(term); !unicode.IsLetter(first) {
		return
	}
	w.out.Set(storage.Key(tableWord).Raw(term), nil)
	if length := spellingLength(term); length > 0 {
		w.out.Set(storage.Key(tableSpelling).Byte(byte(length)).Raw(term), nil)
	}
}

// spellingLength returns the number of letters in a word for which typos are corrected, which is one of three
// or more letters and nothing else. It returns 0 for any other word.
func spellingLength(word string) (letters int) {
	for _, r := range word {
		letters++
		if !unicode.IsLetter(r) {
			return 0
		}
	}
	if letters < 3 {
		return 0
	}
	return letters
}

// Flush writes the postings of the decisions added so far. It is a counting sort: it counts the occurrences of
// each term, gives each term that much room in one buffer, and copies them there. Occurrences in the same
// event become one posting, with the sum of their weights.
//
// For example, (cart, event 1, weight 4), (redis, 1, 1), (cart, 1, 2), (cart, 2, 1) become the rows cart → (1,
// 6), (2, 1) and redis → (1, 1).
func (w *Writer) Flush() {
	type span struct {
		start, end uint32
		last       uint16 // the serial of its last posting
	}
	w.numberWaiting()
	spans := make([]span, len(w.terms))
	for _, o := range w.occurrences {
		spans[o.term].end += postingSize
	}
	var size uint32
	for i := range spans {
		room := spans[i].end
		spans[i] = span{start: size, end: size}
		size += room
	}
	w.postings = slices.Grow(w.postings[:0], int(size))[:size]
	for _, o := range w.occurrences {
		s := &spans[o.term]
		if s.end > s.start && s.last == o.serial {
			w.postings[s.end-1] = byte(min(int(w.postings[s.end-1])+int(o.weight), 255))
			continue
		}
		binary.BigEndian.PutUint16(w.postings[s.end:], o.serial)
		w.postings[s.end+2] = o.weight
		s.end += postingSize
		s.last = o.serial
	}
	for i, s := range spans {
		if s.end > s.start {
			w.key = w.key[:0].Byte(TablePostings).Sorted(w.terms[i]).Fixed(w.chunk)
			w.out.Merge(w.key, w.postings[s.start:s.end])
		}
	}
	w.occurrences = w.occurrences[:0]
	if len(w.terms) > 1<<17 { // words that occur once, such as ids, would fill the memory
		w.reset()
	}
}
