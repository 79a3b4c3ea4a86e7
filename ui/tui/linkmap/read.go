package linkmap

import (
	"cmp"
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
	// readLinks is how many links of an element are looked through for those of one kind.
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
	// title is that of an imported record, which is drawn by it.
	title    string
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

// reader builds a graph.
type reader struct {
	request
	links app.Links
	kinds map[string]bool
}

func read(ctx context.Context, a *app.App, q request) (g graph, err error) {
	err = a.ReadLinks(ctx, q.at, func(links app.Links) error {
		id, err := links.Find(string(q.centre))
		if err != nil {
			return err
		}
		r := reader{q, links, map[string]bool{}}
		centre := r.node(id)
		g = graph{nodes: []*node{centre}}
		for _, dir := range []answers.Direction{answers.In, answers.Out} {
			if q.dir == "" || q.dir == dir {
				g.nodes = append(g.nodes, r.side(centre, dir)...)
			}
		}
		g.kinds = slices.Sorted(maps.Keys(r.kinds))
		return nil
	})
	if err != nil {
		return graph{}, err
	}
	g.layOut()
	return g, nil
}

func (r *reader) node(id model.ElementID) *node {
	label := r.links.Label(id)
	return &node{ElementRef: label.ElementRef, title: label.Title, standing: r.links.Standing(id)}
}

// side follows links in one direction, breadth first, so that each element is unfolded where it is nearest the centre.
func (r *reader) side(centre *node, dir answers.Direction) []*node {
	step := map[answers.Direction]int{answers.In: -1, answers.Out: 1}[dir]
	nodes, reached := []*node{centre}, map[model.ElementID]bool{centre.ID: true}
	for i := 0; i < len(nodes); i++ {
		parent := nodes[i]
		if parent.repeat {
			continue
		}
		room := min(hubLinks, maxNodes-len(nodes))
		if parent.layer*step == r.depth {
			room = 0
		}
		total := r.links.Count(parent.ID, dir)
		var links []link
		if parent == centre || r.kind != "" || total > 0 && total <= room {
			links, total = r.followed(parent.ID, dir, total)
		}
		if parent != centre && len(links) > room {
			links = nil
		}
		links = links[:min(len(links), maxNodes)]
		parent.folded += total - len(links)
		for _, link := range links {
			child := r.node(link.other)
			child.layer, child.link, child.parent, child.repeat = parent.layer+step, link.kind, parent, reached[child.ID]
			reached[child.ID] = true
			parent.children, nodes = append(parent.children, child), append(nodes, child)
		}
	}
	return nodes[1:]
}

type link struct {
	kind  string
	other model.ElementID
}

// followed lists those of an element's links that the request follows, out of count that it has in a direction.
// The total includes the links that were not read, whose kind is not known.
func (r *reader) followed(id model.ElementID, dir answers.Direction, count int) (links []link, total int) {
	read := 0
	for kind, other := range r.links.Of(id, dir) {
		if r.kinds[kind] = true; r.kind == "" || r.kind == kind {
			links = append(links, link{kind, other})
		}
		if read++; read == readLinks {
			return links, len(links) + count - read
		}
	}
	return links, len(links)
}

// name is what the node is called on the map.
func (n *node) name() string { return cmp.Or(n.title, text.ElementName(n.ElementRef)) }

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
