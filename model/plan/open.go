package plan

import (
	"iter"
	"slices"

	"precedent/model"
	"precedent/model/derive"
)

// openBranches lists the elements that the batch wrote to, and that will have a branch. The batch's own heads do not
// tell that for a retraction, which may close a branch or open one again. So there it asks the rules that readers use.
func (b *batch) openBranches() []model.ElementID {
	open, isBranched := b.Open, b.isBranched
	if len(b.Items) == 1 {
		if subject, ok := b.retractedBy(&b.Items[0].Event.Decision); ok {
			for _, id := range subject.Event.Decision.Targets {
				open = append(open, b.present(id).id)
			}
			isBranched = func(id model.ElementID) bool {
				_, branch := derive.Open(withoutDecision{b.world, subject.Node}, b.element(id).entity)
				return branch != nil
			}
		}
	}
	return slices.DeleteFunc(sortedSet(open), func(id model.ElementID) bool { return !isBranched(id) })
}

// retractedBy finds the decision that d retracts, if it is a retraction.
func (b *batch) retractedBy(d *model.Decision) (Past, bool) {
	if s, ok := d.Statement(); ok && s.Verb == model.Retract {
		return b.world.Past(model.DecisionID(s.Subject))
	}
	return Past{}, false
}

// withoutDecision is a log as readers will see it once one decision is retracted.
type withoutDecision struct {
	derive.Log
	retracted derive.Node
}

func (l withoutDecision) IsVoid(s model.Serial) bool {
	return s == l.retracted.Serial || l.Log.IsVoid(s)
}

func (l withoutDecision) RawWrites(elements []model.ElementID, k model.ValueKey) derive.History {
	return l.filter(l.Log.RawWrites(elements, k))
}

func (l withoutDecision) RawValues(elements []model.ElementID) iter.Seq2[model.ValueKey, derive.History] {
	return func(yield func(model.ValueKey, derive.History) bool) {
		for k, history := range l.Log.RawValues(elements) {
			if writes := slices.Collect(l.filter(history)); len(writes) > 0 && !yield(k, slices.Values(writes)) {
				return
			}
		}
	}
}

func (l withoutDecision) filter(history derive.History) derive.History {
	return func(yield func(derive.Written) bool) {
		for w := range history {
			if w.Decision != l.retracted.ID && !yield(w) {
				return
			}
		}
	}
}
