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
func (r *Reader) PathsRepo(id model.ElementID) string {
	const longest = 256
	var same []derive.Written // the writes of the present value, newest first
	steps := 0
	for w := range derive.HistoryOf(r, model.Write{Element: id, Key: model.PathsKey}) {
		if len(same) == 0 || w.Value == same[0].Value {
			same = append(same, w)
		}
		if steps++; steps == longest {
			break
		}
	}
	if len(same) == 0 || same[0].Value == "" {
		return ""
	}
	for len(same) > 1 && (same[0].Joins || carriesValuesOver(&r.Event(same[0].Serial).Decision)) {
		same = same[1:]
	}
	return r.Brief(same[0].Serial).Decision.Repo()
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
