package linkmap

import (
	"context"
	"maps"
	"slices"
	"time"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/text"
)

// The bounds of a map. An element with more links than hubLinks in the direction followed is folded, unless it is
// the centre. Once maxNodes are placed on one side, every further element there is folded.
const (
	hubLinks = 12
	maxNodes = 60
	// readLinks is how many links of an element are looked at in each direction.
	readLinks = 2000
)

// request says which map to read. An empty dir is both directions, and an empty kind is every kind of link.
type request struct {
	centre model.ElementID
	at     time.Time
	depth  int
	dir    answers.Direction
	kind   string
}

// node is one element on the map.
type node struct {
	answers.ElementRef
	standing model.Standing
	// layer is 0 for the centre, negative for what leads to it, and positive for where it leads.
	layer, row int
	// link is the kind of link between the node and its parent, which is one layer nearer the centre.
	link     string
	parent   *node
	children []*node
	// repeat marks an element that is drawn with its links somewhere else. folded counts the links that are not drawn.
	repeat bool
	folded int
}

// graph is a tree on either side of the centre. An element that is reached again is repeated and not joined by a
// line, so no two lines cross.
type graph struct {
	// nodes starts with the centre. Within a layer they are in the order of their rows.
	nodes []*node
	// kinds are the kinds of link that were met, whether or not they were followed.
	kinds []string
	rows  int
}

// reader builds a graph from one read for each element.
type reader struct {
	request
	app      *app.App
	elements map[model.ElementID]*answers.Element
	kinds    map[string]bool
}

func read(ctx context.Context, a *app.App, q request) (graph, error) {
	r := reader{q, a, map[model.ElementID]*answers.Element{}, map[string]bool{}}
	centre, err := r.node(ctx, q.centre)
	if err != nil {
		return graph{}, err
	}
	g := graph{nodes: []*node{centre}}
	for _, dir := range []answers.Direction{answers.In, answers.Out} {
		if q.dir != "" && q.dir != dir {
			continue
		}
		side, err := r.side(ctx, centre, dir)
		if err != nil {
			return graph{}, err
		}
		g.nodes = append(g.nodes, side...)
	}
	g.kinds = slices.Sorted(maps.Keys(r.kinds))
	g.layOut()
	return g, nil
}

func (r *reader) node(ctx context.Context, id model.ElementID) (*node, error) {
	e := r.elements[id]
	if e == nil {
		read, err := r.app.Element(ctx, string(id), r.at, readLinks)
		if err != nil {
			return nil, err
		}
		e = &read
		r.elements[id], r.elements[e.ID] = e, e
	}
	return &node{ElementRef: e.ElementRef, standing: standingOf(e)}, nil
}

func standingOf(e *answers.Element) model.Standing {
	switch {
	case len(e.Branches) > 0:
		return model.Disputed
	case e.NotInForce == "":
		return model.InForce
	case len(e.SupersededBy) > 0:
		return model.Replaced
	}
	return model.StatusStanding(e.NotInForce)
}

// side follows links in one direction, breadth first, so that each element is unfolded where it is nearest the centre.
func (r *reader) side(ctx context.Context, centre *node, dir answers.Direction) ([]*node, error) {
	step := map[answers.Direction]int{answers.In: -1, answers.Out: 1}[dir]
	nodes, reached := []*node{centre}, map[model.ElementID]bool{centre.ID: true}
	for i := 0; i < len(nodes); i++ {
		parent := nodes[i]
		if parent.repeat {
			continue
		}
		links, total := r.links(r.elements[parent.ID], dir)
		if parent != centre && (parent.layer*step == r.depth || len(links) > hubLinks || len(nodes)+len(links) > maxNodes) {
			links = nil
		}
		links = links[:min(len(links), maxNodes)]
		parent.folded += total - len(links)
		for _, link := range links {
			child, err := r.node(ctx, text.Neighbour(link).ID)
			if err != nil {
				return nil, err
			}
			child.layer, child.link, child.parent, child.repeat = parent.layer+step, link.Kind, parent, reached[child.ID]
			reached[child.ID] = true
			parent.children, nodes = append(parent.children, child), append(nodes, child)
		}
	}
	return nodes[1:], nil
}

// links lists an element's links that the request follows. The total includes those that were not read, whose kind
// is not known.
func (r *reader) links(e *answers.Element, dir answers.Direction) (links []answers.Link, total int) {
	unread := map[answers.Direction]int{answers.In: e.LinksIn, answers.Out: e.LinksOut}[dir]
	for _, link := range e.Links {
		if link.Dir != dir {
			continue
		}
		unread--
		if r.kinds[link.Kind] = true; r.kind == "" || r.kind == link.Kind {
			links = append(links, link)
		}
	}
	return links, len(links) + unread
}

// layOut gives each leaf a row of its own and puts a parent in the middle of its children. It then shifts the
// shorter side down, so that both meet the centre on one row.
func (g *graph) layOut() {
	centre := g.nodes[0]
	middle := map[bool]int{}
	for _, left := range []bool{true, false} {
		next := 0
		middle[left] = place(centre.childrenOn(left), &next)
	}
	centre.row = max(middle[true], middle[false])
	g.rows = centre.row + 1
	for _, n := range g.nodes[1:] {
		n.row += centre.row - middle[n.layer < 0]
		g.rows = max(g.rows, n.row+1)
	}
}

// place gives rows to some siblings and all below them, from next on. It returns the row for their parent.
func place(siblings []*node, next *int) int {
	if len(siblings) == 0 {
		*next++
		return *next - 1
	}
	for _, n := range siblings {
		n.row = place(n.children, next)
	}
	return (siblings[0].row + siblings[len(siblings)-1].row) / 2
}

func (n *node) childrenOn(left bool) []*node {
	return slices.DeleteFunc(slices.Clone(n.children), func(child *node) bool { return (child.layer < 0) != left })
}
