package app

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"precedent/app/project"
	"precedent/model"
	"precedent/model/derive"
)

// All git branches and clones share one log, so a pattern can be removed before its files have left them all. To remove
// a pattern that matches no file is to retire it: it goes on counting in each checkout that still has those files.

// retiresRef is on the upkeep that retires the patterns which it removes.
var retiresRef = model.Ref{System: "upkeep", URL: "retires-patterns"}

// retiringRefs returns the refs for upkeep that changes an element's patterns. tree is nil outside git.
func retiringRefs(tree *project.Tree, before, after []string) []model.Ref {
	removed := slices.DeleteFunc(slices.Clone(before), func(pattern string) bool { return slices.Contains(after, pattern) })
	if tree == nil || len(removed) == 0 || slices.ContainsFunc(removed, func(pattern string) bool { return !tree.IsDead(pattern) }) {
		return nil
	}
	return []model.Ref{retiresRef}
}

// retiredPatterns lists the retired patterns of each element of a repository, as far as counts is true for them.
// Unless places is nil, it looks only at those that match one.
func (r *reading) retiredPatterns(repo string, places []model.Place, counts func(project.Retired) bool) map[model.ElementID][]string {
	found := map[model.ElementID][]string{}
	// The search index has the words of refs too, so this does not go through all elements.
	for _, id := range r.MayHaveProperty(model.PathsProp, retiresRef.System+":"+retiresRef.URL) {
		var next *derive.Written // the write that followed w
		later := slices.Collect(model.SplitPaths(r.PathsOf(id)))
		for w := range derive.HistoryOf(r.Reader, model.Write{Element: id, Key: model.PathsKey}) {
			for pattern := range model.SplitPaths(w.Value) {
				if next == nil || slices.ContainsFunc(later, model.SamePatternAs(pattern)) || places != nil && model.Governs(pattern, places) == 0 {
					continue
				}
				later = append(later, pattern) // only its last removal counts
				d := &r.Event(next.Serial).Decision
				if slices.Contains(model.ParseRefs(d.OwnRefs()), retiresRef) && !model.DifferentRepos(repo, d.Repo()) &&
					counts(project.Retired{Pattern: pattern, Commit: d.Origin().Commit, When: time.Unix(next.Date, 0)}) {
					found[id] = append(found[id], pattern)
				}
			}
			next = &w
		}
	}
	return found
}

// addRetired adds the elements that govern some places in the checkout around dir by a retired pattern.
func (r *reading) addRetired(ctx context.Context, g *placeScores, dir, repo string, places []model.Place) {
	if len(places) == 0 {
		return
	}
	hasLeftovers := project.Leftovers(ctx, dir)
	g.retired = r.retiredPatterns(repo, places, func(p project.Retired) bool { return hasLeftovers(p) || p.CoversDeleted(ctx, dir, places) })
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
		return r.retiredPatterns(repo, nil, project.Leftovers(ctx, a.WorkDir()))[id], nil
	})
}

// pathsHere calls visit for each element that has patterns in a repository. Those include the retired ones whose
// files the checkout around dir still has.
func (r *reading) pathsHere(ctx context.Context, dir, repo string, visit func(id model.ElementID, paths string)) {
	retired := r.retiredPatterns(repo, nil, project.Leftovers(ctx, dir))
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
