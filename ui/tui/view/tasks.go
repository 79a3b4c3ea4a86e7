package view

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"precedent/app"
)

// Reply is the message that background work sends when it ends. The frame calls it inside Update.
type Reply func()

// Ticket stands for one read or write that has been asked for. The zero Ticket stands for none.
type Ticket struct {
	number int
	// Doing says what the work is. It is empty for work on the store.
	Doing string
}

// Tasks collects the background work that views start, and knows what input is waiting for.
type Tasks struct {
	// Ctx ends when the program does.
	Ctx context.Context
	// Graph serves the queries from one open graph while the user is pressing keys.
	Graph app.Keeper

	lentUntil atomic.Int64 // Unix milliseconds
	cmds      []tea.Cmd
	// generation counts changes to the store. Keys wait for data older than required.
	generation, required int
	hold                 Hold
	writes               int
	lastTicket           int
	unanswered           []Ticket
	reads                []*runningRead
	giveUp               context.CancelFunc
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
func (t *Tasks) Changed() {
	t.generation++
	t.Graph.Drop()
}

// RequireFresh makes keys wait for queries that have not yet caught up with the changes so far.
func (t *Tasks) RequireFresh() { t.required = t.generation }

// Holding runs a view's Load, and returns the strongest Hold among the reads that have not been answered yet.
func (t *Tasks) Holding(load func()) Hold {
	t.hold = HoldNone
	load()
	return t.hold
}

// Writing reports whether a write is under way. All keys wait for one.
func (t *Tasks) Writing() bool { return t.writes > 0 }

// Oldest is the read or write that has gone unanswered for longest.
func (t *Tasks) Oldest() Ticket {
	if len(t.unanswered) == 0 {
		return Ticket{}
	}
	return t.unanswered[0]
}

// Pause waits for the work that is running, closes the graph, and lets no work start until Resume. It is not for Update.
func (t *Tasks) Pause() {
	t.running.Lock()
	t.Graph.Stop()
}

// Resume ends a Pause.
func (t *Tasks) Resume() { t.running.Unlock() }

// Run does work in the background, and then calls done inside Update.
// The work must not touch a view: give it copies.
func Run[T any](t *Tasks, work func() (T, error), done func(T, error)) {
	t.Command(func() (reply tea.Msg) {
		t.running.RLock()
		defer t.running.RUnlock()
		defer func() { // Bubble Tea would report a panic from here only after letting the program exit
			if cause := recover(); cause != nil {
				report := fmt.Sprintf("%v\n\n%s", cause, debug.Stack())
				reply = Reply(func() { panic(report) })
			}
		}()
		value, err := work()
		return Reply(func() { done(value, err) })
	})
}

// ask is like Run, for work that the user is waiting for.
func ask[T any](t *Tasks, doing string, work func() (T, error), done func(T, error)) {
	t.lastTicket++
	ticket := Ticket{t.lastTicket, doing}
	t.unanswered = append(t.unanswered, ticket)
	Run(t, work, func(value T, err error) {
		t.unanswered = slices.DeleteFunc(t.unanswered, func(other Ticket) bool { return other == ticket })
		done(value, err)
	})
}

// Write is like Run, for work on the store whose result decides what the next key does. Quitting does not cancel
// it, since the user has confirmed it.
func Write[T any](t *Tasks, work func(context.Context) (T, error), done func(T, error)) {
	t.writes++
	ask(t, "", func() (T, error) { return work(context.WithoutCancel(t.Ctx)) }, func(value T, err error) {
		t.writes--
		t.Graph.Drop()
		done(value, err)
	})
}

// Connect is like Write, for work on the network. GiveUp cancels it.
func Connect[T any](ctx context.Context, t *Tasks, work func(context.Context) (T, error), done func(T, error)) {
	t.writes++
	ctx, t.giveUp = context.WithCancel(ctx)
	Run(t, func() (T, error) { return work(ctx) }, func(value T, err error) {
		if err != nil && ctx.Err() != nil {
			err = ErrGivenUp
		}
		t.GiveUp()
		t.writes, t.giveUp = t.writes-1, nil
		done(value, err)
	})
}

// ErrGivenUp is the error of a Connect that the user cancelled.
var ErrGivenUp = errors.New("stopped before the remote answered")

// GiveUp cuts a Connect short, and reports whether there was one.
func (t *Tasks) GiveUp() bool {
	if t.giveUp != nil {
		t.giveUp()
	}
	return t.giveUp != nil
}

// Await makes all keys wait until Bubble Tea has carried out a command. Without it, commands run in any order.
func (t *Tasks) Await(cmd tea.Cmd, done func()) {
	t.writes++
	t.Command(tea.Sequence(cmd, func() tea.Msg {
		return Reply(func() {
			t.writes--
			done()
		})
	}))
}

// Exec is like Await, for a program that takes over the terminal.
func (t *Tasks) Exec(program tea.ExecCommand, done func(error)) {
	t.writes++
	t.lentUntil.Store(math.MaxInt64)
	t.Command(tea.Exec(program, func(err error) tea.Msg {
		t.lentUntil.Store(time.Now().Add(time.Second).UnixMilli())
		return Reply(func() {
			t.writes--
			done(err)
		})
	}))
}

// TerminalLent reports whether the program of an Exec has the terminal, so that an interrupt is meant for it. It
// stays true for a moment after that program ends, because the signal may reach this process later. It is safe to
// call from any goroutine.
func (t *Tasks) TerminalLent() bool { return time.Now().UnixMilli() < t.lentUntil.Load() }
