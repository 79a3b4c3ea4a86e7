package files

import (
	"context"
	"slices"
	"strings"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/form"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

// offerSource finds the offers of one page.
type offerSource struct {
	// none and noneBecause are shown when there is no offer.
	title, none, noneBecause string
	read                     func(context.Context) ([]offer, error)
}

// offersPage lists changes to paths beside their element, and records each one that the user accepts. Finding them
// reads git's history, so that is done only once, and a row leaves the list when it has been dealt with.
type offersPage struct {
	offerSource
	env     *view.Env
	query   view.Query[view.Once, []offer]
	offers  []offer
	cursor  view.Cursor
	preview present.Preview
}

func newOffersPage(env *view.Env, source offerSource) *offersPage {
	p := &offersPage{offerSource: source, env: env}
	p.query.Detached, p.query.Arrived = "reading git's history", func() { p.offers = p.query.Value }
	return p
}

func (*offersPage) Scopes() []keys.Scope {
	return []keys.Scope{keys.Patterns, keys.Page, keys.Move, keys.Browse}
}

func (p *offersPage) selected() *offer {
	if p.cursor.Index < len(p.offers) {
		return &p.offers[p.cursor.Index]
	}
	return &offer{}
}

func (p *offersPage) Selection() view.Selection { return view.Selection{Element: p.selected().element} }

// acceptable lists the offers that have a pattern to add.
func (p *offersPage) acceptable() []offer {
	return slices.DeleteFunc(slices.Clone(p.offers), func(o offer) bool { return len(o.add) == 0 })
}

func (p *offersPage) Offers(action keys.Action) bool {
	switch action {
	case keys.Confirm:
		return len(p.selected().add) > 0
	case keys.AcceptAll:
		return len(p.offers) > 1 && slices.ContainsFunc(p.offers, func(o offer) bool { return len(o.add) > 0 })
	case keys.EditValue, keys.Skip:
		return len(p.offers) > 0
	case keys.Remove:
		return len(p.selected().removes()) > 0
	}
	return true
}

func (p *offersPage) Load() {
	p.query.Want(p.env.Tasks, view.Once{}, p.read)
	p.preview.Want(p.env, p.Selection())
}

func (p *offersPage) Do(action keys.Action) {
	switch o := p.selected(); action {
	case keys.Confirm:
		p.accept(*o)
	case keys.AcceptAll:
		p.env.Push(form.EditPaths(p.env, "Accept them all?", edits(p.acceptable()...), func() {
			p.offers = slices.DeleteFunc(p.offers, func(o offer) bool { return len(o.add) > 0 })
			p.cursor = view.Cursor{}
		}))
	case keys.Remove:
		p.env.Push(form.EditPaths(p.env, "Remove this pattern?", edits(offer{element: o.element, dead: o.dead}), p.dropSelected))
	case keys.EditValue:
		p.editSelected()
	case keys.Skip:
		p.dropSelected()
	default:
		p.cursor.Move(action, len(p.offers))
	}
}

func (p *offersPage) accept(o offer) {
	view.Write(p.env.Tasks, func(ctx context.Context) (answers.Receipt, error) {
		return p.env.App.EditPaths(ctx, edits(o), app.WriteOptions{})
	}, func(receipt answers.Receipt, err error) {
		if err != nil {
			p.env.Fail(err)
			return
		}
		p.dropSelected()
		p.env.Wrote()
		p.env.Say(strings.Join(append([]string{present.Outcome(&receipt)}, receipt.Warnings...), ". "))
	})
}

// editSelected lets the user change what an offer would add. That records nothing yet.
func (p *offersPage) editSelected() {
	o := p.selected()
	start := o.dead
	if len(o.add) > 0 {
		start = strings.Join(o.add, ",")
	}
	p.env.Push(&view.Prompt{Env: p.env, Title: "Paths for " + o.element.String(), About: "Files, folders or globs, with commas between them.",
		Input: view.InputWith(start), Accept: func(typed string, done func(error)) {
			patterns, err := model.EditPaths(nil, []string{typed}, nil)
			if err == nil && typed != start {
				o.add, o.reason = patterns, "as you typed it"
			}
			done(err)
		}})
}

func (p *offersPage) dropSelected() {
	p.offers = slices.Delete(p.offers, p.cursor.Index, p.cursor.Index+1)
	p.cursor.Set(p.cursor.Index, len(p.offers))
}

func (p *offersPage) Draw(c draw.Canvas) {
	title := draw.Bold.Text(p.title)
	if len(p.offers) == 0 {
		switch inside := c.Panel(draw.Accent, title, nil); {
		case p.query.Err != nil:
			view.ShowError(inside, p.query.Err)
		case p.query.OK():
			view.ShowEmpty(inside, p.none, p.noneBecause)
		}
		return
	}
	list, beside := present.Split(c)
	inside := list.Panel(draw.Accent, title, draw.Dim.Text(text.Number(p.cursor.Index+1)+" of "+text.Number(len(p.offers))))
	list.Caption(form.NothingYet())
	p.cursor.Draw(inside, view.Rows{Total: len(p.offers), Height: 3, Focused: true, Draw: func(row draw.Canvas, i int) {
		o := &p.offers[i]
		row.Lines(present.Element(o.element, draw.Bold), draw.Space(2).Join(o.change()), draw.Space(2).Add(draw.Dim, o.reason))
	}})
	p.preview.Draw(beside)
}

// change shows the patterns before and after, as in "src/cart → src/basket".
func (o *offer) change() draw.Line {
	added := draw.Good.Text(strings.Join(o.add, ", "))
	switch {
	case o.dead == "":
		return draw.Good.Text("+ ").Join(added)
	case len(o.add) == 0:
		return draw.Bad.Text(o.dead)
	}
	return draw.Bad.Text(o.dead).Add(draw.Dim, " → ").Join(added)
}
