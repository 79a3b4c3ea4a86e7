package answers

import (
	"cmp"
	"slices"
	"strings"

	"precedent/model"
	"precedent/model/derive"
)

// Side is one head of a branch, with the decisions that led to it since the sides parted.
type Side struct {
	Head model.DecisionID `json:"head"`
	// Chain is newest first, so it starts with the head. Omitted counts what a limit cut.
	Chain   []Decision `json:"chain"`
	Omitted int        `json:"omitted,omitempty"`
	// Actor recorded the head, whoever it names as its author.
	Actor string `json:"actor"`
	Mine  bool   `json:"mine"`
}

// BranchValue is a value that some side touched: its Before, Current, Sides and Disputed.
type BranchValue struct {
	Slot
	derive.Contest
	// DecidedOn is for a decision's state. It has the index of each side that the decision is part of.
	DecidedOn []int `json:"-"`
	// StandsElsewhere is also for a decision's state. It is set if the decision has a say on another element, whatever is chosen here.
	StandsElsewhere bool `json:"-"`
}

// endsWithoutState reports whether the value's decision stops applying if a choice leaves it no state. A rule needs
// its state. Any other decision goes on by its values, unless the side that is taken never had it.
// None ends while it stands on another element.
func (v *BranchValue) endsWithoutState(taken int) bool {
	inForce := func(side derive.SideValue) bool { return side.Value == model.StateInForce }
	return !v.StandsElsewhere && (slices.ContainsFunc(v.Sides.All(), inForce) || taken >= 0 && !slices.Contains(v.DecidedOn, taken))
}

// Branch is an element with two or more heads. Heads, Titles, Sides and each value's
// Sides are in one order, the newest head first.
type Branch struct {
	ElementRef
	Heads       []model.DecisionID `json:"heads"`
	Titles      []string           `json:"titles"`
	PartedAfter *DecisionRef       `json:"parted_after,omitempty"`
	Sides       []Side             `json:"sides"`
	Values      []BranchValue      `json:"values"`
	// OmittedValues counts those that Abridged left out.
	OmittedValues int `json:"omitted_values,omitempty"`
	// Disputed lists the labels of the disputed values. With none, the sides are Compatible.
	Disputed   []string `json:"disputed"`
	Compatible bool     `json:"compatible"`
	// Comments are those on the element. Those on a side's decisions are in its Chain.
	Comments []Remark `json:"comments,omitempty"`
}

// Abridged bounds the table of values, which has a row for each value and a column for each side. Only a branch
// with unusually many of both loses rows. Disputed values are the last to go, and Disputed still names them all.
func (b Branch) Abridged() Branch {
	const mostCells, fewestRows, usualSides = 20_000, 10, 20
	if rows := max(mostCells/max(len(b.Sides), 1), fewestRows); len(b.Values) > rows && len(b.Sides) > usualSides {
		var disputed, agreed []BranchValue
		for _, v := range b.Values {
			if v.Disputed {
				disputed = append(disputed, v)
			} else {
				agreed = append(agreed, v)
			}
		}
		b.Values, b.OmittedValues = append(disputed, agreed...)[:rows], len(b.Values)-rows
	}
	return b
}

// BranchHeads is an open branch in brief. Heads and Titles are in one order, the newest first.
type BranchHeads struct {
	ElementRef
	Heads  []model.DecisionID `json:"heads"`
	Titles []string           `json:"titles"`
}

// Branches is a page of the open branches, in the order of their elements' ids. Count is how many match.
type Branches struct {
	Branches []Branch `json:"conflicts"`
	Count    int      `json:"count"`
}

// Choice says what the values of a branch should become.
type Choice struct {
	// Take names the head whose side is taken whole. Without it, every side's changes are
	// kept, and each disputed value must be in Picks.
	Take model.DecisionID
	// Picks override single values. "" unsets a property or retires a link.
	Picks map[model.ValueKey]string
}

// Outcome is what a Choice makes of one value. It is Open while a disputed value has no pick.
type Outcome struct {
	Value string
	Open  bool
	// Ends is set if the value is the state of a decision that one side made, and the choice does not keep that decision.
	Ends bool
}

// Outcomes gives what a choice makes of each of the branch's Values.
func (b *Branch) Outcomes(c Choice) []Outcome {
	taken := slices.Index(b.Heads, c.Take)
	outcomes := make([]Outcome, len(b.Values))
	// What a proposal set is not kept if the choice rejects that proposal.
	kept := func(side derive.SideValue) bool { return c.Picks[model.StateKey(side.By)] != model.StateRejected }
	for i := range b.Values {
		value := &b.Values[i]
		picked, ok := c.Picks[value.ValueKey]
		switch {
		case ok:
			outcomes[i].Value = picked
		case taken >= 0 && kept(value.Sides.At(taken)):
			outcomes[i].Value = value.Sides.At(taken).Value
		case taken >= 0:
			outcomes[i].Value = value.Before
		case value.Disputed:
			outcomes[i] = Outcome{Value: value.Current, Open: true}
		default:
			outcomes[i].Value = value.Before
			for _, side := range value.Sides.Setters() {
				if kept(side) {
					outcomes[i].Value = side.Value
				}
			}
		}
		outcomes[i].Ends = value.Decision != nil && outcomes[i].Value == "" && !outcomes[i].Open && value.endsWithoutState(taken)
	}
	return outcomes
}

// SuggestedTitle is the title of a resolution that is given none.
func (b *Branch) SuggestedTitle(c Choice) string {
	if taken := slices.Index(b.Heads, c.Take); taken >= 0 && len(c.Picks) == 0 {
		return model.ResolutionTitle + b.Name + ": " + b.Titles[taken]
	}
	var results []string
	for i, outcome := range b.Outcomes(c) {
		value := &b.Values[i]
		if _, picked := c.Picks[value.ValueKey]; !picked && !value.Disputed || outcome.Open || len(results) == 3 {
			continue
		}
		switch words := model.ValueInTitle(outcome.Value); {
		case words == "":
			results = append(results, "no "+value.Label())
		case value.IsLink():
			results = append(results, value.Label())
		default:
			results = append(results, value.Label()+" is "+words)
		}
	}
	return model.ResolutionTitle + b.Name + ": " + cmp.Or(strings.Join(results, ", "), "keep every side's changes")
}
