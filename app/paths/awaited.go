package paths

import (
	"context"
	"slices"
	"time"

	"precedent/app"
	"precedent/app/project"
	"precedent/model"
)

// All git branches share one log, so a pattern can arrive before the files that it was added for. Such a pattern is
// awaited, and not dead.

// unseenFor is how long a pattern is awaited if this clone lacks the commit at which it was added, and so cannot
// tell whether it matches anything there.
const unseenFor = 30 * 24 * time.Hour

// markAwaited sets AwaitsBranch for each pattern whose files are on another git branch, and have never been on this one.
func markAwaited(ctx context.Context, a *app.App, tree *project.Tree, found []Dead) error {
	here, others := project.ReadHead(ctx, a.WorkDir()), otherTrees{dir: a.WorkDir(), read: map[string]*project.Tree{}}
	var everHere *project.Tree
	for i := range found {
		d := &found[i]
		if len(d.MovedTo) > 0 {
			continue
		}
		origin, when, err := a.PatternOrigin(ctx, d.ID, d.Pattern)
		if err != nil {
			return err
		}
		if origin.Branch == "" || origin.Branch == here.Branch || origin.Commit == "" {
			continue
		}
		unseen := others.at(ctx, origin.Commit) == nil && a.Now().Sub(when) < unseenFor
		if !unseen && !others.match(ctx, origin, d.Pattern) {
			continue
		}
		if everHere == nil {
			if everHere, err = tree.EverChanged(ctx, searchedCommits); err != nil {
				return err
			}
		}
		if everHere.Count(d.Pattern) == 0 {
			d.AwaitsBranch, d.Nearest = origin.Branch, ""
		}
	}
	return nil
}

// otherTrees reads the files of other commits, once each.
type otherTrees struct {
	dir  string
	read map[string]*project.Tree
}

// at returns nil if this clone lacks the revision.
func (o otherTrees) at(ctx context.Context, rev string) *project.Tree {
	if _, tried := o.read[rev]; !tried {
		o.read[rev], _ = project.ReadTree(ctx, o.dir, rev)
	}
	return o.read[rev]
}

// match reports whether a pattern matches a file where it was added, or on that git branch since.
func (o otherTrees) match(ctx context.Context, origin model.Origin, pattern string) bool {
	return slices.ContainsFunc([]string{origin.Commit, "refs/remotes/origin/" + origin.Branch, "refs/heads/" + origin.Branch}, func(rev string) bool {
		tree := o.at(ctx, rev)
		return tree != nil && !tree.IsDead(pattern)
	})
}
