package graph

import (
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"precedent/graph/storage"
	"precedent/model"
)

// standings holds, for a family, the decisions with each standing in model.Live, by the
// serial of their first event. Any other decision with authority there is replaced.
type standings struct {
	live  [len(model.Live)]roaring.Bitmap
	links int // that it has to other elements
}

func (s *standings) encode() storage.Row {
	r := storage.Row{}.Uint(uint64(s.links))
	for i := range s.live {
		if s.live[i].IsEmpty() {
			r = r.Text("")
		} else {
			r = r.Text(string(encodeBitmap(&s.live[i])))
		}
	}
	return r
}

func (r *Reader) storedStandings(root model.ElementID) *standings {
	s := &standings{}
	if stored := r.rows.Get(storage.Key(tableStanding).Element(root)); stored != nil {
		s.links = stored.Count()
		for i := range s.live {
			if encoded := stored.Bytes(); len(encoded) > 0 {
				s.live[i] = *r.decodeBitmap(encoded)
			}
		}
	}
	return s
}

func (r *Reader) standingsOf(root model.ElementID) *standings {
	if r.standings[root] == nil {
		if r.until == forever {
			r.standings[root] = r.storedStandings(root)
		} else {
			r.standings[root] = r.assess(r.Family(root), func(model.ValueKey, model.Written) {})
		}
	}
	return r.standings[root]
}

// assessment gathers the facts about the decisions of a family that may still have a say.
type assessment struct {
	*Reader
	facts  map[model.Serial]model.Facts
	status model.Status
}

func (a *assessment) note(id model.DecisionID, serial model.Serial, order model.Order, change func(*model.Facts)) {
	serial, order = a.firstEvent(id, serial, order)
	facts := a.facts[serial]
	facts.Order = order
	change(&facts)
	a.facts[serial] = facts
}

// noteWrite passes over a decision that has no authority on the family: it is a note there, whatever it writes.
func (a *assessment) noteWrite(family []model.ElementID, w model.Written, change func(*model.Facts)) {
	if !w.Authority || a.loadSet(duplicatedEvents).Contains(uint32(w.Serial)) {
		if d, _ := a.Decision(w.Decision); !slices.ContainsFunc(family, d.HasAuthority) {
			return
		}
	}
	a.note(w.Decision, w.Serial, w.Order, change)
}

// assess works out a family's standings, and shows visit the last write to each value on the way.
func (r *Reader) assess(family []model.ElementID, visit func(model.ValueKey, model.Written)) *standings {
	a := &assessment{Reader: r, facts: map[model.Serial]model.Facts{}}
	s, resolved := &standings{}, r.resolvedBranches(family)
	for k, history := range r.histories(family, allValues) {
		last := true
		for w := range r.holders(family, history, resolved) {
			if last {
				visit(k, w)
				last = false
				if k.IsLink() && w.Value != "" && (!k.Forwards() || !slices.Contains(family, k.To)) {
					s.links++
				} else if k == (model.ValueKey{Key: model.StatusProp}) {
					a.setStatus(family, w)
				} else if k == (model.ValueKey{Key: model.RevisionProp}) {
					a.noteRevisions(family, w)
				}
			}
			a.noteWrite(family, w, func(f *model.Facts) { f.Holds = true })
		}
	}
	for _, member := range family {
		a.noteHeads(family, member)
	}
	var live [len(model.Live)][]uint32
	for serial, facts := range a.facts {
		if i := slices.Index(model.Live[:], facts.Standing(a.status)); i >= 0 {
			live[i] = append(live[i], uint32(serial))
		}
	}
	for i := range live {
		slices.Sort(live[i])
		s.live[i].AddMany(live[i])
	}
	return s
}

func (a *assessment) setStatus(family []model.ElementID, w model.Written) {
	_, order := a.firstEvent(w.Decision, w.Serial, w.Order)
	a.status = model.Status{Value: w.Value, SetAt: order, Created: true}
	for _, member := range family {
		if e := a.Element(member); e != nil && e.first.Compare(order) < 0 {
			a.status.Created = false
		}
	}
}

func (a *assessment) noteRevisions(family []model.ElementID, last model.Written) {
	for w := range a.Writes(family, model.ValueKey{Key: model.RevisionProp}) {
		a.noteWrite(family, w, func(f *model.Facts) { f.Text, f.Outdated = true, w.Decision != last.Decision })
	}
}

func (a *assessment) noteHeads(family []model.ElementID, member model.ElementID) {
	for _, head := range a.Summary(member).Heads {
		a.note(head.ID, head.Serial, head.Order, func(f *model.Facts) { f.Head = true })
	}
	if a.status.IsProposed() {
		for t := range a.Touches(member) {
			if t.Authority {
				a.note(t.ID, t.Serial, t.Order, func(*model.Facts) {})
			}
		}
	}
	// A change to an element outside the family would not derive this one anew.
	branch := a.branch(member, func(to model.ElementID) bool { return slices.Contains(family, to) })
	if branch == nil {
		return
	}
	for _, contest := range branch.Contests {
		for _, side := range contest.Sides {
			if contest.Disputed && side.By != "" {
				if d, _ := a.Decision(side.By); slices.ContainsFunc(family, d.HasAuthority) {
					a.note(d.ID, d.Serial, d.Order, func(f *model.Facts) { f.Disputed = true })
				}
			}
		}
	}
}

// StandingOn is the standing on a family's root of a decision, given by its first event.
func (r *Reader) StandingOn(root model.ElementID, first model.Serial, authority bool) model.Standing {
	if !authority {
		return model.Note
	}
	s := r.standingsOf(root)
	for i, standing := range model.Live {
		if s.live[i].Contains(uint32(first)) {
			return standing
		}
	}
	return model.Replaced
}

// Standing is a decision's best standing on any element.
func (r *Reader) Standing(d *Decision) model.Standing {
	best := model.Note
	for _, shape := range d.Shapes {
		if shape.Authority {
			best = model.Better(best, r.StandingOn(r.Root(shape.Element), d.Serial, true))
		}
	}
	return best
}

// LiveOn is the first events of the decisions that still have a say on a family.
func (r *Reader) LiveOn(root model.ElementID) (serials []model.Serial) {
	s := r.standingsOf(root)
	for i := range s.live {
		s.live[i].Iterate(func(serial uint32) bool {
			serials = append(serials, model.Serial(serial))
			return true
		})
	}
	return serials
}

// LinksOut counts the links from a family.
func (r *Reader) LinksOut(root model.ElementID) int { return r.standingsOf(root).links }
