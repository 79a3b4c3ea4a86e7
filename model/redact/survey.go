package redact

import (
	"slices"
	"strings"

	"precedent/model"
)

// survey reads the whole log once, to learn which text of the purged decisions is theirs alone.
func (r *Rewriter) survey() {
	if r.surveyed {
		return
	}
	r.surveyed = true
	for i, e := range r.old.entries {
		if r.purged[e.id] {
			d := shown(&r.old.event(i).Decision)
			source{&r.phrases, i}.addDecision(d)
			r.values.addPurged(d, i)
		}
	}
	for _, text := range r.request.Also {
		r.phrases.add(text, phrase{reach: always})
	}
	for _, text := range r.request.Keep {
		r.notePublic(text)
	}
	var event model.Event
	for i, e := range r.old.entries {
		moved, paired := r.pairs[i]
		if !paired || r.new.entries[moved].id != e.id {
			r.noteElements(&r.old.readInto(&event, i).Decision)
		}
		if paired {
			r.noteElements(&r.new.readInto(&event, moved).Decision)
			r.noteMoved(&event, i)
		} else if !r.purged[e.id] {
			r.noteKept(&event, i)
		}
	}
	r.values.conclude(r.request.Keep)
}

// noteElements notes the first spelling of each element, and which of them are one family.
func (r *Rewriter) noteElements(d *model.Decision) {
	for i := range d.Mutations {
		m := &d.Mutations[i]
		if _, spelled := r.names[m.Element]; m.Op == model.UpsertElement && !spelled {
			r.names[cloned(m.Element)] = model.Name{Kind: cloned(m.Kind), Name: cloned(m.Name)}
		} else if forwards(m) {
			r.values.join(m.From, m.To)
		}
	}
}

func forwards(m *model.Mutation) bool { return model.ValueKey{Key: m.LinkKind, To: m.To}.Forwards() }

// notePublic notes text that stays whatever happens, so that nothing in it can be a secret.
func (r *Rewriter) notePublic(text string) {
	for p := range r.phrases.in(text) {
		p.public = true
	}
	r.phrases.credentials = slices.DeleteFunc(r.phrases.credentials, func(credential string) bool { return strings.Contains(text, credential) })
}

// noteMoved notes an event as the new log has it.
func (r *Rewriter) noteMoved(event *model.Event, index int) {
	r.notePublic(event.Actor)
	for _, f := range fieldsOf(&event.Decision) {
		r.notePublic(f.Text)
	}
	r.values.addOther(shown(&event.Decision), index, true)
}

// noteKept notes an event that is to be rewritten, and is not purged.
func (r *Rewriter) noteKept(event *model.Event, index int) {
	d := shown(&event.Decision)
	copies := copiesValues(d)
	for _, name := range []string{event.Actor, d.Author} {
		for p := range r.phrases.in(name) {
			p.known = true
		}
	}
	for _, f := range fieldsOf(d) {
		for p := range r.phrases.in(f.Text) {
			if p.known = p.known || index < p.since; p.lastUse != index && (!copies || p.known) {
				p.uses, p.lastUse = p.uses+1, index
			}
		}
	}
	for _, name := range ownNames(d) {
		for p := range r.phrases.in(name) {
			p.named = true
		}
	}
	// With several heads below it, a decision may be a resolution, and nothing says so for certain.
	r.values.addOther(d, index, !copies && len(d.Supersedes) < 2)
}

// laterPart matches the title of one part of a decision that was too large for one event.
var laterPart = compileLater(`\(\d+ of \d+\)$`)

// resolves reports whether a decision seems to be a resolution, or a part of one.
func resolves(d *model.Decision) bool {
	return len(d.Supersedes) > max(1, len(d.Targets)) || strings.HasPrefix(d.Title, model.ResolutionTitle) ||
		strings.HasSuffix(d.Title, ")") && laterPart().MatchString(d.Title)
}

// copiesValues reports whether a decision is of a kind whose names and values the program fills in from
// other decisions: a statement, a revert, a resolution, a rename, a merge, a retirement or the upkeep of paths.
func copiesValues(d *model.Decision) bool {
	return verbOf(d) != "" || revertedBy(d) != "" || resolves(d) || d.Has(model.UpkeepMark) ||
		slices.ContainsFunc(d.Mutations, func(m model.Mutation) bool {
			return forwards(&m) || len(d.Mutations) == 2 && m.Key == model.StatusProp && m.Value == "retired"
		})
}

// revertedBy returns the decision that d reverts, or "".
func revertedBy(d *model.Decision) model.DecisionID {
	_, after, _ := strings.Cut(d.Refs, "reverts:")
	id, _, _ := strings.Cut(after, " ")
	return model.DecisionID(id)
}

// ownNames lists the names, kinds and keys that the writer of a decision chose. In a rename or a merge
// that is only the name which the element goes on under.
func ownNames(d *model.Decision) (names []string) {
	if copiesValues(d) {
		for i := range d.Mutations {
			if m := &d.Mutations[i]; m.Op == model.AddLink && forwards(m) && verbOf(d) == "" {
				name, _ := d.NameOf(m.To)
				names = append(names, name.Kind, name.Name)
			}
		}
		return names
	}
	for i := range d.Mutations {
		if m := &d.Mutations[i]; m.Op == model.UpsertElement {
			names = append(names, m.Kind, m.Name)
		}
	}
	for w := range d.Writes() {
		names = append(names, w.Key.Key)
	}
	return names
}
