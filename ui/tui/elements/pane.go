package elements

import (
	"cmp"
	"context"
	"slices"
	"time"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/text"
	"precedent/ui/tui/asof"
	"precedent/ui/tui/form"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/linkmap"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

// section is a part of the pane that has a cursor.
type section int

const (
	linksIn section = iota
	linksOut
	values
	history
	sections
)

// firstLinks is how many links are read in each direction, until the cursor reaches the last of them.
const firstLinks = 40

type elementKey struct {
	id       model.ElementID
	at       time.Time
	maxLinks int
}

// titledElement is an element, with the titles of the imported records among it and its neighbours.
type titledElement struct {
	answers.Element
	titles map[model.ElementID]string
}

func readElement(ctx context.Context, a *app.App, key elementKey) (e titledElement, err error) {
	if e.Element, err = a.Element(ctx, string(key.id), key.at, key.maxLinks); err != nil {
		return e, err
	}
	e.Values = present.WorthShowing(e.Values)
	shown := []answers.ElementRow{{ElementRef: e.ElementRef}}
	for _, link := range e.Links {
		shown = append(shown, answers.ElementRow{ElementRef: text.Neighbour(link)})
	}
	e.titles, err = a.RecordTitles(ctx, shown, key.at)
	return e, err
}

// label is the title of an imported record, and the name of any other element.
func (e *titledElement) label(of answers.ElementRef) string {
	return cmp.Or(e.titles[of.ID], text.ElementName(of))
}

// pane shows one element.
type pane struct {
	env      *view.Env
	ref      answers.ElementRef
	maxLinks int
	element  view.Query[elementKey, titledElement]
	shown    model.ElementID
	links    [2][]answers.Link
	values   []answers.Value
	history  view.List[elementKey, answers.Decision]
	reason   view.Query[model.DecisionID, answers.DecisionPage]

	section section
	cursors [sections]*view.Cursor
	onPoint func()
}

func newPane(env *view.Env, hold view.Hold) *pane {
	p := &pane{env: env, onPoint: func() {}}
	p.element.Hold, p.history.Hold, p.reason.Hold = hold, hold, view.HoldNone
	p.element.Arrived = p.arrived
	p.cursors = [sections]*view.Cursor{{}, {}, {}, &p.history.Cursor}
	for s, cursor := range p.cursors {
		cursor.OnPoint = func() {
			p.section = section(s)
			p.onPoint()
		}
	}
	return p
}

// show turns to an element. The one before stays on screen until this one has been read.
func (p *pane) show(ref answers.ElementRef) {
	if ref.ID == p.ref.ID {
		return
	}
	p.ref, p.maxLinks, p.section = ref, firstLinks, values
	p.history.Restart()
	for _, cursor := range p.cursors {
		cursor.Index = 0
	}
}

func (p *pane) arrived() {
	e := &p.element.Value
	var links [2][]answers.Link
	for _, link := range e.Links {
		s := map[answers.Direction]section{answers.In: linksIn, answers.Out: linksOut}[link.Dir]
		links[s] = append(links[s], link)
	}
	if p.shown == e.ID {
		for s := range links {
			view.Keep(p.cursors[s], p.links[s], links[s], func(l answers.Link) answers.Link { return l })
		}
		view.Keep(p.cursors[values], p.values, e.Values, func(v answers.Value) model.ValueKey { return v.ValueKey })
	}
	if p.shown, p.links, p.values = e.ID, links, e.Values; p.section != history && p.size(p.section) == 0 {
		p.section = history
	}
}

func (p *pane) load() {
	if p.ref.ID == "" {
		return
	}
	a, key := p.env.App, elementKey{p.ref.ID, p.env.AsOf, p.maxLinks}
	p.element.Want(p.env.Tasks, key, func(ctx context.Context) (titledElement, error) { return readElement(ctx, a, key) })
	p.history.Want(p.env.Tasks, elementKey{id: key.id, at: key.at}, view.Source[answers.Decision]{
		ID: func(d answers.Decision) string { return string(d.ID) },
		Page: func(ctx context.Context, page app.Page) ([]answers.Decision, int, error) {
			h, err := a.History(ctx, string(key.id), key.at, page)
			slices.Reverse(h.Decisions)
			return h.Decisions, h.Total, err
		},
	})
	if id := p.selection().Decision; id != "" && p.element.Ready() && p.history.Ready() {
		if _, here := p.loaded(id); !here {
			p.reason.Want(p.env.Tasks, id, func(ctx context.Context) (answers.DecisionPage, error) { return a.Decision(ctx, string(id)) })
		}
	}
}

// loaded finds a decision among those that have been read.
func (p *pane) loaded(id model.DecisionID) (answers.Decision, bool) {
	rows, _ := p.history.Loaded()
	if i := slices.IndexFunc(rows, func(d answers.Decision) bool { return d.ID == id }); i >= 0 {
		return rows[i], true
	}
	return p.reason.Value.Decision, false
}

func (p *pane) size(s section) int {
	switch s {
	case values:
		return len(p.values)
	case history:
		return p.history.Total()
	}
	return len(p.links[s])
}

// selection is a neighbour, or this element and one of its decisions.
func (p *pane) selection() view.Selection {
	at, selected := p.cursors[p.section].Index, view.Selection{Element: p.current()}
	switch {
	case at >= p.size(p.section):
	case p.section == values:
		if !p.values[at].Upkeep {
			selected.Decision = p.values[at].SetBy.ID
		}
	case p.section == history:
		d, _ := p.history.Selected()
		selected.Decision = d.ID
	default:
		selected.Element = text.Neighbour(p.links[p.section][at])
	}
	return selected
}

// current is the element under the name that it has now, which a rename may have changed.
func (p *pane) current() answers.ElementRef {
	if p.element.Ready() && p.element.OK() && p.ref.ID != "" {
		return p.element.Value.ElementRef
	}
	return p.ref
}

func (p *pane) offers(action keys.Action) bool {
	editable := p.ref.ID != "" && p.element.OK() && p.env.AsOf.IsZero()
	switch action {
	case keys.Open:
		return p.element.OK() && p.size(p.section) > 0
	case keys.OpenMap:
		return p.ref.ID != "" && p.element.OK() && len(p.element.Value.Links) > 0
	case keys.OpenBranch:
		return editable && len(p.element.Value.BranchesToSettle()) > 0
	case keys.Rename, keys.Merge, keys.Retire, keys.Comment:
		return editable
	}
	return asof.Offers(p.env, action)
}

// do reports whether the action had an effect.
func (p *pane) do(action keys.Action) bool {
	switch action {
	case keys.Open:
		p.env.Open(p.selection())
	case keys.OpenBranch:
		p.env.OpenBranch(p.element.Value.BranchesToSettle()[0])
	case keys.Comment:
		if d, ok := p.history.Selected(); ok && p.section == history {
			p.env.Push(form.CommentOnDecision(p.env, d.DecisionRef))
		} else {
			p.env.Push(form.CommentOnElement(p.env, p.current()))
		}
	case keys.OpenMap:
		p.env.Push(linkmap.New(p.env, p.current()))
	case keys.Rename:
		p.env.Push(form.Rename(p.env, p.current()))
	case keys.Merge:
		p.env.Push(form.Merge(p.env, p.current()))
	case keys.Retire:
		p.env.Push(form.Retire(p.env, p.current()))
	case keys.Next:
		return p.enter((p.section+1)%sections, (p.section+2)%sections, (p.section+3)%sections)
	case keys.Previous:
		return p.enter((p.section+3)%sections, (p.section+2)%sections, (p.section+1)%sections)
	case keys.Left:
		return p.section == linksOut && p.enter(linksIn)
	case keys.Right:
		return p.section == linksIn && p.enter(linksOut)
	default:
		return asof.Do(p.env, action) || p.move(action)
	}
	return true
}

// enter moves to the first of some sections that is not empty.
func (p *pane) enter(candidates ...section) bool {
	i := slices.IndexFunc(candidates, func(s section) bool { return p.size(s) > 0 })
	if i >= 0 {
		p.section = candidates[i]
	}
	return i >= 0
}

// move goes on into the section above or below when it reaches the end of one.
func (p *pane) move(action keys.Action) bool {
	cursor := p.cursors[p.section]
	moved := cursor.Move(action, p.size(p.section))
	if p.section < values && cursor.Index+1 >= p.maxLinks && p.folded(p.section) > 0 {
		p.maxLinks *= 4
	}
	switch {
	case moved:
	case action == keys.Down && p.section != history:
		if moved = p.enter(max(p.section+1, values), history); moved {
			p.cursors[p.section].Index = 0
		}
	case action == keys.Up && p.section >= values:
		if moved = p.enter(p.section-1, linksOut, linksIn); moved && p.section == values {
			p.cursors[values].Index = len(p.values) - 1
		}
	}
	return moved
}

// folded is how many links in a direction have not been read.
func (p *pane) folded(s section) int {
	return [2]int{p.element.Value.LinksIn, p.element.Value.LinksOut}[s] - len(p.links[s])
}
