package present

import (
	"context"
	"slices"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/view"
)

// Governing lists by standing the decisions that govern a path. With no path it lists what is disputed and what is
// in force on the elements that were decided on most recently. It is drawn beside a list, or as a page of its own.
type Governing struct {
	env *view.Env
	// dir is the folder that path is relative to.
	dir, path string
	query     view.Query[string, answers.Context]
	shown     string
	doc       view.Doc
}

// NewGoverning returns the panel for the whole team.
func NewGoverning(env *view.Env) *Governing {
	g := &Governing{env: env}
	g.query.Hold, g.doc.Build = view.HoldNone, g.build
	g.query.Arrived = func() {
		if g.doc.Stale(); g.shown != g.path {
			g.shown = g.path
			g.doc.Rewind()
		}
	}
	return g
}

// Show turns to a path in a folder.
func (g *Governing) Show(dir, path string) { g.dir, g.path = dir, path }

// Page returns the same list as a page, in which the cursor moves.
func (g *Governing) Page() view.View {
	page := NewGoverning(g.env)
	page.query.Hold = view.HoldAll
	page.Show(g.dir, g.path)
	return page
}

// Scopes implements view.View.
func (*Governing) Scopes() []keys.Scope {
	return []keys.Scope{keys.Overview, keys.Move, keys.Page, keys.Browse}
}

// Offers implements view.View.
func (g *Governing) Offers(action keys.Action) bool {
	_, selected := g.doc.Selected()
	return selected || action != keys.Open
}

// Load implements view.View.
func (g *Governing) Load() {
	q := app.ContextQuery{Dir: g.dir, Max: 30}
	if g.path != "" {
		q.Paths = []string{g.path}
	}
	g.query.Want(g.env.Tasks, g.path, func(ctx context.Context) (answers.Context, error) { return g.env.App.Context(ctx, q) })
}

// Do implements view.View.
func (g *Governing) Do(action keys.Action) {
	if to, _ := g.doc.Selected(); action == keys.Open {
		g.env.Open(to)
	} else {
		g.doc.Move(action)
	}
}

// Draw implements view.View.
func (g *Governing) Draw(c draw.Canvas) { g.DrawPanel(c, true) }

// DrawPanel draws the list, with a cursor if it is focused.
func (g *Governing) DrawPanel(c draw.Canvas, focused bool) {
	title := "where things stand"
	if g.shown != "" {
		title = "what governs " + g.shown
	}
	if inside := c.Panel(draw.Border(focused), draw.Bold.Text(title), nil); g.query.Err != nil {
		view.ShowError(inside, g.query.Err)
	} else if g.query.OK() {
		g.doc.Draw(inside, focused)
	}
}

func (g *Governing) build(t *view.Text, width int) {
	found := &g.query.Value
	decisions := reasons(found)
	if g.shown == "" {
		binding := []model.Standing{model.Disputed, model.InForce, model.PartlyReplaced}
		decisions = slices.DeleteFunc(decisions, func(d answers.Decision) bool { return !slices.Contains(binding, d.Standing) })
	} else {
		for _, item := range found.Items {
			t.Link(view.Selection{Element: item.ElementRef}, draw.Dotted(Element(item.ElementRef, draw.Bold), draw.Dim.Text(item.Props[model.PathsProp])))
			if item.Warning != "" {
				t.Add(Warning(item.Warning, width)...)
			}
			t.Add(LatestComments(item.Comments, 2, width)...)
		}
	}
	if len(decisions) == 0 {
		t.Add(draw.Dim.Text("No decision is in force here."))
	}
	ByStanding(t, decisions, width)
	if found.Omitted > 0 {
		t.Add(nil)
		t.Add(draw.Dim.Text("The Graph tab has " + text.Count(found.Omitted, "more element") + ".").Wrap(width)...)
	}
}
