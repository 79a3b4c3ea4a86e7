package project

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"time"

	"precedent/internal/git"
	"precedent/model"
)

// Retired is a pattern that was removed where it matched no file.
type Retired struct {
	Pattern string
	// Commit is the one that was checked out there, and When the time of the removal.
	Commit string
	When   time.Time
}

// Leftovers returns a test for whether the checkout around dir still has a file that a retired pattern was for. New files
// under the old name do not count. The test runs git only if the pattern's folder is there, and is not safe for concurrent use.
func Leftovers(ctx context.Context, dir string) func(Retired) bool {
	_, top, err := folders(dir)
	isThere, filesBefore := func(file string) bool { return has(top, filepath.FromSlash(file)) }, filesBeforeRemoval(ctx, dir)
	return func(p Retired) bool {
		return err == nil && isThere(model.NewPlace(p.Pattern).Fixed()) && slices.ContainsFunc(filesBefore(p), isThere)
	}
}

// filesBeforeRemoval returns a function that lists the files which a retired pattern covers in lastCommitBefore.
func filesBeforeRemoval(ctx context.Context, dir string) func(Retired) []string {
	_, top, _ := folders(dir)       // with no top, git lists nothing
	known := map[Retired][]string{} // by the folder above the pattern, since neighbours are often retired together
	return func(p Retired) []string {
		place := model.NewPlace(p.Pattern)
		p.Pattern = path.Dir(place.Fixed())
		if _, isKnown := known[p]; !isKnown {
			checkout := historyReader(top)
			known[p], _ = checkout.List(ctx, "ls-tree", "-r", "-z", "--name-only", p.lastCommitBefore(ctx, checkout), "--", "./"+p.Pattern)
			slices.Sort(known[p])
		}
		return slices.Collect(place.Covered(known[p]))
	}
}

// lastCommitBefore returns the newest commit of the checkout that came before the removal. If the clone lacks the
// commit of the removal, it goes by dates. If those tell nothing, as in a shallow clone, it returns the head.
func (p Retired) lastCommitBefore(ctx context.Context, checkout git.Client) string {
	if shared, _ := checkout.Line(ctx, "merge-base", "--end-of-options", p.Commit, "HEAD"); shared != "" {
		return shared
	}
	if older, _ := checkout.Line(ctx, "rev-list", "-1", "--first-parent", "--before="+p.When.UTC().Format(time.RFC3339), "HEAD", "--"); older != "" {
		return older
	}
	return "HEAD"
}

// CoversDeleted reports whether the pattern covers one of the places that the checkout around dir had before the removal,
// and now lacks. The change that deletes or moves some files is asked about by their old paths.
func (p Retired) CoversDeleted(ctx context.Context, dir string, places []model.Place) bool {
	const most = 100 // which keeps the command line short
	_, top, err := folders(dir)
	pattern := model.NewPlace(p.Pattern)
	var deleted []string
	for _, place := range places {
		if len(deleted) < most && pattern.Covers(place.Path) && !has(top, filepath.FromSlash(place.Path)) {
			deleted = append(deleted, ":(literal)"+place.Path)
		}
	}
	if err != nil || len(deleted) == 0 {
		return false
	}
	checkout := historyReader(top)
	commit, _ := checkout.Line(ctx, append([]string{"rev-list", "-1", p.lastCommitBefore(ctx, checkout), "--"}, deleted...)...)
	return commit != ""
}

// Behind returns a test for whether the checkout around dir still had a pattern's files when it parted from the one in which
// the pattern was retired. The test is not safe for concurrent use.
func Behind(ctx context.Context, dir string) func(Retired) bool {
	filesBefore := filesBeforeRemoval(ctx, dir)
	return func(p Retired) bool { return len(filesBefore(p)) > 0 }
}
