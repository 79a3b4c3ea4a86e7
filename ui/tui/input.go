package tui

import (
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"precedent/ui/tui/keys"
	"precedent/ui/tui/view"
)

// input is the keys, pastes and clicks that have not been applied yet. Each waits for the reads
// and writes that it depends on, so that typing ahead does what typing slowly would.
type input struct {
	queue []tea.Msg
	// hold says which keys must wait, because the view in front is still missing some data.
	hold view.Hold
	// last is the action before, and lastOn the view that it went to.
	last   keys.Action
	lastOn view.View
	// gathering lets the rest of a burst of text come in, after the start of it has been applied.
	gathering bool
	closed    bool
}

// abortPatience is how long ctrl+c waits for the keys before it, which may be stuck behind the store or the network.
const abortPatience = time.Second

// keepOpen is how long the graph stays open after a key. It is short because no process can remove a file of it meanwhile.
const keepOpen = 2 * time.Second

func (f *frame) enqueue(msg tea.Msg) {
	f.env.Graph.KeepFor(keepOpen)
	if key, ok := msg.(tea.KeyPressMsg); ok {
		msg = usualKey(key)
	}
	action := f.actionOf(msg)
	if action == keys.Abort {
		f.After(abortPatience, f.quit)
	}
	if !f.interruptWaiting(msg, action) {
		f.input.queue = append(f.input.queue, msg)
	}
}

// applyNext applies the first of the queue, and reports false if there is none or it must wait.
func (f *frame) applyNext() bool {
	in := &f.input
	if len(in.queue) == 0 || in.closed || in.gathering || f.env.Writing() || f.terminal.width == 0 {
		return false
	}
	if key, ok := in.queue[0].(tea.KeyPressMsg); ok {
		_, typing := f.front().(view.Typist)
		if second, ok := f.terminal.afterEscape(key, typing); ok {
			in.queue = slices.Replace(in.queue, 0, 1, tea.Msg(tea.KeyPressMsg{Code: tea.KeyEscape}), tea.Msg(second))
		}
	}
	msg := in.queue[0]
	action := f.actionOf(msg)
	repeats := in.lastOn == f.front() && action.Continues(in.last)
	if action.NeedsData() && (in.hold <= view.HoldAll || in.hold == view.HoldOthers && !repeats) {
		return false
	}
	if slow, ok := f.front().(view.SlowTypist); ok && slow.TypesSlowly() && typed(msg) != "" {
		msg = f.takeBurst()
	} else {
		in.queue = in.queue[1:]
	}
	f.apply(msg, action)
	return true
}

// typed is the text of a key that does nothing else in a text field.
func typed(msg tea.Msg) string {
	key, _ := msg.(tea.KeyPressMsg)
	return key.Text
}

// burstTime is how long typed text is collected before it is applied: one frame. A terminal that does not mark
// pastes sends them as a burst of keys.
const burstTime = 8 * time.Millisecond

// takeBurst takes all the text at the start of the queue as one paste, and lets more gather.
func (f *frame) takeBurst() tea.PasteMsg {
	in := &f.input
	var burst strings.Builder
	for ; len(in.queue) > 0 && typed(in.queue[0]) != ""; in.queue = in.queue[1:] {
		burst.WriteString(typed(in.queue[0]))
	}
	in.gathering = true
	f.env.Command(func() tea.Msg {
		f.wait(f.env.Ctx, burstTime)
		return view.Reply(func() { in.gathering = false })
	})
	return tea.PasteMsg{Content: burst.String()}
}

// actionOf is what a message would do in the view in front. A paste is only ever text.
func (f *frame) actionOf(msg tea.Msg) keys.Action {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		if action, ok := keys.Find(f.bindings(), msg.String()); ok {
			return action
		}
	case tea.MouseWheelMsg:
		switch msg.Button {
		case tea.MouseWheelUp:
			return keys.Up
		case tea.MouseWheelDown:
			return keys.Down
		}
		return keys.None
	case tea.MouseClickMsg:
		return keys.Point
	case chosenAction:
		return keys.Action(msg)
	}
	if _, ok := f.front().(view.Typist); ok {
		return keys.Type
	}
	return keys.None
}

func (f *frame) apply(msg tea.Msg, action keys.Action) {
	f.input.last, f.input.lastOn, f.message = action, f.front(), message{}
	if f.cover() != nil && !slices.Contains([]keys.Action{keys.Quit, keys.Abort, keys.Suspend}, action) {
		return // the views are covered, so a key must not act on them
	}
	if f.syncer != nil {
		f.syncer.Wake()
	}
	switch msg := msg.(type) {
	case tea.MouseWheelMsg:
		if action.Moves() {
			f.screen.Wheel(msg.X, msg.Y, view.Step(action, 0, 0))
		}
		return
	case tea.MouseClickMsg:
		if msg.Button != tea.MouseLeft || !f.screen.Click(msg.X, msg.Y) {
			return
		}
		action = keys.Open
	}
	if action == keys.Type {
		f.front().(view.Typist).Type(msg)
	} else if action != keys.None && f.offers(action) {
		f.do(action)
	}
}
