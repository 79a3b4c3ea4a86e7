package mcp

import (
	"context"
	"fmt"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/model/derive"
)

type branchesInput struct {
	About  string `json:"about,omitempty" jsonschema:"only those with this text in the element's kind:name or a head's title"`
	Limit  int    `json:"limit,omitempty" jsonschema:"how many branches; 5 by default, 50 at most"`
	Offset int    `json:"offset,omitempty" jsonschema:"how many to skip"`
}

type branchesAnswer struct {
	Branches []branch `json:"branches"`
	Total    int      `json:"total"`
	remarks
}

type branch struct {
	Element    string             `json:"element"`
	Heads      []model.DecisionID `json:"heads" jsonschema:"all of them, to pass to resolve"`
	Compatible bool               `json:"compatible" jsonschema:"no value is disputed, so keep_all settles it"`
	Sides      []side             `json:"sides"`
	Values     []contest          `json:"values"`
	Comments   []statement        `json:"comments,omitempty" jsonschema:"those on the element itself"`
}

type side struct {
	Head    model.DecisionID `json:"head"`
	Mine    bool             `json:"mine,omitempty" jsonschema:"written on this machine"`
	Chain   []decision       `json:"chain" jsonschema:"its decisions since the sides parted, newest first"`
	Omitted int              `json:"omitted,omitempty" jsonschema:"how many older ones were left out"`
}

type contest struct {
	Key      string   `json:"key"`
	Title    string   `json:"title,omitempty" jsonschema:"where key is a decision's id, its title"`
	Disputed bool     `json:"disputed"`
	Before   string   `json:"before"`
	Sides    []string `json:"sides" jsonschema:"each side's result, in the order of heads"`
}

const maxChain = 10

func branches(ctx context.Context, a *app.App, in branchesInput) (func(*bounds) *branchesAnswer, error) {
	page := app.Page{Offset: max(in.Offset, 0), Limit: limit(in.Limit, 5)}
	found, err := a.Branches(ctx, app.BranchQuery{About: in.About, Page: page, MaxChain: maxChain})
	return func(b *bounds) *branchesAnswer { return b.branches(found, page.Offset) }, err
}

func (b *bounds) branches(found answers.Branches, offset int) *branchesAnswer {
	out := &branchesAnswer{Branches: each(b, found.Branches, b.branch), Total: found.Count}
	if next := offset + len(out.Branches); next < found.Count {
		b.note(fmt.Sprintf("%d more branches are open. Call again with offset %d, or with about.", found.Count-next, next))
	}
	return out
}

func (b *bounds) branch(open answers.Branch) branch {
	// Disputed values come first, so that they are the last to be cut.
	var disputed, agreed []answers.BranchValue
	for _, v := range open.Values {
		if v.Disputed {
			disputed = append(disputed, v)
		} else {
			agreed = append(agreed, v)
		}
	}
	return branch{
		Element: elementName(open.ElementRef), Heads: open.Heads, Compatible: open.Compatible, Comments: b.comments(open.Comments),
		Sides: some(b, "sides", open.Sides, func(s answers.Side) side {
			chain := each(b, s.Chain, b.decision)
			return side{s.Head, s.Mine, chain, s.Omitted + len(s.Chain) - len(chain)}
		}),
		Values: some(b, "values", append(disputed, agreed...), func(v answers.BranchValue) contest {
			results := some(b, "sides", v.Sides.All(), func(s derive.SideValue) string { return b.text(s.Value) })
			return contest{b.slotName(v.Slot), b.slotTitle(v.Slot), v.Disputed, b.text(v.Before), results}
		}),
	}
}
