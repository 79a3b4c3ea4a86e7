package app

import (
	"slices"

	"precedent/app/answers"
	"precedent/model"
	"precedent/model/codes"
)

// A person takes time to answer a question, and the log may grow meanwhile. This file makes sure, under the write
// lock, that their yes accepts only what they were shown.

// byID returns nil for nil.
func byID(pages []answers.DecisionPage) map[model.DecisionID]*answers.DecisionPage {
	if pages == nil {
		return nil
	}
	found := make(map[model.DecisionID]*answers.DecisionPage, len(pages))
	for i := range pages {
		found[pages[i].ID] = &pages[i]
	}
	return found
}

// checkWasShown takes a proposal and its moved values as they are now.
func (w *writing) checkWasShown(proposal *model.Decision, moved []answers.Change) error {
	sameMove := func(a, b answers.Change) bool {
		return a.Element.ID == b.Element.ID && a.ValueKey == b.ValueKey && a.After == b.After
	}
	var change string
	switch shown := w.shown[proposal.ID]; {
	case w.shown == nil:
		return nil
	case shown == nil:
		change = "arrived"
	case shown.Title != proposal.Title || shown.Rationale != proposal.Rationale || !slices.Equal(shown.Refs, model.ParseRefs(proposal.OwnRefs())):
		change = "was amended"
	case !slices.EqualFunc(shown.Moved, moved, sameMove):
		change = "was affected by another decision"
	default:
		return nil
	}
	return model.Refuse(codes.ProposalChanged, "the proposal %.100q %s while you were reading", proposal.Title, change).About(model.Details{Decision: proposal.ID})
}
