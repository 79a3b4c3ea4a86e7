// Package elements is the Graph tab, and the page of one element: its neighbourhood, each
// value beside the decision that set it, and its history.
package elements

import (
	"precedent/app/answers"
	"precedent/ui/draw"
	"precedent/ui/tui/asof"
	"precedent/ui/tui/form"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/view"
)

// narrow is the width below which the tree is hidden while the cursor is in the element.
const narrow = 100

// Tab is the tree of elements beside the one selected.
type Tab struct {
	env     *view.Env
	tree    *tree
	element *pane
	inPane  bool
}

// New returns the tab.
func New(env *view.Env) *Tab {
	t := &Tab{env: env, tree: &tree{env: env}, element: newPane(env, view.HoldOthers)}
	t.tree.list.OnPoint = func() { t.inPane, t.tree.travelling = false, false }
	t.element.onPoint = func() { t.inPane, t.tree.travelling = true, false }
	return t
}

// Scopes implements view.View.
func (t *Tab) Scopes() []keys.Scope {
	if t.inPane {
		return []keys.Scope{keys.Element, keys.Page, keys.AsOf, keys.Move, keys.Browse}
	}
	return []keys.Scope{keys.Tree, keys.Filtered, keys.Element, keys.AsOf, keys.Move, keys.Browse}
}

// Offers implements view.View.
func (t *Tab) Offers(action keys.Action) bool {
	if t.tree.list.Empty() && t.env.AsOf.IsZero() && asof.Owns(action) {
		return false
	}
	if !t.inPane && action == keys.Back {
		return t.tree.filter != ""
	}
	if !t.inPane && (action == keys.Open || action == keys.Fold) {
		return t.tree.list.Total() > 0 && (action == keys.Open || t.tree.filter == "")
	}
	return (t.inPane || action != keys.Next && action != keys.Previous) && t.element.offers(action)
}

// Selection implements view.Selector.
func (t *Tab) Selection() view.Selection {
	if t.inPane {
		return t.element.selection()
	}
	return view.Selection{Element: t.element.ref}
}

// Load implements view.View.
func (t *Tab) Load() {
	t.tree.load()
	if row, ok := t.tree.list.Selected(); ok || t.tree.list.Empty() {
		t.element.show(row.ElementRef)
	}
	t.inPane = t.inPane && t.element.ref != answers.ElementRef{}
	t.element.load()
}

// Back implements view.Nested.
func (t *Tab) Back() {
	if !t.inPane {
		t.tree.setFilter("")
	}
	t.inPane = false
}

// Do implements view.View.
func (t *Tab) Do(action keys.Action) {
	t.tree.travelling = t.tree.travelling && asof.Owns(action)
	switch {
	case t.inPane:
		t.inPane = t.element.do(action) || action != keys.Left
	case (action == keys.Open || action == keys.Right) && t.element.ref.ID != "":
		t.inPane = true
	case action == keys.Comment:
		t.env.Push(form.CommentOnElement(t.env, t.element.current()))
	case !t.tree.do(action):
		t.element.do(action)
	}
}

// Draw implements view.View.
func (t *Tab) Draw(c draw.Canvas) {
	if t.tree.list.Empty() {
		inside := c.Panel(asof.Border(t.env, true), draw.Bold.Text("elements"), asof.Badge(t.env))
		if t.tree.filter != "" {
			view.ShowNoMatch(inside, "No element matches")
		} else if t.env.AsOf.IsZero() {
			view.ShowEmpty(inside, "No elements yet", "Press "+keys.For(keys.New)+" to record your first decision, or "+
				keys.For(keys.ShowSync)+" to set your team's remote. `precedent import adr DIR` brings in records that you already have.")
		} else {
			asof.ShowNothingYet(inside, "Nothing had been decided by this day")
		}
		return
	}
	if t.inPane && c.Width() < narrow {
		t.element.draw(c, true)
		return
	}
	width := t.tree.width(c.Width())
	parts := c.Beside(width, c.Width()-width)
	t.tree.draw(parts[0], !t.inPane)
	if row, ok := t.tree.list.Selected(); ok && row.heading() {
		view.ShowEmpty(parts[1].Panel(draw.Faint, draw.Dim.Text(row.Kind), asof.Badge(t.env)), row.summary(),
			keys.For(keys.Fold)+" folds or unfolds them, and "+keys.For(keys.Search)+" finds one by name.")
		return
	}
	t.element.draw(parts[1], t.inPane)
}

// Page is one element on the whole screen.
type Page struct{ pane *pane }

// NewPage returns the page of an element.
func NewPage(env *view.Env, element answers.ElementRef) *Page {
	p := &Page{newPane(env, view.HoldAll)}
	p.pane.show(element)
	return p
}

// Scopes implements view.View.
func (*Page) Scopes() []keys.Scope {
	return []keys.Scope{keys.Element, keys.Page, keys.AsOf, keys.Move, keys.Browse}
}

// Offers implements view.View.
func (p *Page) Offers(action keys.Action) bool { return p.pane.offers(action) }

// Selection implements view.Selector.
func (p *Page) Selection() view.Selection { return p.pane.selection() }

// Load implements view.View.
func (p *Page) Load() { p.pane.load() }

// Do implements view.View.
func (p *Page) Do(action keys.Action) { p.pane.do(action) }

// Draw implements view.View.
func (p *Page) Draw(c draw.Canvas) { p.pane.draw(c, true) }
