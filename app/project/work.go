package project

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"precedent/internal/git"
)

// Work is the commits of one git branch. Names such as "fix" are used again and again, so it takes these
// to tell what was made on this git branch from what was made on another of the same name.
type Work struct {
	commits []git.Authored
	// team is the newest commits of the default git branch.
	team func() []git.Authored
	// isShared reports whether the default git branch has a commit.
	isShared func(commit string) bool
}

const (
	mostCommits = 2000
	// planning is how long before its first commit the work on a git branch may have begun.
	planning = 14 * 24 * time.Hour
)

// ReadWork finds the commits of a git branch, be it merged or not. It finds none if this clone lacks the git branch,
// or if that was merged by a fast-forward.
func ReadWork(ctx context.Context, dir, gitBranch string) Work {
	head := ReadHead(ctx, dir)
	base := head.DefaultBranch(ctx)
	if base == "" {
		return Work{}
	}
	w := Work{team: sync.OnceValue(func() []git.Authored {
		commits, _ := head.checkout.Authors(ctx, mostCommits, base)
		return commits
	})}
	w.isShared = func(commit string) bool {
		_, err := head.checkout.Run(ctx, "merge-base", "--is-ancestor", "--end-of-options", commit, base)
		return err == nil
	}
	for _, tip := range []string{"refs/heads/" + gitBranch, "refs/remotes/origin/" + gitBranch} {
		start := base
		if before := head.checkout.BeforeMerging(ctx, tip, base); before != "" {
			start = before
		}
		commits, _ := head.checkout.Authors(ctx, mostCommits, tip, "^"+start)
		w.commits = append(w.commits, commits...)
	}
	return w
}

// Has reports whether a commit is one of the git branch's own.
func (w Work) Has(commit string) bool {
	return slices.ContainsFunc(w.commits, func(c git.Authored) bool { return c.Commit == commit })
}

// Excludes takes who recorded something, when, and at which commit. It reports whether that shows it to be no part of this work.
func (w Work) Excludes(person string, when time.Time, commit string) bool {
	if len(w.commits) == 0 || w.Has(commit) {
		return false
	}
	isTheirs := func(c git.Authored) bool { return strings.EqualFold(c.Author, person) }
	if !slices.ContainsFunc(w.commits, isTheirs) && slices.ContainsFunc(w.team(), isTheirs) { // someone whom git does not know may be the author
		return true
	}
	// A rebase keeps the dates of commits. So before the first, this git branch can only have been at a commit of the default one.
	first := slices.MinFunc(w.commits, func(a, b git.Authored) int { return a.When.Compare(b.When) }).When
	return first.Sub(when) > planning || when.Before(first) && commit != "" && !w.isShared(commit)
}
