package graph

import (
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"precedent/graph/search"
	"precedent/graph/storage"
	"precedent/model"
)

// Statement is an event that says something about a decision or an element.
type Statement struct {
	Verb   model.Verb
	ID     model.DecisionID // its own
	Serial model.Serial
	Order  model.Order
}

// The byte that says what a statement's subject is.
const (
	aboutDecision = 'd'
	aboutElement  = 'e'
)

func statementKey(subject string) storage.Row {
	if strings.HasPrefix(subject, model.ElementPrefix) {
		return storage.Key(tableStatement).Byte(aboutElement).Element(model.ElementID(subject))
	}
	return storage.Key(tableStatement).Byte(aboutDecision).Decision(model.DecisionID(subject))
}

// statements lists every event that is about a subject, oldest first. What corrects a decision
// holds at every date, since the decision was wrong from the start.
func (r *Reader) statements(subject string) (all []Statement) {
	for order, value := range r.rows.Scan(statementKey(subject)) {
		s := Statement{Verb: model.Verb(value.Text()), ID: value.Decision(), Serial: value.Serial(), Order: order.Order()}
		if s.Verb == model.Amend || s.Verb == model.Retract || r.believedDate(value.Int(), s.Serial) <= r.until {
			all = append(all, s)
		}
	}
	return all
}

// inEffect leaves out duplicate events, and the comments and rejections that were retracted.
func (r *Reader) inEffect(all []Statement) []Statement {
	return slices.DeleteFunc(all, func(s Statement) bool {
		return r.isIn(laterDuplicates, s.Serial) || (s.Verb == model.Comment || s.Verb == model.Reject) && r.IsVoid(s.Serial)
	})
}

// About lists the statements about the decision whose event this is, oldest first. It reads nothing for the many that have none.
func (r *Reader) About(serial model.Serial) []Statement {
	if !r.isIn(discussedEvents, serial) {
		return nil
	}
	shown, own := r.Event(serial).Decision.ID, r.Original(serial).Decision.ID
	all := r.statements(string(shown))
	if own != shown {
		all = append(all, r.statements(string(own))...)
	}
	return r.inEffect(all)
}

// Retractions lists the retractions of the decision or the statement with this id.
func (r *Reader) Retractions(id model.DecisionID) []Statement {
	return slices.DeleteFunc(r.inEffect(r.statements(string(id))), func(s Statement) bool { return s.Verb != model.Retract })
}

// CommentsOn lists the comments on some elements, oldest first.
func (r *Reader) CommentsOn(elements []model.ElementID) (all []Statement) {
	for _, id := range elements {
		all = append(all, r.inEffect(r.statements(string(id)))...)
	}
	slices.SortFunc(all, func(a, b Statement) int { return a.Order.Compare(b.Order) })
	return all
}

// IsStatement reports whether an event is left out of lists of decisions, because it only says something about another.
func (r *Reader) IsStatement(serial model.Serial) bool { return r.isIn(unlistedEvents, serial) }

func (r *Reader) isReworded(serial model.Serial) bool {
	return r.isIn(discussedEvents, serial) || r.isIn(unlistedEvents, serial)
}

// reworded is an event as it is shown, where that may differ from how it was written.
func (r *Reader) reworded(serial model.Serial) *model.Event {
	if event := r.rewordings.kept[serial]; event != nil {
		return event
	}
	event := *r.Original(serial)
	d := &event.Decision
	if s, ok := d.Statement(); ok && s.Verb == model.Reject {
		if subject, ok := r.Find(model.DecisionID(s.Subject)); ok && !r.IsStatement(subject.Serial) {
			d.Title = "Reject: " + r.Brief(subject.Serial).Decision.Title
		}
	}
	*d = r.amended(*d, func(Statement) bool { return true })
	r.rewordings.keep(serial, &event, 3*r.place(serial).length)
	return &event
}

// amended applies to a decision, or to the one that it proposes, those of its amendments that count.
func (r *Reader) amended(d model.Decision, counts func(Statement) bool) model.Decision {
	if s, ok := d.Statement(); ok && s.Verb == model.Propose {
		d = d.Proposed()
	}
	applied := map[model.DecisionID]bool{}
	for _, s := range r.statements(string(d.ID)) {
		if s.Verb == model.Amend && !applied[s.ID] && counts(s) {
			applied[s.ID] = true
			r.Original(s.Serial).Decision.Amendment().Apply(&d)
		}
	}
	return d
}

// deriveStatements works out what statements make of their subjects: which events are void or
// unlisted, and under which words an amended decision is found. A subject may arrive after a statement about it.
func (u *update) deriveStatements() error {
	r := u.reader()
	subjects := append(u.subjects, u.ids...)
	if !u.listIDs {
		for key := range r.rows.Scan(storage.Key(tableStatement).Byte(aboutDecision)) {
			subjects = append(subjects, key.Decision())
		}
	}
	slices.Sort(subjects)
	var rewordings search.Rewordings
	for _, id := range slices.Compact(subjects) {
		if all := r.statements(string(id)); len(all) > 0 {
			u.deriveSubject(r, id, all, &rewordings)
		}
	}
	if u.replay == nil {
		rewordings.Write(r.index(), u.sink.Writers()[0])
	}
	u.meta.Decisions = u.meta.applied - int(r.notListed().GetCardinality())
	return r.close()
}

// deriveSubject handles the decision with this id, and the statements that propose it.
func (u *update) deriveSubject(r *Reader, id model.DecisionID, all []Statement, rewordings *search.Rewordings) {
	says := func(verb model.Verb) bool {
		return slices.ContainsFunc(all, func(s Statement) bool { return s.Verb == verb })
	}
	var decisions []Decision // the decision itself, if it is recorded, and then its proposals
	if d, ok := r.Decision(id); ok {
		decisions = append(decisions, d)
	}
	for _, s := range all {
		if s.Verb == model.Propose && !slices.ContainsFunc(decisions, func(d Decision) bool { return d.ID == s.ID }) {
			proposal, _ := r.Decision(s.ID)
			decisions = append(decisions, proposal)
		}
	}
	// Even for a decision that is void already, a retraction can change which paths are kept.
	newlyRetracted := slices.ContainsFunc(all, func(s Statement) bool { return s.Verb == model.Retract && s.Serial >= u.firstNew })
	for i := range decisions {
		d := &decisions[i]
		changed := newlyRetracted
		for _, event := range d.Events {
			serial := uint32(event.Serial)
			u.sets[discussedEvents].Add(serial)
			if says(model.Retract) {
				changed = u.sets[voidEvents].CheckedAdd(serial) || changed
			}
			if d.ID != id && i == 0 { // the first proposal stands for the decision until that is recorded
				changed = u.sets[unlistedEvents].CheckedRemove(serial) || changed
			} else if d.ID != id {
				changed = u.sets[unlistedEvents].CheckedAdd(serial) || changed
			}
			if says(model.Amend) && u.replay == nil {
				rewordings.Add(u.rewording(r, event.Serial))
			}
		}
		if changed {
			u.rederive(r, d)
		}
	}
}

// rewording returns the words under which an event is indexed so far, and those that it has now.
func (u *update) rewording(r *Reader, serial model.Serial) (_ model.Serial, was, is *model.Decision) {
	original := r.Original(serial).Decision
	if s, ok := original.Statement(); ok && s.Verb == model.Amend { // it is indexed under other words, and never found
		return serial, &original, &original
	}
	indexed := func(s Statement) bool { return serial < u.firstNew && s.Serial < u.firstNew }
	return serial, new(r.amended(original, indexed)), new(r.amended(original, func(Statement) bool { return true }))
}

// IsProposal reports whether an event proposes a decision that nobody has accepted.
func (r *Reader) IsProposal(serial model.Serial) bool {
	return r.isIn(discussedEvents, serial) && r.Event(serial).Decision.ID != r.Original(serial).Decision.ID
}

// WaitingProposals lists the proposals that nobody has accepted, rejected or taken back, newest first.
func (r *Reader) WaitingProposals() (serials []model.Serial) {
	proposed := roaring.And(r.loadSet(set(slices.Index(tracked[:], model.Proposed))), r.loadSet(discussedEvents))
	proposed.AndNot(r.notListed())
	for _, n := range proposed.ToArray() {
		if r.IsProposal(model.Serial(n)) {
			serials = append(serials, model.Serial(n))
		}
	}
	slices.SortFunc(serials, func(a, b model.Serial) int { return r.dateKey(b).compare(r.dateKey(a)) })
	return serials
}
