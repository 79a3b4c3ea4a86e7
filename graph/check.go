package graph

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"os"

	"github.com/rogpeppe/go-internal/robustio"

	"precedent/graph/storage"
	"precedent/model"
	"precedent/model/codes"
)

var errIndexDiffers error = model.Refuse(codes.IndexDiffers, "the index differs from a fresh replay of the log")

// Check verifies every hash and chain by replaying the whole log, and compares the result with the projection in
// use, every block of which it reads. The search index is checked only by the checksums of those blocks.
func (p *Projection) Check(ctx context.Context) error {
	done, err := p.store.LockJob(ctx, "check") // there is one scratch folder
	if err != nil {
		return err
	}
	defer done()
	return againIfRebuilt(func() error {
		return p.pinned(ctx, mustBeCurrent, func(o *opened) error {
			var inUse fingerprint
			var again *replay
			if err := o.read(ctx, func(r *Reader) error {
				again, inUse = newReplay(r), r.fingerprint()
				return nil
			}); err != nil {
				return err
			}
			replayed, err := o.replayedFingerprint(ctx, again)
			if err == nil && inUse != replayed {
				return errIndexDiffers
			}
			return err
		})
	})
}

func (o *opened) replayedFingerprint(ctx context.Context, again *replay) (found fingerprint, err error) {
	const smallLog = 4 << 20
	fresh := *o.Projection
	fresh.dir, fresh.bulkBytes, fresh.replay = storage.InMemory, smallLog, again
	if new(meta).unread(o.shards) > smallLog {
		fresh.dir = o.dir + ".check"
		err = storage.Failed(robustio.RemoveAll(fresh.dir))
		defer func() { _ = os.RemoveAll(fresh.dir) }() // or else by the next check
	}
	if err == nil {
		found, err = o.replayInto(ctx, &fresh)
	}
	if failure := new(storage.Error); errors.As(err, failure) { // the projection in use is not to blame
		err = model.Refuse(codes.CannotReplayLog, "cannot replay the log in %s: %w", fresh.dir, failure.Cause)
	}
	return found, err
}

// replayInto reads the shards as far as o has, whatever has been added since.
func (o *opened) replayInto(ctx context.Context, empty *Projection) (found fingerprint, err error) {
	replayed, err := empty.openFolder(ctx, empty.dir, storage.Writing, true)
	if err != nil {
		return fingerprint{}, err
	}
	defer replayed.close()
	replayed.db.ReadFrom(o.db, string(largeTables))
	replayed.shards = o.shards
	for _, c := range o.meta.cursors {
		replayed.meta.cursors = append(replayed.meta.cursors, Cursor{Install: c.Install})
	}
	if err := replayed.apply(ctx); err != nil {
		return fingerprint{}, err
	}
	err = replayed.read(ctx, func(r *Reader) error {
		found = r.fingerprint()
		return nil
	})
	return found, err
}

// Fingerprints are compared only within one process, and guard against accident.
var fingerprintSeed = maphash.MakeSeed()

// fingerprint covers what is derived from the facts.
type fingerprint struct {
	// outlines hold serials, which depend on the order in which the events arrived. The rest does not.
	outlines, rest uint64
}

func (r *Reader) fingerprint() fingerprint {
	sum := new(maphash.Hash) // writing to it never fails
	sum.SetSeed(fingerprintSeed)
	r.sumDerived(sum)
	for _, table := range []byte{tableKind, tablePaths, tablePattern} {
		fmt.Fprintln(sum, r.sumOfTable(table))
	}
	return fingerprint{outlines: r.sumOfTable(tableBranch), rest: sum.Sum64()}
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
