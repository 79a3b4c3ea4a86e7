package app

import (
	"cmp"
	"context"
	"slices"

	"precedent/app/answers"
	"precedent/graph"
	"precedent/model"
	"precedent/model/derive"
	"precedent/model/plan"
	"precedent/remote/notice"
)

// Decision gives a decision's page. It takes an id or a unique prefix of one.
func (a *App) Decision(ctx context.Context, idOrPrefix string) (answers.DecisionPage, error) {
	return read(ctx, a, current, func(r *reading) (answers.DecisionPage, error) {
		d, err := r.decision(idOrPrefix)
		if err != nil {
			return answers.DecisionPage{}, err
		}
		return r.decisionPage(&d, notice.Of(a.store)), nil
	})
}

// DecisionID returns the whole id that text is the start of. It may be that of a statement, such as an amendment.
func (a *App) DecisionID(ctx context.Context, text string) (model.DecisionID, error) {
	return read(ctx, a, current, func(r *reading) (model.DecisionID, error) {
		if d, ok := r.Find(model.DecisionID(text)); ok { // the event of a proposal has an id that no list shows
			return d.ID, nil
		}
		d, err := r.decision(text)
		return d.ID, err
	})
}

// Show gives the element or else the decision that the text names.
func (a *App) Show(ctx context.Context, decisionOrElement string) (answers.Shown, error) {
	return read(ctx, a, current, func(r *reading) (answers.Shown, error) {
		id, d, err := r.elementOrDecision(decisionOrElement)
		if err != nil {
			return answers.Shown{}, err
		} else if id != "" {
			return answers.Shown{Element: new(r.element(r.Family(id), 0))}, nil
		}
		return answers.Shown{Decision: new(r.decisionPage(&d, notice.Of(a.store)))}, nil
	})
}

// Original is Decision with the title, rationale and refs from before any amendment.
func (a *App) Original(ctx context.Context, idOrPrefix string) (answers.DecisionPage, error) {
	return read(ctx, a, current, func(r *reading) (answers.DecisionPage, error) {
		d, err := r.decision(idOrPrefix)
		if err != nil {
			return answers.DecisionPage{}, err
		}
		page, first := r.decisionPage(&d, notice.Of(a.store)), &r.Original(d.Serial).Decision
		page.Title, page.Rationale, page.Refs, page.Original = first.Title, first.Rationale, model.ParseRefs(first.OwnRefs()), true
		return page, nil
	})
}

func (r *reading) decisionPage(d *graph.Decision, purge *notice.Purge) answers.DecisionPage {
	event := r.Event(d.Serial)
	page := answers.DecisionPage{
		Decision: r.decisionWithElements(graph.Match{Serial: d.Serial, Standing: r.Standing(d)}), Actor: event.Actor, EventHash: event.Hash,
		Standings: []answers.ElementStanding{}, Follows: r.followed(d.Supersedes), FollowedBy: []answers.DecisionRef{},
		Verified: verified(event.Install, purge), Rule: isRule(&event.Decision),
	}
	page.Supersedes, page.Updates = d.Supersedes, r.updates(d.Serial, page.Standing, 0)
	for _, element := range page.Elements {
		family := r.Family(element.ID)
		standing := r.StandingOn(element.ID, d.Serial, slices.ContainsFunc(family, d.HasAuthority))
		page.Standings = append(page.Standings, answers.ElementStanding{ElementRef: element, Standing: standing, IsHead: r.isHead(d.ID, r.rootAndBranched(family)...)})
		state := r.Last(element.ID, model.StateKey(page.ID))
		if page.ReplacedBy == nil && model.StateStanding(state.Value) == model.Replaced {
			page.ReplacedBy = r.reasonFor(model.Write{Element: element.ID, Key: model.StateKey(page.ID)})
		}
	}
	for _, serial := range r.Superseders(d.ID) {
		if !r.IsStatement(serial) && !r.IsVoid(serial) {
			page.FollowedBy = append(page.FollowedBy, r.decisionRefAt(serial))
		}
	}
	slices.SortFunc(page.FollowedBy, func(a, b answers.DecisionRef) int { return cmp.Or(a.When.Compare(b.When), cmp.Compare(a.ID, b.ID)) })
	page.FollowedBy = slices.CompactFunc(page.FollowedBy, func(a, b answers.DecisionRef) bool { return a.ID == b.ID })
	page.Effect = r.effect(&page.Decision, event, func(w model.Write) answers.Change { return r.changeAndFate(d, page.Standing, w) })
	if event.Decision.Has(model.ReviewedMark) {
		world := graph.World{Reader: r.Reader}
		past, found := world.Past(page.ID)
		page.Acceptable = found && plan.IsAcceptable(world, &past)
	}
	return page
}

// effect is what a decision changed, or what accepting a proposal would change. describe gives the change for one
// write of a decision that is no proposal.
func (r *reading) effect(d *answers.Decision, event *model.Event, describe func(model.Write) answers.Change) answers.Effect {
	effect, world := answers.Effect{Changes: []answers.Change{}}, graph.World{Reader: r.Reader}
	for _, w := range event.Decision.FinalWrites() {
		id, isState := w.Key.StateOf()
		switch {
		case event.Decision.LeavesBehind(w):
		case !isState && d.Proposal:
			effect.Changes = append(effect.Changes, r.change(plan.IfAccepted(world, d.ID, w)))
		case !isState:
			effect.Changes = append(effect.Changes, describe(w))
		case model.StateStanding(w.Value) == model.Replaced && !slices.ContainsFunc(effect.Replaces, func(ref answers.DecisionRef) bool { return ref.ID == id }):
			effect.Replaces = append(effect.Replaces, r.decisionRefs([]model.DecisionID{id})...)
		}
	}
	if event.Decision.Has(model.ReviewedMark) && d.Standing != model.Retracted {
		past, _ := world.Past(d.ID)
		effect.Moved = r.moved(&past)
	}
	return effect
}

// followed lists those of the superseded ids that are decisions. It leaves out statements, such as a rejection, and what was retracted.
func (r *reading) followed(superseded []model.DecisionID) []answers.DecisionRef {
	return r.decisionRefs(slices.DeleteFunc(slices.Clone(superseded), func(id model.DecisionID) bool {
		d, ok := r.Decision(id)
		return ok && (r.IsStatement(d.Serial) || r.IsVoid(d.Serial))
	}))
}

// reasonFor is the earliest decision that still holds the value which w is to.
func (r *reading) reasonFor(w model.Write) (reason *answers.DecisionRef) {
	for holder := range derive.Holders(r.Reader, w) {
		reason = new(r.decisionRefAt(holder.Serial))
	}
	return reason
}

// changeBy is one of a decision's writes, with the value that it had before on the decision's own side.
func (r *reading) changeBy(d *graph.Decision, w model.Write) answers.Change {
	return r.change(plan.Change{Write: w, Before: derive.Before(r.UpTo(d.Order), d.Node, w).Value})
}

// changeAndFate is one of a decision's writes, with its fate. A write that is the result of a side of an open branch
// is disputed, and not overwritten.
func (r *reading) changeAndFate(d *graph.Decision, standing model.Standing, w model.Write) answers.Change {
	change := r.changeBy(d, w)
	if standing == model.Disputed {
		if branch := r.Outline(w.Element); branch != nil && branch.IsResultOfASide(d.ID, w.Key) {
			return change
		}
	}
	if standing != model.Retracted {
		change.OverwrittenBy, change.Now = r.fate(d.ID, w)
	}
	return change
}

// fate returns nil if a decision's write still holds. Otherwise it returns the present value, and the decision that
// set it: after ttl went from 7d to 14d to 30d, the first write is "now 30d" by the third decision.
func (r *reading) fate(id model.DecisionID, w model.Write) (by *answers.DecisionRef, now string) {
	var reason derive.Written
	for reason = range derive.Holders(r.Reader, w) {
		if reason.Decision == id {
			return nil, ""
		}
	}
	if reason.Decision == "" || reason.Value == w.Value { // a merge may have dropped it, or it was changed and changed back
		overwriter := derive.Overwriter(r.Reader, id, w)
		if overwriter.Decision == "" {
			return nil, ""
		} else if reason.Decision == "" {
			return new(r.decisionRefAt(overwriter.Serial)), ""
		}
	}
	return new(r.decisionRefAt(reason.Serial)), reason.Value
}

func (r *reading) change(c plan.Change) answers.Change {
	if c.Key.IsState() {
		c.Before, c.Value = shownState(c.Before), shownState(c.Value)
	}
	return answers.Change{Element: r.ref(r.owner(c.Write)), Slot: r.slot(c.Key), Before: c.Before, After: c.Value}
}

// owner is the element whose value a write is now.
func (r *reading) owner(w model.Write) model.ElementID {
	if w.Key.Forwards() {
		return w.Element
	}
	return r.Root(w.Element)
}
