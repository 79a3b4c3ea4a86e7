package app

import (
	"context"

	"precedent/app/answers"
	"precedent/model"
)

// Overview is a few lines' worth of the whole store.
type Overview struct {
	// Branches has the first open branches, and BranchCount counts them all.
	Branches    []BranchOutline
	BranchCount int
	// InForce has the newest decisions that are in force, wholly or in part, but no upkeep. InForceCount counts them all.
	InForce      []answers.Decision
	InForceCount int
}

// BranchOutline is what can be said of an open branch without comparing its sides, which takes long.
type BranchOutline struct {
	Element answers.ElementRef
	Sides   int
	// Titles are those of its two newest heads.
	Titles []string
}

// Overview lists at most so many open branches, and so many decisions in force. It is as brief as ContextQuery.Brief.
func (a *App) Overview(ctx context.Context, maxBranches, maxDecisions int) (Overview, error) {
	const mostUpkeep = 200 // how many newer changes of paths it looks past
	return read(ctx, a, current, func(r *reading) (Overview, error) {
		r.brief = true
		found := r.NewestInForce(maxDecisions + mostUpkeep)
		o := Overview{BranchCount: r.Counts().Branches, InForceCount: found.Total}
		for _, m := range found.Decisions {
			if len(o.InForce) < maxDecisions && !r.isUpkeep(m.Serial, r.Brief(m.Serial)) {
				o.InForce = append(o.InForce, r.decisionWithElements(m))
			}
		}
		for id := range r.Branched() {
			if len(o.Branches) == maxBranches {
				break
			}
			o.Branches = append(o.Branches, r.outline(id))
		}
		return o, nil
	})
}

func (r *reading) outline(branched model.ElementID) BranchOutline {
	heads := r.Heads(branched)
	outline := BranchOutline{Element: r.ref(branched), Sides: len(heads)}
	for _, head := range pageOf(heads, Page{Limit: 2}) {
		outline.Titles = append(outline.Titles, r.decisionRefAt(head.Serial).Title)
	}
	return outline
}
