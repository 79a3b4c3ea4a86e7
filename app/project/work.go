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

// Excludes takes who recorded something, when, and at which commit. It reports whether that shows it to be no part of this work:
// it was not at one of these commits, and is either from long before them, or by a teammate who wrote none of them.
func (w Work) Excludes(person string, when time.Time, commit string) bool {
	if len(w.commits) == 0 || w.Has(commit) {
		return false
	}
	first := slices.MinFunc(w.commits, func(a, b git.Authored) int { return a.When.Compare(b.When) })
	isTheirs := func(c git.Authored) bool { return strings.EqualFold(c.Author, person) }
	// Someone whom git does not know may be the author under another name.
	return first.When.Sub(when) > planning || !slices.ContainsFunc(w.commits, isTheirs) && slices.ContainsFunc(w.team(), isTheirs)
}
