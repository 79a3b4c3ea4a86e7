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
	from      model.ElementID
	successor *Entity // the root of from
	key       model.ValueKey
	// history says when the link was in effect. See inEffect.
	history []Written
}

// incomingLinks yields the SUPERSEDES links that have ever led to some elements from outside their family.
func incomingLinks(log Log, elements []model.ElementID) iter.Seq[incomingLink] {
	return func(yield func(incomingLink) bool) {
		for _, id := range elements {
			for _, from := range log.Superseding(id) {
				successor, key := log.Entity(from).Root(), model.ValueKey{Key: model.Supersedes, To: id}
				if successor.ID() == log.Entity(id).Root().ID() {
					continue
				}
				history := inEffect(slices.Collect(successor.Writes(log, key)), slices.Collect(successor.Writes(log, model.StatusKey)))
				if len(history) > 0 && !yield(incomingLink{from, successor, key, history}) {
					return
				}
			}
		}
	}
}

// CanSupersede reports whether an element's SUPERSEDES links are in effect. They are not while it is proposed, or once
// it is turned down. Retiring it changes nothing about that, so the last other status decides.
// pending has the statuses that it is about to get, newest first.
func CanSupersede(log Log, id model.ElementID, pending ...string) bool {
	for _, status := range pending {
		if lets, decides := letsSupersede(status); decides {
			return lets
		}
	}
	for w := range HistoryOf(log, model.Write{Element: id, Key: model.StatusKey}) {
		if lets, decides := letsSupersede(w.Value); decides {
			return lets
		}
	}
	return true
}

// letsSupersede reports whether a status puts an element's SUPERSEDES links into effect. One that retires it does not decide that.
func letsSupersede(status string) (lets, decides bool) {
	return model.StatusStanding(status) == model.InForce, !model.Retires(status)
}

// inEffect takes the writes to a SUPERSEDES link and to its element's status, newest first. It returns the link's
// history as if it existed only while CanSupersede was true.
//
//	1 sets status=proposed and adds the link    the link is ""
//	2 sets status=accepted                      the link is "yes", by 2
func inEffect(links, statuses []Written) (history []Written) {
	var link, value string
	allowed := true
	for len(links)+len(statuses) > 0 {
		var w Written
		writesLink := len(statuses) == 0 || len(links) > 0 && links[len(links)-1].Order.Compare(statuses[len(statuses)-1].Order) <= 0
		if writesLink {
			w, links = links[len(links)-1], links[:len(links)-1]
			link = w.Value
		}
		if last := len(statuses) - 1; !writesLink || last >= 0 && statuses[last].Order == w.Order {
			w, statuses = statuses[last], statuses[:last]
			if lets, decides := letsSupersede(w.Value); decides {
				allowed = lets
			}
		}
		if w.Value = ""; allowed {
			w.Value = link
		}
		if writesLink || w.Value != value {
			history, value = append(history, w), w.Value
		}
	}
	slices.Reverse(history)
	return history
}

// readSuperseders reads the SUPERSEDES links to the family.
func (a *assessor) readSuperseders() {
	for link := range incomingLinks(a.log, a.family) {
		for i := range link.history {
			link.history[i].Authority = false // that was said of the successor, and firstEventOf is to look at this family
		}
		holders := slices.Collect(a.holders(slices.Values(link.history)))
		for _, w := range link.history {
			if node, authority := a.firstEventOf(w); authority && !w.Duplicate {
				e := a.about(node)
				if e.incoming++; slices.Contains(holders, w) {
					e.held++
				}
			}
		}
		a.supersededBy(link.from, holders)
	}
}

// readSupersededBy reads the family's own link to a successor, and returns its last write.
func (a *assessor) readSupersededBy(successor model.ElementID, history History) Written {
	holders := slices.Collect(a.holders(history))
	a.creditAll(holders)
	a.supersededBy(successor, holders)
	return Newest(slices.Values(holders))
}

// supersededBy takes the writes that hold a link between the family and a successor. They may have retired it.
func (a *assessor) supersededBy(successor model.ElementID, holders []Written) {
	if Newest(slices.Values(holders)).Value == "" || slices.Contains(a.family, successor) {
		return
	}
	if !slices.Contains(a.Successors, successor) {
		a.Successors = append(a.Successors, successor)
	}
	a.addFamilyStanding(model.Replaced, holders)
}

// compareSuccessors adds a contest for each SUPERSEDES link to the entity that a side wrote last. It goes by the
// name of the link in the other direction, and covers the writes to both.
func (b *Branch) compareSuccessors() {
	// The successor's own branch may have been settled since. That states the link again, but settles nothing here.
	onlyRestates := func(w Written) bool { return w.Joins && w.Value != "" && !b.sides.contains(w.Decision) }
	for link := range incomingLinks(b.log, b.Entity.Names) {
		writes := link.history
		for len(writes) > 0 && onlyRestates(writes[0]) {
			writes = writes[1:]
		}
		if len(writes) == 0 || !b.sides.contains(writes[0].Decision) {
			continue
		}
		k := model.ValueKey{Key: model.SupersededBy, To: link.successor.ID()}
		if at := slices.Index(b.Keys, k); at >= 0 {
			b.remove(at)
		}
		writes = slices.AppendSeq(writes, b.Entity.Writes(b.log, k))
		slices.SortStableFunc(writes, func(x, y Written) int { return y.Order.Compare(x.Order) })
		for i := range writes {
			writes[i].Authority = true // an earlier resolution here has none on the successor, and still gives the value before
		}
		b.add(k, b.contestOver(slices.Values(writes), make([]bool, len(b.Sides))))
	}
}

// dropSettledLinks takes out each SUPERSEDES link of the entity that has been settled on its target since the sides set it.
// Keeping the changes of all sides would otherwise undo that resolution.
func (b *Branch) dropSettledLinks() {
	for i, k := range slices.Backward(b.Keys) {
		if c := &b.Contests[i]; k.NamesPredecessor() && !c.Disputed && c.Current != c.AgreedValue() {
			if last := Newest(b.Entity.Writes(b.log, k)); last.Decision != "" && !last.Authority && !b.sides.contains(last.Decision) {
				b.remove(i)
			}
		}
	}
}

// restateSupersedes gives a successor's SUPERSEDES links to the entity the result that was chosen for the link in the
// other direction. It leaves a link alone that nobody has written since the sides parted.
func (b *Branch) restateSupersedes(successor model.ElementID, result string) (writes []model.Write) {
	for link := range incomingLinks(b.log, b.Entity.Names) {
		isRecent := len(b.Parted) == 0 || link.history[0].Order.Compare(b.Parted[0].Order) > 0
		if link.successor.ID() == successor && isRecent {
			writes = append(writes, model.Write{Element: successor, Key: link.key, Value: result})
		}
	}
	return writes
}

// DisputesSuperseding is for a branch on successor. It reports whether the sides disagree on whether that supersedes a
// family: they dispute the link itself, or the status that puts it into effect.
func (c *Comparison) DisputesSuperseding(log Log, successor *Entity, family []model.ElementID) bool {
	isLinked := false
	for _, id := range family {
		k := model.ValueKey{Key: model.Supersedes, To: id}
		if c.Disputes(k) {
			return true
		}
		isLinked = isLinked || Newest(successor.Writes(log, k)).Value != ""
	}
	if !isLinked || !c.Disputes(model.StatusKey) {
		return false
	}
	status, answers := c.on(model.StatusKey), map[bool]bool{}
	for _, side := range status.Sides.Setters() {
		answers[CanSupersede(log, successor.ID(), side.Value, status.Before)] = true
	}
	return len(answers) > 1
}
