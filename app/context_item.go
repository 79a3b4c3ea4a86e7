package app

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"precedent/app/answers"
	"precedent/model"
	"precedent/model/derive"
)

// This file describes one element in the answer to a ContextQuery. context.go chooses the elements.

// foundItem describes an element that was found. If only proposals led to it, it shows only those.
func (r *reading) foundItem(id model.ElementID, proposals, relevant []model.Serial, brief bool) answers.ContextItem {
	if len(proposals) > 0 && len(relevant) == 0 {
		return r.proposalsItem(id, proposals)
	}
	return r.contextItem(r.Family(id), relevant, brief)
}

// contextItem describes an element. The bounds on its decisions never leave out one that is relevant.
func (r *reading) contextItem(family []model.ElementID, relevant []model.Serial, brief bool) answers.ContextItem {
	neighbors := maxNeighbors
	if brief {
		neighbors = 1
	}
	e := r.element(family, neighbors)
	item := answers.ContextItem{ElementRef: e.ElementRef, Props: map[string]string{}, Links: e.Links, Why: []answers.Decision{}, OmittedLinks: e.LinksIn + e.LinksOut - len(e.Links)}
	for _, value := range e.Values {
		if !value.IsLink() {
			item.Props[value.Key] = value.Value
		}
	}
	item.Branches, item.Warning, item.SupersededBy = e.BranchesToSettle(), r.warning(&e), e.SupersededBy
	item.NotInForce, item.Comments = e.NotInForce, e.Comments[max(len(e.Comments)-listedComments, 0):]

	live, members := r.WithStanding(e.ID, model.Standing.IsLive), r.rootAndBranched(family)
	reasons, upkeep := live, 0
	if len(live) > maxReasons {
		reasons = r.chiefReasons(family, &e, relevant)
	}
	for _, serial := range reasons {
		d := r.decisionOf(serial, r.Brief(serial), r.StandingOn(e.ID, serial, true))
		d.IsHead = r.isHead(d.ID, members...)
		if d.Upkeep {
			upkeep++
		} else {
			item.Why = append(item.Why, d)
		}
	}
	group := func(d answers.Decision) int {
		return slices.Index([]model.Standing{model.PartlyReplaced, model.Proposed}, d.Standing)
	}
	slices.SortFunc(item.Why, func(a, b answers.Decision) int {
		return cmp.Or(cmp.Compare(group(a), group(b)), cmp.Compare(b.Lamport, a.Lamport), cmp.Compare(a.ID, b.ID))
	})
	deadEnds := r.deadEnds(family)
	for i, d := range deadEnds {
		if i < maxDeadEnds || slices.Contains(relevant, d.Serial) {
			item.Why = append(item.Why, r.decisionOf(d.Serial, r.Brief(d.Serial), r.StandingOn(e.ID, d.Serial, false)))
		}
	}
	for _, serial := range relevant {
		item.Relevant = append(item.Relevant, r.Brief(serial).Decision.ID)
	}
	for i, d := range item.Why {
		if len(d.Rationale) > maxRationale {
			item.Why[i].Uncut = d.Rationale
			item.Why[i].Rationale = fmt.Sprintf("%s… (%d more bytes: show %s)", strings.ToValidUTF8(d.Rationale[:maxRationale], ""), len(d.Rationale)-maxRationale, d.ID)
		}
	}
	item.OmittedWhy = len(live) + len(deadEnds) - len(item.Why) - upkeep
	return item
}

// proposalsItem describes an element by some proposals alone, since its values and other decisions are about other files.
func (r *reading) proposalsItem(id model.ElementID, proposals []model.Serial) answers.ContextItem {
	item := answers.ContextItem{ElementRef: r.ref(id), Props: map[string]string{}, Links: []answers.Link{}}
	for _, serial := range proposals {
		item.Why = append(item.Why, r.decisionOf(serial, r.Brief(serial), r.StandingOn(id, serial, false)))
	}
	slices.SortFunc(item.Why, func(a, b answers.Decision) int {
		return cmp.Or(cmp.Compare(b.Lamport, a.Lamport), cmp.Compare(a.ID, b.ID))
	})
	item.OmittedWhy = max(len(item.Why)-maxDeadEnds, 0)
	item.Why = item.Why[:len(item.Why)-item.OmittedWhy]
	item.Warning = fmt.Sprintf("%s does not govern these files: that has only been proposed.", item.ElementRef)
	return item
}

// deadEnds lists a family's notes and what was rejected there, newest first.
func (r *reading) deadEnds(family []model.ElementID) (all []derive.Node) {
	for _, member := range family {
		for note := range r.Notes(member) {
			if r.StandingOn(family[0], note.Serial, false) == model.Note && !r.IsProposal(note.Serial) {
				all = append(all, note.Node)
			}
		}
	}
	for _, serial := range r.WithStanding(family[0], func(s model.Standing) bool { return s == model.Rejected }) {
		all = append(all, derive.Node{Serial: serial, Order: r.Brief(serial).Order()})
	}
	slices.SortFunc(all, func(a, b derive.Node) int { return b.Order.Compare(a.Order) })
	return slices.CompactFunc(all, func(a, b derive.Node) bool { return a.Serial == b.Serial })
}

// chiefReasons picks among too many decisions in force: the relevant ones, the heads, the disputed ones, its rules,
// those behind its properties, those behind the links shown, and then the newest. A dispute gets only half of the room
// until the rules have had their turn.
func (r *reading) chiefReasons(family []model.ElementID, e *answers.Element, relevant []model.Serial) (serials []model.Serial) {
	addUpTo := func(room int, more ...model.Serial) {
		for _, serial := range more {
			if len(serials) < room && !slices.Contains(serials, serial) && r.StandingOn(family[0], serial, true).IsLive() && !r.IsStatement(serial) {
				serials = append(serials, serial)
			}
		}
	}
	add := func(more ...model.Serial) { addUpTo(maxReasons, more...) }
	add(relevant...)
	contested := r.headsAndDisputed(family, e.ID)
	addUpTo(maxReasons/2, contested...)
	add(r.Rules(e.ID, maxReasons)...)
	add(contested...)
	for _, value := range e.Values {
		if d, ok := r.Decision(value.SetBy.ID); ok && !value.IsLink() {
			add(d.Serial)
		}
	}
	for _, value := range e.Values {
		if d, ok := r.Decision(value.SetBy.ID); ok {
			add(d.Serial)
		}
	}
	for _, t := range r.touches(family, 20*maxReasons) {
		add(t.Serial)
	}
	return serials
}

// headsAndDisputed lists a family's heads, and then its disputed decisions, newest first.
func (r *reading) headsAndDisputed(family []model.ElementID, root model.ElementID) (serials []model.Serial) {
	var heads, disputed []derive.Node
	for _, member := range r.rootAndBranched(family) {
		heads = append(heads, r.Heads(member)...)
	}
	for _, serial := range r.WithStanding(root, func(s model.Standing) bool { return s == model.Disputed }) {
		disputed = append(disputed, derive.Node{Serial: serial, Order: r.Brief(serial).Order()})
	}
	slices.SortFunc(disputed, func(a, b derive.Node) int { return b.Order.Compare(a.Order) })
	for _, node := range append(heads, disputed...) {
		serials = append(serials, node.Serial)
	}
	return serials
}

func (r *reading) warning(e *answers.Element) string {
	var warnings []string
	for _, member := range e.Branches {
		branch := r.Outline(member.ID)
		var disputed []string
		for i, k := range branch.Keys {
			if branch.Contests[i].Disputed {
				disputed = append(disputed, r.slot(k).Label())
			}
		}
		warning := fmt.Sprintf("%s has an open branch with %d sides, ", member, len(branch.Sides))
		if len(disputed) > 0 {
			warning += "which dispute " + strings.Join(pageOf(disputed, Page{Limit: 10}), ", ") + ": do not rely on that until someone settles it."
		} else {
			warning += "which dispute no value, but nobody has settled it yet."
		}
		warnings = append(warnings, warning)
	}
	for _, successor := range pageOf(e.DisputedSuccessors, Page{Limit: maxSuccessors}) {
		warnings = append(warnings, fmt.Sprintf("An open branch on %s disputes whether it supersedes %s: do not rely on that until someone settles it.", successor, e.ElementRef))
	}
	if fate := e.NotInForce; fate != "" {
		var successors []string
		for _, successor := range pageOf(e.SupersededBy, Page{Limit: maxSuccessors}) {
			successors = append(successors, successor.String())
		}
		if len(successors) > 0 {
			fate = "superseded by " + strings.Join(successors, " and ")
		}
		values := "its values"
		if model.StatusStanding(e.NotInForce) != model.Proposed && r.wasDecidedOnSinceClosing(e.ID) {
			values = "its earlier values"
		}
		warnings = append(warnings, fmt.Sprintf("%s is %s, so %s are not in force.", e.ElementRef, fate, values))
	}
	return strings.Join(warnings, " ")
}

// wasDecidedOnSinceClosing reports whether a closed element has more in force than the decision that closed it.
func (r *reading) wasDecidedOnSinceClosing(root model.ElementID) bool {
	return slices.ContainsFunc(r.WithStanding(root, model.Standing.IsLive), func(s model.Serial) bool {
		return !slices.ContainsFunc(r.Event(s).Decision.FinalWrites(), model.Write.MayClose)
	})
}
