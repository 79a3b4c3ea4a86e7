package app

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"precedent/model"
)

// The bounds of a walk. Where it starts, every link is followed.
const (
	defaultDepth = 2
	maxFanOut    = 50
	maxSteps     = 20_000
)

// Walk follows links from an element. Each element is expanded once, where it is nearest the start.
func (a *App) Walk(ctx context.Context, q WalkQuery) (Walk, error) {
	return read(ctx, a, current, func(r *reading) (Walk, error) { return r.walk(q) })
}

func (r *reading) walk(q WalkQuery) (Walk, error) {
	family, err := r.family(q.Element)
	if err != nil {
		return Walk{}, err
	}
	walk := Walk{Links: []Edge{}}
	steps, children := []Step{{ElementRef: r.ref(family[0])}}, map[int][]int{}
	reached, followed := map[model.ElementID]bool{family[0]: true}, map[Edge]bool{}
	for i := 0; i < len(steps); i++ {
		at := steps[i]
		if at.Repeat || at.Depth >= cmp.Or(max(q.Depth, 0), defaultDepth) {
			continue
		}
		for _, link := range r.neighbours(at.ID, q) {
			edge := Edge{at.Name, link.Kind, link.Neighbor, at.ID, link.NeighborID}
			if link.Dir == In {
				edge = Edge{link.Neighbor, link.Kind, at.Name, link.NeighborID, at.ID}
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
			steps = append(steps, Step{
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

func (r *reading) neighbours(id model.ElementID, q WalkQuery) (links []Link) {
	family := r.Family(id)
	wanted := func(dir Direction, kind string) bool {
		return (q.Dir == "" || q.Dir == dir) && (q.Link == "" || strings.EqualFold(strings.TrimSpace(q.Link), kind))
	}
	isNew := r.distinctLinks()
	for k, last := range r.Current(id) {
		if k.IsLink() && last.Value != "" && wanted(Out, k.Key) && isNew(k) {
			links = append(links, r.link(Out, k.Key, r.Root(k.To)))
		}
	}
	for in := range r.InLinks(family) {
		if wanted(In, in.Kind) {
			links = append(links, r.link(In, in.Kind, in.From))
		}
	}
	slices.SortStableFunc(links, func(a, b Link) int {
		return cmp.Or(cmp.Compare(b.Dir, a.Dir), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Neighbor, b.Neighbor))
	})
	return links
}
