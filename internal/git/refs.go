package git

import (
	"context"
	"slices"
	"strings"
)

// Ref is a git branch, here or on a git remote.
type Ref struct {
	// Name is the full name, such as refs/remotes/origin/main. Short is the shortest that means nothing else, such as origin/main.
	Name, Short string
	Commit      string
}

// Refs takes full names, and returns the refs that exist, in the same order. It returns none if git fails.
func (c Client) Refs(ctx context.Context, names ...string) (refs []Ref) {
	out, _ := c.Run(ctx, append([]string{"for-each-ref", "--format=%(refname) %(refname:short) %(objectname)", "--"}, names...)...)
	for line := range strings.Lines(out) {
		// Git takes a name as a pattern, so refs/heads/fix also finds refs/heads/fix/cart.
		if fields := strings.Fields(line); len(fields) == 3 && slices.Contains(names, fields[0]) {
			refs = append(refs, Ref{fields[0], fields[1], fields[2]})
		}
	}
	slices.SortFunc(refs, func(a, b Ref) int { return slices.Index(names, a.Name) - slices.Index(names, b.Name) })
	return refs
}
