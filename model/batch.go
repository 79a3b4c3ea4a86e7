package model

import (
	"fmt"
	"math"
	"slices"
	"time"

	"precedent/model/codes"
)

// World is the graph that a batch is written on.
type World interface {
	Element(ElementID) (Known, bool)
	// Named lists the elements with this name, of any kind.
	Named(name string) []Name
	// Value is the last write to a value, under any name that the element has had.
	Value(ElementID, ValueKey) Written
	Decision(DecisionID) (Past, bool)
	// Install is the writer of an event.
	Install(Serial) InstallID
	// Fork is the open branch of an element.
	Fork(ElementID) *Fork
}

// Known is an element in a World.
type Known struct {
	Name
	Heads []DecisionID
	// Family is the element that this one now is, and then all that were renamed or merged into that.
	Family []ElementID
}

// Past is a decision in a World.
type Past struct {
	Event *Event // its first
	// Dates and Installs are those of all its events.
	Dates    []time.Time
	Installs []InstallID
	Standing Standing
}

// Writer is who records a batch, and where their shard and the clock stand.
type Writer struct {
	Install InstallID
	Owns    func(InstallID) bool // whether this store writes or wrote as an install
	Actor   string
	Now     time.Time
	Last    Hash
	Clock   int64 // the highest in any shard
}

// Planned is what becomes of one draft.
type Planned struct {
	// Event is the one to write, less its mutations, or for a Retry the one that the log holds.
	Event *Event
	Retry bool
}

// Change is a write, with what it replaces.
type Change struct {
	Write
	Before string
}

// Plan is a whole batch, checked and ready to append.
type Plan struct {
	Items []Planned
	Lines []byte
	// Changes are those of a batch of one.
	Changes []Change
	// Names spells every element that the batch mentions.
	Names map[ElementID]Name
	// Created lists the new elements, and Open those written to that are still branched.
	Created, Open []ElementID
	Warnings      []string
}

type batch struct {
	Plan
	world  World
	writer Writer
	policy Policy
	single bool

	elements map[ElementID]*element
	named    map[string][]Name // the elements that the batch introduces, by normalised name
	written  map[DecisionID]*Event
	// lastItem maps each variant that the log holds of the batch's decisions to the last item that states it.
	lastItem map[DecisionID]int
}

// element is an element as the batch has left it so far.
type element struct {
	Known
	id     ElementID
	exists bool
	values map[ValueKey]Written
	fork   *Fork // as it was before the batch
}

func (e *element) root() ElementID {
	if len(e.Family) > 0 {
		return e.Family[0]
	}
	return e.id
}

// PlanBatch checks every draft, in order and each on top of those before it, and returns
// the lines to append. One bad draft fails the whole batch.
func PlanBatch(world World, writer Writer, drafts []Draft, policy Policy) (*Plan, error) {
	if len(drafts) > MaxBatchDecisions {
		return nil, errBatchTooLarge
	}
	b := &batch{
		world: world, writer: writer, policy: policy, single: len(drafts) == 1,
		elements: map[ElementID]*element{}, named: map[string][]Name{},
		written: make(map[DecisionID]*Event, len(drafts)), lastItem: map[DecisionID]int{},
	}
	b.Names = map[ElementID]Name{}
	blame := func(i int, err error) error {
		if len(drafts) == 1 {
			return err
		}
		return fmt.Errorf("decision %d of %d: %w", i+1, len(drafts), err)
	}
	items := make([]*compiled, len(drafts))
	for i := range drafts {
		err := b.checkText(&drafts[i])
		if err == nil {
			items[i], err = b.compile(&drafts[i])
		}
		if err != nil {
			return nil, blame(i, err)
		}
		for id := range b.variants(items[i]) {
			b.lastItem[id] = i
		}
	}
	b.Items = make([]Planned, 0, len(items))
	b.Lines = make([]byte, 0, roughSize(items))
	for i, c := range items {
		if err := b.place(i, c); err != nil {
			return nil, blame(i, err)
		}
		items[i] = nil
	}
	b.Open = slices.DeleteFunc(sortedSet(b.Open), func(id ElementID) bool { return len(b.element(id).Heads) < 2 })
	return &b.Plan, nil
}

// roughSize is a little above the size of the lines, so that a large batch is not copied as it grows.
func roughSize(items []*compiled) (size int) {
	for _, c := range items {
		size += 600 + len(c.Title) + len(c.Rationale) + len(c.Refs) + len(c.Summary) + 160*len(c.Mutations)
	}
	return size
}

func (b *batch) element(id ElementID) *element {
	e := b.elements[id]
	if e == nil {
		e = &element{id: id}
		e.Known, e.exists = b.world.Element(id)
		b.elements[id] = e
	}
	return e
}

func (b *batch) introduce(id ElementID, name Name) {
	e := b.element(id)
	if e.Name.Name == "" {
		e.Name = name
		b.named[Norm(name.Name)] = append(b.named[Norm(name.Name)], name)
	}
	b.Names[id] = e.Name
}

// held is the last write to a value.
func (b *batch) held(w Write) Written {
	e := b.element(b.element(w.Element).root())
	if last, ok := e.values[w.Key]; ok || len(e.Family) == 0 {
		return last
	}
	return b.world.Value(w.Element, w.Key)
}

// place records one decision on top of the heads, unless it is a retry.
func (b *batch) place(item int, c *compiled) error {
	if known, err := b.retryOf(item, c); known != nil || err != nil {
		b.Items = append(b.Items, Planned{Event: known, Retry: true})
		b.Open = append(b.Open, c.Targets...)
		return err
	}
	if err := b.checkDate(c); err != nil {
		if !b.policy.AsHistory {
			return err
		}
		b.Warnings = append(b.Warnings, fmt.Sprintf("%q is kept as a note, since later decisions hold its values", c.Title))
		return b.place(item, b.asHistory(c))
	}
	if err := b.checkRetires(c); err != nil {
		return err
	}
	for _, id := range c.creates {
		if !b.element(id).exists {
			c.Targets = append(c.Targets, id)
		}
	}
	c.Targets = sortedSet(c.Targets)
	c.ProvenanceOnly = len(c.Targets) == 0
	if err := b.supersede(c); err != nil {
		return err
	}
	return b.write(c)
}

func (b *batch) write(c *compiled) error {
	if b.writer.Clock == math.MaxInt64 {
		return Refuse(codes.ClockExhausted, "the log's clock has reached its end")
	}
	b.writer.Clock++
	event := &Event{Decision: b.unusedVariant(c), Header: Header{
		Op: OpAssert, Actor: b.writer.Actor, Install: b.writer.Install, Lamport: b.writer.Clock,
		RecordedAt: c.date.Format(time.RFC3339), Parents: ParentsOf(b.writer.Last),
	}}
	line, d := event.Encode(), &event.Decision
	if len(line) > MaxWrittenLine {
		return errDecisionTooLarge
	}
	b.Lines = append(append(b.Lines, line...), '\n')
	b.writer.Last, b.written[d.ID] = event.Hash, event

	for w := range d.Writes() {
		if b.single {
			b.Changes = append(b.Changes, Change{w, b.held(w).Value})
		}
		e := b.element(b.element(w.Element).root())
		if e.values == nil {
			e.values = map[ValueKey]Written{}
		}
		e.values[w.Key] = Written{Decision: d.ID, Date: c.date.Unix(), Value: w.Value}
	}
	d.Mutations, d.Summary = nil, "" // they are in the line, and would be much of a large batch's memory
	b.Items = append(b.Items, Planned{Event: event})
	for _, id := range d.Shapes {
		e := b.element(id)
		b.Names[id] = e.Name
		if !e.exists {
			e.exists = true
			b.Created = append(b.Created, id)
		}
	}
	for _, id := range d.Targets {
		e := b.element(id)
		left := slices.DeleteFunc(slices.Clone(e.Heads), func(head DecisionID) bool { return slices.Contains(d.Supersedes, head) })
		e.Heads = append([]DecisionID{d.ID}, left...)
		if len(left) > 0 {
			b.Open = append(b.Open, id)
		}
	}
	if len(d.Shapes) == 0 {
		b.Warnings = append(b.Warnings, fmt.Sprintf("%q is on no element, so context and history will not show it", d.Title))
	}
	return nil
}
