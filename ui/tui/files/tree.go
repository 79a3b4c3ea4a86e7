package files

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/project"
)

// entry is a file or a folder. The counts are of the files in it, or of the file itself.
type entry struct {
	// path is from the top of the project. That of a folder ends in a slash.
	path                               string
	depth                              int
	files, governed, disputed, changed int
	// end is the index of the first entry after all those inside this one, and parent is that of its folder or -1.
	end, parent int
}

func (e *entry) isFolder() bool { return strings.HasSuffix(e.path, "/") }

func (e *entry) name() string {
	return e.path[strings.LastIndexByte(strings.TrimSuffix(e.path, "/"), '/')+1:]
}

// tree is the project's files, each folder before what it holds.
type tree struct {
	top     string
	entries []entry
	// deadPatterns counts the patterns that match no file.
	deadPatterns int
}

// readTree lists the files, and marks those that an element governs. Asking git for the changed ones is optional.
func readTree(ctx context.Context, a *app.App, withChanges bool) (tree, error) {
	dir, err := filepath.Abs(a.WorkDir())
	if err != nil {
		return tree{}, err
	}
	checkout, err := project.ReadTree(ctx, dir, "")
	if err != nil {
		return tree{}, err
	}
	elements, err := a.Paths(ctx)
	if err != nil {
		return tree{}, err
	}
	open, err := a.Branches(ctx, app.BranchQuery{MaxChain: 1})
	if err != nil {
		return tree{}, err
	}
	disputed := map[answers.ElementRef]bool{}
	for _, b := range open.Branches {
		disputed[b.ElementRef] = !b.Compatible
	}
	t, marks := tree{top: project.Top(dir)}, map[string]entry{}
	for _, e := range elements {
		for _, pattern := range e.Paths {
			if checkout.IsDead(pattern) {
				t.deadPatterns++
			}
			for file := range checkout.Matching(pattern) {
				mark := marks[file]
				if mark.governed = 1; disputed[e.ElementRef] {
					mark.disputed = 1
				}
				marks[file] = mark
			}
		}
	}
	if withChanges {
		changed, err := project.Changed(ctx, dir, project.ReadHead(ctx, t.top).DefaultBranch(ctx))
		if err != nil {
			return tree{}, err
		}
		for _, place := range changed {
			mark := marks[place.Path]
			mark.changed = 1
			marks[place.Path] = mark
		}
	}
	t.add("", checkout.Files, marks, -1)
	return t, nil
}

// add appends the sorted files of a folder, with an entry for each folder among them, and adds their counts to
// the folder's own entry.
func (t *tree) add(folder string, files []string, marks map[string]entry, parent int) {
	for len(files) > 0 {
		e, taken, at := marks[files[0]], 1, len(t.entries)
		e.path, e.files = files[0], 1
		if name, _, nested := strings.Cut(files[0][len(folder):], "/"); nested && files[0] != folder+name+"/" {
			e = entry{path: folder + name + "/"}
			if taken = slices.IndexFunc(files, func(file string) bool { return !strings.HasPrefix(file, e.path) }); taken < 0 {
				taken = len(files)
			}
		}
		e.depth, e.parent = strings.Count(folder, "/"), parent
		if t.entries = append(t.entries, e); e.files == 0 {
			t.add(e.path, files[:taken], marks, at)
		}
		t.entries[at].end, files = len(t.entries), files[taken:]
		if parent >= 0 {
			sum, part := &t.entries[parent], &t.entries[at]
			sum.files, sum.governed = sum.files+part.files, sum.governed+part.governed
			sum.disputed, sum.changed = sum.disputed+part.disputed, sum.changed+part.changed
		}
	}
}
