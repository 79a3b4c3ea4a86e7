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
		for _, id := range found.Own {
			proposal, _ := w.world.Past(id)
			accepted, err := w.accept(&proposal, why, yes)
			if err != nil {
				return nil, err
			}
			items = append(items, accepted...)
		}
		if len(items) == 0 {
			w.warnings = append(w.warnings, noneIsWaiting(gitBranch, found.OtherBranches))
		}
		for _, left := range found.LeftOut {
			w.warnings = append(w.warnings, fmt.Sprintf("%.100q (%s) still waits: %s", left.Title, left.ID, left.Reason))
		}
		return items, nil
	})
}

func shortBranchName(gitBranch string) string {
	return strings.TrimPrefix(strings.TrimSpace(gitBranch), "refs/heads/")
}

func noneIsWaiting(gitBranch string, others []string) string {
	warning := fmt.Sprintf("no proposal from the git branch %q is waiting", gitBranch)
	if len(others) > 0 {
		warning += fmt.Sprintf("; if it had another name, these have some: %.300s", strings.Join(others, ", "))
	}
	return warning
}

// BranchProposals sorts the waiting proposals of a repository by what they have to do with one git branch.
type BranchProposals struct {
	// Own are those that AcceptBranch accepts, oldest first.
	Own []model.DecisionID
	// LeftOut are those that may be thought to belong to the git branch, and are not accepted with it.
	LeftOut []answers.LeftOutProposal
	// OtherBranches names the git branches of the rest, newest first.
	OtherBranches []string
}

// ProposalsFrom tells what AcceptBranch would accept.
func (a *App) ProposalsFrom(ctx context.Context, gitBranch string) (BranchProposals, error) {
	repo, err := a.repoForReading(ctx)
	if err != nil || gitBranch == "" {
		return BranchProposals{}, err
	}
	work := project.WorkOn(ctx, a.WorkDir(), gitBranch)
	return read(ctx, a, current, func(r *reading) (BranchProposals, error) { return r.proposalsFrom(gitBranch, repo, work), nil })
}

func (r *reading) proposalsFrom(gitBranch, repo string, work project.Work) (found BranchProposals) {
	var own []plan.Past
	for _, serial := range r.WaitingProposals() {
		event := r.Event(serial)
		d, origin := &event.Decision, event.Decision.Origin()
		leaveOut := func(reason string) {
			found.LeftOut = append(found.LeftOut, answers.LeftOutProposal{ID: d.ID, Title: d.Title, Reason: reason})
		}
		switch {
		case model.DifferentRepos(repo, origin.Repo):
		case origin.Branch == gitBranch && work.Excludes(event.Actor, event.Date(), origin.Commit):
			leaveOut(fmt.Sprintf("%s seems to have proposed it on another git branch of this name, on %s", event.Actor, event.Date().Format(time.DateOnly)))
		case origin.Branch == gitBranch:
			past, _ := graph.World{Reader: r.Reader}.Past(d.ID)
			own = append(own, past)
		case work.Has(origin.Commit) && origin.Branch == "":
			leaveOut("it was proposed at one of these commits, but on no git branch")
		case work.Has(origin.Commit):
			leaveOut("it was proposed at one of these commits, but on the git branch " + origin.Branch)
		case origin.Branch != "" && !slices.Contains(found.OtherBranches, origin.Branch):
			found.OtherBranches = append(found.OtherBranches, origin.Branch)
		}
	}
	slices.SortFunc(own, func(a, b plan.Past) int { return a.Order.Compare(b.Order) })
	for _, past := range own {
		found.Own = append(found.Own, past.Event.Decision.ID)
	}
	return found
}
