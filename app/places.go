package app

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"precedent/app/answers"
	"precedent/app/project"
	"precedent/graph"
	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
	"precedent/model/derive"
	"precedent/model/plan"
)

// places lists the places in the project that a query asks about.
func (q *ContextQuery) places(ctx context.Context) ([]model.Place, error) {
	named, err := project.Places(ctx, q.Dir, q.Paths)
	if err != nil || !q.Diff || q.Changed != nil {
		return append(named, q.Changed...), err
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

// Paths lists the elements that have paths in this repository, and are in force or disputed, by name. A retired pattern
// is among those while the user's checkout still has its files.
func (a *App) Paths(ctx context.Context) ([]answers.ElementPaths, error) {
	repo, err := a.repoForReading(ctx)
	if err != nil {
		return nil, err
	}
	return read(ctx, a, current, func(r *reading) (all []answers.ElementPaths, _ error) {
		disputed := sync.OnceValue(r.disputedRoots)
		r.pathsHere(ctx, a.WorkDir(), repo, func(id model.ElementID, paths string) {
			if r.notInForce(id) == "" || disputed()[id] {
				all = append(all, answers.ElementPaths{ElementRef: r.ref(id), Paths: slices.Collect(model.SplitPaths(paths))})
			}
		})
		slices.SortFunc(all, func(a, b answers.ElementPaths) int { return cmp.Compare(a.String(), b.String()) })
		return all, nil
	})
}

// PatternOrigin is where and when an element was given a pattern. Mine is set if that was in this store.
type PatternOrigin struct {
	model.Origin
	When time.Time
	Mine bool
}

// PatternOrigins has the origin of each pattern of some elements.
type PatternOrigins map[model.ElementID]map[string]PatternOrigin

// Dead describes one of those patterns for project.Tree.Follow.
func (all PatternOrigins) Dead(id model.ElementID, pattern string) project.DeadPattern {
	return project.DeadPattern{Pattern: pattern, AddedAt: all[id][pattern].Commit}
}

// PatternOrigins finds, for each pattern of some elements, the decision that added it.
func (a *App) PatternOrigins(ctx context.Context, ids []model.ElementID) (PatternOrigins, error) {
	me, err := a.store.Identity()
	if err != nil {
		return nil, err
	}
	return read(ctx, a, current, func(r *reading) (PatternOrigins, error) {
		all := PatternOrigins{}
		for _, id := range ids {
			if all[id] == nil {
				all[id] = r.patternOrigins(id, me)
			}
		}
		return all, nil
	})
}

func (r *reading) patternOrigins(id model.ElementID, me log.Identity) map[string]PatternOrigin {
	origins := map[string]PatternOrigin{}
	for pattern, added := range r.patternsAdded(id) {
		origins[pattern] = PatternOrigin{r.Brief(added.Serial).Decision.Origin(), time.Unix(added.Date, 0), me.Owns(r.Install(added.Serial))}
	}
	return origins
}

// patternsAdded maps each pattern that an element has ever had to the write that last added it.
func (r *reading) patternsAdded(id model.ElementID) map[string]derive.Written {
	added := map[string]derive.Written{}
	var newer model.Order
	for w := range derive.HistoryOf(r.Reader, model.Write{Element: id, Key: model.PathsKey}) {
		for pattern := range model.SplitPaths(w.Value) {
			if last, seen := added[pattern]; !seen || last.Order == newer {
				added[pattern] = w
			}
		}
		newer = w.Order
	}
	return added
}

// WithoutPaths lists the elements that govern no files, by kind and name, each with the newest of its decisions that are
// in force or proposed, oldest first. It leaves out an element that has no such decision.
func (a *App) WithoutPaths(ctx context.Context, newest int) ([]answers.History, error) {
	return read(ctx, a, current, func(r *reading) (all []answers.History, _ error) {
		var ids []model.ElementID
		for l := range r.List("") {
			if !l.Former && r.PathsOf(l.Element()) == "" {
				ids = append(ids, l.Element())
			}
		}
		live := func(r *reading, id *model.ElementID) answers.History {
			return answers.History{ElementRef: r.ref(*id), Decisions: r.newestLive(*id, newest)}
		}
		err := eachRun(r, ids, graph.Light, live, func(run []answers.History) error {
			all = append(all, slices.DeleteFunc(run, func(h answers.History) bool { return len(h.Decisions) == 0 })...)
			return nil
		})
		return all, err
	})
}

// newestLive lists up to limit of the decisions on a root's family whose standing is live, oldest first. Upkeep is left out.
func (r *reading) newestLive(root model.ElementID, limit int) (live []answers.Decision) {
	var touches []graph.Touch
	for _, member := range r.Family(root) {
		start := len(touches)
		for t := range r.Touches(member) {
			if r.StandingOn(root, t.Serial, t.Authority).IsLive() && !r.isUpkeep(t.Serial, r.EventOf(&t)) {
				if touches = append(touches, t); len(touches)-start == limit {
					break
				}
			}
		}
	}
	slices.SortFunc(touches, func(a, b graph.Touch) int { return a.Order.Compare(b.Order) })
	touches = slices.CompactFunc(touches, func(a, b graph.Touch) bool { return a.ID == b.ID })
	for _, t := range touches[max(len(touches)-limit, 0):] {
		live = append(live, r.decisionOf(t.Serial, r.EventOf(&t), r.StandingOn(root, t.Serial, t.Authority)))
	}
	return live
}

// RecordFiles returns the set of files that the imported records came from.
func (a *App) RecordFiles(ctx context.Context) (map[string]bool, error) {
	return read(ctx, a, current, func(r *reading) (map[string]bool, error) {
		files := map[string]bool{}
		for e := range r.Roots() {
			for w := range derive.HistoryOf(r, model.Write{Element: e.ID, Key: model.RevisionKey}) {
				files[answers.RecordFile(model.ParseRefs(r.Brief(w.Serial).Decision.OwnRefs()))] = true
			}
		}
		delete(files, "")
		return files, nil
	})
}

// EditPaths records upkeep: changes of paths that decide nothing. An edit that changes nothing writes nothing.
func (a *App) EditPaths(ctx context.Context, edits []PathsEdit, o WriteOptions) (answers.Receipt, error) {
	var typed []string
	var tree *project.Tree
	for _, edit := range edits {
		if typed = append(typed, edit.Add...); len(edit.Remove) > 0 && tree == nil && a.options.Project != "" {
			tree, _ = project.ReadTree(ctx, a.options.Project, "") // outside git there is none
		}
	}
	var changes []answers.Change // one for each item
	receipt, err := a.recordDerived(ctx, typed, o, func(w *writing) (items []plan.Item, err error) {
		changes = nil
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
			after, err := model.EditPaths(before, a.patternsFromTop(edit.Add, before), a.patternsFromTop(edit.Remove, before))
			if err != nil {
				return nil, cmp.Or(w.refuseRetired(e.ID, edit.Remove), err)
			} else if slices.Equal(before, after) {
				continue
			}
			change := plan.Change{Write: model.Write{Element: e.ID, Key: model.PathsKey, Value: strings.Join(after, ",")}, Before: strings.Join(before, ",")}
			item := plan.SetPaths(w.world, e.ID, change.Value)
			item.Refs = retiringRefs(tree, before, after)
			items, changes = append(items, item), append(changes, w.change(change))
		}
		return items, nil
	})
	for i := range receipt.Decisions {
		if d := &receipt.Decisions[i]; d.Changes == nil { // a receipt for several decisions has none of its own
			d.Changes = changes[i : i+1]
		}
	}
	return receipt, err
}

// patternsFromTop applies project.FromTop to lists of patterns. A pattern that the element has stays as it is, so that
// one which was recorded as an absolute path can be removed.
func (a *App) patternsFromTop(lists, has []string) []string {
	lists = slices.Clone(lists)
	for i, list := range lists {
		if fromTop := project.FromTop(a.options.Project, list); fromTop != list && !slices.ContainsFunc(has, model.SamePatternAs(list)) {
			lists[i] = fromTop
		}
	}
	return lists
}

// assignmentsFromTop takes assignments of the form key=value, and applies project.FromTop to those of paths.
func (a *App) assignmentsFromTop(assignments []string) []string {
	assignments = slices.Clone(assignments)
	for i, assignment := range assignments {
		if key, list, ok := strings.Cut(assignment, "="); ok && strings.TrimSpace(key) == model.PathsProp {
			assignments[i] = key + "=" + project.FromTop(a.options.Project, list)
		}
	}
	return assignments
}

// isUpkeep reports whether an event only keeps paths up to date. brief is the event, perhaps without its mutations.
func (r *reading) isUpkeep(serial model.Serial, brief *model.Event) bool {
	return strings.HasPrefix(brief.Decision.Summary, model.UpkeepSummary) && r.Event(serial).Decision.Has(model.UpkeepMark)
}

// reasonForPaths passes from upkeep to the last decision that gave an element paths. It reports true if there is none.
// If that decision was retracted, it gives the one for whose sake the paths stay.
func (r *reading) reasonForPaths(id model.ElementID, setBy model.Serial) (reason model.Serial, onlyUpkeep bool) {
	if !r.isUpkeep(setBy, r.Brief(setBy)) && !r.IsVoid(setBy) {
		return setBy, false
	}
	for w := range derive.HistoryOf(r.Reader, model.Write{Element: id, Key: model.PathsKey}) {
		if w.Value == "" {
			break
		} else if r.IsVoid(w.Serial) {
			needs, _ := r.ReliesOn(w)
			return needs, false
		} else if !r.isUpkeep(w.Serial, r.Brief(w.Serial)) {
			return w.Serial, false
		}
	}
	return setBy, true
}
