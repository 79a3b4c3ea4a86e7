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

// EditPaths is the view that asks before it changes the paths of some elements. edited, if set, is called afterwards.
func EditPaths(env *view.Env, title string, edits []app.PathsEdit, edited func()) view.View {
	return (&confirmation{
		env: env, title: title, describe: describePathsEdits,
		dryRun: func(ctx context.Context) (answers.Receipt, error) {
			return env.App.EditPaths(ctx, edits, app.WriteOptions{DryRun: true})
		},
		write: func(ctx context.Context, _ *forecast) (answers.Receipt, error) {
			return env.App.EditPaths(ctx, edits, app.WriteOptions{})
		},
		written: func(receipt *answers.Receipt) {
			if env.Say(present.Outcome(receipt)); edited != nil {
				edited()
			}
		},
	}).ready()
}

func describePathsEdits(t *view.Text, f *forecast, width int) {
	receipt := &f.receipt
	for _, warning := range receipt.Warnings {
		t.Add(present.Warning(warning, width)...)
	}
	if len(receipt.Decisions) == 0 {
		t.Add(draw.Dim.Text("There is nothing to change."))
	}
	for i := range receipt.Decisions {
		present.Changes(t, receipt.Decisions[i].Changes, width)
	}
}
