package form

import (
	"context"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/draw"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

// Accept is the view that asks whether to accept a proposal. A yes also covers the moved values that it shows.
func Accept(env *view.Env, proposal model.DecisionID) view.View {
	id := string(proposal)
	return (&confirmation{
		env: env, title: "Accept this proposal?", about: proposal, describe: describeAcceptance,
		dryRun: func(ctx context.Context) (answers.Receipt, error) {
			return env.App.Accept(ctx, id, "", true, app.WriteOptions{DryRun: true})
		},
		write: func(ctx context.Context, agreed *forecast) (answers.Receipt, error) {
			return env.App.Accept(ctx, id, "", len(agreed.decision.Moved) > 0, app.WriteOptions{Shown: []answers.DecisionPage{*agreed.decision}})
		},
		written: func(r *answers.Receipt) { env.Say("Accepted: " + r.Decisions[0].Title) },
	}).ready()
}

func describeAcceptance(t *view.Text, f *forecast, width int) {
	d, receipt := f.decision, &f.receipt
	t.Add(draw.Bold.Text(d.Title).Wrap(width)...)
	t.Add(draw.Dotted(present.Byline(d.DecisionRef), present.Origin(d.Origin)).Wrap(width)...)
	if receipt.Decisions[0].Retry {
		t.Add(present.Warning("Someone has accepted it already.", width)...)
	} else if d.Rejected != nil {
		t.Add(present.Warning(d.Rejected.Author+" has rejected it: "+d.Rejected.Text, width)...)
	}
	for _, warning := range receipt.Warnings {
		t.Add(present.Warning(warning, width)...)
	}
	present.Moved(t, d, width)
	present.Effects(t, &receipt.Decisions[0], width)
	present.Rationale(t, d.Rationale, d.Refs, width)
	present.Comments(t, d.Comments, width)
}
