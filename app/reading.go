package app

import (
	"cmp"
	"context"
	"strings"
	"time"

	"precedent/app/answers"
	"precedent/graph"
	"precedent/model"
)

// reading shapes answers from the graph while it is open.
type reading struct {
	*graph.Reader
	titles map[model.Serial]answers.DecisionRef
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

func newReading(r *graph.Reader) *reading {
	return &reading{Reader: r, titles: map[model.Serial]answers.DecisionRef{}}
}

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
func (r *reading) ref(id model.ElementID) answers.ElementRef {
	name := r.Name(id).Shown()
	return answers.ElementRef{ID: id, Name: name.Name, Kind: name.Kind}
}

func listedRef(l graph.Listed) answers.ElementRef {
	name := l.Name()
	return answers.ElementRef{ID: l.Element(), Name: name.Name, Kind: name.Kind}
}

func (r *reading) slot(k model.ValueKey) answers.Slot {
	switch id, isState := k.StateOf(); {
	case k.Forwards():
		return answers.Slot{ValueKey: k, Target: new(r.ref(k.To))}
	case k.IsLink():
		return answers.Slot{ValueKey: k, Target: new(r.ref(r.Root(k.To)))}
	case isState:
		known := append(r.decisionRefs([]model.DecisionID{id}), answers.DecisionRef{ID: id, Title: string(id)})
		return answers.Slot{ValueKey: k, Decision: &known[0]}
	}
	return answers.Slot{ValueKey: k}
}

func decisionRef(e *model.Event) answers.DecisionRef {
	return answers.DecisionRef{ID: e.Decision.ID, Title: e.Decision.Title, Author: cmp.Or(e.Decision.Author, e.Actor), When: e.Date()}
}

func (r *reading) decisionRefAt(serial model.Serial) answers.DecisionRef {
	ref, ok := r.titles[serial]
	if !ok {
		ref = decisionRef(r.Brief(serial))
		r.titles[serial] = ref
	}
	return ref
}

// decisionRefs leaves out the decisions that have not arrived, and those that were retracted.
func (r *reading) decisionRefs(ids []model.DecisionID) []answers.DecisionRef {
	refs := []answers.DecisionRef{}
	for _, id := range ids {
		if d, ok := r.Find(id); ok && !r.IsVoid(d.Serial) {
			refs = append(refs, r.decisionRefAt(d.Serial))
		}
	}
	return refs
}

// decisionOf is an event's decision as a list shows it, without its elements.
func (r *reading) decisionOf(serial model.Serial, e *model.Event, standing model.Standing) answers.Decision {
	d := &e.Decision
	shown := answers.Decision{
		DecisionRef: decisionRef(e), Rationale: d.Rationale, Lamport: e.Lamport, Summary: strings.TrimRight(d.Summary, " \t"), Standing: standing,
		Refs: model.ParseRefs(d.OwnRefs()), Supersedes: d.Supersedes, Install: e.Install, Updates: r.updates(serial, standing, listedComments),
	}
	if origin := d.Origin(); origin != (model.Origin{}) {
		shown.Origin = new(origin)
	}
	shown.FutureDate, shown.Upkeep = r.IsMisdated(shown.When), r.isUpkeep(serial, e)
	return shown
}

// decisionWithElements is a decision with the elements that it touches, for a list that is not about one element.
func (r *reading) decisionWithElements(m graph.Match) answers.Decision {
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
func (r *reading) branchedMembers(family []model.ElementID) (members []answers.ElementRef) {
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

func inParts[T answers.Long[T]](ctx context.Context, a *App, at time.Time, fn func(r *reading, each func(T) error) error) answers.Parts[T] {
	return func(start func(), each func(T) error) error {
		return a.graph.Read(ctx, func(r *graph.Reader) error {
			start()
			return fn(newReading(r.AsOf(at)), each)
		})
	}
}

// eachRun hands on what shape makes of the items, in order, a run at a time.
func eachRun[I, O any](r *reading, items []I, effort graph.Effort, shape func(*reading, *I) O, each func([]O) error) error {
	for run := range graph.Runs(r.Reader, items, effort, func(r *graph.Reader, item *I) O { return shape(newReading(r), item) }) {
		if err := each(run); err != nil {
			return err
		}
	}
	return r.Err()
}
