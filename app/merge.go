package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"precedent/model"
	"precedent/model/codes"
)

// Merge makes one element part of another. Where both have a value, that of into stays.
func (a *App) Merge(ctx context.Context, element, into, why string, o WriteOptions) (Receipt, error) {
	var dropped []string
	receipt, err := a.recordDerived(ctx, why, nil, o, func(w *writing) (model.Draft, error) {
		from, err := w.familyWithoutBranch(element)
		to, toErr := w.familyWithoutBranch(into)
		if err = cmp.Or(err, toErr); err != nil {
			return model.Draft{}, err
		}
		if from[0] == to[0] {
			return model.Draft{}, model.Refuse(codes.SameElement, "%q and %q are one element already", element, into)
		}
		draft := model.Draft{Title: fmt.Sprintf("Merge %s into %s", w.ref(from[0]), w.ref(to[0]))}
		dropped = nil
		for k, merged := range w.Current(slices.Concat(to, from)) {
			theirs, ours := w.Last(from, k).Value, w.Last(to, k).Value
			result := mergedValue(k, theirs, ours)
			if k.IsLink() && !k.Forwards() && (slices.Contains(from, k.To) && ours != "" || slices.Contains(to, k.To) && theirs != "") {
				result = "" // a link between the two would lead nowhere
			}
			if result != merged.Value && !k.Forwards() {
				holder := to[0]
				if k.IsLink() && result == "" && ours == "" { // a link is retired where it was made
					holder = from[0]
				}
				draft.Mutations = append(draft.Mutations, setValue(holder, k, result))
			}
			if !k.IsLink() && theirs != "" && theirs != result && k.Key != model.PathsProp {
				dropped = append(dropped, fmt.Sprintf("%s=%.60q of %s is not kept", k.Key, theirs, w.ref(from[0])))
			}
		}
		draft.Mutations = append(draft.Mutations, setValue(from[0], model.ValueKey{Key: model.MergedInto, To: to[0]}, model.Linked))
		return draft, nil
	})
	if err == nil {
		receipt.Warnings = append(receipt.Warnings, dropped...)
	}
	return receipt, err
}

// mergedValue adds paths up, and never lets one element's status close the other.
func mergedValue(k model.ValueKey, theirs, ours string) string {
	switch {
	case k == model.ValueKey{Key: model.PathsProp} && theirs != "" && ours != "":
		paths := slices.Collect(model.SplitPaths(ours))
		for path := range model.SplitPaths(theirs) {
			if !slices.Contains(paths, path) {
				paths = append(paths, path)
				ours += "," + path
			}
		}
		return ours
	case k == model.ValueKey{Key: model.StatusProp}:
		return ours
	}
	return cmp.Or(ours, theirs)
}
