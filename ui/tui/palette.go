package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"precedent/ui/tui/keys"
	"precedent/ui/tui/view"
)

// chosenAction is an action from the palette. It goes through the queue of input, so that it waits for the same
// reads as its key would.
type chosenAction keys.Action

// openPalette lists the actions that work now, but for those that only move a cursor.
func (f *frame) openPalette() {
	var options []view.Option
	listed := map[keys.Action]bool{keys.Palette: true}
	for _, b := range f.working() {
		if listed[b.Action] || b.Action.Moves() {
			continue
		}
		listed[b.Action] = true
		options = append(options, view.Option{Label: b.Help, Key: b.Key(), Alias: b.Footer, Choose: func() {
			f.input.queue = slices.Insert(f.input.queue, 0, tea.Msg(chosenAction(b.Action)))
		}})
	}
	f.env.Pick("actions", options)
}
