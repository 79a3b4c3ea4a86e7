package project

import (
	"cmp"
	"context"
	"strings"
	"sync"

	"precedent/internal/git"
	"precedent/model"
	"precedent/model/codes"
)

// Changed lists the files of the project around dir that are not committed, and those that have
// changed since this git branch left rev. A rev that is a range, such as a..b, gives only the files of that range.
func Changed(ctx context.Context, dir, rev string) ([]model.Place, error) {
	_, top, err := folders(dir)
	if err != nil {
		return nil, err
	}
	names, err := changedFiles(ctx, git.Client{Dir: top}, rev)
	if err != nil {
		refusal := model.Refuse(codes.CannotListChanges, "git cannot list the changed files: %w", err)
		if IsShallow(ctx, top) {
			return nil, refusal.Advise(FetchHistory)
		}
		return nil, refusal
	}
	places := make([]model.Place, len(names))
	for i, name := range names {
		places[i] = model.NewPlace(name)
	}
	return places, nil
}

// FetchHistory is the advice for a clone that lacks the history to answer.
const FetchHistory = "this clone is shallow: run `git fetch --unshallow`, or in GitHub Actions check out with `fetch-depth: 0`"

// IsShallow reports whether the checkout around dir lacks older commits.
func IsShallow(ctx context.Context, dir string) bool {
	shallow, _ := git.Client{Dir: dir}.Line(ctx, "rev-parse", "--is-shallow-repository")
	return shallow == "true"
}

func changedFiles(ctx context.Context, checkout git.Client, rev string) ([]string, error) {
	if rev == "" || rev == "HEAD" {
		return uncommittedFiles(ctx, checkout)
	} else if strings.Contains(rev, "..") {
		return committedFiles(ctx, checkout, rev)
	}
	var committed []string
	var diffErr error
	var diffing sync.WaitGroup
	diffing.Go(func() { committed, diffErr = committedFiles(ctx, checkout, rev+"...HEAD") })
	names, err := uncommittedFiles(ctx, checkout)
	diffing.Wait()
	return append(names, committed...), cmp.Or(err, diffErr)
}

func uncommittedFiles(ctx context.Context, checkout git.Client) ([]string, error) {
	names, err := checkout.List(ctx, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames")
	for i := range names {
		names[i] = names[i][len("XY "):]
	}
	return names, err
}

func committedFiles(ctx context.Context, checkout git.Client, commitRange string) ([]string, error) {
	return checkout.List(ctx, "diff", "--name-only", "-z", "--no-renames", "--end-of-options", commitRange, "--")
}
