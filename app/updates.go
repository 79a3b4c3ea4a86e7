package app

import (
	"cmp"

	"precedent/app/answers"
	"precedent/graph"
	"precedent/model"
	"precedent/model/derive"
	"precedent/model/plan"
)

// The bounds on a decision's Updates in a list.
const (
	listedComments    = 5
	listedOverwritten = 20
)

// updates is what has happened to the decision whose first event this is. It has the latest
// maxComments comments, or all for 0.
func (r *reading) updates(serial model.Serial, standing model.Standing, maxComments int) (u answers.Updates) {
	if standing == model.PartlyReplaced {
		u.Overwritten = r.overwritten(serial)
	}
	var comments []graph.Statement
	for _, s := range r.About(serial) {
		switch s.Verb {
		case model.Propose:
			if u.Proposal = r.IsProposal(serial); !u.Proposal {
				u.AcceptedBy = r.Brief(serial).Actor
				comments = append(comments, r.Retractions(s.ID)...) // which the person who accepted it had not seen
			}
		case model.Comment:
			comments = append(comments, s)
		case model.Amend:
			if r.changesWords(s) {
				u.Amended = new(r.remark(s.Serial))
				u.Amended.Text = ""
			}
		case model.Reject:
			if standing == model.Rejected || standing == model.Disputed {
				u.Rejected = new(r.remark(s.Serial))
			}
		case model.Retract:
			u.Retracted = cmp.Or(u.Retracted, new(r.remark(s.Serial)))
		}
	}
	if maxComments > 0 {
		u.OmittedComments = max(len(comments)-maxComments, 0)
	}
	u.Comments = r.remarks(comments[u.OmittedComments:])
	return u
}

// changesWords is false for the marker of a purged amendment, which leaves its subject as it was.
func (r *reading) changesWords(amendment graph.Statement) bool {
	a := r.Original(amendment.Serial).Decision.Amendment()
	return a.Title != "" || a.Rationale != "" || len(a.AddRefs)+len(a.DropRefs) > 0
}

func (r *reading) remarks(statements []graph.Statement) (all []answers.Remark) {
	for _, s := range statements {
		remark := r.remark(s.Serial)
		if s.Verb == model.Retract {
			remark.Text = "Retracted the proposal before its acceptance arrived: " + remark.Text
		}
		all = append(all, remark)
	}
	return all
}

func (r *reading) remark(serial model.Serial) answers.Remark {
	e := r.Brief(serial)
	ref := decisionRef(e)
	remark := answers.Remark{ID: ref.ID, Author: ref.Author, Agent: e.Decision.Origin().Agent, When: ref.When, Text: e.Decision.Rationale}
	for _, s := range r.About(serial) {
		if s.Verb == model.Amend && r.changesWords(s) {
			remark.AmendedBy = r.decisionRefAt(s.Serial).Author
		}
	}
	return remark
}

// overwritten says why a decision is partly replaced: the values that it lost, or else the elements that were closed.
func (r *reading) overwritten(serial model.Serial) (changes []answers.LostValue) {
	decision := &r.Event(serial).Decision
	for _, e := range decision.Effects(decision.Roles(nil), nil) {
		if !e.Counts || len(changes) == listedOverwritten {
			continue
		}
		if by, now := r.fate(decision.ID, e.Write); by != nil {
			c := r.change(plan.Change{Write: e.Write})
			changes = append(changes, answers.LostValue{Element: c.Element, Slot: c.Slot, After: c.After, OverwrittenBy: by, Now: now})
		}
	}
	if len(changes) > 0 {
		return changes
	}
	d, _ := r.Decision(decision.ID)
	for _, shape := range d.Shapes {
		if len(changes) > 0 || shape.Counted == 0 {
			continue
		}
		root := r.Root(shape.Element)
		if closed := r.notInForce(root); closed != "" {
			status := model.Write{Element: root, Key: model.StatusKey}
			change := answers.LostValue{Element: r.ref(root), Slot: r.slot(status.Key), Now: closed}
			if last := derive.Newest(derive.HistoryOf(r.Reader, status)); last.Decision != "" {
				change.OverwrittenBy = new(r.decisionRefAt(last.Serial))
			}
			changes = append(changes, change)
		}
	}
	return changes
}

// notInForce is the status that keeps the decisions on a root from being in force, or "".
func (r *reading) notInForce(root model.ElementID) string {
	status, successors := r.StatusAndSuccessors(root)
	if len(successors) > 0 && model.StatusStanding(status) != model.Replaced {
		return "superseded"
	}
	return status
}
