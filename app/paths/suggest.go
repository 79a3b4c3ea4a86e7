package paths

import (
	"context"
	"slices"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/project"
	"precedent/model"
)

// The bounds on what is read and suggested for one element.
const (
	maxDecisionsRead = 20
	maxSuggestions   = 5
)

// Suggestion is a pattern that an element may govern. Only a person can tell.
type Suggestion struct {
	answers.ElementRef
	// Title is that of the decision which led to it.
	Title   string `json:"title"`
	Pattern string `json:"pattern"`
	Files   int    `json:"files"`
	// Evidence says where the pattern comes from.
	Evidence string `json:"evidence"`
}

// Suggestions is the answer to Suggest.
type Suggestions struct {
	// WithoutPaths counts the elements that are in force or proposed, and govern no files.
	WithoutPaths int          `json:"elements_without_paths"`
	Suggestions  []Suggestion `json:"suggestions"`
}

// Suggest proposes patterns for the elements that have none. It records nothing.
func Suggest(ctx context.Context, a *app.App) (Suggestions, error) {
	found := Suggestions{Suggestions: []Suggestion{}}
	ctx = project.ReadingHeadOnce(ctx)
	tree, err := project.ReadTree(ctx, a.WorkDir(), "")
	if err != nil {
		return found, err
	}
	candidates, err := a.WithoutPaths(ctx, maxDecisionsRead)
	if found.WithoutPaths = len(candidates); err != nil || len(candidates) == 0 {
		return found, err
	}
	records, err := a.RecordFiles(ctx)
	if err != nil {
		return found, err
	}
	sources, err := readEvidence(ctx, tree, records)
	if err != nil {
		return found, err
	}
	names := indexNames(tree, sources.isCode)
	for _, c := range candidates {
		var own []Suggestion
		for i := range c.Decisions {
			d := &c.Decisions[i]
			home, alike := sources.keptIn(d), names.namedLike(c.ElementRef, d)
			if len(home) > 0 {
				alike = nil // a like name in another package is a coincidence
			}
			for _, s := range slices.Concat(home, sources.namedIn(d), sources.changedWith(d), alike) {
				isCovered := slices.ContainsFunc(own, func(o Suggestion) bool { return model.NewPlace(o.Pattern).Covers(s.Pattern) })
				if !isCovered && len(own) < maxSuggestions {
					s.ElementRef, s.Title, s.Files = c.ElementRef, d.Title, tree.Count(s.Pattern)
					own = append(own, s)
				}
			}
		}
		found.Suggestions = append(found.Suggestions, own...)
	}
	return found, ctx.Err()
}
