package app

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"precedent/app/answers"
	"precedent/model"
)

// The bounds of a walk. Where it starts, every link is followed.
const (
	defaultDepth = 2
	maxFanOut    = 50
	maxSteps     = 20_000
)

// Walk follows links from an element. Each element is expanded once, where it is nearest the start.
func (a *App) Walk(ctx context.Context, q WalkQuery) (answers.Walk, error) {
	return read(ctx, a, current, func(r *reading) (answers.Walk, error) { return r.walk(q) })
}

func (r *reading) walk(q WalkQuery) (answers.Walk, error) {
	family, err := r.family(q.Element)
	if err != nil {
		return answers.Walk{}, err
	}
	walk := answers.Walk{Links: []answers.Edge{}}
	steps, children := []answers.Step{{ElementRef: r.ref(family[0])}}, map[int][]int{}
	reached, followed := map[model.ElementID]bool{family[0]: true}, map[answers.Edge]bool{}
	for i := 0; i < len(steps); i++ {
		at := steps[i]
		if at.Repeat || at.Depth >= cmp.Or(max(q.Depth, 0), defaultDepth) {
			continue
		}
		for _, link := range r.neighbours(at.ID, q) {
			edge := answers.Edge{From: at.Name, Kind: link.Kind, To: link.Neighbor, FromID: at.ID, ToID: link.NeighborID}
			if link.Dir == answers.In {
				edge = answers.Edge{From: link.Neighbor, Kind: link.Kind, To: at.Name, FromID: link.NeighborID, ToID: at.ID}
			}
			if followed[edge] {
				continue
			}
			if i > 0 && len(children[i]) >= maxFanOut || len(steps) >= maxSteps {
				steps[i].Omitted++
				continue
			}
			followed[edge] = true
			walk.Links = append(walk.Links, edge)
			children[i] = append(children[i], len(steps))
			steps = append(steps, answers.Step{
				ElementRef: r.ref(link.NeighborID), Depth: at.Depth + 1, Parent: at.ID,
				Link: link.Kind, Dir: link.Dir, Repeat: reached[link.NeighborID],
			})
			reached[link.NeighborID] = true
		}
	}
	var draw func(int)
	draw = func(i int) {
		walk.Steps = append(walk.Steps, steps[i])
		for _, child := range children[i] {
			draw(child)
		}
	}
	draw(0)
	return walk, nil
}

func (r *reading) neighbours(id model.ElementID, q WalkQuery) (links []answers.Link) {
	family := r.Family(id)
	wanted := func(dir answers.Direction, kind string) bool {
		return (q.Dir == "" || q.Dir == dir) && (q.Link == "" || strings.EqualFold(strings.TrimSpace(q.Link), kind))
	}
	isNew := r.distinctLinks()
	for k, last := range r.Current(id) {
		if k.IsLink() && last.Value != "" && wanted(answers.Out, k.Key) && isNew(k) {
			links = append(links, r.link(answers.Out, k.Key, r.Root(k.To)))
		}
	}
	for in := range r.InLinks(family) {
		if wanted(answers.In, in.Kind) {
			links = append(links, r.link(answers.In, in.Kind, in.From))
		}
	}
	slices.SortStableFunc(links, func(a, b answers.Link) int {
		return cmp.Or(cmp.Compare(b.Dir, a.Dir), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Neighbor, b.Neighbor))
	})
	return links
}
