package app

import (
	"context"

	"precedent/app/project"
	"precedent/model"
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
