package view

import (
	"sync"

	tea "charm.land/bubbletea/v2"
)

// Reply is the one message in which background work ends. The frame calls it inside Update.
type Reply func()

// Hold says which keys must wait for a read, so that keys typed ahead do what they would if typed slowly.
type Hold int

// The holds, strongest first.
const (
	// HoldAll is for what the next key acts on.
	HoldAll Hold = iota
	// HoldOthers is for what follows the cursor or the typing. More of the same goes ahead.
	HoldOthers
	// HoldNone is for what is only looked at.
	HoldNone
)

// Tasks collects the background work that views start, and knows what input is waiting for.
type Tasks struct {
	cmds []tea.Cmd
	// generation counts changes to the store. Keys wait for data older than required.
	generation, required int
	hold                 Hold
	writes               int
	running              sync.RWMutex
}

// Command queues a Bubble Tea command.
func (t *Tasks) Command(cmd tea.Cmd) { t.cmds = append(t.cmds, cmd) }

// Commands hands over what has been queued.
func (t *Tasks) Commands() tea.Cmd {
	cmds := t.cmds
	t.cmds = nil
	return tea.Batch(cmds...)
}

// Changed makes every query read again. Views show what they have meanwhile.
func (t *Tasks) Changed() { t.generation++ }

// RequireFresh makes keys wait for queries that have not yet caught up with the changes so far.
func (t *Tasks) RequireFresh() { t.required = t.generation }

// Holding runs a view's Load, and returns the strongest hold of the reads that it lacks.
func (t *Tasks) Holding(load func()) Hold {
	t.hold = HoldNone
	load()
	return t.hold
}

// Writing reports whether a write is under way. All keys wait for one.
func (t *Tasks) Writing() bool { return t.writes > 0 }

// Stop waits for the work that is running, and lets no more start.
func (t *Tasks) Stop() { t.running.Lock() }

// Run does work in the background, and then calls done inside Update.
// The work must not touch a view: give it copies.
func Run[T any](t *Tasks, work func() (T, error), done func(T, error)) {
	t.Command(func() tea.Msg {
		t.running.RLock()
		defer t.running.RUnlock()
		value, err := work()
		return Reply(func() { done(value, err) })
	})
}

// Write is Run for work whose result decides what the next key does.
func Write[T any](t *Tasks, work func() (T, error), done func(T, error)) {
	t.writes++
	Run(t, work, func(value T, err error) {
		t.writes--
		done(value, err)
	})
}

// Exec is Write for a program that takes over the terminal.
func (t *Tasks) Exec(program tea.ExecCommand, done func(error)) {
	t.writes++
	t.Command(tea.Exec(program, func(err error) tea.Msg {
		return Reply(func() {
			t.writes--
			done(err)
		})
	}))
}

// Query is one read that a view keeps current. At most one fetch runs at a time, so a
// repeating key costs no more reads than the store can answer.
type Query[K comparable, T any] struct {
	Hold Hold
	// Value and Err are the last answer. They stay while the next is fetched, so nothing flickers.
	Value T
	Err   error
	// Arrived, if set, is called after each answer.
	Arrived func()

	wanted, key      K
	generation       int
	loaded, fetching bool
}

// Want asks for the answer for a key, and fetches it unless it is here and current.
func (q *Query[K, T]) Want(t *Tasks, key K, fetch func() (T, error)) {
	q.wanted = key
	if !q.Ready() || q.generation < t.required {
		t.hold = min(t.hold, q.Hold)
	}
	if q.fetching || q.Ready() && q.generation == t.generation {
		return
	}
	q.fetching = true
	generation := t.generation
	Run(t, fetch, func(value T, err error) {
		if q.fetching = false; key != q.wanted {
			return
		}
		q.Value, q.Err, q.key, q.generation, q.loaded = value, err, key, generation, true
		if q.Arrived != nil {
			q.Arrived()
		}
	})
}

// Ready reports whether the answer is for the key last wanted.
func (q *Query[K, T]) Ready() bool { return q.loaded && q.key == q.wanted }

// OK reports whether there is a value to show, if only the one before.
func (q *Query[K, T]) OK() bool { return q.loaded && q.Err == nil }

// Once is the key of a query that has no parameters.
type Once struct{}
