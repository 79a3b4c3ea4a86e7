package app

import (
	"cmp"
	"context"
	"time"

	"precedent/graph"
	"precedent/model"
)

// reading shapes answers from the graph while it is open.
type reading struct {
	*graph.Reader
	titles map[model.Serial]DecisionRef
}

// read runs fn on the graph as of at, where the zero time means now.
func read[T any](ctx context.Context, a *App, at time.Time, fn func(*reading) (T, error)) (answer T, err error) {
	err = a.graph.Read(ctx, func(r *graph.Reader) (err error) {
		answer, err = fn(newReading(r.AsOf(at)))
		return err
	})
	if err != nil {
		var nothing T
		return nothing, err
	}
	return answer, nil
}

// current stands for now where a read takes a time.
var current time.Time

func newReading(r *graph.Reader) *reading { return &reading{r, map[model.Serial]DecisionRef{}} }

// orEmpty keeps a list from being null in JSON.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// pageOf returns the part of a list that a page selects.
func pageOf[T any](list []T, page Page) []T {
	list = list[min(max(page.Offset, 0), len(list)):]
	if page.Limit > 0 {
		list = list[:min(page.Limit, len(list))]
	}
	return list
}

// holds reports whether the item at index is on the page.
func (p Page) holds(index int) bool {
	return index >= p.Offset && (p.Limit <= 0 || index < p.Offset+p.Limit)
}

// ref names exactly this element, whatever it has become.
func (r *reading) ref(id model.ElementID) ElementRef {
	name := r.Name(id).Shown()
	return ElementRef{id, name.Name, name.Kind}
}

func listedRef(l graph.Listed) ElementRef {
	name := l.Name()
	return ElementRef{l.Element(), name.Name, name.Kind}
}

func (r *reading) slot(k model.ValueKey) Slot {
	switch id, isState := k.StateOf(); {
	case k.Forwards():
		return Slot{ValueKey: k, Target: new(r.ref(k.To))}
	case k.IsLink():
		return Slot{ValueKey: k, Target: new(r.ref(r.Root(k.To)))}
	case isState:
		known := append(r.decisionRefs([]model.DecisionID{id}), DecisionRef{ID: id, Title: string(id)})
		return Slot{ValueKey: k, Decision: &known[0]}
	}
	return Slot{ValueKey: k}
}

func decisionRef(e *model.Event) DecisionRef {
	return DecisionRef{e.Decision.ID, e.Decision.Title, cmp.Or(e.Decision.Author, e.Actor), e.Date()}
}

func (r *reading) decisionRefAt(serial model.Serial) DecisionRef {
	ref, ok := r.titles[serial]
	if !ok {
		ref = decisionRef(r.Brief(serial))
		r.titles[serial] = ref
	}
	return ref
}

// decisionRefs leaves out the decisions that have not arrived, and those that were retracted.
func (r *reading) decisionRefs(ids []model.DecisionID) []DecisionRef {
	refs := []DecisionRef{}
	for _, id := range ids {
		if d, ok := r.Find(id); ok && !r.IsVoid(d.Serial) {
			refs = append(refs, r.decisionRefAt(d.Serial))
		}
	}
	return refs
}

// decisionOf is an event's decision as a list shows it, without its elements.
func (r *reading) decisionOf(serial model.Serial, e *model.Event, standing model.Standing) Decision {
	d := &e.Decision
	shown := Decision{
		DecisionRef: decisionRef(e), Rationale: d.Rationale, Lamport: e.Lamport, Summary: d.Summary, Standing: standing,
		Refs: model.ParseRefs(d.OwnRefs()), Supersedes: d.Supersedes, Install: e.Install, Updates: r.updates(serial, standing, listedComments),
	}
	if origin := d.Origin(); origin != (model.Origin{}) {
		shown.Origin = new(origin)
	}
	shown.FutureDate, shown.Upkeep = r.IsMisdated(shown.When), r.isUpkeep(serial, e)
	return shown
}

// decisionWithElements is a decision with the elements that it touches, for a list that is not about one element.
func (r *reading) decisionWithElements(m graph.Match) Decision {
	event := r.Event(m.Serial)
	d := r.decisionOf(m.Serial, event, m.Standing)
	seen, roles := map[model.ElementID]bool{}, event.Decision.Roles(nil)
	for _, deciding := range []bool{true, false} {
		for _, id := range event.Decision.Shapes {
			if root := r.Root(id); !seen[root] && model.RoleOn(roles, id).Authority == deciding {
				seen[root] = true
				d.Elements = append(d.Elements, r.ref(root))
				d.IsHead = d.IsHead || deciding && r.isHead(d.ID, id)
			}
		}
	}
	return d
}

func (r *reading) isHead(id model.DecisionID, elements ...model.ElementID) bool {
	for _, element := range elements {
		for _, head := range r.Heads(element) {
			if head.ID == id {
				return true
			}
		}
	}
	return false
}

func (r *reading) heads(id model.ElementID) []model.DecisionID {
	heads := []model.DecisionID{}
	for _, head := range r.Heads(id) {
		heads = append(heads, head.ID)
	}
	return heads
}

// branchedMembers lists the entities of a family that have an open branch, by their present names.
func (r *reading) branchedMembers(family []model.ElementID) (members []ElementRef) {
	for _, id := range family {
		if len(r.Heads(id)) > 1 && r.Entity(id).ID() == id {
			members = append(members, r.ref(id))
		}
	}
	return members
}

// rootAndBranched lists the members of a family whose heads count as its heads: the root, and any with a branch.
func (r *reading) rootAndBranched(family []model.ElementID) []model.ElementID {
	members := family[:1:1]
	for _, member := range r.branchedMembers(family[1:]) {
		members = append(members, member.ID)
	}
	return members
}
