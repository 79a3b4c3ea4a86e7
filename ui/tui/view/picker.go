package view

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"precedent/ui/draw"
	"precedent/ui/tui/keys"
)

// Option is one row of a Picker.
type Option struct {
	Label string
	// Key is shown beside the label. Alias is a short name by which the row is found first.
	Key, Alias string
	Choose     func()
}

// Picker is a dialog that lists options, and narrows them as the user types.
type Picker struct {
	env        *Env
	title      string
	input      *Input
	all, shown []Option
	cursor     Cursor
}

// Pick opens a Picker.
func (e *Env) Pick(title string, options []Option) {
	e.Push(&Picker{env: e, title: title, input: NewInput("type to narrow the list"), all: options, shown: options})
}

// Floats implements Dialog.
func (*Picker) Floats() {}

// Scopes implements View.
func (*Picker) Scopes() []keys.Scope { return []keys.Scope{keys.Finding, keys.Typing} }

// Offers implements View.
func (p *Picker) Offers(action keys.Action) bool { return action != keys.Open || len(p.shown) > 0 }

// Load implements View.
func (*Picker) Load() {}

// Type implements Typist.
func (p *Picker) Type(msg tea.Msg) {
	p.input.Type(msg)
	typed := strings.ToLower(strings.TrimSpace(p.input.Value()))
	var first, others []Option
	for _, o := range p.all {
		if typed != "" && (strings.HasPrefix(o.Alias, typed) || strings.HasPrefix(strings.ToLower(o.Label), typed)) {
			first = append(first, o)
		} else if Matches(o.Label+" "+o.Alias, typed) {
			others = append(others, o)
		}
	}
	p.shown, p.cursor = slices.Concat(first, others), Cursor{}
}

// Do implements View.
func (p *Picker) Do(action keys.Action) {
	if action != keys.Open {
		p.cursor.Move(action, len(p.shown))
		return
	}
	p.env.Close(p)
	p.shown[p.cursor.Index].Choose()
}

// Draw implements View.
func (p *Picker) Draw(c draw.Canvas) {
	inside := Float(c, p.title, dialogWidth+12, min(len(p.all)+2, c.Height()-4))
	drawPromptLine(inside.Inset(1, 0), p.input)
	list := inside.Below(2)
	if len(p.shown) == 0 {
		list.Put(1, 0, draw.Dim.Text("Nothing here matches."))
	}
	p.cursor.Draw(list, Rows{Total: len(p.shown), Focused: true, Draw: func(row draw.Canvas, i int) {
		row.Put(0, 0, draw.Spread(row.Width(), draw.Plain.Text(p.shown[i].Label), (draw.Accent|draw.Bold).Text(p.shown[i].Key)))
	}})
}
