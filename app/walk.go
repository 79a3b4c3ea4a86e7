package app

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"
	"time"

	"precedent/app/answers"
	"precedent/graph"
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
			edge.NotInEffect = link.NotInEffect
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
				Link: link.Kind, Dir: link.Dir, NotInEffect: link.NotInEffect, Repeat: reached[link.NeighborID],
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
			links = append(links, r.link(id, answers.Out, k.Key, r.Root(k.To)))
		}
	}
	for in := range r.InLinks(family) {
		if wanted(answers.In, in.Kind) {
			links = append(links, r.link(id, answers.In, in.Kind, in.From))
		}
	}
	slices.SortStableFunc(links, func(a, b answers.Link) int {
		return cmp.Or(cmp.Compare(b.Dir, a.Dir), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Neighbor, b.Neighbor))
	})
	return links
}

// Links is the graph at one moment, for a walk along its links. It reads no more of an element than it is asked for.
type Links struct{ r *reading }

// ReadLinks runs walk on the graph as of a time. walk may be run a second time, and must then start from the beginning.
func (a *App) ReadLinks(ctx context.Context, at time.Time, walk func(Links) error) error {
	return a.graph.Read(ctx, func(r *graph.Reader) error { return walk(Links{newReading(r.AsOf(at))}) })
}

// Find returns the id that an element has now, after any renames and merges.
func (l Links) Find(element string) (model.ElementID, error) {
	family, err := l.r.family(element)
	if err != nil {
		return "", err
	}
	return family[0], nil
}

// Label names an element.
func (l Links) Label(id model.ElementID) answers.ElementLabel {
	label := answers.ElementLabel{ElementRow: answers.ElementRow{ElementRef: l.r.ref(id)}}
	if label.Kind == RecordKind {
		label.Title = l.r.recordTitle(id)
	}
	return label
}

// Standing sums an element up: disputed if it has an open branch or a disputed successor, and otherwise what its status makes of its decisions.
func (l Links) Standing(id model.ElementID) model.Standing {
	status, successors := l.r.StatusAndSuccessors(id)
	switch {
	case len(l.r.branchedMembers(l.r.Family(id)))+len(l.r.DisputedSuccessors(id)) > 0:
		return model.Disputed
	case len(successors) > 0:
		return model.Replaced
	case status == "":
		return model.InForce
	}
	return model.StatusStanding(status)
}

// Count is how many links an element has in a direction.
func (l Links) Count(id model.ElementID, dir answers.Direction) (count int) {
	if dir == answers.Out {
		return l.r.LinksOut(id)
	}
	for range l.r.InLinks(l.r.Family(id)) {
		count++
	}
	return count
}

// Of yields the label of each link that an element has in a direction, and the element at its other end.
func (l Links) Of(id model.ElementID, dir answers.Direction) iter.Seq2[string, model.ElementID] {
	return func(yield func(string, model.ElementID) bool) {
		if dir == answers.In {
			for in := range l.r.InLinks(l.r.Family(id)) {
				if !yield(answers.LinkLabel(in.Kind, l.r.isNotInEffect(in.From, in.Kind)), in.From) {
					return
				}
			}
			return
		}
		isNew := l.r.distinctLinks()
		for k, last := range l.r.Current(id) {
			if k.IsLink() && last.Value != "" && isNew(k) && !yield(answers.LinkLabel(k.Key, l.r.isNotInEffect(id, k.Key)), l.r.Root(k.To)) {
				return
			}
		}
	}
}
