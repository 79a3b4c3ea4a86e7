package files

import (
	"context"
	"slices"
	"strings"
	"time"

	"precedent/app/project"
)

// entry is a file or a folder.
type entry struct {
	// path is from the top of the project. That of a folder ends in a slash. lower is the same in lower case.
	path, lower string
	depth       int
	// files counts the files in a folder, and is 1 for a file.
	files int
	// end is the index of the first entry after all those inside this one, and parent is that of its folder or -1.
	end, parent int
}

func (e *entry) isFolder() bool { return strings.HasSuffix(e.path, "/") }

func (e *entry) name() string {
	return e.path[strings.LastIndexByte(strings.TrimSuffix(e.path, "/"), '/')+1:]
}

// tree is the project's files, each folder before what it holds. It never changes once it is built, so
// background work may read it.
type tree struct {
	checkout *project.Tree
	entries  []entry
	// index gives the entry of each path.
	index map[string]int
}

// noFiles is the tree before git has answered, and where it cannot.
var noFiles = &tree{}

// listing is what git said about the project at one time.
type listing struct {
	*tree
	// changed counts the files of each entry that changed on this git branch. It is nil unless it was asked for.
	changed []int
	// took is how long git took to answer.
	took time.Duration
}

// readListing asks git for the files of the project around dir. If they are the same as in known, which may be
// nil, the listing has that same tree.
func readListing(ctx context.Context, dir string, known *tree, withChanges bool) (l listing, err error) {
	start := time.Now()
	checkout, err := project.ReadTree(ctx, dir, "")
	if err != nil {
		return l, err
	}
	if known == nil || !slices.Equal(known.checkout.Files, checkout.Files) {
		known = &tree{checkout: checkout, index: make(map[string]int, len(checkout.Files))}
		known.addFolder("", checkout.Files, -1)
	}
	if withChanges {
		changed, err := project.Changed(ctx, dir, project.ReadHead(ctx, dir).DefaultBranch(ctx))
		if err != nil {
			return l, err
		}
		l.changed = make([]int, len(known.entries))
		for _, place := range changed {
			if at, listed := known.index[place.Path]; listed {
				l.changed[at] = 1
			}
		}
		known.addUp(l.changed)
	}
	l.tree, l.took = known, time.Since(start)
	return l, nil
}

// addFolder appends the entries inside a folder: first its folders, each followed by its contents, and then its
// files. files are sorted, and are all those at any depth in the folder. parent is the folder's own entry.
func (t *tree) addFolder(folder string, files []string, parent int) {
	depth := strings.Count(folder, "/")
	add := func(path string, files int) (at int) {
		at = len(t.entries)
		t.entries = append(t.entries, entry{path: path, lower: strings.ToLower(path), depth: depth, files: files, end: at + 1, parent: parent})
		t.index[path] = at
		return at
	}
	var own []string
	for len(files) > 0 {
		name, rest, _ := strings.Cut(files[0][len(folder):], "/")
		if rest == "" { // a file, or a nested repository, which git lists as one path that ends in a slash
			own, files = append(own, files[0]), files[1:]
			continue
		}
		inner := folder + name + "/"
		count := slices.IndexFunc(files, func(file string) bool { return !strings.HasPrefix(file, inner) })
		if count < 0 {
			count = len(files)
		}
		at := add(inner, count)
		t.addFolder(inner, files[:count], at)
		t.entries[at].end, files = len(t.entries), files[count:]
	}
	for _, file := range own {
		add(file, 1)
	}
}

// addUp takes a count for each file's entry, and fills in the sum for each folder's.
func (t *tree) addUp(counts []int) {
	for i := len(t.entries) - 1; i >= 0; i-- {
		if parent := t.entries[i].parent; parent >= 0 {
			counts[parent] += counts[i]
		}
	}
}

// find returns the entry of a file or a folder, whose path need not end in a slash.
func (t *tree) find(path string) (at int, found bool) {
	if at, found = t.index[path]; !found {
		at, found = t.index[path+"/"]
	}
	return at, found
}
