package app

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"precedent/graph"
	"precedent/model"
)

// ParseTime reads a date as people type it. A day, a month or a year means its end, UTC.
func (a *App) ParseTime(text string) (time.Time, error) {
	span, err := model.ParseDate(text, a.options.Now())
	return span.To, err
}

// roots lists the elements that stand for themselves, by name.
func (r *reading) roots() (all []ElementRef) {
	for e := range r.Elements() {
		if e.Forward == "" || r.Root(e.ID) == e.ID {
			all = append(all, ElementRef{e.ID, e.Name.Name, e.Kind})
		}
	}
	slices.SortFunc(all, func(a, b ElementRef) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.ID, b.ID))
	})
	return all
}

// AsOf gives the graph that the decisions dated by then make.
func (a *App) AsOf(at time.Time) (Snapshot, error) {
	return read(a, at, func(r *reading) (Snapshot, error) {
		roots := r.roots()
		s := Snapshot{At: at.UTC(), Names: make([]string, len(roots)), Elements: make([]ElementProps, len(roots))}
		links := make([][]Edge, len(roots))
		r.InParallel(len(roots), func(reader *graph.Reader, i int) {
			r, e := newReading(reader), roots[i]
			s.Names[i], s.Elements[i] = e.Name, ElementProps{e, map[string]string{}}
			family := r.Family(e.ID)
			isNew := r.distinctLinks(family)
			for k, last := range r.Current(family) {
				switch {
				case last.Value == "":
				case !k.IsLink():
					s.Elements[i].Props[k.Key] = last.Value
				case isNew(k):
					to := r.ref(r.Root(k.To))
					links[i] = append(links[i], Edge{e.Name, k.Key, to.Name, e.ID, to.ID})
				}
			}
			slices.SortStableFunc(links[i], func(a, b Edge) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.To, b.To)) })
		})
		s.Links = orEmpty(slices.Concat(links...))
		return s, nil
	})
}

// Diff gives what changed between two times. A zero to means now.
func (a *App) Diff(from, to time.Time) (Diff, error) {
	if !to.IsZero() && to.Before(from) {
		return Diff{}, model.WithHint(fmt.Errorf("%s is after %s", from.Format(time.DateOnly), to.Format(time.DateOnly)), "give the earlier date first")
	}
	return read(a, to, func(r *reading) (Diff, error) {
		roots := r.roots()
		changes, added := make([][]Change, len(roots)), make([]bool, len(roots))
		r.InParallel(len(roots), func(reader *graph.Reader, i int) {
			r, then := newReading(reader), reader.AsOf(from)
			family := r.Family(roots[i].ID)
			added[i] = !slices.ContainsFunc(family, func(id model.ElementID) bool { return then.Element(id) != nil })
			for k, last := range r.Current(family) {
				if last.Date <= from.Unix() {
					continue
				}
				if before := then.Last(family, k).Value; before != last.Value {
					changes[i] = append(changes[i], r.changeBy(family, k, before, last))
				}
			}
		})
		d := Diff{From: from.UTC(), To: cmp.Or(to, a.options.Now()).UTC().Truncate(time.Second), Added: []ElementRef{}, Changes: orEmpty(slices.Concat(changes...))}
		for i, e := range roots {
			if added[i] {
				d.Added = append(d.Added, e)
			}
		}
		return d, nil
	})
}

func (r *reading) changeBy(family []model.ElementID, k model.ValueKey, before string, last model.Written) Change {
	owner := family[0]
	if k.Forwards() { // a rename is told of the name that was given up
		owner = family[slices.IndexFunc(family, func(id model.ElementID) bool {
			return r.Last([]model.ElementID{id}, k).Order == last.Order || id == family[len(family)-1]
		})]
	}
	change := r.change(model.Change{Write: model.Write{Element: owner, Key: k, Value: last.Value}, Before: before})
	change.By = new(r.title(last.Serial))
	return change
}
