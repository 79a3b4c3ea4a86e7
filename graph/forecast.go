package graph

import (
	"cmp"
	"slices"

	"precedent/model"
	"precedent/model/derive"
)

// Forecast is what an event that is not written yet will do to the standings.
type Forecast struct {
	// Log is the log with the event in it.
	Log derive.Log
	// Standing is that of the event's own decision.
	Standing model.Standing
	// Overtaken lists the live decisions that it replaces, rejects or takes a value from, newest first.
	Overtaken []derive.Assessed
}

// Forecast assesses the families that an event decides on, as they will be. See derive.Preview for the events that it takes.
func (r *Reader) Forecast(event *model.Event) Forecast {
	d := &event.Decision
	f := Forecast{Log: derive.Preview(r, event)}
	affected := slices.Clone(d.Targets)
	loses := map[model.Serial]bool{} // the decisions that the event takes a value from
	for _, w := range d.FinalWrites() {
		if w.Key.NamesPredecessor() {
			affected = append(affected, w.Element, w.Key.To)
		}
		if last := r.Last(w.Element, w.Key); last.Counts && last.Value != w.Value {
			loses[last.Serial] = true
		}
	}
	after := map[model.ElementID]map[model.Serial]model.Standing{}
	var changed []model.Serial
	for _, id := range affected {
		root := r.Root(id)
		if after[root] != nil {
			continue
		}
		after[root] = map[model.Serial]model.Standing{}
		for _, a := range derive.Assess(f.Log, r.Entity(root), func(model.ValueKey, derive.Written) {}).Standings {
			after[root][a.Serial] = a.Standing
		}
		for _, serial := range r.WithStanding(root, model.Standing.IsLive) {
			was, is := r.OwnStandingOn(root, serial, true), after[root][serial]
			if is != was || is == model.PartlyReplaced && loses[serial] {
				changed = append(changed, serial)
			}
		}
	}
	overall := func(record *derive.Record) model.Standing {
		return derive.Overall(record, func(s derive.Shape) model.Standing {
			root := r.Root(s.Element)
			if after[root] == nil {
				return r.OwnStandingOn(root, record.Serial, s.Authority)
			} else if s.Authority {
				return cmp.Or(after[root][record.Serial], model.Replaced)
			}
			return cmp.Or(after[root][record.Serial], model.Note)
		})
	}
	own, _ := f.Log.Record(d.ID)
	f.Standing = overall(&own)

	slices.SortFunc(changed, func(a, b model.Serial) int { return r.dateKey(b).compare(r.dateKey(a)) })
	for _, serial := range slices.Compact(changed) {
		record, _ := r.Record(r.briefAt(r.place(serial)).Decision.ID)
		if r.IsProposal(serial) && r.Event(serial).Decision.ID == d.ID { // it is what the event accepts
			continue
		}
		if standing := overall(&record); standing == model.PartlyReplaced || standing == model.Replaced || standing == model.Rejected {
			f.Overtaken = append(f.Overtaken, derive.Assessed{Serial: serial, Standing: standing})
		}
	}
	return f
}
