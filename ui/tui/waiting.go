package tui

import (
	"cmp"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

// waitPatience is how long the store may take to answer before the user is told. A large pull or
// a rebuild, here or in another process, keeps it for seconds.
const waitPatience = 500 * time.Millisecond

// waiting is the oldest read or write that the store has not answered, and whether that has taken long.
type waiting struct {
	on   view.Ticket
	long bool
}

func (f *frame) timeWaiting() {
	oldest := f.env.Oldest()
	if oldest == f.waiting.on {
		return
	}
	if f.waiting = (waiting{on: oldest}); oldest != (view.Ticket{}) {
		f.After(waitPatience, func() { f.waiting.long = f.waiting.long || f.waiting.on == oldest })
	}
}

// interruptWaiting lets a key take effect at once while earlier keys are waiting, and reports whether it did. Escape
// cancels what is waiting. A key that needs no data, such as one that changes the tab, replaces the waiting keys.
// That happens only once the screen says that it is waiting, because the user is then reacting to that screen and
// not typing ahead.
func (f *frame) interruptWaiting(msg tea.Msg, action keys.Action) bool {
	in := &f.input
	key, _ := msg.(tea.KeyPressMsg)
	escape := key.String() == keys.For(keys.Back)
	switch {
	case in.gathering: // what is queued is not waiting for the store
		return false
	case escape && f.env.GiveUp(), escape && f.waiting.long && len(in.queue) > 0:
		in.queue = nil
	case f.waiting.long && !in.closed && f.mayRunBeforeQueue(action):
		in.queue = nil
		f.apply(msg, action)
	default:
		return false
	}
	return true
}

// mayRunBeforeQueue reports whether an action may run before the queued keys. It may if it needs nothing from the store
// and the queued keys only move around. Any other queued key might open a text field, where this key would be a
// letter.
func (f *frame) mayRunBeforeQueue(action keys.Action) bool {
	if action == keys.Abort {
		return true
	}
	if !f.browsing() || slices.ContainsFunc(f.input.queue, func(msg tea.Msg) bool { return !f.actionOf(msg).Looks() }) {
		return false
	}
	if f.env.Writing() {
		return action == keys.Quit
	}
	return !action.NeedsData() || (action.Looks() || action == keys.New) && f.input.hold != view.HoldBlank
}

// waitingLine takes the place of the status line.
func (f *frame) waitingLine() draw.Line {
	line := (draw.Warn | draw.Bold).Text("⟳ " + cmp.Or(f.waiting.on.Doing, "waiting for the store, which is busy"))
	if f.env.Progress.Stage != "" {
		line = draw.Accent.Text("⟳ ").Join(present.Progress(f.env.Progress, 12))
	}
	if n := len(f.input.queue); n > 0 {
		verb := " wait"
		if n == 1 {
			verb = " waits"
		}
		return draw.Dotted(line, draw.Plain.Text(text.Count(n, "key")+verb), hint(keys.For(keys.Back), "drops"))
	}
	return line
}
