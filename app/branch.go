package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"precedent/app/answers"
	"precedent/graph"
	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
	"precedent/model/derive"
)

// ErrNoBranch means that an element has fewer than two heads.
var ErrNoBranch = errors.New("no open branch")

// longestChain is how many of a side's decisions are listed unless fewer are asked for. History has the rest.
const longestChain = min(1000, derive.OutlinedDecisions)

// Branches lists open branches, each Abridged.
func (a *App) Branches(ctx context.Context, q BranchQuery) (answers.Branches, error) {
	return a.BranchesInParts(ctx, q).Whole()
}

// BranchesInParts is Branches for any number of them.
func (a *App) BranchesInParts(ctx context.Context, q BranchQuery) answers.Parts[answers.Branches] {
	return inParts(ctx, a, current, func(r *reading, each func(answers.Branches) error) error {
		me, err := a.store.Identity()
		if err != nil {
			return err
		}
		var ids []model.ElementID
		for id := range r.Branched() {
			if (q.Only == nil || slices.Contains(q.Only, id)) && (q.About == "" || r.branchIsAbout(id, model.Norm(q.About))) {
				ids = append(ids, id)
			}
		}
		return eachRun(r, pageOf(ids, q.Page), graph.Heavy, func(r *reading, id *model.ElementID) answers.Branch {
			return r.branch(*id, me, q.MaxChain).Abridged()
		},
			func(run []answers.Branch) error { return each(answers.Branches{Branches: run, Count: len(ids)}) })
	})
}

// BranchHeads lists the first open branches by their heads alone, which is much quicker than Branches.
func (a *App) BranchHeads(ctx context.Context, limit int) ([]answers.BranchHeads, error) {
	return read(ctx, a, current, func(r *reading) ([]answers.BranchHeads, error) { return r.firstBranches(limit) })
}

func (r *reading) firstBranches(limit int) ([]answers.BranchHeads, error) {
	open := []answers.BranchHeads{}
	err := eachRun(r, pageOf(slices.Collect(r.Branched()), Page{Limit: limit}), graph.Light, (*reading).branchHeads, func(run []answers.BranchHeads) error {
		open = append(open, run...)
		return nil
	})
	return open, err
}

func (r *reading) branchHeads(id *model.ElementID) answers.BranchHeads {
	b := answers.BranchHeads{ElementRef: r.ref(*id)}
	for _, head := range r.Heads(*id) {
		b.Heads, b.Titles = append(b.Heads, head.ID), append(b.Titles, r.Title(head))
	}
	return b
}

func (r *reading) branchIsAbout(id model.ElementID, about string) bool {
	says := func(text string) bool { return strings.Contains(model.Norm(text), about) }
	return string(id) == about || says(r.ref(id).String()) || says(r.ref(r.Root(id)).String()) ||
		slices.ContainsFunc(r.Heads(id), func(head derive.Node) bool { return says(r.decisionRefAt(head.Serial).Title) })
}

// Branch gives an element's open branch, or ErrNoBranch.
func (a *App) Branch(ctx context.Context, element string) (answers.Branch, error) {
	return a.ShortBranch(ctx, element, longestChain)
}

// ShortBranch is Branch with at most maxChain decisions on each side.
func (a *App) ShortBranch(ctx context.Context, element string, maxChain int) (answers.Branch, error) {
	me, err := a.store.Identity()
	if err != nil {
		return answers.Branch{}, err
	}
	return read(ctx, a, current, func(r *reading) (answers.Branch, error) {
		return r.findBranch(element, me, min(maxChain, longestChain))
	})
}

// findBranch looks at the element that is named, and then at the others that it is or was.
func (r *reading) findBranch(element string, me log.Identity, maxChain int) (answers.Branch, error) {
	id, err := r.findElement(element)
	if err != nil {
		return answers.Branch{}, err
	}
	if open := r.branchedMembers(append([]model.ElementID{r.Entity(id).ID()}, r.Family(id)...)); len(open) > 0 {
		return r.branch(open[0].ID, me, maxChain), nil
	}
	return answers.Branch{}, model.Refuse(codes.NoOpenBranch, "%s has %w", r.ref(id), ErrNoBranch).About(model.Details{Element: id})
}

func (r *reading) branch(id model.ElementID, me log.Identity, maxChain int) answers.Branch {
	open, root := r.Outline(id), r.Root(id)
	b := answers.Branch{ElementRef: r.ref(id), Values: []answers.BranchValue{}, Disputed: []string{}, Comments: r.remarks(r.CommentsOn(r.Family(id)))}
	if open == nil { // the reader has failed
		return b
	}
	if len(open.Parted) > 0 {
		b.PartedAfter = new(r.decisionRefAt(open.Parted[0].Serial))
	}
	disputesPaths := open.Disputes(model.PathsKey)
	mine := func(s model.Serial) bool { return me.Owns(r.Install(s)) }
	for _, outlined := range open.Sides {
		side := answers.Side{Head: outlined.Head.ID, Mine: outlined.WrittenBy(mine)}
		listed := pageOf(outlined.Newest, Page{Limit: cmp.Or(maxChain, longestChain)})
		side.Chain, side.Omitted = make([]answers.Decision, 0, len(listed)), outlined.Length-len(listed)
		for _, member := range listed {
			event := r.Brief(member.Serial)
			d := r.decisionOf(member.Serial, event, r.StandingOn(root, member.Serial, true))
			if d.IsHead = member.Serial == outlined.Head.Serial; d.IsHead {
				side.Actor = event.Actor
			}
			if d.Upkeep && disputesPaths && open.IsResultOfASide(d.ID, model.PathsKey) {
				d.Standing = model.Disputed // elsewhere, a change of paths is never shown as disputed
			}
			side.Chain = append(side.Chain, d)
		}
		b.Heads = append(b.Heads, side.Head)
		b.Titles = append(b.Titles, side.Chain[0].Title)
		b.Sides = append(b.Sides, side)
	}
	for i, k := range open.Keys {
		value := r.branchValue(root, k, open.Contests[i], open.DecidedOn[i])
		b.Values = append(b.Values, value)
		if value.Disputed {
			b.Disputed = append(b.Disputed, value.Label())
		}
	}
	b.Compatible = len(b.Disputed) == 0
	return b
}

// branchValue describes one value of a branch. A decision's state is put into words, in place of what the log has:
// nothing at all, or a digest that names its replacement.
func (r *reading) branchValue(root model.ElementID, k model.ValueKey, c derive.Contest, decidedOn []int) answers.BranchValue {
	value := answers.BranchValue{Slot: r.slot(k), Contest: c, DecidedOn: decidedOn}
	id, isState := k.StateOf()
	if !isState {
		return value
	}
	value.StandsElsewhere = r.standsElsewhere(id, root)
	words := map[string]string{}
	if c.Before == "" && len(value.DecidedOn) == 0 {
		words[""] = r.standingWithoutState(id)
	}
	for _, side := range c.Sides.Setters() {
		if by := r.decisionRefs([]model.DecisionID{side.By}); model.StateStanding(side.Value) == model.Replaced && len(by) > 0 {
			words[side.Value] = "replaced by “" + by[0].Title + "”"
		}
	}
	shown := func(state string) string { return cmp.Or(words[state], shownState(state)) }
	value.Before, value.Current, value.Sides = shown(c.Before), shown(c.Current), c.Sides.Reworded(shown)
	return value
}

// standsElsewhere reports whether a decision has a say outside the family of a root: by a value that still holds there, or
// as a rule. Its SUPERSEDES links to that family do not count, since they are settled with it.
func (r *reading) standsElsewhere(id model.DecisionID, root model.ElementID) bool {
	d, ok := r.Decision(id)
	if !ok || !slices.ContainsFunc(d.Shapes, func(s derive.Shape) bool { return s.Authority && r.Root(s.Element) != root }) {
		return false
	}
	decision := &r.Event(d.Serial).Decision
	effects := decision.Effects(decision.Roles(nil), nil)
	setsValues := slices.ContainsFunc(effects, func(e model.Effect) bool { return e.Counts })
	return slices.ContainsFunc(effects, func(e model.Effect) bool {
		if r.Root(e.Element) == root || e.Key.NamesPredecessor() && r.Root(e.Key.To) == root {
			return false
		}
		return (e.Counts || e.Implied && !setsValues) && derive.Holds(r.Reader, id, e.Write) && r.OwnStandingOn(r.Root(e.Element), d.Serial, true).IsLive()
	})
}

// standingWithoutState says how a decision stands while it has no state value. A proposal has none until it is
// accepted or rejected, and an ordinary decision has none until something replaces it. For any other it returns "".
func (r *reading) standingWithoutState(id model.DecisionID) string {
	if past, ok := (graph.World{Reader: r.Reader}).Past(id); ok && past.IsProposal() {
		return string(model.Proposed)
	}
	if d, ok := r.Decision(id); ok && !d.IsNote() && !r.Event(d.Serial).Decision.Has(model.ReviewedMark) {
		return model.StateInForce
	}
	return ""
}

func shownState(state string) string { return cmp.Or(string(model.StateStanding(state)), state) }
