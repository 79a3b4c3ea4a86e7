package graph

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"precedent/graph/storage"
	"precedent/model"
	"precedent/model/derive"
)

// patterns are the lists under which a root is found from a file.
type patterns struct {
	own string
	// proposed are those of ProposedPaths, and retired those of RetiredPatterns.
	proposed, retired string
}

func (p patterns) all() []string {
	var all []string
	for _, list := range []string{p.own, p.proposed, p.retired} {
		all = slices.AppendSeq(all, model.SplitPaths(list))
	}
	return all
}

func decodePatterns(f storage.Fields) patterns {
	if f == nil {
		return patterns{}
	}
	return patterns{own: f.Text(), proposed: f.Text(), retired: f.Text()}
}

func (r *Reader) patternsOf(root model.ElementID) patterns {
	return decodePatterns(r.rows.Get(storage.Key(tablePaths).Element(root)))
}

// PathsOf returns the patterns of a root, as one list. While a branch disputes them, it has those of every side.
func (r *Reader) PathsOf(root model.ElementID) string { return r.patternsOf(root).own }

// Paths calls visit for each root that has patterns, with what PathsOf returns for it.
func (r *Reader) Paths(visit func(root model.ElementID, paths string)) {
	for key, value := range r.rows.Scan(storage.Key(tablePaths)) {
		if paths := decodePatterns(value).own; paths != "" {
			visit(key.Element(), paths)
		}
	}
}

// ProposedPaths yields each waiting or rejected proposal that would give a root paths, with those paths.
func (r *Reader) ProposedPaths(root model.ElementID) iter.Seq2[model.Serial, string] {
	return r.proposedPaths(r.standingsOf(root), r.Family(root))
}

func (r *Reader) proposedPaths(s *standings, family []model.ElementID) iter.Seq2[model.Serial, string] {
	return func(yield func(model.Serial, string) bool) {
		for _, standing := range []model.Standing{model.Proposed, model.Rejected} {
			for _, n := range s.decisions[slices.Index(tracked[:], standing)].ToArray() {
				if !r.IsProposal(model.Serial(n)) {
					continue
				}
				d := &r.Event(model.Serial(n)).Decision
				for w := range d.Writes() {
					if w.Key == model.PathsKey && slices.Contains(family, w.Element) && !d.Has(model.UpkeepMark) && !yield(model.Serial(n), w.Value) {
						return
					}
				}
			}
		}
	}
}

// WithPatternsAt lists the roots that have a pattern whose fixed part is one of these files or folders.
// The fixed part of src/cart/*.go is src/cart.
func (r *Reader) WithPatternsAt(fixedParts map[string]bool) (roots []model.ElementID) {
	for fixed := range fixedParts {
		for key := range r.rows.Scan(storage.Key(tablePattern).Sorted(fixed)) {
			roots = append(roots, key.Element())
		}
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}

// MayGovern lists the roots that have a pattern at one of the places, in a folder above it, or inside it.
// No other element can govern the places.
func (r *Reader) MayGovern(places []model.Place) (roots []model.ElementID) {
	above, folders := map[string]bool{"": true}, map[string]bool{}
	for _, place := range places {
		for at := place.Fixed(); at != "." && !above[at]; at = path.Dir(at) {
			above[at] = true
		}
		folders[strings.TrimPrefix(place.Fixed()+"/", "/")] = true
	}
	for folder := range folders {
		inside := storage.Key(tablePattern).Sorted(folder)
		for key := range r.rows.Scan(inside[:len(inside)-storage.SortedEndBytes]) {
			key.Sorted()
			roots = append(roots, key.Element())
		}
	}
	roots = append(roots, r.WithPatternsAt(above)...)
	slices.Sort(roots)
	return slices.Compact(roots)
}

// KeptPaths implements derive.Log.
func (r *Reader) KeptPaths(elements []model.ElementID) (kept derive.Written, found bool) {
	if r.loadSet(voidEvents).IsEmpty() {
		return kept, false
	}
	var latest model.Order
	for _, history := range r.histories(elements, storage.Row{}.ValueKey(model.PathsKey), nil) {
		for w := range history {
			if w.Value == "" || !r.IsVoid(w.Serial) || r.Original(w.Serial).Decision.Has(model.UpkeepMark) {
				continue
			}
			if retractions := r.Retractions(w.Decision); len(retractions) > 0 && retractions[0].Order.Compare(latest) > 0 {
				if _, relied := r.ReliesOn(w); relied {
					kept, found, latest = w, true, retractions[0].Order
				}
			}
		}
	}
	return kept, found
}

// ReliesOn takes a write of a retracted decision. It finds a decision, a note or a proposal on the same element that
// stands, and whose writer still had that write: it came before the retraction, or is built directly on the decision.
func (r *Reader) ReliesOn(w derive.Written) (serial model.Serial, found bool) {
	retractions := r.Retractions(w.Decision)
	if len(retractions) == 0 {
		return 0, false
	}
	for t := range r.Touches(w.Element) {
		if t.Order.Compare(w.Order) <= 0 {
			break
		} else if r.standsOnElement(&t) && (t.Order.Compare(retractions[0].Order) < 0 || slices.Contains(t.Supersedes, w.Decision)) {
			return t.Serial, true
		}
	}
	return 0, false
}

// joinPaths adds to a list of patterns those that only the other lists have.
func joinPaths(paths string, others []string) string {
	if len(others) == 0 {
		return paths
	}
	var all []string
	seen := map[string]bool{}
	for _, list := range append([]string{paths}, others...) {
		for pattern := range model.SplitPaths(list) {
			if !seen[pattern] {
				seen[pattern] = true
				all = append(all, pattern)
			}
		}
	}
	return strings.Join(all, "\n")
}

// writePaths changes an element's rows from those for the patterns that it had to those for the patterns that it has.
func writePaths(out storage.Writer, id model.ElementID, had, has patterns) {
	if has == had {
		return
	}
	if has == (patterns{}) {
		out.Delete(storage.Key(tablePaths).Element(id))
	} else {
		out.Set(storage.Key(tablePaths).Element(id), storage.Row{}.Text(has.own).Text(has.proposed).Text(has.retired))
	}
	kept := map[string]bool{}
	for _, pattern := range had.all() {
		kept[model.NewPlace(pattern).Fixed()] = false
	}
	for _, pattern := range has.all() {
		kept[model.NewPlace(pattern).Fixed()] = true
	}
	for _, fixed := range slices.Sorted(maps.Keys(kept)) {
		if key := storage.Key(tablePattern).Sorted(fixed).Element(id); kept[fixed] {
			out.Set(key, nil)
		} else {
			out.Delete(key)
		}
	}
}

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
	return d.IsRevert()
}
