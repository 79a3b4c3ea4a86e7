package form

import (
	"context"
	"strings"

	"precedent/app"
	"precedent/app/answers"
	"precedent/ui/tui/view"
)

// NewDraft is the name under which a new decision is usually kept.
const NewDraft = "new"

// Record is the form for a new decision, on an element if one is given.
func Record(env *view.Env, on answers.ElementRef, draft string) *Form {
	var start app.Entry
	if on.ID != "" {
		start.On = on.String()
	}
	return New(env, Spec{
		Title: "New decision", Draft: draft, Fields: decisionFields(), Start: start, Kinds: []kind{asDecision, asProposal, asNote},
		Subject: &elementSubject{env: env}, Write: env.App.Record,
	})
}

// Replace is the form for a decision that replaces another. It starts from the properties that one set.
func Replace(env *view.Env, d *answers.DecisionPage) *Form {
	on := d.Standings[0].ElementRef
	if len(d.Changes) > 0 {
		on = d.Changes[0].Element
	}
	start := app.Entry{On: on.String()}
	for _, c := range d.Changes {
		if c.Element.ID == on.ID && !c.IsLink() && c.OverwrittenBy == nil && !strings.ContainsAny(c.After, "\n\t") {
			start.Set = append(start.Set, c.Key+"="+c.After)
		}
	}
	id := string(d.ID)
	return New(env, Spec{
		Title: "Replace “" + d.Title + "”", Draft: "replace " + id, Fields: decisionFields(), Start: start, Kinds: []kind{asDecision, asProposal},
		Subject: &elementSubject{env: env},
		Write: func(ctx context.Context, e app.Entry, o app.WriteOptions) (answers.Receipt, error) {
			e.Replaces = []string{id}
			return env.App.Record(ctx, e, o)
		},
	})
}

// Rename is the form that gives an element another name.
func Rename(env *view.Env, element answers.ElementRef) *Form {
	return onElement(env, "Rename", element, []Field{elementField("New name", "name, or kind:name", nil)},
		func(ctx context.Context, e app.Entry, o app.WriteOptions) (answers.Receipt, error) {
			return env.App.Rename(ctx, string(element.ID), e.On, e.Why, o)
		})
}

// Merge is the form that merges an element into another.
func Merge(env *view.Env, element answers.ElementRef) *Form {
	return onElement(env, "Merge", element, []Field{elementField("Into", "the element that remains", completeElement)},
		func(ctx context.Context, e app.Entry, o app.WriteOptions) (answers.Receipt, error) {
			return env.App.Merge(ctx, string(element.ID), e.On, e.Why, o)
		})
}

// Retire is the form that retires an element.
func Retire(env *view.Env, element answers.ElementRef) *Form {
	return onElement(env, "Retire", element, nil, func(ctx context.Context, e app.Entry, o app.WriteOptions) (answers.Receipt, error) {
		return env.App.Retire(ctx, string(element.ID), e.Why, o)
	})
}

// onElement is a form for something done to an element. Its fields, if any, ask for the name that it will have.
func onElement(env *view.Env, verb string, element answers.ElementRef, fields []Field, write func(context.Context, app.Entry, app.WriteOptions) (answers.Receipt, error)) *Form {
	return New(env, Spec{
		Title: verb + " " + element.String(), Draft: verb + " " + string(element.ID), Fields: fields,
		Subject: &elementSubject{env: env, fixed: string(element.ID), renames: len(fields) > 0}, Write: write,
	})
}
