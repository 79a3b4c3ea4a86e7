// Package linkmap is the page that draws the elements within a few links of one, in layers from left to right.
package linkmap

import (
	"context"
	"slices"

	"precedent/app/answers"
	"precedent/ui/tui/asof"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/view"
)

// Page is the map, with a cursor that walks it.
type Page struct {
	env   *view.Env
	want  request
	query view.Query[request, graph]
	// cursor is a node of the graph that is shown, or nil before there is one.
	cursor *node
	// top and left are the first row and the first column of layers that are in sight.
	top, left, height int
}

// New returns the map around an element.
func New(env *view.Env, centre answers.ElementRef) *Page {
	p := &Page{env: env, want: request{centre: centre.ID, depth: 2}}
	p.query.Arrived = func() {
		nodes, before := p.query.Value.nodes, p.cursor
		if p.cursor = nil; len(nodes) == 0 {
			return
		}
		same := func(n *node) bool { return before != nil && n.ID == before.ID && n.layer == before.layer }
		p.cursor = nodes[max(0, slices.IndexFunc(nodes, same))]
	}
	return p
}

// Scopes implements view.View.
func (*Page) Scopes() []keys.Scope {
	return []keys.Scope{keys.Map, keys.Page, keys.AsOf, keys.Move, keys.Browse}
}

// Offers implements view.View.
func (p *Page) Offers(action keys.Action) bool {
	switch {
	case action == keys.Centre:
		return p.cursor != nil && p.cursor.layer != 0
	case action.Looks():
		return p.cursor != nil
	}
	return asof.Offers(p.env, action)
}

// Selection implements view.Selector.
func (p *Page) Selection() view.Selection {
	if p.cursor == nil {
		return view.Selection{}
	}
	return view.Selection{Element: p.cursor.ElementRef}
}

// Load implements view.View.
func (p *Page) Load() {
	p.want.at = p.env.AsOf
	want := p.want
	p.query.Want(p.env.Tasks, want, func(ctx context.Context) (graph, error) { return read(ctx, p.env.App, want) })
}

// Do implements view.View.
func (p *Page) Do(action keys.Action) {
	switch action {
	case keys.Open:
		p.env.Open(p.Selection())
	case keys.Left, keys.Right:
		p.walk(action == keys.Left)
	case keys.Centre:
		p.want.centre, p.cursor = p.cursor.ID, p.query.Value.nodes[0]
	case keys.Direction:
		p.want.dir = map[answers.Direction]answers.Direction{"": answers.In, answers.In: answers.Out, answers.Out: ""}[p.want.dir]
	case keys.Depth:
		p.want.depth = map[int]int{2: 3, 3: 2}[p.want.depth]
	case keys.Filter:
		options := []view.Option{{Label: "every kind", Choose: func() { p.want.kind = "" }}}
		for _, kind := range p.query.Value.kinds {
			options = append(options, view.Option{Label: kind, Choose: func() { p.want.kind = kind }})
		}
		p.env.Pick("follow links of", options)
	default:
		if !asof.Do(p.env, action) {
			p.move(view.Step(action, p.height, p.query.Value.rows))
		}
	}
}

// walk goes one layer to the left or the right: to the parent, or to the middle child.
func (p *Page) walk(left bool) {
	if at := p.cursor; at.layer != 0 && (at.layer > 0) == left {
		p.cursor = at.parent
	} else if children := at.childrenOn(left); len(children) > 0 {
		p.cursor = children[(len(children)-1)/2]
	}
}

// move goes up or down by some nodes within the cursor's layer.
func (p *Page) move(by int) {
	layer := slices.DeleteFunc(slices.Clone(p.query.Value.nodes), func(n *node) bool { return n.layer != p.cursor.layer })
	p.cursor = layer[max(0, min(slices.Index(layer, p.cursor)+by, len(layer)-1))]
}
