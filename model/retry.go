package model

import (
	"iter"
	"slices"

	"precedent/model/codes"
)

// A decision's id is its content, so saying the same thing a second time needs other
// content. Its variants are the decision followed by 0, 1, 2… repeats of a bare upsert.

// repeat appends one more bare upsert. It reports false for a decision on no element.
func (b *batch) repeat(d *Decision) bool {
	if len(d.Shapes) == 0 {
		return false
	}
	again := Mutation{Op: UpsertElement, Element: d.Shapes[0]}
	if len(d.Mutations) > 0 {
		again.Element, again.Kind, again.Name = d.Mutations[0].Element, d.Mutations[0].Kind, d.Mutations[0].Name
	} else {
		again.Kind = b.element(again.Element).Kind
		again.Name = b.element(again.Element).Name.Name
	}
	d.Mutations = append(slices.Clip(d.Mutations), again)
	d.ID = d.ContentID()
	return true
}

// past finds a decision in the log or earlier in the batch.
func (b *batch) past(id DecisionID) (Past, bool) {
	if event := b.written[id]; event != nil {
		return Past{Event: event, Installs: []InstallID{event.Install}}, true
	}
	return b.world.Decision(id)
}

// variants yields the variants of a decision that are already recorded.
func (b *batch) variants(c *compiled) iter.Seq2[DecisionID, Past] {
	return func(yield func(DecisionID, Past) bool) {
		for d := c.Decision; ; {
			if past, ok := b.past(d.ID); !ok || !yield(d.ID, past) || !b.repeat(&d) {
				return
			}
		}
	}
}

func (b *batch) unusedVariant(c *compiled) Decision {
	d := c.Decision
	for {
		if _, used := b.past(d.ID); !used || !b.repeat(&d) {
			return d
		}
	}
}

// retryOf returns the event that already records this item, or nil if it says something new.
func (b *batch) retryOf(item int, c *compiled) (*Event, error) {
	var known []DecisionID
	var latest Past
	var sameDate *Event
	for id, past := range b.variants(c) {
		known = append(known, id)
		latest = past
		if c.dated && slices.ContainsFunc(past.Dates, c.date.Equal) {
			sameDate = past.Event
		}
	}
	// ours holds for this decision itself, and for what later items of the batch recorded in an earlier run.
	ours := func(id DecisionID) bool {
		last, ok := b.lastItem[id]
		return ok && last > item || slices.Contains(known, id)
	}
	if len(known) == 0 || b.settlesNewHeads(c, ours) {
		return nil, nil
	}
	if sameDate != nil {
		return sameDate, nil
	}
	var replacedBy []DecisionID
	for _, w := range c.FinalWrites() {
		if held := b.held(w); held.Value != w.Value && !ours(held.Decision) {
			replacedBy = append(replacedBy, held.Decision)
		}
	}
	if len(replacedBy) == 0 || b.aliveOnASide(c, known, latest) {
		return latest.Event, nil
	}
	for _, id := range replacedBy {
		past, ok := b.past(id)
		if ok && !b.policy.Override && (!slices.ContainsFunc(past.Installs, b.writer.Owns) || past.Event.Actor != b.writer.Actor) {
			return nil, Refuse(codes.RepeatsReplaced, "this repeats %s word for word, which %s has replaced with %q (%s)", latest.Event.Decision.ID, past.Event.Actor, past.Event.Decision.Title, id).
				About(Details{Decision: id}).LiftedBy(Override)
		}
	}
	return nil, nil
}

// settlesNewHeads reports whether supersedes_on reaches heads that the decision has not settled.
// A lone head counts only if taking authority is all that the decision does.
func (b *batch) settlesNewHeads(c *compiled, ours func(DecisionID) bool) bool {
	onlyAuthority := len(c.settles) > 0 && len(c.FinalWrites()) == 0
	return slices.ContainsFunc(c.settles, func(id ElementID) bool {
		heads := b.element(id).Heads
		return len(heads) > 1 || onlyAuthority && (len(heads) == 0 || !ours(heads[0]))
	})
}

// aliveOnASide reports whether the decision lost its values only to another side of an open branch.
func (b *batch) aliveOnASide(c *compiled, known []DecisionID, latest Past) bool {
	branched := func(id ElementID) bool { return len(b.element(id).Heads) > 1 }
	familyBranched := func(id ElementID) bool { return slices.ContainsFunc(b.element(id).Family, branched) }
	if latest.Standing == Disputed && slices.ContainsFunc(c.Targets, familyBranched) { // an earlier item may have settled it
		return true
	}
	isKnown := func(head DecisionID) bool { return slices.Contains(known, head) }
	for _, id := range c.Targets {
		if !branched(id) || !slices.ContainsFunc(b.element(id).Heads, isKnown) {
			return false
		}
	}
	return true
}

// FinalWrites lists what the decision leaves each value at, in the order of first mention.
func (d *Decision) FinalWrites() []Write {
	var all []Write
	at := map[Write]int{}
	for w := range d.Writes() {
		value := Write{Element: w.Element, Key: w.Key}
		if i, again := at[value]; again {
			all[i] = w
		} else {
			at[value] = len(all)
			all = append(all, w)
		}
	}
	return all
}
