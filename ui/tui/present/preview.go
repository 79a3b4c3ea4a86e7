package present

import (
	"context"
	"slices"
	"time"

	"precedent/app"
	"precedent/app/answers"
	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/view"
)

type previewed struct {
	decision *answers.DecisionPage
	element  answers.Element
	history  answers.History
}

// Preview is the panel beside a list that shows the decision or element under its cursor.
type Preview struct {
	query     view.Query[view.Selection, previewed]
	doc       view.Doc
	of, shown view.Selection
}

// Want loads the decision or element that is under the cursor.
func (p *Preview) Want(env *view.Env, of view.Selection) {
	if p.of = of; of == (view.Selection{}) {
		return
	}
	p.query.Hold, p.doc.Build = view.HoldNone, p.build
	p.query.Arrived = func() {
		if p.doc.Stale(); p.shown != of {
			p.shown = of
			p.doc.Rewind()
		}
	}
	p.query.Want(env.Tasks, of, func(ctx context.Context) (got previewed, err error) {
		if of.Decision != "" {
			page, err := env.App.Decision(ctx, string(of.Decision))
			return previewed{decision: &page}, err
		}
		if got.element, err = env.App.Element(ctx, string(of.Element.ID), time.Time{}, 8); err == nil {
			got.history, err = env.App.History(ctx, string(of.Element.ID), time.Time{}, app.Page{Limit: 12})
			slices.Reverse(got.history.Decisions)
		}
		return got, err
	})
}

// Find marks words in the text, and scrolls to the first if it is out of sight.
func (p *Preview) Find(highlight view.Highlighter) { p.doc.Find(highlight) }

func (p *Preview) build(t *view.Text, width int) {
	if got := &p.query.Value; got.decision != nil {
		Decision(t, got.decision, width)
	} else {
		t.Add(draw.Dotted(Element(got.element.ElementRef, draw.Bold), Fate(&got.element)), nil)
		Values(t, &got.element, width)
		ByStanding(t, got.history.Decisions, width)
		if older := got.history.Total - len(got.history.Decisions); older > 0 {
			t.Add(nil, draw.Dim.Text(text.Count(older, "older decision")+" on the element's page"))
		}
		Comments(t, got.element.Comments, width)
	}
}

// Draw draws the panel.
func (p *Preview) Draw(c draw.Canvas) {
	title := "decision"
	if p.shown.Element.ID != "" && p.shown.Decision == "" {
		title = "element"
	}
	inside := c.Panel(draw.Faint, draw.Dim.Text(title), nil)
	switch {
	case p.of == view.Selection{}:
	case p.query.Err != nil:
		view.ShowError(inside, p.query.Err)
	case p.query.OK():
		p.doc.Draw(inside, false)
	}
}

// Split divides a canvas between a list and its preview: side by side if it is wide, or else one above the other.
func Split(c draw.Canvas) (list, preview draw.Canvas) {
	parts := c.Stack(c.Height()-c.Height()*2/5, c.Height()*2/5)
	if c.Width() >= 104 {
		parts = c.Beside(draw.Even(c.Width(), 2)...)
	}
	return parts[0], parts[1]
}
