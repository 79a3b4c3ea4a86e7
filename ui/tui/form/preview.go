package form

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/draw"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

// preview is what a form is about to write.
type preview struct {
	form   *Form
	entry  app.Entry
	policy model.Policy
	// opened is the decision that the form is about, if any, as it was when the form opened.
	opened *answers.DecisionPage
}

// newPreview returns the view that shows a dry run of a form's write. A refusal leads back to the form, which shows why.
func newPreview(f *Form, entry app.Entry, policy model.Policy) view.View {
	env, spec := f.env, f.spec
	p := preview{form: f, entry: entry, policy: policy}
	var about model.DecisionID
	if subject, ok := spec.Subject.(*decisionSubject); ok {
		about, p.opened = subject.id, subject.first
	}
	return (&confirmation{
		env: env, title: "Preview", about: about, shown: forecast{decision: p.opened}, describe: p.describe,
		dryRun: func(ctx context.Context) (answers.Receipt, error) {
			return spec.Write(ctx, entry, app.WriteOptions{Policy: policy, DryRun: true})
		},
		write: func(ctx context.Context, _ *forecast) (answers.Receipt, error) {
			return spec.Write(ctx, entry, app.WriteOptions{Policy: policy})
		},
		written: func(receipt *answers.Receipt) {
			env.KeepDraft(spec.Draft, nil)
			env.Close(f)
			if env.Say(present.Done(&receipt.Decisions[0])); spec.Recorded != nil {
				spec.Recorded()
			}
		},
		refused: func(err error) {
			if f.err = err; errors.Is(err, app.ErrHeadsMoved) || errors.Is(err, app.ErrNoBranch) {
				env.Changed() // reload the form's subject, which may explain the refusal
			}
		},
	}).ready()
}

func (p preview) describe(t *view.Text, f *forecast, width int) {
	receipt, d := &f.receipt, &f.receipt.Decisions[0]
	title := d.Title
	if d.Verb == model.Comment { // its own names the subject by id
		title = p.form.spec.Title
	}
	t.Add(draw.Bold.Text(title).Wrap(width)...)
	warnings := slices.Clone(receipt.Warnings)
	for _, e := range receipt.NewElements {
		if len(e.Similar) > 0 {
			warnings = append(warnings, e.String()+" is new. "+didYouMean(e.Similar))
		}
	}
	if receipt.Review != "" {
		warnings = append(warnings, "It will be a proposal, because "+receipt.Review+".")
	}
	if p.policy.AllowSecret {
		warnings = append(warnings, "It holds what looks like a credential. Once it has synced it cannot be taken back.")
	}
	if p.policy.Override {
		warnings = append(warnings, "It overrides a later decision.")
	}
	if len(receipt.Decisions) > 1 {
		warnings = append(warnings, fmt.Sprintf("It is too large for one decision, and will be recorded as %d.", len(receipt.Decisions)))
	}
	if d.Retry && len(d.AddedRefs) > 0 {
		warnings = append(warnings, "This decision is already in the log, so only its new refs will be added.")
	} else if d.Retry {
		warnings = append(warnings, "This decision is already in the log, so nothing will be written.")
	}
	for _, warning := range warnings {
		t.Add(present.Warning(warning, width)...)
	}
	present.Effects(t, d, width)
	if now := f.decision; p.opened != nil && !sameWords(now, p.opened) {
		t.Section("The decision now reads")
		t.Add(draw.Plain.Text(now.Title).Wrap(width)...)
		present.Rationale(t, now.Rationale, now.Refs, width)
	}
	for i, e := range receipt.NewElements {
		if i == 0 {
			t.Section("Creates")
		}
		t.Add(present.Element(e.ElementRef, draw.Plain))
	}
	t.Section(p.form.spec.Prose.label)
	t.Add(draw.Markdown(p.entry.Why, min(width, present.ProseWidth))...)
	present.Rationale(t, "", model.ParseRefs(strings.Join(p.entry.Refs, " ")), width)
}

func didYouMean(similar []answers.ElementRef) string {
	names := make([]string, len(similar))
	for i, e := range similar {
		names[i] = e.String()
	}
	return "Did you mean " + strings.Join(names, " or ") + "?"
}
