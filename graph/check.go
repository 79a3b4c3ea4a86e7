package graph

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"os"
	"slices"
	"sync"

	"github.com/rogpeppe/go-internal/robustio"

	"precedent/graph/search"
	"precedent/graph/storage"
	"precedent/model"
	"precedent/model/codes"
)

// Check verifies every hash and chain by replaying the whole log afresh, and
// compares the result with the projection in use, every block of which it reads. The search
// index is checked only by the checksums of those blocks.
func (p *Projection) Check(ctx context.Context) error {
	done, err := p.store.LockJob(ctx, "check") // there is one scratch folder
	if err != nil {
		return err
	}
	defer done()
	return againIfRebuilt(func() error {
		return p.pinned(ctx, mustBeCurrent, func(o *opened) error {
			var inUse, replayed string
			var replayErr error
			var replay sync.WaitGroup
			replay.Go(func() { replayed, replayErr = o.replayedFingerprint(ctx) })
			err := o.read(ctx, func(r *Reader) error {
				inUse = r.fingerprint()
				r.readOtherTables()
				return nil
			})
			replay.Wait()
			if err != nil || replayErr != nil || inUse == replayed {
				return cmp.Or(err, replayErr)
			}
			return model.Refuse(codes.IndexDiffers, "the index differs from a fresh replay of the log")
		})
	})
}

func (o *opened) replayedFingerprint(ctx context.Context) (fingerprint string, err error) {
	const smallLog = 4 << 20
	fresh := *o.Projection
	fresh.dir, fresh.bulkBytes, fresh.unindexed = storage.InMemory, smallLog, true
	if new(meta).unread(o.shards) > smallLog {
		fresh.dir = o.dir + ".check"
		err = storage.Failed(robustio.RemoveAll(fresh.dir))
		defer func() { _ = os.RemoveAll(fresh.dir) }() // or else by the next check
	}
	if err == nil {
		fingerprint, err = o.replayInto(ctx, &fresh)
	}
	if failure := new(storage.Error); errors.As(err, failure) { // the projection in use is not to blame
		err = model.Refuse(codes.CannotReplayLog, "cannot replay the log in %s: %w", fresh.dir, failure.Cause)
	}
	return fingerprint, err
}

// replayInto reads the shards as far as o has, whatever has been added since.
func (o *opened) replayInto(ctx context.Context, empty *Projection) (fingerprint string, err error) {
	replayed, err := empty.openFolder(ctx, empty.dir, storage.Writing, true)
	if err != nil {
		return "", err
	}
	defer replayed.close()
	replayed.shards = o.shards
	for _, c := range o.meta.cursors {
		replayed.meta.cursors = append(replayed.meta.cursors, Cursor{Install: c.Install})
	}
	if err := replayed.apply(ctx); err != nil {
		return "", err
	}
	err = replayed.read(ctx, func(r *Reader) error {
		fingerprint = r.fingerprint()
		return nil
	})
	return fingerprint, err
}

// Fingerprints are compared only within one process, and guard against accident.
var fingerprintSeed = maphash.MakeSeed()

// fingerprint covers the graph and what is derived from it, but nothing that depends on the order of arrival.
func (r *Reader) fingerprint() (all string) {
	for sums := range Runs(r, comparedTables, Heavy, func(r *Reader, table *byte) []byte {
		sum := new(maphash.Hash) // writing to it never fails
		sum.SetSeed(fingerprintSeed)
		if *table == tableElement {
			r.sumDerived(sum)
		} else {
			r.sumRows(sum, *table)
		}
		return sum.Sum(nil)
	}) {
		all += string(slices.Concat(sums...))
	}
	return all
}

func (r *Reader) sumDerived(sum *maphash.Hash) {
	fmt.Fprintln(sum, r.Counts(), r.Clock())
	for e := range r.allElements() {
		fmt.Fprintln(sum, e.ID, e.Name, e.related, e.since, r.Summary(e.ID).Decisions, r.Summary(e.ID).Kept)
		for _, head := range r.Summary(e.ID).Heads {
			fmt.Fprintln(sum, head.ID)
		}
		s := r.storedStandings(e.ID)
		fmt.Fprintln(sum, s.links, s.status, s.successors, len(s.heads))
		for i := range s.decisions {
			fmt.Fprintln(sum, s.decisions[i].GetCardinality())
		}
	}
	for s := range setCount {
		fmt.Fprintln(sum, r.loadSet(s).GetCardinality())
	}
}

// sumRows leaves out serials and places in the log.
func (r *Reader) sumRows(sum *maphash.Hash, table byte) {
	for k, value := range r.rows.Scan(storage.Key(table)) {
		_, _ = sum.Write(k)
		if table == tableValue || table == tableTouch {
			_, _ = sum.Write(value.Take(model.DecisionBytes))
		}
		if table == tableValue || table == tableTouch || table == tableDecision {
			value.Serial()
		}
		if table == tableTouch {
			value.Int()
			value = value[:1] // its flags
		}
		_, _ = sum.Write(value)
	}
}

// comparedTables has the largest first, so that the cores finish together.
var comparedTables = []byte{tableDecision, tableTouch, tableValue, tableElement, tableBranch, tableKind, tablePaths, tablePattern}

// readOtherTables reads the tables that a fingerprint leaves out, so that Pebble verifies their checksums.
func (r *Reader) readOtherTables() {
	for table := byte(tableMeta); table <= search.TablePostings; table++ {
		if !slices.Contains(comparedTables, table) {
			for range r.rows.Scan(storage.Key(table)) { //nolint:revive // reading is the work
			}
		}
	}
}
