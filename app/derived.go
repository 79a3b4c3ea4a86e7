package app

import (
	"cmp"
	"context"
	"strings"

	"precedent/app/answers"
	"precedent/model"
	"precedent/model/codes"
	"precedent/model/plan"
)

// recordDerived records items that are worked out from the graph. They may repeat earlier ones.
// Only what the user typed is checked for secrets: the rest is in the log already.
func (a *App) recordDerived(ctx context.Context, typed []string, o WriteOptions, build func(*writing) ([]plan.Item, error)) (answers.Receipt, error) {
	if err := model.CheckSecrets(strings.Join(typed, "\n")); err != nil && !o.AllowSecret {
		return answers.Receipt{}, err
	}
	o.Override, o.AllowSecret = true, true
	return a.write(ctx, o, build)
}

// recordWithReason is recordDerived for the verbs that need a reason.
func (a *App) recordWithReason(ctx context.Context, why string, typed []string, o WriteOptions, build func(*writing) ([]plan.Item, error)) (answers.Receipt, error) {
	if err := model.CheckReason(why); err != nil {
		return answers.Receipt{}, err
	}
	return a.recordDerived(ctx, append(typed, why), o, build)
}

// Retire marks an element as gone. Its history stays, and its decisions become replaced.
func (a *App) Retire(ctx context.Context, element, why string, o WriteOptions) (answers.Receipt, error) {
	return a.recordWithReason(ctx, why, nil, o, func(w *writing) ([]plan.Item, error) {
		id, err := w.findElement(element)
		return []plan.Item{plan.Retire(w.world, id, why)}, err
	})
}

// Rename gives an element a new name, or kind:name. The old one still resolves.
func (a *App) Rename(ctx context.Context, element, to, why string, o WriteOptions) (answers.Receipt, error) {
	return a.recordWithReason(ctx, why, []string{to}, o, func(w *writing) ([]plan.Item, error) {
		id, err := w.findElement(element)
		if err != nil {
			return nil, err
		}
		item, err := plan.Rename(w.world, id, to, why)
		return []plan.Item{item}, err
	})
}

// Merge makes one element part of another. Where both have a value, that of into stays.
func (a *App) Merge(ctx context.Context, element, into, why string, o WriteOptions) (answers.Receipt, error) {
	return a.recordWithReason(ctx, why, nil, o, func(w *writing) (items []plan.Item, err error) {
		from, err := w.findElement(element)
		to, toErr := w.findElement(into)
		if err = cmp.Or(err, toErr); err == nil {
			items, w.warnings, err = plan.Merge(w.world, from, to, why)
		}
		return items, err
	})
}

// Revert puts back the values that a decision still holds.
func (a *App) Revert(ctx context.Context, decision, why string, o WriteOptions) (answers.Receipt, error) {
	return a.recordWithReason(ctx, why, nil, o, func(w *writing) ([]plan.Item, error) {
		d, err := w.past(decision)
		if err != nil {
			return nil, err
		}
		return plan.Revert(w.world, w.writer, d, why)
	})
}

// Comment makes a remark on an element, or else on the decision that subject names.
func (a *App) Comment(ctx context.Context, subject, text string, o WriteOptions) (answers.Receipt, error) {
	if strings.TrimSpace(text) == "" {
		return answers.Receipt{}, model.Refuse(codes.BadInput, "the comment is empty").Advise("write what you want to say")
	}
	return a.write(ctx, o, func(w *writing) ([]plan.Item, error) {
		element, d, err := w.elementOrDecision(subject)
		if err != nil {
			return nil, err
		} else if element != "" {
			return []plan.Item{plan.CommentOnElement(w.world, w.Root(element), text)}, nil
		}
		past, _ := w.world.Past(w.Brief(d.Serial).Decision.ID)
		item, err := plan.CommentOnDecision(&past, text)
		return []plan.Item{item}, err
	})
}

// Amend corrects a decision's words. Its id, date, author and standing stay.
func (a *App) Amend(ctx context.Context, decision string, c Correction, o WriteOptions) (answers.Receipt, error) {
	typed := append([]string{c.Title, c.Why}, c.Refs...)
	return a.recordDerived(ctx, typed, o, func(w *writing) ([]plan.Item, error) {
		d, err := w.past(decision)
		if err != nil {
			return nil, err
		}
		w.subject = &subject{d, model.Amend, cmp.Or(strings.TrimSpace(c.Title), d.Event.Decision.Title), d.Standing}
		return plan.Amend(w.writer, d, plan.Correction{Title: c.Title, Rationale: c.Why, AddRefs: parseRefs(c.Refs), DropRefs: parseRefs(c.Unrefs)})
	})
}

// Retract takes back a decision, a note or a comment that should never have been recorded.
func (a *App) Retract(ctx context.Context, decision, why string, o WriteOptions) (answers.Receipt, error) {
	return a.recordWithReason(ctx, why, nil, o, func(w *writing) ([]plan.Item, error) {
		d, err := w.past(decision)
		if err != nil {
			return nil, err
		}
		w.subject = &subject{d, model.Retract, d.Event.Decision.Title, model.Retracted}
		if d.Standing == model.Retracted {
			return nil, nil
		}
		return plan.Retract(w.world, w.writer, d, why)
	})
}
