package graph

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"precedent/model"
)

// oracle is the definition of the graph, written for plainness: sort every event and apply them one by one.
type oracle struct {
	events     []*model.Event
	names      map[model.ElementID]model.Name
	values     map[model.ElementID]map[model.ValueKey]string
	records    map[model.DecisionID]*model.Event
	authority  map[model.DecisionID]map[model.ElementID]bool
	supersedes map[model.DecisionID][]model.DecisionID
}

func plainReplay(events []*model.Event, include func(*model.Event) bool) *oracle {
	o := &oracle{
		names: map[model.ElementID]model.Name{}, values: map[model.ElementID]map[model.ValueKey]string{},
		records: map[model.DecisionID]*model.Event{}, authority: map[model.DecisionID]map[model.ElementID]bool{},
		supersedes: map[model.DecisionID][]model.DecisionID{},
	}
	o.events = slices.SortedFunc(slices.Values(events), func(a, b *model.Event) int {
		return cmp.Or(cmp.Compare(a.Lamport, b.Lamport), cmp.Compare(a.Hash, b.Hash))
	})
	o.events = slices.DeleteFunc(o.events, func(e *model.Event) bool { return e.Decision.ID != e.Decision.ContentID() || !include(e) })
	for _, e := range o.events {
		o.apply(e)
	}
	return o
}

func datedBy(at time.Time) func(*model.Event) bool {
	return func(e *model.Event) bool { return at.IsZero() || !e.Date().After(at) }
}

func (o *oracle) apply(e *model.Event) {
	d := &e.Decision
	ensure := func(id model.ElementID, name model.Name) {
		if o.values[id] == nil {
			o.names[id], o.values[id] = name, map[model.ValueKey]string{}
		}
	}
	for _, m := range d.Mutations {
		switch m.Op {
		case model.UpsertElement:
			ensure(m.Element, model.Name{Kind: m.Kind, Name: m.Name})
			for key, value := range m.Props {
				o.values[m.Element][model.ValueKey{Key: key}] = value
			}
		case model.SetProp:
			o.values[m.Element][model.ValueKey{Key: m.Key}] = m.Value
		case model.AddLink:
			o.values[m.From][model.ValueKey{Key: m.LinkKind, To: m.To}] = model.Linked
		case model.RetireLink:
			o.values[m.From][model.ValueKey{Key: m.LinkKind, To: m.To}] = ""
		}
	}
	if o.records[d.ID] == nil {
		o.records[d.ID], o.authority[d.ID] = e, map[model.ElementID]bool{}
	}
	for _, id := range d.Shapes {
		ensure(id, model.Name{})
		if _, set := o.authority[d.ID][id]; !set {
			o.authority[d.ID][id] = slices.Contains(d.Targets, id) || len(d.Targets) == 0 && !d.ProvenanceOnly
		}
	}
	o.supersedes[d.ID] = append(o.supersedes[d.ID], d.Supersedes...)
}

func (o *oracle) ancestry(element model.ElementID, id model.DecisionID, found map[model.DecisionID]bool) map[model.DecisionID]bool {
	if !found[id] && o.authority[id][element] {
		found[id] = true
		for _, below := range o.supersedes[id] {
			o.ancestry(element, below, found)
		}
	}
	return found
}

// heads are the decisions that reach back to every decision that reaches them.
func (o *oracle) heads(element model.ElementID) []model.DecisionID {
	below := map[model.DecisionID]map[model.DecisionID]bool{}
	for id := range o.records {
		below[id] = o.ancestry(element, id, map[model.DecisionID]bool{})
	}
	heads := []model.DecisionID{}
	for _, e := range slices.Backward(o.events) {
		id := e.Decision.ID
		top := o.records[id] == e && o.authority[id][element]
		for other := range o.records {
			top = top && (!below[other][id] || below[id][other])
		}
		if top {
			heads = append(heads, id)
		}
	}
	return heads
}

// sides gives each head's side, and the values after replaying its ancestry. The last entry is for what all share.
func (o *oracle) sides(element model.ElementID) (sides [][]model.DecisionID, results []map[model.ValueKey]string) {
	var ancestries []map[model.DecisionID]bool
	heads := o.heads(element)
	for _, head := range heads {
		found := map[model.DecisionID]bool{}
		for _, other := range heads { // in a ring, the walk from one head stops at the others
			found[other] = other != head
		}
		o.ancestry(element, head, found)
		maps.DeleteFunc(found, func(id model.DecisionID, _ bool) bool { return id != head && slices.Contains(heads, id) })
		ancestries = append(ancestries, found)
	}
	shared := maps.Clone(ancestries[0])
	for _, ancestry := range ancestries {
		maps.DeleteFunc(shared, func(id model.DecisionID, _ bool) bool { return !ancestry[id] })
	}
	for _, ancestry := range append(ancestries, shared) {
		sides = append(sides, slices.DeleteFunc(slices.Sorted(maps.Keys(ancestry)), func(id model.DecisionID) bool { return shared[id] }))
		results = append(results, plainReplay(o.events, func(e *model.Event) bool { return ancestry[e.Decision.ID] }).values[element])
	}
	return sides, results
}

// repeatsAResolution reports whether one of the heads supersedes several decisions, and another decision does just the same.
func (o *oracle) repeatsAResolution(heads []model.DecisionID) bool {
	return slices.ContainsFunc(heads, func(head model.DecisionID) bool {
		writes := o.records[head].Decision.FinalWrites()
		return len(o.supersedes[head]) > 1 && len(writes) > 0 && slices.ContainsFunc(o.events, func(e *model.Event) bool {
			return e.Decision.ID != head && slices.Equal(e.Decision.FinalWrites(), writes)
		})
	})
}

func (o *oracle) export() (text, digest string) {
	type element struct {
		ID    model.ElementID `json:"id"`
		Kind  string          `json:"kind"`
		Name  string          `json:"name"`
		Props string          `json:"props"`
	}
	type link struct {
		From model.ElementID `json:"f"`
		Kind string          `json:"k"`
		To   model.ElementID `json:"t"`
	}
	type decision struct {
		ID      model.DecisionID `json:"id"`
		Lamport int64            `json:"lamport"`
		Title   string           `json:"title"`
	}
	type shape struct {
		Authority bool             `json:"authority"`
		Decision  model.DecisionID `json:"decision"`
		Element   model.ElementID  `json:"element"`
	}
	var export struct {
		OK        bool       `json:"ok"`
		Elements  []element  `json:"elements"`
		Links     []link     `json:"links"`
		Decisions []decision `json:"decisions"`
		Shapes    []shape    `json:"shapes"`
	}
	for _, id := range slices.Sorted(maps.Keys(o.values)) {
		var props []string
		for _, k := range slices.SortedFunc(maps.Keys(o.values[id]), model.ValueKey.Compare) {
			if value := o.values[id][k]; !k.IsLink() {
				props = append(props, k.Key+"="+strings.ReplaceAll(value, "\n", " "))
			} else if value != "" {
				export.Links = append(export.Links, link{id, k.Key, k.To})
			}
		}
		export.Elements = append(export.Elements, element{id, o.names[id].Kind, o.names[id].Name, strings.Join(props, "\n")})
	}
	for _, id := range slices.Sorted(maps.Keys(o.records)) {
		export.Decisions = append(export.Decisions, decision{id, o.records[id].Lamport, o.records[id].Decision.Title})
		for _, element := range slices.Sorted(maps.Keys(o.authority[id])) {
			export.Shapes = append(export.Shapes, shape{o.authority[id][element], id, element})
		}
	}
	hashed, _ := json.Marshal(export)
	text = strings.NewReplacer(`"ok":false`, `"ok":true`, ":null", ":[]").Replace(string(hashed[:len(hashed)-1]))
	return text, fmt.Sprintf("sha256:%x", sha256.Sum256(hashed))
}
