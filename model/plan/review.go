package plan

import (
	"slices"
	"strings"

	"precedent/model"
	"precedent/model/codes"
	"precedent/model/derive"
)

// propose writes the statement that proposes a decision. It has the decision's words, and changes no value.
func (b *batch) propose(c *compiled) error {
	proposal := model.Proposal{Mutations: c.Mutations, Targets: c.Targets, Summary: c.Summary}
	for _, w := range watchedValues(&c.Decision) {
		w.Value = b.held(w).Value
		proposal.Seen = append(proposal.Seen, w)
	}
	p := &compiled{Decision: model.Decision{
		Title: c.Title, Rationale: c.Rationale, Author: c.Author, Refs: c.Refs, Summary: "propose: " + c.Summary, ProvenanceOnly: true,
	}}
	for _, id := range c.Shapes {
		p.use(id, b.element(id).name)
	}
	b.addMark(p, model.Propose.Mark(), string(c.ID))
	b.addMark(p, model.ContentMark, model.Content(proposal))
	p.ID = p.ContentID()
	event, err := b.append(p.Decision, c.date)
	if err != nil {
		return err
	}
	b.noteChanges(&c.Decision)
	b.finish(Planned{Event: &model.Event{Header: event.Header, Decision: c.Decision}, Proposed: true})
	return nil
}

// watchedValues lists the values that a proposal rests on: those that it writes, and the status of each target, which
// may be retired while the proposal waits.
func watchedValues(d *model.Decision) []model.Write {
	watched := d.FinalWrites()
	for _, id := range d.Targets {
		status := model.Write{Element: id, Key: model.StatusKey}
		if !slices.ContainsFunc(watched, func(w model.Write) bool { return w.Element == id && w.Key == status.Key }) {
			watched = append(watched, status)
		}
	}
	return watched
}

// ChangedSinceProposal lists the values that differ from what a proposal's author saw. Before is the
// value then, and Value the value now. It returns nil for a decision that cannot be accepted.
func ChangedSinceProposal(world World, proposal *Past) (moved []Change) {
	var watched []model.Write
	if proposal.IsProposal() {
		watched = world.Original(proposal.Serial).Decision.Proposal().Seen
	} else if IsUndoneAcceptance(world, proposal) {
		watched = seenAtAcceptance(world, proposal)
	}
	isUpkeep := proposal.IsProposal() && proposal.Event.Decision.Has(model.UpkeepMark) // which is applied to the paths as they are then
	for _, seen := range watched {
		if now := derive.Newest(derive.HistoryOf(world, seen)).Value; now != seen.Value && (!isUpkeep || seen.Key != model.PathsKey) {
			moved = append(moved, Change{model.Write{Element: seen.Element, Key: seen.Key, Value: now}, seen.Value})
		}
	}
	return moved
}

// IfAccepted is what one of the writes of a waiting proposal would change now.
func IfAccepted(world World, id model.DecisionID, w model.Write) Change {
	c := Change{w, derive.Newest(derive.HistoryOf(world, w)).Value}
	if w.Key == model.PathsKey {
		proposal, _ := world.Past(id)
		if edit := pathsEditOf(world, &proposal); edit != nil {
			c.Value = edit.appliedTo(c.Before)
		}
	}
	return c
}

// IsAcceptable reports whether a proposal waits or was rejected, or a resolution has undone its acceptance.
func IsAcceptable(world World, d *Past) bool {
	return d.IsProposal() && (d.Standing == model.Proposed || d.Standing == model.Rejected) || IsUndoneAcceptance(world, d)
}

// Accept records the decision that was proposed. It is the same decision whoever accepts it, so
// two people who do so at once make no branch. A rejected proposal can still be accepted. A why is kept as a comment.
func Accept(world World, writer Writer, proposal *Past, why string) ([]Item, error) {
	var item Item
	if writer.Origin.Agent == "" && IsUndoneAcceptance(world, proposal) {
		item = acceptAgain(world, proposal)
	} else if err := checkReviewable(writer, proposal, model.Rejected); err != nil {
		return nil, err
	} else {
		item = Item{accepts: new(world.Original(proposal.Serial).Decision.Proposed()), pathsEdit: pathsEditOf(world, proposal)}
	}
	decision := item.accepts
	for _, id := range decision.Targets {
		if e := world.Entity(id); e.Into != nil {
			return nil, model.Refuse(codes.ProposalStale, "%s has since been merged into %s", shownName(world, id), shownName(world, e.Root().ID())).
				About(model.Details{Element: e.Root().ID(), Decision: proposal.Event.Decision.ID})
		}
	}
	if strings.TrimSpace(why) == "" {
		return []Item{item}, nil
	}
	return []Item{item, says(model.Comment, &Past{Event: &model.Event{Decision: *decision}}, why)}, nil
}

// Reject closes a proposal. It writes the proposal's state, so that it is disputed if someone else accepts at the same time.
func Reject(world World, writer Writer, proposal *Past, why string) (Item, error) {
	if err := checkReviewable(writer, proposal, model.Proposed); err != nil {
		return Item{}, err
	}
	item := says(model.Reject, proposal, why)
	for _, id := range StateElements(proposal) {
		item.writes = append(item.writes, model.Write{Element: world.Entity(id).Root().ID(), Key: model.StateKey(proposal.Event.Decision.ID), Value: model.StateRejected})
	}
	return item, nil
}

// checkReviewable refuses all but a proposal that is waiting, or has the other standing given.
func checkReviewable(writer Writer, past *Past, other model.Standing) error {
	d := &past.Event.Decision
	about := model.Details{Decision: d.ID}
	switch {
	case writer.Origin.Agent != "":
		return model.Refuse(codes.NotForAgents, "an agent may not accept or reject a proposal").About(about)
	case past.IsProposal() && (past.Standing == model.Proposed || past.Standing == other):
		return nil
	case past.IsProposal():
		return model.Refuse(codes.NotAProposal, "the proposal %q is no longer waiting: it was %s", d.Title, past.Standing).About(about)
	case d.Has(model.ReviewedMark):
		return model.Refuse(codes.NotAProposal, "%s has already accepted %q", past.Event.Actor, d.Title).About(about)
	case past.Standing == model.Proposed:
		return model.Refuse(codes.NotAProposal, "%q is proposed by the status of its element, and not by a proposal", d.Title).
			About(about).Advise("record a decision that sets status to accepted or rejected")
	}
	return model.Refuse(codes.NotAProposal, "%q is not a proposal", d.Title).About(about)
}
