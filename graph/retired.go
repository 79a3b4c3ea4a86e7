package graph

import (
	"iter"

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

// findRetiredPatterns goes through the history of the paths of each entity in a root's family. The root's are now own.
// Only a pattern's last removal counts.
func (r *Reader) findRetiredPatterns(root model.ElementID, own string) iter.Seq2[string, derive.Written] {
	return func(yield func(string, derive.Written) bool) {
		if r.loadSet(retiringEvents).IsEmpty() {
			return
		}
		heldLater := map[string]bool{}
		for pattern := range model.SplitPaths(own) {
			heldLater[model.NewPlace(pattern).Path] = true
		}
		for _, entity := range r.Entity(root).Entities() {
			var next derive.Written // the write that followed w
			for w := range (&derive.Entity{Names: entity.Names}).Writes(r, model.PathsKey) {
				isRetiring := next.Decision != "" && r.isIn(retiringEvents, next.Serial)
				for pattern := range model.SplitPaths(w.Value) {
					path := model.NewPlace(pattern).Path
					if isRetiring && !heldLater[path] && !yield(pattern, next) {
						return
					}
					heldLater[path] = true
				}
				next = w
			}
		}
	}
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
