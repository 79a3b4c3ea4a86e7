package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"precedent/model"
	"precedent/model/codes"
)

// ErrHeadsMoved means that a resolution named heads that are no longer the heads.
var ErrHeadsMoved = errors.New("the heads have moved")

// Resolve settles a branch with a decision that supersedes every head and states the result
// for every value that any side touched.
func (a *App) Resolve(ctx context.Context, res Resolution, o WriteOptions) (Receipt, error) {
	var undone []Change
	typed := slices.Concat([]string{res.Title}, res.Set, slices.Collect(maps.Values(res.Picks)))
	receipt, err := a.recordDerived(ctx, res.Why, typed, o, func(w *writing) (model.Draft, error) {
		b, err := w.findBranch(res.Element, w.me, 1)
		if res.Heads != nil && (errors.Is(err, ErrNoBranch) || err == nil && !b.hasHeads(res.Heads)) {
			return model.Draft{}, movedFrom(&b, err)
		} else if err != nil {
			return model.Draft{}, err
		}
		choice, err := w.choice(&b, res)
		if err != nil {
			return model.Draft{}, err
		}
		draft := model.Draft{Title: cmp.Or(strings.TrimSpace(res.Title), b.SuggestedTitle(choice)), SupersedesOn: []string{string(b.ID)}}
		extra := maps.Clone(choice.Picks)
		undone = nil
		for i, outcome := range b.Outcomes(choice) {
			value := &b.Values[i]
			if outcome.Open {
				return draft, stillDisputed(value.Slot)
			}
			draft.Mutations = append(draft.Mutations, setValue(b.ID, value.ValueKey, outcome.Value))
			undone = append(undone, b.undone(value, outcome.Value, w)...)
			delete(extra, value.ValueKey)
		}
		for _, k := range slices.SortedFunc(maps.Keys(extra), model.ValueKey.Compare) {
			draft.Mutations = append(draft.Mutations, setValue(b.ID, k, extra[k]))
		}
		return draft, nil
	})
	if err == nil {
		receipt.Decisions[0].Undone = undone
	}
	return receipt, err
}

// hasHeads reports whether ids, or the starts of them, name every head and nothing else.
func (b *Branch) hasHeads(ids []model.DecisionID) bool {
	named := map[model.DecisionID]bool{}
	for _, id := range ids {
		named[b.headCalled(id)] = true
	}
	return !named[""] && len(named) == len(b.Heads)
}

func movedFrom(b *Branch, settled error) error {
	if settled != nil {
		return fmt.Errorf("%w: %w", ErrHeadsMoved, settled)
	}
	return model.Refuse(codes.HeadsMoved, "%w: those of %s are now %v", ErrHeadsMoved, b.ElementRef, b.Heads).About(model.Details{Element: b.ID})
}

func stillDisputed(value Slot) error {
	facts := model.Details{Property: value.Key}
	if value.IsLink() {
		facts = model.Details{Link: value.FullLabel()}
	}
	return model.Refuse(codes.StillDisputed, "the sides dispute %s, so not all of them can be kept", value.FullLabel()).About(facts)
}

// undone lists what the sides had made of a value that the result does not keep.
func (b *Branch) undone(value *BranchValue, result string, w *writing) (changes []Change) {
	var seen []model.DecisionID
	for _, side := range value.Sides {
		if side.By != "" && side.Value != result && !slices.Contains(seen, side.By) {
			seen = append(seen, side.By)
			for _, by := range w.decisionRefs(seen[len(seen)-1:]) {
				changes = append(changes, Change{Element: b.ElementRef, Slot: value.Slot, Before: side.Value, After: result, By: &by})
			}
		}
	}
	return changes
}
