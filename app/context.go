package app

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"precedent/app/answers"
	"precedent/app/meaning"
	"precedent/model"
)

// The bounds of an answer to a ContextQuery.
const (
	defaultItems  = 15
	maxReasons    = 40 // for each element
	maxRelevant   = 10 // of those, the best matches for a topic
	maxSuccessors = 5  // beyond the limit on elements
	maxDeadEnds   = 15
	maxNeighbors  = 25   // in each direction
	maxRationale  = 8000 // bytes
)

// Context says which elements govern some files or a topic, and why they are as they are.
func (a *App) Context(ctx context.Context, q ContextQuery) (answers.Context, error) {
	asked, unchangedSince, err := a.placesByWorktree(ctx, &q)
	if err != nil {
		return answers.Context{}, err
	}
	repo, err := a.repoForReading(ctx)
	if err != nil {
		return answers.Context{}, err
	}
	everything := len(q.Paths) == 0 && !q.Diff && strings.TrimSpace(q.About) == ""
	return read(ctx, a, current, func(r *reading) (answers.Context, error) {
		governing := r.scoreWorktrees(ctx, repo, asked)
		scores := governing.scores
		var confidence answers.Confidence
		var relevant map[model.ElementID][]model.Serial
		if everything || strings.TrimSpace(q.About) != "" {
			about, err := a.query(ctx, r, q.About)
			if err != nil {
				return answers.Context{}, err
			}
			relevant, confidence = r.scoreTopic(about, a.Meaning(), scores)
		}
		if everything {
			confidence = answers.Confidence{}
			for l := range r.List("") {
				if !l.Former {
					scores[l.Element()] += 0.01
				}
			}
		}
		ranked := bestFirst(scores)
		found := answers.Context{Items: []answers.ContextItem{}, Total: len(ranked), UnchangedSince: unchangedSince, Confidence: confidence}
		limit, shown := cmp.Or(max(q.Max, 0), defaultItems), map[model.ElementID]bool{}
		var add func(id model.ElementID, score float64, successorOf *answers.ElementRef)
		add = func(id model.ElementID, score float64, successorOf *answers.ElementRef) {
			if shown[id] || len(found.Items) >= limit+maxSuccessors || len(found.Items) >= limit && successorOf == nil {
				return
			}
			item := r.foundItem(id, governing.proposals[id], relevant[id], q.Brief)
			item.Score, item.SuccessorOf, shown[id] = rounded(score), successorOf, true
			item.PathsIn, item.MovedTo, item.MovedOut = r.pathsElsewhere(repo, id), governing.movedTo[id], governing.movedOut[id]
			item.RetiredPaths = governing.retired[id]
			found.Items = append(found.Items, item)
			if _, ranked := scores[id]; !ranked {
				found.Total++
			}
			if everything {
				return
			}
			for _, successor := range item.SupersededBy {
				add(successor.ID, score, &item.ElementRef)
			}
		}
		for _, id := range pageOf(ranked, Page{Limit: limit}) {
			add(id, scores[id], nil)
		}
		found.Shown, found.Omitted = len(found.Items), found.Total-len(found.Items)
		return found, nil
	})
}

// scoreTopic gives each element the score of its name or of its best decision. With no words,
// the most recently decided come first. It also returns for each element the decisions that match the words, best first.
func (r *reading) scoreTopic(q model.Query, index meaning.Index, scores map[model.ElementID]float64) (map[model.ElementID][]model.Serial, answers.Confidence) {
	const considered = 200
	found, confidence := r.find(q, index, considered)
	if !q.HasWords() {
		for i := range found.Decisions {
			found.Decisions[i].Score = 1 - float32(i)/(2*considered)
		}
	}
	topic, best := map[model.ElementID]float32{}, float32(0)
	relevant := map[model.ElementID][]model.Serial{}
	give := func(id model.ElementID, score float32) {
		topic[id] = max(topic[id], score)
		best = max(best, score)
	}
	for _, m := range found.Elements {
		give(m.ID, m.Score)
	}
	for _, m := range found.Decisions {
		d := &r.Event(m.Serial).Decision
		if d.Has(model.UpkeepMark) {
			continue
		}
		for _, role := range d.Roles(nil) {
			if root := r.Root(role.Element); d.ProvenanceOnly || role.Authority {
				give(root, m.Score)
				if q.HasWords() && len(relevant[root]) < maxRelevant && !slices.Contains(relevant[root], m.Serial) {
					relevant[root] = append(relevant[root], m.Serial)
				}
			} else {
				give(root, m.Score/2)
			}
		}
	}
	ranked := bestFirst(topic)
	if confidence.Match == answers.MatchNone {
		ranked = pageOf(ranked, Page{Limit: maxNearMisses})
	}
	for _, id := range ranked {
		if topic[id] >= best/8 || q.Text == "" { // the rest share no more than a stray word
			scores[id] += float64(topic[id])
		}
	}
	return relevant, confidence
}

// bestFirst lists elements by their scores, in the same order on every replica.
func bestFirst[T float32 | float64](scores map[model.ElementID]T) []model.ElementID {
	return slices.SortedFunc(maps.Keys(scores), func(a, b model.ElementID) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b))
	})
}
