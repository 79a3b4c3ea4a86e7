// Package paths compares the elements' paths with the files of the project. It finds the patterns that
// match nothing, follows the files that moved, measures coverage, and suggests patterns.
package paths

import (
	"context"
	"slices"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/project"
	"precedent/model"
	"precedent/model/codes"
)

// Dead is a pattern that matches no file.
type Dead struct {
	answers.ElementRef
	Pattern string `json:"pattern"`
	// MovedTo has the patterns that cover its files where they are now. If it is empty, Nearest may have the pattern that was meant.
	MovedTo []string `json:"moved_to"`
	Nearest string   `json:"nearest,omitempty"`
	// Unmerged is set if the pattern still matches files on the default git branch, where the team needs it.
	Unmerged bool `json:"unmerged,omitempty"`
	// AwaitsBranch is set only for an awaited pattern. It names the git branch on which the pattern was added.
	AwaitsBranch string `json:"awaits_branch,omitempty"`
}

// Report is the answer to Check.
type Report struct {
	// Patterns counts all that were checked.
	Patterns int    `json:"patterns"`
	Dead     []Dead `json:"dead"`
	// Awaited match no file here, but do on another git branch: the one that they were added on, or the default one.
	Awaited []Dead `json:"awaited"`

	// shallow is set if a pattern is dead and git lacks the history that would show its move.
	shallow bool
}

// Refusal is nil if no pattern is dead.
func (r Report) Refusal() error {
	if len(r.Dead) == 0 {
		return nil
	}
	refusal := model.Refuse(codes.DeadPatterns, "patterns that match no file: %d of %d", len(r.Dead), r.Patterns)
	if r.shallow {
		return refusal.Advise("git cannot see where files moved, because " + project.FetchHistory)
	}
	return refusal
}

// Check lists the dead patterns of the elements that are in force.
func Check(ctx context.Context, a *app.App) (Report, error) {
	ctx = project.ReadingHeadOnce(ctx)
	tree, elements, err := load(ctx, a)
	if err != nil {
		return Report{}, err
	}
	var report Report
	for _, e := range elements {
		report.Patterns += len(e.Paths)
	}
	report.Dead, report.Awaited, err = findUnmatched(ctx, a, tree, elements, func(string) bool { return true })
	report.shallow = len(report.Dead) > 0 && project.IsShallow(ctx, a.WorkDir())
	return report, err
}

func load(ctx context.Context, a *app.App) (*project.Tree, []answers.ElementPaths, error) {
	tree, err := project.ReadTree(ctx, a.WorkDir(), "")
	if err != nil {
		return nil, nil, err
	}
	elements, err := a.Paths(ctx)
	return tree, elements, err
}

// maxNearest bounds the dead patterns for which a near match is looked for, since each search reads every file's name.
const maxNearest = 50

// FindDead lists the wanted patterns of some elements that match no file of the tree. It leaves out a pattern whose
// files moved on this git branch if the element already covers them: that one is needed until the merge.
// It also leaves out those that were added on another git branch, and are awaited.
func FindDead(ctx context.Context, a *app.App, tree *project.Tree, elements []answers.ElementPaths, wanted func(pattern string) bool) ([]Dead, error) {
	dead, awaited, err := findUnmatched(ctx, a, tree, elements, wanted)
	return append(dead, slices.DeleteFunc(awaited, func(d Dead) bool { return d.AwaitsBranch != "" })...), err
}

func findUnmatched(ctx context.Context, a *app.App, tree *project.Tree, elements []answers.ElementPaths, wanted func(pattern string) bool) (dead, awaited []Dead, err error) {
	dead, awaited = []Dead{}, []Dead{}
	var found []Dead
	var ids []model.ElementID
	owners := map[model.ElementID][]string{}
	for _, e := range elements {
		for _, pattern := range e.Paths {
			if wanted(pattern) && tree.IsDead(pattern) {
				found, owners[e.ID] = append(found, Dead{ElementRef: e.ElementRef, Pattern: pattern, MovedTo: []string{}}), e.Paths
				ids = append(ids, e.ID)
			}
		}
	}
	if len(found) == 0 {
		return dead, awaited, nil
	}
	moves, err := tree.Moves(ctx)
	if err != nil {
		return nil, nil, err
	}
	shared, err := project.ReadDefaultTree(ctx, a.WorkDir())
	if err != nil {
		return nil, nil, err
	}
	origins, err := a.PatternOrigins(ctx, ids)
	if err != nil {
		return nil, nil, err
	}
	patterns := make([]project.DeadPattern, len(found))
	for i, d := range found {
		patterns[i] = origins.Dead(d.ID, d.Pattern)
	}
	movedTo := tree.Follow(ctx, patterns, moves)
	for i := range found {
		d := &found[i]
		d.Unmerged = shared != nil && !shared.IsDead(d.Pattern)
		if d.MovedTo = append(d.MovedTo, movedTo[patterns[i]]...); len(d.MovedTo) == 0 && i < maxNearest && !d.Unmerged {
			d.Nearest = tree.Nearest(d.Pattern)
		}
	}
	if err := markAwaited(ctx, a, tree, found, origins); err != nil {
		return nil, nil, err
	}
	for _, d := range found {
		isMissing := func(pattern string) bool { return !slices.Contains(owners[d.ID], pattern) }
		if d.AwaitsBranch != "" || d.Unmerged && len(d.MovedTo) == 0 {
			awaited = append(awaited, d)
		} else if !d.Unmerged || slices.ContainsFunc(d.MovedTo, isMissing) {
			dead = append(dead, d)
		}
	}
	return dead, awaited, ctx.Err()
}

// Fixed is the answer to Fix.
type Fixed struct {
	answers.Receipt
	// Moved are the patterns whose files were followed, and Dead those that need a person. Awaited is as in Report.
	Moved   []Dead `json:"moved"`
	Dead    []Dead `json:"dead"`
	Awaited []Dead `json:"awaited"`
}

// Fix replaces each dead pattern whose files moved by patterns for where they are now. The log is shared by
// all git branches, so a pattern that the default one still needs is kept beside the new ones.
func Fix(ctx context.Context, a *app.App, o app.WriteOptions) (Fixed, error) {
	report, err := Check(ctx, a)
	if err != nil {
		return Fixed{}, err
	}
	fixed := Fixed{Moved: []Dead{}, Dead: []Dead{}, Awaited: report.Awaited}
	var edits []app.PathsEdit
	for _, d := range report.Dead {
		if len(d.MovedTo) == 0 {
			fixed.Dead = append(fixed.Dead, d)
			continue
		}
		fixed.Moved = append(fixed.Moved, d)
		if len(edits) == 0 || edits[len(edits)-1].Element != string(d.ID) {
			edits = append(edits, app.PathsEdit{Element: string(d.ID)})
		}
		edit := &edits[len(edits)-1]
		if edit.Add = append(edit.Add, d.MovedTo...); !d.Unmerged {
			edit.Remove = append(edit.Remove, d.Pattern)
		}
	}
	fixed.Receipt, err = a.EditPaths(ctx, edits, o)
	return fixed, err
}
