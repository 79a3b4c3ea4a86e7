package project

import (
	"context"
	"slices"
	"strings"

	"precedent/internal/git"
)

// Head is what a git checkout has checked out. Outside git it is empty.
type Head struct {
	// Branch is empty for a detached head, and Commit before the first commit.
	Branch, Commit string

	checkout git.Client
}

// ReadHead returns the head of the checkout that holds dir. A decision is worth recording without
// it, so where git cannot tell, the head is empty.
func ReadHead(ctx context.Context, dir string) Head {
	if _, inGit := nearest(dir, ".git"); !inGit {
		return Head{}
	}
	h := Head{checkout: git.Client{Dir: dir}}
	out, err := h.checkout.Run(ctx, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD")
	commit, ref, _ := strings.Cut(strings.TrimSpace(out), "\n")
	if err != nil { // there is no commit yet
		commit = ""
		ref, _ = h.checkout.Line(ctx, "symbolic-ref", "--quiet", "HEAD")
	}
	if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
		h.Branch = branch
	}
	h.Commit = commit
	return h
}

// IsOffDefaultBranch reports whether the head is on another git branch than the one that the team
// merges into, or on none. That one is the head of origin, or if git does not know it, a branch with a usual name.
func (h Head) IsOffDefaultBranch(ctx context.Context) bool {
	if h.Branch == "" {
		return h.Commit != ""
	}
	if ref, err := h.checkout.Line(ctx, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"); err == nil {
		return ref != "refs/remotes/origin/"+h.Branch
	}
	return !slices.Contains([]string{"main", "master", "trunk"}, h.Branch)
}
