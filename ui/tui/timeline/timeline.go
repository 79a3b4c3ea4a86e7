// Package timeline is the tab that lists every decision, newest first, under a chart of activity.
package timeline

import (
	"cmp"
	"context"
	"strings"
	"sync/atomic"

	"precedent/app"
	"precedent/app/answers"
	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/asof"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

// Tab is the chart and the list.
type Tab struct {
	env           *view.Env
	filter, query string
	list          view.List[string, answers.Decision]
	activity      view.Query[view.Once, []answers.DayCount]
	// atLeast is set, in the background, while more decisions may match than the list has counted.
	atLeast atomic.Bool
}

// New returns the tab.
func New(env *view.Env) *Tab {
	t := &Tab{env: env}
	t.activity.Hold = view.HoldNone
	return t
}

// Scopes implements view.View.
func (*Tab) Scopes() []keys.Scope {
	return []keys.Scope{keys.Timeline, keys.Filtered, keys.AsOf, keys.Move, keys.Browse}
}

// Back implements view.Nested.
func (t *Tab) Back() { t.filter = "" }

// Offers implements view.View.
func (t *Tab) Offers(action keys.Action) bool {
	if action == keys.Open || action == keys.AsOfHere {
		return t.Selection().Decision != ""
	}
	return (action != keys.Back || t.filter != "") && asof.Offers(t.env, action)
}

// Selection implements view.Selector.
func (t *Tab) Selection() view.Selection {
	d, _ := t.list.Selected()
	return view.Selection{Decision: d.ID}
}

// Load implements view.View.
func (t *Tab) Load() {
	query := t.filter
	if !t.env.AsOf.IsZero() {
		query = "until:" + text.DayInWords(t.env.AsOf) + " " + query
	}
	if query != t.query {
		t.query = query
		t.list.Restart()
	}
	t.list.Want(t.env.Tasks, query, view.Source[answers.Decision]{
		ID: func(d answers.Decision) string { return string(d.ID) },
		Page: func(ctx context.Context, page app.Page) ([]answers.Decision, int, error) {
			log, err := t.env.App.Log(ctx, query, page)
			t.atLeast.Store(log.AtLeast)
			return log.Decisions, log.Total, err
		},
	})
	t.activity.Want(t.env.Tasks, view.Once{}, t.env.App.Activity)
}

// Do implements view.View.
func (t *Tab) Do(action keys.Action) {
	switch selected, _ := t.list.Selected(); {
	case action == keys.Open:
		t.env.OpenDecision(selected.ID)
	case action == keys.AsOfHere:
		asof.GoTo(t.env, selected.When)
	case action == keys.Filter:
		t.env.Filter("filter", "words, and any of author: kind: element: since: until: is:", t.filter, func(text string) { t.filter = text })
	case !asof.Do(t.env, action):
		t.list.Move(action)
	}
}

// Draw implements view.View.
func (t *Tab) Draw(c draw.Canvas) {
	chartHeight := min(9, max(6, c.Height()/4))
	t.drawChart(c.Sub(0, 0, c.Width(), chartHeight))
	title := draw.Dotted(draw.Bold.Text("decisions"), draw.Warn.Text(t.filter), asof.Badge(t.env))
	note := t.list.Position()
	if t.atLeast.Load() {
		note = note.Add(draw.Dim, " or more")
	}
	if !t.env.AsOf.IsZero() {
		note = draw.Dotted(draw.Dim.Text("standings are today's"), note)
	}
	inside := c.Below(chartHeight).Panel(asof.Border(t.env, true), title, note)
	switch {
	case t.list.Empty() && t.filter != "":
		view.ShowNoMatch(inside, "No decision matches")
	case t.list.Empty() && !t.env.AsOf.IsZero():
		asof.ShowNothingYet(inside, "Nothing had been decided by this day")
	case t.list.Empty():
		view.ShowEmpty(inside, "No decisions yet", "Press "+keys.For(keys.New)+" to record the first.")
	default:
		t.list.Draw(inside, view.Rows{Focused: true}, t.drawRow)
		if d, _ := t.list.Selected(); len(d.Overwritten) > 0 { // its row may be too short to say it all
			c.Caption(present.Overwritten(&d.Updates))
		}
	}
}

func (t *Tab) drawRow(c draw.Canvas, _ int, d answers.Decision) {
	names := make([]string, 0, 3)
	for _, e := range d.Elements[:min(3, len(d.Elements))] {
		names = append(names, text.ElementName(e))
	}
	widths := []int{10, 0, min(48, max(0, c.Width()-90)*3/4), max(10, present.AuthorWidth(c.Width())), text.StandingWidth()}
	widths[1] = c.Width() - 16 - widths[4] - widths[3] - widths[2] - min(widths[2], 1)*2
	c.Put(0, 0, draw.Cells(widths, present.Day(&d),
		present.Mark(d.Standing).Join(draw.Space(1)).Join(present.Headline(d.Title, d.Standing, &d.Updates)),
		draw.Dim.Text(strings.Join(names, ", ")), present.Author(d.Author), present.Standing(d.Standing)))
}

func (t *Tab) drawChart(c draw.Canvas) {
	chart := newChart(t.activity.Value, t.env.Now(), c.Width()-4)
	note := draw.Dim.Textf("up to %d per %s", chart.peak, chart.unit())
	if !t.env.Mark.IsZero() {
		note = draw.Warn.Text("◆ marked " + text.DayInWords(t.env.Mark))
	}
	inside := c.Panel(draw.Faint, draw.Dim.Text("activity"), note).Inset(1, 0)
	if t.activity.Err != nil {
		view.ShowError(inside, t.activity.Err)
		return
	}
	selected, _ := t.list.Selected()
	chart.draw(inside, cmp.Or(t.env.AsOf, t.env.Now()), selected.When, func(i int) { asof.GoTo(t.env, chart.end(i)) })
	border := c.Sub(2, c.Height()-1, inside.Width(), 1)
	chart.pin(border, t.env.Mark, draw.Warn.Text("◆"))
	chart.pin(border, t.env.AsOf, (draw.Hue(1) | draw.Bold).Text("▲"))
}
