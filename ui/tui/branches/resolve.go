package branches

import (
	"context"
	"maps"
	"slices"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/model/codes"
	"precedent/ui/draw"
	"precedent/ui/tui/form"
	"precedent/ui/tui/keys"
)

// resolution is the subject of the form that resolves a branch. It holds the heads and the
// choice as they were when the form opened, and watches the page's branch for a change.
type resolution struct {
	page   *Page
	seen   answers.Branch
	choice answers.Choice
}

func newResolution(p *Page) *form.Form {
	r := &resolution{p, p.branch, answers.Choice{Take: p.choice.Take, Picks: maps.Clone(p.choice.Picks)}}
	return form.New(p.env, form.Spec{
		Title: "Settle " + p.branch.String(), Draft: p.Draft(),
		Fields: []form.Field{form.Title()}, Start: app.Entry{Title: p.branch.SuggestedTitle(r.choice)}, AtRationale: true,
		Subject: r,
		Recorded: func() {
			p.choice = answers.Choice{}
			p.keepChoices()
			p.env.Close(p)
		},
		Write: func(ctx context.Context, e app.Entry, o app.WriteOptions) (answers.Receipt, error) {
			return p.env.App.Resolve(ctx, app.Resolution{
				Element: string(r.seen.ID), Heads: r.seen.Heads, Title: e.Title, Why: e.Why,
				Choice: r.choice, KeepAll: r.choice.Take == "" && len(r.choice.Picks) == 0,
			}, o)
		},
	})
}

func (r *resolution) Load(app.Entry) { r.page.Load() }

func (r *resolution) Obstacle() error {
	back := keys.For(keys.Back)
	switch {
	case r.page.Resolved():
		return model.Refuse(codes.NoOpenBranch, "someone else has settled this branch").
			Advise("what you typed is kept; " + back + " and then " + keys.For(keys.New) + " takes it to a new decision")
	case !slices.Equal(r.page.branch.Heads, r.seen.Heads):
		return model.Refuse(codes.HeadsMoved, "the branch has changed while you were writing: a new head arrived").
			Advise("what you typed is kept; " + back + " goes back to the sides, and " + keys.For(keys.Resolve) + " returns here")
	}
	return nil
}

func (r *resolution) Describe(width int) (string, []draw.Line) {
	if unseen := r.page.unseen; len(unseen) > 0 {
		var lines []draw.Line
		for _, id := range unseen {
			lines = append(append(lines, nil), headInFull(&r.page.branch, slices.Index(r.page.branch.Heads, id), width, 8)...)
		}
		return "the new side", lines[1:]
	}
	outcomes, labels := r.seen.Outcomes(r.choice), labels(r.seen.Values)
	rows := make([][]draw.Line, min(len(outcomes), measuredRows))
	for i := range rows {
		v := &r.seen.Values[i]
		rows[i] = []draw.Line{valueLabel(labels[i], v.Disputed), result(v, outcomes[i], r.choice, r.seen.Heads)}
	}
	lines := draw.Table(width, rows)
	if more := len(outcomes) - len(rows); more > 0 {
		lines = append(lines, draw.Dim.Textf("  and %d more", more))
	}
	if len(lines) > 0 {
		lines = append(lines, nil)
	}
	return "result", append(lines, headLines(&r.seen, width)...)
}
