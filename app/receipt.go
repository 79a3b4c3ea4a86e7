package app

import (
	"cmp"
	"fmt"
	"slices"

	"precedent/app/answers"
	"precedent/model"
	"precedent/model/derive"
	"precedent/model/plan"
)

// subject is the decision that a write amends, rejects or retracts. The receipt is about it, and not about the statement.
type subject struct {
	*plan.Past
	verb model.Verb
	// title and standing are what the write makes of it.
	title    string
	standing model.Standing
}

func (w *writing) receipt(p *plan.Plan) answers.Receipt {
	receipt := answers.Receipt{
		Decisions: make([]answers.Recorded, 0, len(p.Items)), Elements: make(map[string]model.ElementID, len(p.Names)),
		NewElements: []answers.NewElement{}, OpenBranches: []answers.ElementRef{}, Warnings: orEmpty(slices.Concat(p.Warnings, w.warnings, w.otherRepoWarnings(p))),
	}
	ref := func(id model.ElementID) answers.ElementRef {
		if name, ok := p.Names[id]; ok {
			return answers.ElementRef{ID: id, Name: name.Name, Kind: name.Kind}
		}
		return w.ref(id)
	}
	for _, item := range p.Items {
		receipt.Decisions = append(receipt.Decisions, recorded(item))
	}
	if len(p.Items) == 1 || len(p.Items) > 1 && w.subject != nil {
		w.describe(&receipt.Decisions[0], p, ref)
	}
	if w.subject != nil {
		receipt.Decisions = w.subject.inPlaceOfStatement(receipt.Decisions)
	}
	if w.review != "" && slices.ContainsFunc(p.Items, func(item plan.Planned) bool { return item.Proposed }) {
		receipt.Review = w.review
	}
	for id, name := range p.Names {
		if other, taken := receipt.Elements[name.Name]; !taken || id < other {
			receipt.Elements[name.Name] = id
		}
	}
	for _, id := range p.Open {
		receipt.OpenBranches = append(receipt.OpenBranches, ref(id))
		state := "still open"
		if len(w.Heads(id)) < 2 {
			state = "open again"
		}
		receipt.Warnings = append(receipt.Warnings, fmt.Sprintf("the branch on %s is %s: only a resolution settles it", ref(id), state))
	}
	if len(p.Created) > 0 {
		names := make([]model.Name, len(p.Created))
		for i, id := range p.Created {
			names[i] = p.Names[id]
		}
		for i, similar := range w.nearDuplicates(names) {
			receipt.NewElements = append(receipt.NewElements, answers.NewElement{ElementRef: ref(p.Created[i]), Similar: orEmpty(similar)})
		}
	}
	return receipt
}

// warnOfClosedElements tells someone who decides on an element that it was closed before, which they may not know.
func (w *writing) warnOfClosedElements(p *plan.Plan) {
	if len(p.Items) != 1 || p.Items[0].Retry || p.Items[0].Verb != "" {
		return
	}
	d := &p.Items[0].Event.Decision
	if slices.ContainsFunc(d.FinalWrites(), func(v model.Write) bool { return v.MayClose() || v.Key.Forwards() }) {
		return
	}
	for _, id := range pageOf(d.Targets, Page{Limit: maxOvertaken}) {
		if w.Root(id) != id {
			continue
		}
		switch status, successors := w.StatusAndSuccessors(id); {
		case len(successors) > 0:
			w.warnings = append(w.warnings, fmt.Sprintf("%s is superseded by %s, where this decision may belong", w.ref(id), w.ref(w.Root(successors[0]))))
		case status != "" && model.StatusStanding(status) != model.Proposed:
			w.warnings = append(w.warnings, fmt.Sprintf("%s is still %s: to reopen it, unset its status", w.ref(id), status))
		}
	}
}

// warnOfOppositeLinks tells someone who ends a link between an element and its successor that the link in the other
// direction still closes the element. An import makes both.
func (w *writing) warnOfOppositeLinks(p *plan.Plan) {
	for _, c := range p.Changes {
		opposite, ok := c.Opposite()
		isEndedToo := func(other plan.Change) bool {
			return other.Key.Key == opposite.Key.Key && w.Root(other.Element) == w.Root(opposite.Element)
		}
		if !ok || c.Value != "" || slices.ContainsFunc(p.Changes, isEndedToo) {
			continue
		}
		old, successor := w.Root(c.Element), w.Root(opposite.Element)
		if c.Key.NamesPredecessor() {
			old, successor = successor, old
		}
		_, successors := w.StatusAndSuccessors(old)
		if link := derive.Newest(derive.HistoryOf(w.Reader, opposite)); link.Value != "" && slices.Contains(successors, successor) {
			w.warnings = append(w.warnings, fmt.Sprintf("%s stays superseded by %s, because %s says so too: to reopen it, take that back as well", w.ref(old), w.ref(successor), link.Decision))
		}
	}
}

func recorded(item plan.Planned) answers.Recorded {
	d := &item.Event.Decision
	r := answers.Recorded{
		ID: d.ID, Title: d.Title, EventHash: item.Event.Hash, Lamport: item.Event.Lamport, Shapes: orEmpty(d.Shapes),
		Supersedes: orEmpty(d.Supersedes), Retry: item.Retry, Note: d.ProvenanceOnly, Proposed: item.Proposed, Verb: item.Verb,
	}
	for _, ref := range item.AddedRefs {
		r.AddedRefs = append(r.AddedRefs, model.ParseRef(ref))
	}
	if r.Verb != "" {
		r.Note = false
	}
	return r
}

// inPlaceOfStatement puts the subject where the statement about it is listed. With none, the log already said so.
func (s *subject) inPlaceOfStatement(all []answers.Recorded) []answers.Recorded {
	if len(all) == 0 {
		all = append(all, recorded(plan.Planned{Event: s.Event, Retry: true}))
	}
	r := &all[0]
	r.ID, r.Title, r.Verb, r.Standing, r.Note = s.Event.Decision.ID, s.title, s.verb, s.standing, false
	return all
}

// describe adds what is told only where one decision was recorded.
func (w *writing) describe(r *answers.Recorded, p *plan.Plan, ref func(model.ElementID) answers.ElementRef) {
	item := p.Items[0]
	r.Follows = w.followed(r.Supersedes)
	if proposal, ok := w.world.Past(r.ID); ok && proposal.IsProposal() { // it may have been amended while it waited
		r.Title = proposal.Event.Decision.Title
	}
	for _, c := range p.Changes {
		if item.Event.Decision.LeavesBehind(c.Write) {
			continue
		} else if c.Key.IsState() {
			r.Changes = append(r.Changes, w.comingBack(c)...)
			continue
		}
		change := w.change(c)
		change.Element = ref(change.Element.ID)
		if change.Target != nil {
			change.Target = new(ref(change.Target.ID))
		}
		r.Changes = append(r.Changes, change)
	}
	switch d := &item.Event.Decision; {
	case item.Verb != "":
	case item.Retry:
		past, _ := w.world.Past(d.ID)
		r.Standing, r.Rule = past.Standing, isRule(d)
	case d.ProvenanceOnly:
		r.Standing = model.Note
	case slices.ContainsFunc(p.Changes, func(c plan.Change) bool { return c.Key.Forwards() }):
		r.Standing = model.InForce
	default:
		r.Rule = isRule(d)
		w.preview(r, *item.Event)
	}
	if item.Proposed {
		r.Standing = model.Proposed
	}
}

// comingBack takes a change of a decision's state, and lists it if that decision is no longer replaced. A retracted
// one does not come back. The ones that it had replaced do instead.
func (w *writing) comingBack(c plan.Change) (changes []answers.Change) {
	id, isState := c.Key.StateOf()
	if !isState || model.StateStanding(c.Before) != model.Replaced || model.StateStanding(c.Value) != "" {
		return nil
	}
	past, _ := w.world.Past(id)
	if past.Standing != model.Retracted {
		change := w.change(c)
		change.After = cmp.Or(change.After, "not replaced") // one that sets values goes by those
		return []answers.Change{change}
	}
	for _, write := range past.Event.Decision.FinalWrites() {
		changes = append(changes, w.comingBack(plan.Change{Write: model.Write{Element: write.Element, Key: write.Key}, Before: write.Value})...)
	}
	return changes
}

// isRule reports whether a decision is prose that stays in force until something replaces it. A revert or
// a resolution is not, although one that is reviewed, or that only sets paths, has a state as a rule does.
func isRule(d *model.Decision) bool {
	if d.IsRevert() {
		return false
	}
	if d.Has(model.RuleMark) || d.Has(model.UpkeepMark) {
		return d.Has(model.RuleMark)
	}
	if len(d.Supersedes) > len(d.Targets) { // it joins several heads of one element
		return false
	}
	effects := d.Effects(d.Roles(nil), nil)
	decidesAValue := func(e model.Effect) bool { return !e.Key.IsState() && !e.Key.IsBookkeeping() }
	return slices.ContainsFunc(effects, func(e model.Effect) bool { return e.Implied }) && !slices.ContainsFunc(effects, decidesAValue)
}

// maxOvertaken bounds the decisions that a receipt lists. Retiring an element may replace thousands.
const maxOvertaken = 50

// preview gives the standing that an event's decision will have, and the decisions that it overtakes.
// For a proposal, those are what accepting it would overtake.
func (w *writing) preview(r *answers.Recorded, event model.Event) {
	d := &event.Decision
	if r.Proposed {
		for _, id := range d.Targets {
			if heads, _ := w.RawHeads(id); len(heads) > 0 {
				d.Supersedes = append(d.Supersedes, heads[0].ID)
			}
		}
	}
	forecast := w.Forecast(&event)
	r.Standing = forecast.Standing
	for _, overtaken := range pageOf(forecast.Overtaken, Page{Limit: maxOvertaken}) {
		o := answers.Overtaken{DecisionRef: w.decisionRefAt(overtaken.Serial), Standing: overtaken.Standing}
		// Values stay only if it was partly replaced, or replaced by name. Otherwise its element is being closed.
		keepsValues := o.Standing == model.PartlyReplaced || slices.ContainsFunc(d.Mutations, func(m model.Mutation) bool { return m.Key == model.StateKey(o.ID).Key })
		for _, write := range w.Event(overtaken.Serial).Decision.FinalWrites() {
			if write.Key.IsState() || write.Key.IsBookkeeping() || !derive.Holds(w.Reader, o.ID, write) {
				continue
			}
			now := derive.Newest(derive.HistoryOf(forecast.Log, write)).Value
			change := w.change(plan.Change{Write: model.Write{Element: write.Element, Key: write.Key, Value: now}, Before: write.Value})
			if now != write.Value {
				o.Changes = append(o.Changes, change)
			} else if now != "" && keepsValues {
				o.Kept = append(o.Kept, change)
			}
		}
		r.Overtakes = append(r.Overtakes, o)
	}
	r.MoreOvertaken = len(forecast.Overtaken) - len(r.Overtakes)
}
