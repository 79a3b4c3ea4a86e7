package app

import (
	"context"
	"slices"

	"precedent/graph"
	"precedent/model"
	"precedent/model/codes"
)

// Revert puts back the values that a decision still holds.
func (a *App) Revert(ctx context.Context, decision, why string, o WriteOptions) (Receipt, error) {
	return a.recordDerived(ctx, why, nil, o, func(w *writing) (model.Draft, error) {
		d, err := w.decision(decision)
		if err != nil {
			return model.Draft{}, err
		}
		undo, err := w.undoWrites(&d)
		if err != nil {
			return model.Draft{}, err
		}
		draft := model.Draft{Title: "Revert: " + d.Title, Refs: []model.Ref{{System: "reverts", URL: string(d.ID)}}}
		splits := slices.ContainsFunc(undo, func(write model.Write) bool { return write.Key.Key == model.MergedInto && write.Key.IsLink() })
		for _, write := range undo {
			if !splits { // or else each of the two gets its own values back
				write.Element = w.owner(write)
			}
			draft.Mutations = append(draft.Mutations, setValue(write.Element, write.Key, write.Value))
			if undoesRename(write, undo) && d.HasAuthority(write.Key.To) {
				back, err := w.renamedBack(write.Key.To, write.Element)
				if err != nil {
					return model.Draft{}, err
				}
				draft.Mutations = append(draft.Mutations, back)
			}
		}
		return draft, nil
	})
}

// undoWrites lists the writes that put back what a decision still holds.
func (w *writing) undoWrites(d *graph.Decision) ([]model.Write, error) {
	disputed := w.Standing(d) == model.Disputed
	if disputed && !w.me.Owns(w.Install(d.Serial)) { // the revert would extend the writer's side, and overwrite that
		return nil, model.Refuse(codes.TeammatesSide, "%q is disputed, on a teammate's side of an open branch", d.Title).About(model.Details{Decision: d.ID})
	}
	var undo []model.Write
	for _, write := range w.Event(d.Serial).Decision.FinalWrites() {
		before := w.Before(d, write).Value
		holds := w.Holds(w.Family(write.Element), write.Key, d.ID) || disputed && w.aliveOnItsSide(d.ID, write)
		if holds && before != write.Value {
			undo = append(undo, model.Write{Element: write.Element, Key: write.Key, Value: before})
		}
	}
	if len(undo) == 0 {
		return nil, model.Refuse(codes.NothingToRevert, "%q holds no change that could be put back", d.Title).About(model.Details{Decision: d.ID})
	}
	return undo, nil
}

// undoesRename reports whether a write retires a rename, and none of the others forwards the name that it gave.
func undoesRename(write model.Write, all []model.Write) bool {
	return write.Key.Forwards() && write.Key.Key == model.RenamedTo && write.Value == "" &&
		!slices.ContainsFunc(all, func(other model.Write) bool {
			return other.Element == write.Key.To && other.Key.Forwards() && other.Value != ""
		})
}

// renamedBack forwards the name that a rename gave to the one that it gave up. All that was
// decided under the new name, and every link to it, would otherwise be left on an element of its own.
func (w *writing) renamedBack(given, old model.ElementID) (model.DraftMutation, error) {
	family, err := w.familyWithoutBranch(string(given))
	if err != nil {
		return model.DraftMutation{}, err
	}
	if family[0] != given {
		return model.DraftMutation{}, model.Refuse(codes.RenamedSince, "%s has since become %s", w.ref(given), w.ref(family[0])).About(model.Details{Element: family[0]})
	}
	return setValue(given, model.ValueKey{Key: model.RenamedTo, To: old}, model.Linked), nil
}
