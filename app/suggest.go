package app

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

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

// RecordKind is the kind of the element that an imported record becomes.
const RecordKind = "adr"

// RecordTitles gives the title of each element that is an imported record. Such an element is named after its
// file, which often says less than the title does.
func (a *App) RecordTitles(ctx context.Context, elements []answers.ElementRow, at time.Time) (map[model.ElementID]string, error) {
	records := slices.DeleteFunc(slices.Clone(elements), func(e answers.ElementRow) bool { return e.Kind != RecordKind })
	if len(records) == 0 {
		return nil, nil
	}
	return read(ctx, a, at, func(r *reading) (map[model.ElementID]string, error) {
		titles := map[model.ElementID]string{}
		for _, e := range records {
			if title := r.recordTitle(e.ID); title != "" {
				titles[e.ID] = title
			}
		}
		return titles, nil
	})
}

func (r *reading) recordTitle(id model.ElementID) string {
	if last := r.Last(id, model.RevisionKey); last.Decision != "" {
		return r.decisionRefAt(last.Serial).Title
	}
	return ""
}

// ElementsMatching lists, by kind and name, the first elements whose kind:name or record title holds a text.
func (a *App) ElementsMatching(ctx context.Context, text string, at time.Time, limit int) ([]answers.ElementRow, error) {
	text = strings.ToLower(text)
	holds := func(s string) bool { return strings.Contains(strings.ToLower(s), text) }
	return read(ctx, a, at, func(r *reading) (rows []answers.ElementRow, err error) {
		for l := range r.List("") {
			if !l.Former && (holds(l.Name().String()) || l.Group == RecordKind && holds(r.recordTitle(l.Element()))) {
				row := answers.ElementRow{ElementRef: listedRef(l)}
				row.Sides = len(r.Heads(row.ID))
				rows = append(rows, row)
			}
			if len(rows) == limit {
				break
			}
		}
		return rows, nil
	})
}
