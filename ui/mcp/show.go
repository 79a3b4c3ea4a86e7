package mcp

import (
	"context"
	"fmt"
	"slices"
	"unicode/utf8"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/text"
)

type showInput struct {
	ID     string `json:"id" jsonschema:"a decision's id or the start of it, or an element as kind:name"`
	Offset int    `json:"offset,omitempty" jsonschema:"where to go on reading a long rationale"`
}

type showAnswer struct {
	Decision *decisionPage `json:"decision,omitempty"`
	Element  *elementPage  `json:"element,omitempty"`
	remarks
}

type decisionPage struct {
	decision
	Rule       bool          `json:"rule,omitempty" jsonschema:"prose that is in force until something replaces it"`
	GitBranch  string        `json:"git_branch,omitempty"`
	GitCommit  string        `json:"git_commit,omitempty"`
	Refs       []string      `json:"refs,omitempty"`
	Standings  []standing    `json:"standings"`
	Changes    []change      `json:"changes"`
	Moved      []change      `json:"moved,omitempty" jsonschema:"values that have changed since this proposal was made"`
	Replaces   []decisionRef `json:"replaces,omitempty"`
	ReplacedBy *decisionRef  `json:"replaced_by,omitempty"`
	Follows    []decisionRef `json:"follows,omitempty"`
	FollowedBy []decisionRef `json:"followed_by,omitempty"`
	NextOffset int           `json:"next_offset,omitempty" jsonschema:"set while there is more of the rationale"`
}

type standing struct {
	Element  string         `json:"element"`
	Standing model.Standing `json:"standing"`
}

type elementPage struct {
	Name               string      `json:"name"`
	Formerly           []string    `json:"formerly,omitempty"`
	Branches           []string    `json:"open_branches,omitempty"`
	Values             []value     `json:"values"`
	LinksIn            []string    `json:"links_in,omitempty"`
	Decisions          int         `json:"decisions"`
	NotInForce         string      `json:"not_in_force,omitempty" jsonschema:"the status that keeps its decisions from being in force"`
	SupersededBy       []string    `json:"superseded_by,omitempty"`
	DisputedSuccessors []string    `json:"disputed_successors,omitempty" jsonschema:"an open branch on each disputes whether it supersedes this element"`
	Comments           []statement `json:"comments,omitempty"`
}

type value struct {
	Key         string      `json:"key"`
	Value       string      `json:"value"`
	Disputed    bool        `json:"disputed,omitempty"`
	NotInEffect bool        `json:"not_in_effect,omitempty"`
	SetBy       decisionRef `json:"set_by"`
}

func show(ctx context.Context, a *app.App, in showInput) (func(*bounds) *showAnswer, error) {
	shown, err := a.Show(ctx, in.ID)
	return func(b *bounds) *showAnswer {
		if shown.Decision != nil {
			return &showAnswer{Decision: b.decisionPage(shown.Decision, in.Offset)}
		}
		return &showAnswer{Element: b.elementPage(shown.Element)}
	}, err
}

func (b *bounds) decisionPage(d *answers.DecisionPage, offset int) *decisionPage {
	head := d.Decision
	head.Rationale = "" // it is cut below, in another way
	page := &decisionPage{
		decision: b.decision(head), Rule: d.Rule,
		Moved: some(b, "changes", d.Moved, b.change), Replaces: some(b, "decisions", d.Replaces, b.mention),
		Refs: some(b, "refs", d.Refs, func(r model.Ref) string { return b.text(r.URL) }),
		Standings: some(b, "standings", d.Standings, func(s answers.ElementStanding) standing {
			return standing{elementName(s.ElementRef), s.Standing}
		}),
		Changes: some(b, "changes", d.Changes, b.change),
		Follows: some(b, "decisions", d.Follows, b.mention), FollowedBy: some(b, "decisions", d.FollowedBy, b.mention),
	}
	if d.Origin != nil {
		page.GitBranch, page.GitCommit = b.text(d.Origin.Branch), b.text(d.Origin.Commit)
	}
	if d.ReplacedBy != nil {
		page.ReplacedBy = new(b.mention(*d.ReplacedBy))
	}
	// The rationale is what was asked for, so it gets several times the room of any other text.
	from := runeStart(d.Rationale, offset)
	to := runeStart(d.Rationale, from+8*b.maxText)
	page.Rationale = text.Inert(d.Rationale[from:to])
	if to < len(d.Rationale) {
		page.NextOffset = to
		b.note(fmt.Sprintf("The rationale has %d more bytes. Call again with offset %d.", len(d.Rationale)-to, to))
	}
	return page
}

// runeStart moves a place in s to the nearest one, at or before it, where s can be cut.
func runeStart(s string, at int) int {
	at = min(max(at, 0), len(s))
	for at > 0 && at < len(s) && !utf8.RuneStart(s[at]) {
		at--
	}
	return at
}

func (b *bounds) elementPage(e *answers.Element) *elementPage {
	incoming := slices.DeleteFunc(slices.Clone(e.Links), func(l answers.Link) bool { return l.Dir != answers.In })
	page := &elementPage{
		Name: elementName(e.ElementRef), Decisions: e.Decisions,
		Formerly: some(b, "former names", e.Formerly, elementName), Branches: some(b, "branches", e.Branches, elementName),
		NotInForce: b.text(e.NotInForce), SupersededBy: some(b, "elements", e.SupersededBy, elementName), Comments: b.comments(e.Comments),
		LinksIn: each(b, incoming, b.link), DisputedSuccessors: some(b, "elements", e.DisputedSuccessors, elementName),
		Values: some(b, "values", e.Values, func(v answers.Value) value {
			return value{b.slotName(v.Slot), b.text(v.Value), v.Disputed, v.NotInEffect, b.mention(v.SetBy)}
		}),
	}
	if left := e.LinksIn - len(page.LinksIn); left > 0 {
		b.note(fmt.Sprintf("%d more elements link to it.", left))
	}
	return page
}
