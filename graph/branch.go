package graph

import (
	"slices"

	"precedent/model"
)

// Branch is an element's open branch.
type Branch struct {
	*model.Fork
	// Keys lists the values that some side touched, and Contests what the sides make of each.
	Keys     []model.ValueKey
	Contests []model.Contest
}

// Fork is how an element's heads part.
func (r *Reader) Fork(id model.ElementID) *model.Fork {
	s := r.Summary(id)
	heads := make([]model.Node, len(s.Heads))
	for i, head := range s.Heads {
		heads[i] = r.restrictTo(id, head)
	}
	return model.NewFork(heads, r.lineage(id), s.outOfOrder)
}

// Branch returns nil for an element with fewer than two heads.
func (r *Reader) Branch(id model.ElementID) *Branch {
	if r.branches[id] == nil {
		r.branches[id] = r.branch(id, func(model.ElementID) bool { return true })
	}
	return r.branches[id]
}

// branch follows a side that renamed or merged the element to those of its new names that are wanted.
func (r *Reader) branch(id model.ElementID, wanted func(to model.ElementID) bool) *Branch {
	if len(r.Summary(id).Heads) < 2 {
		return nil
	}
	b := &Branch{Fork: r.Fork(id)}
	for k, history := range r.histories([]model.ElementID{id}, allValues) {
		if contest, touched := b.Contest(history); touched {
			b.Keys = append(b.Keys, k)
			b.Contests = append(b.Contests, contest)
		}
	}
	for i, link := range b.Keys {
		if !link.Forwards() || link.To == id || !wanted(link.To) {
			continue
		}
		for side, made := range b.Contests[i].Sides {
			if made.By != "" && made.Value != "" {
				r.continueSide(b, id, side, link.To, made.By)
			}
		}
	}
	return b
}

// continueSide adds to a side what has been decided under a new name, from the decision that gave it.
func (r *Reader) continueSide(b *Branch, id model.ElementID, side int, to model.ElementID, from model.DecisionID) {
	orderOf := func(id model.DecisionID) model.Order {
		d, _ := r.Decision(id)
		return d.Order
	}
	family := r.Family(id)
	others := slices.DeleteFunc(r.Family(to), func(member model.ElementID) bool { return member == id })
	for i, k := range b.Keys {
		if k.Forwards() {
			continue
		}
		contest := &b.Contests[i]
		contest.Current = r.Last(family, k).Value
		last := r.Last(others, k)
		if last.Order.Compare(orderOf(from)) >= 0 && last.Order.Compare(orderOf(contest.Sides[side].By)) > 0 {
			contest.Continue(side, last)
		}
	}
}

// longestResolutionWalk bounds, in decisions, the walk down the sides of a branch that is already
// resolved. Past it the resolution itself is taken as the reason for the values that it wrote.
const longestResolutionWalk = 4096

// resolvedBranches looks up the sides that decisions joined on a family.
func (r *Reader) resolvedBranches(family []model.ElementID) func(model.DecisionID) *model.Fork {
	var known map[model.DecisionID]*model.Fork
	return func(id model.DecisionID) *model.Fork {
		fork, ok := known[id]
		if ok {
			return fork
		}
		d, _ := r.Decision(id)
		for _, member := range family {
			if fork != nil || !d.HasAuthority(member) {
				continue
			}
			steps, lineage := 0, r.lineage(member)
			fork = model.Joined(r.restrictTo(member, d.Node).Supersedes, func(id model.DecisionID) (model.Node, bool) {
				steps++
				if steps > longestResolutionWalk {
					return model.Node{}, false
				}
				return lineage(id)
			}, r.Summary(member).outOfOrder)
			if steps > longestResolutionWalk {
				fork = nil
			}
		}
		if known == nil {
			known = map[model.DecisionID]*model.Fork{}
		}
		known[id] = fork
		return fork
	}
}
