package project

import (
	"cmp"
	"context"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"

	"precedent/internal/git"
	"precedent/model"
	"precedent/model/codes"
)

// Tree is the files of a git checkout, or of one of its commits.
type Tree struct {
	// Files are sorted, and relative to the top of the checkout.
	Files []string

	checkout git.Client
	// rev is the commit, or "" for the files as they are now.
	rev string
}

// ReadTree lists the files of a commit in the checkout around dir. For an empty rev it lists the files
// as they are now: with new ones, and without those that git ignores.
func ReadTree(ctx context.Context, dir, rev string) (*Tree, error) {
	_, top, err := folders(dir)
	if err != nil {
		return nil, err
	}
	t := &Tree{checkout: historyReader(top), rev: rev}
	if t.Files, err = t.listFiles(ctx); err != nil {
		return nil, model.Refuse(codes.CannotListFiles, "git cannot list the project's files: %w", err)
	}
	slices.Sort(t.Files)
	t.Files = slices.Compact(t.Files) // a file with a merge conflict is listed once for each side
	return t, nil
}

// historyReader runs git so that a partial clone fetches nothing in order to answer.
func historyReader(top string) git.Client {
	return git.Client{Dir: top, Env: []string{"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL="}}
}

// ReadDefaultTree lists the files of the default git branch. It returns nil if that is checked out, or there is none.
func ReadDefaultTree(ctx context.Context, dir string) (*Tree, error) {
	head := ReadHead(ctx, dir)
	if !head.IsOffDefaultBranch() {
		return nil, nil
	}
	name := head.DefaultBranch(ctx)
	if name == "" {
		return nil, nil
	}
	return ReadTree(ctx, dir, name)
}

// listFiles lists the files that git's pathspecs select, or all if there are none.
func (t *Tree) listFiles(ctx context.Context, pathspecs ...string) ([]string, error) {
	if t.rev != "" {
		return t.checkout.List(ctx, append([]string{"ls-tree", "-r", "-z", "--name-only", "--end-of-options", t.rev}, pathspecs...)...)
	}
	// Each name follows a letter and a space. A deleted file is listed twice, once with the letter R.
	tagged, err := t.checkout.List(ctx, append([]string{"ls-files", "-z", "-t", "--cached", "--others", "--deleted", "--exclude-standard", "--"}, pathspecs...)...)
	all, deleted := make([]string, len(tagged)), map[string]bool{}
	for i, item := range tagged {
		if all[i] = item[len("R "):]; item[0] == 'R' {
			deleted[all[i]] = true
		}
	}
	return slices.DeleteFunc(all, func(file string) bool { return deleted[file] }), err
}

// Has reports whether the tree holds this file.
func (t *Tree) Has(file string) bool {
	_, found := slices.BinarySearch(t.Files, file)
	return found
}

// Matching yields the files that a pattern covers.
func (t *Tree) Matching(pattern string) iter.Seq[string] {
	return model.NewPlace(pattern).Covered(t.Files)
}

// Count is how many files a pattern covers.
func (t *Tree) Count(pattern string) int { return len(slices.Collect(t.Matching(pattern))) }

// IsDead reports whether a pattern matches no file. Git does not list an ignored file or the inside of a
// submodule, so a pattern that names one of those is not dead.
func (t *Tree) IsDead(pattern string) bool {
	for range t.Matching(pattern) {
		return false
	}
	place := model.NewPlace(pattern)
	for folder := path.Dir(place.Path); folder != "." && folder != "/"; folder = path.Dir(folder) {
		if t.Has(folder) { // only a submodule or a link is listed although it is a folder
			return false
		}
	}
	info, err := os.Stat(filepath.Join(t.checkout.Dir, filepath.FromSlash(place.Path)))
	return t.rev != "" || err != nil || info.IsDir()
}

// Nearest returns the pattern that was probably meant by one that matches no file, or "". It looks for a
// misspelt path, and then for a file or folder of the same name somewhere else.
func (t *Tree) Nearest(pattern string) string {
	place := model.NewPlace(pattern)
	fixed := strings.ToLower(place.Fixed())
	if fixed == "" {
		return t.firstAlive("**/" + place.Path) // *.go covers only the top folder
	}
	slack := min(1+len(fixed)/5, 3)
	best, fewestEdits := "", 0
	for candidate := range t.FilesAndFolders() {
		lower := strings.ToLower(candidate)
		sameName := path.Base(lower) == path.Base(fixed)
		if !sameName && max(len(lower)-len(fixed), len(fixed)-len(lower)) > slack {
			continue
		}
		edits := edlib.OSADamerauLevenshteinDistance(fixed, lower)
		if (sameName || edits <= slack) && (best == "" || edits < fewestEdits) {
			if alive := t.firstAlive(place.WithFixed(candidate), candidate); alive != "" {
				best, fewestEdits = alive, edits
			}
		}
	}
	return best
}

func (t *Tree) firstAlive(patterns ...string) string {
	for _, pattern := range patterns {
		if !t.IsDead(pattern) {
			return pattern
		}
	}
	return ""
}

// FilesAndFolders yields each file, and each folder once.
func (t *Tree) FilesAndFolders() iter.Seq[string] {
	return func(yield func(string) bool) {
		seen := map[string]bool{".": true}
		for _, file := range t.Files {
			for at := strings.TrimSuffix(file, "/"); !seen[at]; at = path.Dir(at) {
				if seen[at] = true; !yield(at) {
					return
				}
			}
		}
	}
}

// History lists what the newest commits up to this tree changed, newest first.
func (t *Tree) History(ctx context.Context, commits int) ([]git.Change, error) {
	ids, err := t.commits(ctx, commits)
	if err != nil {
		return nil, err
	}
	return t.checkout.Changes(ctx, ids)
}

// EverChanged lists every file that the newest commits up to this tree added, changed or deleted.
func (t *Tree) EverChanged(ctx context.Context, commits int) (*Tree, error) {
	changes, err := t.History(ctx, commits)
	all := &Tree{checkout: t.checkout, rev: t.rev}
	for _, change := range changes {
		all.Files = append(all.Files, change.Path)
	}
	slices.Sort(all.Files)
	all.Files = slices.Compact(all.Files)
	return all, err
}

// Merges lists what each of the newest merges into this git branch brought to it, newest first. That is usually one pull request.
func (t *Tree) Merges(ctx context.Context, commits int) ([]git.Change, error) {
	if head, err := t.commits(ctx, 1); len(head) == 0 {
		return nil, err
	}
	return t.checkout.MergedChanges(ctx, commits, cmp.Or(t.rev, "HEAD"))
}

// Messages lists the messages of the newest commits up to this tree, newest first.
func (t *Tree) Messages(ctx context.Context, commits int) ([]git.Message, error) {
	ids, err := t.commits(ctx, commits)
	if err != nil {
		return nil, err
	}
	return t.checkout.Messages(ctx, ids)
}

// commits lists the newest commits up to this tree. A new repository has none.
func (t *Tree) commits(ctx context.Context, limit int) ([]string, error) {
	if t.rev != "" {
		return t.checkout.Commits(ctx, limit, t.rev)
	}
	if ReadHead(ctx, t.checkout.Dir).Commit == "" {
		return nil, nil
	}
	return t.checkout.Commits(ctx, limit, "HEAD")
}
