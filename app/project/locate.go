// Package project knows the user's checkout: where its store and its top folder are, what a path
// means inside it, and which files have changed.
package project

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

const storeFolder = ".precedent"

// FindStore finds the store's folder, which need not exist yet: the one named, else
// PRECEDENT_STORE, else .precedent at the top of the git repository (one for all its
// worktrees), else the nearest .precedent upwards, else .precedent here.
func FindStore(named string) (string, error) {
	if dir := cmp.Or(named, os.Getenv("PRECEDENT_STORE")); dir != "" {
		return filepath.Abs(dir)
	}
	here, err := os.Getwd()
	if err != nil {
		return "", err
	}
	if top, ok := nearest(here, ".git"); ok {
		return filepath.Join(mainWorktree(top), storeFolder), nil
	}
	top, _ := nearest(here, storeFolder)
	return filepath.Join(top, storeFolder), nil
}

// Top is the top of the project that holds dir: its git checkout, else the nearest
// folder with a store, else dir itself.
func Top(dir string) string {
	top, inGit := nearest(dir, ".git")
	if !inGit {
		top, _ = nearest(dir, storeFolder)
	}
	return top
}

// nearest returns the first of dir and its parents that holds name, or else dir.
func nearest(dir, name string) (string, bool) {
	for at := dir; ; at = filepath.Dir(at) {
		if _, err := os.Stat(filepath.Join(at, name)); err == nil {
			return at, true
		}
		if at == filepath.Dir(at) {
			return dir, false
		}
	}
}

// mainWorktree follows a linked worktree to the checkout that it was made from. It reads
// git's two pointer files itself, since starting git would double the time of most commands.
func mainWorktree(top string) string {
	gitDir, ok := followPointer(top, ".git", "gitdir:")
	if !ok {
		return top
	}
	common, ok := followPointer(gitDir, "commondir", "")
	switch {
	case !ok: // a submodule is a repository of its own
		return top
	case filepath.Base(common) == ".git":
		return filepath.Dir(common)
	}
	return common // worktrees of a bare repository
}

func followPointer(dir, file, prefix string) (string, bool) {
	content, err := os.ReadFile(filepath.Join(dir, file))
	if err != nil {
		return "", false
	}
	path := strings.TrimSpace(strings.TrimPrefix(string(content), prefix))
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return filepath.Clean(path), true
}
