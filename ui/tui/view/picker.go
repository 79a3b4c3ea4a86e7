package view

import (
	"context"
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
	// find, if set, reads the options for what was typed. There are then too many to hold them all.
	find  func(ctx context.Context, typed string) ([]Option, error)
	found Query[string, []Option]
}

// Pick opens a Picker.
func (e *Env) Pick(title string, options []Option) {
	e.Push(&Picker{env: e, title: title, input: NewInput("type to narrow the list"), all: options, shown: options})
}

// foundRows is the height of the list in PickFound, which must not change as the user types.
const foundRows = 12

// PickFound opens a Picker whose options are read in the background, again after each key.
func (e *Env) PickFound(title string, find func(ctx context.Context, typed string) ([]Option, error)) {
	p := &Picker{env: e, title: title, input: NewInput("type to narrow the list"), find: find}
	p.found.Detached, p.found.Hold = "looking for it", HoldOthers // so that the list does not change under the cursor
	p.found.Arrived = func() {
		p.all = p.found.Value
		p.narrow()
	}
	e.Push(p)
}

// Floats implements Dialog.
func (*Picker) Floats() {}

// Scopes implements View.
func (*Picker) Scopes() []keys.Scope { return []keys.Scope{keys.Finding, keys.Typing} }

// Offers implements View.
func (p *Picker) Offers(action keys.Action) bool { return action != keys.Open || len(p.shown) > 0 }

// Load implements View.
func (p *Picker) Load() {
	if typed := p.typed(); p.find != nil {
		p.found.Want(p.env.Tasks, typed, func(ctx context.Context) ([]Option, error) { return p.find(ctx, typed) })
	}
}

func (p *Picker) typed() string { return strings.ToLower(strings.TrimSpace(p.input.Value())) }

// Type implements Typist.
func (p *Picker) Type(msg tea.Msg) {
	if p.input.Type(msg); p.find == nil {
		p.narrow()
	}
}

// narrow lists the options that match, first those that start with what was typed.
func (p *Picker) narrow() {
	typed := p.typed()
	words := NewFilter(typed)
	var first, others []Option
	for _, o := range p.all {
		if typed != "" && (strings.HasPrefix(strings.ToLower(o.Alias), typed) || strings.HasPrefix(strings.ToLower(o.Label), typed)) {
			first = append(first, o)
		} else if p.find != nil || words.Matches(o.Label+" "+o.Alias) {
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
	rows := len(p.all)
	if p.find != nil {
		rows = foundRows
	}
	inside := Float(c, p.title, dialogWidth+12, min(rows+2, c.Height()-4))
	drawPromptLine(inside.Inset(1, 0), p.input)
	list := inside.Below(2)
	if p.found.Err != nil {
		ShowError(list, p.found.Err)
	} else if len(p.shown) == 0 && (p.find == nil || p.found.OK()) {
		list.Put(1, 0, draw.Dim.Text("Nothing here matches."))
	}
	p.cursor.Draw(list, Rows{Total: len(p.shown), Focused: true, Draw: func(row draw.Canvas, i int) {
		row.Put(0, 0, draw.Spread(row.Width(), draw.Plain.Text(p.shown[i].Label), (draw.Accent|draw.Bold).Text(p.shown[i].Key)))
	}})
}
