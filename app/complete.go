package app

import (
	"context"
	"strings"

	"precedent/graph"
	"precedent/model"
)

// CompleteElement lists the elements whose name, or kind:name, starts with or else holds the text.
func (a *App) CompleteElement(ctx context.Context, prefix string, limit int) ([]ElementRef, error) {
	return read(ctx, a, current, func(r *reading) ([]ElementRef, error) { return orEmpty(r.complete(prefix, limit)), nil })
}

func (r *reading) complete(text string, limit int) []ElementRef {
	text = strings.ToLower(strings.TrimSpace(text))
	var starting, holding []ElementRef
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
func (a *App) CompleteDecision(ctx context.Context, prefix string, limit int) ([]DecisionRef, error) {
	return read(ctx, a, current, func(r *reading) ([]DecisionRef, error) {
		refs := []DecisionRef{}
		if prefix == "" || prefix == model.DecisionPrefix {
			newest := r.Timeline(graph.Request{}, 0, limit).Decisions
			for _, m := range newest {
				refs = append(refs, r.decisionRefAt(m.Serial))
			}
			return refs, nil
		}
		for d := range r.DecisionsFrom(prefix) {
			refs = append(refs, r.decisionRefAt(d.Serial))
			if len(refs) == limit {
				break
			}
		}
		return refs, nil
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
