package derive

import (
	"slices"

	"precedent/model"
)

// AllSides stands for no side in particular, where every side's changes are kept.
const AllSides = -1

// ResolvingWrites lists the writes that resolve the branch. results[i] is the value chosen for Keys[i].
//
// Sides may also have renamed or merged, and made decisions that set no value. taken is the side of which
// those are kept, or AllSides. The losing decisions that set no value get the state replacedAs.
func (b *Branch) ResolvingWrites(results []string, taken int, replacedAs string) []model.Write {
	v := b.chosenViewpoint(results, taken)
	var writes []model.Write
	if slices.ContainsFunc(b.Entity.Handovers(), b.isBySide) {
		writes = b.restateRelated(v)
		writes = append(b.keepMergedValues(v, writes), writes...)
	}
	for i, k := range b.Keys {
		result := results[i]
		if k == model.NameKey {
			continue
		}
		if k.NamesSuccessor() {
			incoming := b.restateSupersedes(k.To, result)
			if writes = append(writes, incoming...); len(incoming) > 0 && Newest(b.Entity.Writes(b.log, k)).Decision == "" {
				continue
			}
		}
		if b.isMergedAway(v.entity) {
			if result == b.valueFrom(v, k).Value { // the target has it, so the merged entity only goes back to what it had
				result = Newest(v.entity.writes(b.log, k, v.hidden)).Value
			} else {
				writes = append(writes, model.Write{Element: v.entity.Root().ID(), Key: k, Value: result})
			}
		}
		writes = append(writes, model.Write{Element: v.entity.ID(), Key: k, Value: result})
	}
	return append(writes, b.restateProse(v.entity.ID(), taken, replacedAs)...)
}

// Subject is the element that the branch's values belong to once it is resolved. The arguments are those of ResolvingWrites.
func (b *Branch) Subject(results []string, taken int) model.ElementID {
	e := b.chosenViewpoint(results, taken).entity
	if b.isMergedAway(e) {
		e = e.Root()
	}
	return e.ID()
}

// chosenViewpoint is that of the side whose renames and merges stay.
func (b *Branch) chosenViewpoint(results []string, taken int) viewpoint {
	if at := slices.Index(b.Keys, model.NameKey); at >= 0 {
		name := &b.Contests[at]
		asChosen := func(side SideValue) bool { return side.Value == results[at] }
		if taken == AllSides && (name.Disputed || results[at] != name.Current) || taken != AllSides && !asChosen(name.Sides.At(taken)) {
			taken = slices.IndexFunc(name.Sides.All(), asChosen)
		}
	}
	if taken == AllSides {
		return viewpoint{nil, b.Entity}
	}
	return b.Sides[taken].viewpoint
}

// restateRelated makes the renames and merges those of a viewpoint, and puts back what the other
// sides changed on the elements that they connected with the entity.
func (b *Branch) restateRelated(v viewpoint) (writes []model.Write) {
	for _, h := range b.Entity.Handovers() {
		if b.isBySide(h) {
			writes = append(writes, model.Write{Element: h.From, Key: h.Key, Value: Newest(v.hidden.from(slices.Values(h.History))).Value})
		}
	}
	keys := b.touchedKeys()
	for _, id := range b.Entity.Related() {
		other := v.entity.naming.Entity(id)
		if other == v.entity || other.ID() != id {
			continue
		}
		if slices.Contains(b.Entity.Names, id) && !b.existsFrom(v, other) {
			// Only a losing side gave this name. It goes on resolving, and is no element of its own.
			writes = append(writes, model.Write{Element: id, Key: model.ValueKey{Key: model.RenamedTo, To: v.entity.ID()}, Value: model.Linked})
			continue
		}
		for _, k := range keys {
			if Newest(other.ownWrites(b.log, k, v.hidden)).Value != Newest(other.ownWrites(b.log, k, nil)).Value {
				writes = append(writes, model.Write{Element: id, Key: k, Value: Newest(other.writes(b.log, k, v.hidden)).Value})
			}
		}
	}
	return writes
}

// keepMergedValues writes each value that the restated merges would otherwise change from what a viewpoint saw.
//
// A merge that another side took back counts from the resolution that restores it. It then comes after later merges,
// whose values would win over its own, and it brings back the values that the target has unset since.
func (b *Branch) keepMergedValues(v viewpoint, restated []model.Write) (writes []model.Write) {
	seen, after := v.entity.Root(), b.Entity.with(restated, v.entity.ID()).Root()
	if len(after.Merged) == 0 {
		return nil
	}
	for k := range b.log.RawValues(seen.Members()) {
		if k.Forwards() {
			continue
		}
		if saw := Newest(seen.writes(b.log, k, v.hidden)).Value; saw != Newest(after.writes(b.log, k, v.hidden)).Value {
			writes = append(writes, model.Write{Element: seen.ID(), Key: k, Value: saw})
		}
	}
	return writes
}

// existsFrom reports whether an entity has any decision that can be seen from a viewpoint.
func (b *Branch) existsFrom(v viewpoint, e *Entity) bool {
	return slices.ContainsFunc(e.Names, func(id model.ElementID) bool {
		heads, _ := b.log.RawHeads(id)
		unseen := func(n Node) bool { return b.isVoid(n) || v.hidden != nil && v.hidden(n.ID) }
		return len(skipping(heads, b.log.Lineage([]model.ElementID{id}), unseen)) > 0
	})
}

// restateProse writes the state of each head that has no effect at all, as another client's may
// not. It is in force only as a head, so the resolution would otherwise replace even the one that it takes.
func (b *Branch) restateProse(element model.ElementID, taken int, replacedAs string) (writes []model.Write) {
	for i, side := range b.Sides {
		d := &b.log.Original(side.Head.Serial).Decision
		if len(d.Effects(d.Roles(nil), nil)) > 0 {
			continue
		}
		state := replacedAs
		if taken == AllSides || taken == i {
			state = model.StateInForce
		}
		writes = append(writes, model.Write{Element: element, Key: model.StateKey(side.Head.ID), Value: state})
	}
	return writes
}

// NameOnSide is what the entity has become on one side. For AllSides it is what it was when the sides parted.
func (b *Branch) NameOnSide(side int) model.ElementID {
	if side == AllSides {
		return b.before.entity.Root().ID()
	}
	return b.Sides[side].entity.Root().ID()
}
