package app

import (
	"cmp"
	"context"
	"slices"
	"time"

	"precedent/graph"
	"precedent/model"
	"precedent/model/codes"
)

// ParseTime reads a date as people type it. A day, a month or a year means its end, UTC.
func (a *App) ParseTime(text string) (time.Time, error) {
	span, err := model.ParseDate(text, a.options.Now())
	if err == nil && span.To.IsZero() { // which every read would take for now
		return span.To.Add(time.Second), nil
	}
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

// AsOfInParts gives the graph that the decisions dated by then make.
func (a *App) AsOfInParts(ctx context.Context, at time.Time) Parts[Snapshot] {
	return inParts(ctx, a, at, func(r *reading, each func(Snapshot) error) error { return r.snapshot(at, each) })
}

func (r *reading) snapshot(at time.Time, each func(Snapshot) error) error {
	return eachRun(r, r.roots(), graph.Light, (*reading).snapshotOf, func(run []Snapshot) error {
		return each(joined(Snapshot{At: at.UTC(), Names: []string{}, Elements: []ElementProps{}, Links: []Edge{}}, run))
	})
}

func (r *reading) snapshotOf(e *ElementRef) Snapshot {
	props, family := map[string]string{}, r.Family(e.ID)
	var links []Edge
	isNew := r.distinctLinks(family)
	for k, last := range r.Current(family) {
		switch {
		case last.Value == "":
		case !k.IsLink():
			props[k.Key] = last.Value
		case isNew(k):
			to := r.ref(r.Root(k.To))
			links = append(links, Edge{e.Name, k.Key, to.Name, e.ID, to.ID})
		}
	}
	slices.SortStableFunc(links, func(a, b Edge) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.To, b.To)) })
	return Snapshot{Names: []string{e.Name}, Elements: []ElementProps{{*e, props}}, Links: links}
}

// Diff gives what changed between two times. A zero to means now.
func (a *App) Diff(ctx context.Context, from, to time.Time) (Diff, error) {
	return a.DiffInParts(ctx, from, to).Whole()
}

// DiffInParts is Diff for any number of changes.
func (a *App) DiffInParts(ctx context.Context, from, to time.Time) Parts[Diff] {
	return inParts(ctx, a, to, func(r *reading, each func(Diff) error) error {
		if !to.IsZero() && to.Before(from) {
			return model.Refuse(codes.BadDate, "%s is after %s", from.Format(time.DateOnly), to.Format(time.DateOnly)).Advise("give the earlier date first")
		}
		none := Diff{From: from.UTC(), To: cmp.Or(to, a.options.Now()).UTC().Truncate(time.Second), Added: []ElementRef{}, Changes: []Change{}}
		return eachRun(r, r.roots(), graph.Light, func(r *reading, e *ElementRef) Diff { return r.diffOf(*e, from) }, func(run []Diff) error {
			return each(joined(none, run))
		})
	})
}

func (r *reading) diffOf(e ElementRef, from time.Time) (d Diff) {
	then, family := r.AsOf(from), r.Family(e.ID)
	if !slices.ContainsFunc(family, func(id model.ElementID) bool { return then.Element(id) != nil }) {
		d.Added = []ElementRef{e}
	}
	former := r.formerSelf(family, then)
	for k, last := range r.Current(family) {
		if last.Date <= from.Unix() {
			continue
		}
		holders := former
		if k.Forwards() {
			holders = family
		}
		if before := then.Last(holders, k).Value; before != last.Value {
			d.Changes = append(d.Changes, r.changeBy(family, k, before, last))
		}
	}
	return d
}

// formerSelf is what a family was at an earlier time: under its name then, and without the
// elements that have been merged into it since.
func (r *reading) formerSelf(family []model.ElementID, then *graph.Reader) []model.ElementID {
	names := family[:1:1]
	for _, member := range family[1:] { // each comes after the one that it forwards to
		to := r.Element(member).Forward
		if slices.Contains(names, to) && r.Last([]model.ElementID{member}, model.ValueKey{Key: model.RenamedTo, To: to}).Value != "" {
			names = append(names, member)
		}
	}
	for _, name := range names {
		if len(family) > 1 && then.Element(name) != nil {
			return slices.DeleteFunc(then.Family(name), func(id model.ElementID) bool { return !slices.Contains(family, id) })
		}
	}
	return family
}

func (r *reading) changeBy(family []model.ElementID, k model.ValueKey, before string, last model.Written) Change {
	owner := family[0]
	if k.Forwards() { // a rename is told of the name that was given up
		owner = family[slices.IndexFunc(family, func(id model.ElementID) bool {
			return r.Last([]model.ElementID{id}, k).Order == last.Order || id == family[len(family)-1]
		})]
	}
	change := r.change(model.Change{Write: model.Write{Element: owner, Key: k, Value: last.Value}, Before: before})
	change.By = new(r.decisionRefAt(last.Serial))
	return change
}
