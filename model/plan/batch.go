package plan

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"precedent/model"
	"precedent/model/codes"
	"precedent/model/derive"
)

type batch struct {
	Plan
	world  World
	writer Writer
	policy model.Policy
	lines  io.Writer
	// single is set if the batch is one act: one item, or a statement with what follows from it.
	single bool

	elements map[model.ElementID]*element
	named    map[string][]model.Name // the elements that the batch introduces, by normalised name
	written  map[model.DecisionID]Planned
	// lastItem maps the first wording of each item to the last item that has it.
	lastItem map[model.DecisionID]int
	// amended keeps the answers of World.Amended.
	amended map[model.ElementID][]Past
}

// element is one element id as the batch has left it so far.
type element struct {
	id       model.ElementID
	name     model.Name
	exists   bool
	entity   *derive.Entity // as it was before the batch
	rawHeads []model.DecisionID
	// heads are the entity's. They are kept under its present name.
	heads []model.DecisionID
	// values are the batch's writes. They are kept under the root of the family, but for renames and merges.
	values map[model.ValueKey]derive.Written
	// successors lists the roots that have superseded this one at some point of the batch.
	successors []model.ElementID
}

// Batch checks every item, in order and each on top of those before it, and writes the lines to
// append to lines. One bad item fails the whole batch, and what was written must then be dropped.
func Batch(world World, writer Writer, items []Item, policy model.Policy, lines io.Writer) (*Plan, error) {
	if len(items) > model.MaxBatchDecisions {
		return nil, model.ErrBatchTooLarge
	}
	b := &batch{
		world: world, writer: writer, policy: policy, lines: lines, single: len(items) == 1 || len(items) > 1 && items[0].says != nil,
		elements: map[model.ElementID]*element{}, named: map[string][]model.Name{}, amended: map[model.ElementID][]Past{},
		written: make(map[model.DecisionID]Planned, len(items)), lastItem: make(map[model.DecisionID]int, len(items)),
	}
	b.Names = map[model.ElementID]model.Name{}
	blame := func(i int, err error) error {
		if len(items) == 1 {
			return err
		}
		return fmt.Errorf("decision %d of %d: %w", i+1, len(items), err)
	}
	all := make([]*compiled, len(items))
	for i := range items {
		err := b.checkText(&items[i])
		if err == nil {
			all[i], err = b.compile(&items[i])
		}
		if err != nil {
			return nil, blame(i, err)
		}
		b.lastItem[all[i].FirstWordingID()] = i
		if direct := all[i].withoutReview; direct != nil {
			b.lastItem[direct.FirstWordingID()] = i
		}
	}
	b.Items = make([]Planned, 0, len(all))
	for i, c := range all {
		var err error
		if edit := items[i].pathsEdit; edit != nil {
			err = b.placeAcceptedUpkeep(i, c, edit)
		} else if a := items[i].amends; a != nil {
			err = b.placeAmended(i, c, *a)
		} else {
			err = b.place(i, c)
		}
		if err != nil {
			return nil, blame(i, err)
		}
		all[i] = nil
	}
	b.Open = b.openBranches()
	return &b.Plan, nil
}

func sortedSet[T cmp.Ordered](items []T) []T {
	slices.Sort(items)
	return slices.Compact(items)
}

func idsOf(nodes []derive.Node) (ids []model.DecisionID) {
	for _, node := range nodes {
		ids = append(ids, node.ID)
	}
	return ids
}

func (b *batch) element(id model.ElementID) *element {
	e := b.elements[id]
	if e == nil {
		e = &element{id: id, exists: b.world.Exists(id), entity: derive.Alone(id)}
		if e.exists {
			raw, _ := b.world.RawHeads(id)
			e.name, e.entity, e.rawHeads, e.heads = b.world.Name(id), b.world.Entity(id), idsOf(raw), idsOf(b.world.Heads(id))
		}
		b.elements[id] = e
	}
	return e
}

// present is the element that keeps the heads of id's entity.
func (b *batch) present(id model.ElementID) *element { return b.element(b.element(id).entity.ID()) }

func (b *batch) root(id model.ElementID) model.ElementID { return b.element(id).entity.Root().ID() }

func (b *batch) isBranched(id model.ElementID) bool { return len(b.present(id).heads) > 1 }

func (b *batch) introduce(id model.ElementID, name model.Name) {
	e := b.element(id)
	if e.name.Name == "" {
		e.name = name
		b.named[model.Norm(name.Name)] = append(b.named[model.Norm(name.Name)], name)
	}
	b.Names[id] = e.name.Shown()
}

// keeper is the element under which the batch keeps a write.
func (b *batch) keeper(w model.Write) *element {
	if w.Key.Forwards() {
		return b.element(w.Element)
	}
	return b.element(b.root(w.Element))
}

// held takes the element and the key of w, and returns the last write to that value, in the batch or before it.
func (b *batch) held(w model.Write) derive.Written {
	if last, ok := b.keeper(w).values[w.Key]; ok || !b.world.Exists(w.Element) {
		return last
	}
	return derive.Newest(derive.HistoryOf(b.world, w))
}

// place records one decision on top of the heads, unless it is a retry.
func (b *batch) place(item int, c *compiled) error {
	if c.proposed {
		// What may not be recorded again may still be proposed, so a refusal does not count here.
		if known, _ := b.retryOf(item, c.withoutReview); known != nil {
			return b.retry(c.withoutReview, known)
		}
	}
	if known, err := b.retryOf(item, c); err != nil {
		return err
	} else if known != nil {
		return b.retry(c, known)
	} else if c.underNewNames != nil {
		return b.place(item, c.underNewNames)
	}
	if err := b.checkDate(c); err != nil {
		if !b.policy.AsHistory {
			return err
		}
		b.Warnings = append(b.Warnings, fmt.Sprintf("%q is kept as a note, since later decisions have overtaken it", c.Title))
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
	if err := b.closeSuperseded(c); err != nil {
		return err
	}
	c.Targets = sortedSet(c.Targets)
	c.ProvenanceOnly = len(c.Targets) == 0
	if !c.accepted {
		c.Decision = b.unusedVariant(c)
	}
	if c.proposed {
		return b.propose(c)
	}
	if err := b.supersede(c); err != nil {
		return err
	}
	event, err := b.append(c.Decision, c.date)
	if err != nil {
		return err
	}
	b.noteChanges(&event.Decision)
	b.apply(&event.Decision, c.date)
	b.finish(Planned{Event: event, Verb: c.verb})
	return nil
}

// append adds one event to the lines.
func (b *batch) append(d model.Decision, date time.Time) (*model.Event, error) {
	if b.writer.Clock == math.MaxInt64 {
		return nil, model.Refuse(codes.ClockExhausted, "the log's clock has reached its end")
	}
	b.writer.Clock++
	if d.Origin() == (model.Origin{}) && !d.Has(model.ReviewedMark) { // an accepted proposal keeps that of its author
		d.Refs = b.writer.Origin.AddTo(d.Refs)
	}
	event := &model.Event{Decision: d, Header: model.Header{
		Op: model.OpAssert, Actor: b.writer.Actor, Install: b.writer.Install, Lamport: b.writer.Clock,
		RecordedAt: date.Format(time.RFC3339), Parents: model.ParentsOf(b.writer.Last),
	}}
	line := event.Encode()
	if len(line) > model.MaxWrittenLine {
		return nil, model.ErrDecisionTooLarge
	}
	if _, err := b.lines.Write(append(line, '\n')); err != nil {
		return nil, err
	}
	b.writer.Last = event.Hash
	for _, id := range d.Shapes {
		e := b.element(id)
		b.Names[id] = e.name.Shown()
		if !e.exists {
			e.exists = true
			if id != unplaced.ID() {
				b.Created = append(b.Created, id)
			}
		}
	}
	return event, nil
}

// noteChanges lists what a single act changes. A value that a later item puts back has not changed.
func (b *batch) noteChanges(d *model.Decision) {
	if !b.single {
		return
	}
	earlier := len(b.Changes)
	for _, w := range d.FinalWrites() {
		at := slices.IndexFunc(b.Changes[:earlier], func(c Change) bool { return c.Element == w.Element && c.Key == w.Key })
		if at >= 0 && b.Changes[at].Before == w.Value {
			b.Changes, earlier = slices.Delete(b.Changes, at, at+1), earlier-1
		} else if at >= 0 {
			b.Changes[at].Value = w.Value
		} else {
			b.Changes = append(b.Changes, Change{w, b.held(w).Value})
		}
	}
}

// apply shows a decision's writes and its place among the heads to the items that follow.
func (b *batch) apply(d *model.Decision, date time.Time) {
	for w := range d.Writes() {
		e := b.keeper(w)
		if e.values == nil {
			e.values = map[model.ValueKey]derive.Written{}
		}
		e.values[w.Key] = derive.Written{Decision: d.ID, Date: date.Unix(), Value: w.Value}
	}
	onTop := func(heads []model.DecisionID) []model.DecisionID {
		return append([]model.DecisionID{d.ID}, slices.DeleteFunc(slices.Clone(heads), func(head model.DecisionID) bool {
			return head == d.ID || slices.Contains(d.Supersedes, head)
		})...)
	}
	for _, id := range d.Targets {
		e, present := b.element(id), b.present(id)
		e.rawHeads = onTop(e.rawHeads)
		if len(present.heads) < 2 {
			present.heads = []model.DecisionID{d.ID}
		} else {
			present.heads = onTop(present.heads)
			b.Open = append(b.Open, present.id)
		}
	}
	if len(d.Shapes) == 0 {
		b.Warnings = append(b.Warnings, fmt.Sprintf("%q is on no element, so context and history will not show it", d.Title))
	}
}

// finish lists an item that was written.
func (b *batch) finish(p Planned) {
	d := &p.Event.Decision
	if !b.single {
		d.Mutations, d.Summary = nil, "" // they are in the line, and would be much of a large batch's memory
	}
	b.written[d.ID] = p
	b.Items = append(b.Items, p)
}
