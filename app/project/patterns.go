package project

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"precedent/model"
)

// FromTop takes a list of patterns for the project at top. If some are absolute paths inside it, or inside another worktree of
// its repository, it returns the list with those written from the top of that worktree. Otherwise it returns the list as it is.
func FromTop(top, list string) string {
	patterns, changed := slices.Collect(model.SplitPaths(list)), false
	for i, pattern := range patterns {
		// A pattern may start with a slash. In a project at /app, /app/models may well mean app/models.
		if top == "" || !filepath.IsAbs(pattern) || has(top, filepath.FromSlash(model.NewPlace(pattern).Fixed())) {
			continue
		}
		if place, err := PlaceOf(top, pattern); err == nil {
			patterns[i], changed = cmp.Or(place.Path, "**"), true
		}
	}
	if !changed {
		return list
	}
	return strings.Join(patterns, ",")
}
