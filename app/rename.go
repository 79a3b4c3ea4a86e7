package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/text/unicode/norm"

	"precedent/model"
	"precedent/model/codes"
)

// familyWithoutBranch finds an element that has no open branch, which a new name would hide from its writers.
func (w *writing) familyWithoutBranch(element string) ([]model.ElementID, error) {
	family, err := w.family(element)
	if open := w.branchedMembers(family); len(open) > 0 {
		return nil, model.Refuse(codes.OpenBranch, "%s has an open branch", open[0]).About(model.Details{Element: open[0].ID})
	}
	return family, err
}

// Rename gives an element a new name, or kind:name. The old one still resolves.
func (a *App) Rename(ctx context.Context, element, to, why string, o WriteOptions) (Receipt, error) {
	return a.recordDerived(ctx, why, []string{to}, o, func(w *writing) (model.Draft, error) {
		family, err := w.familyWithoutBranch(element)
		if err != nil {
			return model.Draft{}, err
		}
		old := w.ref(family[0])
		name := model.ParseName(norm.NFC.String(to))
		if name.Name == "" {
			return model.Draft{}, model.Refuse(codes.BadInput, "%q has no name in it", to).Advise("give the new name alone, or as kind:name")
		}
		name.Kind = cmp.Or(name.Kind, old.Kind)
		target := w.elementNamed(name.String())
		if target != nil {
			name = target.Name
		}
		draft := model.Draft{Title: fmt.Sprintf("Rename %s to %s", old, name)}
		switch {
		case target == nil:
			draft.Mutations = []model.DraftMutation{{Op: model.UpsertElement, Kind: name.Kind, Name: name.Name}}
		case target.ID == old.ID:
			return draft, model.Refuse(codes.SameElement, "%s is already called that", old).Advise("names that differ only in case or spacing are the same name")
		case slices.Contains(family, target.ID): // back to a former name
			for k, last := range w.Current([]model.ElementID{target.ID}) {
				if k.Forwards() && last.Value != "" {
					draft.Mutations = append(draft.Mutations, setValue(target.ID, k, ""))
				}
			}
		default:
			return draft, model.Refuse(codes.NameTaken, "the name %s is taken", name).About(model.Details{Element: target.ID})
		}
		draft.Mutations = append(draft.Mutations, setValue(old.ID, model.ValueKey{Key: model.RenamedTo, To: name.ID()}, model.Linked))
		return draft, nil
	})
}
