package project

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"precedent/internal/git"
	"precedent/model"
)

// Retired is a pattern that was removed where it matched no file.
type Retired struct {
	Pattern string
	// Commit is the one that was checked out there, and When the time of the removal.
	Commit string
	When   time.Time
}

// OldFiles tells what one checkout has, or had, of the files that retired patterns were for. It looks at nothing
// until it is asked, and is not safe for concurrent use.
type OldFiles struct {
	top func() (string, error)
	// listed is keyed by the folder above a pattern, since neighbours are often retired together.
	listed map[Retired][]string
}

// OldFilesIn returns the OldFiles of the checkout around dir.
func OldFilesIn(dir string) *OldFiles {
	return &OldFiles{listed: map[Retired][]string{}, top: sync.OnceValues(func() (string, error) {
		_, top, err := folders(dir)
		return top, err
	})}
}

// has reports whether the checkout has a file or a folder now.
func (o *OldFiles) has(path string) bool {
	top, err := o.top()
	return err == nil && has(top, filepath.FromSlash(path))
}

func (o *OldFiles) git() git.Client {
	top, _ := o.top() // with no top, git lists nothing
	return historyReader(top)
}

// Remain reports whether the checkout still has a file that the pattern was for. New files under the old name do not
// count. It runs git only if the pattern's folder is there.
func (o *OldFiles) Remain(ctx context.Context, p Retired) bool {
	return o.has(model.NewPlace(p.Pattern).Fixed()) && slices.ContainsFunc(o.beforeRemoval(ctx, p), o.has)
}

// Existed reports whether the checkout still had the pattern's files when it parted from the one in which the pattern was retired.
func (o *OldFiles) Existed(ctx context.Context, p Retired) bool {
	return len(o.beforeRemoval(ctx, p)) > 0
}

// beforeRemoval lists the files that the pattern covers in lastCommitBefore.
func (o *OldFiles) beforeRemoval(ctx context.Context, p Retired) []string {
	place := model.NewPlace(p.Pattern)
	p.Pattern = path.Dir(place.Fixed())
	if _, isListed := o.listed[p]; !isListed {
		o.listed[p], _ = o.git().List(ctx, "ls-tree", "-r", "-z", "--name-only", p.lastCommitBefore(ctx, o.git()), "--", "./"+p.Pattern)
		slices.Sort(o.listed[p])
	}
	return slices.Collect(place.Covered(o.listed[p]))
}

// lastCommitBefore returns the newest commit of the checkout that came before the removal. If the clone lacks the
// commit of the removal, it goes by dates. If those tell nothing, as in a shallow clone, it returns the head.
func (p Retired) lastCommitBefore(ctx context.Context, checkout git.Client) string {
	if shared, _ := checkout.Line(ctx, "merge-base", "--end-of-options", p.Commit, "HEAD"); shared != "" {
		return shared
	}
	if older, _ := checkout.Line(ctx, "rev-list", "-1", "--first-parent", "--before="+p.When.UTC().Format(time.RFC3339), "HEAD", "--"); older != "" {
		return older
	}
	return "HEAD"
}

// WereDeleted reports whether the pattern covers one of the places that the checkout had before the removal, and now
// lacks. The change that deletes or moves some files is asked about by their old paths.
func (o *OldFiles) WereDeleted(ctx context.Context, p Retired, places []model.Place) bool {
	const most = 100 // which keeps the command line short
	pattern := model.NewPlace(p.Pattern)
	var deleted []string
	for _, place := range places {
		if len(deleted) < most && pattern.Covers(place.Path) && !o.has(place.Path) {
			deleted = append(deleted, ":(literal)"+place.Path)
		}
	}
	if len(deleted) == 0 {
		return false
	}
	commit, _ := o.git().Line(ctx, append([]string{"rev-list", "-1", p.lastCommitBefore(ctx, o.git()), "--"}, deleted...)...)
	return commit != ""
}
