package redact

import (
	"slices"
	"strings"
	"time"

	"precedent/model"
)

// Follower is a store that moves to a log which somebody has purged.
type Follower struct {
	// By and At are those of the purge.
	By string
	At time.Time
	// MayBecome reports whether the events of an install of the old log may be in a shard of the new one.
	// It tells apart two events that have the same clock and date.
	MayBecome func(old, now model.InstallID) bool
}

// moment is what an event keeps through any number of purges and rotations.
type moment struct {
	clock int64
	date  string
}

func (e *entry) moment() moment { return moment{e.order.Lamport(), e.date} }

// Follow prepares to rewrite the events of old that the purged log lacks, in the way that the others were rewritten.
//
// It pairs each old event with the new one of the same clock and date that has the same id, or the same
// text around its labels, or else is a marker. The pairs tell it the new ids, and which text has gone.
func Follow(old, purged *Log, f Follower) *Rewriter {
	r := newRewriter(old, purged, Request{By: f.By, At: f.At})
	free := make(map[moment][]int, len(purged.entries))
	for j := range purged.entries {
		at := purged.entries[j].moment()
		free[at] = append(free[at], j)
	}
	// A store that an older program pointed at the new remote has some of its very events, beside their old forms.
	for i, e := range old.entries {
		if n := slices.IndexFunc(free[e.moment()], func(j int) bool { return purged.entries[j].order == e.order }); n >= 0 {
			r.pairs[i] = free[e.moment()][n]
		}
	}
	pairWhere := func(same func(i, j int) bool) {
		for i := range old.entries {
			if _, paired := r.pairs[i]; paired {
				continue
			}
			at := old.entries[i].moment()
			if n := slices.IndexFunc(free[at], func(j int) bool { return same(i, j) }); n >= 0 {
				r.pairs[i] = free[at][n]
				free[at] = slices.Delete(free[at], n, n+1)
			}
		}
	}
	pairByText := func(same func(old, now *model.Event) bool) {
		pairWhere(func(i, j int) bool {
			return f.MayBecome(old.entries[i].install, purged.entries[j].install) && same(old.event(i), purged.event(j))
		})
	}
	pairWhere(func(i, j int) bool { return old.entries[i].id == purged.entries[j].id })
	pairByText(func(old, now *model.Event) bool { return isRedacted(&old.Decision, &now.Decision) })
	pairByText(isMarkerOf)
	for i := range old.entries {
		if j, paired := r.pairs[i]; paired {
			r.learn(i, j)
		}
	}
	r.addRelatives()
	return r
}

// isRedacted reports whether now is old with labels in place of some text.
func isRedacted(old, now *model.Decision) bool {
	_, ok := removedFrom(old, now)
	return ok
}

func isMarkerOf(old, marker *model.Event) bool {
	if _, sameActor := align(old.Actor, marker.Actor); !sameActor || !IsMarker(&marker.Decision) {
		return false
	}
	_, sameElements := removedNames(shown(&old.Decision), shown(&marker.Decision))
	return !old.Applies() || sameElements && verbOf(&old.Decision) == verbOf(&marker.Decision)
}

// A removal is a text, and the label that took its place.
type removal struct{ text, label string }

// removedFrom returns the texts of old for which now has labels. ok is false if they differ in any other way.
func removedFrom(old, now *model.Decision) (removed []removal, ok bool) {
	before, after := fieldsOf(old), fieldsOf(now)
	if len(before) != len(after) || len(old.Mutations) != len(now.Mutations) {
		return nil, false
	}
	for i, f := range before {
		found, ok := align(f.Text, after[i].Text)
		// The properties of an upsert are sorted by key, so one with a label in its key may have moved.
		for j := i + 1; !ok && f.Name == propertyField && j < len(after) && after[j].Name == propertyField; j++ {
			if found, ok = align(f.Text, after[j].Text); ok {
				after[i], after[j] = after[j], after[i]
			}
		}
		if !ok {
			return nil, false
		}
		removed = append(removed, found...)
	}
	return removed, true
}

// removedNames is removedFrom for a marker, which starts with an upsert of each subject of the purged decision.
func removedNames(purged, marker *model.Decision) (removed []removal, ok bool) {
	for i, id := range upsertedSubjects(purged) {
		if i >= len(marker.Mutations) {
			return nil, false
		} else if m := marker.Mutations[i]; m.Element != id {
			name, _ := purged.NameOf(id)
			found, ok := align(name.String(), m.Kind+":"+m.Name)
			if !ok {
				return nil, false
			}
			removed = append(removed, found...)
		}
	}
	return removed, true
}

func upsertedSubjects(d *model.Decision) []model.ElementID {
	roles := d.Roles(nil)
	return slices.DeleteFunc(subjectsOf(d), func(id model.ElementID) bool { return !model.RoleOn(roles, id).Named })
}

// align returns the parts of old for which now has labels. ok is false if the rest differs by more than ids.
//
//	align("the key is abc, says Bo", "the key is [purged_1a2b3c], says Bo")  gives  abc → [purged_1a2b3c]
func align(old, now string) (removed []removal, ok bool) {
	if old == now {
		return nil, true
	}
	rest, now := withoutIDs(old), withoutIDs(now)
	labels, between := anyLabel().FindAllString(now, -1), anyLabel().Split(now, -1)
	if len(labels) == 0 {
		return nil, rest == now
	}
	rest, hasStart := strings.CutPrefix(rest, between[0])
	rest, hasEnd := strings.CutSuffix(rest, between[len(labels)])
	if !hasStart || !hasEnd {
		return nil, false
	}
	for i, label := range labels {
		text := rest
		if i+1 < len(labels) {
			if text, rest, ok = strings.Cut(rest, between[i+1]); !ok {
				return nil, false
			}
		}
		if text != label {
			removed = append(removed, removal{text, label})
		}
	}
	return removed, true
}

// withoutIDs gives every id in a text the same digits.
func withoutIDs(text string) string { return anyID().ReplaceAllString(text, "d_000000") }

// learn notes what the old event at index i has become: the new one at index j.
func (r *Rewriter) learn(i, j int) {
	e, moved := r.old.entries[i], r.new.entries[j]
	if e.id == moved.id && e.length == moved.length { // refs are no part of the id, so the length is compared too
		r.contents[e.id], r.contents[e.shownID()] = content{least: unlessCommon}, content{least: unlessCommon}
		return
	}
	oldEvent, newEvent := r.old.event(i), r.new.event(j)
	old, now := &oldEvent.Decision, &newEvent.Decision
	c := content{changed: now, least: unlessCommon}
	removed, redacted := removedFrom(old, now)
	if !redacted && e.id != moved.id {
		r.purged[old.ID], c.least = true, inCopies
		removed, _ = removedNames(shown(old), shown(now))
		r.request.Also = append(r.request.Also, namedTexts(old, now)...)
		for n, id := range upsertedSubjects(shown(old)) {
			if mutations := shown(now).Mutations; n < len(mutations) {
				name, _ := shown(old).NameOf(id)
				r.learnElement(id, name, &mutations[n], i)
			}
		}
	} else if len(removed) > 0 {
		// A decision that copies nothing loses only the phrases that go everywhere.
		if copiesValues(old) || slices.ContainsFunc(shown(now).Mutations, mutationHasLabel) {
			c.least = inCopies
		}
		for _, gone := range removed {
			if c.least == inCopies {
				source{&r.phrases, i}.addValue(gone.text)
			} else {
				r.phrases.add(gone.text, phrase{reach: always})
			}
		}
		r.values.addPurged(shown(old), i)
	}
	for n := 0; redacted && n < len(old.Mutations); n++ {
		if m := &old.Mutations[n]; m.Op == model.UpsertElement {
			r.learnElement(m.Element, model.Name{Kind: m.Kind, Name: m.Name}, &now.Mutations[n], i)
		}
	}
	for _, gone := range removed {
		r.labels.learn(gone.text, gone.label)
	}
	r.noteDigest(old, now)
	r.contents[old.ID] = c
	if proposed := shown(old); proposed != old {
		c.changed = shown(now)
		r.contents[proposed.ID] = c
	}
}

// learnElement notes the upsert that an element has in the new log. If its name has gone, this
// store's own decisions on it follow, or else they would bring the name back and lose their place.
func (r *Rewriter) learnElement(id model.ElementID, name model.Name, upsert *model.Mutation, since int) {
	if upsert.Element == id {
		return
	}
	r.elements[id] = element{upsert.Element, model.Name{Kind: upsert.Kind, Name: upsert.Name}}
	r.values.join(id, upsert.Element)
	removed, _ := align(name.Name, upsert.Name)
	for _, gone := range removed {
		r.phrases.add(gone.text, phrase{reach: inCopies, since: since, gone: true})
	}
}
