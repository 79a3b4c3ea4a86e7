// Package branches is the tab of open branches, and the page on which one is resolved.
package branches

import (
	"cmp"
	"context"
	"strings"

	"precedent/app"
	"precedent/app/answers"
	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

// Tab lists the open branches beside a summary of one.
type Tab struct {
	env    *view.Env
	filter string
	list   view.List[listKey, answers.Branch]
	// all is what the filter looks through. It is first read while the user starts to type.
	all      view.Query[view.Once, *catalogue]
	wantsAll bool
}

type listKey struct {
	filter string
	all    *catalogue
}

// New returns the tab.
func New(env *view.Env) *Tab {
	t := &Tab{env: env}
	t.list.CostlyRows = true
	return t
}

// Scopes implements view.View.
func (*Tab) Scopes() []keys.Scope {
	return []keys.Scope{keys.Branches, keys.Filtered, keys.Move, keys.Browse}
}

// Back implements view.Nested.
func (t *Tab) Back() { t.filter, t.wantsAll = "", false }

// Offers implements view.View.
func (t *Tab) Offers(action keys.Action) bool {
	_, ok := t.list.Selected()
	return (ok || action != keys.Open) && (t.filter != "" || action != keys.Back)
}

// Selection implements view.Selector.
func (t *Tab) Selection() view.Selection {
	b, _ := t.list.Selected()
	return view.Selection{Element: b.ElementRef}
}

// Load implements view.View.
func (t *Tab) Load() {
	a, key := t.env.App, listKey{filter: t.filter}
	if t.wantsAll || t.filter != "" {
		t.all.Want(t.env.Tasks, view.Once{}, func(ctx context.Context) (*catalogue, error) { return readCatalogue(ctx, a) })
		if !t.all.Ready() {
			return
		}
		key.all = t.all.Value
	}
	allErr := t.all.Err
	t.list.Want(t.env.Tasks, key, view.Source[answers.Branch]{
		ID: func(b answers.Branch) string { return string(b.ID) },
		Page: func(ctx context.Context, page app.Page) ([]answers.Branch, int, error) {
			if key.all != nil {
				rows, total, err := key.all.matching(ctx, a, key.filter, page)
				return rows, total, cmp.Or(allErr, err)
			}
			found, err := a.Branches(ctx, app.BranchQuery{Page: page, MaxChain: 1})
			return found.Branches, found.Count, err
		},
	})
}

// Do implements view.View.
func (t *Tab) Do(action keys.Action) {
	t.wantsAll = action == keys.Filter
	switch action {
	case keys.Open:
		t.env.OpenBranch(t.Selection().Element)
	case keys.Filter:
		t.env.Filter("filter", "part of an element's name or of a head's title", t.filter, func(text string) {
			t.filter = text
			t.list.Restart()
		})
	default:
		t.list.Move(action)
	}
}

// Draw implements view.View.
func (t *Tab) Draw(c draw.Canvas) {
	title := draw.Dotted(draw.Bold.Text("open branches"), draw.Warn.Text(t.filter))
	switch {
	case t.list.Empty() && t.filter != "":
		view.ShowNoMatch(c.Panel(draw.Accent, title, nil), "No branch matches")
		return
	case t.list.Empty():
		view.ShowEmpty(c.Panel(draw.Accent, title, nil), "No open branches",
			"When two people decide on one element without seeing each other, both sides appear here. Press "+keys.For(keys.ShowGraph)+" to browse the graph.")
		return
	}
	list, preview := present.Split(c)
	t.list.Draw(list.Panel(draw.Accent, title, t.list.Position()), view.Rows{Height: 2, Focused: true}, drawRow)
	if b, ok := t.list.Selected(); ok {
		DrawSummary(preview, &b)
	}
}

func drawRow(c draw.Canvas, _ int, b answers.Branch) {
	mark, state := (draw.Warn | draw.Bold).Text("! "), draw.Warn.Text("disputed: "+strings.Join(b.Disputed, ", "))
	if b.Compatible {
		mark, state = (draw.Good | draw.Bold).Text("= "), draw.Good.Text("compatible")
	}
	var authors draw.Line
	for side := range min(len(b.Sides), 8) {
		authors = draw.Dotted(authors, present.Author(sideAuthor(&b, side)))
	}
	c.Lines(draw.Spread(c.Width(), mark.Join(present.Element(b.ElementRef, draw.Bold)), draw.Dim.Text(text.Count(len(b.Sides), "side"))),
		draw.Spread(c.Width(), draw.Space(2).Join(state), authors.Clip(c.Width()/2)))
}
