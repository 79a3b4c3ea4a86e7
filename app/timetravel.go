package app

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"precedent/app/answers"
	"precedent/graph"
	"precedent/model"
	"precedent/model/codes"
	"precedent/model/derive"
	"precedent/model/plan"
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
func (r *reading) roots() (all []answers.ElementRef) {
	for e := range r.Roots() {
		all = append(all, r.ref(e.ID))
	}
	slices.SortFunc(all, func(a, b answers.ElementRef) int {
		if byName := strings.Compare(a.Name, b.Name); byName != 0 {
			return byName
		}
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.ID, b.ID))
	})
	return all
}

// eachRunOfElements is eachRun for many elements. Rows are stored in the order of ids, and reading them in that order is much
// faster. So it reads each few thousand elements by id, and then puts their results back in the order given.
func eachRunOfElements[O any](r *reading, elements []answers.ElementRef, shape func(*reading, *answers.ElementRef) O, each func([]O) error) error {
	const window = 2048
	if len(elements) == 0 {
		return each(nil)
	}
	places := make([]int, len(elements)) // in the order of reading
	for i := range places {
		places[i] = i
	}
	for part := range slices.Chunk(places, window) {
		slices.SortFunc(part, func(a, b int) int { return strings.Compare(string(elements[a].ID), string(elements[b].ID)) })
	}
	results, done := make([]O, min(window, len(elements))), 0
	return eachRun(r, places, graph.Light, func(r *reading, at *int) O { return shape(r, &elements[*at]) }, oneByOne(func(result *O) error {
		results[places[done]%window] = *result
		if done++; done%window == 0 || done == len(elements) {
			return each(results[:(done-1)%window+1])
		}
		return nil
	}))
}

// AsOfInParts gives the graph that the decisions dated by then make.
func (a *App) AsOfInParts(ctx context.Context, at time.Time) answers.Parts[answers.Snapshot] {
	return inParts(ctx, a, at, func(r *reading, each func(answers.Snapshot) error) error { return r.snapshot(at, each) })
}

func (r *reading) snapshot(at time.Time, each func(answers.Snapshot) error) error {
	roots := r.roots()
	names := make(map[model.ElementID]string, len(roots)) // which saves reading the target of nearly every link
	for _, e := range roots {
		names[e.ID] = e.Name
	}
	return eachRunOfElements(r, roots, func(r *reading, e *answers.ElementRef) answers.Snapshot { return r.snapshotOf(e, names) }, func(run []answers.Snapshot) error {
		return each(answers.Joined(answers.Snapshot{At: at.UTC(), Names: []string{}, Elements: []answers.ElementProps{}, Links: []answers.Edge{}}, run))
	})
}

func (r *reading) snapshotOf(e *answers.ElementRef, rootNames map[model.ElementID]string) answers.Snapshot {
	props := map[string]string{}
	var links []answers.Edge
	for k, last := range r.Current(e.ID) {
		switch {
		case last.Value == "":
		case !k.IsLink():
			props[k.Key] = last.Value
		default:
			name, isRoot := rootNames[k.To]
			if !isRoot {
				k.To = r.Root(k.To)
				name = r.ref(k.To).Name
			}
			links = append(links, answers.Edge{From: e.Name, Kind: k.Key, To: name, FromID: e.ID, ToID: k.To, NotInEffect: r.isNotInEffect(e.ID, k.Key)})
		}
	}
	slices.SortFunc(links, func(a, b answers.Edge) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.To, b.To), cmp.Compare(a.ToID, b.ToID))
	})
	links = slices.Compact(links) // a link may have been made under several names of its target
	return answers.Snapshot{Names: []string{e.Name}, Elements: []answers.ElementProps{{ElementRef: *e, Props: props}}, Links: links}
}

// Period checks that two times are in order, and returns them in UTC. A zero to means now.
func (a *App) Period(from, to time.Time) (model.Span, error) {
	if !to.IsZero() && to.Before(from) {
		return model.Span{}, model.Refuse(codes.BadDate, "%s is after %s", from.Format(time.DateOnly), to.Format(time.DateOnly)).Advise("give the earlier date first")
	}
	return model.Span{From: from.UTC(), To: cmp.Or(to, a.options.Now()).UTC().Truncate(time.Second)}, nil
}

// Diff gives what changed between two times. A zero to means now.
func (a *App) Diff(ctx context.Context, from, to time.Time) (answers.Diff, error) {
	return a.DiffInParts(ctx, from, to).Whole()
}

// DiffInParts is Diff for any number of changes.
func (a *App) DiffInParts(ctx context.Context, from, to time.Time) answers.Parts[answers.Diff] {
	return inParts(ctx, a, to, func(r *reading, each func(answers.Diff) error) error {
		period, err := a.Period(from, to)
		if err != nil {
			return err
		}
		none := answers.Diff{From: period.From, To: period.To, Added: []answers.ElementRef{}, Changes: []answers.Change{}}
		return eachRunOfElements(r, r.roots(), func(r *reading, e *answers.ElementRef) answers.Diff { return r.diffOf(*e, from) }, func(run []answers.Diff) error {
			return each(answers.Joined(none, run))
		})
	})
}

func (r *reading) diffOf(e answers.ElementRef, from time.Time) (d answers.Diff) {
	then, entity := r.AsOf(from), r.Entity(e.ID)
	if !slices.ContainsFunc(entity.Members(), then.IsInGraph) {
		d.Added = []answers.ElementRef{e}
	}
	// The element is compared with what it was under its name then, without those that have been merged into it since.
	former := e.ID
	if at := slices.IndexFunc(entity.Names, then.Exists); at >= 0 {
		former = entity.Names[at]
	} else if at := slices.IndexFunc(entity.Members(), then.Exists); at >= 0 {
		former = entity.Members()[at]
	}
	formerSelf := then.Entity(former)
	compare := func(owner model.ElementID, k model.ValueKey, last derive.Written, before derive.History) {
		if last.Date <= from.Unix() {
			return
		}
		if was := derive.Newest(before).Value; was != last.Value {
			change := r.change(plan.Change{Write: model.Write{Element: owner, Key: k, Value: last.Value}, Before: was})
			change.By = new(r.decisionRefAt(last.Serial))
			d.Changes = append(d.Changes, change)
		}
	}
	for k, last := range r.Current(e.ID) {
		compare(e.ID, k, last, formerSelf.Writes(then, k))
	}
	handovers := slices.SortedStableFunc(slices.Values(entity.Handovers()), func(a, b derive.Handover) int { return a.Key.Compare(b.Key) })
	for _, h := range handovers { // a rename is told of the name that was given up
		if last := derive.Newest(slices.Values(h.History)); last.Decision != "" && r.Root(h.From) == e.ID {
			compare(h.From, h.Key, last, derive.HistoryOf(then, model.Write{Element: h.From, Key: h.Key}))
		}
	}
	return d
}
