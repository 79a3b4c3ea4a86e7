package project

import (
	"context"
	"strings"
	"sync"
	"time"

	"precedent/internal/git"
)

// Work is the commits of one git branch. Names such as "fix" are used again and again, so it takes these
// to tell what was made on this git branch from what was made on another of the same name.
// It asks git nothing until it needs the answer, and nothing twice. It is not safe for concurrent use.
type Work struct {
	// own is the git branch's commits, and team the newest of the default git branch.
	own, team func() commitSet
	// squashed is the commits whose changes the git branch has kept, in a new commit with a new date.
	squashed func() commitSet
	// isShared reports whether the default git branch has a commit.
	isShared func(commit string) bool
}

const (
	mostCommits = 2000
	// planning is how long before its first commit the work on a git branch may have begun.
	planning = 14 * 24 * time.Hour
)

// WorkOn is the work on a git branch, be it merged or not. It has no commits if this clone lacks the git branch,
// or if that was merged by a fast-forward.
func WorkOn(ctx context.Context, dir, gitBranch string) Work {
	base := sync.OnceValues(func() (git.Client, string) {
		head := ReadHead(ctx, dir)
		return head.checkout, head.DefaultBranch(ctx)
	})
	shared := map[string]bool{}
	return Work{
		own: sync.OnceValue(func() commitSet {
			checkout, name := base()
			return newCommitSet(ownCommits(ctx, checkout, gitBranch, name))
		}),
		squashed: sync.OnceValue(func() commitSet {
			checkout, name := base()
			return newCommitSet(squashedCommits(ctx, checkout, gitBranch, name))
		}),
		team: sync.OnceValue(func() commitSet {
			checkout, name := base()
			commits, _ := checkout.Authors(ctx, mostCommits, name)
			return newCommitSet(commits)
		}),
		isShared: func(commit string) bool {
			if _, known := shared[commit]; !known {
				checkout, name := base()
				_, err := checkout.Run(ctx, "merge-base", "--is-ancestor", "--end-of-options", commit, name)
				shared[commit] = err == nil
			}
			return shared[commit]
		},
	}
}

// ownCommits lists the commits of a git branch, here and on origin, that base lacks or got by merging it.
func ownCommits(ctx context.Context, checkout git.Client, gitBranch, base string) (all []git.Authored) {
	if base == "" {
		return nil
	}
	tips := checkout.Refs(ctx, localPrefix+gitBranch, originPrefix+gitBranch)
	for i, tip := range tips {
		if i > 0 && tip.Commit == tips[0].Commit {
			continue
		}
		commits, _ := checkout.Authors(ctx, mostCommits, tip.Commit, "^"+base)
		if len(commits) == 0 {
			if before := checkout.BeforeMerging(ctx, tip.Commit, base); before != "" {
				commits, _ = checkout.Authors(ctx, mostCommits, tip.Commit, "^"+before)
			}
		}
		all = append(all, commits...)
	}
	return all
}

// squashedCommits lists the commits that were reset away from a git branch and then committed again, with the same
// files. A reset that was not followed by that gave up the work, and all before it.
func squashedCommits(ctx context.Context, checkout git.Client, gitBranch, base string) (all []git.Authored) {
	tips := checkout.Tips(ctx, localPrefix+gitBranch)
	laterTrees := map[string]bool{}
	for i := 1; i < len(tips); i++ {
		before, after := tips[i], tips[i-1]
		if laterTrees[after.Tree] = true; !after.ByReset || before.ByReset || before.Commit == after.Commit { // of several resets in a row, the first counts
			continue
		} else if before.Tree == after.Tree || !laterTrees[before.Tree] {
			break
		}
		commits, _ := checkout.Authors(ctx, mostCommits, before.Commit, "^"+base)
		all = append(all, commits...)
	}
	return all
}

// commitSet is what Work needs to know of some commits.
type commitSet struct {
	// authors are in lower case.
	ids, authors map[string]bool
	first        time.Time
}

func newCommitSet(commits []git.Authored) commitSet {
	set := commitSet{ids: map[string]bool{}, authors: map[string]bool{}}
	for i, c := range commits {
		set.ids[c.Commit], set.authors[strings.ToLower(c.Author)] = true, true
		if i == 0 || c.When.Before(set.first) {
			set.first = c.When
		}
	}
	return set
}

// Has reports whether a commit is one of the git branch's own.
func (w Work) Has(commit string) bool { return commit != "" && w.own().ids[commit] }

// Excludes takes who recorded something, when, and at which commit. It reports whether that shows it to be no part of this work.
func (w Work) Excludes(person string, when time.Time, commit string) bool {
	if len(w.own().ids) == 0 || w.admits(w.own(), person, when, commit) {
		return false
	}
	return len(w.squashed().ids) == 0 || !w.admits(w.squashed(), person, when, commit)
}

// admits reports whether something may have been recorded during the work on some commits.
func (w Work) admits(own commitSet, person string, when time.Time, commit string) bool {
	if own.ids[commit] {
		return true
	}
	if person = strings.ToLower(person); !own.authors[person] && w.team().authors[person] { // someone whom git does not know may be the author
		return false
	}
	// A rebase keeps the dates of commits. So before the first, this git branch can only have been at a commit of the default one.
	return own.first.Sub(when) <= planning && (!when.Before(own.first) || commit == "" || w.isShared(commit))
}
