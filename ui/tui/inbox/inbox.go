// Package inbox is the tab that shows what the user has not yet seen.
package inbox

import (
	"context"
	"slices"
	"strings"

	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/branches"
	"precedent/ui/tui/form"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

// Tab lists the unread entries beside a preview.
type Tab struct {
	env   *view.Env
	query view.Query[view.Once, answers.Inbox]
	// all is the unread entries, and more counts those beyond them. entries is those that the filter leaves.
	all, entries []answers.InboxEntry
	more         int
	filter       string
	overview     *present.Governing
	cursor       view.Cursor
	preview      present.Preview
	branch       view.Query[answers.ElementRef, answers.Branch]
}

// New returns the tab.
func New(env *view.Env) *Tab {
	t := &Tab{env: env, overview: present.NewGoverning(env, present.WholeTeam{})}
	t.branch.Hold = view.HoldNone
	t.query.Arrived = func() {
		t.all, t.more = forNewcomer(&t.query.Value)
		t.applyFilter()
	}
	return t
}

func (t *Tab) applyFilter() {
	filter := view.NewFilter(t.filter)
	entries := slices.DeleteFunc(slices.Clone(t.all), func(e answers.InboxEntry) bool {
		words := []string{e.Decision.Title, e.Decision.Author, e.Replaced.Title, e.Remark.Author, e.Remark.Text, e.Element.String()}
		for _, element := range e.Decision.Elements {
			words = append(words, element.String())
		}
		return !filter.Matches(strings.Join(words, " "))
	})
	view.Keep(&t.cursor, t.entries, entries, func(e answers.InboxEntry) string { return e.Key })
	t.entries = entries
}

// Back implements view.Nested.
func (t *Tab) Back() {
	t.filter = ""
	t.applyFilter()
}

// Unread keeps the inbox loaded and returns its size, once that is known.
func (t *Tab) Unread() (count int, known bool) {
	t.query.Want(t.env.Tasks, view.Once{}, t.env.App.Inbox)
	return len(t.all) + t.more, t.query.Ready()
}

// Err is why the inbox could not be read.
func (t *Tab) Err() error { return t.query.Err }

func (t *Tab) selected() answers.InboxEntry {
	if t.cursor.Index < len(t.entries) {
		return t.entries[t.cursor.Index]
	}
	return answers.InboxEntry{}
}

// Scopes implements view.View.
func (*Tab) Scopes() []keys.Scope {
	return []keys.Scope{keys.Review, keys.Inbox, keys.Filtered, keys.Move, keys.Browse}
}

// Offers implements view.View.
func (t *Tab) Offers(action keys.Action) bool {
	switch e := t.selected(); action {
	case keys.Accept, keys.Reject:
		return e.Kind == answers.InboxProposal
	case keys.MarkRead: // a proposal stays until someone decides on it
		return len(t.entries) > 0 && e.Kind != answers.InboxProposal
	case keys.MarkAllRead:
		return t.filter == "" && slices.ContainsFunc(t.all, func(e answers.InboxEntry) bool { return e.Kind != answers.InboxProposal })
	case keys.Open:
		return len(t.entries) > 0
	case keys.Comment:
		return len(t.entries) > 0 && e.Kind != startHere
	case keys.Filter:
		return len(t.all) > 0
	case keys.Back:
		return t.filter != ""
	}
	return true
}

// Selection implements view.Selector.
func (t *Tab) Selection() view.Selection {
	return view.Selection{Element: t.selected().Element, Decision: t.selected().Decision.ID}
}

// Load implements view.View.
func (t *Tab) Load() {
	t.Unread()
	if e := t.selected(); e.Kind == answers.InboxBranch {
		t.branch.Want(t.env.Tasks, e.Element, func(ctx context.Context) (answers.Branch, error) {
			return t.env.App.ShortBranch(ctx, string(e.Element.ID), 1)
		})
	} else if e.Kind == startHere {
		t.overview.Load()
	} else {
		t.preview.Want(t.env, t.Selection())
	}
}

// Do implements view.View.
func (t *Tab) Do(action keys.Action) {
	switch entry, all := t.selected(), t.query.Value; {
	case action == keys.Open && entry.Kind == answers.InboxBranch:
		t.env.OpenBranch(entry.Element)
	case action == keys.ShowOverview, action == keys.Open && entry.Kind == startHere:
		t.env.Push(t.overview.Page())
	case action == keys.MarkRead && entry.Kind == startHere: // the history is read, and the open branches are not
		t.mark(func(ctx context.Context) error { return t.env.App.MarkAllRead(ctx, answers.Inbox{Upto: all.Upto}) })
	case action == keys.Filter:
		t.env.Filter("filter", "words of a title, an author or an element", t.filter, func(typed string) {
			t.filter = typed
			t.applyFilter()
			t.cursor = view.Cursor{}
		})
	case action == keys.Open:
		t.env.Open(t.Selection())
	case action == keys.Accept:
		t.env.Push(form.Accept(t.env, entry.Decision.ID))
	case action == keys.Reject:
		t.env.Push(form.Reject(t.env, entry.Decision.DecisionRef))
	case action == keys.Comment && (entry.Kind == answers.InboxBranch || entry.Decision.ID == ""):
		t.env.Push(form.CommentOnElement(t.env, entry.Element))
	case action == keys.Comment:
		t.env.Push(form.CommentOnDecision(t.env, entry.Decision.DecisionRef))
	case action == keys.MarkRead:
		t.mark(func(ctx context.Context) error { return t.env.App.MarkRead(ctx, entry.Key) })
	case action == keys.MarkAllRead:
		t.mark(func(ctx context.Context) error { return t.env.App.MarkAllRead(ctx, all) })
	default:
		t.cursor.Move(action, len(t.entries))
	}
}

func (t *Tab) mark(write func(context.Context) error) {
	view.Write(t.env.Tasks, func(ctx context.Context) (view.Once, error) { return view.Once{}, write(ctx) }, func(_ view.Once, err error) {
		if err != nil {
			t.env.Fail(err)
		}
		t.env.Changed()
		t.env.RequireFresh()
	})
}

// Draw implements view.View.
func (t *Tab) Draw(c draw.Canvas) {
	title := draw.Dotted(draw.Bold.Text("inbox"), draw.Warn.Text(t.filter))
	if len(t.entries) == 0 {
		if inside := c.Panel(draw.Accent, title, nil); t.query.Err != nil {
			view.ShowError(inside, t.query.Err)
		} else if t.filter != "" {
			view.ShowNoMatch(inside, "No entry matches")
		} else if t.query.OK() {
			view.ShowEmpty(inside, "You are up to date", "What teammates decide will appear here. Press "+
				keys.For(keys.ShowOverview)+" to see where things stand, or "+keys.For(keys.New)+" to record a decision.")
		}
		return
	}
	list, preview := present.Split(c)
	t.cursor.Draw(list.Panel(draw.Accent, title, t.summary(list.Width()-title.Width()-9)), view.Rows{Total: len(t.entries), Height: 2, Focused: true,
		Draw: func(row draw.Canvas, i int) { t.drawEntry(row, &t.entries[i]) }})
	switch {
	case t.selected().Kind == startHere:
		t.overview.DrawPanel(preview, false)
	case t.selected().Kind != answers.InboxBranch:
		t.preview.Draw(preview)
	case t.branch.OK():
		branches.DrawSummary(preview, &t.branch.Value)
	case t.branch.Err != nil:
		view.ShowError(preview.Panel(draw.Faint, nil, nil), t.branch.Err)
	}
}

// summary counts the entries by kind. It leaves out the last counts if they do not fit in a width.
func (t *Tab) summary(width int) draw.Line {
	counts := map[answers.InboxKind]int{answers.InboxArrived: t.more}
	replaced := map[model.DecisionID]bool{} // each side of a branch may have replaced the same one
	for _, e := range t.all {
		if counts[e.Kind]++; e.Kind == answers.InboxReplaced {
			replaced[e.Replaced.ID] = true
		}
	}
	counts[answers.InboxReplaced] = len(replaced)
	counts[answers.InboxArrived] += counts[answers.InboxRemark]
	part := func(kind answers.InboxKind, style draw.Style, words string) draw.Line {
		if counts[kind] == 0 {
			return nil
		}
		return style.Text(words)
	}
	parts := []draw.Line{part(answers.InboxProposal, draw.Accent, text.Number(counts[answers.InboxProposal])+" to review"),
		part(answers.InboxBranch, draw.Warn, text.Count(counts[answers.InboxBranch], "branch")),
		part(answers.InboxReplaced, draw.Bad, text.Number(len(replaced))+" of yours overtaken"),
		part(answers.InboxArrived, draw.Dim, text.Number(counts[answers.InboxArrived])+" new")}
	for len(parts) > 1 && draw.Dotted(parts...).Width() > width {
		parts = parts[:len(parts)-1]
	}
	return draw.Dotted(parts...)
}

func (t *Tab) drawEntry(c draw.Canvas, e *answers.InboxEntry) {
	d := &e.Decision
	mark, title, detail := present.Mark(d.Standing).Join(draw.Space(1)), present.Headline(d.Title, d.Standing, &d.Updates), present.Author(d.Author)
	when := draw.Dim.Text(text.Ago(t.env.Now(), d.When))
	if d.FutureDate {
		when = present.Day(d)
	}
	switch e.Kind {
	case startHere:
		mark, title, when = draw.Accent.Text("▸ "), draw.Bold.Text("Start here: what is in force, and what is disputed"), nil
		detail = draw.Dim.Text(keys.For(keys.MarkRead) + " marks the past read, so that news shows here")
	case answers.InboxProposal:
		if detail = draw.Accent.Text("proposed by ").Join(detail); d.Origin != nil {
			detail = draw.Dotted(detail, present.Origin(&model.Origin{Branch: d.Origin.Branch, Agent: d.Origin.Agent}))
		}
	case answers.InboxRemark:
		subject := draw.Plain.Text("“" + d.Title + "”")
		if d.ID == "" {
			subject = present.Element(e.Element, draw.Plain)
		}
		mark, when = draw.Accent.Text("» "), draw.Dim.Text(text.Ago(t.env.Now(), e.Remark.When))
		title = present.Author(e.Remark.Author).Join(draw.Space(1)).Join(present.Verb(e.Verb)).Join(draw.Space(1)).Join(subject)
		detail = present.Unmarked(e.Remark.Text)
	case answers.InboxBranch:
		mark, title = (draw.Warn | draw.Bold).Text("! "), present.Element(e.Element, draw.Bold).Add(draw.Warn, " is branched")
		if detail = draw.Dotted(detail, draw.Dim.Text(d.Title)); e.Mine {
			title = title.Add(draw.Warn, ", and one side is yours")
		}
	case answers.InboxReplaced:
		mark, title = draw.Bad.Text("~ "), draw.Bad.Text("Your ").Add(draw.Plain, "“"+e.Replaced.Title+"”")
		detail = draw.Bad.Text("overtaken by ").Join(detail).Add(draw.Dim, ": "+d.Title)
	case answers.InboxWriter:
		mark, title, detail = draw.Accent.Text("+ "), detail.Add(draw.Plain, " is a new writer"), draw.Dim.Text(d.Title)
	default:
		for _, element := range d.Elements[:min(3, len(d.Elements))] {
			detail = draw.Dotted(detail, draw.Dim.Text(text.ElementName(element)))
		}
	}
	c.Lines(mark.Join(title), draw.Spread(c.Width(), draw.Space(2).Join(detail), when))
}
