package derive

import (
	"slices"
	"strings"

	"precedent/model"
)

// familyStanding is a standing that a whole family gives to its decisions, because it was closed or is only proposed.
type familyStanding struct {
	standing model.Standing
	at       model.Order
	// fromTheStart is set if the decision that says so is the family's first.
	fromTheStart bool
	// by is that decision, and settled holds the branches whose resolutions have kept what it says.
	by      model.DecisionID
	settled []*sides
}

// appliesTo reports whether a decision gets this standing. A closing ends the decisions before it, and those on another
// side of an open or settled branch, whatever their clocks. It spares a decision that closes an existing element, which
// stays in force as the reason. It never spares an imported record.
func (f familyStanding) appliesTo(e *evidence, open map[model.ElementID]*Branch) bool {
	since := e.order.Compare(f.at)
	if f.standing == model.Proposed {
		return since >= 0 || e.record
	}
	apart := func(s *sides) bool { return s.areApart(f.by, e.id) }
	ends := since < 0 || slices.ContainsFunc(f.settled, apart)
	for _, b := range open {
		ends = ends || apart(b.sides)
	}
	return ends && !e.closes || since == 0 && f.fromTheStart || e.record
}

// addFamilyStanding takes the writes that hold the value which gives the standing, newest first.
func (a *assessor) addFamilyStanding(standing model.Standing, holders []Written) {
	first, _ := a.firstEventOf(holders[len(holders)-1])
	f := familyStanding{standing: standing, at: first.Order, fromTheStart: a.isFirst(first), by: first.ID}
	for _, w := range holders {
		if node, authority := a.firstEventOf(w); authority && standing != model.Proposed {
			a.about(node).closes = !a.isFirst(node)
		}
		if !w.Joins {
			continue
		}
		if s := a.sidesJoinedBy(w.Decision); s != nil {
			f.settled = append(f.settled, s)
		}
	}
	a.familyStandings = append(a.familyStandings, f)
}

func (a *assessor) isFirst(node Node) bool {
	return !slices.ContainsFunc(a.family, func(id model.ElementID) bool { return a.log.FirstMention(id).Compare(node.Order) < 0 })
}

// readStatus reads the history of the status property.
//
// On an element that already has decisions, status=proposed speaks only for the decision that sets
// it, and so does a rejected or withdrawn that follows. Those are passed over, and the rest is
// the status of the element itself:
//
//	accepted, proposed, rejected    the proposal is rejected, and the element is still accepted
func (a *assessor) readStatus(writes []Written) {
	periods := a.periods(writes)
	var own []Written // the writes that hold the element's own status, newest first
	ownEnded := false
	for i, period := range periods {
		if isProposal(period) {
			a.judgeProposals(period, periods[:i])
		}
		switch {
		case i+1 < len(periods) && a.isPassingProposal(periods[i+1]) && model.TurnsDown(period[0].Value):
			a.creditAll(period)
		case a.isPassingProposal(period):
		case len(own) == 0 || own[0].Value == period[0].Value && !ownEnded:
			own = append(own, period...)
		default:
			ownEnded = true
		}
	}
	if len(own) == 0 {
		return
	}
	a.creditAll(own)
	if standing := model.StatusStanding(own[0].Value); standing != model.InForce {
		a.addFamilyStanding(standing, own)
		a.Status = strings.ToLower(own[0].Value)
	}
}

// periods cuts a history into the writes that held together, the newest first. Writes of sides that lost are in none.
func (a *assessor) periods(writes []Written) (periods [][]Written) {
	for len(writes) > 0 {
		read := 0
		period := slices.Collect(a.holders(func(yield func(Written) bool) {
			for read < len(writes) && yield(writes[read]) {
				read++
			}
		}))
		periods, writes = append(periods, period), writes[read:]
	}
	return periods
}

func (a *assessor) creditAll(writes []Written) {
	var duplicated []model.DecisionID
	for _, w := range writes {
		duplicated = a.credit(w, duplicated)
	}
}

func isProposal(period []Written) bool {
	return model.StatusStanding(period[0].Value) == model.Proposed
}

// isPassingProposal reports whether a period proposes a change to the element, and not the element itself.
func (a *assessor) isPassingProposal(period []Written) bool {
	if !isProposal(period) {
		return false
	}
	node, _ := a.firstEventOf(period[len(period)-1])
	e := a.evidence[node.Serial]
	return !a.isFirst(node) && (e == nil || !e.record)
}

// judgeProposals gives the decisions that set status=proposed the verdict of the status that came next.
func (a *assessor) judgeProposals(period []Written, later [][]Written) {
	verdict := model.Proposed
	if len(later) > 0 {
		next := later[len(later)-1][0].Value
		if verdict = model.StatusStanding(next); next == "" {
			verdict = model.Replaced
		}
	}
	for i, w := range period {
		if !w.Joins || i == len(period)-1 || a.sidesJoinedBy(w.Decision) == nil { // a resolution that states it again proposes nothing
			if e := a.aboutWriter(w); !e.record {
				e.verdict = verdict
			}
		}
	}
}
