package derive

import (
	"slices"

	"precedent/model"
)

// Heads returns the nodes that no other supersedes, newest first. Nodes that supersede each other
// in a ring, with nothing above them, are all heads. It also reports whether the nodes are out of
// order: whether one supersedes another that is replayed after it.
func Heads(nodes []Node) (heads []Node, outOfOrder bool) {
	index := indexSuperseded(nodes)
	edges := func(visit func(above, below int)) {
		for i := range nodes {
			for _, id := range nodes[i].Supersedes {
				if isNext(nodes, i, id) {
					visit(i, i+1)
				} else if j, found := index[id]; found && j != i {
					visit(i, j)
				}
			}
		}
	}
	superseded := make([]bool, len(nodes))
	edges(func(above, below int) {
		superseded[below] = true
		outOfOrder = outOfOrder || nodes[below].Order.Compare(nodes[above].Order) > 0
	})
	if outOfOrder { // only then can there be a ring
		down, up := make([][]int, len(nodes)), make([][]int, len(nodes))
		edges(func(above, below int) {
			down[above] = append(down[above], below)
			up[below] = append(up[below], above)
		})
		clearTopRings(down, up, superseded)
	}
	for i := range nodes {
		if !superseded[i] {
			heads = append(heads, nodes[i])
		}
	}
	slices.SortFunc(heads, newestFirst)
	return heads, outOfOrder
}

func isNext(nodes []Node, i int, id model.DecisionID) bool {
	return i+1 < len(nodes) && nodes[i+1].ID == id
}

// indexSuperseded finds by id at least those nodes that are superseded by another than the one just before them.
// In a history those are few. But a decision on thousands of elements names more ids than there are nodes.
func indexSuperseded(nodes []Node) map[model.DecisionID]int {
	all := slices.ContainsFunc(nodes, func(n Node) bool { return len(n.Supersedes) > len(nodes) })
	wanted := map[model.DecisionID]bool{}
	for i := 0; i < len(nodes) && !all; i++ {
		for _, id := range nodes[i].Supersedes {
			if !isNext(nodes, i, id) {
				wanted[id] = true
			}
		}
	}
	index := map[model.DecisionID]int{}
	for i := range nodes {
		if all || wanted[nodes[i].ID] {
			index[nodes[i].ID] = i
		}
	}
	return index
}

// clearTopRings clears superseded for the nodes of each ring that has nothing above it. The node
// that a depth-first search finishes last is in such a ring, and what lies above it is that ring.
// The search then passes over everything below, and takes the next.
func clearTopRings(down, up [][]int, superseded []bool) {
	var finished []int
	seen := make([]bool, len(down))
	for i := range down {
		finished = postorder(down, i, seen, finished)
	}
	below, above := make([]bool, len(down)), make([]bool, len(down))
	for _, top := range slices.Backward(finished) {
		if below[top] {
			continue
		}
		postorder(down, top, below, nil)
		for _, i := range postorder(up, top, above, nil) {
			superseded[i] = false
		}
	}
}

func postorder(edges [][]int, from int, seen []bool, finished []int) []int {
	if seen[from] {
		return finished
	}
	seen[from] = true
	for _, next := range edges[from] {
		finished = postorder(edges, next, seen, finished)
	}
	return append(finished, from)
}

// skipping replaces each of nodes for which skip holds by the decisions that it supersedes, until none is left to skip.
func skipping(nodes []Node, lineage Lineage, skip func(Node) bool) (kept []Node) {
	if !slices.ContainsFunc(nodes, skip) {
		return nodes
	}
	seen := map[model.DecisionID]bool{}
	for pending := slices.Clone(nodes); len(pending) > 0; {
		node := pending[0]
		pending = pending[1:]
		if seen[node.ID] {
			continue
		}
		seen[node.ID] = true
		if !skip(node) {
			kept = append(kept, node)
			continue
		}
		node, _ = lineage(node.ID)
		pending = append(pending, nodesOf(node.Supersedes, lineage)...)
	}
	slices.SortFunc(kept, newestFirst)
	return kept
}

func nodesOf(ids []model.DecisionID, lineage Lineage) (nodes []Node) {
	for _, id := range ids {
		if node, ok := lineage(id); ok {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// ancestry tells which decisions lie below some others, walking down only as far as it is asked.
type ancestry struct {
	lineage Lineage
	seen    map[model.DecisionID]bool
	pending []Node // oldest first
}

// farBack is how many decisions an ancestry walks. What is older than those is taken to lie
// below, since sides seldom stay apart for so long.
const farBack = 1024

func newAncestry(lineage Lineage, tops ...Node) *ancestry {
	a := &ancestry{lineage: lineage, seen: map[model.DecisionID]bool{}}
	for _, top := range tops {
		a.add(top)
	}
	return a
}

func (a *ancestry) add(node Node) {
	if !a.seen[node.ID] {
		a.seen[node.ID] = true
		at, _ := slices.BinarySearchFunc(a.pending, node, func(x, y Node) int { return newestFirst(y, x) })
		a.pending = slices.Insert(a.pending, at, node)
	}
}

// includes reports whether node is one of the tops, or one of them was made on top of it.
func (a *ancestry) includes(node Node) bool {
	for !a.seen[node.ID] {
		last := len(a.pending) - 1
		if last < 0 || a.pending[last].Order.Compare(node.Order) < 0 {
			return false
		} else if len(a.seen) > farBack {
			break
		}
		next := a.pending[last]
		a.pending = a.pending[:last]
		for _, below := range nodesOf(next.Supersedes, a.lineage) {
			a.add(below)
		}
	}
	return true
}
