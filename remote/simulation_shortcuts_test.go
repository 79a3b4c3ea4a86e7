package remote_test

import (
	"context"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"precedent/remote"
	"precedent/remote/pack"
	. "precedent/remote/remotetest" //nolint:revive,staticcheck // the vocabulary of these tests
)

var (
	// tinyPacks makes all three kinds of pack out of a few segments.
	tinyPacks = pack.Limits{Own: 1, Others: 1, Newer: pack.Size{Segments: 2, Bytes: 1 << 20}, Full: pack.Size{Segments: 3, Bytes: 1 << 20}}
	// noPacks writes none, and reads none from a bucket that is small enough to list whole.
	noPacks = pack.Limits{Own: math.MaxInt, Others: math.MaxInt}
)

// shortcuts adds packs and polls to a story. It has its own random numbers, so that a seed gives the same
// story without them as it always does.
type shortcuts struct {
	*rand.Rand
	now time.Time
}

// billedProcess adds the faults of the request that reads the bulletin.
type billedProcess struct{ *process }

func (p billedProcess) GetIfChanged(ctx context.Context, key, tag string) (io.ReadCloser, string, error) {
	if ok, _ := p.step(); !ok {
		return nil, "", errFault
	}
	return p.bucket.(remote.BilledBucket).GetIfChanged(ctx, key, tag)
}

// startSync starts a sync, a poll, or a sync that packing follows.
func (w *world) startSync(i int) {
	ctx := w.t.Context()
	switch s := w.shortcuts; {
	case s == nil || s.IntN(4) == 0:
		w.start(i, "syncs", func(r remote.Replica) { r.Sync(ctx) })
	case s.IntN(3) == 0:
		s.now = s.now.Add(time.Duration(s.IntN(20)) * time.Second)
		now := s.now
		w.start(i, "polls", func(r remote.Replica) { r.Poll(ctx, now) })
	default:
		w.start(i, "syncs and packs", func(r remote.Replica) {
			r.Sync(ctx)
			_ = r.Pack(ctx, math.MaxInt)
		})
	}
}

// disturbShortcuts may damage a pack or the bulletin, in any climate, or have a new member join.
func (w *world) disturbShortcuts() {
	s := w.shortcuts
	if s == nil {
		return
	}
	keys := append(w.bucket.Keys("packs/"), w.bucket.Keys("bulletin")...)
	switch roll := s.IntN(100); {
	case roll < 4 && len(keys) > 0:
		key, other, kind := keys[s.IntN(len(keys))], keys[s.IntN(len(keys))], s.IntN(3)
		content := w.bucket.content(key)
		w.tell("%s rots (%d)", key, kind)
		w.bucket.Set(key, [][]byte{nil, content[:len(content)*3/4], w.bucket.content(other)}[kind])
	case roll < 10 && len(keys) > 1 && len(w.machines) < 7:
		w.tell("%d joins", len(w.machines))
		w.machines = append(w.machines, &machine{Machine: w.connected(NewMachine(w.t, nil))})
		w.startSync(len(w.machines) - 1)
	}
}

// checkShortcuts follows the healing. Whatever packs and bulletin the story has left, a member who reads only
// segments must get the same log, and polls alone must bring the next decision to everyone.
func (w *world) checkShortcuts(clone Machine) {
	plain := w.connected(NewMachine(w.t, nil))
	plain.PackLimits = noPacks
	if plain.Push(); !maps.Equal(plain.Log(), clone.Log()) {
		w.t.Errorf("the segments hold %s, and a clone that may use packs %s", plain.Titles(), clone.Titles())
	}
	clone.Push("announced")
	for i, m := range w.machines {
		if report := m.Poll(w.t.Context(), w.shortcuts.now); !slices.Contains(m.Titles(), "announced") {
			w.t.Errorf("a poll did not bring the news to %d: %+v", i, report)
		}
	}
}
