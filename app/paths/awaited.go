package paths

import (
	"context"
	"slices"
	"time"

	"precedent/app"
	"precedent/app/project"
)

// All git branches share one log, so a pattern can arrive before the files that it was added for. Such a pattern is
// awaited, and not dead.

// unseenFor is how long a teammate's pattern is awaited if this clone lacks the git branch or the commit at which it
// was added, and so cannot tell whether it matches anything there.
const unseenFor = 30 * 24 * time.Hour

// markAwaited sets AwaitsBranch for each pattern whose files are on another git branch, and have never been on this one.
func markAwaited(ctx context.Context, a *app.App, tree *project.Tree, found []Dead, origins app.PatternOrigins) (err error) {
	here, others := project.ReadHead(ctx, a.WorkDir()), otherTrees{dir: a.WorkDir(), read: map[string]*project.Tree{}}
	var everHere *project.Tree
	for i := range found {
		d := &found[i]
		added := origins[d.ID][d.Pattern]
		if len(d.MovedTo) > 0 || added.Branch == "" || added.Branch == here.Branch {
			continue
		}
		tips := others.tips(ctx, added.Branch)
		unseen := !added.Mine && a.Now().Sub(added.When) < unseenFor && (len(tips) == 0 || others.at(ctx, added.Commit) == nil)
		if !unseen && !slices.ContainsFunc(tips, func(tip *project.Tree) bool { return !tip.IsDead(d.Pattern) }) {
			continue
		}
		if everHere == nil {
			if everHere, err = tree.EverChanged(ctx, searchedCommits); err != nil {
				return err
			}
		}
		if everHere.Count(d.Pattern) == 0 {
			d.AwaitsBranch, d.Nearest = added.Branch, ""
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
	if _, tried := o.read[rev]; !tried && rev != "" {
		o.read[rev], _ = project.ReadTree(ctx, o.dir, rev)
	}
	return o.read[rev]
}

// tips has the files of a git branch as origin has it and as it is here, where this clone has those.
func (o otherTrees) tips(ctx context.Context, branch string) []*project.Tree {
	tips := []*project.Tree{o.at(ctx, "refs/remotes/origin/"+branch), o.at(ctx, "refs/heads/"+branch)}
	return slices.DeleteFunc(tips, func(tip *project.Tree) bool { return tip == nil })
}
