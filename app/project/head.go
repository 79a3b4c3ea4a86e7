package project

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"precedent/internal/git"
)

// Head is what a git checkout has checked out. Outside git it is empty.
type Head struct {
	// Branch is empty for a detached head, and Commit before the first commit.
	Branch, Commit string

	checkout git.Client
	// gitDir is git's directory for this worktree.
	gitDir string
	// originHead is the git branch that the head of origin points to. It is empty if git does not know one.
	originHead git.Ref
}

const (
	localPrefix  = "refs/heads/"
	originPrefix = "refs/remotes/origin/"
)

// InGit reports whether dir is inside a git checkout. An empty dir is the working folder.
func InGit(dir string) bool {
	_, top, err := folders(dir)
	return err == nil && has(top, ".git")
}

type knownHeadsKey struct{}

// ReadingHeadOnce returns a context under which ReadHead asks git only once for each checkout. It is for one
// operation with several steps, since a commit that is made later is not seen.
func ReadingHeadOnce(ctx context.Context) context.Context {
	return context.WithValue(ctx, knownHeadsKey{}, new(sync.Map))
}

// ReadHead returns the head of the checkout that holds dir. A decision is worth recording without
// it, so where git cannot tell, the head is empty.
func ReadHead(ctx context.Context, dir string) Head {
	_, top, err := folders(dir)
	if err != nil || !has(top, ".git") {
		return Head{}
	}
	read := sync.OnceValue(func() Head { return askForHead(ctx, git.Client{Dir: top}) })
	if known, ok := ctx.Value(knownHeadsKey{}).(*sync.Map); ok {
		first, _ := known.LoadOrStore(top, read)
		read, _ = first.(func() Head)
	}
	return read()
}

func askForHead(ctx context.Context, checkout git.Client) Head {
	// Git answers each question on a line. With --revs-only, it stops quietly at the first revision that does not exist.
	out, _ := checkout.Run(ctx, "rev-parse", "--revs-only", "HEAD", "--symbolic-full-name", "HEAD", "--absolute-git-dir",
		originPrefix+"HEAD", "--abbrev-ref", originPrefix+"HEAD")
	var lines [5]string
	copy(lines[:], strings.Split(out, "\n"))
	commit, ref, gitDir, originHead := lines[0], lines[1], lines[2], git.Ref{Name: lines[3], Short: lines[4]}

	h := Head{Commit: commit, checkout: checkout, gitDir: gitDir}
	if commit == "" {
		ref, _ = checkout.Line(ctx, "symbolic-ref", "--quiet", "HEAD")
	} else if ref == "HEAD" {
		ref = rebasedRef(gitDir)
	}
	if branch, ok := strings.CutPrefix(ref, localPrefix); ok {
		h.Branch = branch
	}
	if branch, ok := strings.CutPrefix(originHead.Name, originPrefix); ok && branch != "HEAD" {
		h.originHead = originHead
	}
	return h
}

// rebasedRef names the ref that is being rebased, or is "". While a rebase waits at a conflict, the head is detached.
func rebasedRef(gitDir string) string {
	for _, state := range []string{"rebase-merge", "rebase-apply"} {
		if ref, err := os.ReadFile(filepath.Join(gitDir, state, "head-name")); err == nil {
			return strings.TrimSpace(string(ref))
		}
	}
	return ""
}

// IsOffDefaultBranch reports whether the head is on another git branch than the one that the team
// merges into, or on none. That one is the head of origin, or if git does not know it, a branch with a usual name.
func (h Head) IsOffDefaultBranch() bool {
	if h.Branch == "" {
		return h.Commit != ""
	}
	if h.originHead.Name != "" {
		return h.originHead.Name != originPrefix+h.Branch
	}
	return !slices.Contains(usualDefaultBranches, h.Branch)
}

var usualDefaultBranches = []string{"main", "master", "trunk"}

// DefaultBranch names the git branch that the team merges into, such as origin/main, or is "" if there is none.
func (h Head) DefaultBranch(ctx context.Context) string {
	if h.Commit == "" || h.originHead.Short != "" {
		return h.originHead.Short
	}
	if found := h.checkout.Refs(ctx, defaultBranchNames()...); len(found) > 0 {
		return found[0].Short
	}
	return ""
}

// defaultBranchNames lists the full names that the default git branch may have here, the likeliest first.
func defaultBranchNames() []string {
	names := []string{originPrefix + "HEAD"}
	for _, prefix := range []string{originPrefix, localPrefix} {
		for _, name := range usualDefaultBranches {
			names = append(names, prefix+name)
		}
	}
	return names
}

// TeamsFile returns the project's file as the default git branch has it. It returns nothing if there is none,
// or if it has more than limit bytes.
func TeamsFile(ctx context.Context, top string, limit int) []byte {
	if !has(top, ".git") {
		return nil
	}
	var objects []string
	for _, name := range defaultBranchNames() {
		objects = append(objects, name+":"+FileName)
	}
	return historyReader(top).FirstFile(ctx, objects, limit)
}
