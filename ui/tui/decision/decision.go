// Package decision is the page of one decision.
package decision

import (
	"context"

	"precedent/app/answers"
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
	page view.Query[bool, answers.DecisionPage]
	doc  view.Doc
	// original asks for the words from before any amendment.
	original bool
	// sought is what the user has typed to find in the page.
	sought string
}

// New returns the page of a decision.
func New(env *view.Env, id model.DecisionID) *Page {
	p := &Page{env: env, id: id}
	p.doc.Build = func(t *view.Text, width int) { present.Decision(t, &p.page.Value, width) }
	p.page.Arrived = p.doc.Stale
	return p
}

// Found returns the page of a search hit, with the words that matched marked and the first of them in sight.
func Found(env *view.Env, id model.DecisionID, words view.Highlighter) *Page {
	p := New(env, id)
	p.doc.Find(words)
	return p
}

// Scopes implements view.View.
func (*Page) Scopes() []keys.Scope {
	return []keys.Scope{keys.Review, keys.Decision, keys.Reading, keys.Move, keys.Page, keys.Browse}
}

// Offers implements view.View.
func (p *Page) Offers(action keys.Action) bool {
	d := &p.page.Value
	counts := p.page.OK() && d.Standing != model.Retracted
	switch action {
	case keys.Open:
		_, ok := p.doc.Selected()
		return ok
	case keys.Revert:
		return counts && !d.Proposal && (len(d.Changes) > 0 || d.Rule)
	case keys.Replace:
		return counts && !d.Proposal && len(d.Standings) > 0
	case keys.Accept:
		return d.Acceptable
	case keys.Reject:
		return present.Waits(&d.Decision)
	case keys.Comment, keys.Retract:
		return counts
	case keys.Amend:
		return counts && !p.original
	case keys.NextMatch, keys.PreviousMatch:
		_, total := p.doc.Matches()
		return total > 1
	case keys.Outline:
		return p.doc.HasOutline()
	case keys.Original:
		return d.Amended != nil || p.original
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
	read := p.env.App.Decision
	if p.original {
		read = p.env.App.Original
	}
	p.page.Want(p.env.Tasks, p.original, func(ctx context.Context) (answers.DecisionPage, error) { return read(ctx, string(p.id)) })
}

// Do implements view.View.
func (p *Page) Do(action keys.Action) {
	switch d := &p.page.Value; action {
	case keys.Open:
		to, _ := p.doc.Selected()
		p.env.Open(to)
	case keys.Revert:
		p.env.Push(form.Revert(p.env, d.DecisionRef))
	case keys.Replace:
		p.env.Push(form.Replace(p.env, d))
	case keys.Accept:
		p.env.Push(form.Accept(p.env, p.id))
	case keys.Reject:
		p.env.Push(form.Reject(p.env, d.DecisionRef))
	case keys.Comment:
		p.env.Push(form.CommentOnDecision(p.env, d.DecisionRef))
	case keys.Amend:
		p.env.Push(form.Amend(p.env, d.Decision))
	case keys.Retract:
		p.env.Push(form.Retract(p.env, d.DecisionRef))
	case keys.Original:
		p.original = !p.original
	case keys.Filter:
		p.env.Filter("find", "words in this page", p.sought, func(typed string) {
			p.sought = typed
			p.doc.Find(view.Words(typed))
		})
	case keys.NextMatch:
		p.doc.StepMatch(1)
	case keys.PreviousMatch:
		p.doc.StepMatch(-1)
	case keys.Outline:
		p.env.Pick("outline", p.doc.Outline())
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
	if current, total := p.doc.Matches(); total > 0 {
		c.Caption(draw.Warn.Textf("match %d of %d", current, total).Add(draw.Dim, "  "+keys.For(keys.NextMatch)+" next  "+keys.For(keys.PreviousMatch)+" previous"))
	} else if p.sought != "" {
		c.Caption(draw.Warn.Text("no match for " + p.sought))
	}
}
