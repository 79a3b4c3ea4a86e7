// Package files holds small helpers for the files that people edit, move and link.
package files

import (
	"os"
	"path/filepath"
)

// RealPath follows the symbolic links in as much of a path as exists.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	} else if dir := filepath.Dir(path); dir != path {
		return filepath.Join(RealPath(dir), filepath.Base(path))
	}
	return path
}

// Contains reports whether path, which need not exist, leads into the folder dir, also through a link, or in other letter case.
func Contains(dir, path string) bool {
	folder, _ := os.Stat(dir) // SameFile is false for what is not there
	at := RealPath(path)
	if here, err := os.Getwd(); err == nil && !filepath.IsAbs(at) {
		at = filepath.Join(RealPath(here), at)
	}
	for ; at != filepath.Dir(at); at = filepath.Dir(at) {
		if info, _ := os.Stat(at); os.SameFile(info, folder) {
			return true
		}
	}
	return false
}
