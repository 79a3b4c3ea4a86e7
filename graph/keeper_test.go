package graph

import (
	"context"
	"testing"
	"time"
)

func TestKeeperServesOneGraphUntilItIsDropped(t *testing.T) {
	p := newProjection(t, t.TempDir())
	var keeper Keeper
	defer keeper.Stop()
	seen := func() (events int) {
		must(t, p.Read(keeper.Use(t.Context()), func(r *Reader) error {
			events = r.Counts().Events
			return nil
		}))
		return events
	}
	write := func() {
		_, err := appendSome(t.Context(), p, 1)
		must(t, err)
	}
	write()
	seen()
	same(t, "pinned before KeepFor", p.store.Pinned(), false)

	keeper.KeepFor(time.Hour)
	same(t, "events at first", seen(), 1)
	write()
	must(t, p.store.Locked(func() error {
		same(t, "events while a writer has the lock", seen(), 1)
		return nil
	}))
	same(t, "events for a reader without the keeper", eventsSeen(t, p), 2)
	keeper.Drop()
	same(t, "events after Drop", seen(), 2)

	keeper.Stop()
	keeper.KeepFor(20 * time.Millisecond)
	keeper.KeepFor(time.Hour)
	seen()
	must(t, p.store.AwaitReaders())
	write()
	same(t, "events once its time is up", seen(), 3)
}

func TestKeeperDoesNotKeepWhatWasOpenedBeforeADrop(t *testing.T) {
	p := loaded(t, chain("word", 2))
	var keeper Keeper
	defer keeper.Stop()
	keeper.KeepFor(time.Hour)
	o, err := keeper.share(p, func() (*opened, error) {
		defer keeper.Drop()
		return p.pinCaughtUp(t.Context(), mustBeCurrent)
	})
	must(t, err)
	o.close()
	same(t, "pinned", p.store.Pinned(), false)
}

func TestCancelledReadLeavesNothingForLaterOnes(t *testing.T) {
	p := loaded(t, chain("word", 3))
	var keeper Keeper
	defer keeper.Stop()
	keeper.KeepFor(time.Hour)
	ctx, cancel := context.WithCancel(keeper.Use(t.Context()))
	same(t, "the error", p.Read(ctx, func(r *Reader) error {
		cancel()
		r.DecisionsInOrder()
		return nil
	}) != nil, true)
	must(t, p.Read(keeper.Use(t.Context()), func(r *Reader) error {
		serials, _ := r.DecisionsInOrder()
		same(t, "decisions", len(serials), 3)
		return nil
	}))
}
