package app

import (
	"context"
	"strings"
	"time"

	"precedent/model"
)

// RecordKind is the kind of the element that an imported record becomes.
const RecordKind = "adr"

// RecordTitles gives the title of each element that is an imported record. Such an element is named after its
// file, which often says less than the title does.
func (a *App) RecordTitles(ctx context.Context, elements []ElementRow, at time.Time) (map[model.ElementID]string, error) {
	return read(ctx, a, at, func(r *reading) (map[model.ElementID]string, error) {
		titles := map[model.ElementID]string{}
		for _, e := range elements {
			if title := r.recordTitle(e.ID); title != "" {
				titles[e.ID] = title
			}
		}
		return titles, nil
	})
}

func (r *reading) recordTitle(id model.ElementID) string {
	if last := r.Last(id, model.RevisionKey); last.Decision != "" {
		return r.decisionRefAt(last.Serial).Title
	}
	return ""
}

// ElementsMatching lists, by kind and name, the first elements whose kind:name or record title holds a text.
func (a *App) ElementsMatching(ctx context.Context, text string, at time.Time, limit int) ([]ElementRow, error) {
	text = strings.ToLower(text)
	holds := func(s string) bool { return strings.Contains(strings.ToLower(s), text) }
	return read(ctx, a, at, func(r *reading) (rows []ElementRow, err error) {
		for l := range r.List("") {
			if !l.Former && (holds(l.Name().String()) || l.Group == RecordKind && holds(r.recordTitle(l.Element()))) {
				row := ElementRow{ElementRef: listedRef(l)}
				row.Sides = len(r.Heads(row.ID))
				rows = append(rows, row)
			}
			if len(rows) == limit {
				break
			}
		}
		return rows, nil
	})
}
