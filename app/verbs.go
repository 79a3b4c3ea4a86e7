package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"precedent/app/answers"
	"precedent/graph"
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
		if err = cmp.Or(w.skipReview("rename an element"), err); err != nil {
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
		if err = cmp.Or(w.skipReview("merge elements"), err, toErr); err == nil {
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
		items, err := plan.Revert(w.world, w.writer, d, why, w.review != "")
		if err == nil && slices.ContainsFunc(items, plan.Item.Regroups) {
			err = w.skipReview("take back a rename or a merge")
		}
		return items, err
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
		item, err := plan.CommentOnDecision(w.pastAt(d.Serial), text)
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
		w.review = "" // a correction is not reviewed, and an agent may correct only its own work
		return plan.Retract(w.world, w.writer, d, why)
	})
}

// Proposals lists the proposals that are waiting for someone to accept or reject them, newest first.
func (a *App) Proposals(ctx context.Context, page Page) ([]answers.Decision, error) {
	return read(ctx, a, current, func(r *reading) ([]answers.Decision, error) {
		proposals := []answers.Decision{}
		for _, serial := range pageOf(r.WaitingProposals(), page) {
			proposals = append(proposals, r.decisionWithElements(graph.Match{Serial: serial, Standing: model.Proposed}))
		}
		return proposals, nil
	})
}

// Accept records a proposed decision. If the values that it rests on have moved since it was
// proposed, that is refused with codes.ValuesMoved unless yes. A why is kept as a comment.
func (a *App) Accept(ctx context.Context, proposal, why string, yes bool, o WriteOptions) (answers.Receipt, error) {
	return a.recordDerived(ctx, []string{why}, o, func(w *writing) ([]plan.Item, error) {
		d, err := w.past(proposal)
		if err != nil {
			return nil, err
		}
		if w.writer.Origin.Agent == "" && d.IsAccepted() && d.Standing != model.Disputed && !plan.IsUndoneAcceptance(w.world, d) {
			w.subject = &subject{d, "", d.Event.Decision.Title, d.Standing} // someone has accepted it already
			return nil, nil
		}
		return w.accept(d, why, yes)
	})
}

func (w *writing) accept(proposal *plan.Past, why string, yes bool) ([]plan.Item, error) {
	items, err := plan.Accept(w.world, w.writer, proposal, why)
	if err != nil {
		return nil, err
	}
	moved := w.moved(proposal)
	if err := w.checkWasShown(&proposal.Event.Decision, moved); err != nil {
		return nil, err
	}
	if len(moved) > 0 && !yes {
		var sentences []string
		for _, c := range pageOf(moved, Page{Limit: 5}) {
			sentences = append(sentences, fmt.Sprintf("%s of %s was %s and is now %s", c.Label(), c.Element, quoteValue(c.Before), quoteValue(c.After)))
		}
		d := &proposal.Event.Decision
		return nil, model.Refuse(codes.ValuesMoved, "values have moved since %q was proposed: %s", d.Title, strings.Join(sentences, "; ")).
			About(model.Details{Decision: d.ID}).LiftedBy(model.Confirm)
	}
	return items, nil
}

func quoteValue(value string) string {
	if value == "" {
		return "not set"
	}
	return fmt.Sprintf("%.60q", value)
}

// moved lists the values that have changed since a proposal was made, each with the decision that changed it.
func (r *reading) moved(proposal *plan.Past) (changes []answers.Change) {
	for _, c := range plan.ChangedSinceProposal(graph.World{Reader: r.Reader}, proposal) {
		change := r.change(c)
		if last := r.Last(c.Element, c.Key); last.Decision != "" {
			change.By = new(r.decisionRefAt(last.Serial))
		}
		changes = append(changes, change)
	}
	return changes
}

// Reject closes a proposal. It stays among the dead ends of its element.
func (a *App) Reject(ctx context.Context, proposal, why string, o WriteOptions) (answers.Receipt, error) {
	return a.recordWithReason(ctx, why, nil, o, func(w *writing) ([]plan.Item, error) {
		d, err := w.past(proposal)
		if err != nil {
			return nil, err
		}
		w.subject = &subject{d, model.Reject, d.Event.Decision.Title, model.Rejected}
		if (d.IsProposal() || d.IsAccepted()) && d.Standing == model.Rejected && w.writer.Origin.Agent == "" {
			return nil, nil
		}
		item, err := plan.Reject(w.world, w.writer, d, why)
		return []plan.Item{item}, err
	})
}
