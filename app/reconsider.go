package app

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"precedent/model"
)

// recordDerived records a decision that is worked out from the graph. It needs a reason, and may
// repeat an earlier one. Only what the user typed is checked for secrets: the rest is in the log already.
func (a *App) recordDerived(ctx context.Context, why string, typed []string, o WriteOptions, build func(*writing) (model.Draft, error)) (Receipt, error) {
	if err := model.CheckReason(why); err != nil {
		return Receipt{}, err
	}
	if err := model.CheckSecrets(why + "\n" + strings.Join(typed, "\n")); err != nil && !o.AllowSecret {
		return Receipt{}, err
	}
	o.Override, o.AllowSecret = true, true
	return a.write(ctx, o, func(w *writing) ([]model.Draft, error) {
		draft, err := build(w)
		if err != nil {
			return nil, err
		}
		draft.Rationale = why
		return w.splitToFit(draft), nil
	})
}

// splitToFit cuts a decision that has too many changes for one line into several, in order. A branch
// whose sides added thousands of links could otherwise never be settled.
func (w *writing) splitToFit(whole model.Draft) []model.Draft {
	// Each part repeats the title and the reason. A quarter of the line is left for the heads and the header.
	capacity := model.MaxWrittenLine*3/4 - encodedSize(whole.Title, whole.Rationale)
	var parts []model.Draft
	room := 0
	for _, m := range whole.Mutations {
		size := w.sizeInLine(m)
		if size > room {
			part := whole
			part.Mutations = nil
			parts = append(parts, part)
			room = max(capacity, model.MaxWrittenLine/16) // so that an endless reason is refused, not repeated for each change
		}
		room -= size
		last := &parts[len(parts)-1]
		last.Mutations = append(last.Mutations, m)
	}
	if len(parts) < 2 {
		return []model.Draft{whole}
	}
	for i := range parts {
		parts[i].Title = fmt.Sprintf("%s (%d of %d)", whole.Title, i+1, len(parts))
	}
	return parts
}

// sizeInLine is at least what a mutation adds to an event: besides its own text, its ids and an
// upsert, and its names again in the summary.
func (w *writing) sizeInLine(m model.DraftMutation) int {
	const idsAndKeys = 300
	texts := []string{string(m.Value), m.Key, m.Key, m.Link, m.Link}
	for _, id := range []string{m.Element, m.From, m.To} {
		if e := w.Element(model.ElementID(id)); e != nil {
			texts = append(texts, e.String(), e.String())
		}
	}
	return encodedSize(texts...) + idsAndKeys
}

func encodedSize(texts ...string) int {
	encoded, _ := json.Marshal(texts) // strings always encode
	return len(encoded)
}

// Retire marks an element as gone. Its history stays, and its decisions become replaced.
func (a *App) Retire(ctx context.Context, element, why string, o WriteOptions) (Receipt, error) {
	return a.recordDerived(ctx, why, nil, o, func(w *writing) (model.Draft, error) {
		family, err := w.family(element)
		if err != nil {
			return model.Draft{}, err
		}
		return model.Draft{
			Title:     "Retire " + w.ref(family[0]).String(),
			Mutations: []model.DraftMutation{setValue(family[0], model.ValueKey{Key: model.StatusProp}, "retired")},
		}, nil
	})
}
