package files

import (
	"cmp"
	"context"
	"slices"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/project"
	"precedent/model"
)

// marks says which elements govern the files of a tree. Like the tree, it never changes once it is made.
type marks struct {
	tree *tree
	// stored is the elements that have paths. patterns has each of their patterns, and further ones for the files
	// that have moved from under those.
	stored   []answers.Governor
	patterns []pattern
	// governed and disputed count the files of each entry of the tree.
	governed, disputed []int
	// deadPatterns counts the patterns that match no file.
	deadPatterns int
}

type pattern struct {
	model.Place
	text string
	of   *answers.Governor
}

// readMarks matches the elements' patterns against a tree. Most changes of the log touch no pattern and no dispute,
// and it then returns known, which may be nil.
func readMarks(ctx context.Context, a *app.App, t *tree, known *marks) (*marks, error) {
	stored, err := a.Governors(ctx)
	if err != nil {
		return nil, err
	} else if known != nil && known.tree == t && slices.Equal(known.stored, stored) {
		return known, nil
	}
	m := &marks{tree: t, stored: stored, governed: make([]int, len(t.entries)), disputed: make([]int, len(t.entries))}
	var dead []pattern
	for i := range stored {
		for text := range model.SplitPaths(stored[i].Paths) {
			if p := (pattern{model.NewPlace(text), text, &stored[i]}); !m.add(p) && t.checkout != nil && t.checkout.IsDead(text) {
				dead = append(dead, p)
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	m.followMoves(ctx, a, dead)
	t.addUp(m.governed)
	t.addUp(m.disputed)
	return m, ctx.Err()
}

// add marks the files that a pattern matches, and reports whether there are any.
func (m *marks) add(p pattern) (matched bool) {
	if m.patterns = append(m.patterns, p); m.tree.checkout == nil {
		return false
	}
	for file := range m.tree.checkout.Matching(p.text) {
		if matched = true; p.of.Closed {
			break
		}
		at := m.tree.index[file]
		if m.governed[at] = 1; p.of.Disputed {
			m.disputed[at] = 1
		}
	}
	return matched
}

// followMoves counts the dead patterns. An element goes on governing the files that moved from under one.
func (m *marks) followMoves(ctx context.Context, a *app.App, dead []pattern) {
	if len(dead) == 0 {
		return
	}
	var ids []model.ElementID
	for _, p := range dead {
		ids = append(ids, p.of.ID)
	}
	origins, _ := a.PatternOrigins(ctx, ids) // without them, every move is followed
	var asked []project.DeadPattern
	for _, p := range dead {
		asked = append(asked, origins.Dead(p.of.ID, p.text))
	}
	movedTo := m.tree.checkout.Follow(ctx, asked, a.RecentMoves(ctx, a.WorkDir()))
	for _, p := range dead {
		if !p.of.Closed {
			m.deadPatterns++
		}
		for _, moved := range movedTo[origins.Dead(p.of.ID, p.text)] {
			m.add(pattern{model.NewPlace(moved), moved, p.of})
		}
	}
}

// governedPath is the present.Subject of what governs one file or folder.
type governedPath struct {
	marks *marks
	path  string
}

func (g governedPath) Title() string { return "what governs " + g.path }

func (g governedPath) Read(ctx context.Context, a *app.App, limit int) (answers.Standings, int, error) {
	elements := g.elements()
	if len(elements) == 0 {
		return answers.Standings{}, 0, nil
	}
	found, err := a.StandingsOn(ctx, elements, limit)
	return found, len(elements), err
}

// elements lists those that govern the path or something in it. Disputed ones come first, so that the reason for
// a folder's mark is in sight, and then those whose patterns fit it most closely.
func (g governedPath) elements() []model.ElementID {
	type ranked struct {
		*answers.Governor
		score float64
	}
	var found []ranked
	place := model.NewPlace(g.path)
	for _, p := range g.marks.patterns {
		if score := p.Governs(place); score > 0 {
			if p.of.Disputed {
				score += 1000
			}
			found = append(found, ranked{p.of, score})
		}
	}
	slices.SortStableFunc(found, func(a, b ranked) int { return cmp.Compare(b.score, a.score) })
	ids, seen := make([]model.ElementID, 0, len(found)), make(map[*answers.Governor]bool, len(found))
	for _, f := range found {
		if !seen[f.Governor] {
			seen[f.Governor], ids = true, append(ids, f.ID)
		}
	}
	return ids
}
