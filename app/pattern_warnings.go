package app

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"precedent/app/answers"
	"precedent/app/project"
	"precedent/model"
)

// This file compares the paths that one decision sets with the project's files. Outside git it warns of nothing.

const maxPatternWarnings = 10

// deadPatternWarnings names the patterns that a decision adds and that match no file.
func (a *App) deadPatternWarnings(ctx context.Context, recorded *answers.Recorded) []string {
	added := func(before, after []string) []string { return without(after, before) }
	return a.patternWarnings(ctx, recorded, added, func(tree *project.Tree, _ *answers.Change, pattern string) string {
		if !tree.IsDead(pattern) {
			return ""
		}
		warning := fmt.Sprintf("the pattern %.200q matches no file", pattern)
		if nearest := tree.Nearest(pattern); nearest != "" {
			warning += fmt.Sprintf(": did you mean %q?", nearest)
		}
		return warning
	})
}

// droppedPatternWarnings names the patterns whose files, here or on the default git branch, lose their element because a
// decision gives it other paths. Its writer may have meant to add those.
func (a *App) droppedPatternWarnings(ctx context.Context, recorded *answers.Recorded) []string {
	readDefault := sync.OnceValues(func() (*project.Tree, error) { return project.ReadDefaultTree(ctx, a.options.Project) })
	return a.patternWarnings(ctx, recorded, without, func(tree *project.Tree, c *answers.Change, pattern string) string {
		if c.After == "" {
			return ""
		}
		files := slices.Collect(tree.Matching(pattern))
		if shared, _ := readDefault(); shared != nil {
			files = slices.AppendSeq(files, shared.Matching(pattern))
		}
		if !slices.ContainsFunc(files, func(file string) bool { return model.Governs(c.After, []model.Place{model.NewPlace(file)}) == 0 }) {
			return ""
		}
		return fmt.Sprintf("setting paths replaces the whole list, so %s loses %.200q: to keep its decisions on those files, add that pattern again", c.Element, pattern)
	})
}

// patternWarnings calls check for some patterns of each change of paths. pick chooses them from the lists before and
// after the change. check returns a warning, or "".
func (a *App) patternWarnings(ctx context.Context, recorded *answers.Recorded, pick func(before, after []string) []string,
	check func(tree *project.Tree, c *answers.Change, pattern string) string) (warnings []string) {
	readTree := sync.OnceValues(func() (*project.Tree, error) { return project.ReadTree(ctx, a.options.Project, "") })
	for i := range recorded.Changes {
		c := &recorded.Changes[i]
		if c.ValueKey != model.PathsKey || a.options.Project == "" {
			continue
		}
		for _, pattern := range pick(slices.Collect(model.SplitPaths(c.Before)), slices.Collect(model.SplitPaths(c.After))) {
			tree, err := readTree()
			if err != nil || len(warnings) == maxPatternWarnings {
				return warnings
			} else if warning := check(tree, c, pattern); warning != "" {
				warnings = append(warnings, warning)
			}
		}
	}
	return warnings
}

// without lists the patterns that others lacks.
func without(patterns, others []string) []string {
	return slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool { return slices.Contains(others, pattern) })
}
