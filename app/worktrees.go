package app

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"precedent/app/project"
	"precedent/model"
)

// One question may be about files in several worktrees. Each has its own files and moves, and answers for itself.

// worktreePlaces are some places in the checkout around dir, with its recent moves.
type worktreePlaces struct {
	dir    string
	places []model.Place
	moves  project.Moves
}

// placesByWorktree lists the places that a query asks about. unchangedSince is as in answers.Context.
func (a *App) placesByWorktree(ctx context.Context, q *ContextQuery) (all []worktreePlaces, unchangedSince string, err error) {
	byDir, err := project.ByWorktree(q.Dir, q.Paths)
	if err != nil {
		return nil, "", err
	}
	var parts []ContextQuery
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		parts = append(parts, ContextQuery{Dir: dir, Paths: byDir[dir]})
	}
	if q.Diff || q.Changed != nil {
		parts = append(parts, ContextQuery{Dir: q.Dir, Diff: q.Diff, Rev: q.Rev, Changed: q.Changed})
	}
	for _, part := range parts {
		places, err := part.places(ctx)
		if err != nil {
			return nil, "", err
		} else if part.Diff && len(places) == 0 {
			unchangedSince = cmp.Or(q.Rev, "HEAD")
		}
		all = append(all, worktreePlaces{part.Dir, places, a.movesFor(ctx, part.Dir, places)})
	}
	return all, unchangedSince, nil
}

// scoreWorktrees scores the elements that govern the places, or for which that has been proposed.
func (r *reading) scoreWorktrees(ctx context.Context, repo string, all []worktreePlaces) placeScores {
	g := newPlaceScores()
	var places []model.Place
	for _, w := range all {
		found := r.scoreWithMoves(ctx, w.dir, repo, w.places, w.moves)
		for id, score := range found.scores {
			g.scores[id] = max(g.scores[id], score)
		}
		maps.Copy(g.movedTo, found.movedTo)
		maps.Copy(g.movedOut, found.movedOut)
		maps.Copy(g.retired, found.retired)
		g.candidates, places = append(g.candidates, found.candidates...), append(places, w.places...)
	}
	r.addProposals(&g, repo, places)
	return g
}
