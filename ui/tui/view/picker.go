package view

import (
	"context"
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
	env    *Env
	title  string
	input  *Input
	all    []Option
	shown  []*Option
	cursor Cursor
	// lower has the label and the alias of each option in lower case, so that thousands can be narrowed at each key.
	lower []lowerOption
	// read, if set, gives the options in the background.
	read  func(context.Context) ([]Option, error)
	query Query[Once, []Option]
}

type lowerOption struct{ whole, alias string }

// Pick opens a Picker.
func (e *Env) Pick(title string, options []Option) {
	p := &Picker{env: e, title: title, input: NewInput("type to narrow the list")}
	p.setOptions(options)
	e.Push(p)
}

// PickFrom opens a Picker whose options have to be read first.
func (e *Env) PickFrom(title string, read func(context.Context) ([]Option, error)) {
	p := &Picker{env: e, title: title, input: NewInput("type to narrow the list"), read: read}
	p.query.Detached, p.query.Arrived = "reading the list", func() { p.setOptions(p.query.Value) }
	e.Push(p)
}

func (p *Picker) setOptions(options []Option) {
	p.all, p.lower = options, make([]lowerOption, len(options))
	for i, o := range options {
		p.lower[i] = lowerOption{strings.ToLower(o.Label + " " + o.Alias), strings.ToLower(o.Alias)}
	}
	p.narrow()
}

// Floats implements Dialog.
func (*Picker) Floats() {}

// Scopes implements View.
func (*Picker) Scopes() []keys.Scope { return []keys.Scope{keys.Finding, keys.Typing} }

// Offers implements View.
func (p *Picker) Offers(action keys.Action) bool { return action != keys.Open || len(p.shown) > 0 }

// Load implements View.
func (p *Picker) Load() {
	if p.read != nil {
		p.query.Want(p.env.Tasks, Once{}, p.read)
	}
}

// Type implements Typist.
func (p *Picker) Type(msg tea.Msg) {
	p.input.Type(msg)
	p.narrow()
}

// narrow lists the options that match, first those that start with what was typed.
func (p *Picker) narrow() {
	typed := strings.ToLower(strings.TrimSpace(p.input.Value()))
	words := NewFilter(typed)
	var first, others []*Option
	for i, lower := range p.lower {
		if strings.HasPrefix(lower.whole, typed) || strings.HasPrefix(lower.alias, typed) {
			first = append(first, &p.all[i])
		} else if words.MatchesLower(lower.whole) {
			others = append(others, &p.all[i])
		}
	}
	p.shown, p.cursor = append(first, others...), Cursor{}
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
	inside := Float(c, p.title, dialogWidth+12, min(max(len(p.all), 1)+2, c.Height()-4))
	drawPromptLine(inside.Inset(1, 0), p.input)
	list := inside.Below(2)
	if p.query.Err != nil {
		ShowError(list, p.query.Err)
	} else if len(p.shown) == 0 && (p.read == nil || p.query.OK()) {
		list.Put(1, 0, draw.Dim.Text("Nothing here matches."))
	}
	p.cursor.Draw(list, Rows{Total: len(p.shown), Focused: true, Draw: func(row draw.Canvas, i int) {
		row.Put(0, 0, draw.Spread(row.Width(), draw.Plain.Text(p.shown[i].Label), (draw.Accent|draw.Bold).Text(p.shown[i].Key)))
	}})
}
