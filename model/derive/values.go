package derive

import (
	"iter"
	"slices"

	"precedent/model"
)

// Writes is the history of one of the entity's values, under all its names and with what it took over in merges.
func (e *Entity) Writes(log Log, k model.ValueKey) History { return e.writes(log, k, nil) }

func (e *Entity) writes(log Log, k model.ValueKey, hidden hiding) History {
	if k == model.PathsKey {
		return e.withKeptPaths(log, e.mergedWrites(log, k, hidden))
	}
	return e.mergedWrites(log, k, hidden)
}

func (e *Entity) mergedWrites(log Log, k model.ValueKey, hidden hiding) History {
	history := e.ownWrites(log, k, hidden)
	if k == model.StatusKey { // one element's status never closes another
		return history
	}
	for _, merged := range e.Merged {
		history = afterMerge(history, merged.mergedWrites(log, k, hidden), merged.mergedAt)
	}
	return history
}

func (e *Entity) ownWrites(log Log, k model.ValueKey, hidden hiding) History {
	return causal(log, e.Names, hidden.from(log.RawWrites(e.Names, k)))
}

// Values yields each of the entity's values, unset ones too, with its history: properties, and
// then links. Renames and merges are not among them. A history can be read once, and only before
// the next value is asked for.
func (e *Entity) Values(log Log) iter.Seq2[model.ValueKey, History] {
	return func(yield func(model.ValueKey, History) bool) {
		var raw History
		own := causal(log, e.Names, func(yield func(Written) bool) { raw(yield) }) // made once, since an element may have many values
		for k, rawOfKey := range log.RawValues(e.Members()) {
			history := own
			if raw = rawOfKey; len(e.Merged) > 0 {
				history = e.Writes(log, k)
			} else if k == model.PathsKey {
				history = e.withKeptPaths(log, own)
			}
			if !k.Forwards() && !yield(k, history) {
				return
			}
		}
	}
}

// afterMerge is the history of a value of an entity that another was merged into. What was
// decided for the target after the merge comes first. Then comes the value that the target had,
// or else that of the merged entity. So nothing that is written to the merged entity, even by
// someone who has not heard of the merge, can overwrite the target's own value.
func afterMerge(target, merged History, mergedAt model.Order) History {
	return func(yield func(Written) bool) {
		reachedMerge := false
		for w := range target {
			if !reachedMerge && w.Order.Compare(mergedAt) < 0 {
				reachedMerge = true
				if w.Value == "" && Newest(merged).Value != "" {
					merged(yield)
					return
				}
				for same := range merged { // where both had the same value, both reasons still hold
					if same.Value != w.Value {
						break
					} else if !yield(same) {
						return
					}
				}
			}
			if !yield(w) {
				return
			}
		}
		if !reachedMerge {
			merged(yield)
		}
	}
}

// causal keeps a duplicate event from undoing what was decided on top of its decision.
//
// One person records X and then Y, which replaces it. Another, who has not synced, records X too,
// at a higher clock. By clock the history is X Y X, and X's value would come back. It becomes Y X.
func causal(log Log, elements []model.ElementID, history History) History {
	return func(yield func(Written) bool) {
		var held []Written // from a duplicate back to its decision's first event
		var until model.Order
		for w := range history {
			if len(held) == 0 && !w.Duplicate {
				if !yield(w) {
					return
				}
				continue
			}
			if w.Duplicate {
				if first, _ := log.Record(w.Decision); len(held) == 0 || first.Order.Compare(until) < 0 {
					until = first.Order
				}
			}
			held = append(held, w)
			if w.Order.Compare(until) <= 0 {
				if !yieldUnlessOvertaken(log, elements, held, yield) {
					return
				}
				held = nil
			}
		}
		yieldUnlessOvertaken(log, elements, held, yield)
	}
}

// yieldUnlessOvertaken yields writes, but not a duplicate that one of the earlier ones was made on
// top of. It returns false if yield does.
func yieldUnlessOvertaken(log Log, elements []model.ElementID, writes []Written, yield func(Written) bool) bool {
	for len(writes) > 0 {
		w := writes[0]
		writes = writes[1:]
		overtaken := false
		if w.Duplicate {
			writes, overtaken = dropOvertaken(log.Lineage(elements), w, writes)
		}
		if !overtaken && !yield(w) {
			return false
		}
	}
	return true
}

// dropOvertaken reports whether one of the earlier writes was made on top of the duplicate's
// decision. If so, it also takes out those that the duplicate was made on top of.
func dropOvertaken(lineage Lineage, duplicate Written, earlier []Written) (kept []Written, overtaken bool) {
	first, ok := lineage(duplicate.Decision)
	if !ok {
		return earlier, false
	}
	again := first
	again.Order = duplicate.Order
	below := newAncestry(lineage, again)
	var others []Node
	for _, w := range earlier {
		node, ok := lineage(w.Decision)
		between := ok && w.Decision != first.ID && w.Order.Compare(first.Order) > 0
		if between && below.includes(node) {
			continue
		} else if between {
			node.Order = w.Order
			others = append(others, node)
		}
		kept = append(kept, w)
	}
	if len(others) == 0 || !newAncestry(lineage, others...).includes(first) {
		return earlier, false
	}
	return kept, true
}

// Before is the write that a decision's write replaced: the last one that its writer built on,
// and not one from another side, or from an element that was merged in since.
func Before(log Log, d Node, w model.Write) Written {
	later := func(id model.DecisionID) bool {
		other, _ := log.Record(id)
		return other.Order.Compare(d.Order) >= 0
	}
	then := log.Entity(w.Element).without(later, w.Element)
	history := then.Writes(log, w.Key)
	if w.Key.Forwards() {
		history = log.RawWrites([]model.ElementID{w.Element}, w.Key)
	}
	lineage := log.Lineage(then.Names)
	if top, ok := lineage(d.ID); ok {
		d = top
	}
	builtOn := newAncestry(lineage, d)
	for earlier := range history {
		if earlier.Order.Compare(d.Order) >= 0 {
			continue
		}
		if node, ok := lineage(earlier.Decision); !ok || builtOn.includes(node) {
			return earlier
		}
	}
	return Written{}
}

// ValueWithout takes the element and the key of w, and returns what that value would be if the decision id had never been made.
func ValueWithout(log Log, id model.DecisionID, w model.Write) string {
	var hidden hiding = func(other model.DecisionID) bool { return other == id }
	if w.Key.Forwards() {
		return Newest(hidden.from(HistoryOf(log, w))).Value
	}
	return Newest(log.Entity(w.Element).without(hidden, w.Element).writes(log, w.Key, hidden)).Value
}

// HistoryOf takes the element and the key of w, and returns that value's history, following renames and merges.
func HistoryOf(log Log, w model.Write) History {
	if !w.Key.Forwards() {
		return log.Entity(w.Element).Root().Writes(log, w.Key)
	}
	handovers := log.Entity(w.Element).Handovers()
	if at := slices.IndexFunc(handovers, func(h Handover) bool { return h.From == w.Element && h.Key == w.Key }); at >= 0 {
		return slices.Values(handovers[at].History)
	}
	return slices.Values([]Written(nil))
}
