package project

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"precedent/internal/files"
	"precedent/model"
	"precedent/model/codes"
)

// folders returns dir as a real, absolute path, and the top of the project around it.
func folders(dir string) (here, top string, err error) {
	if here, err = filepath.Abs(dir); err != nil {
		return "", "", err
	}
	here = files.RealPath(here)
	return here, Top(here), nil
}

// Places turns paths into places in the project around dir. Each of lists holds files, folders or
// globs, which are absolute or relative to dir. An empty dir is the working folder. A glob comes with its files.
func Places(ctx context.Context, dir string, lists []string) ([]model.Place, error) {
	here, top, err := folders(dir)
	if err != nil {
		return nil, err
	}
	var places []model.Place
	for _, list := range lists {
		for path := range model.SplitPaths(list) {
			path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
			found, err := placesOf(path, here, top)
			if err != nil {
				return nil, err
			}
			for _, place := range found {
				// A real file or folder may have a name like [id].
				if place.IsGlob() && !has(top, filepath.FromSlash(place.Path)) {
					place.Files = filesMatching(ctx, worktreeOf(fromFolder(here, path), top), place)
				}
				if places = append(places, place); len(place.Files) > 0 {
					break // it matches from the working folder, so it is not also read from the top
				}
			}
		}
	}
	return places, ctx.Err()
}

// fromFolder makes a path absolute, if it is relative to a folder.
func fromFolder(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

// PlaceOf is Places for the path of one file or folder, which may hold a comma.
func PlaceOf(dir, path string) (model.Place, error) {
	here, top, err := folders(dir)
	if err != nil {
		return model.Place{}, err
	}
	found, err := placesOf(filepath.FromSlash(path), here, top)
	if err != nil {
		return model.Place{}, err
	}
	// Of two readings, the one from the top counts only if something is there.
	if last := found[len(found)-1]; has(top, filepath.FromSlash(last.Path)) {
		return last, nil
	}
	return found[0], nil
}

// placesOf reads a relative path from the working folder and, where nothing there is so named,
// also from the top, as git and editors print paths.
func placesOf(path, here, top string) ([]model.Place, error) {
	starts := []string{here}
	first, _, _ := strings.Cut(path, string(filepath.Separator))
	if filepath.IsAbs(path) {
		starts = []string{""}
	} else if _, err := os.Lstat(filepath.Join(here, first)); err != nil && here != top {
		starts = append(starts, top)
	}
	var places []model.Place
	for _, start := range starts {
		full := filepath.Join(start, path)
		itsTop := worktreeOf(full, top)
		inside, err := filepath.Rel(itsTop, full)
		if err != nil || !filepath.IsLocal(inside) {
			inside, err = filepath.Rel(itsTop, files.RealPath(full))
		}
		if err != nil || !filepath.IsLocal(inside) {
			return nil, model.Refuse(codes.OutsideProject, "%s is outside the project in %s", path, top).About(model.Details{Path: path})
		}
		place := model.NewPlace(filepath.ToSlash(inside))
		info, err := os.Stat(full)
		place.Folder = place.Folder || strings.HasSuffix(path, string(filepath.Separator)) || err == nil && info.IsDir()
		places = append(places, place)
	}
	return places, nil
}

// worktreeOf returns the top of the checkout that holds a path, if that is another worktree of the repository at top.
// Agents often work in one. Otherwise it returns top.
func worktreeOf(path, top string) string {
	if other, ok := nearest(path, ".git"); ok && other != top {
		if gitDir := checkoutAt(other).GitDir; gitDir != "" && gitDir == checkoutAt(top).GitDir {
			return other
		}
	}
	return top
}
