package graph

import (
	"hash/maphash"
	"slices"

	"precedent/graph/search"
	"precedent/graph/storage"
	"precedent/model"
)

// replay lets a check read the log again without storing most of it again. The large tables of facts are only summed,
// and the sums are compared with those of the projection in use. If they agree, everything else is derived again from
// that projection's rows. So the replay must give each event the serial that it has there.
type replay struct {
	// serials has those of each shard's events, in order.
	serials [][]model.Serial
	inUse   tableSums
	writers []*summingWriter
}

var (
	// comparedTables are the facts in which no row is written twice, so that a table's sum says which rows it has.
	comparedTables = []byte{tableDecision, tableTouch, tableValue, tableNote, tableSuperseded}
	// comparedColumns are summed by record and not by page, because a replay reads the events in another order.
	comparedColumns = []column{places, dateKeyColumn}
	// largeTables are those that a replay reads from the projection in use.
	largeTables = append([]byte{tablePlaces, tableSizes, tableDateKeys, tableSpans}, comparedTables...)
)

// tableSums has the sum of the hashes of each table's rows. It does not depend on their order.
type tableSums [search.TablePostings + 1]uint64

// hashOfRow takes a key without its table.
func hashOfRow(key, value []byte) uint64 {
	return maphash.Comparable(fingerprintSeed, [2]uint64{maphash.Bytes(fingerprintSeed, key), maphash.Bytes(fingerprintSeed, value)})
}

func hashOfRecord(s model.Serial, record []byte) uint64 {
	return maphash.Comparable(fingerprintSeed, [2]uint64{uint64(s), maphash.Bytes(fingerprintSeed, record)})
}

func (r *Reader) sumOfTable(table byte) (sum uint64) {
	if i := slices.IndexFunc(comparedColumns, func(c column) bool { return c.table == table }); i >= 0 {
		for serial, record := range r.columnRecords(comparedColumns[i]) {
			sum += hashOfRecord(serial, record)
		}
		return sum
	}
	for key, value := range r.rows.Scan(storage.Key(table)) {
		sum += hashOfRow(key, value)
	}
	return sum
}

// newReplay reads every row of the projection in use, so Pebble verifies all its checksums.
func newReplay(r *Reader) *replay {
	p := &replay{serials: make([][]model.Serial, len(r.meta.cursors))}
	tables := make([]byte, len(p.inUse))
	for i := range tables {
		tables[i] = byte(i)
	}
	sums := Runs(r, tables, Heavy, func(r *Reader, table *byte) uint64 { return r.sumOfTable(*table) })
	copy(p.inUse[:], slices.Concat(slices.Collect(sums)...))
	for serial, record := range r.columnRecords(places) {
		if shard := decodePlace(record).shard; shard < len(p.serials) {
			p.serials[shard] = append(p.serials[shard], serial)
		}
	}
	return p
}

// serialsOf returns the serials of count events of a shard, which follow so many others.
func (p *replay) serialsOf(shard, after, count int) ([]model.Serial, error) {
	if after+count > len(p.serials[shard]) {
		return nil, errIndexDiffers
	}
	return p.serials[shard][after : after+count], nil
}

// summing returns writers that sum the rows of the large tables, and pass on the rest.
func (p *replay) summing(writers []storage.Writer) (all []storage.Writer) {
	for _, out := range writers {
		w := &summingWriter{Writer: out}
		p.writers, all = append(p.writers, w), append(all, w)
	}
	return all
}

// factsAgree reports whether the blocks, and the rows that they gave the writers, are what the projection in use has.
func (p *replay) factsAgree(blocks []*eventBlock) bool {
	left := p.inUse
	for _, w := range p.writers {
		for table, sum := range w.sums {
			left[table] -= sum
		}
	}
	for _, c := range comparedColumns {
		for _, b := range blocks {
			for i, serial := range b.serials {
				left[c.table] -= hashOfRecord(serial, c.record(b.records(c), i))
			}
		}
		if left[c.table] != 0 {
			return false
		}
	}
	return !slices.ContainsFunc(comparedTables, func(table byte) bool { return left[table] != 0 })
}

type summingWriter struct {
	storage.Writer
	sums tableSums
}

func (w *summingWriter) Set(key, value []byte) {
	if table := key[0]; slices.Contains(comparedTables, table) {
		w.sums[table] += hashOfRow(key[1:], value)
	} else {
		w.Writer.Set(key, value)
	}
}
