package plan

import (
	"slices"

	"precedent/model"
	"precedent/model/derive"
)

// A SUPERSEDES link is a value of the successor, but it closes its target. So a teammate's decision that
// crosses it must open a branch on the target, and that is also where the branch is settled.

// supersession is one root that supersedes another.
type supersession struct{ old, successor model.ElementID }

// closeSuperseded finds the links between an element and its successor that a decision puts into effect, and checks them.
// The decision takes authority on the target of each SUPERSEDES link. An imported record needs none, because the import
// closes the old record by a decision of its own. Nor does a retraction, which readers pass over.
func (b *batch) closeSuperseded(c *compiled) error {
	after := outcome{batch: b, writes: c.FinalWrites()}
	if c.ownMutations == 0 {
		after.settles = c.resolves
	}
	if c.verb != "" && c.verb != model.Retract || slices.ContainsFunc(after.writes, func(w model.Write) bool { return w.Key == model.RevisionKey }) {
		return nil
	}
	var started []supersession
	start := func(old, successor model.ElementID) {
		if s := (supersession{b.root(old), b.root(successor)}); s.old != s.successor {
			started, b.element(s.old).successors = append(started, s), append(b.element(s.old).successors, s.successor)
		}
	}
	for _, w := range after.writes {
		var links []model.ValueKey
		switch {
		case w.Key.NamesSuccessor() && w.Value != "" && b.held(w).Value == "":
			start(w.Element, w.Key.To)
		case w.Key.NamesPredecessor() && b.held(w).Value == "":
			links = []model.ValueKey{w.Key}
		case w.Key == model.StatusKey && !c.proposed && !derive.CanSupersede(b.world, w.Element, b.held(w).Value):
			links = b.supersedesLinks(w.Element)
		}
		for _, k := range links {
			if after.value(w.Element, k) == "" || !after.canSupersede(w.Element) {
				continue
			}
			if start(k.To, w.Element); b.element(k.To).exists && c.verb == "" {
				c.Targets, c.Shapes = append(c.Targets, k.To), append(c.Shapes, k.To)
			}
		}
	}
	c.Shapes = sortedSet(c.Shapes)
	return b.checkReopening(c, after, started)
}

// outcome is the graph as a decision will leave it.
type outcome struct {
	*batch
	writes []model.Write
	// settles lists the elements whose branches it settles, if it is a resolution.
	settles []model.ElementID
}

func (o outcome) value(element model.ElementID, k model.ValueKey) string {
	if at := slices.IndexFunc(o.writes, func(w model.Write) bool { return w.Key == k && o.root(w.Element) == o.root(element) }); at >= 0 {
		return o.writes[at].Value
	}
	return o.held(model.Write{Element: element, Key: k}).Value
}

func (o outcome) canSupersede(id model.ElementID) bool {
	return derive.CanSupersede(o.world, id, o.value(id, model.StatusKey), o.held(model.Write{Element: id, Key: model.StatusKey}).Value)
}

// supersedesLinks lists the SUPERSEDES links that an element has ever had, in the batch or before it.
func (b *batch) supersedesLinks(id model.ElementID) (links []model.ValueKey) {
	root := b.element(b.root(id))
	for k := range root.values {
		links = append(links, k)
	}
	for k := range root.entity.Values(b.world) {
		links = append(links, k)
	}
	return slices.DeleteFunc(links, func(k model.ValueKey) bool { return !k.NamesPredecessor() })
}

// settlesSuperseding reports whether a write is to a SUPERSEDES link whose target's branch the decision settles. It
// then needs no authority on the successor, where it could open a second branch on the same question.
func (b *batch) settlesSuperseding(c *compiled, w model.Write) bool {
	return w.Key.NamesPredecessor() && b.resolves(c, w.Key.To) && !b.resolves(c, w.Element)
}

// retireOpposite is for a draft that retires a link between an element and its successor. It retires the link in the other
// direction too, which says the same, and reports whether there has ever been one.
func (b *batch) retireOpposite(c *compiled, link model.Write) (found bool) {
	opposite, ok := link.Opposite()
	if !ok || b.writer.Imports {
		return false
	}
	for _, opposite.Key.To = range b.element(link.Element).entity.Root().Members() {
		if b.held(opposite).Decision != "" {
			b.addWrite(c, opposite)
			found = true
		}
	}
	return found
}
