package mcp

import (
	"fmt"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
)

type receipt struct {
	ID           model.DecisionID `json:"id"`
	Title        string           `json:"title"`
	Outcome      string           `json:"outcome" jsonschema:"recorded, already_recorded or dry_run"`
	Standing     model.Standing   `json:"standing,omitempty" jsonschema:"its standing afterwards; proposed means that none of its changes are made until a person accepts it"`
	Rule         bool             `json:"rule,omitempty" jsonschema:"prose that is in force until something replaces it"`
	AddedRefs    []string         `json:"added_refs,omitempty" jsonschema:"refs that were added to a decision that was already recorded"`
	Overtakes    []overtaken      `json:"overtakes,omitempty" jsonschema:"the decisions that it replaces, wholly or in part, or would once accepted"`
	Changes      []change         `json:"changes"`
	Follows      []decisionRef    `json:"follows,omitempty" jsonschema:"the heads that it builds on"`
	Undone       []change         `json:"undone,omitempty" jsonschema:"what it took back of the sides that lost"`
	NewElements  []newElement     `json:"new_elements,omitempty"`
	OpenBranches []string         `json:"open_branches,omitempty" jsonschema:"elements that are still branched, which only resolve settles"`
	remarks
}

type overtaken struct {
	decisionRef
	Standing model.Standing `json:"standing" jsonschema:"its standing afterwards"`
	Changes  []change       `json:"changes,omitempty" jsonschema:"its values that are overwritten"`
	Kept     []property     `json:"kept,omitempty" jsonschema:"its values that stay"`
}

func (b *bounds) overtaken(o answers.Overtaken) overtaken {
	kept := some(b, "values", o.Kept, func(c answers.Change) property { return property{b.slotName(c.Slot), b.text(c.After)} })
	return overtaken{b.mention(o.DecisionRef), o.Standing, some(b, "changes", o.Changes, b.change), kept}
}

type newElement struct {
	Element string   `json:"element"`
	Similar []string `json:"similar,omitempty" jsonschema:"existing elements that it may be a misspelling of; if it is, tell the user"`
}

// receipt starts the push of what was written, and returns the answer.
func (s *server) receipt(a *app.App, r answers.Receipt) func(*bounds) *receipt {
	d, outcome, trouble := r.Decisions[0], "recorded", ""
	switch {
	case d.Retry:
		outcome = "already_recorded"
	case r.DryRun:
		outcome = "dry_run"
	}
	if wrote := !d.Retry || len(d.AddedRefs) > 0; wrote && !r.DryRun {
		trouble = s.push(a)
	}
	return func(b *bounds) *receipt {
		for _, warning := range some(b, "warnings", r.Warnings, b.text) {
			b.note(warning)
		}
		b.note(trouble)
		if r.Review != "" {
			b.note("This is only a proposal, because " + r.Review + ". Tell the user, who can run `precedent accept " + string(d.ID) + "`.")
		}
		if d.MoreOvertaken > 0 {
			b.note(fmt.Sprintf("It overtakes %d more decisions than are listed.", d.MoreOvertaken))
		}
		return &receipt{
			ID: d.ID, Title: b.text(d.Title), Outcome: outcome, Standing: d.Standing, Rule: d.Rule,
			AddedRefs: some(b, "refs", d.AddedRefs, func(r model.Ref) string { return b.text(r.URL) }),
			Overtakes: some(b, "decisions", d.Overtakes, b.overtaken),
			Changes:   some(b, "changes", d.Changes, b.change), Undone: some(b, "changes", d.Undone, b.change),
			Follows: some(b, "decisions", d.Follows, b.mention), OpenBranches: some(b, "branches", r.OpenBranches, elementName),
			NewElements: some(b, "elements", r.NewElements, func(e answers.NewElement) newElement {
				return newElement{elementName(e.ElementRef), some(b, "elements", e.Similar, elementName)}
			}),
		}
	}
}
