package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"precedent/app/answers"
	"precedent/graph"
	"precedent/model"
	"precedent/model/codes"
	"precedent/model/plan"
)

// ErrNotFound means that a name or an id is of nothing in the graph.
var ErrNotFound = errors.New("not found")

type notFound struct{ what, text string }

func (e notFound) Error() string      { return fmt.Sprintf("there is no %s %.80q", e.what, e.text) }
func (notFound) Is(target error) bool { return target == ErrNotFound }

// lookup finds exactly the element that text names, or "" if there is none.
func (r *reading) lookup(text string) (model.ElementID, error) {
	text = strings.TrimSpace(text)
	if r.Element(model.ElementID(text)) != nil {
		return model.ElementID(text), nil
	}
	if e := r.elementNamed(text); e != nil {
		return e.ID, nil
	}
	found := r.Named(strings.TrimPrefix(text, ":"))
	if len(found) == 0 {
		return "", nil
	}
	// An element and what it was renamed to under another kind are one.
	var names []model.Name
	for _, e := range found {
		names = append(names, r.Element(r.Root(e.ID)).Name)
	}
	_, err := model.OnlyName(text, names)
	return found[0].ID, err
}

// elementNamed is the element with this kind:name, however its accents are encoded, or nil.
func (r *reading) elementNamed(text string) *graph.Element {
	for _, encoded := range model.Encodings(text) {
		if e := r.Element(model.ParseName(encoded).LastUse(r.Exists).ID()); e != nil {
			return e
		}
	}
	return nil
}

// findElement is lookup, with a miss as an error that suggests the nearest names.
func (r *reading) findElement(text string) (model.ElementID, error) {
	id, err := r.lookup(text)
	if id != "" || err != nil {
		return id, err
	}
	return "", r.noSuchElement(text)
}

func (r *reading) noSuchElement(text string) error {
	var near []string
	for _, e := range r.suggestions(model.ParseName(text)) {
		near = append(near, e.String())
	}
	return model.Refuse(codes.NoSuchElement, "%w", notFound{"element", text}).About(model.Details{Candidates: near})
}

// family finds an element, follows its renames and merges, and lists it and what it formerly was.
func (r *reading) family(text string) ([]model.ElementID, error) {
	id, err := r.findElement(text)
	if err != nil {
		return nil, err
	}
	return r.Family(id), nil
}

// shortestPrefix is the fewest digits of a decision's id that name it.
const shortestPrefix = 4

func (r *reading) decision(text string) (graph.Decision, error) {
	prefix := strings.ToLower(strings.TrimSpace(text))
	var found []model.DecisionID
	if strings.HasPrefix(prefix, model.DecisionPrefix) && prefix != model.DecisionPrefix || len(prefix) >= shortestPrefix {
		found = r.IDsFrom(prefix, 2)
	}
	switch len(found) {
	case 0:
		return graph.Decision{}, model.Refuse(codes.NoSuchDecision, "%w", notFound{"decision", text})
	case 1:
		d, _ := r.Find(found[0])
		return d, nil
	}
	return graph.Decision{}, model.Refuse(codes.AmbiguousName, "several decisions have an id that starts with %q", text).
		Advise(fmt.Sprintf("give more of it, as in %s or %s", found[0], found[1]))
}

// elementOrDecision finds the element that text names, or else the decision.
func (r *reading) elementOrDecision(text string) (model.ElementID, graph.Decision, error) {
	if id, err := r.lookup(text); id != "" || err != nil {
		return id, graph.Decision{}, err
	}
	d, err := r.decision(text)
	if errors.Is(err, ErrNotFound) && !strings.HasPrefix(text, model.DecisionPrefix) {
		err = r.noSuchElement(text)
	}
	return "", d, err
}

// past finds a decision, by its id or the start of it, in the form that package plan takes.
func (w *writing) past(text string) (*plan.Past, error) {
	d, err := w.decision(text)
	if err != nil {
		return nil, err
	}
	return w.pastAt(d.Serial), nil
}

// pastAt is the decision that a write about an event's decision means. If that was accepted again, it is the repeat.
func (w *writing) pastAt(serial model.Serial) *plan.Past {
	named, _ := w.world.Past(w.Brief(serial).Decision.ID)
	latest := plan.LatestAcceptance(w.world, &named)
	if latest.ID != named.ID {
		w.warnings = append(w.warnings, fmt.Sprintf("%s was accepted again as %s, so this applies to that", named.ID, latest.ID))
	}
	return latest
}

// Lookup says what a name resolves to. A name that is not there is no error.
func (a *App) Lookup(ctx context.Context, element string) (answers.Resolved, error) {
	return read(ctx, a, current, func(r *reading) (answers.Resolved, error) {
		id, err := r.lookup(element)
		if err != nil {
			return answers.Resolved{}, err
		}
		if id != "" {
			members := r.rootAndBranched(r.Family(id))
			return answers.Resolved{ElementRef: r.ref(members[0]), Existed: true, Heads: r.heads(members[len(members)-1])}, nil
		}
		if unknown := model.ElementID(strings.TrimSpace(element)); unknown.Valid() {
			return answers.Resolved{ElementRef: answers.ElementRef{ID: unknown}, Heads: []model.DecisionID{}}, nil
		}
		name := model.ParseName(element)
		name.Kind = cmp.Or(name.Kind, model.DefaultKind)
		return answers.Resolved{ElementRef: answers.ElementRef{ID: name.ID(), Name: name.Name, Kind: name.Kind}, Existed: false, Heads: []model.DecisionID{}, Similar: r.suggestions(name)}, nil
	})
}

// CompleteElement lists the elements whose name, or kind:name, starts with or else holds the text.
func (a *App) CompleteElement(ctx context.Context, prefix string, limit int) ([]answers.ElementRef, error) {
	return read(ctx, a, current, func(r *reading) ([]answers.ElementRef, error) { return orEmpty(r.complete(prefix, limit)), nil })
}

func (r *reading) complete(text string, limit int) []answers.ElementRef {
	text = strings.ToLower(strings.TrimSpace(text))
	var starting, holding []answers.ElementRef
	for l := range r.List("") {
		switch whole := strings.ToLower(l.Name().String()); {
		case l.Former || !strings.Contains(whole, text):
		case strings.HasPrefix(whole, text) || strings.Contains(whole, ":"+text):
			starting = append(starting, listedRef(l))
		case limit <= 0 || len(holding) < limit:
			holding = append(holding, listedRef(l))
		}
		if limit > 0 && len(starting) == limit {
			break
		}
	}
	return pageOf(append(starting, holding...), Page{Limit: limit})
}

// CompleteDecision lists the decisions whose ids start with prefix, or the newest if it has no digit yet.
func (a *App) CompleteDecision(ctx context.Context, prefix string, limit int) ([]answers.DecisionRef, error) {
	return read(ctx, a, current, func(r *reading) ([]answers.DecisionRef, error) {
		refs := []answers.DecisionRef{}
		if prefix == "" || prefix == model.DecisionPrefix {
			newest := r.Timeline(model.Query{}, 0, limit).Decisions
			for _, m := range newest {
				refs = append(refs, r.decisionRefAt(m.Serial))
			}
			return refs, nil
		}
		return r.decisionRefs(r.IDsFrom(prefix, limit)), nil
	})
}

// Vocabulary lists the property keys and link kinds in use, for completion.
func (a *App) Vocabulary(ctx context.Context) (keys, linkKinds []string, err error) {
	err = a.graph.Read(ctx, func(r *graph.Reader) error {
		keys, linkKinds = r.Vocabulary(5000)
		return nil
	})
	return keys, linkKinds, err
}

const maxSuggestions = 3

func (r *reading) suggestions(name model.Name) []answers.ElementRef {
	if near := r.nearDuplicates([]model.Name{name})[0]; len(near) > 0 {
		return near
	}
	return r.complete(name.Name, maxSuggestions)
}

// nearDuplicates finds, for each name, the elements that it may be a misspelling or another
// kind of. The names themselves count as elements too, each for those after it.
func (r *reading) nearDuplicates(names []model.Name) [][]answers.ElementRef {
	type candidate struct {
		answers.ElementRef
		slips int
	}
	spellings, ids := make([]model.Spelling, len(names)), make([]model.ElementID, len(names))
	byNumber := map[string][]int{}
	for i, name := range names {
		spellings[i], ids[i] = model.Spell(name.Name), name.ID()
		// Comparing each with each is for people's writes; a load of thousands of new names gets it for the first of them.
		if number := spellings[i].Number(); len(byNumber[number]) < 200 {
			byNumber[number] = append(byNumber[number], i)
		}
	}
	found := make([][]candidate, len(names))
	compare := func(e answers.ElementRef, from int) {
		spelling := model.Spell(e.Name)
		for _, i := range byNumber[spelling.Number()] {
			if slips, near := spellings[i].Slips(spelling); near && i >= from && e.ID != ids[i] {
				found[i] = append(found[i], candidate{e, slips})
			}
		}
	}
	for l := range r.List("") {
		compare(listedRef(l), 0)
	}
	for i, name := range names {
		compare(answers.ElementRef{ID: ids[i], Name: name.Name, Kind: name.Kind}, i+1)
	}
	near := make([][]answers.ElementRef, len(names))
	for i := range found {
		slices.SortStableFunc(found[i], func(a, b candidate) int { return cmp.Compare(a.slips, b.slips) })
		for _, c := range found[i][:min(len(found[i]), maxSuggestions)] {
			near[i] = append(near[i], c.ElementRef)
		}
	}
	return near
}
