package derive

import (
	"cmp"
	"slices"

	"precedent/model"
)

// An Entity is one thing under all the names that renames have given it. Each name is an element
// id of its own in the log. A family is an entity together with those that were merged into it.
type Entity struct {
	// Names starts with the present one.
	Names []model.ElementID
	// Merged lists the entities that were merged into this one, the earliest first.
	Merged []*Entity
	// Into is the entity that this one was merged into, or nil.
	Into *Entity

	mergedAt model.Order
	naming   *Naming // nil for an element that no rename or merge has ever named
}

// Alone is the entity of an element that no rename or merge has ever named.
func Alone(id model.ElementID) *Entity { return &Entity{Names: []model.ElementID{id}} }

// ID is the entity's present name.
func (e *Entity) ID() model.ElementID { return e.Names[0] }

// Root follows merges to the entity that stands for the whole family.
func (e *Entity) Root() *Entity {
	for e.Into != nil {
		e = e.Into
	}
	return e
}

// Members lists the entity's names, and then those of all that were merged into it.
func (e *Entity) Members() []model.ElementID {
	members := slices.Clip(e.Names)
	for _, merged := range e.Merged {
		members = append(members, merged.Members()...)
	}
	return members
}

// Entities lists the entity, and then all that were merged into it.
func (e *Entity) Entities() []*Entity {
	all := []*Entity{e}
	for _, merged := range e.Merged {
		all = append(all, merged.Entities()...)
	}
	return all
}

// Related lists every element that a rename or a merge has ever connected with the entity, also
// one that was taken back. What is derived for one of them may depend on any other.
func (e *Entity) Related() []model.ElementID {
	if e.naming == nil {
		return e.Names
	}
	return e.naming.elements
}

// Handovers lists the renames and merges among the Related elements, also those that were taken back.
func (e *Entity) Handovers() []Handover {
	if e.naming == nil {
		return nil
	}
	return e.naming.handovers
}

// mergedBy is the write that merged the entity into another.
func (e *Entity) mergedBy() Written {
	for _, h := range e.Handovers() {
		if at := slices.IndexFunc(h.History, func(w Written) bool { return w.Order == e.mergedAt }); at >= 0 {
			return h.History[at]
		}
	}
	return Written{}
}

// without is the entity that id would be a name of if some decisions had not been made.
func (e *Entity) without(hidden hiding, id model.ElementID) *Entity {
	if e.naming == nil {
		return e
	}
	return newNaming(e.naming.elements, e.naming.handovers, hidden).Entity(id)
}

// with is the entity that id would be a name of after a new decision that changes some of the Handovers.
func (e *Entity) with(writes []model.Write, id model.ElementID) *Entity {
	handovers := slices.Clone(e.Handovers())
	for i, h := range handovers {
		if at := slices.IndexFunc(writes, func(w model.Write) bool { return w.Element == h.From && w.Key == h.Key }); at >= 0 {
			latest := Written{Value: writes[at].Value, Order: model.Order{0xff}} // above any clock
			handovers[i].History = append([]Written{latest}, h.History...)
		}
	}
	return newNaming(e.Related(), handovers, nil).Entity(id)
}

// Handover is a RENAMED_TO or MERGED_INTO link, with its history.
type Handover struct {
	From    model.ElementID
	Key     model.ValueKey
	History []Written
}

// Naming sorts some related elements into entities.
//
// All names that a rename connects are one entity, and the latest rename gives its present name.
// So if one person renames Cart to Basket and another renames it to Bag, the three are one entity
// until their branch is resolved. An entity is merged into the target of its latest merge, unless
// later merges would make that a circle.
type Naming struct {
	elements  []model.ElementID
	handovers []Handover
	entities  map[model.ElementID]*Entity
}

// NewNaming reads the renames and merges from each of elements. None may lead to an element that is not listed.
func NewNaming(log Log, elements []model.ElementID, keys func(from model.ElementID) []model.ValueKey) *Naming {
	elements = slices.Sorted(slices.Values(elements))
	var handovers []Handover
	for _, from := range elements {
		names := []model.ElementID{from}
		for _, k := range keys(from) {
			handovers = append(handovers, Handover{from, k, slices.Collect(causal(log, names, log.RawWrites(names, k)))})
		}
	}
	return newNaming(elements, handovers, nil)
}

// Entity is the entity that one of the naming's elements is a name of.
func (n *Naming) Entity(id model.ElementID) *Entity { return n.entities[id] }

// link is a handover that holds.
type link struct {
	from, to model.ElementID
	since    model.Order
}

func newNaming(elements []model.ElementID, handovers []Handover, hidden hiding) *Naming {
	n := &Naming{elements, handovers, make(map[model.ElementID]*Entity, len(elements))}
	for _, id := range elements {
		n.entities[id] = &Entity{Names: []model.ElementID{id}, naming: n}
	}
	n.rename(linksOf(model.RenamedTo, handovers, hidden))
	n.merge(linksOf(model.MergedInto, handovers, hidden))
	return n
}

// linksOf lists the handovers of one kind that hold, the latest first. Stating one again does not make it later.
func linksOf(kind string, handovers []Handover, hidden hiding) (links []link) {
	for _, h := range handovers {
		l := link{from: h.From, to: h.Key.To}
		for w := range hidden.from(slices.Values(h.History)) {
			if w.Value == "" {
				break
			}
			l.since = w.Order
		}
		if h.Key.Key == kind && l.since != (model.Order{}) && l.from != l.to {
			links = append(links, l)
		}
	}
	slices.SortStableFunc(links, func(a, b link) int { return b.since.Compare(a.since) })
	return links
}

func (n *Naming) rename(links []link) {
	next := map[model.ElementID]model.ElementID{}
	for _, l := range links {
		next[l.from] = cmp.Or(next[l.from], l.to)
		kept, joined := n.entities[l.from], n.entities[l.to]
		if len(kept.Names) < len(joined.Names) {
			kept, joined = joined, kept
		}
		if kept != joined {
			kept.Names = append(kept.Names, joined.Names...)
			for _, id := range joined.Names {
				n.entities[id] = kept
			}
		}
	}
	named := map[*Entity]bool{}
	for _, l := range links {
		e := n.entities[l.from]
		if named[e] {
			continue
		}
		named[e] = true
		present := l.to
		for steps := 0; next[present] != ""; steps++ { // the new name may have been renamed by someone with a lower clock
			if present = next[present]; steps > len(e.Names) { // a circle
				present = l.to
				break
			}
		}
		slices.Sort(e.Names)
		e.Names = slices.Insert(slices.DeleteFunc(e.Names, func(id model.ElementID) bool { return id == present }), 0, present)
	}
}

func (n *Naming) merge(links []link) {
	for _, l := range links {
		if from, into := n.entities[l.from], n.entities[l.to]; from.Into == nil && into.Root() != from {
			from.Into, from.mergedAt = into, l.since
			into.Merged = slices.Insert(into.Merged, 0, from)
		}
	}
}
