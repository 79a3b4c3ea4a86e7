package app

import (
	"context"
	"io"
	"iter"

	"precedent/graph"
	"precedent/model"
)

// Digests tell whether two replicas hold the same graph.
type Digests = graph.Digests

// Rebuild makes the projection again from the log, and returns how many events that holds.
func (a *App) Rebuild() (int, error) {
	if err := a.graph.Rebuild(context.TODO()); err != nil {
		return 0, err
	}
	return read(a, current, func(r *reading) (int, error) { return r.Counts().Events, nil })
}

// Digests reads the whole graph, which takes about a second at a million decisions.
func (a *App) Digests() (Digests, error) {
	return read(a, current, func(r *reading) (Digests, error) { return r.WriteCanonical(io.Discard) })
}

// Counts is the size of the graph.
type Counts = graph.Counts

// ExportCanonical writes the canonical export: one JSON object, with its "ok" and its digests.
// What Parts says of its caller holds here too.
func (a *App) ExportCanonical(w io.Writer) (exported Counts, err error) {
	err = a.graph.ReadOnce(context.TODO(), func(r *graph.Reader) error {
		exported = r.Counts()
		_, err := r.WriteCanonical(w)
		return err
	})
	return exported, err
}

// EachDecision visits every decision in the order of the replay. What Parts says of its caller holds here too.
func (a *App) EachDecision(visit func(*Decision) error) error {
	return a.graph.ReadOnce(context.TODO(), func(r *graph.Reader) error { return newReading(r).eachDecision(visit) })
}

// Everything is EachDecision after a visit to every element, by kind and name, with its history,
// oldest first. All of it is of one moment, whatever is recorded meanwhile.
func (a *App) Everything(element func(e *Element, history iter.Seq[*Decision]) error, decision func(*Decision) error) error {
	return a.graph.ReadOnce(context.TODO(), func(reader *graph.Reader) error {
		r := newReading(reader)
		if err := r.eachElement(element); err != nil {
			return err
		}
		return r.eachDecision(decision)
	})
}

func (r *reading) eachDecision(visit func(*Decision) error) error {
	serials, standing := r.Replay()
	return eachRun(r, serials, graph.Light, func(r *reading, s *model.Serial) Decision {
		return r.alone(graph.Match{Serial: *s, Standing: standing(*s)})
	}, oneByOne(visit))
}

func (r *reading) eachElement(visit func(*Element, iter.Seq[*Decision]) error) error {
	var ids []model.ElementID
	for l := range r.List("") {
		if !l.Former {
			ids = append(ids, l.Element())
		}
	}
	return eachRun(r, ids, graph.Light, func(r *reading, id *model.ElementID) Element { return r.element(r.Family(*id), 0) }, oneByOne(func(e *Element) error {
		defer r.Forget()
		return visit(e, func(yield func(*Decision) bool) {
			// The reader keeps its failure for the end of the run.
			_ = r.history(r.Family(e.ID), Page{}, func(h History) error {
				for i := range h.Decisions {
					if !yield(&h.Decisions[i]) {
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
