package inbox

import (
	"context"
	"slices"

	"precedent/app"
	"precedent/model"
	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

// startHere is the kind of the entry that stands for all that happened before the user came.
const startHere app.InboxKind = "start here"

// manyWriters is how many new writers the inbox lists at most. With that many, it cannot tell whether all are new.
const manyWriters = 10

// forNewcomer returns the entries to list. For a user who has neither written nor read anything, every event is
// unread and every writer is new. One entry then takes the place of all that history.
func forNewcomer(inbox *app.Inbox) (entries []app.InboxEntry, more int) {
	writers, newWriters := 0, 0
	for _, events := range inbox.Upto {
		writers += min(events, 1)
	}
	entries = []app.InboxEntry{{Key: string(startHere), Kind: startHere}}
	for _, e := range inbox.Entries {
		switch {
		case e.Kind == app.InboxWriter:
			newWriters++
		case e.Kind == app.InboxProposal || e.Kind == app.InboxBranch:
			entries = append(entries, e)
		case e.Kind == app.InboxReplaced: // so the user has written
			return inbox.Entries, inbox.More
		}
	}
	if writers == 0 || newWriters < min(writers, manyWriters) {
		return inbox.Entries, inbox.More
	}
	return entries, 0
}

// overview shows what is disputed and what is in force on the elements that were decided on most recently. It is
// both the preview of the first entry and its page.
type overview struct {
	env   *view.Env
	query view.Query[view.Once, app.Context]
	doc   view.Doc
}

func newOverview(env *view.Env, hold view.Hold) *overview {
	o := &overview{env: env}
	o.query.Hold, o.query.Arrived, o.doc.Build = hold, o.doc.Stale, o.build
	return o
}

func (*overview) Scopes() []keys.Scope {
	return []keys.Scope{keys.Overview, keys.Move, keys.Page, keys.Browse}
}

func (o *overview) Offers(action keys.Action) bool {
	_, selected := o.doc.Selected()
	return selected || action != keys.Open
}

func (o *overview) Load() {
	const elements = 30
	o.query.Want(o.env.Tasks, view.Once{}, func(ctx context.Context) (app.Context, error) {
		return o.env.App.Context(ctx, app.ContextQuery{Max: elements})
	})
}

func (o *overview) Do(action keys.Action) {
	if to, _ := o.doc.Selected(); action == keys.Open {
		o.env.Open(to)
	} else {
		o.doc.Move(action)
	}
}

func (o *overview) Draw(c draw.Canvas) { o.draw(c, true) }

func (o *overview) draw(c draw.Canvas, focused bool) {
	if inside := c.Panel(draw.Border(focused), draw.Bold.Text("where things stand"), nil); o.query.Err != nil {
		view.ShowError(inside, o.query.Err)
	} else if o.query.OK() {
		o.doc.Draw(inside, focused)
	}
}

func (o *overview) build(t *view.Text, width int) {
	found := &o.query.Value
	binding := []model.Standing{model.Disputed, model.InForce, model.PartlyReplaced}
	decisions := slices.DeleteFunc(present.Reasons(found), func(d app.Decision) bool { return !slices.Contains(binding, d.Standing) })
	if len(decisions) == 0 {
		t.Add(draw.Dim.Text("Nothing is in force yet."))
	}
	present.ByStanding(t, decisions, width)
	if found.Omitted > 0 {
		t.Add(nil)
		t.Add(draw.Dim.Text("The Graph tab has " + text.Count(found.Omitted, "more element") + ".").Wrap(width)...)
	}
}
