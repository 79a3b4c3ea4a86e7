package paths

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"precedent/app"
	"precedent/app/answers"
)

// RecentCommits is how many commits are looked at to tell which folders are busy.
const RecentCommits = 500

// Coverage says which parts of the project are governed.
type Coverage struct {
	Files    int `json:"files"`
	Governed int `json:"governed_files"`
	// Folders are those that some element governs, by path. Ungoverned are the others, the busiest first.
	Folders    []Folder `json:"governed"`
	Ungoverned []Folder `json:"ungoverned"`
	// DeadPatterns counts the patterns that Check lists.
	DeadPatterns int `json:"dead_patterns"`
}

// Folder is the files of a folder that are governed, or those that are not.
type Folder struct {
	// Path ends in a slash for a whole folder, and in a star for some of the files directly in it.
	Path  string `json:"path"`
	Files int    `json:"files"`
	// Commits counts the recent commits that changed those files.
	Commits  int                  `json:"commits"`
	Elements []answers.ElementRef `json:"elements,omitempty"`
}

// survey holds what is known of each file.
type survey struct {
	Coverage
	elements []answers.ElementPaths
	// governors has each file's elements, as sorted indexes into elements. commits has its recent commits.
	governors map[string][]int
	commits   map[string][]string
}

// Cover measures the coverage of the project's files as they are now.
func Cover(ctx context.Context, a *app.App) (Coverage, error) {
	tree, elements, err := load(ctx, a)
	if err != nil {
		return Coverage{}, err
	}
	history, err := tree.History(ctx, RecentCommits)
	if err != nil {
		return Coverage{}, err
	}
	s := survey{Coverage{Folders: []Folder{}, Ungoverned: []Folder{}}, elements, map[string][]int{}, map[string][]string{}}
	for _, change := range history {
		s.commits[change.Path] = append(s.commits[change.Path], change.Commit)
	}
	for i, e := range elements {
		for _, pattern := range e.Paths {
			for file := range tree.Matching(pattern) {
				s.governors[file] = slices.Compact(append(s.governors[file], i))
			}
		}
	}
	dead, _, err := findUnmatched(ctx, a, tree, elements, func(string) bool { return true })
	if err != nil {
		return Coverage{}, err
	}
	s.Files, s.Governed, s.DeadPatterns = len(tree.Files), len(s.governors), len(dead)
	s.divide("", tree.Files)
	slices.SortFunc(s.Folders, func(a, b Folder) int { return cmp.Compare(a.Path, b.Path) })
	slices.SortFunc(s.Ungoverned, func(a, b Folder) int {
		return cmp.Or(cmp.Compare(b.Commits, a.Commits), cmp.Compare(b.Files, a.Files), cmp.Compare(a.Path, b.Path))
	})
	return s.Coverage, ctx.Err()
}

// divide lists a folder as one row if the same elements govern all its files. Otherwise it lists the folder's
// parts. It also divides a large folder that nothing governs, since "src/" would not tell anyone where to start.
func (s *survey) divide(folder string, files []string) {
	if len(files) == 0 {
		return
	}
	first := s.governors[files[0]]
	isMixed := slices.ContainsFunc(files, func(file string) bool { return !slices.Equal(s.governors[file], first) })
	isLarge := folder == "" || len(files) > max(s.Files/5, 20)
	if !isMixed && (len(first) > 0 || !isLarge) {
		s.add(cmp.Or(folder, "./"), files)
		return
	}
	var governed, ungoverned []string
	subfolders := map[string][]string{}
	for _, file := range files {
		if name, _, deeper := strings.Cut(file[len(folder):], "/"); deeper {
			subfolders[folder+name+"/"] = append(subfolders[folder+name+"/"], file)
		} else if len(s.governors[file]) > 0 {
			governed = append(governed, file)
		} else {
			ungoverned = append(ungoverned, file)
		}
	}
	s.add(cmp.Or(folder, "./")+"*", governed)
	s.add(cmp.Or(folder, "./")+"*", ungoverned)
	for subfolder, inside := range subfolders {
		s.divide(subfolder, inside)
	}
}

func (s *survey) add(path string, files []string) {
	commits, governors := map[string]bool{}, map[int]bool{}
	for _, file := range files {
		for _, commit := range s.commits[file] {
			commits[commit] = true
		}
		for _, i := range s.governors[file] {
			governors[i] = true
		}
	}
	folder := Folder{Path: path, Files: len(files), Commits: len(commits)}
	for _, i := range slices.Sorted(maps.Keys(governors)) {
		folder.Elements = append(folder.Elements, s.elements[i].ElementRef)
	}
	if len(governors) > 0 {
		s.Folders = append(s.Folders, folder)
	} else if len(files) > 0 {
		s.Ungoverned = append(s.Ungoverned, folder)
	}
}
