package redact

import (
	"slices"

	"precedent/model"
)

// values finds the values of purged decisions that other decisions have copied. A value may be as
// short as "yes", so it is known by its place: the same text under the same key of the same family.
type values struct {
	// parent joins the elements that were ever renamed or merged into one another.
	parent map[model.ElementID]model.ElementID
	// keys are the properties and link kinds that purged decisions write.
	keys map[string]bool
	// ofPurged and ofOthers are the writes to those keys. Each holds one part of a value.
	ofPurged []sourceWrite
	ofOthers map[model.Write]use

	// conclude fills these. The elements in them stand for their families.
	copied map[model.Write]bool
	shared map[model.Write]bool
}

type sourceWrite struct {
	model.Write
	since int
}

// use says how other decisions made a write.
type use struct {
	// first is the index of the first event to make it.
	first int
	// typed is set if one of them did not copy it.
	typed bool
}

func newValues() values {
	return values{
		parent: map[model.ElementID]model.ElementID{}, keys: map[string]bool{}, ofOthers: map[model.Write]use{},
		copied: map[model.Write]bool{}, shared: map[model.Write]bool{},
	}
}

// partsOf cuts a value into the parts that are copied one by one: the patterns of paths, or else the whole.
func partsOf(w model.Write) []string {
	if w.Key == model.PathsKey && w.Value != "" {
		return slices.Collect(model.SplitPaths(w.Value))
	}
	return []string{w.Value}
}

// hasMeaning reports whether standing depends on the very text of a value.
func hasMeaning(w model.Write) bool {
	return w.Value == "" || w.Key.IsState() || w.Key == model.StatusKey && model.StatusStanding(w.Value) != model.InForce
}

func (v *values) family(id model.ElementID) model.ElementID {
	for v.parent[id] != "" {
		if above := v.parent[v.parent[id]]; above != "" {
			v.parent[id] = above // the next walk is shorter
		}
		id = v.parent[id]
	}
	return id
}

func (v *values) join(a, b model.ElementID) {
	if a, b = v.family(a), v.family(b); a != b {
		v.parent[cloned(a)] = cloned(b)
	}
}

func (v *values) inFamily(w model.Write) model.Write {
	w.Element, w.Key.To = v.family(w.Element), v.family(w.Key.To)
	return w
}

// addPurged notes the writes of a decision whose values are to go.
func (v *values) addPurged(d *model.Decision, since int) {
	for w := range d.Writes() {
		v.keys[w.Key.Key] = true
		for _, w.Value = range partsOf(w) {
			v.ofPurged = append(v.ofPurged, sourceWrite{w, since})
		}
	}
}

// addOther notes the writes of a decision that stays. Call it in the order of replay, after addPurged.
func (v *values) addOther(d *model.Decision, index int, typed bool) {
	for w := range d.Writes() {
		if !v.keys[w.Key.Key] {
			continue
		}
		for _, w.Value = range partsOf(w) {
			// The strings are copied, so that they do not keep their whole line in memory.
			w := model.Write{Element: cloned(w.Element), Key: model.ValueKey{Key: cloned(w.Key.Key), To: cloned(w.Key.To)}, Value: cloned(w.Value)}
			if before, ok := v.ofOthers[w]; ok {
				v.ofOthers[w] = use{before.first, before.typed || typed}
			} else {
				v.ofOthers[w] = use{index, typed}
			}
		}
	}
}

// conclude works out which values go. One stays if the user keeps it, or if another decision wrote it
// earlier or without copying it.
func (v *values) conclude(keep []string) {
	others := map[model.Write]use{}
	for w, u := range v.ofOthers {
		w = v.inFamily(w)
		if before, ok := others[w]; ok {
			u = use{min(before.first, u.first), before.typed || u.typed}
		}
		others[w], v.shared[model.Write{Element: w.Element, Key: w.Key}] = u, true
	}
	for _, purged := range v.ofPurged {
		w := v.inFamily(purged.Write)
		if u, ok := others[w]; (!ok || !u.typed && u.first > purged.since) && !slices.Contains(keep, w.Value) {
			v.copied[w] = true
		}
	}
	v.ofOthers = nil
}

// goes reports whether a write, with one part of a value, holds a value of a purged decision.
func (v *values) goes(w model.Write) bool { return v.keys[w.Key.Key] && v.copied[v.inFamily(w)] }

// isShared reports whether a decision that stays also writes to this property or link.
func (v *values) isShared(w model.Write) bool {
	w.Value = ""
	return v.shared[v.inFamily(w)]
}
