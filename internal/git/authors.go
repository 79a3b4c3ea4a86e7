package git

import (
	"context"
	"strconv"
	"strings"
	"time"
)

// Authored is who wrote a commit, and when. A rebase changes neither.
type Authored struct {
	Commit, Author string
	When           time.Time
}

// Authors is Commits, with the author of each. It passes over a revision that does not exist.
func (c Client) Authors(ctx context.Context, limit int, revisions ...string) (all []Authored, err error) {
	args := []string{"rev-list", "--no-merges", "--ignore-missing", "--format=%H %at %an", "--max-count=" + strconv.Itoa(limit), "--end-of-options"}
	out, err := c.Run(ctx, append(append(args, revisions...), "--")...)
	for line := range strings.Lines(out) {
		if fields := strings.SplitN(strings.TrimSpace(line), " ", 3); len(fields) == 3 { // git puts a line of two words before each
			seconds, _ := strconv.ParseInt(fields[1], 10, 64)
			all = append(all, Authored{fields[0], fields[2], time.Unix(seconds, 0)})
		}
	}
	return all, err
}

// BeforeMerging returns what a revision was just before a merge commit brought tip into it, or "" if none did.
// tip is the whole id of a commit.
func (c Client) BeforeMerging(ctx context.Context, tip, into string) string {
	out, _ := c.Run(ctx, "rev-list", "--merges", "--parents", "--ancestry-path", "--end-of-options", tip+".."+into, "--")
	for line := range strings.Lines(out) {
		if merge := strings.Fields(line); merge[2] == tip {
			return merge[1]
		}
	}
	return ""
}
