package view

import (
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"precedent/ui/draw"
)

// Input is a text field of one line.
type Input struct {
	// Placeholder is shown while the field is empty.
	Placeholder string
	field       textinput.Model
	suggested   bool
}

// NewInput returns an empty field.
func NewInput(placeholder string) *Input {
	field := textinput.New()
	field.KeyMap.Paste.SetEnabled(false) // the terminal pastes
	field.SetVirtualCursor(false)
	field.Focus()
	return &Input{Placeholder: placeholder, field: field}
}

// InputWith returns a field that holds a text to edit.
func InputWith(value string) *Input {
	in := NewInput("")
	in.Set(value)
	return in
}

// Value is the text.
func (in *Input) Value() string { return in.field.Value() }

// Set replaces the text, and puts the caret at its end.
func (in *Input) Set(value string) {
	in.suggested = false
	in.field.SetValue(value)
	in.field.CursorEnd()
}

// Suggest fills the field with selected text: typing replaces it, and moving the caret keeps it.
func (in *Input) Suggest(value string) {
	in.Set(value)
	in.suggested = value != ""
}

// Suggested reports whether the text is still the suggestion.
func (in *Input) Suggested() bool { return in.suggested }

// Type applies a key or a paste.
func (in *Input) Type(msg tea.Msg) {
	replaces := true
	switch m := msg.(type) {
	case tea.PasteMsg:
		msg = tea.PasteMsg{Content: strings.Trim(strings.ReplaceAll(m.Content, "\r\n", "\n"), "\r\n")}
	case tea.KeyPressMsg:
		replaces = m.Text != "" || m.Code == tea.KeyBackspace
	}
	if in.suggested && replaces {
		in.Set("")
	}
	in.suggested = false
	in.field, _ = in.field.Update(msg)
}

// Draw shows the field on the first row of the canvas, scrolled so that the caret is in sight.
func (in *Input) Draw(c draw.Canvas, focused bool) {
	value, style := []rune(in.Value()), draw.Plain
	if len(value) == 0 {
		c.Put(0, 0, (draw.Dim | draw.Italic).Text(in.Placeholder))
	}
	if !focused {
		c.Put(0, 0, style.Text(string(value)))
		return
	}
	caret := in.field.Position()
	start := max(0, caret-c.Width())
	before := func() draw.Line { return style.Text(string(value[start:caret])) }
	for start < caret && before().Width() >= c.Width()-1 {
		start++
	}
	if in.suggested {
		style = draw.Selected | draw.Underline
	}
	c.Put(0, 0, style.Text(string(value[start:])))
	c.Caret(before(), 0)
}
