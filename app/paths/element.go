package paths

import (
	"context"
	"slices"
	"time"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/project"
	"precedent/model"
)

// Listing is the patterns of one element.
type Listing struct {
	answers.ElementPaths
	// Retired has the patterns that were removed where their files are gone, and that still count here.
	Retired []string `json:"retired_paths,omitempty"`
	// Files counts the files that each pattern matches. It is empty outside git.
	Files map[string]int `json:"files"`
	Dead  []Dead         `json:"dead"`
}

// Of lists an element's patterns, with what each of them matches.
func Of(ctx context.Context, a *app.App, element string) (Listing, error) {
	e, err := a.Element(ctx, element, time.Time{}, 1)
	if err != nil {
		return Listing{}, err
	}
	l := Listing{answers.ElementPaths{ElementRef: e.ElementRef, Paths: []string{}}, nil, map[string]int{}, []Dead{}}
	for _, v := range e.Values {
		if v.ValueKey == model.PathsKey {
			l.Paths = slices.AppendSeq(l.Paths, model.SplitPaths(v.Value))
		}
	}
	if !project.InGit(a.WorkDir()) {
		return l, nil
	}
	ctx = project.ReadingHeadOnce(ctx)
	tree, err := project.ReadTree(ctx, a.WorkDir(), "")
	if err != nil {
		return l, err
	}
	if l.Retired, err = a.RetiredPaths(ctx, e.ID); err != nil {
		return l, err
	}
	for _, pattern := range slices.Concat(l.Paths, l.Retired) {
		l.Files[pattern] = tree.Count(pattern)
	}
	l.Dead, err = FindDead(ctx, a, tree, []answers.ElementPaths{l.ElementPaths}, func(string) bool { return true })
	return l, err
}
