package graph

import (
	"errors"
	"math"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"precedent/graph/storage"
	"precedent/log"
	"precedent/model"
	"precedent/model/derive"
)

// Reader answers questions about the graph, for one goroutine, while the function that it
// was given to runs. Its methods return no errors: after a failure they answer with zero
// values, and that function's caller gets the failure in place of its result.
// The end of the context of the read is such a failure.
type Reader struct {
	*session
	// until hides the events that are dated after it.
	until int64
	// These remember what has been read or worked out for that date.
	elements            map[model.ElementID]*Element
	summaries           map[model.ElementID]*Summary
	standings           map[model.ElementID]*standings
	branches            map[model.ElementID]*derive.Branch
	outlines            map[model.ElementID]*derive.Outline
	namings             map[model.ElementID]*derive.Naming
	wideDecisions       memo[model.DecisionID, Decision]
	supersededByElement memo[model.DecisionID, map[model.ElementID][]model.DecisionID]
}

// session is what the readers of one goroutine share.
type session struct {
	common     *common
	rows       *storage.Reader
	meta       *meta
	shards     map[model.InstallID]log.Shard
	files      map[int]*os.File
	pages      map[pageID][]byte
	events     memo[place, *model.Event]
	briefs     memo[place, *model.Event]
	lineBuffer []byte        // reused for lines that no string will point into
	nodes      []derive.Node // summarise reuses it
	// knownPlaces has the places of the events that Lineage or Outline has just read of, which saves looking them up.
	knownPlaces map[model.Serial]place
	sets        [setCount]*roaring.Bitmap
	rewordings  memo[model.Serial, *model.Event]
	// latestDate is the latest date that can be true. See dates.go for what becomes of later ones.
	latestDate int64
	misdated   map[model.Serial]int64
}

// common is what all the readers of one unchanging graph share, on any goroutine. Nobody changes these values.
type common struct {
	sets [setCount]atomic.Pointer[roaring.Bitmap]
	// sizes is that whole column, and marks has the standing of every decision as a search.Selection holds it.
	sizes, marks atomic.Pointer[[]byte]
}

// inCommon returns a value of common. If no reader has it yet, it calls read, and stores the result unless r has failed.
func inCommon[T any](r *Reader, value *atomic.Pointer[T], read func() *T) *T {
	known := value.Load()
	if known == nil {
		if known = read(); r.Err() == nil {
			value.Store(known)
		}
	}
	return known
}

const forever = math.MaxInt64

var errMissingRow = errors.New("a row is missing")

func newReader(rows *storage.Reader, m *meta, shards map[model.InstallID]log.Shard) *Reader {
	s := &session{common: new(common), rows: rows, meta: m, shards: shards, files: map[int]*os.File{}, pages: map[pageID][]byte{}, knownPlaces: map[model.Serial]place{}}
	s.latestDate = forever
	return s.reader(forever)
}

func (s *session) reader(until int64) *Reader {
	return &Reader{
		session: s, until: until, elements: map[model.ElementID]*Element{}, summaries: map[model.ElementID]*Summary{},
		standings: map[model.ElementID]*standings{}, branches: map[model.ElementID]*derive.Branch{},
		outlines: map[model.ElementID]*derive.Outline{}, namings: map[model.ElementID]*derive.Naming{},
	}
}

// AsOf returns a reader of the graph that the events dated by then make. The zero time means
// now. It serves elements, values, histories and decisions, but not search.
func (r *Reader) AsOf(at time.Time) *Reader {
	if at.IsZero() {
		return r
	}
	return r.reader(at.Unix())
}

// Forget drops what the reader has remembered, so that a long walk stays in bounded memory.
func (r *Reader) Forget() {
	clear(r.branches)
	clear(r.outlines)
	if len(r.knownPlaces) > 0 {
		r.knownPlaces = map[model.Serial]place{}
	}
	if len(r.elements) > 1<<13 {
		clear(r.elements)
		clear(r.summaries)
		clear(r.standings)
		clear(r.namings)
	}
	if len(r.pages) > 1<<10 {
		clear(r.pages)
	}
}

// Err is the first failure so far.
func (s *session) Err() error { return s.rows.Err() }

// close releases what the readers have open, and returns the first failure.
func (s *session) close() error {
	for _, file := range s.files {
		file.Close()
	}
	return s.rows.Close()
}

// Counts is the size of the graph now.
func (r *Reader) Counts() Counts { return r.meta.Counts }

// Clock is the highest Lamport clock in any shard.
func (r *Reader) Clock() int64 { return r.meta.clock }

// Cursors says how far each shard reaches.
func (r *Reader) Cursors() []Cursor { return r.meta.cursors }

// Shard says how far one shard reaches.
func (r *Reader) Shard(install model.InstallID) Cursor {
	if i := slices.IndexFunc(r.meta.cursors, func(c Cursor) bool { return c.Install == install }); i >= 0 {
		return r.meta.cursors[i]
	}
	return Cursor{Install: install}
}
