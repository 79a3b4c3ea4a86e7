package plan

import (
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"precedent/model"
	"precedent/model/codes"
	"precedent/model/derive"
)

// A decision's id is its content, so recording the same words a second time needs other content.
// Variant 0 is the decision itself, and variant n has a mark with that number at its end.

func (b *batch) variant(c *compiled, n int) model.Decision {
	d := c.Decision
	if n > 0 {
		id := d.Shapes[0]
		if len(d.Mutations) > 0 {
			id = d.Mutations[0].Element
		}
		name, ok := d.NameOf(id)
		if !ok {
			name = b.element(id).name
		}
		d.Mutations = append(slices.Clip(d.Mutations), model.RepeatMark.On(id, name, strconv.Itoa(n)))
		d.ID = d.ContentID()
	}
	return d
}

// firstUnused is the number of the first variant that is not recorded yet. Variants are used in
// order, so it doubles the number until one is free, and then searches between the last two.
func (b *batch) firstUnused(c *compiled) int {
	unused := func(n int) bool { return !b.isRecorded(b.variant(c, n).ID) }
	if unused(0) {
		return 0
	} else if len(c.Shapes) == 0 {
		return 1 // it has nowhere to put a mark, and is always a retry
	}
	high := 1
	for !unused(high) {
		high *= 2
	}
	low := high/2 + 1
	return low + sort.Search(high-low, func(i int) bool { return unused(low + i) })
}

func (b *batch) unusedVariant(c *compiled) model.Decision { return b.variant(c, c.variants) }

func (b *batch) isRecorded(id model.DecisionID) bool {
	_, ok := b.past(id)
	return ok
}

// past finds a decision in the log or earlier in the batch.
func (b *batch) past(id model.DecisionID) (Past, bool) {
	p, ok := b.written[id]
	if !ok {
		return b.world.Past(id)
	}
	past := Past{Event: p.Event, Installs: []model.InstallID{p.Event.Install}}
	if past.ID = id; p.Proposed {
		past.Standing = model.Proposed
	}
	return past, true
}

// retryOf returns the decision that already records this item, or nil if the item says something new.
func (b *batch) retryOf(item int, c *compiled) (*Past, error) {
	if c.accepted {
		return nil, nil
	}
	if c.variants = b.firstUnused(c); c.verb != "" && c.verb != model.Comment {
		return nil, nil
	} else if c.variants == 0 {
		return b.amendedTo(c), nil
	}
	latest, _ := b.past(b.variant(c, c.variants-1).ID)
	// ours holds for this decision itself, and for what later items of the batch recorded in an earlier run.
	ours := func(id model.DecisionID) bool {
		if _, inThisRun := b.written[id]; inThisRun {
			return id == latest.ID
		}
		return b.lastItem[b.wordingOf(id)] > item || b.wordingOf(id) == c.FirstWordingID()
	}
	switch {
	case len(c.Shapes) == 0 || latest.Standing == model.Proposed && c.proposed:
		return &latest, nil
	case b.resolvesNewHeads(c, ours):
		return nil, nil
	case latest.RetractedBy != "":
		return nil, b.checkRepeat(&latest, latest.RetractedBy)
	}
	overwriters := slices.DeleteFunc(b.overwriters(c, &latest), func(w derive.Written) bool { return ours(w.Decision) })
	if len(overwriters) == 0 || b.isAliveOnASide(c, &latest) {
		return b.holderOf(c, &latest), nil
	}
	if earlier := b.recordedOnItsDate(c, overwriters); earlier != nil {
		return earlier, nil
	}
	for _, w := range overwriters {
		if err := b.checkRepeat(&latest, w.Decision); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// amendedTo finds a decision that still holds and has been amended to the words of an item. A reader sees
// those words, so to record them is to say the same thing again.
func (b *batch) amendedTo(c *compiled) *Past {
	if len(c.Targets) == 0 || !b.world.Exists(c.Targets[0]) {
		return nil
	}
	amended, known := b.amended[c.Targets[0]]
	if !known {
		amended = b.world.Amended(c.Targets[0])
		b.amended[c.Targets[0]] = amended
	}
	for i := range amended {
		past := &amended[i]
		shown := past.Event.Decision
		if model.Norm(shown.Title) != model.Norm(c.Title) {
			continue
		}
		shown.ID = shown.ContentID()
		if shown.FirstWordingID() == c.FirstWordingID() && (past.Standing == model.Proposed || len(b.overwriters(c, past)) == 0) {
			return past
		}
	}
	return nil
}

// wordingOf is the id that a decision in the log had when its words were first recorded.
func (b *batch) wordingOf(id model.DecisionID) model.DecisionID {
	if record, ok := b.world.Record(id); ok {
		return b.world.Original(record.Serial).Decision.FirstWordingID()
	}
	return ""
}

// overwriters lists the writes that changed the item's values since it was last recorded, or that replaced it outright.
func (b *batch) overwriters(c *compiled, latest *Past) (writes []derive.Written) {
	for _, w := range c.FinalWrites() {
		if held := b.held(w); held.Value != w.Value {
			writes = append(writes, held)
		}
	}
	state := b.held(model.Write{Element: slices.Concat(c.Targets, c.Shapes)[0], Key: model.StateKey(latest.Event.Decision.ID)})
	undone := state.Value == "" && state.Decision != "" && latest.Standing == model.Replaced
	if model.StateStanding(state.Value) != "" || undone {
		writes = append([]derive.Written{state}, writes...)
	}
	return writes
}

// holderOf prefers the variant that holds the item's values. It is not the latest where it was made of bare upserts.
func (b *batch) holderOf(c *compiled, latest *Past) *Past {
	for w := range c.Writes() {
		if holder := b.held(w).Decision; latest.Standing == model.Replaced && b.wordingOf(holder) == c.FirstWordingID() {
			past, _ := b.past(holder)
			return &past
		}
	}
	return latest
}

// recordedOnItsDate finds the item in the log under the very date that it gives, provided that all
// which overwrote it is dated on a later day. That is an old file being read again. With the same
// day, someone is going back to an earlier choice.
func (b *batch) recordedOnItsDate(c *compiled, overwriters []derive.Written) *Past {
	notLater := func(w derive.Written) bool { return !time.Unix(w.Date, 0).After(model.DayOf(c.date).To) }
	if !c.dated || slices.ContainsFunc(overwriters, notLater) {
		return nil
	}
	if past, _ := b.past(c.ID); past.Event.Date().Equal(c.date) {
		return &past
	}
	for first := range c.Writes() { // every variant is in the history of any one of its values
		for w := range derive.HistoryOf(b.world, first) {
			if w.Date == c.date.Unix() && b.wordingOf(w.Decision) == c.FirstWordingID() {
				past, _ := b.past(w.Decision)
				return &past
			}
		}
		break
	}
	return nil
}

// checkRepeat refuses to record a decision again that someone else has replaced, rejected or retracted.
func (b *batch) checkRepeat(repeated *Past, id model.DecisionID) error {
	past, ok := b.past(id)
	if !ok || b.policy.Override {
		return nil
	}
	own := slices.ContainsFunc(past.Installs, b.writer.Owns) && past.Event.Actor == b.writer.Actor
	// An agent shares its user's name and install, but may not go against their rejection or retraction.
	overrulesUser := b.writer.Origin.Agent != "" && past.Event.Decision.Origin().Agent == "" && isStatement(past.Event)
	if own && !overrulesUser {
		return nil
	}
	fate := "replaced with " + strconv.Quote(past.Event.Decision.Title)
	if isStatement(past.Event) {
		fate = string(repeated.Standing)
	}
	return model.Refuse(codes.RepeatsReplaced, "this repeats %s word for word, which %s has %s (%s)", repeated.Event.Decision.ID, past.Event.Actor, fate, id).
		About(model.Details{Decision: id}).LiftedBy(model.Override)
}

func isStatement(e *model.Event) bool {
	_, ok := e.Decision.Statement()
	return ok
}

// resolvesNewHeads reports whether supersedes_on reaches heads that the decision has not resolved.
// A lone head counts only if taking authority is all that the decision does.
func (b *batch) resolvesNewHeads(c *compiled, ours func(model.DecisionID) bool) bool {
	onlyAuthority := len(c.resolves) > 0 && len(c.FinalWrites()) == 0
	return slices.ContainsFunc(c.resolves, func(id model.ElementID) bool {
		heads := b.present(id).heads
		return len(heads) > 1 || onlyAuthority && (len(heads) == 0 || !ours(heads[0]))
	})
}

// isAliveOnASide reports whether the decision lost its values only to another side of an open branch.
func (b *batch) isAliveOnASide(c *compiled, latest *Past) bool {
	familyIsBranched := func(id model.ElementID) bool {
		return slices.ContainsFunc(b.element(id).entity.Root().Members(), b.isBranched)
	}
	if latest.Standing == model.Disputed && slices.ContainsFunc(c.Targets, familyIsBranched) { // an earlier item may have resolved it
		return true
	}
	return len(c.Targets) > 0 && !slices.ContainsFunc(c.Targets, func(id model.ElementID) bool {
		return !b.isBranched(id) || !slices.Contains(b.present(id).heads, latest.ID)
	})
}

// retry lists an item that the log holds already. Refs that the item has and the decision lacks are added by an amendment.
func (b *batch) retry(c *compiled, known *Past) error {
	planned := Planned{Event: known.Event, Retry: true, Verb: c.verb, Proposed: known.Standing == model.Proposed && c.proposed}
	for _, id := range c.Targets {
		b.Open = append(b.Open, b.present(id).id)
	}
	has := strings.Fields(known.Event.Decision.Refs)
	for ref := range strings.FieldsSeq(c.Refs) {
		if !slices.Contains(has, ref) {
			planned.AddedRefs, has = append(planned.AddedRefs, ref), append(has, ref)
		}
	}
	if len(planned.AddedRefs) > 0 {
		if err := b.addRefs(known, planned.AddedRefs); err != nil {
			return err
		}
	}
	b.Items = append(b.Items, planned)
	return nil
}

func (b *batch) addRefs(known *Past, refs []string) error {
	if err := checkMayCorrect(b.writer, known); err != nil {
		return err
	}
	return b.appendAmendment(known, model.Amendment{AddRefs: refs})
}

// appendAmendment writes an amendment that is not listed as an item of its own.
func (b *batch) appendAmendment(subject *Past, a model.Amendment) error {
	item := amendment(subject, a)
	c, err := b.compile(&item)
	if err != nil {
		return err
	}
	c.ProvenanceOnly, c.variants = true, b.firstUnused(c)
	event, err := b.append(b.unusedVariant(c), b.writer.Now.UTC())
	if err == nil {
		b.written[event.Decision.ID] = Planned{Event: event}
	}
	return err
}
