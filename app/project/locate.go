// Package project knows the user's checkout: where its store and its top folder are, what a path
// means inside it, and which files have changed.
package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"precedent/internal/files"
)

const (
	// FileName is the file that a team commits at the top of its repository.
	FileName = ".precedent.toml"
	// StoreFolder is the store of a project outside git. Inside git, earlier versions kept it there too.
	StoreFolder = ".precedent"
)

// Project is the project around a folder.
type Project struct {
	// Top is the top folder of the git checkout. Outside git it is the nearest folder with a store or
	// a project file, or else the folder itself.
	Top string
	// GitDir is git's common directory, which all worktrees of a repository share. It is "" outside git.
	GitDir string
	// Found is false if nothing marks Top as a project.
	Found bool

	isLinkedWorktree bool
}

// Find returns the project around dir, which is an absolute path. It reads git's pointer files itself,
// since starting git would double the time of most commands.
func Find(dir string) Project {
	for _, at := range andParents(files.RealPath(dir)) {
		if has(at, ".git") {
			return checkoutAt(at)
		}
		if filepath.Base(at) != ".git" && has(at, "HEAD") && has(at, "objects") && has(at, "refs") {
			return Project{Top: at, GitDir: at, Found: true} // a bare repository
		}
	}
	for _, marker := range []string{StoreFolder, FileName} {
		if top, ok := nearest(dir, marker); ok {
			return Project{Top: top, Found: true}
		}
	}
	return Project{Top: dir}
}

// Top is the top folder of the project around dir.
func Top(dir string) string { return Find(dir).Top }

// Store is the folder of the project's store, which need not exist. In a git repository it is out of
// the reach of `git clean` and `git stash`.
func (p Project) Store() string {
	if p.GitDir == "" {
		return filepath.Join(p.Top, StoreFolder)
	}
	return filepath.Join(p.GitDir, "precedent")
}

// FormerStores lists the folders in which earlier versions may have made a store for this repository.
// The first is the one that they used when they were started in dir.
func (p Project) FormerStores(dir string) []string {
	if p.GitDir == "" {
		return nil
	}
	parent := filepath.Dir(p.GitDir)
	usual := p.Top
	if p.isLinkedWorktree {
		if usual = p.GitDir; filepath.Base(p.GitDir) == ".git" {
			usual = parent
		}
	}
	var holders []string
	// They did not see the repository from behind a symbolic link, and made a store where they were.
	if _, seen := nearest(dir, ".git"); !seen {
		if holder, ok := nearest(dir, StoreFolder); ok && files.Contains(p.Top, holder) {
			holders = append(holders, files.RealPath(holder))
		}
	}
	holders = append(holders, usual, p.GitDir)
	if parent != usual && has(parent, ".git") && checkoutAt(parent).GitDir == p.GitDir {
		holders = append(holders, parent)
	}
	var stores []string
	for _, holder := range holders {
		if store := filepath.Join(holder, StoreFolder); !slices.Contains(stores, store) {
			stores = append(stores, store)
		}
	}
	return stores
}

// checkoutAt describes the checkout whose top folder is top. Its .git is git's directory, or a file that
// points to it. The directory of a linked worktree points on to the common one.
func checkoutAt(top string) Project {
	p := Project{Top: top, Found: true}
	gitDir, isPointer := followPointer(top, ".git", "gitdir:")
	if !isPointer {
		gitDir = filepath.Join(top, ".git")
	}
	if common, ok := followPointer(gitDir, "commondir", ""); ok {
		gitDir, p.isLinkedWorktree = common, true
	}
	// A container may hold a worktree without the repository that it points to.
	if info, err := os.Stat(gitDir); err == nil && info.IsDir() {
		p.GitDir = files.RealPath(gitDir)
	}
	return p
}

func followPointer(dir, file, prefix string) (string, bool) {
	content, err := os.ReadFile(filepath.Join(dir, file))
	if err != nil {
		return "", false
	}
	path := strings.TrimSpace(strings.TrimPrefix(string(content), prefix))
	if !filepath.IsAbs(path) {
		path = filepath.Join(files.RealPath(dir), path)
	}
	return filepath.Clean(path), true
}

// nearest returns the first of dir and its parents that holds name.
func nearest(dir, name string) (string, bool) {
	for _, at := range andParents(dir) {
		if has(at, name) {
			return at, true
		}
	}
	return "", false
}

// andParents lists dir and each folder above it.
func andParents(dir string) []string {
	all := []string{dir}
	for dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		all = append(all, dir)
	}
	return all
}

func has(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}
