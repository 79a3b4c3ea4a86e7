package app

import (
	"context"
	"slices"
	"time"

	"precedent/app/answers"
	"precedent/model"
	"precedent/model/derive"
)

// In the reads that take a time, the zero time means now. An element is kind:name, an id, or
// a bare name that is unique.

// Kinds counts the elements of each kind.
func (a *App) Kinds(ctx context.Context, at time.Time) ([]answers.KindCount, error) {
	return read(ctx, a, at, func(r *reading) ([]answers.KindCount, error) {
		kinds := []answers.KindCount{}
		for l := range r.List("") {
			if l.Former {
				continue
			}
			if len(kinds) == 0 || kinds[len(kinds)-1].Kind != l.Group {
				kinds = append(kinds, answers.KindCount{Kind: l.Group})
			}
			kinds[len(kinds)-1].Count++
		}
		return kinds, nil
	})
}

// Elements lists those of one kind, or of all for "", by name.
func (a *App) Elements(ctx context.Context, kind string, at time.Time, page Page) ([]answers.ElementRow, error) {
	return read(ctx, a, at, func(r *reading) ([]answers.ElementRow, error) {
		rows, index := []answers.ElementRow{}, 0
		for l := range r.List(kind) {
			if l.Former {
				continue
			}
			if page.holds(index) {
				row := answers.ElementRow{ElementRef: listedRef(l)}
				for _, member := range r.Family(row.ID) {
					row.Sides = max(row.Sides, len(r.Heads(member)))
				}
				rows = append(rows, row)
			} else if len(rows) > 0 {
				break
			}
			index++
		}
		return rows, nil
	})
}

// ElementIndex is an element's place in Elements of its kind.
func (a *App) ElementIndex(ctx context.Context, element string, at time.Time) (int, error) {
	return read(ctx, a, at, func(r *reading) (index int, err error) {
		family, err := r.family(element)
		if err != nil {
			return 0, err
		}
		for l := range r.List(r.ref(family[0]).Kind) {
			if l.Element() == family[0] {
				return index, nil
			} else if !l.Former {
				index++
			}
		}
		return 0, nil
	})
}

// Element gives an element's values and links: at most maxLinks in each direction, or all for 0.
func (a *App) Element(ctx context.Context, element string, at time.Time, maxLinks int) (answers.Element, error) {
	return read(ctx, a, at, func(r *reading) (answers.Element, error) {
		family, err := r.family(element)
		if err != nil {
			return answers.Element{}, err
		}
		return r.element(family, maxLinks), nil
	})
}

func (r *reading) element(family []model.ElementID, maxLinks int) answers.Element {
	e := answers.Element{
		ElementRef: r.ref(family[0]), Heads: r.heads(family[0]), Branches: r.branchedMembers(family),
		Values: []answers.Value{}, Links: []answers.Link{}, Decisions: r.countDecisions(family),
	}
	e.NotInForce, e.Comments = r.notInForce(e.ID), r.remarks(r.CommentsOn(family))
	for _, former := range family[1:] {
		e.Formerly = append(e.Formerly, r.ref(former))
	}
	_, successors := r.StatusAndSuccessors(e.ID)
	for _, id := range successors {
		e.SupersededBy = append(e.SupersededBy, r.ref(id))
	}
	e.DisputedSuccessors = r.disputedSuccessors(e.ID)
	disputed := map[model.ValueKey]bool{}
	for _, member := range e.Branches {
		branch := r.Outline(member.ID)
		for i, k := range branch.Keys {
			disputed[k] = disputed[k] || branch.Contests[i].Disputed
		}
	}
	isNew := r.distinctLinks()
	for k, reason := range r.Entity(family[0]).Reasons(r.Reader) {
		if k.IsLink() {
			if !isNew(k) {
				continue
			}
			if maxLinks > 0 && e.LinksOut == maxLinks {
				e.LinksOut = r.LinksOut(family[0])
				break
			}
			e.Links = append(e.Links, r.link(e.ID, answers.Out, k.Key, r.Root(k.To)))
			e.LinksOut++
		}
		setBy, onlyUpkeep := reason.Serial, false
		if k == model.PathsKey {
			setBy, onlyUpkeep = r.reasonForPaths(e.ID, setBy)
		}
		e.Values = append(e.Values, answers.Value{
			Slot: r.slot(k), Value: reason.Value, Disputed: disputed[k], SetBy: r.decisionRefAt(setBy), Upkeep: onlyUpkeep,
			NotInEffect: k.IsLink() && r.isNotInEffect(e.ID, k.Key),
		})
	}
	// Paths that only upkeep gave come after the other properties, so that the first value has a reason to show.
	for i := 0; i+1 < len(e.Values); i++ {
		if e.Values[i].Upkeep && !e.Values[i+1].IsLink() {
			e.Values[i], e.Values[i+1] = e.Values[i+1], e.Values[i]
		}
	}
	for in := range r.InLinks(family) {
		e.LinksIn++
		if maxLinks <= 0 || e.LinksIn <= maxLinks {
			e.Links = append(e.Links, r.link(e.ID, answers.In, in.Kind, in.From))
		}
	}
	return e
}

// distinctLinks returns a test that passes each of a family's links once, under whichever
// names of its target it was made.
func (r *reading) distinctLinks() func(model.ValueKey) bool {
	seen := map[model.ValueKey]bool{}
	return func(k model.ValueKey) bool {
		k.To = r.Root(k.To)
		if seen[k] {
			return false
		}
		seen[k] = true
		return true
	}
}

// link is a link as the element with this id sees it.
func (r *reading) link(id model.ElementID, dir answers.Direction, kind string, neighbour model.ElementID) answers.Link {
	from, other := id, r.ref(neighbour)
	if dir == answers.In {
		from = neighbour
	}
	return answers.Link{Dir: dir, Kind: kind, Neighbor: other.Name, NeighborKind: other.Kind, NeighborID: other.ID, NotInEffect: r.isNotInEffect(from, kind)}
}

// isNotInEffect reports whether an element's links of some kind do not do what they say.
func (r *reading) isNotInEffect(from model.ElementID, kind string) bool {
	return kind == model.Supersedes && !derive.CanSupersede(r.Reader, from)
}

func (r *reading) disputedSuccessors(root model.ElementID) (successors []answers.ElementRef) {
	for _, id := range r.DisputedSuccessors(root) {
		successors = append(successors, r.ref(id))
	}
	return successors
}

// RecordKind is the kind of the element that an imported record becomes.
const RecordKind = "adr"

// RecordTitles gives the title of each element that is an imported record. Such an element is named after its
// file, which often says less than the title does.
func (a *App) RecordTitles(ctx context.Context, elements []answers.ElementRow, at time.Time) (map[model.ElementID]string, error) {
	records := slices.DeleteFunc(slices.Clone(elements), func(e answers.ElementRow) bool { return e.Kind != RecordKind })
	if len(records) == 0 {
		return nil, nil
	}
	return read(ctx, a, at, func(r *reading) (map[model.ElementID]string, error) {
		titles := map[model.ElementID]string{}
		for _, e := range records {
			if title := r.recordTitle(e.ID); title != "" {
				titles[e.ID] = title
			}
		}
		return titles, nil
	})
}

func (r *reading) recordTitle(id model.ElementID) string {
	if last := r.Last(id, model.RevisionKey); last.Decision != "" {
		return r.decisionRefAt(last.Serial).Title
	}
	return ""
}

// ElementLabels lists every element by kind and name, for a front end to narrow as the user types. A row's Sides
// is given only for an element that has an open branch today.
func (a *App) ElementLabels(ctx context.Context, at time.Time) ([]answers.ElementLabel, error) {
	return read(ctx, a, at, func(r *reading) (labels []answers.ElementLabel, err error) {
		sides := map[model.ElementID]int{}
		for id := range r.Branched() {
			sides[r.Root(id)] = len(r.Heads(id))
		}
		for l := range r.List("") {
			if l.Former {
				continue
			}
			label := answers.ElementLabel{ElementRow: answers.ElementRow{ElementRef: listedRef(l)}}
			if label.Sides = sides[label.ID]; l.Group == RecordKind {
				label.Title = r.recordTitle(label.ID)
			}
			labels = append(labels, label)
		}
		return labels, nil
	})
}
