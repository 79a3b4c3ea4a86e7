package derive

import (
	"slices"

	"precedent/model"
)

// Assessment is what follows from the values of one family.
type Assessment struct {
	// Standings lists each decision whose standing on the family is not the usual one. That is
	// Replaced for a decision with authority on the family, and Note for any other.
	Standings []Assessed
	// Heads has the heads of each entity in the family, by its present name.
	Heads map[model.ElementID][]Node
	// Branches has the open branch of each of those entities that has one.
	Branches map[model.ElementID]*Branch
	// Status is the status of the family as a whole, in lower case, if that keeps its decisions
	// from being in force. A proposal on an element that already has decisions is not such a status.
	Status string
	// Successors lists the elements that supersede the family.
	Successors []model.ElementID
	// DisputedPaths has what each side makes of the paths, while a branch disputes them.
	DisputedPaths []string
}

// Assessed is the standing of a decision on one family.
type Assessed struct {
	Serial   model.Serial // of its first event
	Standing model.Standing
}

// evidence is what is known of one decision on a family.
type evidence struct {
	id    model.DecisionID
	order model.Order
	// held counts its effects that count and still hold. counted is all of them, or unknown.
	held, counted int
	// stays is set if something keeps it in force although it sets no value that counts.
	stays    bool
	disputed bool
	// closes is set if it holds a value that closes the family, and is not the family's first decision.
	closes bool
	// incoming counts its SUPERSEDES links to the family. They count here like effects on the family.
	incoming int
	// record is set if it states the whole element, as an imported record does, and outdated if a later one has since.
	record, outdated bool
	// verdict is what became of it, if it is a proposal of either kind or a replaced note.
	verdict model.Standing
}

const unknown = -1

type assessor struct {
	*holding
	root     *Entity
	evidence map[model.Serial]*evidence
	// imposed holds the standings that state values impose.
	imposed map[model.DecisionID]model.Standing
	// familyStandings are the reasons, if any, why decisions on the family are not in force.
	familyStandings []familyStanding
	Assessment
}

// Assess works out the standings on the family of a root. On the way it shows visit the last write to each value.
func Assess(log Log, root *Entity, visit func(model.ValueKey, Written)) Assessment {
	a := &assessor{holding: newHolding(log, root), root: root, evidence: map[model.Serial]*evidence{}}
	var statuses []Written
	for k, history := range root.Values(log) {
		switch id, isState := k.StateOf(); {
		case isState:
			a.readState(id, history)
		case k == model.StatusKey:
			statuses = slices.Collect(history)
		case k == model.RevisionKey:
			a.readRevisions(slices.Collect(history))
		case k.IsBookkeeping():
			last := Newest(history)
			if visit(k, last); last.Decision != "" && last.Total == 0 && a.isUpkeep(last.Serial) {
				a.aboutWriter(last).stays = true
			}
		case k.NamesSuccessor():
			visit(k, a.readSupersededBy(k.To, history))
		default:
			visit(k, a.readHolders(history))
		}
	}
	for _, h := range root.Handovers() {
		if log.Entity(h.From).Root() == root {
			a.readHolders(slices.Values(h.History))
		}
	}
	a.readStatus(statuses)
	a.readSuperseders()
	a.Heads, a.Branches = map[model.ElementID][]Node{}, map[model.ElementID]*Branch{}
	for _, e := range root.Entities() {
		a.readHeads(e)
	}
	for serial, e := range a.evidence {
		if standing := a.standing(e); standing != model.Replaced || e.verdict == model.Replaced {
			a.Standings = append(a.Standings, Assessed{serial, standing})
		}
	}
	return a.Assessment
}

func (a *assessor) about(node Node) *evidence {
	e := a.evidence[node.Serial]
	if e == nil {
		e = &evidence{id: node.ID, order: node.Order, counted: unknown}
		a.evidence[node.Serial] = e
	}
	return e
}

// firstEventOf is the decision behind a write, and whether that has authority on the family.
func (a *assessor) firstEventOf(w Written) (node Node, authority bool) {
	if w.Authority && !w.Duplicate {
		return Node{ID: w.Decision, Order: w.Order, Serial: w.Serial}, true
	}
	record, _ := a.log.Record(w.Decision)
	return record.Node, slices.ContainsFunc(a.family, record.HasAuthority)
}

// aboutWriter is the evidence on the decision behind a write. One without authority on the
// family is a note there whatever it writes, so what is noted for it is thrown away.
func (a *assessor) aboutWriter(w Written) *evidence {
	node, authority := a.firstEventOf(w)
	if !authority {
		return &evidence{}
	}
	e := a.about(node)
	if !w.Spread && !w.Duplicate {
		e.counted = w.Total
	}
	return e
}

// readHolders credits the decisions that hold a value, and returns its last write.
func (a *assessor) readHolders(history History) (last Written) {
	var duplicated []model.DecisionID
	for w := range a.holders(history) {
		if last.Decision == "" {
			last = w
		}
		duplicated = a.credit(w, duplicated)
	}
	return last
}

// credit counts a write that holds. duplicated lists the decisions that were credited for this
// value by a duplicate event, so that their other events do not count again.
func (a *assessor) credit(w Written, duplicated []model.DecisionID) []model.DecisionID {
	if w.Counts && !slices.Contains(duplicated, w.Decision) {
		a.aboutWriter(w).held++
		if w.Duplicate {
			return append(duplicated, w.Decision)
		}
	}
	return duplicated
}

// readState reads the history of the state value of the decision with this id.
func (a *assessor) readState(id model.DecisionID, history History) {
	var last, own Written
	var proposals []Written
	for w := range history {
		if last.Decision == "" {
			last = w
		}
		if w.Implied && w.Authority {
			own = w
		} else if w.Implied {
			proposals = append(proposals, w)
		}
	}
	if !last.Implied {
		a.aboutWriter(last).stays = true
	}
	imposed := model.StateStanding(last.Value)
	switch {
	case own.Decision != "" && last.Value == "": // it was on a side that lost
		imposed = model.Replaced
	case own.Decision != "":
		a.aboutWriter(own).stays = true
	case len(proposals) > 0:
		for _, w := range proposals {
			node, _ := a.firstEventOf(w)
			if e := a.about(node); imposed == "" {
				e.verdict = model.Proposed
			} else {
				e.verdict = imposed
			}
		}
	case last.Value != "":
		a.readStateOfOther(id, imposed)
	}
	if imposed != "" {
		if a.imposed == nil {
			a.imposed = map[model.DecisionID]model.Standing{}
		}
		a.imposed[id] = imposed
	}
}

// readStateOfOther is for a decision that did not write its own state: a note, or one that a resolution kept.
func (a *assessor) readStateOfOther(id model.DecisionID, imposed model.Standing) {
	record, ok := a.log.Record(id)
	touches := func(member model.ElementID) bool {
		_, found := record.FindShape(member)
		return found
	}
	switch {
	case !ok || a.log.IsVoid(record.Serial):
	case slices.ContainsFunc(a.family, record.HasAuthority):
		a.about(record.Node).stays = true
	case imposed != "" && record.IsNote() && slices.ContainsFunc(a.family, touches):
		a.about(record.Node).verdict = imposed
	}
}

// readRevisions reads the history of text_revision. A resolution that only states it again is no record.
func (a *assessor) readRevisions(writes []Written) {
	holders := slices.Collect(a.holders(slices.Values(writes)))
	for _, w := range writes {
		current := slices.ContainsFunc(holders, func(h Written) bool { return h.Decision == w.Decision })
		if !w.Joins || !current || w == holders[len(holders)-1] {
			e := a.aboutWriter(w)
			e.record, e.outdated = true, !current
		}
	}
}

func (a *assessor) readHeads(e *Entity) {
	heads, branch := Open(a.log, e)
	a.Heads[e.ID()] = heads
	for _, head := range a.belowUpkeep(e, heads) {
		a.about(head).stays = true
	}
	if branch == nil {
		return
	}
	a.Branches[e.ID()] = branch
	if paths := branch.on(model.PathsKey); paths.Disputed {
		for _, side := range paths.Sides.All() {
			a.DisputedPaths = append(a.DisputedPaths, side.Value)
		}
	}
	for _, id := range branch.disputers() {
		if record, ok := a.log.Record(id); ok && slices.ContainsFunc(a.family, record.HasAuthority) {
			a.about(record.Node).disputed = true
		}
	}
}

// belowUpkeep replaces each head that only keeps paths up to date by the decisions below it, which it must not replace.
func (a *assessor) belowUpkeep(e *Entity, heads []Node) []Node {
	isUpkeep := func(n Node) bool {
		known := a.evidence[n.Serial]
		return (known == nil || known.held == 0 && known.counted <= 0) && a.isUpkeep(n.Serial) // most need no read of the event
	}
	if !slices.ContainsFunc(heads, isUpkeep) {
		return heads
	}
	return skipping(heads, a.log.Lineage(e.Names), func(n Node) bool { return a.log.IsVoid(n.Serial) || isUpkeep(n) })
}

func (a *assessor) isUpkeep(serial model.Serial) bool {
	return a.log.Original(serial).Decision.Has(model.UpkeepMark)
}

// standing applies the rule of standing: the first case that fits.
func (a *assessor) standing(e *evidence) model.Standing {
	switch {
	case e.disputed:
		return model.Disputed
	case a.imposed[e.id] != "":
		return a.imposed[e.id]
	case e.outdated:
		return model.Replaced
	case e.verdict != "" && e.verdict != model.InForce:
		return e.verdict
	}
	standing := a.standingByValues(e)
	for _, f := range a.familyStandings {
		if standing != model.Replaced && f.appliesTo(e, a.Branches) {
			standing = f.standing
		}
	}
	return standing
}

func (a *assessor) standingByValues(e *evidence) model.Standing {
	if e.counted == unknown {
		e.counted = 0
		record, _ := a.log.Record(e.id)
		for _, member := range a.family {
			if at, found := record.FindShape(member); found {
				e.counted += record.Shapes[at].Counted
			}
		}
	}
	switch counted := e.counted + e.incoming; {
	case counted == 0 && (e.stays || e.record || e.verdict == model.InForce), counted > 0 && e.held >= counted:
		return model.InForce
	case e.held > 0 || e.record:
		return model.PartlyReplaced
	}
	return model.Replaced
}

// Overall is a decision's standing away from any one element, given its standing on each that it touches.
//
// Only the elements on which it sets values count, if there are any. It is in force only if it is
// so on all of them. Otherwise a decision whose one link was retired would stay in force as the
// head of the element that the link led to.
func Overall(d *Record, on func(Shape) model.Standing) model.Standing {
	setsValues := slices.ContainsFunc(d.Shapes, func(s Shape) bool { return s.Counted > 0 })
	isNote := d.IsNote()
	best, lost := model.Note, false
	for _, shape := range d.Shapes {
		if !shape.Authority && !isNote {
			continue
		}
		standing := on(shape)
		if standing == model.Disputed || standing == model.Proposed && best != model.Disputed {
			best = standing
		} else if (shape.Counted > 0 || !setsValues) && best != model.Proposed {
			best = model.Better(best, standing)
			lost = lost || setsValues && standing != model.InForce
		}
	}
	if best == model.InForce && lost {
		return model.PartlyReplaced
	}
	return best
}
