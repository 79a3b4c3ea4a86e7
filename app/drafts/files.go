package drafts

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Files lists the paths of all files in the folder of drafts. A file that ends in .json holds
// an app.Entry. Any other holds text: a rationale, or an editor's copy of one.
func (d Drafts) Files() ([]string, error) {
	dir := filepath.Dir(d.path("", ""))
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var paths []string
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths, nil
}
