package app

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"precedent/app/project"
	"precedent/log"
	"precedent/model"
	"precedent/model/derive"
)

// placeScores has the elements that govern some places.
type placeScores struct {
	// candidates are all the elements that have a pattern near the places, be it their own or a proposed one.
	candidates []model.ElementID

	scores map[model.ElementID]float64
	// movedTo and movedOut are for the elements that were found through a move: see answers.ContextItem.
	movedTo  map[model.ElementID][]string
	movedOut map[model.ElementID]string
	// retired is for the elements that were found through retired patterns.
	retired map[model.ElementID][]string
	// proposals is for the elements that do not govern the places, but would if one of these were accepted.
	proposals map[model.ElementID][]model.Serial
}

func newPlaceScores() placeScores {
	return placeScores{
		scores: map[model.ElementID]float64{}, movedTo: map[model.ElementID][]string{}, movedOut: map[model.ElementID]string{},
		retired: map[model.ElementID][]string{}, proposals: map[model.ElementID][]model.Serial{},
	}
}

// placeWeight puts an element that governs a file ahead of those that only match a topic.
const placeWeight = 10

// scoreWithMoves scores the elements of a repository that govern some places in the checkout around dir.
// That includes the elements whose files have moved there, or have yet to move from there.
func (r *reading) scoreWithMoves(ctx context.Context, dir, repo string, places []model.Place, moves project.Moves) placeScores {
	g, old := newPlaceScores(), project.OldFilesIn(dir)
	g.scores, g.candidates = r.scorePlaces(repo, places)
	r.addRetired(ctx, &g, old, repo, places)
	r.followDeadPatterns(ctx, &g, dir, repo, places, moves)
	r.followFilesThatLeft(ctx, &g, old, dir, repo, moves.Arrivals(dir, places))
	return g
}

// addProposals adds the elements for which a waiting or rejected proposal names the places.
func (r *reading) addProposals(g *placeScores, repo string, places []model.Place) {
	for _, id := range g.candidates {
		if g.scores[id] > 0 {
			continue
		}
		for serial, paths := range r.ProposedPaths(id) {
			if score := model.Governs(paths, places); score > 0 && !model.DifferentRepos(repo, r.Event(serial).Decision.Repo()) {
				g.scores[id], g.proposals[id] = max(g.scores[id], score), append(g.proposals[id], serial)
			}
		}
	}
}

// scorePlaces scores the elements of a repository whose patterns match some places. It also returns all that it looked at.
func (r *reading) scorePlaces(repo string, places []model.Place) (scores map[model.ElementID]float64, candidates []model.ElementID) {
	scores = map[model.ElementID]float64{}
	if len(places) > 0 {
		candidates = r.MayGovern(places)
	}
	for _, id := range candidates {
		if score := model.Governs(r.PathsOf(id), places); score > 0 && r.hasPathsIn(repo, id) {
			scores[id] = placeWeight * score
		}
	}
	return scores, candidates
}

// followDeadPatterns adds the elements that have a pattern all of whose files have moved, some of them to the places.
func (r *reading) followDeadPatterns(ctx context.Context, g *placeScores, dir, repo string, places []model.Place, moves project.Moves) {
	readTree := sync.OnceValues(func() (*project.Tree, error) { return project.ReadTree(ctx, dir, "") })
	sources, mayLeadThere := moves.Sources(places), moves.MayLeadTo(places)
	isWanted := func(pattern string) bool {
		old := model.NewPlace(pattern)
		// Listing the project's files is slow, and adds nothing for a pattern that covers the places as it is.
		if !sources[old.Fixed()] || !slices.ContainsFunc(places, func(p model.Place) bool { return !old.Covers(p.Path) }) || !mayLeadThere(old) {
			return false
		}
		tree, err := readTree()
		return err == nil && tree.IsDead(pattern)
	}
	dead, origins := map[model.ElementID][]project.DeadPattern{}, PatternOrigins{}
	for _, id := range r.WithPatternsAt(sources) {
		for pattern := range model.SplitPaths(r.PathsOf(id)) {
			if isWanted(pattern) {
				if origins[id] == nil {
					origins[id] = r.patternOrigins(id, log.Identity{})
				}
				dead[id] = append(dead[id], origins.Dead(id, pattern))
			}
		}
	}
	if len(dead) == 0 {
		return
	}
	tree, _ := readTree() // it was read above
	movedTo := tree.Follow(ctx, slices.Concat(slices.Collect(maps.Values(dead))...), moves)
	for id, patterns := range dead {
		var followed []string
		for _, pattern := range patterns {
			followed = append(followed, movedTo[pattern]...)
		}
		followed = without(followed, slices.Collect(model.SplitPaths(r.PathsOf(id))))
		score := max(g.scores[id], placeWeight*model.Governs(strings.Join(followed, "\n"), places))
		if score > 0 && r.hasPathsIn(repo, id) {
			g.scores[id], g.movedTo[id] = score, followed
		}
	}
}

// followFilesThatLeft adds the elements that governed a file until it was moved out from under their patterns.
//
// Say that Cart governs src/cart, and src/cart/store.go becomes src/db/carts.go. Cart is still found from the new path,
// unless another element governs src/db: then the file was handed over to that one.
func (r *reading) followFilesThatLeft(ctx context.Context, g *placeScores, old *project.OldFiles, dir, repo string, arrivals project.Moves) {
	times := map[string]int64{} // of commits, since one may have moved thousands of files
	for _, m := range arrivals {
		from := []model.Place{model.NewPlace(m.From)}
		if !slices.ContainsFunc(r.MayGovern(from), func(id model.ElementID) bool { return g.scores[id] == 0 }) {
			continue // all that it could lead to have been found
		}
		before, candidates := r.scorePlaces(repo, from)
		retired := r.retiredPatterns(repo, candidates, func(p project.Retired) bool { return model.Governs(p.Pattern, from) > 0 && old.Existed(ctx, p) })
		for id := range retired {
			before[id] = placeWeight
		}
		after, _ := r.scorePlaces(repo, []model.Place{model.NewPlace(m.Path)})
		handedOver := false
		for id := range after {
			handedOver = handedOver || before[id] == 0
		}
		for id := range before {
			if handedOver || g.scores[id] > 0 {
				continue
			}
			if _, known := times[m.Commit]; !known {
				times[m.Commit] = project.CommitTime(ctx, dir, m.Commit)
			}
			// A file that had left before the element got its patterns was never governed by it.
			if len(retired[id]) > 0 || model.Governs(r.pathsAt(id, times[m.Commit]), from) > 0 {
				g.scores[id], g.movedOut[id] = placeWeight, m.Path
			}
		}
	}
}

// pathsAt returns the patterns that an element had at a Unix time.
func (r *reading) pathsAt(id model.ElementID, when int64) string {
	for w := range derive.HistoryOf(r.Reader, model.Write{Element: id, Key: model.PathsKey}) {
		if w.Date <= when {
			return w.Value
		}
	}
	return ""
}
