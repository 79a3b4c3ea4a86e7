package project

import (
	"context"
	"io/fs"
	"os"
	"path"
	"slices"

	"precedent/model"
)

// filesMatching lists, sorted, the files of the project at top that match a glob or lie in a folder that does.
// Git says which files there are. Where it cannot, they are read from the disk.
func filesMatching(ctx context.Context, top string, glob model.Place) []string {
	folder := path.Clean(glob.Fixed())
	tree := Tree{checkout: historyReader(top)}
	files, err := tree.listFiles(ctx, ":(literal)"+folder)
	if err != nil {
		_ = fs.WalkDir(os.DirFS(top), folder, func(file string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() { // a folder that cannot be read adds nothing
				files = append(files, file)
			}
			return ctx.Err()
		})
	}
	glob.Folder = true
	files = slices.DeleteFunc(files, func(file string) bool { return !glob.Covers(file) })
	slices.Sort(files)
	return files
}
