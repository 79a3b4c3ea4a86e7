package view

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"precedent/ui/draw"
	"precedent/ui/tui/keys"
)

// FilterBar is a text field at the foot of a view. That view stays in sight, and follows each key that is typed.
type FilterBar struct {
	env           *Env
	title, before string
	input         *Input
	set           func(string)
}

// Filter opens a FilterBar with the present text suggested. It calls set after each change, and with the present
// text again if the user goes back.
func (e *Env) Filter(title, placeholder, present string, set func(string)) {
	bar := &FilterBar{env: e, title: title, before: present, input: NewInput(placeholder), set: set}
	bar.input.Suggest(present)
	e.Push(bar)
}

// Floats implements Dialog.
func (*FilterBar) Floats() {}

// Scopes implements View.
func (*FilterBar) Scopes() []keys.Scope { return []keys.Scope{keys.Prompt, keys.Typing} }

// Offers implements View.
func (*FilterBar) Offers(keys.Action) bool { return true }

// Load implements View.
func (*FilterBar) Load() {}

func (b *FilterBar) text() string { return strings.TrimSpace(b.input.Value()) }

// Type implements Typist.
func (b *FilterBar) Type(msg tea.Msg) {
	before := b.text()
	if b.input.Type(msg); b.text() != before {
		b.set(b.text())
	}
}

// Back implements Nested.
func (b *FilterBar) Back() {
	if b.text() != b.before {
		b.set(b.before)
	}
}

// Do implements View.
func (b *FilterBar) Do(keys.Action) { b.env.Close(b) }

// Draw implements View.
func (b *FilterBar) Draw(c draw.Canvas) {
	row, label := c.Row(c.Height()-1), (draw.Accent | draw.Badge | draw.Bold).Text(" "+b.title+" ").Join(draw.Space(1))
	row.Clear()
	row.Put(0, 0, label)
	b.input.Draw(row.Sub(label.Width(), 0, row.Width()-label.Width(), 1), true)
}

// FilterWords are the words that were typed into a filter, in lower case.
type FilterWords []string

// NewFilter splits typed text into words.
func NewFilter(typed string) FilterWords { return strings.Fields(strings.ToLower(typed)) }

// Matches reports whether a text holds every word, in any case.
func (f FilterWords) Matches(text string) bool { return f.MatchesLower(strings.ToLower(text)) }

// MatchesLower is Matches for a text that is already in lower case.
func (f FilterWords) MatchesLower(text string) bool {
	for _, word := range f {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}
