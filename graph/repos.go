package graph

import (
	"slices"

	"precedent/model"
	"precedent/model/derive"
)

// PathsRepo returns the repository that an element's paths belong to, which is the one that set them.
// It is "" if the element has no paths, or if they were set with no repository named.
//
// A decision that only carries the value over does not count. For example, "api" sets paths=Makefile, "web"
// changes that by mistake and then reverts its change. The paths are those of "api" again.
// Nor does upkeep, unless the element had no paths before it.
func (r *Reader) PathsRepo(id model.ElementID) string {
	const longest = 256
	var writes []derive.Written // newest first
	for w := range derive.HistoryOf(r, model.Write{Element: id, Key: model.PathsKey}) {
		if writes = append(writes, w); len(writes) == longest {
			break
		}
	}
	if len(writes) == 0 || writes[0].Value == "" {
		return ""
	}
	for len(writes) > 1 {
		w, earlier := writes[0], writes[1:]
		d := &r.Event(w.Serial).Decision
		same := slices.IndexFunc(earlier, func(e derive.Written) bool { return e.Value == w.Value })
		if d.Has(model.UpkeepMark) && earlier[0].Value != "" {
			writes = earlier
		} else if same >= 0 && (w.Joins || carriesValuesOver(d)) {
			writes = earlier[same:]
		} else {
			break
		}
	}
	return r.Brief(writes[0].Serial).Decision.Repo()
}

// carriesValuesOver reports whether a decision is a revert, a retraction, a rename or a merge.
func carriesValuesOver(d *model.Decision) bool {
	if _, isStatement := d.Statement(); isStatement {
		return true
	}
	for w := range d.Writes() {
		if w.Key.Forwards() {
			return true
		}
	}
	return slices.ContainsFunc(model.ParseRefs(d.OwnRefs()), func(ref model.Ref) bool { return ref.System == "reverts" })
}
