// Package decision is the page of one decision.
package decision

import (
	"context"

	"precedent/app"
	"precedent/model"
	"precedent/ui/draw"
	"precedent/ui/tui/form"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

// Page shows a decision's rationale, its changes and what came before and after it.
type Page struct {
	env  *view.Env
	id   model.DecisionID
	page view.Query[view.Once, app.DecisionPage]
	doc  view.Doc
}

// New returns the page of a decision.
func New(env *view.Env, id model.DecisionID) *Page {
	p := &Page{env: env, id: id}
	p.doc.Build = func(t *view.Text, width int) { present.Decision(t, &p.page.Value, width) }
	p.page.Arrived = p.doc.Stale
	return p
}

// Scopes implements view.View.
func (*Page) Scopes() []keys.Scope {
	return []keys.Scope{keys.Decision, keys.Move, keys.Page, keys.Browse}
}

// Offers implements view.View.
func (p *Page) Offers(action keys.Action) bool {
	switch action {
	case keys.Open:
		_, ok := p.doc.Selected()
		return ok
	case keys.Revert:
		return len(p.page.Value.Changes) > 0
	case keys.Replace:
		return len(p.page.Value.Standings) > 0
	}
	return true
}

// Selection implements view.Selector.
func (p *Page) Selection() view.Selection {
	under, _ := p.doc.Selected()
	return view.Selection{Element: under.Element, Decision: p.id}
}

// Load implements view.View.
func (p *Page) Load() {
	p.page.Want(p.env.Tasks, view.Once{}, func(ctx context.Context) (app.DecisionPage, error) { return p.env.App.Decision(ctx, string(p.id)) })
}

// Do implements view.View.
func (p *Page) Do(action keys.Action) {
	switch action {
	case keys.Open:
		to, _ := p.doc.Selected()
		p.env.Open(to)
	case keys.Revert:
		p.env.Push(form.Revert(p.env, p.page.Value))
	case keys.Replace:
		p.env.Push(form.Replace(p.env, &p.page.Value))
	default:
		p.doc.Move(action)
	}
}

// Draw implements view.View.
func (p *Page) Draw(c draw.Canvas) {
	inside := c.Panel(draw.Accent, draw.Bold.Text("decision"), draw.Dim.Text(string(p.id)))
	if p.page.Err != nil {
		view.ShowError(inside, p.page.Err)
	} else if p.page.OK() {
		p.doc.Draw(inside, true)
	}
}
