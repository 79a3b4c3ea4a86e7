package project

import (
	"context"
	"os"
	"path/filepath"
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

// InGit reports whether dir is inside a git checkout. An empty dir is the working folder.
func InGit(dir string) bool {
	_, top, err := folders(dir)
	return err == nil && has(top, ".git")
}

// ReadHead returns the head of the checkout that holds dir. A decision is worth recording without
// it, so where git cannot tell, the head is empty.
func ReadHead(ctx context.Context, dir string) Head {
	if !InGit(dir) {
		return Head{}
	}
	h := Head{checkout: git.Client{Dir: dir}}
	out, err := h.checkout.Run(ctx, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD")
	commit, ref, _ := strings.Cut(strings.TrimSpace(out), "\n")
	if err != nil { // there is no commit yet
		commit = ""
		ref, _ = h.checkout.Line(ctx, "symbolic-ref", "--quiet", "HEAD")
	}
	if ref == "HEAD" {
		ref = h.rebasedRef(ctx)
	}
	if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
		h.Branch = branch
	}
	h.Commit = commit
	return h
}

// rebasedRef names the ref that is being rebased, or is "". While a rebase waits at a conflict, the head is detached.
func (h Head) rebasedRef(ctx context.Context) string {
	gitDir, _ := h.checkout.Line(ctx, "rev-parse", "--absolute-git-dir")
	for _, state := range []string{"rebase-merge", "rebase-apply"} {
		if ref, err := os.ReadFile(filepath.Join(gitDir, state, "head-name")); err == nil {
			return strings.TrimSpace(string(ref))
		}
	}
	return ""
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
	return !slices.Contains(usualDefaultBranches, h.Branch)
}

var usualDefaultBranches = []string{"main", "master", "trunk"}

// DefaultBranch names the git branch that the team merges into, such as origin/main, or is "" if there is none.
func (h Head) DefaultBranch(ctx context.Context) string {
	if h.Commit == "" {
		return ""
	}
	for _, name := range defaultBranchNames() {
		if found, err := h.checkout.Line(ctx, "rev-parse", "--verify", "--quiet", "--abbrev-ref", name); err == nil && found != "" {
			return found
		}
	}
	return ""
}

// defaultBranchNames lists the names that the default git branch may have here, the likeliest first.
func defaultBranchNames() []string {
	names := []string{"origin/HEAD"}
	for _, name := range usualDefaultBranches {
		names = append(names, "origin/"+name)
	}
	return append(names, usualDefaultBranches...)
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
