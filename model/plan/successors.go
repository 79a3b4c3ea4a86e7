package plan

import (
	"slices"

	"precedent/model"
	"precedent/model/derive"
)

// A SUPERSEDES link is a value of the successor, but it closes its target. So a teammate's decision that
// crosses it must open a branch on the target, and that is also where the branch is settled.

// newlySuperseded lists the elements that a decision closes by putting a SUPERSEDES link into effect. It takes
// authority on them. An imported record needs none, because the import closes the old record by a decision of its own.
func (b *batch) newlySuperseded(c *compiled) (closed []model.ElementID) {
	writes := c.FinalWrites()
	if c.verb != "" || slices.ContainsFunc(writes, func(w model.Write) bool { return w.Key == model.RevisionKey }) {
		return nil
	}
	after := func(element model.ElementID, k model.ValueKey) string {
		if at := slices.IndexFunc(writes, func(w model.Write) bool { return w.Element == element && w.Key == k }); at >= 0 {
			return writes[at].Value
		}
		return b.held(model.Write{Element: element, Key: k}).Value
	}
	status := func(element model.ElementID) string {
		return b.held(model.Write{Element: element, Key: model.StatusKey}).Value
	}
	for _, w := range writes {
		var links []model.ValueKey
		if w.Key.NamesPredecessor() && b.held(w).Value == "" {
			links = []model.ValueKey{w.Key}
		} else if w.Key == model.StatusKey && !c.proposed && !derive.CanSupersede(b.world, w.Element, status(w.Element)) {
			links = b.supersedesLinks(w.Element)
		}
		for _, k := range links {
			isLinked := b.element(k.To).exists && after(w.Element, k) != ""
			if isLinked && derive.CanSupersede(b.world, w.Element, after(w.Element, model.StatusKey), status(w.Element)) {
				closed = append(closed, k.To)
			}
		}
	}
	return closed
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
