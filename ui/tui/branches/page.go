package branches

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/drafts"
	"precedent/model"
	"precedent/ui/text"
	"precedent/ui/tui/form"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/view"
)

// Page shows the sides of one branch, and collects the choices that resolve it.
type Page struct {
	env     *view.Env
	element answers.ElementRef
	query   view.Query[int, answers.Branch]
	branch  answers.Branch
	choice  answers.Choice
	saved   view.Query[view.Once, *drafts.Choices]
	// unseen holds the heads that arrived after the page opened, until the focus has been on each.
	unseen []model.DecisionID

	side, rows view.Cursor
	// chain is the selected decision of the focused side, and chainTop the first one drawn.
	chain, chainTop int
	// maxChain is how many decisions of each side are read. It grows as the user goes down a side.
	maxChain int
}

// firstChain is more decisions than a side can show at once.
const firstChain = 32

// NewPage returns the page of an element's branch.
func NewPage(env *view.Env, element answers.ElementRef) *Page {
	p := &Page{env: env, element: element, maxChain: firstChain}
	p.query.Arrived = p.arrived
	return p
}

func (p *Page) arrived() {
	if p.query.Err != nil {
		return
	}
	before, now := p.branch, p.query.Value
	if p.branch = now; before.Heads == nil {
		p.toOpenValue()
		return
	}
	if !p.continues(before.Heads) {
		p.choice = answers.Choice{} // the choice was for a branch that has been resolved, and this is a new one
	}
	view.Keep(&p.rows, before.Values, now.Values, func(v answers.BranchValue) model.ValueKey { return v.ValueKey })
	p.side.Set(p.sideOf(before.Heads[p.side.Index]), len(now.Sides))
	p.chain = min(p.chain, len(now.Sides[p.side.Index].Chain)-1)
	p.followHeads(before.Heads)
}

// continues reports whether the branch is the one that had these heads, and not a later one on the same element.
func (p *Page) continues(heads []model.DecisionID) bool {
	return slices.ContainsFunc(heads, func(id model.DecisionID) bool { return p.sideOf(id) >= 0 })
}

// followHeads marks the heads that are new since the branch had others, and drops the choices that no longer apply.
func (p *Page) followHeads(before []model.DecisionID) {
	gone := func(id model.DecisionID) bool { return !slices.Contains(p.branch.Heads, id) }
	p.unseen = slices.DeleteFunc(p.unseen, gone)
	for _, id := range p.branch.Heads {
		if !slices.Contains(before, id) {
			p.unseen = append(p.unseen, id)
		}
	}
	if gone(p.choice.Take) {
		p.choice.Take = ""
	}
	maps.DeleteFunc(p.choice.Picks, func(key model.ValueKey, _ string) bool { return !p.contests(key) })
}

// sideOf is the side that has a decision in its chain, or -1.
func (p *Page) sideOf(id model.DecisionID) int {
	return slices.IndexFunc(p.branch.Sides, func(s answers.Side) bool {
		return slices.ContainsFunc(s.Chain, func(d answers.Decision) bool { return d.ID == id })
	})
}

// HasChoices reports whether the user has taken a side or a value, and not yet recorded that.
func (p *Page) HasChoices() bool { return p.choice.Take != "" || len(p.choice.Picks) > 0 }

func (p *Page) contests(key model.ValueKey) bool {
	return slices.ContainsFunc(p.branch.Values, func(v answers.BranchValue) bool { return v.ValueKey == key })
}

// Resolved reports whether the branch has been closed since the page opened.
func (p *Page) Resolved() bool { return errors.Is(p.query.Err, app.ErrNoBranch) }

// Draft is the name under which the draft of the resolution is kept.
func (p *Page) Draft() string { return "resolve " + string(p.element.ID) }

// Scopes implements view.View.
func (*Page) Scopes() []keys.Scope {
	return []keys.Scope{keys.Branch, keys.Move, keys.Page, keys.Browse}
}

// Offers implements view.View.
func (p *Page) Offers(action keys.Action) bool {
	switch action {
	case keys.Left, keys.Right, keys.Open, keys.TakeSide, keys.KeepAll, keys.Resolve, keys.Comment:
		return p.query.OK()
	case keys.TakeValue:
		return p.query.OK() && len(p.branch.Values) > 0
	case keys.EditValue:
		return p.query.OK() && len(p.branch.Values) > 0 && canBeTyped(p.branch.Values[p.rows.Index].ValueKey)
	case keys.Reset:
		return p.query.OK() && p.HasChoices()
	case keys.ChainUp, keys.ChainDown:
		return p.query.OK() && len(p.branch.Sides[p.side.Index].Chain) > 1
	}
	return true
}

// canBeTyped is false for the element's name and for whether a decision stands. Those can only be taken from a side.
func canBeTyped(key model.ValueKey) bool { return key != model.NameKey && !key.IsState() }

// Selection implements view.Selector.
func (p *Page) Selection() view.Selection {
	if !p.query.OK() {
		return view.Selection{Element: p.element}
	}
	return view.Selection{Element: p.element, Decision: p.branch.Sides[p.side.Index].Chain[p.chain].ID}
}

// Load implements view.View.
func (p *Page) Load() {
	maxChain := p.maxChain
	p.query.Want(p.env.Tasks, maxChain, func(ctx context.Context) (answers.Branch, error) {
		return p.env.App.ShortBranch(ctx, string(p.element.ID), maxChain)
	})
	p.loadChoices()
}

// Do implements view.View.
func (p *Page) Do(action keys.Action) {
	sides := len(p.branch.Sides)
	switch action {
	case keys.Left:
		p.focus(p.side.Index - 1)
	case keys.Right:
		p.focus(p.side.Index + 1)
	case keys.ChainUp:
		p.moveChain(-1)
	case keys.ChainDown:
		p.moveChain(1)
	case keys.Open:
		p.env.Open(p.Selection())
	case keys.Comment:
		p.env.Push(form.CommentOnDecision(p.env, p.branch.Sides[p.side.Index].Chain[p.chain].DecisionRef))
	case keys.TakeSide:
		p.choice = answers.Choice{Take: p.branch.Heads[p.side.Index]}
		p.env.Say("Side " + text.SideLetter(p.side.Index) + " taken whole. " + keys.For(keys.Resolve) + " resolves.")
	case keys.TakeValue:
		v := p.branch.Values[p.rows.Index]
		p.pick(v.ValueKey, v.Sides.At(p.side.Index).Value)
	case keys.KeepAll:
		if p.choice.Take = ""; p.ready() {
			p.env.Say("The changes of all " + text.Count(sides, "side") + " are kept. " + keys.For(keys.Resolve) + " resolves.")
		}
	case keys.EditValue:
		p.edit()
	case keys.Reset:
		p.choice = answers.Choice{}
	case keys.Resolve:
		p.resolve()
	default:
		p.rows.Move(action, len(p.branch.Values))
	}
	if slices.Contains([]keys.Action{keys.TakeSide, keys.TakeValue, keys.KeepAll, keys.EditValue, keys.Reset}, action) {
		p.keepChoices()
	}
}

func (p *Page) focus(side int) {
	before := p.side.Index
	if p.side.Set(side, len(p.branch.Sides)); p.side.Index != before {
		p.chain, p.chainTop = 0, 0
	}
	p.unseen = slices.DeleteFunc(p.unseen, func(id model.DecisionID) bool { return id == p.branch.Heads[p.side.Index] })
}

func (p *Page) moveChain(by int) {
	p.chain = max(0, min(p.chain+by, len(p.branch.Sides[p.side.Index].Chain)-1))
	if p.chain > p.maxChain-firstChain/2 {
		p.maxChain *= 2
	}
}

func (p *Page) pick(key model.ValueKey, value string) {
	if !p.contests(key) { // the branch changed while the value was being typed
		return
	}
	if p.choice.Picks == nil {
		p.choice.Picks = map[model.ValueKey]string{}
	}
	p.choice.Picks[key] = value
}

func (p *Page) edit() {
	v, outcome := p.branch.Values[p.rows.Index], p.branch.Outcomes(p.choice)[p.rows.Index]
	if outcome.Open {
		outcome.Value = v.Current
	}
	switch {
	case !v.IsLink():
		p.env.Ask("Another value for "+v.Label(), "Empty unsets it.", outcome.Value, func(text string) {
			p.pick(v.ValueKey, strings.TrimSpace(text))
			p.keepChoices()
		})
	case outcome.Value == "":
		p.pick(v.ValueKey, model.Linked)
	default:
		p.pick(v.ValueKey, "")
	}
}

// toOpenValue puts the cursor on the first value that still needs a choice, and reports whether there is one.
func (p *Page) toOpenValue() bool {
	i := slices.IndexFunc(p.branch.Outcomes(p.choice), func(o answers.Outcome) bool { return o.Open })
	if i >= 0 {
		p.rows.Index = i
	}
	return i >= 0
}

// ready reports whether every value has a result, and otherwise points at one that has none.
func (p *Page) ready() bool {
	if !p.toOpenValue() {
		return true
	}
	advice := keys.For(keys.TakeValue) + " takes this side's"
	if p.Offers(keys.EditValue) {
		advice += ", " + keys.For(keys.EditValue) + " types another"
	}
	p.env.Say(p.branch.Values[p.rows.Index].Label() + " is disputed: " + advice + ".")
	return false
}

// resolve opens the form, but not before the user has been shown every head that it will supersede.
func (p *Page) resolve() {
	if len(p.unseen) > 0 {
		p.focus(slices.Index(p.branch.Heads, p.unseen[0]))
		p.env.Say("Side " + text.SideLetter(p.side.Index) + " is new. Read it and check your choice, then press " + keys.For(keys.Resolve) + " again.")
	} else if p.ready() {
		p.env.Push(newResolution(p))
	}
}
