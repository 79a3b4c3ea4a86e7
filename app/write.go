package app

import (
	"context"
	"fmt"

	"precedent/graph"
	"precedent/log"
	"precedent/model"
)

// No write starts a sync. The front end does, in the way that suits it.

// Ingest records a batch: all of it, durably, or none.
func (a *App) Ingest(ctx context.Context, drafts []model.Draft, o WriteOptions) (Receipt, error) {
	return a.write(ctx, o, func(*writing) ([]model.Draft, error) { return drafts, nil })
}

// setValue is the mutation that gives a value of exactly this element.
func setValue(element model.ElementID, k model.ValueKey, value string) model.DraftMutation {
	link := model.DraftMutation{Op: model.AddLink, From: string(element), Link: k.Key, To: string(k.To)}
	switch {
	case !k.IsLink():
		return model.DraftMutation{Op: model.SetProp, Element: string(element), Key: k.Key, Value: model.Scalar(value)}
	case value == "":
		link.Op = model.RetireLink
	}
	return link
}

// writing is the graph while a write is being worked out on it.
type writing struct {
	*reading
	me log.Identity
}

// write is the one way in: front end, app, model builds the events, log appends them, graph catches up.
func (a *App) write(ctx context.Context, o WriteOptions, drafts func(*writing) ([]model.Draft, error)) (receipt Receipt, err error) {
	actor, err := a.Actor(ctx)
	if err != nil {
		return receipt, err
	}
	plan := func(r *graph.Reader) ([]byte, error) {
		if _, err := a.store.Writer(); err != nil {
			return nil, err
		}
		me, err := a.store.Identity()
		if err != nil {
			return nil, err
		}
		w := &writing{newReading(r), me}
		batch, err := drafts(w)
		if err != nil {
			return nil, err
		}
		writer := model.Writer{Install: me.Install, Owns: me.Owns, Actor: actor, Now: a.options.Now(), Last: r.Shard(me.Install).Last, Clock: r.Clock()}
		planned, err := model.PlanBatch(graph.World{Reader: r}, writer, batch, o.Policy)
		if err != nil {
			return nil, err
		}
		receipt = w.receipt(planned)
		return planned.Lines, nil
	}
	if o.DryRun {
		err = a.graph.Read(ctx, func(r *graph.Reader) error {
			_, err := plan(r)
			return err
		})
	} else {
		err = a.graph.Append(ctx, plan)
	}
	if err != nil {
		return Receipt{}, err
	}
	receipt.DryRun = o.DryRun
	return receipt, nil
}

func (w *writing) receipt(plan *model.Plan) Receipt {
	receipt := Receipt{
		Decisions: make([]Recorded, len(plan.Items)), Elements: make(map[string]model.ElementID, len(plan.Names)),
		NewElements: []NewElement{}, OpenBranches: []ElementRef{}, Warnings: orEmpty(plan.Warnings),
	}
	ref := func(id model.ElementID) ElementRef {
		if name, ok := plan.Names[id]; ok {
			return ElementRef{id, name.Name, name.Kind}
		}
		return w.ref(id)
	}
	for i, item := range plan.Items {
		d := &item.Event.Decision
		receipt.Decisions[i] = Recorded{
			ID: d.ID, Title: d.Title, EventHash: item.Event.Hash, Lamport: item.Event.Lamport,
			Shapes: orEmpty(d.Shapes), Supersedes: orEmpty(d.Supersedes), Retry: item.Retry, Note: d.ProvenanceOnly,
		}
	}
	if len(plan.Items) == 1 {
		only := &receipt.Decisions[0]
		only.Follows = w.decisionRefs(only.Supersedes)
		for _, c := range plan.Changes {
			change := w.change(c)
			change.Element = ref(change.Element.ID)
			if change.Target != nil {
				change.Target = new(ref(change.Target.ID))
			}
			only.Changes = append(only.Changes, change)
		}
	}
	for id, name := range plan.Names {
		if other, taken := receipt.Elements[name.Name]; !taken || id < other {
			receipt.Elements[name.Name] = id
		}
	}
	for _, id := range plan.Open {
		receipt.OpenBranches = append(receipt.OpenBranches, ref(id))
		receipt.Warnings = append(receipt.Warnings, fmt.Sprintf("the branch on %s is still open: only a resolution settles it", ref(id)))
	}
	if len(plan.Created) > 0 {
		names := make([]model.Name, len(plan.Created))
		for i, id := range plan.Created {
			names[i] = plan.Names[id]
		}
		for i, similar := range w.nearDuplicates(names) {
			receipt.NewElements = append(receipt.NewElements, NewElement{ref(plan.Created[i]), orEmpty(similar)})
		}
	}
	return receipt
}
