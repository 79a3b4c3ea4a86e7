package form

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/draw"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

// RecordOnPath is the form for a new decision that governs a pattern. If the element has paths already, it keeps them.
func RecordOnPath(env *view.Env, pattern string) *Form {
	return New(env, Spec{
		Title: "New decision on " + pattern, Draft: "new on " + pattern, Fields: decisionFields(), Kinds: []kind{asDecision, asProposal},
		Start: app.Entry{On: "code:" + strings.TrimSuffix(pattern, "/")}, Subject: &elementSubject{env: env},
		Write: func(ctx context.Context, e app.Entry, o app.WriteOptions) (answers.Receipt, error) {
			element, err := env.App.Element(ctx, e.On, time.Time{}, 1)
			if err != nil && !errors.Is(err, app.ErrNotFound) {
				return answers.Receipt{}, err
			}
			var before []string
			if i := slices.IndexFunc(element.Values, func(v answers.Value) bool { return v.ValueKey == model.PathsKey }); i >= 0 {
				before = slices.Collect(model.SplitPaths(element.Values[i].Value))
			}
			after, err := model.EditPaths(before, []string{pattern}, nil)
			if err != nil {
				return answers.Receipt{}, err
			}
			e.Set = append([]string{model.PathsProp + "=" + strings.Join(after, ",")}, e.Set...)
			return env.App.Record(ctx, e, o)
		},
	})
}

// confirmation previews a write that needs no words, and makes it on the confirming key.
type confirmation struct {
	env    *view.Env
	title  string
	write  func(context.Context, app.WriteOptions) (answers.Receipt, error)
	dryRun view.Query[view.Once, answers.Receipt]
	doc    view.Doc
}

// Confirm is the view that asks before a write that needs no words.
func Confirm(env *view.Env, title string, write func(context.Context, app.WriteOptions) (answers.Receipt, error)) view.View {
	c := &confirmation{env: env, title: title, write: write}
	c.doc.Build, c.dryRun.Arrived = c.build, c.doc.Stale
	return c
}

func (*confirmation) Scopes() []keys.Scope {
	return []keys.Scope{keys.Checking, keys.Scroll, keys.Move}
}

func (c *confirmation) Offers(action keys.Action) bool {
	if action == keys.Confirm {
		return c.dryRun.OK() && len(c.dryRun.Value.Decisions) > 0
	}
	return !action.Moves() || c.doc.Scrolls()
}

func (c *confirmation) Load() {
	c.dryRun.Want(c.env.Tasks, view.Once{}, func(ctx context.Context) (answers.Receipt, error) {
		return c.write(ctx, app.WriteOptions{DryRun: true})
	})
}

func (c *confirmation) Do(action keys.Action) {
	if action != keys.Confirm {
		c.doc.Move(action)
		return
	}
	view.Write(c.env.Tasks, func(ctx context.Context) (answers.Receipt, error) { return c.write(ctx, app.WriteOptions{}) }, func(receipt answers.Receipt, err error) {
		if err != nil {
			c.env.Fail(err)
			return
		}
		c.env.Close(c)
		if c.env.Wrote(); len(receipt.Decisions) > 0 {
			c.env.Say(present.Done(&receipt.Decisions[0]))
		}
	})
}

func (c *confirmation) Draw(canvas draw.Canvas) {
	if inside := previewPanel(canvas, c.title); c.dryRun.Err != nil {
		view.ShowError(inside, c.dryRun.Err)
	} else if c.dryRun.OK() {
		c.doc.Draw(inside, false)
	}
}

func (c *confirmation) build(t *view.Text, width int) {
	receipt := &c.dryRun.Value
	for _, warning := range receipt.Warnings {
		t.Add(present.Warning(warning, width)...)
	}
	if len(receipt.Decisions) == 0 {
		t.Add(draw.Dim.Text("There is nothing to change."))
	}
	for i := range receipt.Decisions {
		t.Add(draw.Bold.Text(receipt.Decisions[i].Title).Wrap(width)...)
		present.Changes(t, receipt.Decisions[i].Changes, width)
	}
}
