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
	l := Listing{answers.ElementPaths{ElementRef: e.ElementRef, Paths: []string{}}, map[string]int{}, []Dead{}}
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
	for _, pattern := range l.Paths {
		l.Files[pattern] = tree.Count(pattern)
	}
	l.Dead, err = FindDead(ctx, a, tree, []answers.ElementPaths{l.ElementPaths}, func(string) bool { return true })
	return l, err
}
