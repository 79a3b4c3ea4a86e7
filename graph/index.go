package graph

import (
	"iter"
	"unicode"
	"unicode/utf8"

	"precedent/graph/words"
	"precedent/model"
)

// How many times a word counts, by where it stands.
const (
	titleWeight = 4
	nameWeight  = 2
	textWeight  = 1
)

// A filter's term starts with a byte that no word has.
const (
	authorTerm = "\x01"
	kindTerm   = "\x02"
)

// A posting is the low 16 bits of a serial, and how often the word counts in that event.
// The key holds the rest of the serial.
const postingSize = 3

// indexWriter gathers the postings of one run of serials in memory.
type indexWriter struct {
	out    rowWriter
	cutter words.Cutter
	chunk  uint32
	terms  map[string]*postings
	key    row
}

type postings struct {
	list []byte
	last model.Serial
}

func newIndexWriter(out rowWriter) indexWriter {
	return indexWriter{out: out, terms: map[string]*postings{}}
}

// searchable yields the texts of a decision that search looks in, with their weights.
func searchable(d *model.Decision) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		more := yield(d.Title, titleWeight) && yield(d.Rationale, textWeight) && yield(d.Author, textWeight) && yield(d.Refs, textWeight)
		for i := 0; more && i < len(d.Mutations); i++ {
			m := &d.Mutations[i]
			more = yield(m.Name, nameWeight) && yield(m.Key, textWeight) && yield(m.Value, nameWeight)
			for key, value := range m.Props {
				more = more && yield(key, textWeight) && yield(value, nameWeight)
			}
		}
	}
}

// add indexes a decision and returns its length in words. Serials must ascend.
func (w *indexWriter) add(d *model.Decision, serial model.Serial) (length int) {
	if chunk := uint32(serial >> 16); chunk != w.chunk {
		w.flush()
		w.chunk = chunk
	}
	for text, weight := range searchable(d) {
		w.cutter.Cut(text, func(word words.Word) {
			length++
			w.post(word.Text, serial, weight)
		})
	}
	w.cutter.Cut(d.Author, func(word words.Word) {
		w.key = append(w.key[:0].raw(authorTerm), word.Text...)
		w.post(w.key, serial, 0)
	})
	for i := range d.Mutations {
		if kind := d.Mutations[i].Kind; kind != "" {
			w.key = w.key[:0].raw(kindTerm).raw(model.Norm(kind))
			w.post(w.key, serial, 0)
		}
	}
	return length
}

func (w *indexWriter) post(term []byte, serial model.Serial, weight int) {
	p := w.terms[string(term)]
	if p == nil {
		p = &postings{}
		w.terms[string(term)] = p
		w.enter(term)
	}
	if n := len(p.list); n > 0 && p.last == serial {
		p.list[n-1] = byte(min(int(p.list[n-1])+weight, 255))
	} else {
		p.list, p.last = append(p.list, byte(serial>>8), byte(serial), byte(weight)), serial
	}
}

// enter adds a word to the dictionaries in which its other forms and its misspellings are found.
func (w *indexWriter) enter(term []byte) {
	if first, _ := utf8.DecodeRune(term); !unicode.IsLetter(first) {
		return
	}
	w.out.set(append(key(tableWord), term...), nil)
	if length := spellable(string(term)); length > 0 {
		w.out.set(append(key(tableSpelling).byte(byte(length)), term...), nil)
	}
}

// spellable is the number of letters in a word that can be misspelt, and 0 for any other.
func spellable(word string) (letters int) {
	for _, r := range word {
		if letters++; !unicode.IsLetter(r) {
			return 0
		}
	}
	if letters < 3 {
		return 0
	}
	return letters
}

func (w *indexWriter) flush() {
	for term, p := range w.terms {
		if len(p.list) > 0 {
			w.key = w.key[:0].byte(tablePostings).sorted(term).fixed(w.chunk)
			w.out.merge(w.key, p.list)
		}
		if len(p.list) <= postingSize && len(w.terms) > 1<<16 { // ids and numbers would pile up
			delete(w.terms, term)
		}
		p.list = p.list[:0]
	}
}

// posted visits every event that holds a term, with how often it counts there.
func (r *Reader) posted(term string, visit func(model.Serial, int)) {
	for chunk, list := range r.scan(key(tablePostings).sorted(term)) {
		base := model.Serial(chunk[2])<<24 | model.Serial(chunk[3])<<16
		for ; len(list) >= postingSize; list = list[postingSize:] {
			visit(base|model.Serial(list[0])<<8|model.Serial(list[1]), int(list[2]))
		}
	}
}
