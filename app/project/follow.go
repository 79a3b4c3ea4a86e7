package project

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"precedent/internal/git"
	"precedent/model"
)

// DeadPattern is a pattern that matches no file.
type DeadPattern struct {
	Pattern string
	// AddedAt is the commit that was checked out when its element got it, or "".
	AddedAt string
}

// Follow maps each dead pattern to the patterns that cover the files which it covered before they moved.
// It has none if they were deleted, or never existed. It runs git at most once, however many patterns there are.
//
// Where src/cart became src/basket, src/cart/*.go gives src/basket/*.go. If src/basket had files of
// its own before, that would govern too much, so the moved files are named one by one.
func (t *Tree) Follow(ctx context.Context, dead []DeadPattern, moves Moves) map[DeadPattern][]string {
	index, left := indexMoves(moves), map[DeadPattern][]departure{}
	asked := map[string]bool{}
	for _, p := range dead {
		left[p] = index.departures(model.NewPlace(p.Pattern))
		for _, d := range left[p] {
			asked[d.folderBefore] = true
			for _, object := range p.objectsAbout(d) {
				asked[object] = true
			}
		}
	}
	delete(asked, "")
	absent, _ := t.checkout.Missing(ctx, slices.Collect(maps.Keys(asked))) // if git cannot tell, the files are named one by one
	movedTo := map[DeadPattern][]string{}
	for pattern, departures := range left {
		old, named := model.NewPlace(pattern.Pattern), map[string]bool{}
		var folders []model.Place
		for _, d := range departures {
			if pattern.wasAddedAfter(d, absent) || named[d.file] || slices.ContainsFunc(folders, func(p model.Place) bool { return p.Covers(d.file) }) {
				continue
			}
			if moved := old.WithFixed(d.folder); absent[d.folderBefore] && !t.IsDead(moved) && model.NewPlace(moved).Covers(d.file) {
				movedTo[pattern], folders = append(movedTo[pattern], moved), append(folders, model.NewPlace(moved))
			} else if t.Has(d.file) {
				movedTo[pattern], named[d.file] = append(movedTo[pattern], model.PatternFor(d.file)), true
			}
		}
	}
	return movedTo
}

// MayLeadTo returns a test for whether Follow could give a pattern one that governs some places. It runs no git.
func (moves Moves) MayLeadTo(places []model.Place) func(pattern model.Place) bool {
	index := sync.OnceValue(func() moveIndex { return indexMoves(moves) })
	return func(pattern model.Place) bool {
		return slices.ContainsFunc(index().departures(pattern), func(d departure) bool {
			return model.Governs(model.PatternFor(d.file), places) > 0 || d.folderBefore != "" && model.Governs(pattern.WithFixed(d.folder), places) > 0
		})
	}
}

// objectsAbout gives git's names for the pattern's fixed part, and for a sample file before and after its move, all as they
// were when the pattern was added. They are empty if that commit is not known.
func (p DeadPattern) objectsAbout(d departure) (objects [3]string) {
	if p.AddedAt == "" {
		return objects
	}
	return [3]string{p.AddedAt + ":" + model.NewPlace(p.Pattern).Fixed(), p.AddedAt + ":" + d.sample.From, p.AddedAt + ":" + d.sample.Path}
}

// wasAddedAfter reports whether a file had left before the pattern was added, and others stood in its place. The pattern
// was then meant for those. If none did, it was added from an old record, and does mean the file that left.
func (p DeadPattern) wasAddedAfter(d departure, absent map[string]bool) bool {
	objects := p.objectsAbout(d)
	fixed, before, after := objects[0], objects[1], objects[2]
	return absent[before] && !absent[fixed] && !absent[after]
}

// departure is a file that has left a place.
type departure struct {
	// sample is the first of the moves from that place in the same commit. It stands for them all.
	sample git.Change
	// file is its latest path.
	file string
	// folder stands in file where the place's fixed part stood, if the rest of the path is the same.
	// folderBefore is git's name for that folder as it was before the first of these files arrived.
	folder, folderBefore string
}

// moveIndex finds the moves from a place without reading all the others.
type moveIndex struct {
	moves Moves
	// from lists the positions of the moves from each path, in order. sources has its keys, sorted.
	from    map[string][]int
	sources []string
}

func indexMoves(moves Moves) moveIndex {
	from := map[string][]int{}
	for at, m := range moves {
		from[m.From] = append(from[m.From], at)
	}
	return moveIndex{moves, from, slices.Sorted(maps.Keys(from))}
}

// departures lists the files that left a place, in the order in which they did.
func (x moveIndex) departures(place model.Place) (all []departure) {
	var starts []int
	for source := range place.Covered(x.sources) {
		starts = append(starts, x.from[source]...)
	}
	slices.Sort(starts)
	followed, before := map[int]bool{}, map[string]string{}
	var sample git.Change
	for _, start := range starts {
		if followed[start] {
			continue
		}
		last := x.moves[start]
		for at := x.next(start); at >= 0; at = x.next(at) {
			last, followed[at] = x.moves[at], true
		}
		if len(all) == 0 || sample.Commit != x.moves[start].Commit {
			sample = x.moves[start]
		}
		d := departure{sample: sample, file: last.Path}
		if folder, ok := strings.CutSuffix(d.file, x.moves[start].From[len(place.Fixed()):]); ok && place.Fixed() != "" && folder != d.file {
			if before[folder] == "" {
				before[folder] = parentOf(last.Commit) + ":" + folder
			}
			d.folder, d.folderBefore = folder, before[folder]
		}
		all = append(all, d)
	}
	return all
}

// next is the position of the move that took a moved file further, or -1.
func (x moveIndex) next(at int) int {
	onward := x.from[x.moves[at].Path]
	if i, _ := slices.BinarySearch(onward, at+1); i < len(onward) {
		return onward[i]
	}
	return -1
}

// parentOf names the commit before one. The empty commit stands for what is staged.
func parentOf(commit string) string {
	if commit == "" {
		return "HEAD"
	}
	return commit + "^"
}
