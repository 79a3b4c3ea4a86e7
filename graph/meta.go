package graph

import (
	"precedent/model"
)

// Counts is the size of the graph.
type Counts struct{ Events, Elements, Decisions, Branches int }

// Cursor is how far the projection has read one shard.
type Cursor struct {
	Install model.InstallID
	Events  int
	Last    model.Hash
	// Newest is the shard's last event, if it has any.
	Newest model.Serial

	size, modified int64
}

// meta is committed together with the rows that it describes.
type meta struct {
	Counts
	cursors []Cursor // in the order first seen, which is how events refer to their shards
	clock   int64
	applied int   // events in the graph, twins included
	words   int64 // in all of those
}

func (m *meta) encode() row {
	r := row{}.uint(layoutVersion).int(m.clock).int(m.words)
	for _, n := range []int{m.Events, m.Elements, m.Decisions, m.Branches, m.applied, len(m.cursors)} {
		r = r.uint(uint64(n))
	}
	for _, c := range m.cursors {
		r = r.text(string(c.Install)).uint(uint64(c.Events)).text(string(c.Last)).serial(c.Newest).int(c.size).int(c.modified)
	}
	return r
}

// decodeMeta reports false for no row, or one of another layout.
func decodeMeta(f fields) (*meta, bool) {
	if len(f) == 0 || f.uint() != layoutVersion {
		return nil, false
	}
	m := &meta{clock: f.int(), words: f.int(), Counts: Counts{f.count(), f.count(), f.count(), f.count()}, applied: f.count()}
	m.cursors = make([]Cursor, f.count())
	for i := range m.cursors {
		m.cursors[i] = Cursor{model.InstallID(f.text()), f.count(), model.Hash(f.text()), f.serial(), f.int(), f.int()}
	}
	return m, true
}
