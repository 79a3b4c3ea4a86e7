package form

import (
	"context"
	"slices"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/draw"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

// acceptance is a proposal, and a dry run of accepting it.
type acceptance struct {
	proposal answers.DecisionPage
	receipt  answers.Receipt
}

// Accept is the view that asks whether to accept a proposal. The user's yes counts only for the moved values that
// were on the screen: if others have moved since, the write is refused and the screen shows those too.
func Accept(env *view.Env, proposal model.DecisionID) view.View {
	id := string(proposal)
	return (&confirmation[acceptance]{
		env: env, title: "Accept this proposal?", describe: describeAcceptance,
		forecast: func(ctx context.Context) (a acceptance, err error) {
			if a.proposal, err = env.App.Decision(ctx, id); err == nil {
				a.receipt, err = env.App.Accept(ctx, id, "", true, app.WriteOptions{DryRun: true})
			}
			return a, err
		},
		write: func(ctx context.Context, shown acceptance) (answers.Receipt, error) {
			now, err := env.App.Decision(ctx, id)
			if err != nil {
				return answers.Receipt{}, err
			}
			yes := len(now.Moved) > 0 && slices.EqualFunc(shown.proposal.Moved, now.Moved, sameResult)
			return env.App.Accept(ctx, id, "", yes, app.WriteOptions{})
		},
		written: func(r *answers.Receipt) { env.Say("Accepted: " + r.Decisions[0].Title) },
	}).ready()
}

func sameResult(a, b answers.Change) bool {
	return a.Element.ID == b.Element.ID && a.ValueKey == b.ValueKey && a.After == b.After
}

func describeAcceptance(t *view.Text, a *acceptance, width int) {
	d, receipt := &a.proposal, &a.receipt
	t.Add(draw.Bold.Text(d.Title).Wrap(width)...)
	t.Add(draw.Dotted(present.Byline(d.DecisionRef), present.Origin(d.Origin)).Wrap(width)...)
	if !d.Proposal {
		t.Add(present.Warning("Someone has accepted it already.", width)...)
	}
	for _, warning := range receipt.Warnings {
		t.Add(present.Warning(warning, width)...)
	}
	present.Moved(t, d, width)
	present.Effects(t, &receipt.Decisions[0], width)
	present.Rationale(t, d.Rationale, d.Refs, width)
	present.Comments(t, d.Comments, width)
}
