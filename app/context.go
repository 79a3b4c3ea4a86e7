package app

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"precedent/graph"
	"precedent/model"
)

// The bounds of an answer to a ContextQuery.
const (
	defaultItems = 15
	maxReasons   = 40 // for each element
	maxDeadEnds  = 15
	maxNeighbors = 25   // in each direction
	maxRationale = 8000 // bytes
)

// Context says which elements govern some files or a topic, and why they are as they are.
func (a *App) Context(ctx context.Context, q ContextQuery) (Context, error) {
	places, err := q.places(ctx)
	if err != nil {
		return Context{}, err
	}
	about, err := model.ParseQuery(q.About, a.options.Now())
	if err != nil {
		return Context{}, err
	}
	everything := len(q.Paths) == 0 && !q.Diff && strings.TrimSpace(q.About) == ""
	return read(ctx, a, current, func(r *reading) (Context, error) {
		scores := map[model.ElementID]float64{}
		if len(places) > 0 {
			r.Paths(func(paths string, element func() model.ElementID) {
				if score := model.Governs(paths, places); score > 0 {
					scores[element()] = 10 * score
				}
			})
		}
		if everything || strings.TrimSpace(q.About) != "" {
			request, err := r.request(about)
			if err != nil {
				return Context{}, err
			}
			r.scoreTopic(request, scores)
		}
		if everything {
			for l := range r.List("") {
				if !l.Former {
					scores[l.Element()] += 0.01
				}
			}
		}
		ranked := slices.SortedFunc(maps.Keys(scores), func(a, b model.ElementID) int {
			return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b))
		})
		found := Context{Items: []ContextItem{}, Total: len(ranked)}
		for _, id := range pageOf(ranked, Page{Limit: cmp.Or(max(q.Max, 0), defaultItems)}) {
			item := r.contextItem(r.Family(id))
			item.Score = rounded(scores[id])
			found.Items = append(found.Items, item)
		}
		found.Shown, found.Omitted = len(found.Items), found.Total-len(found.Items)
		return found, nil
	})
}

// scoreTopic gives each element the score of its name or of its best decision. With no words,
// the most recently decided come first.
func (r *reading) scoreTopic(q graph.Request, scores map[model.ElementID]float64) {
	const considered = 200
	var found graph.Found
	if q.Text != "" || len(q.Phrases) > 0 {
		found = r.Search(q, considered)
	} else {
		found = r.Timeline(q, 0, considered)
		for i := range found.Decisions {
			found.Decisions[i].Score = 1 - float32(i)/(2*considered)
		}
	}
	topic, best := map[model.ElementID]float32{}, float32(0)
	give := func(id model.ElementID, score float32) {
		topic[id] = max(topic[id], score)
		best = max(best, score)
	}
	for _, m := range found.Elements {
		give(m.ID, m.Score)
	}
	for _, m := range found.Decisions {
		d := &r.Event(m.Serial).Decision
		for _, role := range d.Roles(nil) {
			if d.ProvenanceOnly || role.Authority {
				give(r.Root(role.Element), m.Score)
			} else {
				give(r.Root(role.Element), m.Score/2)
			}
		}
	}
	for id, score := range topic {
		if score >= best/8 { // the rest share no more than a stray word
			scores[id] += float64(score)
		}
	}
}

func (r *reading) contextItem(family []model.ElementID) ContextItem {
	e := r.element(family, maxNeighbors)
	item := ContextItem{ElementRef: e.ElementRef, Props: map[string]string{}, Links: e.Links, Why: []Decision{}, OmittedLinks: e.LinksIn + e.LinksOut - len(e.Links)}
	for _, value := range e.Values {
		if !value.IsLink() {
			item.Props[value.Key] = value.Value
		}
	}
	item.Branches, item.Warning = e.Branches, r.warning(&e, item.Props[model.StatusProp])

	live, members := r.LiveOn(family[0]), r.rootAndBranched(family)
	reasons := live
	if len(live) > maxReasons {
		reasons = r.chiefReasons(family, &e)
	}
	for _, serial := range reasons {
		d := decisionOf(r.Brief(serial), r.StandingOn(family[0], serial, true))
		d.IsHead = r.isHead(d.ID, members...)
		item.Why = append(item.Why, d)
	}
	slices.SortFunc(item.Why, func(a, b Decision) int { return cmp.Or(cmp.Compare(b.Lamport, a.Lamport), cmp.Compare(a.ID, b.ID)) })

	var notes []graph.Touch
	for _, member := range family {
		notes = slices.AppendSeq(notes, r.Notes(member))
	}
	slices.SortFunc(notes, func(a, b graph.Touch) int { return b.Order.Compare(a.Order) })
	notes = slices.CompactFunc(notes, func(a, b graph.Touch) bool { return a.ID == b.ID })
	for _, note := range pageOf(notes, Page{Limit: maxDeadEnds}) {
		item.Why = append(item.Why, decisionOf(r.Brief(note.Serial), model.Note))
	}
	for i, d := range item.Why {
		if len(d.Rationale) > maxRationale {
			item.Why[i].Rationale = fmt.Sprintf("%s… (%d more bytes: show %s)", strings.ToValidUTF8(d.Rationale[:maxRationale], ""), len(d.Rationale)-maxRationale, d.ID)
		}
	}
	item.OmittedWhy = len(live) + len(notes) - len(item.Why)
	return item
}

// chiefReasons picks among too many decisions in force: the heads, those behind the values shown, and then the newest.
func (r *reading) chiefReasons(family []model.ElementID, e *Element) (serials []model.Serial) {
	add := func(serial model.Serial) {
		if len(serials) < maxReasons && !slices.Contains(serials, serial) && r.StandingOn(family[0], serial, true) != model.Replaced {
			serials = append(serials, serial)
		}
	}
	for _, member := range r.rootAndBranched(family) {
		for _, head := range r.Summary(member).Heads {
			add(head.Serial)
		}
	}
	for _, value := range e.Values {
		if d, ok := r.Decision(value.SetBy.ID); ok {
			add(d.Serial)
		}
	}
	for _, t := range r.touches(family, 20*maxReasons) {
		add(t.Serial)
	}
	return serials
}

func (r *reading) warning(e *Element, status string) string {
	var warnings []string
	for _, member := range e.Branches {
		branch := r.Branch(member.ID)
		var disputed []string
		for i, k := range branch.Keys {
			if branch.Contests[i].Disputed {
				disputed = append(disputed, r.slot(k).Label())
			}
		}
		warning := fmt.Sprintf("%s has an open branch with %d sides, ", member, len(branch.Heads))
		if len(disputed) > 0 {
			warning += "which dispute " + strings.Join(pageOf(disputed, Page{Limit: 10}), ", ") + ": do not rely on that until someone settles it."
		} else {
			warning += "which dispute no value, but nobody has settled it yet."
		}
		warnings = append(warnings, warning)
	}
	if s := (model.Status{Value: status}); s.IsClosed() || s.IsProposed() {
		warnings = append(warnings, fmt.Sprintf("%s is %s, so its values are not in force.", e.ElementRef, strings.ToLower(status)))
	}
	return strings.Join(warnings, " ")
}
