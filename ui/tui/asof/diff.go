package asof

import (
	"cmp"
	"context"
	"time"

	"precedent/app/answers"
	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

// maxListed bounds each list of a diff. Nobody scrolls further, and every line costs memory.
const maxListed = 2000

type diff struct {
	env      *view.Env
	from, to time.Time
	query    view.Query[view.Once, boundedDiff]
	doc      view.Doc
}

type boundedDiff struct {
	answers.Diff
	added, changes int
}

func newDiff(env *view.Env) *diff {
	d := &diff{env: env}
	d.from, d.to = span(env)
	d.doc.Build, d.query.Arrived = d.build, d.doc.Stale
	return d
}

func (*diff) Scopes() []keys.Scope {
	return []keys.Scope{keys.Changes, keys.Move, keys.Page, keys.Browse}
}

func (d *diff) Offers(action keys.Action) bool {
	_, ok := d.doc.Selected()
	return ok || action != keys.Open
}

func (d *diff) Selection() view.Selection {
	selected, _ := d.doc.Selected()
	return selected
}

func (d *diff) Load() {
	d.query.Want(d.env.Tasks, view.Once{}, func(ctx context.Context) (boundedDiff, error) {
		whole, err := d.env.App.Diff(ctx, d.from, cmp.Or(d.to, d.env.Now()))
		bounded := boundedDiff{added: len(whole.Added), changes: len(whole.Changes)}
		bounded.Added = append(bounded.Added, whole.Added[:min(bounded.added, maxListed)]...)
		bounded.Changes = append(bounded.Changes, whole.Changes[:min(bounded.changes, maxListed)]...)
		return bounded, err
	})
}

func (d *diff) Do(action keys.Action) {
	if action == keys.Open {
		d.env.Open(d.Selection())
		return
	}
	d.doc.Move(action)
}

func (d *diff) build(t *view.Text, width int) {
	got := &d.query.Value
	more := func(total int) {
		if total > maxListed {
			t.Add(draw.Dim.Textf("… and %d more. Choose closer dates, or run `precedent diff`.", total-maxListed))
		}
	}
	present.Changes(t, got.Changes, width)
	more(got.changes)
	if got.added > 0 {
		t.Section("New elements")
	}
	for _, e := range got.Added {
		t.Link(view.Selection{Element: e}, draw.Good.Text("+ ").Join(present.Element(e, draw.Plain)))
	}
	more(got.added)
}

func (d *diff) Draw(c draw.Canvas) {
	until := "today"
	if !d.to.IsZero() {
		until = text.DayInWords(d.to)
	}
	got := &d.query.Value
	var counts draw.Line
	if d.query.OK() {
		counts = draw.Dim.Text(text.Count(got.changes, "value") + " · " + text.Count(got.added, "new element"))
	}
	switch inside := c.Panel(draw.Accent, draw.Bold.Text("changed from "+text.DayInWords(d.from)+" to "+until), counts); {
	case d.query.Err != nil:
		view.ShowError(inside, d.query.Err)
	case !d.query.OK():
		inside.Notice(draw.Dim.Text("comparing…"))
	case got.changes+got.added == 0:
		view.ShowEmpty(inside, "Nothing changed between these days", "Go back and choose an earlier day with "+keys.For(keys.MonthBack)+".")
	default:
		d.doc.Draw(inside, true)
	}
}
