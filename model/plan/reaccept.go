package plan

import (
	"slices"
	"strconv"

	"precedent/model"
	"precedent/model/derive"
)

// A resolution can undo the acceptance of a proposal. The decision is in the log by then, and a second event with its id
// would change nothing. So accepting it again records a repeat, which replaces it.

// IsUndoneAcceptance reports whether a decision was accepted, and a resolution then rejected it or took a side without it.
func IsUndoneAcceptance(world World, d *Past) bool {
	if !d.IsAccepted() || d.Standing == model.Disputed || d.Standing == model.Retracted {
		return false
	}
	return slices.ContainsFunc(StateElements(d), func(id model.ElementID) bool {
		state := derive.Newest(derive.HistoryOf(world, model.Write{Element: id, Key: model.StateKey(d.ID)}))
		return state.Value == model.StateRejected || state.Value == "" && state.Decision != ""
	})
}

// LatestAcceptance returns the repeat by which a decision was last accepted again, or else the decision itself.
func LatestAcceptance(world World, d *Past) *Past {
	if !d.IsAccepted() || d.IsNote() {
		return d
	}
	wording := world.Original(d.Serial).Decision.FirstWordingID()
	for w := range derive.Holders(world, model.Write{Element: StateElements(d)[0], Key: model.StateKey(d.ID)}) {
		if w.Order.Compare(d.Order) > 0 && w.Decision != d.ID && world.Original(w.Serial).Decision.FirstWordingID() == wording {
			repeat, _ := world.Past(w.Decision)
			return LatestAcceptance(world, &repeat)
		}
	}
	return d
}

// acceptAgain makes the repeat. It has the words that were first written, by which a purge finds it, and is then amended
// as the original was.
func acceptAgain(world World, undone *Past) Item {
	d, shown := world.Original(undone.Serial).Decision, &undone.Event.Decision
	d.Refs, d.Supersedes, d.Shapes, d.Targets = shown.Refs, nil, slices.Clone(d.Shapes), slices.Clone(d.Targets)
	mutations := slices.Clip(d.FirstWording())
	for _, id := range StateElements(undone) {
		mutations = append(mutations, model.Mutation{Op: model.SetProp, Element: id, Key: model.StateKey(undone.ID).Key, Value: model.StateReplacedBy(d.Title, d.Rationale)})
	}
	on := mutations[0].Element
	for n, isUsed := 1, true; isUsed; n++ {
		d.Mutations = append(slices.Clip(mutations), model.RepeatMark.On(on, world.Name(on), strconv.Itoa(n)))
		d.ID = d.ContentID()
		_, isUsed = world.Past(d.ID)
	}
	item := Item{accepts: &d}
	if shown.Title != d.Title || shown.Rationale != d.Rationale {
		item.amends = &model.Amendment{Title: shown.Title, Rationale: shown.Rationale}
	}
	return item
}

// placeAmended records a decision, and then an amendment of it, which is not listed as an item of its own.
func (b *batch) placeAmended(item int, c *compiled, a model.Amendment) error {
	if err := b.place(item, c); err != nil {
		return err
	}
	placed, _ := b.past(c.ID)
	a.Apply(&placed.Event.Decision)
	return b.appendAmendment(&placed, a)
}

// seenAtAcceptance lists the values that a decision rests on, as they were before it was accepted.
func seenAtAcceptance(world World, d *Past) []model.Write {
	seen := watchedValues(&d.Event.Decision)
	for i, w := range seen {
		seen[i].Value = derive.Before(world, d.Node, w).Value
	}
	return seen
}
