package derive

import (
	"slices"

	"precedent/model"
)

// disputeEndings finds the sides that contradict each other although they set different values. One side has ended
// something, and another has gone on with it. That other side then counts as having kept the value as it was.
func (b *Branch) disputeEndings() {
	for i, k := range b.Keys {
		c := &b.Contests[i]
		if c.Disputed {
			continue
		}
		goesOn := b.goingOnDespite(k, c)
		for side := 0; goesOn != nil && side < len(b.Sides); side++ {
			if decided := goesOn(side); c.Sides.At(side).By == "" && len(decided) > 0 {
				c.Sides.set(side, SideValue{Value: c.Before, By: decided[0]})
				c.Disputed = true
				if !k.IsBookkeeping() {
					b.clashing = append(b.clashing, decided...)
				}
			}
		}
	}
}

// goingOnDespite returns nil unless a contest ends something. Otherwise it returns a function that lists the decisions of
// a side which go on with that:
//
//	the element is retired or superseded    any new decision, which would be ended
//	it loses all its paths                  any new decision, which would be found from no file
//	an imported record is replaced          a new version of the record, which would bring it back
func (b *Branch) goingOnDespite(k model.ValueKey, c *Contest) func(side int) []model.DecisionID {
	if endsElement(k, c.Before, c.AgreedValue()) {
		return b.decidersOn
	}
	id, isState := k.StateOf()
	if !isState || model.StateStanding(c.AgreedValue()) != model.Replaced {
		return nil
	}
	revision := slices.Index(b.Keys, model.RevisionKey)
	if revision < 0 || b.valueFrom(b.before, model.RevisionKey).Decision != id {
		return nil
	}
	return func(side int) []model.DecisionID {
		if made := b.Contests[revision].Sides.At(side); made.Value != "" && made.Value != b.Contests[revision].Before {
			return []model.DecisionID{made.By}
		}
		return nil
	}
}

// endsElement reports whether a change of one value retires or supersedes an element, or leaves it with no paths.
func endsElement(k model.ValueKey, before, after string) bool {
	retires := model.StatusStanding(before) == model.InForce && model.StatusStanding(after) == model.Replaced && !model.TurnsDown(after)
	return k == model.StatusKey && retires || k.NamesSuccessor() && before == "" && after != "" || k == model.PathsKey && before != "" && after == ""
}

// decidersOn lists the decisions by which a side has added a rule, a link or a value, or has merged the entity
// with another, in either direction. It leaves out what only ends something.
func (b *Branch) decidersOn(side int) (decisions []model.DecisionID) {
	for i, k := range b.Keys {
		made := b.Contests[i].Sides.At(side)
		adds := made.By != "" && made.Value != "" && made.Value != b.Contests[i].Before && !endsElement(k, b.Contests[i].Before, made.Value)
		if adds && !k.IsBookkeeping() && k != model.NameKey && (!k.IsState() || made.Value == model.StateInForce) {
			decisions = append(decisions, made.By)
		}
	}
	for _, h := range b.Entity.Handovers() {
		merge := Newest(slices.Values(h.History))
		isPartOfIt := slices.Contains(b.Entity.Names, h.Key.To) || slices.Contains(b.Entity.Names, h.From)
		if by := b.sides.of(merge.Decision); h.Key.Key == model.MergedInto && merge.Value != "" && isPartOfIt && by != nil && by.Bit(side) == 1 {
			decisions = append(decisions, merge.Decision)
		}
	}
	return slices.Compact(decisions)
}
