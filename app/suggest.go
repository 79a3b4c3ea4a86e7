package app

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"precedent/app/answers"
	"precedent/graph"
	"precedent/model"
)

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
