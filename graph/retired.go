package graph

import (
	"iter"
	"slices"

	"precedent/graph/storage"
	"precedent/model"
	"precedent/model/derive"
)

// RetiredPatterns yields the patterns that a root has lost to upkeep which retired them, each with that upkeep's write.
// See model.RetiresPatterns.
func (r *Reader) RetiredPatterns(root model.ElementID) iter.Seq2[string, derive.Written] {
	if stored := r.patternsOf(root); stored.retired != "" {
		return r.findRetiredPatterns(root, stored.own)
	}
	return func(func(string, derive.Written) bool) {}
}

// findRetiredPatterns yields the patterns that a root's family has had, and whose last removal retired them. The root's are now own.
func (r *Reader) findRetiredPatterns(root model.ElementID, own string) iter.Seq2[string, derive.Written] {
	return func(yield func(string, derive.Written) bool) {
		if r.loadSet(retiringEvents).IsEmpty() {
			return
		}
		seen := map[string]bool{}
		for pattern := range model.SplitPaths(own) {
			seen[model.NewPlace(pattern).Path] = true
		}
		for _, list := range r.formerPathsOf(root) {
			for pattern := range model.SplitPaths(list.paths) {
				path := model.NewPlace(pattern).Path
				if list.isRetired && !seen[path] && !yield(pattern, list.until) {
					return
				}
				seen[path] = true
			}
		}
	}
}

// formerPaths is a list of patterns that an entity has had.
type formerPaths struct {
	paths string
	// until is the write that followed the list, or the list's own if none has.
	until derive.Written
	// isRetired is set if until retired the patterns that it removed.
	isRetired bool
}

// formerPathsOf lists the paths that the entities of a root's family have had, starting with those that ended last.
func (r *Reader) formerPathsOf(root model.ElementID) (lists []formerPaths) {
	for _, entity := range r.Entity(root).Entities() {
		var next derive.Written
		for w := range (&derive.Entity{Names: entity.Names}).Writes(r, model.PathsKey) {
			if next.Decision == "" {
				lists = append(lists, formerPaths{w.Value, w, false})
			} else {
				lists = append(lists, formerPaths{w.Value, next, r.isIn(retiringEvents, next.Serial)})
			}
			next = w
		}
	}
	slices.SortStableFunc(lists, func(a, b formerPaths) int { return b.until.Order.Compare(a.until.Order) })
	return lists
}

// WithRetiredPatterns lists the roots that have some.
func (r *Reader) WithRetiredPatterns() (roots []model.ElementID) {
	if r.loadSet(retiringEvents).IsEmpty() {
		return nil
	}
	for key, value := range r.rows.Scan(storage.Key(tablePaths)) {
		if decodePatterns(value).retired != "" {
			roots = append(roots, key.Element())
		}
	}
	return roots
}
