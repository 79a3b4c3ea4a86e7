package model

import "slices"

// Effect is what a decision does to one value, as the rules of standing see it.
type Effect struct {
	Write
	// Implied is set for a state value that the decision does not write out. Other clients do not have it.
	Implied bool
	// Counts is set if the decision is no longer wholly in force once this value is overwritten.
	Counts bool
}

// Effects appends the decision's final writes to effects, and then those that it implies. roles are its Roles.
func (d *Decision) Effects(roles []Role, effects []Effect) []Effect {
	start := len(effects)
	for w := range d.Writes() {
		effects = append(effects, Effect{Write: w})
	}
	effects = effects[:start+len(lastOfEach(effects[start:], func(e Effect) Write { return e.Write }))]

	var keepsBooks, decides bool
	merges := slices.ContainsFunc(effects[start:], func(e Effect) bool { return e.Key.Key == MergedInto })
	for i := range effects[start:] {
		e := &effects[start+i]
		switch {
		case e.Key.IsState():
		case e.Key.IsBookkeeping() && e.Key != RevisionKey:
			keepsBooks = true
		default:
			decides = true
			leftBehind := merges && d.LeavesBehind(e.Write)
			e.Counts = RoleOn(roles, e.Element).Authority && counts(e.Write, effects[start:]) && !leftBehind
		}
	}
	if keepsBooks && !decides && !d.Has(UpkeepMark) || d.Has(RuleMark) || d.Has(ReviewedMark) {
		for _, role := range roles {
			if role.Authority {
				effects = append(effects, Effect{Write: Write{role.Element, StateKey(d.ID), StateInForce}, Implied: true})
			}
		}
	}
	return effects
}

// counts leaves out the writes that are meant to be overwritten: a revision, a status that only
// proposes, and the status of an imported record, which the record's standing follows anyway.
func counts(w Write, all []Effect) bool {
	if w.Key != StatusKey {
		return w.Key != RevisionKey
	}
	imported := slices.ContainsFunc(all, func(e Effect) bool { return e.Element == w.Element && e.Key == RevisionKey })
	return !imported && StatusStanding(w.Value) != Proposed
}

// LeavesBehind reports whether a write is to a property of an element that the decision merges into
// another. A resolution makes such writes. They matter only if the merge is taken back.
func (d *Decision) LeavesBehind(w Write) bool {
	return !w.Key.IsLink() && slices.ContainsFunc(d.Mutations, func(m Mutation) bool {
		return m.Op == AddLink && m.LinkKind == MergedInto && m.From == w.Element
	})
}

// FinalWrites lists what the decision leaves each value at, in the order of first mention.
func (d *Decision) FinalWrites() []Write {
	return lastOfEach(slices.Collect(d.Writes()), func(w Write) Write { return w })
}

// lastOfEach keeps the last item for each value, in the place of the first. It reuses the list's memory.
func lastOfEach[T any](items []T, write func(T) Write) []T {
	value := func(item T) Write {
		w := write(item)
		w.Value = ""
		return w
	}
	const few = 8 // a rebuild comes here for every decision, and most have one or two writes
	var places map[Write]int
	if len(items) > few {
		places = make(map[Write]int, len(items))
	}
	kept := items[:0]
	for _, item := range items {
		at, again := places[value(item)]
		if places == nil {
			at = slices.IndexFunc(kept, func(earlier T) bool { return value(earlier) == value(item) })
			again = at >= 0
		}
		if again {
			kept[at] = item
			continue
		}
		if places != nil {
			places[value(item)] = len(kept)
		}
		kept = append(kept, item)
	}
	return kept
}
