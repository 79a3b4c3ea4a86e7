package app

import (
	"cmp"
	"slices"
	"time"

	"precedent/graph"
	"precedent/model"
)

// In the reads that take a time, the zero time means now. An element is kind:name, an id, or
// a bare name that is unique.

// Kinds counts the elements of each kind.
func (a *App) Kinds(at time.Time) ([]KindCount, error) {
	return read(a, at, func(r *reading) ([]KindCount, error) {
		kinds := []KindCount{}
		for l := range r.List("") {
			if l.Former {
				continue
			}
			if len(kinds) == 0 || kinds[len(kinds)-1].Kind != l.Group {
				kinds = append(kinds, KindCount{Kind: l.Group})
			}
			kinds[len(kinds)-1].Count++
		}
		return kinds, nil
	})
}

// Elements lists those of one kind, or of all for "", by name.
func (a *App) Elements(kind string, at time.Time, page Page) ([]ElementRow, error) {
	return read(a, at, func(r *reading) ([]ElementRow, error) {
		rows, index := []ElementRow{}, 0
		for l := range r.List(kind) {
			if l.Former {
				continue
			}
			if page.holds(index) {
				row := ElementRow{ElementRef: listedRef(l)}
				for _, member := range r.Family(row.ID) {
					row.Sides = max(row.Sides, len(r.Summary(member).Heads))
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
func (a *App) ElementIndex(element string, at time.Time) (int, error) {
	return read(a, at, func(r *reading) (index int, err error) {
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
func (a *App) Element(element string, at time.Time, maxLinks int) (Element, error) {
	return read(a, at, func(r *reading) (Element, error) {
		family, err := r.family(element)
		if err != nil {
			return Element{}, err
		}
		return r.element(family, maxLinks), nil
	})
}

func (r *reading) element(family []model.ElementID, maxLinks int) Element {
	e := Element{
		ElementRef: r.ref(family[0]), Heads: r.heads(family[0]), Branches: r.branched(family),
		Values: []Value{}, Links: []Link{}, Decisions: r.countDecisions(family),
	}
	for _, former := range family[1:] {
		e.Formerly = append(e.Formerly, r.ref(former))
	}
	disputed := map[model.ValueKey]bool{}
	for _, member := range e.Branches {
		branch := r.Branch(member.ID)
		for i, k := range branch.Keys {
			disputed[k] = disputed[k] || branch.Contests[i].Disputed
		}
	}
	isNew := r.distinctLinks(family)
	for k, reason := range r.Reasons(family) {
		if k.IsLink() {
			if !isNew(k) {
				continue
			}
			if maxLinks > 0 && e.LinksOut == maxLinks {
				e.LinksOut = r.LinksOut(family[0])
				break
			}
			e.Links, e.LinksOut = append(e.Links, r.link(Out, k.Key, r.Root(k.To))), e.LinksOut+1
		}
		e.Values = append(e.Values, Value{r.slot(k), reason.Value, disputed[k], r.title(reason.Serial)})
	}
	for in := range r.InLinks(family) {
		if e.LinksIn++; maxLinks <= 0 || e.LinksIn <= maxLinks {
			e.Links = append(e.Links, r.link(In, in.Kind, in.From))
		}
	}
	return e
}

// distinctLinks returns a test that passes each of a family's links once, under whichever
// names of its target it was made, and none of the renames and merges that made the family.
func (r *reading) distinctLinks(family []model.ElementID) func(model.ValueKey) bool {
	seen := map[model.ValueKey]bool{}
	return func(k model.ValueKey) bool {
		if k.To = r.Root(k.To); seen[k] || k.Forwards() && k.To == family[0] {
			return false
		}
		seen[k] = true
		return true
	}
}

func (r *reading) link(dir Direction, kind string, neighbour model.ElementID) Link {
	other := r.ref(neighbour)
	return Link{dir, kind, other.Name, other.Kind, other.ID}
}

func (r *reading) countDecisions(family []model.ElementID) int {
	if len(family) == 1 {
		return r.Summary(family[0]).Decisions
	}
	return len(r.touches(family, 0))
}

// touches lists the newest decisions on a family: limit of them, or all for 0.
func (r *reading) touches(family []model.ElementID, limit int) (all []graph.Touch) {
	for _, member := range family {
		start := len(all)
		for t := range r.Touches(member) {
			if all = append(all, t); len(all)-start == limit {
				break
			}
		}
	}
	if len(family) == 1 {
		return all
	}
	slices.SortFunc(all, func(a, b graph.Touch) int { return b.Order.Compare(a.Order) })
	once := all[:0]
	for _, t := range all {
		if last := len(once) - 1; last >= 0 && once[last].ID == t.ID {
			once[last].Authority = once[last].Authority || t.Authority
		} else {
			once = append(once, t)
		}
	}
	return cut(once, Page{Limit: limit})
}

// History lists an element's decisions, oldest first. The page counts from the newest.
func (a *App) History(element string, at time.Time, page Page) (History, error) {
	return read(a, at, func(r *reading) (History, error) {
		family, err := r.family(element)
		if err != nil {
			return History{}, err
		}
		return r.history(family, page), nil
	})
}

func (r *reading) history(family []model.ElementID, page Page) History {
	limit := 0
	if page.Limit > 0 {
		limit = page.Offset + page.Limit
	}
	touches := cut(r.touches(family, limit), page)
	h := History{r.ref(family[0]), make([]Decision, len(touches)), r.countDecisions(family)}
	r.InParallel(len(touches), func(r *graph.Reader, i int) { h.Decisions[len(touches)-1-i] = listed(r.EventOf(&touches[i]), "") })
	speakers := r.speakers(family)
	for i, t := range touches {
		d := &h.Decisions[len(touches)-1-i]
		d.Standing, d.IsHead, d.Supersedes = r.StandingOn(family[0], t.Serial, t.Authority), r.isHead(t.ID, speakers...), t.Supersedes
		d.Mention = !t.Authority && !t.Note
	}
	// Decisions with one clock knew nothing of each other. kgai lists them by id, and its scripts may rely on that.
	slices.SortFunc(h.Decisions, func(a, b Decision) int { return cmp.Or(cmp.Compare(a.Lamport, b.Lamport), cmp.Compare(a.ID, b.ID)) })
	return h
}
