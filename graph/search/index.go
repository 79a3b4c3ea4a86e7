// Package search is the search index: it writes the words of decisions as rows, and finds and ranks decisions
// by them. It knows events only by their serials. Package graph tells it the standing of each, and reads the
// log for it.
package search

import (
	"encoding/binary"
	"iter"

	"precedent/graph/storage"
	"precedent/model"
)

// The tables of the search index. They share a database with those in graph/keys.go, where
// layoutVersion must change with any change to these rows.
const (
	tableNamed    = 'M' // word, element → how many words the element's name has
	tableWord     = 'f' // word → nothing
	tableSpelling = 'g' // length, word → nothing
	TablePostings = 'w' // word, serial>>16 → postings, in any order
)

// Totals is the size of the projection.
type Totals struct {
	Events  int   // every serial is below this
	Applied int   // the events that are in the graph
	Words   int64 // in all the applied events
}

// Index reads the search index, for one goroutine. A failure is recorded in its storage.Reader.
type Index struct {
	rows   *storage.Reader
	totals Totals
}

// NewIndex returns the search index that is in rows.
func NewIndex(rows *storage.Reader, totals Totals) *Index { return &Index{rows, totals} }

// postings yields the rows of postings for a term, each with the first serial of its chunk.
func (x *Index) postings(term string) iter.Seq2[model.Serial, []byte] {
	return x.postingsUnder(storage.Key(TablePostings).Sorted(term))
}

// postingsUnder is postings for all the rows whose keys start with prefix.
func (x *Index) postingsUnder(prefix storage.Row) iter.Seq2[model.Serial, []byte] {
	return func(yield func(model.Serial, []byte) bool) {
		for rest, list := range x.rows.Scan(prefix) {
			if chunk := binary.BigEndian.Uint32(rest[len(rest)-4:]); !yield(model.Serial(chunk*ChunkSize), list) {
				return
			}
		}
	}
}
