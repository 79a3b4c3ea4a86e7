package git

import (
	"context"
	"strings"
)

// Tip is a commit at which a git branch has been.
type Tip struct {
	Commit, Tree string
	// ByReset is set if the git branch was put there, as by `git reset` or `git switch -C`.
	ByReset bool
}

// Tips lists where a ref has been in this clone, newest first. Git forgets that when the ref is deleted.
func (c Client) Tips(ctx context.Context, ref string) (tips []Tip) {
	out, _ := c.Run(ctx, "log", "--walk-reflogs", "--no-show-signature", "--format=%H %T %gs", "--end-of-options", ref, "--")
	for line := range strings.Lines(out) {
		if fields := append(strings.Fields(line), ""); len(fields) > 2 {
			tips = append(tips, Tip{fields[0], fields[1], fields[2] == "reset:" || fields[2] == "branch:"})
		}
	}
	return tips
}
