package view

import (
	tea "charm.land/bubbletea/v2"

	"precedent/ui/draw"
	"precedent/ui/tui/keys"
)

const dialogWidth = 72

// Float draws an empty dialog with room for some lines, and returns that room.
func Float(c draw.Canvas, title string, width, height int) draw.Canvas {
	if width += 4; c.Width()-width < 8 { // too little would show beside it to be anything but clutter
		width = c.Width()
	}
	box := c.Centre(width, height+2)
	box.Clear()
	return box.Panel(draw.Accent, draw.Bold.Text(title), nil)
}

// Prompt is a dialog that asks for one line.
type Prompt struct {
	Env          *Env
	Title, About string
	Input        *Input
	// Accept acts on the text. It calls done, at once or later: an error keeps the prompt open.
	Accept func(text string, done func(error))
	// Busy, if set, says what is happening until Accept is done.
	Busy func() draw.Line

	err     error
	waiting bool
}

// Floats implements Dialog.
func (*Prompt) Floats() {}

// Scopes implements View.
func (*Prompt) Scopes() []keys.Scope { return []keys.Scope{keys.Prompt, keys.Typing} }

// Offers implements View.
func (*Prompt) Offers(keys.Action) bool { return true }

// Load implements View.
func (*Prompt) Load() {}

// Type implements Typist.
func (p *Prompt) Type(msg tea.Msg) { p.Input.Type(msg) }

// Do implements View.
func (p *Prompt) Do(keys.Action) {
	p.err, p.waiting = nil, true
	p.Accept(p.Input.Value(), func(err error) {
		if p.err, p.waiting = err, false; err == nil {
			p.Env.Close(p)
		}
	})
}

// Draw implements View.
func (p *Prompt) Draw(c draw.Canvas) {
	below := draw.Dim.Text(p.About).Wrap(dialogWidth)
	switch {
	case p.waiting && p.Busy != nil:
		below = []draw.Line{p.Busy()}
	case p.err != nil:
		below = ErrorLines(p.err, dialogWidth)
	}
	inside := Float(c, p.Title, dialogWidth, len(below)+2).Inset(1, 0)
	drawPromptLine(inside, p.Input)
	inside.Below(2).Lines(below...)
}

func drawPromptLine(c draw.Canvas, input *Input) {
	c.Put(0, 0, (draw.Accent | draw.Bold).Text("› "))
	input.Draw(c.Sub(2, 0, c.Width()-2, 1), true)
}

// Ask opens a prompt whose answer needs no checking, with the present value suggested.
func (e *Env) Ask(title, about, present string, accept func(string)) {
	input := NewInput("")
	input.Suggest(present)
	e.Push(&Prompt{Env: e, Title: title, About: about, Input: input, Accept: func(text string, done func(error)) {
		if input.Suggested() { // exactly, which the field cannot show if it has several lines
			text = present
		}
		accept(text)
		done(nil)
	}})
}

// Question is a dialog that asks before something is done.
type Question struct {
	Env         *Env
	Title, Text string
	Yes         func()
}

// Floats implements Dialog.
func (*Question) Floats() {}

// Scopes implements View.
func (*Question) Scopes() []keys.Scope { return []keys.Scope{keys.Checking} }

// Offers implements View.
func (*Question) Offers(keys.Action) bool { return true }

// Load implements View.
func (*Question) Load() {}

// Do implements View.
func (q *Question) Do(keys.Action) {
	q.Env.Close(q)
	q.Yes()
}

// Draw implements View.
func (q *Question) Draw(c draw.Canvas) {
	lines := draw.Plain.Text(q.Text).Wrap(dialogWidth)
	Float(c, q.Title, dialogWidth, len(lines)).Inset(1, 0).Lines(lines...)
}
