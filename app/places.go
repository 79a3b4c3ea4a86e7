package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"precedent/app/answers"
	"precedent/app/project"
	"precedent/model"
	"precedent/model/codes"
	"precedent/model/derive"
	"precedent/model/plan"
)

// places lists the places in the project that a query asks about.
func (q *ContextQuery) places(ctx context.Context) ([]model.Place, error) {
	named, err := project.Places(q.Dir, q.Paths)
	if err != nil || !q.Diff {
		return named, err
	}
	changed, err := project.Changed(ctx, q.Dir, q.Rev)
	return append(named, changed...), err
}

// movesFile keeps what git has said about moved files. It may be deleted at any time.
const movesFile = "moves.json"

// movesFor reads the recent moves of files, unless the question is about no place.
func (a *App) movesFor(ctx context.Context, dir string, places []model.Place) project.Moves {
	if len(places) == 0 {
		return nil
	}
	return a.RecentMoves(ctx, dir)
}

// Paths lists the elements in force that have paths in this repository, by name.
func (a *App) Paths(ctx context.Context) ([]answers.ElementPaths, error) {
	repo, err := a.repoForReading(ctx)
	if err != nil {
		return nil, err
	}
	return read(ctx, a, current, func(r *reading) (all []answers.ElementPaths, _ error) {
		r.Paths(func(id model.ElementID, paths string) {
			if r.hasPathsIn(repo, id) && r.notInForce(id) == "" {
				all = append(all, answers.ElementPaths{ElementRef: r.ref(id), Paths: slices.Collect(model.SplitPaths(paths))})
			}
		})
		slices.SortFunc(all, func(a, b answers.ElementPaths) int { return cmp.Compare(a.String(), b.String()) })
		return all, nil
	})
}

// EditPaths records upkeep: changes of paths that decide nothing. An edit that changes nothing writes nothing.
func (a *App) EditPaths(ctx context.Context, edits []PathsEdit, o WriteOptions) (answers.Receipt, error) {
	var typed []string
	for _, edit := range edits {
		typed = append(typed, edit.Add...)
	}
	return a.recordDerived(ctx, typed, o, func(w *writing) (items []plan.Item, err error) {
		for _, edit := range edits {
			family, err := w.family(edit.Element)
			if err != nil {
				return nil, err
			}
			e := w.ref(family[0])
			if !w.hasPathsIn(w.writer.Origin.Repo, e.ID) {
				return nil, model.Refuse(codes.BadInput, "the paths of %s are in the repository %.100q", e, w.PathsRepo(e.ID)).Advise("change them in that repository")
			}
			before := slices.Collect(model.SplitPaths(w.PathsOf(e.ID)))
			after, err := model.EditPaths(before, edit.Add, edit.Remove)
			if err != nil {
				return nil, err
			} else if slices.Equal(before, after) {
				continue
			}
			set := model.DraftMutation{Op: model.SetProp, Element: string(e.ID), Key: model.PathsProp, Value: model.Scalar(strings.Join(after, ","))}
			draft := model.Draft{Title: "Update the paths of " + e.String(), Mutations: []model.DraftMutation{set}}
			items = append(items, plan.Item{Draft: draft, Upkeep: true, Propose: w.review != ""})
		}
		return items, nil
	})
}

// isUpkeep reports whether an event only keeps paths up to date. brief is the event, perhaps without its mutations.
func (r *reading) isUpkeep(serial model.Serial, brief *model.Event) bool {
	return strings.HasPrefix(brief.Decision.Summary, model.UpkeepSummary) && r.Event(serial).Decision.Has(model.UpkeepMark)
}

// reasonForPaths passes from upkeep to the last decision that gave an element paths. It reports true if there is none.
func (r *reading) reasonForPaths(id model.ElementID, setBy model.Serial) (reason model.Serial, onlyUpkeep bool) {
	if !r.isUpkeep(setBy, r.Brief(setBy)) {
		return setBy, false
	}
	for w := range derive.HistoryOf(r.Reader, model.Write{Element: id, Key: model.PathsKey}) {
		if w.Value == "" {
			break
		} else if !r.isUpkeep(w.Serial, r.Brief(w.Serial)) {
			return w.Serial, false
		}
	}
	return setBy, true
}

// deadPatternWarnings names the patterns that one decision adds and that match no file. Outside git there are none.
func (a *App) deadPatternWarnings(ctx context.Context, recorded *answers.Recorded) (warnings []string) {
	const most = 10
	readTree := sync.OnceValues(func() (*project.Tree, error) { return project.ReadTree(ctx, a.options.Project, "") })
	for _, c := range recorded.Changes {
		if c.ValueKey != model.PathsKey || a.options.Project == "" {
			continue
		}
		before := slices.Collect(model.SplitPaths(c.Before))
		for pattern := range model.SplitPaths(c.After) {
			if tree, err := readTree(); err == nil && len(warnings) < most && !slices.Contains(before, pattern) && tree.IsDead(pattern) {
				warning := fmt.Sprintf("the pattern %.200q matches no file", pattern)
				if nearest := tree.Nearest(pattern); nearest != "" {
					warning += fmt.Sprintf(": did you mean %q?", nearest)
				}
				warnings = append(warnings, warning)
			}
		}
	}
	return warnings
}
