package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"precedent/app/answers"
	"precedent/model"
	"precedent/model/codes"
	"precedent/model/derive"
	"precedent/model/plan"
)

// ErrHeadsMoved means that a resolution named heads that are no longer the heads.
var ErrHeadsMoved = errors.New("the heads have moved")

// Resolve settles a branch with a decision that supersedes every head and states the result
// for every value that any side touched.
func (a *App) Resolve(ctx context.Context, res Resolution, o WriteOptions) (answers.Receipt, error) {
	var undone []answers.Change
	res.Set = a.assignmentsFromTop(res.Set)
	typed := slices.Concat([]string{res.Title}, res.Set, slices.Collect(maps.Values(res.Picks)))
	receipt, err := a.recordWithReason(ctx, res.Why, typed, o, func(w *writing) ([]plan.Item, error) {
		if err := w.skipReview("settle a branch"); err != nil {
			return nil, err
		}
		b, err := w.findBranch(res.Element, w.me, 1)
		if res.Heads != nil && (errors.Is(err, ErrNoBranch) || err == nil && !hasHeads(&b, res.Heads)) {
			return nil, movedFrom(&b, err)
		} else if err != nil {
			return nil, err
		}
		choice, err := w.choice(&b, res)
		if err != nil {
			return nil, err
		}
		main, err := w.settle(&b, choice)
		if err != nil {
			return nil, err
		}
		others, err := w.settleAlike(main)
		if err != nil {
			return nil, err
		}
		resolutions := []plan.Resolution{main.Resolution}
		undone = main.undone
		for _, other := range others {
			resolutions = append(resolutions, other.Resolution)
			undone = append(undone, slices.DeleteFunc(other.undone, func(c answers.Change) bool { return isListed(c, undone) })...)
		}
		return plan.Resolve(w.world, cmp.Or(strings.TrimSpace(res.Title), b.SuggestedTitle(choice)), res.Why, resolutions)
	})
	if err == nil {
		receipt.Decisions[0].Undone = undone
	}
	return receipt, err
}

// settlement is what a choice makes of one branch.
type settlement struct {
	plan.Resolution
	choice answers.Choice
	undone []answers.Change
}

func (w *writing) settle(b *answers.Branch, choice answers.Choice) (*settlement, error) {
	s := &settlement{choice: choice, Resolution: plan.Resolution{Branch: w.Branch(b.ID), Taken: slices.Index(b.Heads, choice.Take), Extra: maps.Clone(choice.Picks)}}
	for i, outcome := range b.Outcomes(choice) {
		value := &b.Values[i]
		result, ok := stored(value, outcome.Value, &s.Branch.Contests[i])
		if outcome.Open || !ok {
			return nil, stillDisputed(value)
		}
		s.Results = append(s.Results, result)
		if result != "" || !value.StandsElsewhere { // or else the receipt says what stays of the decision
			s.undone = append(s.undone, undoneBy(b, value, outcome.Value, w)...)
		}
		delete(s.Extra, value.ValueKey)
	}
	return s, nil
}

// isListed reports whether the branch on another element has listed a change already. Branches share a decision's state,
// and the link between an element and its successor.
func isListed(c answers.Change, listed []answers.Change) bool {
	opposite, isShared := model.Write{Element: c.Element.ID, Key: c.ValueKey}.Opposite()
	return slices.ContainsFunc(listed, func(l answers.Change) bool {
		return c.IsState() && l.ValueKey == c.ValueKey || isShared && l.Element.ID == opposite.Element && l.ValueKey == opposite.Key
	})
}

// isChoiceOfSides reports whether the value can only be given one side's result, and not any text.
func isChoiceOfSides(v *answers.BranchValue) bool { return v.IsState() || v.ValueKey == model.NameKey }

// stored turns a result, as the branch shows it, into the value as the log has it.
func stored(v *answers.BranchValue, shown string, raw *derive.Contest) (value string, ok bool) {
	if !isChoiceOfSides(v) {
		return shown, true
	}
	if at := slices.IndexFunc(v.Sides.All(), func(side derive.SideValue) bool { return side.Value == shown }); at >= 0 {
		return raw.Sides.At(at).Value, true
	}
	return raw.Before, shown == v.Before && v.IsState()
}

// hasHeads reports whether ids, or the starts of them, name every head and nothing else.
func hasHeads(b *answers.Branch, ids []model.DecisionID) bool {
	named := map[model.DecisionID]bool{}
	for _, id := range ids {
		named[headCalled(b, id)] = true
	}
	return !named[""] && len(named) == len(b.Heads)
}

func movedFrom(b *answers.Branch, settled error) error {
	if settled != nil {
		return fmt.Errorf("%w: %w", ErrHeadsMoved, settled)
	}
	return model.Refuse(codes.HeadsMoved, "%w: those of %s are now %v", ErrHeadsMoved, b.ElementRef, b.Heads).About(model.Details{Element: b.ID})
}

func stillDisputed(value *answers.BranchValue) error {
	facts, label := model.Details{Property: value.FullLabel()}, value.FullLabel()
	if value.IsLink() {
		facts = model.Details{Link: value.FullLabel()}
	} else if value.IsState() {
		label = "whether " + value.Label() + " stands"
		for _, side := range pageOf(value.Sides.All(), Page{Limit: 5}) {
			facts.Candidates = append(facts.Candidates, side.Value)
		}
	}
	return model.Refuse(codes.StillDisputed, "the sides dispute %s, so not all of them can be kept", label).About(facts)
}

// undoneBy lists what the sides had made of a value that the result does not keep.
func undoneBy(b *answers.Branch, value *answers.BranchValue, result string, w *writing) (changes []answers.Change) {
	var seen []model.DecisionID
	for _, side := range value.Sides.Setters() {
		if side.Value != result && !slices.Contains(seen, side.By) && !w.onlyReliesOn(value, side) {
			seen = append(seen, side.By)
			for _, by := range w.decisionRefs(seen[len(seen)-1:]) {
				changes = append(changes, answers.Change{Element: b.ElementRef, Slot: value.Slot, Before: side.Value, After: result, By: &by})
			}
		}
	}
	return changes
}

// onlyReliesOn reports whether a side disputes a value without having set it, as a new rule disputes the status of an
// element that another side retired.
func (r *reading) onlyReliesOn(value *answers.BranchValue, side derive.SideValue) bool {
	d, ok := r.Find(side.By)
	if !ok || side.Value != value.Before || value.ValueKey == model.NameKey {
		return false
	}
	return !slices.ContainsFunc(r.Event(d.Serial).Decision.FinalWrites(), func(w model.Write) bool { return w.Key.Key == value.Key })
}
