package app

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"precedent/model"
)

// ErrHeadsMoved means that a resolution named heads that are no longer the heads.
var ErrHeadsMoved = errors.New("the heads have moved")

// Outcomes gives what a choice makes of each of the branch's Values.
func (b *Branch) Outcomes(c Choice) []Outcome {
	taken := slices.Index(b.Heads, c.Take)
	outcomes := make([]Outcome, len(b.Values))
	for i := range b.Values {
		value := &b.Values[i]
		picked, ok := c.Picks[value.ValueKey]
		switch {
		case ok:
			outcomes[i].Value = picked
		case taken >= 0:
			outcomes[i].Value = value.Sides[taken].Value
		case value.Disputed:
			outcomes[i] = Outcome{Value: value.Current, Open: true}
		default:
			outcomes[i].Value = value.Kept()
		}
	}
	return outcomes
}

// SuggestedTitle is the title of a resolution that is given none.
func (b *Branch) SuggestedTitle(c Choice) string {
	if taken := slices.Index(b.Heads, c.Take); taken >= 0 && len(c.Picks) == 0 {
		return "Settle " + b.Name + ": " + b.Titles[taken]
	}
	var results []string
	for i, outcome := range b.Outcomes(c) {
		value := &b.Values[i]
		if _, picked := c.Picks[value.ValueKey]; !picked && !value.Disputed || outcome.Open || len(results) == 3 {
			continue
		}
		switch words := strings.Join(strings.Fields(outcome.Value), " "); {
		case words == "":
			results = append(results, "no "+value.Label())
		case value.IsLink():
			results = append(results, value.Label())
		default:
			results = append(results, fmt.Sprintf("%s is %.40s", value.Label(), words))
		}
	}
	return "Settle " + b.Name + ": " + cmp.Or(strings.Join(results, ", "), "keep every side's changes")
}

// Resolve settles a branch with a decision that supersedes every head and states the result
// for every value that any side touched.
func (a *App) Resolve(res Resolution, o WriteOptions) (Receipt, error) {
	var undone []Change
	typed := slices.Concat([]string{res.Title}, res.Set, slices.Collect(maps.Values(res.Picks)))
	receipt, err := a.reconsider(res.Why, typed, o, func(w *writing) (model.Draft, error) {
		b, err := w.findBranch(res.Element, w.me, 1)
		if res.Heads != nil && (errors.Is(err, ErrNoBranch) || err == nil && !sameSet(res.Heads, b.Heads)) {
			return model.Draft{}, movedFrom(&b, err)
		} else if err != nil {
			return model.Draft{}, err
		}
		choice, err := b.choice(res)
		if err != nil {
			return model.Draft{}, err
		}
		draft := model.Draft{Title: cmp.Or(strings.TrimSpace(res.Title), b.SuggestedTitle(choice)), SupersedesOn: []string{string(b.ID)}}
		extra := maps.Clone(choice.Picks)
		undone = nil
		for i, outcome := range b.Outcomes(choice) {
			value := &b.Values[i]
			if outcome.Open {
				return draft, model.WithHint(fmt.Errorf("the sides dispute %s, so not all of them can be kept", value.Label()),
					"take one side, or give the disputed values too, as in --set "+value.Key+"=…")
			}
			draft.Mutations = append(draft.Mutations, setting(b.ID, value.ValueKey, outcome.Value))
			undone = append(undone, b.undone(value, outcome.Value, w)...)
			delete(extra, value.ValueKey)
		}
		for _, k := range slices.SortedFunc(maps.Keys(extra), model.ValueKey.Compare) {
			draft.Mutations = append(draft.Mutations, setting(b.ID, k, extra[k]))
		}
		return draft, nil
	})
	if err == nil {
		receipt.Decisions[0].Undone = undone
	}
	return receipt, err
}

func sameSet(a, b []model.DecisionID) bool {
	return slices.Equal(slices.Compact(slices.Sorted(slices.Values(a))), slices.Sorted(slices.Values(b)))
}

func movedFrom(b *Branch, settled error) error {
	if settled != nil {
		return fmt.Errorf("%w: %w", ErrHeadsMoved, settled)
	}
	return model.WithHint(fmt.Errorf("%w: those of %s are now %v", ErrHeadsMoved, b.ElementRef, b.Heads),
		"look at the branch again, and settle it with those heads in view")
}

// choice checks a resolution's ways of choosing, and makes one of them all.
func (b *Branch) choice(res Resolution) (Choice, error) {
	c := Choice{Picks: map[model.ValueKey]string{}}
	maps.Copy(c.Picks, res.Picks)
	for _, assignment := range res.Set {
		key, value, err := splitAssignment(assignment)
		if err != nil {
			return c, err
		}
		c.Picks[b.keyCalled(key)] = value
	}
	switch {
	case res.Take != "" && res.KeepAll:
		return c, model.WithHint(errors.New("a resolution cannot both take one side and keep all"), "use one of --take and --keep-all")
	case res.Take == "" && !res.KeepAll && len(c.Picks) == 0:
		return c, model.WithHint(errors.New("the resolution does not say which way"), "use --take with one of "+b.listHeads()+", or --keep-all")
	case res.Take == "":
		return c, nil
	}
	prefix := model.DecisionPrefix + strings.TrimPrefix(strings.TrimSpace(string(res.Take)), model.DecisionPrefix)
	named := slices.DeleteFunc(slices.Clone(b.Heads), func(head model.DecisionID) bool { return !strings.HasPrefix(string(head), prefix) })
	if len(named) != 1 {
		return c, model.WithHint(fmt.Errorf("%.40q does not name one of the heads of %s", res.Take, b.ElementRef), "take one of "+b.listHeads())
	}
	c.Take = named[0]
	return c, nil
}

// keyCalled takes a link's label for that link, so that a disputed link can be picked like a property.
func (b *Branch) keyCalled(label string) model.ValueKey {
	for i := range b.Values {
		if value := &b.Values[i]; value.IsLink() && strings.EqualFold(value.Label(), label) {
			return value.ValueKey
		}
	}
	return model.ValueKey{Key: label}
}

func (b *Branch) listHeads() string {
	var heads []string
	for i, head := range cut(b.Heads, Page{Limit: 5}) {
		heads = append(heads, fmt.Sprintf("%s (%.60q)", head, b.Titles[i]))
	}
	return strings.Join(heads, ", ")
}

// undone lists what the sides had made of a value that the result does not keep.
func (b *Branch) undone(value *BranchValue, result string, w *writing) (changes []Change) {
	var seen []model.DecisionID
	for _, side := range value.Sides {
		if side.By != "" && side.Value != result && !slices.Contains(seen, side.By) {
			seen = append(seen, side.By)
			for _, by := range w.titlesOf(seen[len(seen)-1:]) {
				changes = append(changes, Change{Element: b.ElementRef, Slot: value.Slot, Before: side.Value, After: result, By: &by})
			}
		}
	}
	return changes
}
