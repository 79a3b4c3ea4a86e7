package tui

import (
	"cmp"
	"slices"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"precedent/ui/tui/keys"
	"precedent/ui/tui/view"
)

// input is the keys, pastes and clicks that have not been applied yet. Each waits for the reads
// and writes that it depends on, so that typing ahead does what typing slowly would.
type input struct {
	queue []tea.Msg
	// last is the action before, and lastOn the view that it went to.
	last   keys.Action
	lastOn view.View
	closed bool
}

// abortPatience is how long ctrl+c waits for the keys before it, which may be stuck behind the store or the network.
const abortPatience = time.Second

func (f *frame) enqueue(msg tea.Msg) {
	if key, ok := msg.(tea.KeyPressMsg); ok {
		// Enter arrives as a line feed if it was typed before the terminal was in raw mode.
		if key.String() == "ctrl+j" {
			msg = tea.KeyPressMsg{Code: tea.KeyEnter}
		}
		if action, _ := keys.Find(keys.In(keys.Always), key.String()); action == keys.Abort {
			f.After(abortPatience, f.quit)
		}
	}
	f.input.queue = append(f.input.queue, msg)
}

// applyNext applies the first of the queue, and reports false if there is none or it must wait.
func (f *frame) applyNext(hold view.Hold) bool {
	in := &f.input
	if len(in.queue) == 0 || in.closed || f.env.Writing() || f.terminal.width == 0 {
		return false
	}
	f.splitEscape()
	msg := in.queue[0]
	action := f.actionOf(msg)
	repeats := action == in.last && in.lastOn == f.front() && (action == keys.Type || action.Moves())
	if action.NeedsData() && (hold == view.HoldAll || hold == view.HoldOthers && !repeats) {
		return false
	}
	in.queue, in.last, in.lastOn = in.queue[1:], action, f.front()
	if f.message = (message{}); f.tooSmall() && !slices.Contains([]keys.Action{keys.Quit, keys.Abort, keys.Suspend}, action) {
		return true // nothing is done that cannot be seen
	}
	if f.syncer != nil {
		f.syncer.Wake()
	}
	f.apply(msg, action)
	return true
}

// splitEscape undoes a misreading: escape with a key hard on its heels looks like that key with alt.
// Only a text field has a use for alt, to move and delete by words.
func (f *frame) splitEscape() {
	key, ok := f.input.queue[0].(tea.KeyPressMsg)
	if !ok || !key.Mod.Contains(tea.ModAlt) {
		return
	}
	byWords := []string{"alt+b", "alt+f", "alt+d", "alt+backspace", "alt+delete", "alt+left", "alt+right"}
	if _, typing := f.front().(view.Typist); typing && slices.Contains(byWords, key.String()) {
		return
	}
	switch key.Mod &^= tea.ModAlt; {
	case !unicode.IsPrint(key.Code):
	case key.Mod == 0:
		key.Text = string(key.Code)
	case key.Mod == tea.ModShift:
		key.Text = string(cmp.Or(key.ShiftedCode, unicode.ToUpper(key.Code)))
	}
	f.input.queue = slices.Replace(f.input.queue, 0, 1, tea.Msg(tea.KeyPressMsg{Code: tea.KeyEscape}), tea.Msg(key))
}

// actionOf is what a message would do in the view in front. A paste is only ever text.
func (f *frame) actionOf(msg tea.Msg) keys.Action {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		if action, ok := keys.Find(f.bindings(), msg.String()); ok {
			return action
		}
	case tea.MouseWheelMsg:
		return map[tea.MouseButton]keys.Action{tea.MouseWheelUp: keys.Up, tea.MouseWheelDown: keys.Down}[msg.Button]
	case tea.MouseClickMsg:
		return keys.None
	}
	if _, ok := f.front().(view.Typist); ok {
		return keys.Type
	}
	return keys.None
}

func (f *frame) apply(msg tea.Msg, action keys.Action) {
	switch msg := msg.(type) {
	case tea.MouseWheelMsg:
		f.screen.Wheel(msg.X, msg.Y, map[keys.Action]int{keys.Up: -1, keys.Down: 1}[action])
		return
	case tea.MouseClickMsg:
		if msg.Button == tea.MouseLeft && f.screen.Click(msg.X, msg.Y) {
			action = keys.Open
		}
	}
	if action == keys.Type {
		f.front().(view.Typist).Type(msg)
	} else if action != keys.None && f.offers(action) {
		f.do(action)
	}
}
