package graph

import (
	"bytes"
	"context"
	"iter"
	"runtime"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"precedent/graph/storage"
	"precedent/log"
	"precedent/model"
)

// update is one catch-up. It writes the facts of the new events, and then derives again what depends on them.
type update struct {
	ctx      context.Context
	sink     storage.Sink
	meta     *meta
	shards   map[model.InstallID]log.Shard
	progress func(done, total int64)
	replay   *replay // nil, except in a check

	// firstNew is the serial of the first new event.
	firstNew model.Serial
	changes  elementChanges
	// ids lists the decisions that may have duplicate events. If listIDs is set, these are all the new
	// ones. It is not set when so many are new that a scan of every id is quicker.
	listIDs bool
	ids     []model.DecisionID
	// subjects lists the decisions that new statements are about.
	subjects []model.DecisionID
	// gained and lost are the decisions whose standing on some element has changed.
	gained, lost [len(tracked)][]uint32
	// duplicated are the decisions that have a new duplicate event, which may name other elements than the first.
	duplicated []uint32
	// sets are the global sets as this update has changed them, and stored as they were.
	sets, stored [setCount]*roaring.Bitmap
}

func (u *update) run() error {
	u.firstNew = model.Serial(u.meta.Events)
	// The later stages keep little in memory and drop much, so the collector would run all the time. Memory that is
	// allocated and never used makes it wait longer. Reading the events has needed more than that already.
	slack := min(u.meta.unread(u.shards)/16, 64<<20)
	if err := u.runStages(u.readEvents); err != nil {
		return err
	}
	defer runtime.KeepAlive(make([]byte, slack))
	if err := u.runStages(u.deriveDuplicates, u.deriveStatements, u.deriveElements, u.deriveFamilies, u.deriveStandingSets); err != nil {
		return err
	}
	return u.sink.Finish(func(out storage.Writer) {
		for s := range setCount {
			storeSet(out, s, u.stored[s], u.sets[s])
		}
		out.Set(storage.Key(tableMeta), u.meta.encode())
	})
}

// runStages lets each stage read the rows of those before it.
func (u *update) runStages(stages ...func() error) error {
	for _, stage := range stages {
		if err := stage(); err != nil {
			return err
		}
		if err := u.sink.Publish(u.ctx); err != nil {
			return err
		}
	}
	return nil
}

// unread is how many bytes of the shards the projection has yet to read.
func (m *meta) unread(shards map[model.InstallID]log.Shard) (bytes int64) {
	for _, shard := range shards {
		bytes += shard.Size
	}
	for _, c := range m.cursors {
		bytes -= c.size
	}
	return bytes
}

func (u *update) reader() *Reader {
	r := newReader(u.sink.NewReader(u.ctx), u.meta, u.shards)
	r.sets = u.sets
	return r
}

type elementKey [model.ElementBytes]byte

func keyOf(id model.ElementID) elementKey { return elementKey(storage.Row{}.Element(id)) }

func (k elementKey) id() model.ElementID {
	f := storage.Fields(k[:])
	return f.Element()
}

// elementChange is what a catch-up has added to one element.
type elementChange struct {
	touches int
	orders  []model.Order // of those touches
	readAll bool          // orders is not kept, and the element's whole history must be read
	// related is set if a new event names the element in a rename or a merge, or takes one back.
	related bool
	// decides is set if a new event has authority on the element, writes to it, or is a note on it.
	decides bool
}

type elementChanges map[elementKey]*elementChange

func (all elementChanges) of(k elementKey) *elementChange {
	t := all[k]
	if t == nil {
		t = &elementChange{}
		all[k] = t
	}
	return t
}

const mostListedTouches = 256

func (t *elementChange) add(touches int, orders ...model.Order) {
	t.touches += touches
	t.readAll = t.readAll || t.touches > mostListedTouches
	if t.readAll {
		t.orders = nil
	} else {
		t.orders = append(t.orders, orders...)
	}
}

// include adds the changes that another writer of the same catch-up has noted.
func (all elementChanges) include(other elementChanges) {
	for k, t := range other {
		sum := all.of(k)
		sum.readAll = sum.readAll || t.readAll
		sum.related = sum.related || t.related
		sum.decides = sum.decides || t.decides
		sum.add(t.touches, t.orders...)
	}
}

// inWorkOrder sorts elements by id, so that neighbouring rows are read together. But those with thousands of new
// touches come first: started last, one of them would keep a core busy long after the others had finished.
func (all elementChanges) inWorkOrder(keys iter.Seq[elementKey]) []elementKey {
	var busy, others []elementKey
	for k := range keys {
		if t := all[k]; t != nil && t.touches > 1000 {
			busy = append(busy, k)
		} else {
			others = append(others, k)
		}
	}
	slices.SortFunc(busy, func(a, b elementKey) int { return all[b].touches - all[a].touches })
	slices.SortFunc(others, func(a, b elementKey) int { return bytes.Compare(a[:], b[:]) })
	return append(busy, others...)
}

// rederive makes the later stages work out everything about a decision's elements again.
// It reads the events, since a decision from another client may write to an element that is not among its shapes.
func (u *update) rederive(r *Reader, d *Decision) {
	for _, event := range d.Events {
		for _, role := range r.Original(event.Serial).Decision.Roles(nil) {
			t := u.changes.of(keyOf(role.Element))
			t.readAll, t.decides = true, true
		}
	}
}
