package mcp

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"precedent/app"
	"precedent/model"
	"precedent/model/codes"
)

func addWrites(box *toolbox) {
	add(box, tool[recordInput, *receipt]{
		name: "record", title: "Record a decision", effect: creates, call: box.record,
		dryRun: func(in *recordInput) *bool { return &in.DryRun },
		description: "Records a decision on one element, for the whole team and for good. Search first, and reuse the element's existing name. " +
			"With no set, unset, link or unlink it is a rule. For a dead end, give note. Repeating a call records nothing twice.",
	})
	add(box, tool[resolveInput, *receipt]{
		name: "resolve", title: "Settle a branch", effect: settles, call: box.resolve,
		description: "Settles an open branch as the user has chosen: take one side whole, or keep every side's changes and set the disputed values. " +
			"Call branches first. It is refused if the heads have changed since.",
	})
	add(box, tool[struct{}, *syncAnswer]{
		name: "sync", title: "Sync with the team", effect: exchanges, call: syncNow,
		description: "Exchanges decisions with the team's remote now. This also happens in the background, so call it only when an answer must be current.",
		nothing:     func(*bounds) *syncAnswer { return &syncAnswer{} },
	})
}

type recordInput struct {
	Title     string            `json:"title" jsonschema:"what was decided, in one line, such as: Move carts to Postgres"`
	On        string            `json:"on" jsonschema:"the element as kind:name, such as service:Cart; it is made if it is new"`
	Why       string            `json:"why" jsonschema:"the reason, and the alternatives that were turned down"`
	Set       map[string]string `json:"set,omitempty" jsonschema:"properties to set. Give a new element paths (globs from the project's root, separated by commas), so that context finds it"`
	Unset     []string          `json:"unset,omitempty" jsonschema:"properties to remove"`
	Link      []string          `json:"link,omitempty" jsonschema:"links to add from the element, as KIND:kind:name, such as DEPENDS_ON:datastore:Postgres"`
	Unlink    []string          `json:"unlink,omitempty" jsonschema:"links to retire, in the same form"`
	Note      bool              `json:"note,omitempty" jsonschema:"keep a dead end or a remark, which changes nothing and is no rule"`
	Refs      []string          `json:"refs,omitempty" jsonschema:"URLs of the pull request, ticket or incident"`
	Date      string            `json:"date,omitempty" jsonschema:"YYYY-MM-DD, only for a decision that was made before today"`
	AsHistory bool              `json:"as_history,omitempty" jsonschema:"keep a back-dated decision as a note where later decisions hold its values"`
	DryRun    bool              `json:"dry_run,omitempty" jsonschema:"preview it and write nothing"`
}

func (s *server) record(ctx context.Context, a *app.App, in recordInput) (func(*bounds) *receipt, error) {
	set, err := assignments(in.Set)
	if err = cmp.Or(err, model.CheckReason(in.Why)); err != nil {
		return nil, err
	}
	written, err := a.Record(ctx,
		app.Entry{Title: in.Title, On: in.On, Why: in.Why, Date: in.Date, Set: set, Unset: in.Unset, Link: in.Link, Unlink: in.Unlink, Refs: in.Refs, Note: in.Note},
		app.WriteOptions{Policy: model.Policy{AsHistory: in.AsHistory}, DryRun: in.DryRun})
	if err != nil {
		return nil, err
	}
	return s.receipt(a, written), nil
}

func assignments(values map[string]string) (all []string, err error) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if strings.Contains(key, "=") {
			return nil, model.Refuse(codes.BadInput, "the key %.60q holds =", key).Advise(`give keys and values apart, as in {"storage":"postgres"}`)
		}
		all = append(all, key+"="+values[key])
	}
	return all, nil
}

type resolveInput struct {
	Element string             `json:"element" jsonschema:"the branched element as kind:name"`
	Heads   []model.DecisionID `json:"heads" jsonschema:"every head of the branch, as branches returned them"`
	Why     string             `json:"why" jsonschema:"why it is settled this way"`
	Take    model.DecisionID   `json:"take,omitempty" jsonschema:"the head whose side wins; what only the other sides did is undone"`
	KeepAll bool               `json:"keep_all,omitempty" jsonschema:"keep every side's changes; each disputed value must then be in set"`
	Set     map[string]string  `json:"set,omitempty" jsonschema:"properties to set, whatever the sides say; an empty value unsets"`
	Title   string             `json:"title,omitempty" jsonschema:"one is suggested if left out"`
	DryRun  bool               `json:"dry_run,omitempty" jsonschema:"preview it and write nothing"`
}

func (s *server) resolve(ctx context.Context, a *app.App, in resolveInput) (func(*bounds) *receipt, error) {
	if len(in.Heads) == 0 {
		return nil, model.Refuse(codes.BadInput, "heads is empty").Advise("call branches, and pass all the heads that it lists for this element")
	}
	set, err := assignments(in.Set)
	if err != nil {
		return nil, err
	}
	written, err := a.Resolve(ctx,
		app.Resolution{Element: in.Element, Heads: in.Heads, Choice: app.Choice{Take: in.Take}, KeepAll: in.KeepAll, Set: set, Title: in.Title, Why: in.Why},
		app.WriteOptions{DryRun: in.DryRun})
	if errors.Is(err, app.ErrHeadsMoved) {
		err = model.Refuse(codes.HeadsMoved, "%w", err) // also where the branch has been resolved meanwhile
	}
	if err != nil {
		return nil, err
	}
	return s.receipt(a, written), nil
}

type receipt struct {
	ID           model.DecisionID `json:"id"`
	Title        string           `json:"title"`
	Outcome      string           `json:"outcome" jsonschema:"recorded, already_recorded or dry_run"`
	Changes      []change         `json:"changes"`
	Follows      []decision       `json:"follows,omitempty" jsonschema:"the heads that it builds on"`
	Undone       []change         `json:"undone,omitempty" jsonschema:"what it took back of the sides that lost"`
	NewElements  []newElement     `json:"new_elements,omitempty"`
	OpenBranches []string         `json:"open_branches,omitempty" jsonschema:"elements that are still branched, which only resolve settles"`
	remarks
}

type newElement struct {
	Element string   `json:"element"`
	Similar []string `json:"similar,omitempty" jsonschema:"existing elements that it may be a misspelling of; if it is, tell the user"`
}

// receipt starts the push of what was written, and returns the answer.
func (s *server) receipt(a *app.App, r app.Receipt) func(*bounds) *receipt {
	d, outcome, trouble := r.Decisions[0], "recorded", ""
	switch {
	case d.Retry:
		outcome = "already_recorded"
	case r.DryRun:
		outcome = "dry_run"
	default:
		trouble = s.push(a)
	}
	return func(b *bounds) *receipt {
		for _, warning := range some(b, "warnings", r.Warnings, b.text) {
			b.note(warning)
		}
		b.note(trouble)
		return &receipt{
			ID: d.ID, Title: b.text(d.Title), Outcome: outcome,
			Changes: some(b, "changes", d.Changes, b.change), Undone: some(b, "changes", d.Undone, b.change),
			Follows: some(b, "decisions", d.Follows, b.mention), OpenBranches: some(b, "branches", r.OpenBranches, elementName),
			NewElements: some(b, "elements", r.NewElements, func(e app.NewElement) newElement {
				return newElement{elementName(e.ElementRef), some(b, "elements", e.Similar, elementName)}
			}),
		}
	}
}
