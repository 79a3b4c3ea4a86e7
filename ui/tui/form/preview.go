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
	"precedent/ui/tui/keys"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

// preview shows a dry run of a form's write, and makes the real one on the confirming key.
type preview struct {
	form   *Form
	entry  app.Entry
	policy model.Policy
	dryRun view.Query[view.Once, answers.Receipt]
	doc    view.Doc
}

func newPreview(f *Form, entry app.Entry, policy model.Policy) *preview {
	p := &preview{form: f, entry: entry, policy: policy}
	p.doc.Build = p.build
	p.dryRun.Arrived = func() {
		if p.doc.Stale(); p.dryRun.Err != nil {
			p.refused(p.dryRun.Err)
		}
	}
	return p
}

// refused returns to the form, which shows why.
func (p *preview) refused(err error) {
	env := p.form.env
	if p.form.err = err; errors.Is(err, app.ErrHeadsMoved) || errors.Is(err, app.ErrNoBranch) {
		env.Changed() // reload the form's subject, which may explain the refusal
	}
	env.Close(p)
}

func (*preview) Scopes() []keys.Scope { return []keys.Scope{keys.Checking, keys.Scroll, keys.Move} }

func (p *preview) Offers(action keys.Action) bool { return !action.Moves() || p.doc.Scrolls() }

func (p *preview) Load() {
	p.dryRun.Want(p.form.env.Tasks, view.Once{}, func(ctx context.Context) (answers.Receipt, error) {
		return p.form.spec.Write(ctx, p.entry, app.WriteOptions{Policy: p.policy, DryRun: true})
	})
}

func (p *preview) Do(action keys.Action) {
	if action != keys.Confirm {
		p.doc.Move(action)
		return
	}
	env, spec := p.form.env, p.form.spec
	view.Write(env.Tasks, func(ctx context.Context) (answers.Receipt, error) {
		return spec.Write(ctx, p.entry, app.WriteOptions{Policy: p.policy})
	}, func(receipt answers.Receipt, err error) {
		if err != nil {
			p.refused(err)
			return
		}
		env.KeepDraft(spec.Draft, nil)
		env.Close(p.form)
		env.Wrote()
		env.Say(present.Done(&receipt.Decisions[0]))
		if spec.Recorded != nil {
			spec.Recorded()
		}
	})
}

func (p *preview) Draw(c draw.Canvas) {
	if inside := previewPanel(c, "Preview"); p.dryRun.OK() {
		p.doc.Draw(inside, false)
	}
}

func previewPanel(c draw.Canvas, title string) draw.Canvas {
	return c.Panel(draw.Accent, draw.Bold.Text(title), draw.Warn.Text("nothing is recorded until you press "+keys.For(keys.Confirm)))
}

func (p *preview) build(t *view.Text, width int) {
	receipt := &p.dryRun.Value
	d := &receipt.Decisions[0]
	t.Add(draw.Bold.Text(d.Title).Wrap(width)...)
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
