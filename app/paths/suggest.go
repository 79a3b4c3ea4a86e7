package paths

import (
	"context"
	"iter"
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

// candidate is an element with no paths, and its decisions that are in force or proposed.
type candidate struct {
	answers.ElementRef
	decisions []answers.Decision
}

// Suggest proposes patterns for the elements that have none. It records nothing.
func Suggest(ctx context.Context, a *app.App) (Suggestions, error) {
	found := Suggestions{Suggestions: []Suggestion{}}
	tree, err := project.ReadTree(ctx, a.WorkDir(), "")
	if err != nil {
		return found, err
	}
	candidates, records, err := findCandidates(ctx, a)
	if found.WithoutPaths = len(candidates); err != nil || len(candidates) == 0 {
		return found, err
	}
	sources, err := readEvidence(ctx, tree, records)
	if err != nil {
		return found, err
	}
	names := indexNames(tree, sources.isCode)
	for _, c := range candidates {
		var own []Suggestion
		for i := range c.decisions {
			d := &c.decisions[i]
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

// findCandidates also returns the files of all imported records.
func findCandidates(ctx context.Context, a *app.App) (candidates []candidate, records map[string]bool, err error) {
	err = a.ReadWhole(ctx, func(g app.Whole) error {
		candidates, records = nil, map[string]bool{}
		return g.EachElement(func(e *answers.Element, history iter.Seq[*answers.Decision]) error {
			c := candidate{ElementRef: e.ElementRef}
			for d := range history {
				if file := d.Summarize().File; file != "" {
					records[file] = true
				}
				if d.Standing.IsLive() && !d.Upkeep {
					c.decisions = append(c.decisions[max(len(c.decisions)+1-maxDecisionsRead, 0):], *d)
				}
			}
			hasPaths := slices.ContainsFunc(e.Values, func(v answers.Value) bool { return v.ValueKey == model.PathsKey })
			if !hasPaths && len(c.decisions) > 0 {
				candidates = append(candidates, c)
			}
			return ctx.Err()
		})
	})
	return candidates, records, err
}
