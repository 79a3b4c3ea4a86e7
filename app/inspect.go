package app

import (
	"context"
	"maps"
	"slices"
	"time"

	"precedent/app/answers"
	"precedent/graph"
	"precedent/log"
	"precedent/model"
	"precedent/model/derive"
	"precedent/remote"
)

// This file is for packages that work on top of App, such as the importer. They need the facts
// as the log has them, not an answer that is shaped for a screen.

// ElementFacts is all that the log holds about one element, under its present and former names.
// An element that was merged into another is still listed by itself.
type ElementFacts struct {
	// Name is its name now, and IDs are those of all the names that it has had.
	Name model.Name
	IDs  []model.ElementID
	// Root is its own id, or that of the element which it was merged into.
	Root model.ElementID
	// Values holds the properties and links that are set. A link has the target that it was made to.
	Values map[model.ValueKey]string
	// CanSupersede says whether the statuses that it has had let its SUPERSEDES links be in effect.
	CanSupersede bool
	// Decisions holds those that have authority on it, oldest first, and also those that were retracted.
	Decisions []DecisionFacts
	// Roots maps the target of each link in Values and Decisions to the element that it now is.
	Roots map[model.ElementID]model.ElementID
}

// Inspect returns the facts of each element that has, or once had, a name of this kind.
func (a *App) Inspect(ctx context.Context, kind string) ([]ElementFacts, error) {
	return read(ctx, a, current, func(r *reading) (all []ElementFacts, err error) {
		seen := map[model.ElementID]bool{}
		for _, element := range r.elementsOfKind(kind) {
			if id := r.Entity(element).ID(); !seen[id] {
				seen[id] = true
				all = append(all, r.elementFacts(id))
			}
			r.Forget()
		}
		return all, nil
	})
}

// InspectedKinds lists the kinds for which Inspect finds something.
func (a *App) InspectedKinds(ctx context.Context) ([]string, error) {
	return read(ctx, a, current, func(r *reading) ([]string, error) {
		kinds := map[string]bool{}
		for l := range r.List("") {
			kinds[l.Group] = true
		}
		for _, id := range r.targetsOfRetracted() {
			kinds[model.Norm(r.Name(id).Kind)] = true
		}
		return slices.Sorted(maps.Keys(kinds)), nil
	})
}

func (r *reading) elementFacts(id model.ElementID) ElementFacts {
	entity := r.Entity(id)
	facts := ElementFacts{
		Name: r.Name(id), Root: entity.Root().ID(), IDs: entity.Names, CanSupersede: derive.CanSupersede(r.Reader, id),
		Values: map[model.ValueKey]string{}, Roots: map[model.ElementID]model.ElementID{},
	}
	noteTarget := func(k model.ValueKey) {
		if k.IsLink() {
			facts.Roots[k.To] = r.Root(k.To)
		}
	}
	for k, written := range (&derive.Entity{Names: entity.Names}).Reasons(r.Reader) {
		facts.Values[k] = written.Value
		noteTarget(k)
	}
	for _, touch := range slices.Backward(r.touches(facts.IDs, 0)) {
		if !touch.Authority {
			continue
		}
		decision := r.decisionFacts(id, touch)
		facts.Decisions = append(facts.Decisions, decision)
		for w := range decision.Event.Decision.Writes() {
			noteTarget(w.Key)
		}
	}
	return facts
}

// Now is the time by this App's clock.
func (a *App) Now() time.Time { return a.options.Now() }

// Adopt verifies the shards of another store and copies in their events. It leaves those files
// untouched. If one is damaged, all that is sound is still adopted, and the error says where.
func (a *App) Adopt(ctx context.Context, shards []log.Shard) (answers.Adoption, error) {
	if _, err := a.store.Writer(); err != nil {
		return answers.Adoption{}, err
	}
	report := remote.Replica{Store: a.store}.Adopt(ctx, shards)
	adoption := answers.Adoption{Notes: report.Notes}
	adoption.Arrived, adoption.Events = arrivalsOf(report.Arrived)
	caughtUp := a.graph.Read(ctx, func(*graph.Reader) error { return nil })
	return adoption, errorOf(addProblem(problemsOf(report.Problems), caughtUp))
}
