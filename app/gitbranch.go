package app

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"precedent/app/answers"
	"precedent/app/project"
	"precedent/graph"
	"precedent/model"
	"precedent/model/codes"
	"precedent/model/plan"
	"precedent/remote/notice"
)

// AcceptBranch accepts every waiting proposal that was made on a git branch, oldest first: all of them, or none.
func (a *App) AcceptBranch(ctx context.Context, gitBranch, why string, yes bool, o WriteOptions) (answers.Receipt, error) {
	if gitBranch = shortBranchName(gitBranch); gitBranch == "" {
		return answers.Receipt{}, model.Refuse(codes.BadInput, "the name of the git branch is empty").Advise("name the git branch that was merged")
	}
	ctx = project.ReadingHeadOnce(ctx)
	work := project.WorkOn(ctx, a.WorkDir(), gitBranch)
	return a.recordDerived(ctx, []string{why}, o, func(w *writing) (items []plan.Item, err error) {
		found := w.proposalsFrom(gitBranch, w.writer.Origin.Repo, work)
		for i := range found.own {
			accepted, err := w.accept(&found.own[i], why, yes)
			if err != nil {
				return nil, err
			}
			items = append(items, accepted...)
		}
		if len(items) == 0 {
			w.warnings = append(w.warnings, found.noneIsWaiting(gitBranch))
		}
		for _, left := range found.leftOut {
			w.warnings = append(w.warnings, fmt.Sprintf("%.100q (%s) still waits: %s. If it belongs here, accept it by its id", left.Title, left.ID, left.Reason))
		}
		return items, nil
	})
}

func shortBranchName(gitBranch string) string {
	return strings.TrimPrefix(strings.TrimSpace(gitBranch), "refs/heads/")
}

func (p *sortedProposals) noneIsWaiting(gitBranch string) string {
	warning := fmt.Sprintf("no proposal from the git branch %q is waiting", gitBranch)
	if len(p.leftOut) > 0 {
		warning = fmt.Sprintf("no waiting proposal is known to belong to the git branch %q", gitBranch)
	}
	if others := p.otherBranches; len(others) > 0 {
		warning += fmt.Sprintf("; if it had another name, these have some: %.300s", strings.Join(others, ", "))
	}
	return warning
}

// BranchProposals are the waiting proposals that have to do with one git branch.
type BranchProposals struct {
	// Own are those that AcceptBranch accepts, oldest first.
	Own []answers.DecisionPage
	// LeftOut are those that may be thought to belong to the git branch, and are not accepted with it.
	LeftOut []answers.LeftOutProposal
}

// ProposalsFrom tells what AcceptBranch would accept.
func (a *App) ProposalsFrom(ctx context.Context, gitBranch string) (BranchProposals, error) {
	gitBranch = shortBranchName(gitBranch)
	repo, err := a.repoForReading(ctx)
	if err != nil || gitBranch == "" {
		return BranchProposals{}, err
	}
	work := project.WorkOn(ctx, a.WorkDir(), gitBranch)
	return read(ctx, a, current, func(r *reading) (BranchProposals, error) {
		sorted, purge := r.proposalsFrom(gitBranch, repo, work), notice.Of(a.store)
		found := BranchProposals{LeftOut: sorted.leftOut}
		page := func(r *reading, proposal *plan.Past) answers.DecisionPage {
			d, _ := r.Find(proposal.Event.Decision.ID)
			return r.decisionPage(&d, purge)
		}
		err := eachRun(r, sorted.own, graph.Light, page, func(run []answers.DecisionPage) error {
			found.Own = append(found.Own, run...)
			return nil
		})
		return found, err
	})
}

// sortedProposals sorts the waiting proposals of a repository by what they have to do with one git branch.
type sortedProposals struct {
	// own and leftOut are as in BranchProposals.
	own     []plan.Past
	leftOut []answers.LeftOutProposal
	// otherBranches names the git branches of the rest, newest first.
	otherBranches []string
}

func (r *reading) proposalsFrom(gitBranch, repo string, work project.Work) (found sortedProposals) {
	named := map[string]bool{}
	for _, serial := range r.WaitingProposals() {
		event := r.Event(serial)
		d, origin := &event.Decision, event.Decision.Origin()
		leaveOut := func(reason string) {
			found.leftOut = append(found.leftOut, answers.LeftOutProposal{ID: d.ID, Title: d.Title, Reason: reason})
		}
		switch {
		case model.DifferentRepos(repo, origin.Repo):
		case origin.Branch == gitBranch && work.Excludes(event.Actor, event.Date(), origin.Commit):
			leaveOut(fmt.Sprintf("%s seems to have proposed it on another git branch of this name, or before its commits were rewritten, on %s",
				event.Actor, event.Date().Format(time.DateOnly)))
		case origin.Branch == gitBranch:
			past, _ := graph.World{Reader: r.Reader}.Past(d.ID)
			found.own = append(found.own, past)
		case work.Has(origin.Commit) && origin.Branch == "":
			leaveOut("it was proposed at one of these commits, but on no git branch")
		case work.Has(origin.Commit):
			leaveOut("it was proposed at one of these commits, but on the git branch " + origin.Branch)
		case origin.Branch != "" && !named[origin.Branch]:
			found.otherBranches, named[origin.Branch] = append(found.otherBranches, origin.Branch), true
		}
	}
	slices.SortFunc(found.own, func(a, b plan.Past) int { return a.Order.Compare(b.Order) })
	return found
}
