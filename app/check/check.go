// Package check looks at one change to the project's files, as a reviewer would: what governs those files,
// what was proposed with the change, and whether it touches a dispute or leaves a pattern with no file.
package check

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/paths"
	"precedent/app/project"
	"precedent/model"
	"precedent/model/codes"
)

// Request names a change.
type Request struct {
	// Rev is where the change starts, or a range such as a..b. If it is empty, that is the default git branch.
	Rev string
	// GitBranch is the one whose proposals belong to the change. If it is empty, that is the one checked out.
	GitBranch string
}

// Report is what a reviewer should know about a change.
type Report struct {
	Rev       string   `json:"rev"`
	GitBranch string   `json:"git_branch"`
	Files     []string `json:"files"`
	// Items are the elements that govern the files, the closest first.
	Items []Item `json:"items"`
	// Disputes are the branches on those elements that dispute a value.
	Disputes []answers.Branch `json:"disputes"`
	// Proposals are those that were made on the git branch and are still waiting, oldest first.
	Proposals []answers.DecisionPage `json:"proposals"`
	// LeftOut are proposals that may seem to belong to the change, and will not be accepted with it.
	LeftOut []answers.LeftOutProposal `json:"left_out"`
	// Stranded are the patterns whose last files the change moves or deletes.
	Stranded []paths.Dead `json:"stranded"`
}

// Item is an element, with the changed files that its paths match.
type Item struct {
	answers.ContextItem
	Files []string `json:"files"`
}

// IsEmpty reports whether there is nothing to tell a reviewer.
func (r *Report) IsEmpty() bool {
	return len(r.Items)+len(r.Proposals)+len(r.LeftOut)+len(r.Stranded) == 0
}

// Refusal is nil unless the change touches a disputed element.
func (r *Report) Refusal() error {
	if len(r.Disputes) == 0 {
		return nil
	}
	var names []string
	for i := range r.Disputes {
		names = append(names, r.Disputes[i].String())
	}
	first := r.Disputes[0].ElementRef
	return model.Refuse(codes.OpenBranch, "this change touches what is disputed: %.300s", strings.Join(names, ", ")).
		About(model.Details{Element: first.ID, ElementName: model.Name{Kind: first.Kind, Name: first.Name}})
}

// Run looks at a change. Unless the request names a range, that includes what is not yet committed.
func Run(ctx context.Context, a *app.App, q Request) (Report, error) {
	ctx = project.ReadingHeadOnce(ctx)
	head := project.ReadHead(ctx, a.WorkDir())
	r := Report{
		Rev: q.Rev, GitBranch: strings.TrimPrefix(cmp.Or(q.GitBranch, head.Branch), "refs/heads/"),
		Files: []string{}, Items: []Item{}, Disputes: []answers.Branch{}, Proposals: []answers.DecisionPage{}, Stranded: []paths.Dead{},
	}
	if r.Rev == "" {
		if r.Rev = head.DefaultBranch(ctx); r.Rev == "" && head.Commit != "" {
			return r, model.Refuse(codes.CannotListChanges, "git does not know which git branch the team merges into").
				Advise("name the revision where the change starts, such as origin/develop, or HEAD for what is not committed")
		}
	}
	changed, err := project.Changed(ctx, a.WorkDir(), r.Rev)
	if err != nil {
		return r, err
	}
	for _, place := range changed {
		r.Files = append(r.Files, place.Path)
	}
	slices.Sort(r.Files)
	r.Files = slices.Compact(r.Files)
	elements, err := a.Paths(ctx)
	if err == nil {
		err = r.findItems(ctx, a, changed, elements)
	}
	if err == nil {
		err = cmp.Or(r.findDisputes(ctx, a), r.findProposals(ctx, a), r.findStranded(ctx, a, elements))
	}
	return r, err
}

// findItems sets no limit, since a dispute on the last element counts as much as one on the first.
func (r *Report) findItems(ctx context.Context, a *app.App, changed []model.Place, elements []answers.ElementPaths) error {
	found, err := a.Context(ctx, app.ContextQuery{Dir: a.WorkDir(), Diff: true, Changed: changed, Max: math.MaxInt32})
	if err != nil {
		return err
	}
	patterns := map[model.ElementID][]string{} // with those of every side of a branch, unlike an item's properties
	for _, e := range elements {
		patterns[e.ID] = e.Paths
	}
	for _, item := range found.Items {
		files := []string{}
		for _, pattern := range slices.Concat(patterns[item.ID], item.MovedTo, item.RetiredPaths, slices.Collect(model.SplitPaths(item.Props[model.PathsProp]))) {
			files = append(files, r.matching(pattern)...)
		}
		if item.MovedOut != "" {
			files = append(files, item.MovedOut)
		}
		slices.Sort(files)
		r.Items = append(r.Items, Item{item, slices.Compact(files)})
	}
	return nil
}

func (r *Report) matching(pattern string) []string {
	return slices.Collect((&project.Tree{Files: r.Files}).Matching(pattern))
}

func (r *Report) findDisputes(ctx context.Context, a *app.App) error {
	for i := range r.Items {
		for _, e := range r.Items[i].Branches {
			if slices.ContainsFunc(r.Disputes, func(b answers.Branch) bool { return b.ID == e.ID }) { // a successor's is also that of what it supersedes
				continue
			}
			branch, err := a.Branch(ctx, string(e.ID))
			if model.CodeOf(err) == codes.NoOpenBranch { // someone resolved it just now
				continue
			} else if err != nil {
				return err
			}
			if !branch.Compatible {
				r.Disputes = append(r.Disputes, branch)
			}
		}
	}
	return nil
}

func (r *Report) findProposals(ctx context.Context, a *app.App) error {
	waiting, err := a.ProposalsFrom(ctx, r.GitBranch)
	r.LeftOut = append([]answers.LeftOutProposal{}, waiting.LeftOut...)
	r.Proposals = append(r.Proposals, waiting.Own...)
	return err
}

func (r *Report) findStranded(ctx context.Context, a *app.App, elements []answers.ElementPaths) error {
	isTouched := func(pattern string) bool { return len(r.matching(pattern)) > 0 }
	if !slices.ContainsFunc(elements, func(e answers.ElementPaths) bool { return slices.ContainsFunc(e.Paths, isTouched) }) {
		return nil
	}
	end := ""
	if _, after, isRange := strings.Cut(r.Rev, ".."); isRange {
		end = cmp.Or(strings.TrimPrefix(after, "."), "HEAD")
	}
	tree, err := project.ReadTree(ctx, a.WorkDir(), end)
	if err != nil {
		return err
	}
	r.Stranded, err = paths.FindDead(ctx, a, tree, elements, isTouched)
	return err
}
