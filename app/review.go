package app

import (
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
		if w.writer.Origin.Agent == "" && !d.IsProposal() && d.Event.Decision.Has(model.ReviewedMark) && d.Standing != model.Disputed {
			w.subject = &subject{d, "", d.Event.Decision.Title, d.Standing} // someone has accepted it already
			return nil, nil
		}
		return w.accept(d, why, yes)
	})
}

// AcceptBranch accepts every waiting proposal that was made on a git branch, oldest first: all of them, or none.
func (a *App) AcceptBranch(ctx context.Context, gitBranch, why string, yes bool, o WriteOptions) (answers.Receipt, error) {
	gitBranch = strings.TrimPrefix(strings.TrimSpace(gitBranch), "refs/heads/")
	if gitBranch == "" {
		return answers.Receipt{}, model.Refuse(codes.BadInput, "the name of the git branch is empty").Advise("name the git branch that was merged")
	}
	return a.recordDerived(ctx, []string{why}, o, func(w *writing) (items []plan.Item, err error) {
		proposals := w.proposalsFrom(gitBranch, w.writer.Origin.Repo)
		for i := range proposals {
			accepted, err := w.accept(&proposals[i], why, yes)
			if err != nil {
				return nil, err
			}
			items = append(items, accepted...)
		}
		if len(items) == 0 {
			w.warnings = []string{fmt.Sprintf("no proposal from the git branch %q is waiting", gitBranch)}
		}
		return items, nil
	})
}

// ProposalsFrom lists the proposals that AcceptBranch would accept.
func (a *App) ProposalsFrom(ctx context.Context, gitBranch string) ([]model.DecisionID, error) {
	repo, err := a.repoForReading(ctx)
	if err != nil || gitBranch == "" {
		return nil, err
	}
	return read(ctx, a, current, func(r *reading) (ids []model.DecisionID, _ error) {
		for _, p := range r.proposalsFrom(gitBranch, repo) {
			ids = append(ids, p.Event.Decision.ID)
		}
		return ids, nil
	})
}

// proposalsFrom lists the waiting proposals that were made on a git branch of a repository, oldest first.
func (r *reading) proposalsFrom(gitBranch, repo string) (proposals []plan.Past) {
	for _, serial := range r.WaitingProposals() {
		if d := &r.Event(serial).Decision; d.Origin().Branch == gitBranch && !model.DifferentRepos(repo, d.Repo()) {
			past, _ := graph.World{Reader: r.Reader}.Past(d.ID)
			proposals = append(proposals, past)
		}
	}
	slices.SortFunc(proposals, func(a, b plan.Past) int { return a.Order.Compare(b.Order) })
	return proposals
}

func (w *writing) accept(proposal *plan.Past, why string, yes bool) ([]plan.Item, error) {
	item, err := plan.Accept(w.world, w.writer, proposal)
	if err != nil {
		return nil, err
	}
	if moved := w.moved(proposal); len(moved) > 0 && !yes {
		var sentences []string
		for _, c := range pageOf(moved, Page{Limit: 5}) {
			sentences = append(sentences, fmt.Sprintf("%s of %s was %s and is now %s", c.Label(), c.Element, quoteValue(c.Before), quoteValue(c.After)))
		}
		d := &proposal.Event.Decision
		return nil, model.Refuse(codes.ValuesMoved, "values have moved since %q was proposed: %s", d.Title, strings.Join(sentences, "; ")).
			About(model.Details{Decision: d.ID}).LiftedBy(model.Confirm)
	}
	if strings.TrimSpace(why) == "" {
		return []plan.Item{item}, nil
	}
	comment, err := plan.CommentOnDecision(proposal, why)
	return []plan.Item{item, comment}, err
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
		if d.IsProposal() && d.Standing == model.Rejected && w.writer.Origin.Agent == "" {
			return nil, nil
		}
		item, err := plan.Reject(w.world, w.writer, d, why)
		return []plan.Item{item}, err
	})
}
