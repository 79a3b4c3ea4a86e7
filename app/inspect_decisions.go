package app

import (
	"precedent/graph"
	"precedent/model"
)

// DecisionFacts is a decision as it was written, and what the team has done with it since.
type DecisionFacts struct {
	Event *model.Event
	// Amendments are in the order in which they apply.
	Amendments []model.Amendment
	Retracted  bool
	// ReplacedOutright is set if another decision names it as replaced. One that only lost its values does not have it.
	ReplacedOutright bool
}

// decisionFacts takes a decision's row in the history of an element.
func (r *reading) decisionFacts(element model.ElementID, touch *graph.Touch) DecisionFacts {
	facts := DecisionFacts{Event: r.Original(touch.Serial), Retracted: r.IsVoid(touch.Serial)}
	facts.ReplacedOutright = model.StateStanding(r.Last(element, model.StateKey(touch.ID)).Value) == model.Replaced
	for _, s := range r.About(touch.Serial) {
		if s.Verb == model.Amend {
			facts.Amendments = append(facts.Amendments, r.Original(s.Serial).Decision.Amendment())
		}
	}
	return facts
}

// elementsOfKind lists the elements that have or had a name of this kind. Unlike Reader.List, it
// includes those whose decisions were all retracted. An element may be listed more than once.
func (r *reading) elementsOfKind(kind string) (ids []model.ElementID) {
	for l := range r.List(kind) {
		ids = append(ids, l.Element())
	}
	for _, id := range r.targetsOfRetracted() {
		if model.Norm(r.Name(id).Kind) == model.Norm(kind) {
			ids = append(ids, id)
		}
	}
	return ids
}

func (r *reading) targetsOfRetracted() (ids []model.ElementID) {
	for _, match := range r.Timeline(model.WithStanding(model.Retracted), 0, 0).Decisions {
		ids = append(ids, r.Original(match.Serial).Decision.Targets...)
		r.Forget()
	}
	return ids
}
