package app

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"precedent/internal/files"
	"precedent/model"
	"precedent/model/codes"
)

// places turns the paths of a query into places in the project.
func (q *ContextQuery) places(ctx context.Context) ([]model.Place, error) {
	here, err := filepath.Abs(q.Dir)
	if err != nil {
		return nil, err
	}
	here = files.RealPath(here)
	top := ProjectTop(here)
	var places []model.Place
	for _, list := range q.Paths {
		for path := range model.SplitPaths(list) {
			found, err := placesOf(filepath.FromSlash(strings.ReplaceAll(path, `\`, "/")), here, top)
			if err != nil {
				return nil, err
			}
			places = append(places, found...)
		}
	}
	if q.Diff {
		changed, err := changedFiles(ctx, top, q.Rev)
		if err != nil {
			return nil, err
		}
		for _, file := range changed {
			places = append(places, model.NewPlace(file))
		}
	}
	return places, nil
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
		inside, err := filepath.Rel(top, full)
		if err != nil || !filepath.IsLocal(inside) {
			inside, err = filepath.Rel(top, files.RealPath(full))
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

// changedFiles lists what is not committed, and what has changed since this branch left rev.
func changedFiles(ctx context.Context, top, rev string) ([]string, error) {
	files, err := gitList(ctx, top, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames")
	for i := range files {
		files[i] = files[i][len("XY "):]
	}
	if err != nil || rev == "" || rev == "HEAD" {
		return files, err
	}
	if strings.Contains(rev, "..") {
		files = nil
	} else {
		rev += "...HEAD"
	}
	committed, err := gitList(ctx, top, "diff", "--name-only", "-z", "--no-renames", "--end-of-options", rev, "--")
	return append(files, committed...), err
}

func gitList(ctx context.Context, dir string, args ...string) ([]string, error) {
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "-C", dir}, args...)...)
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		cause, _, _ := strings.Cut(complaint.String(), "\n")
		return nil, model.Refuse(codes.CannotListChanges, "git cannot list the changed files: %s", cmp.Or(cause, err.Error()))
	}
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 }), nil
}
