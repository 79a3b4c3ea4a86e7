package graph

import (
	"cmp"
	"maps"
	"slices"

	"pgregory.net/rapid"

	"precedent/model"
	"precedent/model/derive"
)

// This file adds Precedent's own rules to the oracle: statements, renames, merges and standing.
// It goes through the events from first to last, where the projection reads each value backwards.

// says lists the events that say something about a decision, once for each decision id.
func (o *oracle) says(verb model.Verb, id model.DecisionID) (found []*model.Event) {
	for _, e := range o.events {
		if s, ok := e.Decision.Statement(); ok && s == (model.Statement{Verb: verb, Subject: string(id)}) && o.records[e.Decision.ID] == e {
			found = append(found, e)
		}
	}
	return found
}

// shown is the decision that an event stands for, as amended.
func (o *oracle) shown(e *model.Event) model.Decision {
	d := e.Decision
	if s, _ := d.Statement(); s.Verb == model.Propose {
		d = d.Proposed()
	}
	for _, amendment := range o.says(model.Amend, d.ID) {
		amendment.Decision.Amendment().Apply(&d)
	}
	return d
}

func (o *oracle) isVoid(e *model.Event) bool {
	s, _ := e.Decision.Statement()
	return s.Verb == model.Retract || len(o.says(model.Retract, e.Decision.ID))+len(o.says(model.Retract, o.shown(e).ID)) > 0
}

// isListed reports whether an event is the one that stands for a decision in lists.
func (o *oracle) isListed(e *model.Event) bool {
	s, isStatement := e.Decision.Statement()
	subject := model.DecisionID(s.Subject)
	return o.records[e.Decision.ID] == e && (!isStatement || s.Verb == model.Propose && o.records[subject] == nil && o.says(model.Propose, subject)[0] == e)
}

// visible replays the events whose writes count.
func (o *oracle) visible() *oracle {
	return plainReplay(o.events, func(e *model.Event) bool { return !o.isVoid(e) })
}

func (o *oracle) hasDuplicates() bool { return len(o.records) < len(o.events) }

// listsAgreeWithOracle checks which decisions are listed, and with which words.
func listsAgreeWithOracle(t *rapid.T, r *Reader, o *oracle) {
	got, want := map[model.DecisionID]string{}, map[model.DecisionID]string{}
	for _, m := range r.Timeline(model.Query{}, 0, 0).Decisions {
		d := &r.Event(m.Serial).Decision
		got[d.ID] = d.Title + d.Rationale
	}
	var withWord []model.DecisionID
	for _, e := range o.events {
		if d := o.shown(e); o.isListed(e) && !o.isVoid(e) {
			if want[d.ID] = d.Title + d.Rationale; d.Title == amendedTitles[0] {
				withWord = append(withWord, d.ID)
			}
		}
	}
	same(t, "the decisions listed", got, want)
	same(t, "the count of decisions", r.Counts().Decisions, len(want))
	var found []model.DecisionID
	for _, m := range r.Timeline(model.Query{Phrases: amendedTitles[:1]}, 0, 0).Decisions {
		found = append(found, r.Event(m.Serial).Decision.ID)
	}
	same(t, "the decisions found by an amended title", slices.Sorted(slices.Values(found)), slices.Sorted(slices.Values(withWord)))
}

// familyAgrees checks an element's names against the links that hold, and its values against the last writes.
func familyAgrees(t *rapid.T, r *Reader, all, o *oracle, id model.ElementID) {
	entity := r.Entity(id)
	var renames, merges []model.ElementID
	for k, value := range o.values[id] {
		if k.Forwards() && value != "" && k.To != id && k.Key == model.RenamedTo {
			renames = append(renames, k.To)
			same(t, "the entity of a new name", r.Entity(k.To).ID(), entity.ID())
		} else if k.Forwards() && value != "" && k.Key == model.MergedInto {
			merges = append(merges, r.Entity(k.To).ID())
		}
	}
	if len(entity.Names) == 1 && entity.Into != nil && !slices.Contains(merges, entity.Into.ID()) {
		t.Fatalf("%s is merged into %s, but links to %v", id, entity.Into.ID(), merges)
	}
	if len(entity.Names) == 2 && len(renames) == 1 && o.values[renames[0]][model.ValueKey{Key: model.RenamedTo, To: id}] == "" {
		same(t, "the present name", entity.ID(), renames[0])
	}
	got := map[model.ValueKey]string{}
	for k, last := range r.Current(id) {
		got[k] = last.Value
	}
	want, at := o.valuesOf(entity.Root())
	if paths, by := all.keptPaths(entity.Root().Members()); by != nil && want[model.PathsKey] == "" {
		if emptied, ok := at[model.PathsKey]; !ok || o.events[emptied].Order().Compare(by.Order()) < 0 {
			want[model.PathsKey] = paths
		}
	}
	isUnset := func(_ model.ValueKey, value string) bool { return value == "" }
	maps.DeleteFunc(got, isUnset)
	maps.DeleteFunc(want, isUnset)
	same(t, "the values of a family", got, want)
}

// keptPaths finds the paths of a retracted decision that another relies on. Of several, it takes the one that was retracted last.
func (o *oracle) keptPaths(family []model.ElementID) (paths string, by *model.Event) {
	latest := -1
	for i, e := range slices.Backward(o.events) {
		retractions := o.says(model.Retract, e.Decision.ID)
		for _, w := range e.Decision.FinalWrites() {
			if len(retractions) == 0 || w.Key != model.PathsKey || w.Value == "" || !slices.Contains(family, w.Element) {
				continue
			}
			retracted := slices.Index(o.events, retractions[0])
			relies := func(later *model.Event) bool {
				d := &later.Decision
				isNote := !slices.Contains(slices.Collect(maps.Values(o.authority[d.ID])), true)
				return o.isListed(later) && !o.isVoid(later) && slices.Contains(d.Shapes, w.Element) && (o.authority[d.ID][w.Element] || isNote) &&
					(slices.Index(o.events, later) < retracted || slices.Contains(d.Supersedes, e.Decision.ID))
			}
			if retracted > latest && slices.ContainsFunc(o.events[i+1:], relies) {
				paths, by, latest = w.Value, e, retracted
			}
		}
	}
	return paths, by
}

// valuesOf gives an entity's values, and the place in the replay of the write that gives each.
func (o *oracle) valuesOf(entity *derive.Entity) (values map[model.ValueKey]string, at map[model.ValueKey]int) {
	values, at = map[model.ValueKey]string{}, map[model.ValueKey]int{}
	for i, e := range o.events {
		for _, name := range slices.Backward(entity.Names) {
			for _, w := range e.Decision.FinalWrites() {
				if w.Element == name && !w.Key.Forwards() && !w.Key.IsState() {
					values[w.Key], at[w.Key] = w.Value, i
				}
			}
		}
	}
	for _, merged := range entity.Merged {
		theirs, theirsAt := o.valuesOf(merged)
		mergedAt := o.mergedAt(merged, entity)
		for k, value := range theirs {
			if _, written := at[k]; k != model.StatusKey && (!written || values[k] == "" && at[k] < mergedAt && value != "") {
				values[k], at[k] = value, theirsAt[k]
			}
		}
	}
	return values, at
}

func (o *oracle) mergedAt(from, into *derive.Entity) (latest int) {
	since := map[model.Write]int{}
	for i, e := range o.events {
		for _, w := range e.Decision.FinalWrites() {
			if link := (model.Write{Element: w.Element, Key: w.Key}); w.Value == "" {
				delete(since, link)
			} else if w.Key.Key == model.MergedInto && slices.Contains(from.Names, w.Element) && slices.Contains(into.Names, w.Key.To) {
				since[link] = cmp.Or(since[link], i+1)
			}
		}
	}
	for _, at := range since {
		latest = max(latest, at-1)
	}
	return latest
}

// heldValue is a value with the decisions that have written it since it last changed.
type heldValue struct {
	value   string
	holders []model.DecisionID
}

// elementStory is what the decisions with authority on one element did to it.
type elementStory struct {
	order   []model.DecisionID
	values  map[model.ValueKey]*heldValue
	counted map[model.DecisionID]int
	status  statusStory
}

func (o *oracle) storyOf(id model.ElementID, first model.DecisionID) elementStory {
	s := elementStory{
		values: map[model.ValueKey]*heldValue{}, counted: map[model.DecisionID]int{},
		status: statusStory{first: first, verdicts: map[model.DecisionID]model.Standing{}},
	}
	for _, e := range o.events {
		d := &e.Decision
		if !o.authority[d.ID][id] {
			continue
		}
		s.order = append(s.order, d.ID)
		for _, effect := range d.Effects(d.Roles(nil), nil) {
			if effect.Element != id {
				continue
			} else if effect.Counts {
				s.counted[d.ID]++
			}
			if effect.Key == model.StatusKey && !s.status.isElementsOwn(effect.Value, d.ID) {
				continue
			}
			if v := s.values[effect.Key]; v == nil || v.value != effect.Value {
				s.values[effect.Key] = &heldValue{value: effect.Value}
			}
			s.values[effect.Key].holders = append(s.values[effect.Key].holders, d.ID)
		}
	}
	return s
}

// standingsOn is the standing of each decision with authority on an element. It holds for a
// history with no branch, on an element that was never renamed, merged, imported or superseded.
func (o *oracle) standingsOn(id model.ElementID, first model.DecisionID) map[model.DecisionID]model.Standing {
	story := o.storyOf(id, first)
	order, values, counted, status := story.order, story.values, story.counted, story.status
	held, stays := map[model.DecisionID]int{}, map[model.DecisionID]bool{}
	for k, v := range values {
		for _, holder := range v.holders {
			if k.IsState() {
				stays[v.holders[len(v.holders)-1]] = true
			} else if !k.IsBookkeeping() && (k != model.StatusKey || v.value != "proposed") {
				held[holder]++
			}
		}
	}
	standings := map[model.DecisionID]model.Standing{}
	for i, d := range order {
		state, own := cmp.Or(values[model.StateKey(d)], &heldValue{}), cmp.Or(values[model.StatusKey], &heldValue{})
		held := held[d] + status.turnedDown[d]
		standing := model.Replaced
		switch {
		case counted[d] == 0 && (stays[d] || state.value != "" || i == len(order)-1 || status.verdicts[d] == model.InForce), counted[d] > 0 && held == counted[d]:
			standing = model.InForce
		case held > 0:
			standing = model.PartlyReplaced
		}
		if fate := model.StatusStanding(own.value); fate != model.InForce && standing != model.Replaced {
			if since := i - slices.Index(order, own.holders[0]); fate == model.Proposed && since >= 0 || fate != model.Proposed && (since < 0 || since == 0 && d == first) {
				standing = fate
			}
		}
		if verdict := status.verdicts[d]; verdict != "" && verdict != model.InForce {
			standing = verdict
		}
		standings[d] = cmp.Or(model.StateStanding(state.value), standing)
	}
	return standings
}

// statusStory follows the writes to an element's status.
type statusStory struct {
	first      model.DecisionID // the element's first decision
	last       string
	waiting    []model.DecisionID
	passing    bool // whether the latest proposal was only one for a change
	verdicts   map[model.DecisionID]model.Standing
	turnedDown map[model.DecisionID]int // 1 for each decision that turned such a proposal down
}

// isElementsOwn takes the next write, and reports whether it sets the status of the element as a whole.
func (s *statusStory) isElementsOwn(status string, by model.DecisionID) bool {
	defer func() { s.last = status }()
	if status == "proposed" {
		if s.last != status {
			s.passing = by != s.first
		}
		s.waiting, s.verdicts[by] = append(s.waiting, by), model.Proposed
		return !s.passing
	}
	for _, proposal := range s.waiting {
		if s.verdicts[proposal] = model.StatusStanding(status); status == "" {
			s.verdicts[proposal] = model.Replaced
		}
	}
	s.waiting = nil
	if s.passing = s.passing && status == "rejected" && (s.last == "proposed" || s.last == status); s.passing {
		if s.turnedDown == nil {
			s.turnedDown = map[model.DecisionID]int{}
		}
		s.turnedDown[by] = 1
	}
	return !s.passing
}

// isReplacedOutright reads a decision's state. A retracted decision that replaced it counts if that was replaced in turn.
func (o *oracle) isReplacedOutright(on model.ElementID, id model.DecisionID) bool {
	for _, e := range slices.Backward(o.events) {
		for _, effect := range e.Decision.Effects(e.Decision.Roles(nil), nil) {
			replaces := model.StateStanding(effect.Value) == model.Replaced
			if effect.Element == on && effect.Key == model.StateKey(id) && (!o.isVoid(e) || replaces && o.isReplacedOutright(on, e.Decision.ID)) {
				return replaces
			}
		}
	}
	return false
}

// standingsAgree checks the standings on an element, if it is one that standingsOn holds for.
func standingsAgree(t *rapid.T, r *Reader, all, visible *oracle, id model.ElementID) {
	var first model.DecisionID
	for _, e := range slices.Backward(all.events) {
		if slices.Contains(e.Decision.Shapes, id) {
			first = e.Decision.ID
		}
	}
	if _, imported := all.values[id][model.RevisionKey]; imported || len(r.Entity(id).Related()) > 1 || len(r.Entity(id).Handovers()) > 0 || len(r.Superseding(id)) > 0 {
		return
	}
	for decision, want := range visible.standingsOn(id, first) {
		d, _ := r.Decision(decision)
		if all.isReplacedOutright(id, decision) {
			want = model.Replaced
		}
		same(t, "the standing of "+string(decision), r.OwnStandingOn(id, d.Serial, true), want)
	}
}
