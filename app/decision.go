package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"precedent/graph"
	"precedent/model"
)

// Decision gives a decision's page. It takes an id or a unique prefix of one.
func (a *App) Decision(ctx context.Context, idOrPrefix string) (DecisionPage, error) {
	return read(ctx, a, current, func(r *reading) (DecisionPage, error) {
		d, err := r.decision(idOrPrefix)
		if err != nil {
			return DecisionPage{}, err
		}
		return r.decisionPage(&d), nil
	})
}

// Show gives the element or else the decision that the text names.
func (a *App) Show(ctx context.Context, decisionOrElement string) (Shown, error) {
	return read(ctx, a, current, func(r *reading) (Shown, error) {
		if id, err := r.lookup(decisionOrElement); err != nil {
			return Shown{}, err
		} else if id != "" {
			return Shown{Element: new(r.element(r.Family(id), 0))}, nil
		}
		d, err := r.decision(decisionOrElement)
		if err == nil {
			return Shown{Decision: new(r.decisionPage(&d))}, nil
		} else if errors.Is(err, ErrNotFound) && !strings.HasPrefix(decisionOrElement, model.DecisionPrefix) {
			err = r.noSuchElement(decisionOrElement)
		}
		return Shown{}, err
	})
}

func (r *reading) decisionPage(d *graph.Decision) DecisionPage {
	event := r.Event(d.Serial)
	page := DecisionPage{
		Decision: r.decisionWithElements(graph.Match{Serial: d.Serial, Standing: r.Standing(d)}), Actor: event.Actor, EventHash: event.Hash,
		Standings: []ElementStanding{}, Changes: []Change{}, Follows: r.decisionRefs(d.Supersedes), FollowedBy: []DecisionRef{},
		Verified: verified(event.Install),
	}
	page.Supersedes = d.Supersedes
	for _, element := range page.Elements {
		family := r.Family(element.ID)
		standing := r.StandingOn(element.ID, d.Serial, slices.ContainsFunc(family, d.HasAuthority))
		page.Standings = append(page.Standings, ElementStanding{element, standing, r.isHead(d.ID, r.rootAndBranched(family)...)})
	}
	for _, serial := range r.Superseders(d.ID) {
		page.FollowedBy = append(page.FollowedBy, r.decisionRefAt(serial))
	}
	slices.SortFunc(page.FollowedBy, func(a, b DecisionRef) int { return cmp.Or(a.When.Compare(b.When), cmp.Compare(a.ID, b.ID)) })
	page.FollowedBy = slices.CompactFunc(page.FollowedBy, func(a, b DecisionRef) bool { return a.ID == b.ID })
	for _, w := range event.Decision.FinalWrites() {
		change := r.change(model.Change{Write: w, Before: r.Before(d, w).Value})
		if by, now := r.Overwritten(d, w); by.Decision != "" && (page.Standing != model.Disputed || !r.aliveOnItsSide(d.ID, w)) {
			change.OverwrittenBy, change.Now = new(r.decisionRefAt(by.Serial)), now
		}
		page.Changes = append(page.Changes, change)
	}
	return page
}

// aliveOnItsSide reports whether a write is the result of a side of an open branch: disputed, not overwritten.
func (r *reading) aliveOnItsSide(id model.DecisionID, w model.Write) bool {
	if len(r.Summary(w.Element).Heads) < 2 {
		return false
	}
	contest, _ := r.Fork(w.Element).Contest(r.Writes([]model.ElementID{w.Element}, w.Key))
	return slices.ContainsFunc(contest.Sides, func(side model.SideValue) bool { return side.By == id })
}

func (r *reading) change(c model.Change) Change {
	return Change{Element: r.ref(r.owner(c.Write)), Slot: r.slot(c.Key), Before: c.Before, After: c.Value}
}

// owner is the element whose value a write is now.
func (r *reading) owner(w model.Write) model.ElementID {
	if w.Key.Forwards() {
		return w.Element
	}
	return r.Root(w.Element)
}
