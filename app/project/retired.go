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
	checkout := historyReader(top)
	known := map[Retired][]string{} // by the folder above the pattern, since neighbours are often retired together
	return func(p Retired) bool {
		place := model.NewPlace(p.Pattern)
		if err != nil || !has(top, filepath.FromSlash(place.Fixed())) {
			return false
		}
		p.Pattern = path.Dir(place.Fixed())
		then, isKnown := known[p]
		if !isKnown {
			then, _ = checkout.List(ctx, "ls-tree", "-r", "-z", "--name-only", p.lastCommitBefore(ctx, checkout), "--", "./"+p.Pattern)
			known[p] = then
		}
		return slices.ContainsFunc(then, func(file string) bool { return place.Covers(file) && has(top, filepath.FromSlash(file)) })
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

// CoversDeleted reports whether the pattern covers one of the places that the checkout around dir once had and now lacks.
// The change that deletes or moves some files is asked about by their old paths.
func (p Retired) CoversDeleted(ctx context.Context, dir string, places []model.Place) bool {
	pattern := model.NewPlace(p.Pattern)
	_, top, err := folders(dir)
	at := slices.IndexFunc(places, func(place model.Place) bool {
		return pattern.Covers(place.Path) && !has(top, filepath.FromSlash(place.Path))
	})
	if err != nil || at < 0 {
		return false
	}
	commit, _ := historyReader(top).Line(ctx, "rev-list", "-1", "HEAD", "--", ":(literal)"+places[at].Path)
	return commit != ""
}
