package form

import (
	"context"
	"slices"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/draw"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

// acceptance shows what accepting a proposal would do, and accepts it on the confirming key.
type acceptance struct {
	env   *view.Env
	id    string
	query view.Query[view.Once, forecast]
	doc   view.Doc
}

// forecast is a proposal, and a dry run of accepting it.
type forecast struct {
	proposal answers.DecisionPage
	receipt  answers.Receipt
}

// Accept is the view that asks whether to accept a proposal.
func Accept(env *view.Env, id model.DecisionID) view.View {
	a := &acceptance{env: env, id: string(id)}
	a.doc.Build, a.query.Arrived = a.build, a.doc.Stale
	return a
}

func (*acceptance) Scopes() []keys.Scope { return []keys.Scope{keys.Checking, keys.Scroll, keys.Move} }

func (a *acceptance) Offers(action keys.Action) bool {
	if action == keys.Confirm {
		return a.query.OK()
	}
	return !action.Moves() || a.doc.Scrolls()
}

func (a *acceptance) Load() {
	a.query.Want(a.env.Tasks, view.Once{}, func(ctx context.Context) (f forecast, err error) {
		if f.proposal, err = a.env.App.Decision(ctx, a.id); err == nil {
			f.receipt, err = a.env.App.Accept(ctx, a.id, "", true, app.WriteOptions{DryRun: true})
		}
		return f, err
	})
}

// Do accepts the proposal. The user's yes counts only for the moved values that were on the screen: if others have
// moved since, the write is refused and the screen shows those too.
func (a *acceptance) Do(action keys.Action) {
	if action != keys.Confirm {
		a.doc.Move(action)
		return
	}
	shown := a.query.Value.proposal
	view.Write(a.env.Tasks, func(ctx context.Context) (answers.Receipt, error) {
		now, err := a.env.App.Decision(ctx, a.id)
		if err != nil {
			return answers.Receipt{}, err
		}
		yes := len(shown.Moved) > 0 && slices.EqualFunc(shown.Moved, now.Moved, sameResult)
		return a.env.App.Accept(ctx, a.id, "", yes, app.WriteOptions{})
	}, func(_ answers.Receipt, err error) {
		if err != nil {
			a.env.Fail(err)
			a.env.Changed()
			a.env.RequireFresh()
			return
		}
		a.env.Close(a)
		a.env.Wrote()
		a.env.Say("Accepted: " + shown.Title)
	})
}

func sameResult(a, b answers.Change) bool {
	return a.Element.ID == b.Element.ID && a.ValueKey == b.ValueKey && a.After == b.After
}

func (a *acceptance) Draw(c draw.Canvas) {
	if inside := previewPanel(c, "Accept this proposal?"); a.query.Err != nil {
		view.ShowError(inside, a.query.Err)
	} else if a.query.OK() {
		a.doc.Draw(inside, false)
	}
}

func (a *acceptance) build(t *view.Text, width int) {
	d, receipt := &a.query.Value.proposal, &a.query.Value.receipt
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
