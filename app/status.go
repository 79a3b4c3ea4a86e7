package app

import (
	"context"

	"precedent/graph"
)

// Status is the store at a glance. It does not use the network.
func (a *App) Status(ctx context.Context) (Status, error) {
	me, err := a.store.Identity()
	if err != nil {
		return Status{}, err
	}
	actor, err := a.Actor(ctx)
	if err != nil {
		return Status{}, err
	}
	counts, err := read(ctx, a, current, func(r *reading) (graph.Counts, error) { return r.Counts(), nil })
	if err != nil {
		return Status{}, err
	}
	state, err := a.SyncState()
	return Status{a.Dir(), me.Install, actor, counts.Events, counts.Elements, counts.Decisions, counts.Branches, state}, err
}
