package derive

import (
	"iter"
	"slices"

	"precedent/model"
)

// An element is superseded by its own link, "old SUPERSEDED_BY new", or by its successor's, "new SUPERSEDES old".
// Both close it in the same way. The second is a value of the successor, so the rules have to go and fetch it.

// incomingLink is a SUPERSEDES link as its target sees it.
type incomingLink struct {
	successor *Entity
	key       model.ValueKey
	history   []Written
}

// incomingLinks yields the SUPERSEDES links that have ever led to some elements.
func incomingLinks(log Log, elements []model.ElementID) iter.Seq2[model.ElementID, incomingLink] {
	return func(yield func(model.ElementID, incomingLink) bool) {
		for _, id := range elements {
			for _, from := range log.Superseding(id) {
				link := incomingLink{successor: log.Entity(from).Root(), key: model.ValueKey{Key: model.Supersedes, To: id}}
				if link.history = slices.Collect(link.successor.Writes(log, link.key)); len(link.history) > 0 && !yield(from, link) {
					return
				}
			}
		}
	}
}

// takesEffect reports false for a link from an element that is only proposed, or that was turned down.
func (l incomingLink) takesEffect(log Log) bool {
	status := Newest(l.successor.Writes(log, model.StatusKey)).Value
	return l.history[0].Value != "" && model.StatusStanding(status) != model.Proposed && !turnsDown(status)
}

// readSuperseders reads the SUPERSEDES links to the family.
func (a *assessor) readSuperseders() {
	for from, link := range incomingLinks(a.log, a.family) {
		if link.successor == a.root {
			continue
		}
		holders := slices.Collect(newHolding(a.log, link.successor).holders(slices.Values(link.history)))
		for i, w := range link.history {
			w.Authority = false // that is said of the successor, and firstEventOf is to look at this family
			if node, authority := a.firstEventOf(w); authority && !w.Duplicate {
				e := a.about(node)
				if e.incoming++; slices.Contains(holders, link.history[i]) {
					e.held++
					e.namesSuccessor = w.Value != ""
				}
			}
		}
		if link.takesEffect(a.log) {
			a.supersededBy(from, holders)
		}
	}
}

// readSupersededBy reads the family's own link to a successor, and returns its last write.
func (a *assessor) readSupersededBy(successor model.ElementID, history []Written) Written {
	last := a.readHolders(slices.Values(history))
	if last.Value != "" {
		holders := slices.Collect(a.holders(slices.Values(history)))
		a.supersededBy(successor, holders)
		for _, w := range holders {
			node, _ := a.firstEventOf(w)
			a.aboutWriter(w).namesSuccessor = !a.isFirst(node)
		}
	}
	return last
}

func (a *assessor) supersededBy(successor model.ElementID, holders []Written) {
	if slices.Contains(a.family, successor) {
		return
	}
	if !slices.Contains(a.Successors, successor) {
		a.Successors = append(a.Successors, successor)
	}
	a.addFamilyStanding(model.Replaced, holders)
}

// compareSuccessors adds a contest for each SUPERSEDES link to the entity that a side made. It goes by the
// name of the link in the other direction, and covers the writes to both.
func (b *Branch) compareSuccessors() {
	for _, link := range incomingLinks(b.log, b.Entity.Names) {
		if !b.sides.wrote(slices.Values(link.history)) || !link.takesEffect(b.log) {
			continue
		}
		k := model.ValueKey{Key: model.SupersededBy, To: link.successor.ID()}
		if at := slices.Index(b.Keys, k); at >= 0 {
			b.Keys, b.Contests = slices.Delete(b.Keys, at, at+1), slices.Delete(b.Contests, at, at+1)
		}
		// The successor's own branch may have been settled since. That states the link again, but settles nothing here.
		onlyRestates := func(w Written) bool { return w.Joins && w.Value != "" && !b.sides.contains(w.Decision) }
		writes := slices.AppendSeq(slices.DeleteFunc(link.history, onlyRestates), b.Entity.Writes(b.log, k))
		slices.SortStableFunc(writes, func(x, y Written) int { return y.Order.Compare(x.Order) })
		b.add(k, b.contestOver(slices.Values(writes), make([]bool, len(b.Sides))))
	}
}

// restateSupersedes gives a successor's SUPERSEDES links to the entity the result that was chosen for the link in the other direction.
func (b *Branch) restateSupersedes(successor model.ElementID, result string) (writes []model.Write) {
	for _, link := range incomingLinks(b.log, b.Entity.Names) {
		if link.successor.ID() == successor && b.sides.wrote(slices.Values(link.history)) {
			writes = append(writes, model.Write{Element: successor, Key: link.key, Value: result})
		}
	}
	return writes
}
