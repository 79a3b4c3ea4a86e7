package app

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"precedent/app/project"
	"precedent/model"
	"precedent/model/codes"
)

// This file finds where retired patterns still count. See model.RetiresPatterns.

// retiringRefs returns the refs for upkeep that changes an element's patterns. tree is nil outside git.
func retiringRefs(tree *project.Tree, before, after []string) []model.Ref {
	removed := without(before, after)
	if tree == nil || len(removed) == 0 || slices.ContainsFunc(removed, func(pattern string) bool { return !tree.IsDead(pattern) }) {
		return nil
	}
	return []model.Ref{model.RetiresPatterns}
}

// refuseRetired returns a refusal if one of the patterns to remove has been retired already, and otherwise nil.
func (r *reading) refuseRetired(root model.ElementID, remove []string) error {
	for pattern := range r.RetiredPatterns(root) {
		if slices.ContainsFunc(remove, model.SamePatternAs(pattern)) {
			return model.Refuse(codes.BadInput, "the pattern %.80q is retired, and counts only where its old files are", pattern).
				Advise("to end it there too, add it and remove it again in a checkout that has those files")
		}
	}
	return nil
}

// retiredPatterns lists the retired patterns that some roots have in a repository, as far as counts is true for them.
func (r *reading) retiredPatterns(repo string, roots []model.ElementID, counts func(project.Retired) bool) map[model.ElementID][]string {
	found := map[model.ElementID][]string{}
	for _, id := range roots {
		for pattern, upkeep := range r.RetiredPatterns(id) {
			origin := r.Brief(upkeep.Serial).Decision.Origin()
			if !model.DifferentRepos(repo, origin.Repo) && counts(project.Retired{Pattern: pattern, Commit: origin.Commit, When: time.Unix(upkeep.Date, 0)}) {
				found[id] = append(found[id], pattern)
			}
		}
	}
	return found
}

// retiredWithFiles lists those retired patterns of some roots whose files the checkout around dir still has.
func (r *reading) retiredWithFiles(ctx context.Context, dir, repo string, roots []model.ElementID) map[model.ElementID][]string {
	old := project.OldFilesIn(dir)
	return r.retiredPatterns(repo, roots, func(p project.Retired) bool { return old.Remain(ctx, p) })
}

// addRetired adds the elements that govern some places in a checkout by a retired pattern.
func (r *reading) addRetired(ctx context.Context, g *placeScores, old *project.OldFiles, repo string, places []model.Place) {
	g.retired = r.retiredPatterns(repo, g.candidates, func(p project.Retired) bool {
		return model.Governs(p.Pattern, places) > 0 && (old.Remain(ctx, p) || old.WereDeleted(ctx, p, places))
	})
	for id, patterns := range g.retired {
		g.scores[id] = max(g.scores[id], placeWeight*model.Governs(strings.Join(patterns, "\n"), places))
	}
}

// RetiredPaths lists an element's retired patterns whose files the user's checkout still has.
func (a *App) RetiredPaths(ctx context.Context, id model.ElementID) ([]string, error) {
	repo, err := a.repoForReading(ctx)
	if err != nil {
		return nil, err
	}
	return read(ctx, a, current, func(r *reading) ([]string, error) {
		return r.retiredWithFiles(ctx, a.WorkDir(), repo, []model.ElementID{id})[id], nil
	})
}

// pathsHere calls visit for each element that has patterns in a repository. Those include the retired ones whose
// files the checkout around dir still has.
func (r *reading) pathsHere(ctx context.Context, dir, repo string, visit func(id model.ElementID, paths string)) {
	retired := r.retiredWithFiles(ctx, dir, repo, r.WithRetiredPatterns())
	r.Paths(func(id model.ElementID, paths string) {
		if len(retired[id]) > 0 {
			paths = strings.Join(slices.AppendSeq(retired[id], model.SplitPaths(paths)), "\n")
			delete(retired, id)
		}
		if r.hasPathsIn(repo, id) {
			visit(id, paths)
		}
	})
	for _, id := range slices.Sorted(maps.Keys(retired)) {
		visit(id, strings.Join(retired[id], "\n"))
	}
}
