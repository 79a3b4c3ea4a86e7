package derive

import "precedent/model"

// Readers pass over the writes of a retracted decision. This file has the two cases in which that would do harm.

// PassedOn takes a write of a retracted decision to the value k of some elements. If that write replaced a decision, and a
// later decision replaced the retracted one in turn, it returns the write as one of that later decision.
//
// Say that B replaces A, and C replaces B. If B is retracted, A is now replaced by C, and does not come back.
func PassedOn(log Log, elements []model.ElementID, k model.ValueKey, w Written) (Written, bool) {
	if !k.IsState() || model.StateStanding(w.Value) != model.Replaced {
		return w, false
	}
	next := Newest(log.RawWrites(elements, model.StateKey(w.Decision)))
	if model.StateStanding(next.Value) != model.Replaced {
		return w, false
	}
	next.Order = w.Order
	return next, true
}

// withKeptPaths adds to a history of paths the one write that still counts although its decision was retracted.
//
// Ann records "Use Redis" on Cart, with the paths src/cart. Ben adds "Never log it". If Ann retracts hers, Cart keeps
// src/cart, or Ben's rule would be found from no file. That holds only where Cart would otherwise have no paths.
func (e *Entity) withKeptPaths(log Log, history History) History {
	return func(yield func(Written) bool) {
		var newer model.Order // of the write before, or zero
		// yieldKept looks between two writes, of which the older left no paths.
		yieldKept := func(older model.Order) bool {
			kept, found := log.KeptPaths(e.Members())
			inGap := found && kept.Order.Compare(older) > 0 && (newer == model.Order{} || kept.Order.Compare(newer) < 0)
			return !inGap || yield(kept)
		}
		for w := range history {
			if w.Value == "" && !yieldKept(w.Order) || !yield(w) {
				return
			}
			newer = w.Order
		}
		yieldKept(model.Order{})
	}
}
