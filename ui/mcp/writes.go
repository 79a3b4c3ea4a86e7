package mcp

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/model/codes"
)

func addWrites(box *toolbox) {
	add(box, tool[recordInput, *receipt]{
		name: "record", title: "Record a decision", effect: creates, call: box.record,
		dryRun: func(in *recordInput) *bool { return &in.DryRun },
		description: "Records an agreed decision on one element, for the whole team. Search first, and reuse the element's existing name. " +
			"With no change but to paths it is a rule, in force until a later decision names it in replaces. For a dead end, give note. " +
			"Repeating a call records nothing twice.",
	})
	add(box, tool[entryInput, *receipt]{
		name: "propose", title: "Propose a decision", effect: creates, call: box.propose,
		dryRun:      func(in *entryInput) *bool { return &in.DryRun },
		description: "Like record, for a choice that is not agreed yet. It changes nothing until a person accepts it, which no tool can do.",
	})
	add(box, tool[commentInput, *receipt]{
		name: "comment", title: "Comment on a decision or an element", effect: adds, call: box.comment,
		description: "Adds a comment, which is shown wherever its subject is and changes nothing. Use it to question or support what someone else recorded.",
	})
	add(box, tool[amendInput, *receipt]{
		name: "amend", title: "Correct a decision's words", effect: overwrites, call: box.amend,
		description: "Corrects the title, reason or refs of what an agent recorded on this machine. Its id and standing stay. " +
			"To change what was decided, call record with replaces.",
	})
	add(box, tool[retractInput, *receipt]{
		name: "retract", title: "Retract a mistake", effect: overwrites, call: box.retract,
		description: "Takes back a decision, note, proposal or comment that an agent on this machine should never have recorded. Its values are put back.",
	})
	add(box, tool[resolveInput, *receipt]{
		name: "resolve", title: "Settle a branch", effect: overwrites, call: box.resolve,
		description: "Settles an open branch as the user has chosen: take one side whole, or keep every side's changes and set the disputed values. " +
			"Call branches first. It is refused if the heads have changed since.",
	})
	add(box, tool[struct{}, *syncAnswer]{
		name: "sync", title: "Sync with the team", effect: exchanges, call: syncNow,
		description: "Exchanges decisions with the team's remote now. This also happens in the background, so call it only when an answer must be current.",
		nothing:     func(*bounds) *syncAnswer { return &syncAnswer{} },
	})
}

// entryInput is the arguments that record and propose share.
type entryInput struct {
	Title    string     `json:"title" jsonschema:"the decision, in one line, such as: Move carts to Postgres"`
	On       string     `json:"on" jsonschema:"the element as kind:name, such as service:Cart; it is made if it is new"`
	Why      string     `json:"why" jsonschema:"the reason, and the alternatives that were turned down"`
	Set      []property `json:"set,omitempty" jsonschema:"properties to set. Give a new element paths (globs from the project's root, separated by commas), so that context finds it"`
	Unset    []string   `json:"unset,omitempty" jsonschema:"properties to remove"`
	Link     []string   `json:"link,omitempty" jsonschema:"links to add from the element, as KIND:kind:name, such as DEPENDS_ON:datastore:Postgres"`
	Unlink   []string   `json:"unlink,omitempty" jsonschema:"links to retire, in the same form"`
	Replaces []string   `json:"replaces,omitempty" jsonschema:"ids of the decisions that this one replaces; their values stay unless it changes them"`
	Refs     []string   `json:"refs,omitempty" jsonschema:"URLs of the pull request, ticket or incident"`
	Date     string     `json:"date,omitempty" jsonschema:"YYYY-MM-DD, only for a decision that was made before today"`
	DryRun   bool       `json:"dry_run,omitempty" jsonschema:"preview it and write nothing"`
}

type recordInput struct {
	entryInput
	Note      bool `json:"note,omitempty" jsonschema:"keep a dead end or a remark, which changes nothing and is no rule"`
	AsHistory bool `json:"as_history,omitempty" jsonschema:"keep a back-dated decision as a note where later decisions hold its values"`
}

type property struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

func (in entryInput) entry() (app.Entry, error) {
	set, err := assignments(in.Set)
	return app.Entry{
		Title: in.Title, On: in.On, Why: in.Why, Date: in.Date, Set: set, Unset: in.Unset, Link: in.Link, Unlink: in.Unlink,
		Replaces: in.Replaces, Refs: in.Refs,
	}, cmp.Or(err, model.CheckReason(in.Why))
}

func assignments(properties []property) (all []string, err error) {
	for _, p := range properties {
		if strings.Contains(p.Key, "=") {
			return nil, model.Refuse(codes.BadInput, "the key %.60q holds =", p.Key).
				Advise(`give keys and values apart, as in [{"key":"storage","value":"postgres"}]`)
		}
		all = append(all, p.Key+"="+p.Value)
	}
	return all, nil
}

func (s *server) record(ctx context.Context, a *app.App, in recordInput) (func(*bounds) *receipt, error) {
	entry, err := in.entry()
	if err != nil {
		return nil, err
	}
	entry.Note = in.Note
	return s.write(ctx, a, in.DryRun, func(o app.WriteOptions) (answers.Receipt, error) {
		o.AsHistory = in.AsHistory
		return a.Record(ctx, entry, o)
	})
}

func (s *server) propose(ctx context.Context, a *app.App, in entryInput) (func(*bounds) *receipt, error) {
	entry, err := in.entry()
	if err != nil {
		return nil, err
	}
	entry.Propose = true
	return s.write(ctx, a, in.DryRun, func(o app.WriteOptions) (answers.Receipt, error) { return a.Record(ctx, entry, o) })
}

type commentInput struct {
	On     string `json:"on" jsonschema:"a decision's id, or an element as kind:name"`
	Text   string `json:"text"`
	DryRun bool   `json:"dry_run,omitempty" jsonschema:"preview it and write nothing"`
}

func (s *server) comment(ctx context.Context, a *app.App, in commentInput) (func(*bounds) *receipt, error) {
	return s.write(ctx, a, in.DryRun, func(o app.WriteOptions) (answers.Receipt, error) { return a.Comment(ctx, in.On, in.Text, o) })
}

type amendInput struct {
	ID     string   `json:"id" jsonschema:"the id of a decision or a comment"`
	Title  string   `json:"title,omitempty" jsonschema:"the new title"`
	Why    string   `json:"why,omitempty" jsonschema:"the whole new reason, which replaces the old"`
	Refs   []string `json:"refs,omitempty" jsonschema:"URLs to add"`
	Unrefs []string `json:"unrefs,omitempty" jsonschema:"URLs to take out"`
	DryRun bool     `json:"dry_run,omitempty" jsonschema:"preview it and write nothing"`
}

func (s *server) amend(ctx context.Context, a *app.App, in amendInput) (func(*bounds) *receipt, error) {
	words := app.Correction{Title: in.Title, Why: in.Why, Refs: in.Refs, Unrefs: in.Unrefs}
	return s.write(ctx, a, in.DryRun, func(o app.WriteOptions) (answers.Receipt, error) { return a.Amend(ctx, in.ID, words, o) })
}

type retractInput struct {
	ID     string `json:"id" jsonschema:"the id of a decision or a comment"`
	Why    string `json:"why" jsonschema:"why it should never have been recorded"`
	DryRun bool   `json:"dry_run,omitempty" jsonschema:"preview it and write nothing"`
}

func (s *server) retract(ctx context.Context, a *app.App, in retractInput) (func(*bounds) *receipt, error) {
	return s.write(ctx, a, in.DryRun, func(o app.WriteOptions) (answers.Receipt, error) { return a.Retract(ctx, in.ID, in.Why, o) })
}

type resolveInput struct {
	Element string             `json:"element" jsonschema:"the branched element as kind:name"`
	Heads   []model.DecisionID `json:"heads" jsonschema:"every head of the branch, as branches returned them"`
	Why     string             `json:"why" jsonschema:"why it is settled this way"`
	Take    model.DecisionID   `json:"take,omitempty" jsonschema:"the head whose side wins; what only the other sides did is undone"`
	KeepAll bool               `json:"keep_all,omitempty" jsonschema:"keep every side's changes; each disputed value must then be in set"`
	Set     []property         `json:"set,omitempty" jsonschema:"properties to set, whatever the sides say; an empty value unsets"`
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
	resolution := app.Resolution{
		Element: in.Element, Heads: in.Heads, Choice: answers.Choice{Take: in.Take}, KeepAll: in.KeepAll, Set: set, Title: in.Title, Why: in.Why,
	}
	return s.write(ctx, a, in.DryRun, func(o app.WriteOptions) (answers.Receipt, error) {
		written, err := a.Resolve(ctx, resolution, o)
		if errors.Is(err, app.ErrHeadsMoved) {
			err = model.Refuse(codes.HeadsMoved, "%w", err) // also where the branch has been resolved meanwhile
		}
		return written, err
	})
}

// write runs work with options that mark it as the calling agent's, and returns its receipt. Every tool writes through it.
func (s *server) write(ctx context.Context, a *app.App, dryRun bool, work func(app.WriteOptions) (answers.Receipt, error)) (func(*bounds) *receipt, error) {
	written, err := work(app.WriteOptions{DryRun: dryRun, Agent: agentOf(ctx)})
	if err != nil {
		return nil, err
	}
	return s.receipt(a, written), nil
}
