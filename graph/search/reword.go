package search

import (
	"encoding/binary"
	"maps"
	"slices"

	"precedent/graph/storage"
	"precedent/graph/words"
	"precedent/model"
)

// Rewordings collects changes to the words of decisions that are already indexed. Postings are
// otherwise only appended to, so each row that changes is read and written again whole.
// The zero value is empty.
type Rewordings struct {
	// weights has the new weight of each event in each row that changes. 0 takes the event out.
	weights map[postingsRow]map[uint16]uint8
}

type postingsRow struct {
	term  string
	chunk uint32
}

// Add notes that an event which is indexed under the words of was now has those of is.
func (r *Rewordings) Add(serial model.Serial, was, is *model.Decision) {
	before, after := weightsOf(was), weightsOf(is)
	for _, terms := range []map[string]uint8{before, after} {
		for term := range terms {
			if before[term] == after[term] {
				continue
			}
			row := postingsRow{term, uint32(serial >> 16)}
			if r.weights == nil {
				r.weights = map[postingsRow]map[uint16]uint8{}
			}
			if r.weights[row] == nil {
				r.weights[row] = map[uint16]uint8{}
			}
			r.weights[row][uint16(serial)] = after[term]
		}
	}
}

func weightsOf(d *model.Decision) map[string]uint8 {
	weights := map[string]uint8{}
	var cutter words.Cutter
	for text, weight := range searchable(d) {
		cutter.Cut(text, func(w words.Word) {
			weights[string(w.Text)] = uint8(min(int(weights[string(w.Text)])+weight, 255))
		})
	}
	return weights
}

// Write replaces the rows that have changed.
func (r *Rewordings) Write(x *Index, out storage.Writer) {
	for row, weights := range r.weights {
		key := storage.Key(TablePostings).Sorted(row.term).Fixed(row.chunk)
		var postings []byte
		for posting := range slices.Chunk(x.rows.Get(key), postingSize) {
			if _, changed := weights[binary.BigEndian.Uint16(posting)]; !changed {
				postings = append(postings, posting...)
			}
		}
		for _, serial := range slices.Sorted(maps.Keys(weights)) {
			if weights[serial] > 0 {
				postings = append(binary.BigEndian.AppendUint16(postings, serial), weights[serial])
			}
		}
		if len(postings) > 0 {
			out.Set(key, postings)
		} else {
			out.Delete(key)
		}
	}
}
