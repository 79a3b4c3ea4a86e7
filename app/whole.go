package app

import (
	"cmp"
	"context"
	"io"
	"iter"
	"slices"

	"precedent/app/answers"
	"precedent/graph"
	"precedent/internal/spool"
	"precedent/model"
)

// Digests tell whether two replicas hold the same graph.
type Digests = graph.Digests

// Rebuild makes the projection again from the log, and returns how many events that holds.
func (a *App) Rebuild(ctx context.Context) (int, error) {
	if err := a.graph.Rebuild(ctx); err != nil {
		return 0, err
	}
	return read(ctx, a, current, func(r *reading) (int, error) { return r.Counts().Events, nil })
}

// Digests reads the whole graph, which takes about a second at a million decisions.
func (a *App) Digests(ctx context.Context) (Digests, error) {
	return read(ctx, a, current, func(r *reading) (Digests, error) { return r.WriteCanonical(io.Discard) })
}

// Counts is the size of the graph.
type Counts = graph.Counts

// Whole is the whole graph at one moment, whatever is recorded meanwhile. It is for exports.
type Whole struct{ r *reading }

// ReadWhole runs fn on the whole graph. Like a database transaction, fn may be run a second time,
// and must then start from the beginning. A rebuild waits for it, so it must not wait for a person
// or a pipe: see Spool.
func (a *App) ReadWhole(ctx context.Context, fn func(Whole) error) error {
	return a.graph.Read(ctx, func(r *graph.Reader) error { return fn(Whole{newReading(r)}) })
}

// Spool runs produce as ReadWhole does. It then leaves the store and gives w all that produce wrote,
// or nothing if it failed.
func (a *App) Spool(ctx context.Context, w io.Writer, produce func(Whole, io.Writer) error) error {
	var held spool.Buffer
	defer held.Close()
	err := a.ReadWhole(ctx, func(g Whole) error {
		held.Close()
		return produce(g, &held)
	})
	if err == nil {
		_, err = held.WriteTo(w)
	}
	return err
}

// WriteCanonical writes the canonical export: one JSON object, with its "ok" and its digests.
func (g Whole) WriteCanonical(w io.Writer) (Counts, error) {
	_, err := g.r.WriteCanonical(w)
	return g.r.Counts(), cmp.Or(err, g.r.Err())
}

// EachDecision visits every decision in the order of the replay.
func (g Whole) EachDecision(visit func(*answers.ExportedDecision) error) error {
	return g.r.eachDecision(visit)
}

// EachDecisionByDate visits every decision, the oldest first. Each comes with its effect.
func (g Whole) EachDecisionByDate(visit func(*answers.ExportedDecision) error) error {
	all := g.r.Timeline(model.Query{}, 0, 0).Decisions
	slices.Reverse(all)
	return eachRun(g.r, all, graph.Light, func(r *reading, m *graph.Match) answers.ExportedDecision {
		d := r.decisionWithElements(*m)
		return answers.ExportedDecision{Decision: d, Effect: new(r.effectOf(&d))}
	}, oneByOne(visit))
}

// EachElement visits every element, by kind and name, with its history, oldest first.
func (g Whole) EachElement(visit func(e *answers.Element, history iter.Seq[*answers.Decision]) error) error {
	return g.r.eachElement(visit)
}

// Effect is what a decision changed, or what accepting a proposal would change.
func (g Whole) Effect(d *answers.Decision) answers.Effect { return g.r.effectOf(d) }

// Snapshot gives every element with its properties and links, in parts.
func (g Whole) Snapshot(each func(answers.Snapshot) error) error { return g.r.snapshot(current, each) }

// Walk is App.Walk.
func (g Whole) Walk(q WalkQuery) (answers.Walk, error) {
	walk, err := g.r.walk(q)
	return walk, cmp.Or(g.r.Err(), err)
}

func (r *reading) eachDecision(visit func(*answers.ExportedDecision) error) error {
	serials, standing := r.DecisionsInOrder()
	return eachRun(r, serials, graph.Light, func(r *reading, s *model.Serial) answers.ExportedDecision {
		return r.exported(graph.Match{Serial: *s, Standing: standing(*s)})
	}, oneByOne(visit))
}

// exported works out an effect only for the few decisions that need one, since that takes further reads.
func (r *reading) exported(m graph.Match) answers.ExportedDecision {
	d := answers.ExportedDecision{Decision: r.decisionWithElements(m)}
	if d.HasHiddenEffect() {
		d.Effect = new(r.effectOf(&d.Decision))
	}
	return d
}

// effectOf is the effect of a listed decision, without what has happened to its values since.
func (r *reading) effectOf(listed *answers.Decision) answers.Effect {
	d, ok := r.Find(listed.ID)
	if !ok { // the reader has failed
		return answers.Effect{}
	}
	return r.effect(listed, r.Event(d.Serial), func(w model.Write) answers.Change { return r.changeBy(&d, w) })
}

func (r *reading) eachElement(visit func(*answers.Element, iter.Seq[*answers.Decision]) error) error {
	var ids []model.ElementID
	for l := range r.List("") {
		if !l.Former {
			ids = append(ids, l.Element())
		}
	}
	return eachRun(r, ids, graph.Light, func(r *reading, id *model.ElementID) answers.Element { return r.element(r.Family(*id), 0) }, oneByOne(func(e *answers.Element) error {
		defer r.Forget()
		return visit(e, func(yield func(*answers.Decision) bool) {
			// The reader keeps its failure for the end of the run.
			_ = r.history(r.Family(e.ID), Page{}, func(h answers.History) error {
				for i := range h.Decisions {
					if h.Decisions[i].Standing != model.Retracted && !yield(&h.Decisions[i]) {
						return io.EOF
					}
				}
				return nil
			})
		})
	}))
}

func oneByOne[T any](visit func(*T) error) func([]T) error {
	return func(run []T) error {
		for i := range run {
			if err := visit(&run[i]); err != nil {
				return err
			}
		}
		return nil
	}
}
