package graph

import (
	"encoding/binary"
	"iter"

	"precedent/graph/storage"
	"precedent/model"
)

// A column holds one record of fixed width for each event, by serial, in pages.
type column struct {
	table byte
	width int
	// pageSize is small for a column that is looked up, and large for one that is scanned.
	pageSize int
}

var (
	places        = column{tablePlaces, 16, 2 << 10}
	sizes         = column{tableSizes, 2, 16 << 10}
	dateKeyColumn = column{tableDateKeys, len(dateKey{}), 8 << 10}
)

func (c column) perPage() int { return c.pageSize / c.width }

func (c column) key(page int) storage.Row { return storage.Key(c.table).Fixed(uint32(page)) }

// record returns one record of a run of them.
func (c column) record(run []byte, number int) []byte { return run[number*c.width:][:c.width] }

// columnRecord returns one event's record in a column, or zeros after a failure.
func (r *Reader) columnRecord(c column, s model.Serial) []byte {
	number, at := int(s)/c.perPage(), int(s)%c.perPage()*c.width
	id := pageID{c.table, number}
	page, ok := r.pages[id]
	if !ok {
		page = r.rows.Get(c.key(number))
		r.pages[id] = page
	}
	if len(page) <= at {
		r.rows.Fail(storage.Failed(errMissingRow))
		return make([]byte, c.width)
	}
	return page[at : at+c.width]
}

type pageID struct {
	table  byte
	number int
}

// columnRecords yields every event's record in a column, each valid until the next.
func (r *Reader) columnRecords(c column) iter.Seq2[model.Serial, []byte] {
	return func(yield func(model.Serial, []byte) bool) {
		var s model.Serial
		for _, page := range r.rows.Scan(storage.Key(c.table)) {
			for ; len(page) > 0; s++ {
				if !yield(s, page.Take(c.width)) {
					return
				}
			}
		}
	}
}

// extendColumn appends runs of records to a column. have is how many records it holds already.
func (r *Reader) extendColumn(out storage.Writer, c column, have int, runs [][]byte) {
	number, page := have/c.perPage(), make([]byte, 0, c.pageSize)
	if have%c.perPage() > 0 {
		page = append(page, r.rows.Get(c.key(number))...)
	}
	for _, run := range runs {
		for len(run) > 0 {
			n := min(c.pageSize-len(page), len(run))
			page = append(page, run[:n]...)
			run = run[n:]
			if len(page) == c.pageSize {
				out.Set(c.key(number), page)
				number++
				page = page[:0]
			}
		}
	}
	if len(page) > 0 && len(runs) > 0 {
		out.Set(c.key(number), page)
	}
}

// place is where an event's line is.
type place struct {
	shard  int
	offset int64
	length int
}

func (p place) appendTo(r storage.Row) storage.Row {
	return binary.BigEndian.AppendUint64(r.Fixed(uint32(p.shard)).Fixed(uint32(p.length)), uint64(p.offset))
}

func (r *Reader) place(s model.Serial) place {
	if at, ok := r.knownPlaces[s]; ok {
		return at
	}
	return decodePlace(r.columnRecord(places, s))
}

// appendCompact is appendTo in as few bytes as it needs, for rows that are not of fixed width.
func (p place) appendCompact(r storage.Row) storage.Row {
	return r.Count(p.shard).Int(p.offset).Count(p.length)
}

func decodeCompactPlace(f *storage.Fields) place { return place{f.Count(), f.Int(), f.Count()} }

func decodePlace(b []byte) place {
	return place{int(binary.BigEndian.Uint32(b)), int64(binary.BigEndian.Uint64(b[8:])), int(binary.BigEndian.Uint32(b[4:]))}
}
