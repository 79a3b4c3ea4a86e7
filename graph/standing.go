package graph

import (
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"precedent/graph/storage"
	"precedent/model"
	"precedent/model/derive"
)

// standings is the stored form of a derive.Assessment. The root of a family has all of it, and the
// present name of an entity that was merged into it has only its heads.
type standings struct {
	// decisions has the first event of each decision with one of the tracked standings.
	decisions  [len(tracked)]roaring.Bitmap
	links      int // that the family has to other elements
	status     string
	successors []model.ElementID
	heads      []derive.Node // empty where they are plain. They lack what they supersede
}

func (s *standings) encode() storage.Row {
	r := storage.Row{}.Count(s.links).Text(s.status).Count(len(s.successors))
	for _, id := range s.successors {
		r = r.Element(id)
	}
	r = r.Count(len(s.heads))
	for _, head := range s.heads {
		r = r.Decision(head.ID).Order(head.Order).Serial(head.Serial)
	}
	for i := range s.decisions {
		if s.decisions[i].IsEmpty() {
			r = r.Text("")
		} else {
			r = r.Text(string(encodeBitmap(&s.decisions[i])))
		}
	}
	return r
}

func (r *Reader) storedStandings(id model.ElementID) *standings {
	stored := r.rows.Get(storage.Key(tableStanding).Element(id))
	if stored == nil {
		return &standings{}
	}
	s := &standings{links: stored.Count(), status: stored.Text()}
	for range stored.Count() {
		s.successors = append(s.successors, stored.Element())
	}
	for range stored.Count() {
		s.heads = append(s.heads, derive.Node{ID: stored.Decision(), Order: stored.Order(), Serial: stored.Serial()})
	}
	for i := range s.decisions {
		if encoded := stored.Bytes(); len(encoded) > 0 {
			s.decisions[i] = *r.decodeBitmap(encoded)
		}
	}
	return s
}

func (r *Reader) standingsOf(id model.ElementID) *standings {
	if r.standings[id] == nil {
		if r.until == forever {
			r.standings[id] = r.storedStandings(id)
		} else {
			r.standings[id], _ = r.assess(r.Entity(id).Root(), func(model.ValueKey, derive.Written) {})
		}
	}
	return r.standings[id]
}

// assess works out the standings of a root, all but the heads, which it returns for each entity of the family.
func (r *Reader) assess(root *derive.Entity, visit func(model.ValueKey, derive.Written)) (*standings, derive.Assessment) {
	s := &standings{}
	a := derive.Assess(r, root, func(k model.ValueKey, last derive.Written) {
		if k.IsLink() && last.Value != "" {
			s.links++
		}
		visit(k, last)
	})
	s.status, s.successors = a.Status, a.Successors
	var serials [len(tracked)][]uint32
	for _, d := range a.Standings {
		i := slices.Index(tracked[:], d.Standing)
		serials[i] = append(serials[i], uint32(d.Serial))
	}
	for i := range serials {
		slices.Sort(serials[i])
		s.decisions[i].AddMany(serials[i])
	}
	return s, a
}

// OwnStandingOn is a decision's standing on the family of a root, whatever has become of it elsewhere.
// first is the decision's first event.
func (r *Reader) OwnStandingOn(root model.ElementID, first model.Serial, authority bool) model.Standing {
	if r.IsVoid(first) {
		return model.Retracted
	}
	s := r.standingsOf(root)
	for i, standing := range tracked {
		if s.decisions[i].Contains(uint32(first)) {
			return standing
		}
	}
	if authority {
		return model.Replaced
	}
	return model.Note
}

// StandingOn returns a decision's standing on root's family. If it is in force there, it returns the
// decision's overall standing instead, unless that is disputed or proposed. A decision that is disputed on one
// of the DisputedSuccessors is disputed here too.
func (r *Reader) StandingOn(root model.ElementID, first model.Serial, authority bool) model.Standing {
	standing := r.OwnStandingOn(root, first, authority)
	if standing != model.InForce || !r.isIn(spreadEvents, first) && !r.isIn(duplicatedEvents, first) {
		return standing
	}
	isDisputedOn := func(successor model.ElementID) bool {
		return r.OwnStandingOn(r.Root(successor), first, true) == model.Disputed
	}
	overall := r.standingAt(first)
	if overall == model.Proposed || overall == model.Disputed && !slices.ContainsFunc(r.DisputedSuccessors(root), isDisputedOn) {
		return standing
	}
	return overall
}

// DisputedSuccessors lists the elements with an open branch that disputes whether they supersede the family of a root.
// Those branches are outside the family, so this is worked out for each read and never stored.
func (r *Reader) DisputedSuccessors(root model.ElementID) (successors []model.ElementID) {
	family := r.Family(root)
	for _, member := range family {
		for _, from := range r.Superseding(member) {
			open, successor := r.Outline(from), r.Entity(from)
			if open != nil && r.Root(from) != root && !slices.Contains(successors, successor.ID()) && open.DisputesSuperseding(r, successor, family) {
				successors = append(successors, successor.ID())
			}
		}
	}
	return successors
}

// standingAt is Standing for a decision with authority, given by its first event.
func (r *Reader) standingAt(first model.Serial) model.Standing {
	if r.until != forever {
		d, _ := r.Decision(r.briefAt(r.place(first)).Decision.ID)
		return r.Standing(&d)
	}
	for i, standing := range tracked {
		if r.isIn(set(i), first) {
			return standing
		}
	}
	return model.Replaced
}

// IsLive reports whether the decision with this first event has a live standing now. It is quicker than Standing.
func (r *Reader) IsLive(first model.Serial) bool {
	return !r.IsVoid(first) && r.standingAt(first).IsLive()
}

// Standing is a decision's standing away from any one element.
func (r *Reader) Standing(d *Decision) model.Standing {
	if r.IsVoid(d.Serial) {
		return model.Retracted
	}
	return derive.Overall(&d.Record, func(shape derive.Shape) model.Standing {
		return r.OwnStandingOn(r.Root(shape.Element), d.Serial, shape.Authority)
	})
}

// WithStanding lists the first events of the decisions on root's family whose standing satisfies wanted.
// Do not use it for model.Replaced, model.Note or model.Retracted, which are not indexed in full.
func (r *Reader) WithStanding(root model.ElementID, wanted func(model.Standing) bool) (serials []model.Serial) {
	s := r.standingsOf(root)
	for i, standing := range tracked {
		if standing != model.InForce && !wanted(standing) {
			continue
		}
		s.decisions[i].Iterate(func(n uint32) bool {
			if serial := model.Serial(n); !r.isIn(unlistedEvents, serial) && wanted(r.StandingOn(root, serial, true)) {
				serials = append(serials, serial)
			}
			return true
		})
	}
	return serials
}

// LinksOut counts the links from the family of a root.
func (r *Reader) LinksOut(root model.ElementID) int { return r.standingsOf(root).links }

// StatusAndSuccessors returns the status of root's family if that keeps its decisions from being in force,
// and otherwise "". It also returns the roots of the elements that supersede the family.
func (r *Reader) StatusAndSuccessors(root model.ElementID) (status string, successors []model.ElementID) {
	s := r.standingsOf(root)
	for _, id := range s.successors {
		if id = r.Root(id); !slices.Contains(successors, id) {
			successors = append(successors, id)
		}
	}
	return s.status, successors
}

// Rules lists the first events of the latest rules and accepted proposals on the family of a root that nothing has replaced outright.
func (r *Reader) Rules(root model.ElementID, limit int) (serials []model.Serial) {
	var rules []derive.Written
	for k, history := range r.histories(r.Family(root), storage.Row{storage.PropValue}.Raw(model.ReservedPrefix), r.loadSet(voidEvents)) {
		writes := slices.Collect(history)
		own := slices.IndexFunc(writes, func(w derive.Written) bool { return w.Implied && w.Authority && !w.Duplicate })
		if k.IsState() && own >= 0 && writes[0].Value == model.StateInForce {
			rules = append(rules, writes[own])
		}
	}
	slices.SortFunc(rules, func(a, b derive.Written) int { return b.Order.Compare(a.Order) })
	for _, rule := range rules[:min(limit, len(rules))] {
		serials = append(serials, rule.Serial)
	}
	return serials
}
