package app

import (
	"cmp"
	"context"
	"slices"
	"time"

	"precedent/app/answers"
	"precedent/graph"
	"precedent/model"
)

// History lists an element's decisions, oldest first. The page counts from the newest.
func (a *App) History(ctx context.Context, element string, at time.Time, page Page) (answers.History, error) {
	return a.HistoryInParts(ctx, element, at, page).Whole()
}

// HistoryInParts is History for one of any length.
func (a *App) HistoryInParts(ctx context.Context, element string, at time.Time, page Page) answers.Parts[answers.History] {
	return inParts(ctx, a, at, func(r *reading, each func(answers.History) error) error {
		family, err := r.family(element)
		if err != nil {
			return err
		}
		return r.history(family, page, each)
	})
}

func (r *reading) history(family []model.ElementID, page Page, each func(answers.History) error) error {
	limit := 0
	if page.Limit > 0 {
		limit = page.Offset + page.Limit
	}
	touches := pageOf(r.touches(family, limit), page)
	// Decisions with one clock knew nothing of each other. kgai lists them by id, and its scripts may rely on that.
	slices.Reverse(touches)
	slices.SortFunc(touches, func(a, b *graph.Touch) int {
		return cmp.Or(cmp.Compare(a.Order.Lamport(), b.Order.Lamport()), cmp.Compare(a.ID, b.ID))
	})
	root, total, members := r.ref(family[0]), r.countDecisions(family), r.rootAndBranched(family)
	shape := func(r *reading, touch **graph.Touch) answers.Decision {
		t := *touch
		d := r.decisionOf(t.Serial, r.EventOf(t), r.StandingOn(root.ID, t.Serial, t.Authority))
		d.IsHead = r.isHead(t.ID, members...)
		d.Supersedes = t.Supersedes
		d.Mention = !t.Authority && !t.Note
		return d
	}
	comments := r.remarks(r.CommentsOn(family))
	return eachRun(r, touches, graph.Light, shape, func(run []answers.Decision) error {
		return each(answers.History{ElementRef: root, Decisions: run, Total: total, Comments: comments})
	})
}

func (r *reading) countDecisions(family []model.ElementID) int {
	if len(family) == 1 {
		return r.Summary(family[0]).Decisions
	}
	return len(r.touches(family, 0))
}

// touches lists the newest decisions on a family: limit of them, or all for 0.
func (r *reading) touches(family []model.ElementID, limit int) (all []*graph.Touch) {
	for _, member := range family {
		start := len(all)
		for t := range r.Touches(member) {
			all = append(all, &t)
			if len(all)-start == limit {
				break
			}
		}
	}
	if len(family) == 1 {
		return all
	}
	slices.SortFunc(all, func(a, b *graph.Touch) int { return b.Order.Compare(a.Order) })
	once := all[:0]
	for _, t := range all {
		if last := len(once) - 1; last >= 0 && once[last].ID == t.ID {
			once[last].Authority = once[last].Authority || t.Authority
		} else {
			once = append(once, t)
		}
	}
	return pageOf(once, Page{Limit: limit})
}
