package branches

import (
	"context"
	"slices"

	"precedent/app/answers"
	"precedent/app/drafts"
	"precedent/model"
	"precedent/ui/tui/view"
)

// keepChoices saves the choices beside the drafts, so that they survive a restart.
func (p *Page) keepChoices() {
	var choices *drafts.Choices
	if p.HasChoices() {
		seen := slices.DeleteFunc(slices.Clone(p.branch.Heads), func(id model.DecisionID) bool { return slices.Contains(p.unseen, id) })
		choices = &drafts.Choices{Heads: seen, Take: p.choice.Take}
		for key, value := range p.choice.Picks {
			choices.Picks = append(choices.Picks, drafts.Pick{ValueKey: key, Value: value})
		}
	}
	id := p.element.ID
	p.env.SaveSoon("choices "+string(id), func(to drafts.Drafts) error { return to.SaveChoices(id, choices) })
}

// loadChoices reads the saved choices once the branch is known, and applies those that still fit it.
func (p *Page) loadChoices() {
	if !p.query.OK() || p.saved.Ready() {
		return
	}
	p.saved.Arrived = func() {
		saved := p.saved.Value
		if saved == nil || p.saved.Err != nil || !p.continues(saved.Heads) {
			return
		}
		p.choice = answers.Choice{Take: saved.Take}
		for _, pick := range saved.Picks {
			p.pick(pick.ValueKey, pick.Value)
		}
		p.followHeads(saved.Heads)
	}
	p.saved.Want(p.env.Tasks, view.Once{}, func(context.Context) (*drafts.Choices, error) {
		_ = p.env.FlushDrafts() // SaveSoon reports what could not be saved
		return drafts.Of(p.env.App).LoadChoices(p.element.ID)
	})
}
