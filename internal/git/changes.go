package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// Change is what happened to one file.
type Change struct {
	// Commit is empty for a change that is only staged.
	Commit string `json:"commit"`
	Path   string `json:"path"`
	// From is the file's path before it was renamed. It is empty for any other change.
	From string `json:"from,omitempty"`
}

// Commits lists the newest commits that some revisions or ranges select, newest first. It leaves out merges.
func (c Client) Commits(ctx context.Context, limit int, revisions ...string) ([]string, error) {
	args := append([]string{"rev-list", "--no-merges", "--max-count=" + strconv.Itoa(limit), "--end-of-options"}, revisions...)
	out, err := c.Run(ctx, append(args, "--")...)
	return strings.Fields(out), err
}

// Changes lists the files that each of the commits changed, in the order of the commits. A rename counts as two changes.
func (c Client) Changes(ctx context.Context, commits []string) ([]Change, error) {
	return c.diffCommits(ctx, commits, "--no-renames")
}

// MergedChanges lists the files that each of the newest merges into a revision changed there, newest first.
func (c Client) MergedChanges(ctx context.Context, limit int, revision string) ([]Change, error) {
	out, err := c.Run(ctx, "rev-list", "--merges", "--first-parent", "--parents", "--max-count="+strconv.Itoa(limit), "--end-of-options", revision, "--")
	if err != nil {
		return nil, err
	}
	var merges []string
	for line := range strings.Lines(out) {
		merges = append(merges, strings.Join(strings.Fields(line)[:2], " ")) // git then compares the merge with this parent alone
	}
	return c.Changes(ctx, merges)
}

// Renames lists the files that each of the commits renamed, in the order of the commits.
// A file counts if at least this percentage of it stayed the same.
func (c Client) Renames(ctx context.Context, commits []string, percent int) ([]Change, error) {
	return c.diffCommits(ctx, commits, "--find-renames="+strconv.Itoa(percent)+"%", "--diff-filter=R")
}

// StagedRenames lists the renames that are staged and not yet committed.
func (c Client) StagedRenames(ctx context.Context) ([]Change, error) {
	out, err := c.Run(ctx, "diff-index", "--cached", "-z", "--name-status", "--find-renames", "--diff-filter=R", "HEAD", "--")
	return parseChanges(out), err
}

func (c Client) diffCommits(ctx context.Context, commits []string, options ...string) ([]Change, error) {
	out, err := c.runOn(ctx, commits, append([]string{"diff-tree", "--stdin", "--root", "-r", "-z", "--name-status"}, options...)...)
	return parseChanges(out), err
}

// Message is the message of a commit.
type Message struct{ Commit, Text string }

// Messages reads the messages of some commits, in their order.
func (c Client) Messages(ctx context.Context, commits []string) (messages []Message, err error) {
	out, err := c.runOn(ctx, commits, "log", "--stdin", "--no-walk=unsorted", "--no-show-signature", "-z", "--format=%H %B")
	for entry := range strings.SplitSeq(out, "\x00") {
		if commit, text, ok := strings.Cut(entry, " "); ok {
			messages = append(messages, Message{commit, text})
		}
	}
	return messages, err
}

// Missing returns those of some objects, such as HEAD:src, that do not exist. A name with a line break cannot be asked for, and is left out.
func (c Client) Missing(ctx context.Context, objects []string) (map[string]bool, error) {
	objects = slices.DeleteFunc(slices.Clone(objects), func(name string) bool { return strings.ContainsAny(name, "\r\n") })
	out, err := c.runOn(ctx, objects, "cat-file", "--batch-check", "--buffer")
	missing := map[string]bool{}
	for line := range strings.Lines(out) {
		if name, ok := strings.CutSuffix(line, " missing\n"); ok {
			missing[name] = true
		}
	}
	return missing, err
}

// runOn runs a command that reads commits from its input. With no commits, it gives nothing.
func (c Client) runOn(ctx context.Context, commits []string, args ...string) (string, error) {
	if len(commits) == 0 {
		return "", nil
	}
	var out strings.Builder
	err := c.Pipe(ctx, strings.NewReader(strings.Join(commits, "\n")+"\n"), &out, args...)
	return out.String(), err
}

// parseChanges reads the output of -z --name-status. Its fields are a commit's id, and then for each
// file a status and a path, or for a rename a status and two paths.
func parseChanges(out string) (changes []Change) {
	const longestStatus = len("R100")
	commit := ""
	for fields := strings.Split(out, "\x00"); len(fields) >= 2; {
		switch first := fields[0]; {
		case len(first) > longestStatus:
			commit, fields = first, fields[1:]
		case strings.HasPrefix(first, "R") && len(fields) >= 3:
			changes, fields = append(changes, Change{commit, fields[2], fields[1]}), fields[3:]
		default:
			changes, fields = append(changes, Change{Commit: commit, Path: fields[1]}), fields[2:]
		}
	}
	return changes
}
