// Package files holds small helpers for the files that people edit, move and link.
package files

import "path/filepath"

// RealPath follows the symbolic links in as much of a path as exists.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	} else if dir := filepath.Dir(path); dir != path {
		return filepath.Join(RealPath(dir), filepath.Base(path))
	}
	return path
}
