package app

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"precedent/app/answers"
	"precedent/model"
	"precedent/model/codes"
	"precedent/model/plan"
)

// Record records one decision on one element, or proposes it.
func (a *App) Record(ctx context.Context, e Entry, o WriteOptions) (answers.Receipt, error) {
	if e.Note && (e.Propose || len(e.Set)+len(e.Unset)+len(e.Link)+len(e.Unlink)+len(e.Replaces) > 0) {
		return answers.Receipt{}, model.Refuse(codes.BadInput, "a note changes nothing, replaces nothing and needs no review").
			Advise("record the note and the decision one after the other")
	}
	e.Set = a.assignmentsFromTop(e.Set)
	receipt, err := a.write(ctx, o, func(w *writing) ([]plan.Item, error) {
		item := plan.Item{Note: e.Note, Propose: e.Propose}
		if e.Propose {
			w.review = "" // it is not the reason
		}
		for _, text := range e.Replaces {
			replaced, err := w.past(text)
			if err != nil {
				return nil, err
			}
			item.Replaces = append(item.Replaces, replaced.Event.Decision.ID)
			w.warnOfEarlierReplacement(replaced, e.Title)
			if elements := plan.StateElements(replaced); strings.TrimSpace(e.On) == "" && len(elements) > 0 {
				e.On = string(elements[0])
			}
		}
		slices.Sort(item.Replaces)
		item.Replaces = slices.Compact(item.Replaces)
		draft, err := e.draft()
		if err != nil {
			return nil, err
		}
		w.warnOfFormerName(e.On)
		item.Rule = len(draft.Mutations) == 0 && !e.Note && e.On != ""
		item.Draft, err = w.withExactNames(draft, e.On)
		return []plan.Item{item}, err
	})
	if len(receipt.Decisions) == 1 {
		receipt.Warnings = append(receipt.Warnings, a.droppedPatternWarnings(ctx, &receipt.Decisions[0])...)
	}
	return receipt, err
}

// warnOfEarlierReplacement tells someone who replaces a decision that another has taken its place
// already. That one stays in force, which they may not expect.
func (w *writing) warnOfEarlierReplacement(replaced *plan.Past, title string) {
	if replaced.Standing != model.Replaced {
		return
	}
	for _, element := range plan.StateElements(replaced) {
		state := model.Write{Element: element, Key: model.StateKey(replaced.Event.Decision.ID)}
		if by := w.reasonFor(state); by != nil && by.ID != replaced.ID && by.Title != strings.TrimSpace(title) {
			w.warnings = append(w.warnings, fmt.Sprintf("%q was already replaced by %q (%s), which this does not replace", replaced.Event.Decision.Title, by.Title, by.ID))
			return
		}
	}
}

// withExactNames makes the names in an Entry's draft mean what they mean to a read. A draft with no
// change gets an upsert of the element that it is on.
func (w *writing) withExactNames(d model.Draft, on string) (model.Draft, error) {
	if len(d.Mutations) == 0 && on != "" {
		name, err := w.nameOf(on)
		d.Mutations = []model.DraftMutation{{Op: model.UpsertElement, Kind: name.Kind, Name: name.Name}}
		return d, err
	}
	d.Mutations = slices.Clone(d.Mutations)
	for i := range d.Mutations {
		m := &d.Mutations[i]
		for _, text := range []*string{&m.Element, &m.From, &m.To} {
			if *text == "" {
				continue
			}
			id, err := w.lookup(*text) // refuses a bare name that several elements have
			if err != nil {
				return d, err
			}
			if id != "" && strings.Contains(*text, ":") && w.elementNamed(*text) == nil { // a bare name with a colon in it
				*text = w.ref(id).String()
			}
		}
	}
	return d, nil
}

// warnOfFormerName tells someone who decides on an element by a name that it has given up. They may have meant a new one.
func (w *writing) warnOfFormerName(on string) {
	id, _ := w.lookup(on) // the write itself refuses a bad name
	if id == "" || id == model.ElementID(strings.TrimSpace(on)) {
		return
	}
	if typed, now := w.ref(id), w.ref(w.Root(id)); model.Norm(typed.Name) != model.Norm(now.Name) {
		w.warnings = append(w.warnings, fmt.Sprintf("%s has become %s, so this is about that: for a new element, choose another name", typed, now))
	}
}

// nameOf is the name of the element that text means, which may be a new one.
func (w *writing) nameOf(text string) (model.Name, error) {
	id, err := w.lookup(text)
	switch {
	case id != "":
		if name := w.Name(id); name.LastUse(w.Exists) == name {
			return name, err
		}
		return w.Name(w.Root(id)), err // its name now belongs to another element
	case model.ElementID(text).Valid():
		return model.Name{}, w.noSuchElement(text)
	}
	return model.ParseName(text), err
}

func (e *Entry) draft() (model.Draft, error) {
	d := model.Draft{Title: e.Title, Rationale: e.Why, Author: e.Author, Date: e.Date, Refs: parseRefs(e.Refs)}
	for _, assignment := range e.Set {
		key, value, err := splitAssignment(assignment)
		if err != nil {
			return d, err
		}
		d.Mutations = append(d.Mutations, model.DraftMutation{Op: model.SetProp, Element: e.On, Key: key, Value: model.Scalar(value)})
	}
	for _, key := range e.Unset {
		d.Mutations = append(d.Mutations, model.DraftMutation{Op: model.SetProp, Element: e.On, Key: key})
	}
	for i, link := range slices.Concat(e.Unlink, e.Link) {
		kind, to, ok := strings.Cut(link, ":")
		if !ok {
			return d, model.Refuse(codes.BadInput, "the link %.60q has no target", link).Advise("write it as KIND:ELEMENT, as in DEPENDS_ON:datastore:Redis")
		}
		m := model.DraftMutation{Op: model.AddLink, From: e.On, Link: kind, To: to}
		if i < len(e.Unlink) {
			m.Op = model.RetireLink
		}
		d.Mutations = append(d.Mutations, m)
	}
	if len(d.Mutations) > 0 && strings.TrimSpace(e.On) == "" {
		return d, model.Refuse(codes.ElementRequired, "the changes are on no element")
	}
	return d, nil
}

func parseRefs(texts []string) (refs []model.Ref) {
	for _, text := range texts {
		refs = append(refs, model.ParseRef(strings.TrimSpace(text)))
	}
	return refs
}

func splitAssignment(text string) (key, value string, err error) {
	key, value, ok := strings.Cut(text, "=")
	if ok {
		return strings.TrimSpace(key), value, nil
	}
	if what := model.FindSecret(text); what != "" { // which the next message would quote
		return "", "", model.Refuse(codes.Secret, "the decision holds what looks like %s, in place of a key=value", what).Advise("take it out")
	}
	return "", "", model.Refuse(codes.BadInput, "%.60q has no value", text).Advise("write it as key=value, or as key= to unset it")
}
