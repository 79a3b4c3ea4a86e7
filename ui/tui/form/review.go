package form

import (
	"context"
	"slices"
	"strings"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/tui/view"
)

// CommentOnDecision is the form for a comment on a decision.
func CommentOnDecision(env *view.Env, d answers.DecisionRef) *Form {
	return comment(env, string(d.ID), "“"+d.Title+"”", &decisionSubject{env: env, id: d.ID})
}

// CommentOnElement is the form for a comment on an element.
func CommentOnElement(env *view.Env, e answers.ElementRef) *Form {
	return comment(env, string(e.ID), e.String(), &elementSubject{env: env, fixed: string(e.ID)})
}

func comment(env *view.Env, id, name string, subject Subject) *Form {
	return New(env, Spec{
		Title: "Comment on " + name, Draft: "comment " + id, Subject: subject,
		Prose: Prose{label: "Comment", placeholder: "a question, a doubt, or something that you know", optional: true},
		Write: func(ctx context.Context, e app.Entry, o app.WriteOptions) (answers.Receipt, error) {
			return env.App.Comment(ctx, id, e.Why, o)
		},
	})
}

// Reject is the form that turns a proposal down.
func Reject(env *view.Env, d answers.DecisionRef) *Form {
	return withReason(env, "reject", d, env.App.Reject)
}

// Retract is the form that takes back what should never have been recorded.
func Retract(env *view.Env, d answers.DecisionRef) *Form {
	return withReason(env, "retract", d, env.App.Retract)
}

// Revert is the form that puts back what a decision changed.
func Revert(env *view.Env, d answers.DecisionRef) *Form {
	return withReason(env, "revert", d, env.App.Revert)
}

// withReason is a form that asks only why something is done to a decision.
func withReason(env *view.Env, verb string, d answers.DecisionRef, write func(ctx context.Context, id, why string, o app.WriteOptions) (answers.Receipt, error)) *Form {
	id := string(d.ID)
	return New(env, Spec{
		Title: "Why " + verb + " “" + d.Title + "”?", Draft: verb + " " + id,
		Subject: &decisionSubject{env: env, id: d.ID, check: func(ctx context.Context) (answers.Receipt, error) {
			return write(ctx, id, "A trial.", app.WriteOptions{DryRun: true})
		}},
		Write: func(ctx context.Context, e app.Entry, o app.WriteOptions) (answers.Receipt, error) {
			return write(ctx, id, e.Why, o)
		},
	})
}

// Amend is the form that corrects a decision's words. It starts from them, and sends only those that were changed.
func Amend(env *view.Env, d answers.Decision) *Form {
	start := app.Entry{Title: d.Title, Why: d.Rationale}
	for _, ref := range d.Refs {
		start.Refs = append(start.Refs, refText(ref))
	}
	prose := rationaleProse
	prose.optional = d.Rationale == ""
	return New(env, Spec{
		Title: "Amend “" + d.Title + "”", Draft: "amend " + string(d.ID), Fields: []Field{Title(), refsField()}, Start: start, Prose: prose,
		Subject: &decisionSubject{env: env, id: d.ID},
		Write: func(ctx context.Context, e app.Entry, o app.WriteOptions) (answers.Receipt, error) {
			c := app.Correction{Refs: without(e.Refs, start.Refs), Unrefs: without(start.Refs, e.Refs)}
			if e.Title != strings.TrimSpace(start.Title) {
				c.Title = e.Title
			}
			if e.Why != strings.TrimSpace(start.Why) {
				c.Why = e.Why
			}
			return env.App.Amend(ctx, string(d.ID), c, o)
		},
	})
}

// refText is a ref as it is typed.
func refText(ref model.Ref) string {
	if ref.System == "" {
		return ref.URL
	}
	return ref.System + ":" + ref.URL
}

func without(items, others []string) []string {
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return slices.Contains(others, item) })
}
