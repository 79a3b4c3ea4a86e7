package graph

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"precedent/graph/search"
	"precedent/graph/storage"
	"precedent/model"
)

// countdown is a context that ends when it has been asked a given number of times whether it has.
type countdown struct {
	context.Context
	cancel context.CancelFunc
	left   atomic.Int64
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		c.cancel()
	}
	return c.Context.Err()
}

// cancelEverywhere runs work again and again, with a context that ends a little later each time,
// until the context lasts. check, if any, runs after each call, and is told whether work succeeded.
func cancelEverywhere(t *testing.T, work func(context.Context) error, check func(succeeded bool)) {
	t.Helper()
	for checks := int64(0); ; checks += 1 + checks/16 {
		c := &countdown{}
		c.Context, c.cancel = context.WithCancel(t.Context())
		c.left.Store(checks)
		err := work(c)
		c.cancel()
		if err != nil && !errors.Is(err, context.Canceled) || errors.As(err, new(storage.Error)) || err == nil && checks == 0 {
			t.Fatalf("cancelled after %d checks: got %v", checks, err)
		}
		if check != nil {
			check(err == nil)
		}
		if c.left.Load() >= 0 {
			return
		}
	}
}

// storedEvents opens the projection without catching up or rebuilding, and counts its events.
func storedEvents(t *testing.T, p *Projection) int {
	t.Helper()
	o, err := p.open(t.Context(), generation(p.Generation()), storage.Reading)
	must(t, err)
	defer o.close()
	return o.meta.Events
}

func TestACancelledReadGivesAnErrorOrTheWholeAnswer(t *testing.T) {
	for seed := range 5 {
		p := newProjection(t, t.TempDir())
		land(t, p, slices.Concat(rapid.Custom(func(t *rapid.T) [][]*model.Event { return randomHistory(t, wild, true) }).Example(seed)...)...)
		var got string
		read := func(ctx context.Context) error {
			return p.Read(ctx, func(r *Reader) error {
				got = fmt.Sprint(derived(r), onElements(r.AsOf(firstDay.AddDate(0, 0, 5))), r.Search(phrase("use redis"), nil, 3).Total)
				return nil
			})
		}
		must(t, read(t.Context()))
		want := got
		cancelEverywhere(t, read, func(succeeded bool) {
			if succeeded {
				same(t, "the answer", got, want)
			}
		})
		cancelEverywhere(t, p.Check, nil)
	}
}

func TestLongReadsStopSoonAfterTheContextEnds(t *testing.T) {
	const events, soon = 2000, 600
	p := loaded(t, chain("word ", events))
	for name, read := range map[string]func(r *Reader, visit func()){
		"a scan": func(r *Reader, visit func()) {
			for range r.Touches(testNames[0].ID()) {
				visit()
			}
		},
		"a value's history": func(r *Reader, visit func()) {
			for range r.RawWrites([]model.ElementID{testNames[0].ID()}, model.ValueKey{Key: "n"}) {
				visit()
			}
		},
		"runs": func(r *Reader, visit func()) {
			for range Runs(r, make([]int, events), Light, func(*Reader, *int) int { visit(); return 0 }) { //nolint:revive // the work is the test
			}
		},
		"scoring": func(r *Reader, visit func()) {
			scorer := search.Scorer{Selection: r.selectBy(&model.Query{}), Terms: r.index().LookUp(&model.Query{Text: "word"})}
			scorer.NewerFirst = func(model.Serial, model.Serial) int { visit(); return 0 }
			visit()
			scorer.Best(events, 1)
		},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		var visits atomic.Int64
		err := p.Read(ctx, func(r *Reader) error {
			read(r, func() { cancel(); visits.Add(1) })
			return nil
		})
		cancel()
		if !errors.Is(err, context.Canceled) || visits.Load() > soon {
			t.Errorf("%s: got %v after %d items", name, err, visits.Load())
		}
	}
}

func TestACancelledCatchUpIsAllOrNothing(t *testing.T) {
	for _, bulkBytes := range []int64{0, 1 << 20} { // through either sink
		events := chain("word", 300)
		p := loaded(t, events[:2])
		p.bulkBytes = bulkBytes
		have, arrived := 2, 2
		cancelEverywhere(t, func(ctx context.Context) error {
			if have == arrived {
				land(t, p, events[arrived:arrived+2]...)
				arrived += 2
			}
			return p.Read(ctx, func(*Reader) error { return nil })
		}, func(succeeded bool) {
			now := storedEvents(t, p)
			if now != arrived && (succeeded || now != have) {
				t.Fatalf("the projection has %d events, after %d, with %d in the log", now, have, arrived)
			}
			have = now
		})
		matches(t, p, events[:arrived])
		must(t, p.Check(t.Context()))
	}
}

func TestACancelledRebuildKeepsTheOldProjection(t *testing.T) {
	events := chain("word", 5)
	p := loaded(t, events)
	p.bulkBytes = 0
	cancelEverywhere(t, p.Rebuild, func(bool) { same(t, "events", storedEvents(t, p), len(events)) })
	matches(t, p, events)
}

func TestAnAppendIsCancelledOnlyBeforeItsLinesAreInTheLog(t *testing.T) {
	p := newProjection(t, t.TempDir())
	_, err := appendSome(t.Context(), p, 1)
	must(t, err)
	want := 1
	cancelEverywhere(t, func(ctx context.Context) error {
		_, err := appendSome(ctx, p, 1)
		return err
	}, func(succeeded bool) {
		if succeeded {
			want++
		}
		same(t, "events in the projection", storedEvents(t, p), want)
		must(t, p.Read(t.Context(), func(r *Reader) error {
			same(t, "events in the log", r.Counts().Events, want)
			return nil
		}))
	})
}
