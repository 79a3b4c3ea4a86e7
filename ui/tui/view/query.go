package view

import (
	"context"
	"slices"
)

// Hold says which keys must wait for a read, so that keys typed ahead do what they would if typed slowly.
type Hold int

// The holds, strongest first.
const (
	// HoldBlank is like HoldAll, for a read that has nothing to show yet.
	HoldBlank Hold = iota - 1
	// HoldAll makes every key wait, because the next key acts on the result. It is the zero Hold.
	HoldAll
	// HoldOthers is for a read that follows the cursor or the typing. Further moves or letters go ahead, and other
	// keys wait.
	HoldOthers
	// HoldNone makes no key wait. It is for a result that is only displayed.
	HoldNone
)

// Query is one read that a view keeps current. At most one fetch runs at a time, so a
// repeating key costs no more reads than the store can answer.
type Query[K comparable, T any] struct {
	Hold Hold
	// Value and Err are the last answer. They stay while the next is fetched, so nothing flickers.
	Value T
	Err   error
	// Detached, if set, marks a read that does not follow the log: only Refresh repeats it. The text says what the
	// read does, for a user who has to wait for it.
	Detached string
	// Arrived, if set, is called after each answer.
	Arrived func()

	wanted, key K
	generation  int
	loaded      bool
	// refreshes takes the place of the log's generation for a Detached read.
	refreshes int
	// running is the fetch that is under way, or nil.
	running *runningRead
}

// runningRead is a fetch that is under way.
type runningRead struct {
	cancel context.CancelFunc
	// wanted says that a view has asked for its answer since the last CancelUnwanted.
	wanted bool
}

// CancelUnwanted cancels the reads that no view has asked for since the last call, such as those of a page that was left.
func (t *Tasks) CancelUnwanted() {
	for _, r := range t.reads {
		if !r.wanted {
			r.cancel()
		}
		r.wanted = false
	}
}

// maxReads bounds the reads that wait for a busy store. A view that still wants another asks again at each Load.
const maxReads = 16

// Want asks for the answer for a key, and fetches it unless it is here and current.
// A fetch for another key is cancelled.
func (q *Query[K, T]) Want(t *Tasks, key K, fetch func(context.Context) (T, error)) {
	if q.running != nil && key == q.wanted {
		q.running.wanted = true
	} else if q.running != nil {
		q.running.cancel()
	}
	q.wanted = key
	generation, required := t.generation, t.required
	if q.Detached != "" {
		generation, required = q.refreshes, 0
	}
	if !q.loaded && q.Hold == HoldAll {
		t.hold = HoldBlank
	} else if !q.Ready() || q.generation < required {
		t.hold = min(t.hold, q.Hold)
	}
	if q.running != nil || q.Ready() && q.generation == generation || len(t.unanswered) >= maxReads {
		return
	}
	ctx, cancel := context.WithCancel(t.Graph.Use(t.Ctx))
	q.running = &runningRead{cancel: cancel, wanted: true}
	t.reads = append(t.reads, q.running)
	work, done := func() (T, error) { return fetch(ctx) }, func(value T, err error) {
		defer cancel()
		t.reads = slices.DeleteFunc(t.reads, func(r *runningRead) bool { return r == q.running })
		if q.running = nil; ctx.Err() != nil {
			return
		}
		q.Value, q.Err, q.key, q.generation, q.loaded = value, err, key, generation, true
		if q.Arrived != nil {
			q.Arrived()
		}
	}
	if q.Detached != "" && q.Ready() { // nobody waits for a refresh
		Run(t, work, done)
	} else {
		ask(t, q.Detached, work, done)
	}
}

// Refresh has a Detached read made again when it is next wanted. No key waits for that.
func (q *Query[K, T]) Refresh() {
	if q.running == nil {
		q.refreshes++
	}
}

// Ready reports whether the answer is for the key last wanted.
func (q *Query[K, T]) Ready() bool { return q.loaded && q.key == q.wanted }

// OK reports whether there is a value to show, if only the one before.
func (q *Query[K, T]) OK() bool { return q.loaded && q.Err == nil }

// Once is the key of a query that has no parameters.
type Once struct{}
