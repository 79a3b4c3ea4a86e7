package redact

import (
	"maps"
	"slices"
	"strings"

	"precedent/model"
)

// content is what becomes of the part of a decision that gives its id: its words and mutations.
type content struct {
	// changed is nil if they stay as they are.
	changed *model.Decision
	// least is the lowest reach of the phrases that go from its prose. It is inCopies for a decision that is about a purged one.
	least reach
}

// contentOf rewrites a decision's content, once. d is that decision, or nil if the caller does not have it.
// An id can only mention ids that existed before it, so the calls for those come to an end.
func (r *Rewriter) contentOf(id model.DecisionID, d *model.Decision) content {
	if c, done := r.contents[id]; done {
		return c
	}
	index, held := r.old.first[id]
	if !held {
		return content{least: unlessCommon}
	}
	if d == nil {
		if d = &r.old.event(index).Decision; d.ID != id {
			d = shown(d)
		}
	}
	id = cloned(id)
	r.contents[id] = content{least: unlessCommon} // the start of an id may fit the decision's own by chance
	before := r.labels.at
	r.labels.at = labelPlace{entry: &r.old.entries[index]}
	c := r.rewrite(d)
	r.labels.at = before
	if c.changed.ID = c.changed.ContentID(); c.changed.ID == id {
		c.changed = nil
	}
	r.contents[id] = c
	return c
}

func (r *Rewriter) rewrite(d *model.Decision) content {
	if verbOf(d) == model.Propose {
		return r.rewriteProposal(d)
	}
	c := content{least: inCopies}
	if r.purged[d.ID] {
		c.changed = r.marker(d)
	} else {
		c.changed = &model.Decision{Author: r.prose(d.Author, unlessCommon), Mutations: r.mutations(d.Mutations)}
		if !r.isAboutPurged(d) && !slices.ContainsFunc(c.changed.Mutations, mutationHasLabel) {
			c.least = unlessCommon
		}
		c.changed.Title, c.changed.Rationale = r.prose(d.Title, c.least), r.prose(d.Rationale, c.least)
	}
	r.noteDigest(d, c.changed)
	for i := range c.changed.Mutations {
		m := &c.changed.Mutations[i]
		if m.Key == string(model.ContentMark) && verbOf(d) == model.Amend {
			m.Value = r.amendment(d, c.least)
		} else if m.Op == model.SetProp {
			m.Value = r.withNewDigest(m.Value)
		}
	}
	return c
}

// isAboutPurged reports whether d is a statement about a purged decision, reverts one or resolves its
// branch, perhaps through others. The title of such a decision is often made from that of its subject.
func (r *Rewriter) isAboutPurged(d *model.Decision) bool {
	subjects := []model.DecisionID{revertedBy(d)}
	if s, ok := d.Statement(); ok {
		subjects[0] = model.DecisionID(s.Subject)
	} else if resolves(d) {
		subjects = append(subjects, d.Supersedes...)
	}
	return slices.ContainsFunc(subjects, func(id model.DecisionID) bool { return r.amendedByPurged[id] || r.contentOf(id, nil).least == inCopies })
}

func mutationHasLabel(m model.Mutation) bool {
	for key, value := range m.Props {
		if HasLabel(key) || HasLabel(value) {
			return true
		}
	}
	return HasLabel(m.Kind) || HasLabel(m.Name) || HasLabel(m.LinkKind) || HasLabel(m.Key) || HasLabel(m.Value)
}

// noteDigest notes the digest that a decision's new words give. It is in the state of each decision that this one replaced.
func (r *Rewriter) noteDigest(old, now *model.Decision) {
	if old.Title == now.Title && old.Rationale == now.Rationale {
		return
	}
	if digest := model.StateReplacedBy(old.Title, old.Rationale); r.digests[digest] == "" {
		r.digests[digest] = model.StateReplacedBy(now.Title, now.Rationale)
	}
}

func (r *Rewriter) withNewDigest(value string) string {
	if digest, changed := r.digests[value]; changed {
		return digest
	}
	return value
}

// prose replaces the ids in a text, and removes the phrases with at least this reach.
func (r *Rewriter) prose(text string, least reach) string {
	return r.withNewIDs(r.phrases.remove(text, least, r.labels.replace))
}

// refs is prose for a list of refs. It goes one by one, so that each stays an item of its own.
// The origin says nothing that was copied from a decision, unless that is a secret.
func (r *Rewriter) refs(items []string, least reach) []string {
	items = slices.Clone(items)
	for i, item := range items {
		if system, address, _ := strings.Cut(item, ":"); model.IsOrigin(item) {
			items[i] = system + ":" + r.prose(address, unlessKnown)
		} else if strings.HasPrefix(item, "reverts:") {
			items[i] = r.withNewIDs(item)
		} else {
			items[i] = r.prose(item, least)
		}
	}
	return items
}

func (r *Rewriter) mutations(old []model.Mutation) []model.Mutation {
	mutations := slices.Clone(old)
	for i := range old {
		mutations[i] = r.mutation(old[i])
	}
	return mutations
}

// mutation rewrites all of a mutation but the content of a statement and the digest in a state.
func (r *Rewriter) mutation(old model.Mutation) model.Mutation {
	m, e := old, r.element(old.Element)
	m.Element, m.From, m.To, m.LinkKind = e.id, r.newElementID(old.From), r.newElementID(old.To), r.key(old.LinkKind)
	if m.Op == model.UpsertElement && e.id != old.Element {
		m.Kind, m.Name = e.name.Kind, e.name.Name
	} else if m.Op != model.UpsertElement {
		m.Kind, m.Name = r.prose(old.Kind, inCopies), r.prose(old.Name, inCopies)
	}
	switch {
	case old.Key == string(model.RepeatMark), old.Key == string(model.ContentMark):
	case old.IsMark():
		m.Value = r.prose(old.Value, unlessCommon)
	default:
		w := r.write(model.Write{Element: old.Element, Key: model.ValueKey{Key: old.Key}, Value: old.Value})
		m.Key, m.Value = w.Key.Key, w.Value
	}
	if m.Props = nil; len(old.Props) > 0 {
		m.Props = map[string]string{}
		for _, key := range slices.Sorted(maps.Keys(old.Props)) {
			w := r.write(model.Write{Element: old.Element, Key: model.ValueKey{Key: key}, Value: old.Props[key]})
			m.Props[w.Key.Key] = w.Value
		}
	}
	return m
}

// key rewrites a property's key or a link's kind. One that means something to the program stays.
func (r *Rewriter) key(key string) string {
	switch key {
	case "", model.PathsProp, model.TagsProp, model.StatusProp, model.RevisionProp, model.RenamedTo, model.MergedInto, model.Supersedes, model.SupersededBy:
		return key
	}
	if strings.HasPrefix(key, model.ReservedPrefix) {
		return r.withNewIDs(key)
	}
	return r.prose(key, inCopies)
}

func (r *Rewriter) write(old model.Write) model.Write {
	w := model.Write{Element: r.newElementID(old.Element), Key: model.ValueKey{Key: r.key(old.Key.Key), To: r.newElementID(old.Key.To)}, Value: old.Value}
	if old.Key.IsLink() || hasMeaning(old) {
		return w
	}
	parts, changed := partsOf(old), false
	for i, part := range parts {
		if old.Value = part; r.values.goes(old) {
			parts[i] = r.labels.replace(part)
		} else {
			parts[i] = r.prose(part, unlessCommon)
		}
		changed = changed || parts[i] != part
	}
	if changed {
		w.Value = strings.Join(parts, ",")
	}
	return w
}

// amendment returns the new content of a statement that amends a decision.
func (r *Rewriter) amendment(d *model.Decision, least reach) string {
	a := d.Amendment()
	a.Title, a.AddRefs, a.DropRefs = r.prose(a.Title, least), r.refs(a.AddRefs, least), r.refs(a.DropRefs, least)
	return model.Content(a)
}

// rewriteProposal makes the statement that proposes the new form of the proposed decision, so
// that the two still agree on its id.
func (r *Rewriter) rewriteProposal(d *model.Decision) content {
	old := shown(d)
	c := r.contentOf(old.ID, old)
	proposed := r.decision(old, c)
	proposal := model.Proposal{Mutations: proposed.Mutations, Targets: proposed.Targets, Summary: proposed.Summary}
	statement := &model.Decision{Title: proposed.Title, Rationale: proposed.Rationale, Author: proposed.Author, Shapes: proposed.Shapes}
	if r.purged[d.ID] {
		on := proposed.Targets[0]
		name, _ := proposed.NameOf(on)
		upserts := slices.DeleteFunc(slices.Clone(proposed.Mutations), func(m model.Mutation) bool { return m.Op != model.UpsertElement || m.IsMark() })
		// The last mark keeps apart two statements that proposed one decision.
		statement.Mutations = append(upserts,
			model.Propose.Mark().On(on, name, ""), model.ContentMark.On(on, name, ""), model.RepeatMark.On(on, name, r.labels.fresh()))
	} else {
		statement.Mutations = r.mutations(d.Mutations)
		for _, seen := range d.Proposal().Seen {
			seen = r.write(seen)
			seen.Value = r.withNewDigest(seen.Value)
			proposal.Seen = append(proposal.Seen, seen)
		}
	}
	for i := range statement.Mutations {
		switch m := &statement.Mutations[i]; model.Mark(m.Key) {
		case model.Propose.Mark():
			m.Value = string(proposed.ID)
		case model.ContentMark:
			m.Value = model.Content(proposal)
		}
	}
	return content{statement, c.least}
}

// decision returns the new form of one event's decision, given that of its content.
func (r *Rewriter) decision(old *model.Decision, c content) model.Decision {
	d := *old
	if changed := c.changed; changed != nil {
		d.ID, d.Title, d.Rationale, d.Author, d.Mutations = changed.ID, changed.Title, changed.Rationale, changed.Author, changed.Mutations
	}
	d.Supersedes = mapSorted(old.Supersedes, r.newID)
	if r.purged[old.ID] && c.changed != nil {
		d.Shapes, d.Targets, d.Summary = c.changed.Shapes, c.changed.Targets, r.markerSummary(old)
		d.Refs = model.Origin{Repo: r.prose(old.Repo(), unlessKnown)}.AddTo("")
		return d
	}
	d.Shapes, d.Targets = mapSorted(old.Shapes, r.newElementID), mapSorted(old.Targets, r.newElementID)
	d.Refs, d.Summary = strings.Join(r.refs(strings.Split(old.Refs, " "), c.least), " "), r.prose(old.Summary, c.least)
	return d
}
