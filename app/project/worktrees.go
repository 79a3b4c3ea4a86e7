package project

import (
	"path/filepath"
	"strings"

	"precedent/internal/files"
	"precedent/model"
)

// ByWorktree takes lists of paths as Places does. It returns the paths by the folder from which to ask about them: the top
// of another worktree for those that lie in one, and dir for the rest.
func ByWorktree(dir string, lists []string) (map[string][]string, error) {
	here, top, err := folders(dir)
	if err != nil {
		return nil, err
	}
	byDir := map[string][]string{}
	for _, list := range lists {
		for path := range model.SplitPaths(list) {
			full := filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
			if !filepath.IsAbs(full) {
				full = filepath.Join(here, full)
			}
			from, isFolder := dir, strings.HasSuffix(path, "/")
			if other := worktreeOf(full, top); other != top {
				inside, err := filepath.Rel(other, full)
				if err != nil {
					return nil, err
				}
				if from, path = other, "./"+inside; isFolder {
					path += "/"
				}
			}
			byDir[from] = append(byDir[from], path)
		}
	}
	return byDir, nil
}

// IsInside reports whether an absolute path lies below the top of the project, or of another worktree of its repository.
func (p Project) IsInside(path string) bool {
	inside, err := filepath.Rel(worktreeOf(path, files.RealPath(p.Top)), path)
	return err == nil && filepath.IsLocal(inside) && inside != "."
}
