package files

import (
	"context"
	"slices"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
)

// marks says how much of each entry of a tree is governed. Like the tree, it never changes once it is made.
type marks struct {
	tree      *tree
	governors []answers.Governor
	// governed and disputed count the files of each entry.
	governed, disputed []int
	// deadPatterns counts the patterns that match no file.
	deadPatterns int
}

// readMarks matches the elements' patterns against a tree. Most changes of the log touch no pattern and no dispute,
// and it then returns known as it is.
func readMarks(ctx context.Context, a *app.App, t *tree, known marks) (marks, error) {
	governors, err := a.Governors(ctx)
	if err != nil {
		return marks{}, err
	}
	same := func(a, b answers.Governor) bool { return a.Disputed == b.Disputed && a.Paths == b.Paths }
	if known.tree == t && slices.EqualFunc(known.governors, governors, same) {
		return known, nil
	}
	m := marks{tree: t, governors: governors, governed: make([]int, len(t.entries)), disputed: make([]int, len(t.entries))}
	for _, g := range governors {
		if err := ctx.Err(); err != nil {
			return marks{}, err
		}
		for pattern := range model.SplitPaths(g.Paths) {
			m.add(pattern, g.Disputed)
		}
	}
	t.addUp(m.governed)
	t.addUp(m.disputed)
	return m, nil
}

func (m *marks) add(pattern string, disputed bool) {
	matched := false
	for file := range m.tree.checkout.Matching(pattern) {
		at := m.tree.index[file]
		if matched, m.governed[at] = true, 1; disputed {
			m.disputed[at] = 1
		}
	}
	if !matched && m.tree.checkout.IsDead(pattern) {
		m.deadPatterns++
	}
}
