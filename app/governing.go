package app

import (
	"cmp"
	"context"
	"slices"

	"precedent/app/answers"
	"precedent/app/project"
	"precedent/model"
	"precedent/model/derive"
)

// Governors lists the elements that have paths in this repository, in a fixed order. It reads no names,
// so it is quicker than Paths.
func (a *App) Governors(ctx context.Context) ([]answers.Governor, error) {
	repo, err := a.repoForReading(ctx)
	if err != nil {
		return nil, err
	}
	return read(ctx, a, current, func(r *reading) (all []answers.Governor, _ error) {
		disputed := r.disputedRoots()
		r.pathsHere(ctx, a.WorkDir(), repo, func(id model.ElementID, paths string) {
			all = append(all, answers.Governor{ID: id, Paths: paths, Closed: r.notInForce(id) != "" && !disputed[id], Disputed: disputed[id]})
		})
		return all, nil
	})
}

// disputedRoots is the set of roots of which an open branch disputes a value, or whether they are superseded.
func (r *reading) disputedRoots() map[model.ElementID]bool {
	disputed := map[model.ElementID]bool{}
	for id := range r.Branched() {
		branch := r.Outline(id)
		if branch == nil || !slices.ContainsFunc(branch.Contests, func(c derive.Contest) bool { return c.Disputed }) {
			continue
		}
		disputed[r.Root(id)] = true
		if !branch.Disputes(model.StatusKey) && !slices.ContainsFunc(branch.Keys, model.ValueKey.NamesPredecessor) {
			continue // which saves reading all its values
		}
		for k := range r.Current(id) {
			if k.NamesPredecessor() && len(r.DisputedSuccessors(r.Root(k.To))) > 0 {
				disputed[r.Root(k.To)] = true
			}
		}
	}
	return disputed
}

// RecentMoves lists the files that recent commits moved, in the checkout around dir.
func (a *App) RecentMoves(ctx context.Context, dir string) project.Moves {
	return project.RecentMoves(ctx, dir, a.store.Path(movesFile))
}

// briefedElements is how many elements StandingsOn describes.
const briefedElements = 5

// StandingsOn lists up to limit decisions on some elements and on their successors. The most important element comes
// first, and no more than limit elements are looked at.
func (a *App) StandingsOn(ctx context.Context, elements []model.ElementID, limit int) (answers.Standings, error) {
	return read(ctx, a, current, func(r *reading) (answers.Standings, error) {
		var roots []model.ElementID
		for _, id := range pageOf(elements, Page{Limit: limit}) {
			_, successors := r.StatusAndSuccessors(r.Root(id))
			roots = appendNew(roots, r.Root(id))
			roots = appendNew(roots, pageOf(successors, Page{Limit: maxSuccessors})...)
		}
		found := r.listByStanding(roots, limit, model.Disputed, model.InForce, model.PartlyReplaced, model.Proposed, model.Note)
		found.More = found.More || len(elements) > limit
		for _, id := range pageOf(roots, Page{Limit: briefedElements}) {
			found.Elements = append(found.Elements, r.elementBrief(id))
		}
		return found, nil
	})
}

// TeamStandings lists up to limit decisions of the whole team: first disputed ones, which take at most half of
// that, and then the newest that are in force.
func (a *App) TeamStandings(ctx context.Context, limit int) (answers.Standings, error) {
	return read(ctx, a, current, func(r *reading) (answers.Standings, error) {
		var branched []model.ElementID
		for id := range r.Branched() {
			if branched = appendNew(branched, r.Root(id)); len(branched) == limit {
				break
			}
		}
		found := r.listByStanding(branched, limit/2, model.Disputed)
		inForce := r.Timeline(model.WithStanding(model.InForce, model.PartlyReplaced), 0, limit-len(found.Decisions))
		for _, m := range inForce.Decisions {
			if d := r.decisionWithElements(m); !d.Upkeep {
				found.Decisions = append(found.Decisions, d)
			}
		}
		found.More = found.More || inForce.Total > len(inForce.Decisions) || r.Counts().Branches > len(branched)
		return found, nil
	})
}

func appendNew(list []model.ElementID, ids ...model.ElementID) []model.ElementID {
	for _, id := range ids {
		if !slices.Contains(list, id) {
			list = append(list, id)
		}
	}
	return list
}

// listByStanding lists the decisions that have some standings on some elements: by standing, then by element, and then
// the newest first. model.Note stands for all dead ends. It reads only the decisions that it lists.
func (r *reading) listByStanding(roots []model.ElementID, limit int, standings ...model.Standing) (found answers.Standings) {
	listed := map[model.Serial]bool{}
	for _, standing := range standings {
		for _, root := range roots {
			start := len(found.Decisions)
			for _, serial := range r.newestWithStanding(root, standing) {
				if found.More = len(found.Decisions) == limit; found.More {
					break
				} else if listed[serial] {
					continue
				}
				listed[serial] = true
				d := r.decisionOf(serial, r.Brief(serial), r.StandingOn(root, serial, standing != model.Note))
				if d.Elements = []answers.ElementRef{r.ref(root)}; !d.Upkeep {
					found.Decisions = append(found.Decisions, d)
				}
			}
			slices.SortFunc(found.Decisions[start:], func(a, b answers.Decision) int {
				return cmp.Or(cmp.Compare(b.Lamport, a.Lamport), cmp.Compare(a.ID, b.ID))
			})
			if found.More {
				return found
			}
		}
	}
	return found
}

// newestWithStanding lists an element's decisions of one standing, or its dead ends for model.Note. Those that
// this store indexed last come first, which takes no reading of the log.
func (r *reading) newestWithStanding(root model.ElementID, standing model.Standing) (serials []model.Serial) {
	if standing == model.Note {
		for _, node := range r.deadEnds(r.Family(root)) {
			serials = append(serials, node.Serial)
		}
		return serials
	}
	serials = r.WithStanding(root, func(s model.Standing) bool { return s == standing })
	slices.Reverse(serials)
	return serials
}

func (r *reading) elementBrief(root model.ElementID) answers.ElementBrief {
	family := r.Family(root)
	comments := r.CommentsOn(family)
	return answers.ElementBrief{
		ElementRef: r.ref(root), Paths: r.PathsOf(root), Branched: len(r.branchedMembers(family)) > 0, NotInForce: r.notInForce(root),
		DisputedSuccessors: r.disputedSuccessors(root), Comments: r.remarks(comments[max(len(comments)-listedComments, 0):]),
	}
}
