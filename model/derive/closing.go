package derive

import (
	"slices"

	"precedent/model"
)

// disputeEndings finds the sides that contradict each other although they set different values. One side has retired the
// element, or taken all its paths away, and another has gone on deciding there. Keeping both changes would end that side's
// decisions, or hide them from every file. So that side counts as having kept the value as it was.
func (b *Branch) disputeEndings() {
	for i, k := range b.Keys {
		c := &b.Contests[i]
		if c.Disputed || !endsElement(k, c.Before, c.AgreedValue()) {
			continue
		}
		for side := range b.Sides {
			if decided := b.decidersOn(side); c.Sides.At(side).By == "" && len(decided) > 0 {
				c.Sides.set(side, SideValue{Value: c.Before, By: decided[0]})
				c.Disputed = true
				if k == model.StatusKey {
					b.clashing = append(b.clashing, decided...)
				}
			}
		}
	}
}

// endsElement reports whether a change of one value retires an element, or leaves it with no paths.
func endsElement(k model.ValueKey, before, after string) bool {
	retires := model.StatusStanding(before) == model.InForce && model.StatusStanding(after) == model.Replaced && !turnsDown(after)
	return k == model.StatusKey && retires || k == model.PathsKey && before != "" && after == ""
}

// decidersOn lists the decisions by which a side has added a rule, a link or a value. It leaves out what only ends something.
func (b *Branch) decidersOn(side int) (decisions []model.DecisionID) {
	for i, k := range b.Keys {
		made := b.Contests[i].Sides.At(side)
		adds := made.By != "" && made.Value != "" && made.Value != b.Contests[i].Before && !endsElement(k, b.Contests[i].Before, made.Value)
		if adds && !k.IsBookkeeping() && k != model.NameKey && (!k.IsState() || made.Value == model.StateInForce) {
			decisions = append(decisions, made.By)
		}
	}
	return slices.Compact(decisions)
}
