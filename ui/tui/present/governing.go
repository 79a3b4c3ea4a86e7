package present

import (
	"context"

	"precedent/app"
	"precedent/app/answers"
	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/view"
)

// firstDecisions is how many decisions are read at first, which is more than a panel shows. A page reads four
// times as many each time that the user scrolls to its end, up to mostDecisions.
const firstDecisions, mostDecisions = 24, 1536

// Subject says whose decisions a Governing lists. It must be comparable.
type Subject interface {
	// Title is that of the panel.
	Title() string
	// Read lists up to limit decisions, and counts the elements that are in the subject. It runs in the background.
	Read(ctx context.Context, a *app.App, limit int) (found answers.Standings, elements int, err error)
}

// WholeTeam is the Subject of what is disputed, and the newest decisions that are in force.
type WholeTeam struct{}

// Title implements Subject.
func (WholeTeam) Title() string { return "where things stand" }

// Read implements Subject. It names no elements.
func (WholeTeam) Read(ctx context.Context, a *app.App, limit int) (answers.Standings, int, error) {
	found, err := a.TeamStandings(ctx, limit)
	return found, 0, err
}

type governingKey struct {
	subject Subject
	limit   int
}

type governingAnswer struct {
	answers.Standings
	title    string
	elements int
}

// Governing lists the decisions of a Subject by standing. It is drawn beside a list, or as a page of its own.
type Governing struct {
	env   *view.Env
	want  governingKey
	query view.Query[governingKey, governingAnswer]
	// shown is the title of the answer that is on the screen.
	shown string
	doc   view.Doc
}

// NewGoverning returns the panel. It is empty until it has a subject.
func NewGoverning(env *view.Env, subject Subject) *Governing {
	g := &Governing{env: env, want: governingKey{subject, firstDecisions}}
	g.query.Hold, g.doc.Build = view.HoldNone, g.build
	g.query.Arrived = func() {
		if g.doc.Stale(); g.shown != g.query.Value.title {
			g.shown = g.query.Value.title
			g.doc.Rewind()
		}
	}
	return g
}

// Show turns to another subject.
func (g *Governing) Show(subject Subject) { g.want.subject = subject }

// Page returns the same list as a page, in which the cursor moves.
func (g *Governing) Page() view.View {
	page := NewGoverning(g.env, g.want.subject)
	page.query.Hold = view.HoldAll
	return page
}

// Scopes implements view.View.
func (*Governing) Scopes() []keys.Scope {
	return []keys.Scope{keys.Overview, keys.Move, keys.Page, keys.Browse}
}

// Offers implements view.View.
func (g *Governing) Offers(action keys.Action) bool {
	_, selected := g.doc.Selected()
	return selected || action != keys.Open
}

// Load implements view.View.
func (g *Governing) Load() {
	want := g.want
	if want.subject == nil {
		return
	}
	g.query.Want(g.env.Tasks, want, func(ctx context.Context) (got governingAnswer, err error) {
		got.title = want.subject.Title()
		got.Standings, got.elements, err = want.subject.Read(ctx, g.env.App, want.limit)
		return got, err
	})
}

// Do implements view.View.
func (g *Governing) Do(action keys.Action) {
	if to, _ := g.doc.Selected(); action == keys.Open {
		g.env.Open(to)
	} else if g.doc.Move(action); g.doc.ShowsEnd() && g.query.Value.More {
		g.want.limit = min(4*g.want.limit, mostDecisions)
	}
}

// Draw implements view.View.
func (g *Governing) Draw(c draw.Canvas) { g.DrawPanel(c, true) }

// DrawPanel draws the list, with a cursor if it is focused.
func (g *Governing) DrawPanel(c draw.Canvas, focused bool) {
	if inside := c.Panel(draw.Border(focused), draw.Bold.Text(g.shown), nil); g.query.Err != nil {
		view.ShowError(inside, g.query.Err)
	} else if g.query.OK() {
		g.doc.Draw(inside, focused)
	}
}

func (g *Governing) build(t *view.Text, width int) {
	found := &g.query.Value
	for _, e := range found.Elements {
		state := Fate(&answers.Element{NotInForce: e.NotInForce, DisputedSuccessors: e.DisputedSuccessors})
		if e.Branched {
			state = draw.Dotted((draw.Warn | draw.Bold).Text("! branched"), state)
		}
		t.Link(view.Selection{Element: e.ElementRef}, draw.Dotted(Element(e.ElementRef, draw.Bold), state, draw.Dim.Text(e.Paths)))
		t.Add(LatestComments(e.Comments, 2, width)...)
	}
	if more := found.elements - len(found.Elements); more > 0 {
		t.Add(draw.Dim.Text("and " + text.Count(more, "more element")))
	}
	if len(found.Decisions) == 0 && !found.More {
		t.Add(draw.Dim.Text("No decision is in force here."))
	}
	ByStanding(t, found.Decisions, width)
	if found.More && g.want.limit == mostDecisions {
		t.Add(nil, draw.Dim.Text("The Graph tab has the rest."))
	} else if found.More {
		t.Add(nil, draw.Dim.Text("…"))
	}
}
