package app

import (
	"context"
	"slices"

	"precedent/app/answers"
	"precedent/model"
	"precedent/model/derive"
)

// Governors lists the paths that Paths does, in an order that depends only on the graph, and says which are disputed.
// It reads no names, so it is quick enough to repeat after each change of the log.
func (a *App) Governors(ctx context.Context) ([]answers.Governor, error) {
	repo, err := a.repoForReading(ctx)
	if err != nil {
		return nil, err
	}
	return read(ctx, a, current, func(r *reading) (all []answers.Governor, _ error) {
		disputed := map[model.ElementID]bool{}
		for id := range r.Branched() {
			if branch := r.Branch(id); branch != nil && slices.ContainsFunc(branch.Contests, func(c derive.Contest) bool { return c.Disputed }) {
				disputed[r.Root(id)] = true
			}
		}
		r.Paths(func(id model.ElementID, paths string) {
			if r.hasPathsIn(repo, id) && r.notInForce(id) == "" {
				all = append(all, answers.Governor{Paths: paths, Disputed: disputed[id]})
			}
		})
		return all, nil
	})
}
