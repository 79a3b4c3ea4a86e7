package adr

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"precedent/app/adr/words"
	"precedent/internal/git"
)

// Checkout is a git working tree.
type Checkout struct {
	// Top is its root, and Folder the path from there to the records, with forward slashes.
	Top, Folder string
	// Repository is the last part of the address that it was cloned from, if it has one.
	Repository string

	shallow bool
	// history holds the commits of each file, oldest first. It is nil until it is needed.
	history map[string][]Commit
	// contains keeps the answers of Contains, since many records share a commit.
	contains map[string]bool
}

// Commit is a commit that changed a file.
type Commit struct {
	Hash string
	// Time is when it was committed.
	Time time.Time

	// day is when it was authored. It is zero where a shallow clone is cut off, since every file seems new there.
	day time.Time
	// file is the name that the file had then.
	file string
}

// findCheckout returns nil where dir is in no repository, or there is no git.
func findCheckout(ctx context.Context, dir string) *Checkout {
	client := git.Client{Dir: dir}
	out, err := client.Run(ctx, "rev-parse", "--is-shallow-repository", "--show-toplevel", "--show-prefix")
	lines := strings.Split(out, "\n")
	if err != nil || len(lines) < 3 {
		return nil
	}
	c := &Checkout{Top: lines[1], Folder: path.Clean(lines[2]), shallow: lines[0] == "true", contains: map[string]bool{}}
	if origin, err := client.Line(ctx, "config", "--get", "remote.origin.url"); err == nil {
		origin = strings.TrimSuffix(strings.TrimRight(origin, `/\`), ".git")
		c.Repository = origin[strings.LastIndexAny(origin, `/\:@`)+1:]
	}
	return c
}

// Contains reports whether a commit is among those that led to the checkout.
func (c *Checkout) Contains(ctx context.Context, hash string) bool {
	if _, asked := c.contains[hash]; !asked {
		_, err := git.Client{Dir: c.Top}.Run(ctx, "merge-base", "--is-ancestor", "--end-of-options", hash, "HEAD")
		c.contains[hash] = err == nil
	}
	return c.contains[hash]
}

// readHistory reads the commits of the folder's files, and of those that match the other
// patterns, following renames. It reads the history once, since a query for each file would take
// minutes in a large repository.
func (c *Checkout) readHistory(ctx context.Context, patterns ...string) {
	// A repository without commits has no history to give, which is no fault.
	items, _ := git.Client{Dir: c.Top}.List(ctx, append([]string{
		"log", "--no-show-signature", "--no-follow", "--reverse", "--topo-order", "--root", "--find-renames", "--diff-filter=AMR",
		"--name-status", "-z", "--date=short", "--format=@%H %cI %ad %P", "--", ":(literal)" + c.Folder,
	}, patterns...)...)
	c.history = map[string][]Commit{}
	var commit Commit
	for ; len(items) > 1; items = items[1:] {
		item := strings.TrimSpace(items[0])
		if fields := strings.Fields(item); strings.HasPrefix(item, "@") && len(fields) >= 3 {
			commit = Commit{Hash: fields[0][1:]}
			commit.Time, _ = time.Parse(time.RFC3339, fields[1])
			if hasParents := len(fields) > 3; hasParents || !c.shallow {
				commit.day, _ = time.Parse(time.DateOnly, fields[2])
			}
			continue
		}
		earlier := c.history[items[1]]
		if items = items[1:]; strings.HasPrefix(item, "R") && len(items) > 1 {
			items, earlier = items[1:], slices.Clip(earlier)
		}
		commit.file = items[0]
		c.history[commit.file] = append(earlier, commit)
	}
}

// commits lists the commits that changed a file of the folder, oldest first.
func (c *Checkout) commits(ctx context.Context, file string) []Commit {
	if c == nil || file == "" {
		return nil
	}
	if c.history == nil {
		c.readHistory(ctx)
	}
	return c.history[path.Join(c.Folder, file)]
}

// dateFromGit dates the records that have no date of their own by their first commit.
func dateFromGit(ctx context.Context, c *Checkout, entries []*entry, now time.Time) {
	for _, e := range entries {
		if !e.Date.IsZero() {
			continue
		}
		if c != nil && c.history == nil { // the file may have been moved here from anywhere
			c.readHistory(ctx, ":(icase)*.md", ":(icase)*.markdown", ":(icase)*.mdx", ":(icase)*.adoc", ":(icase)*.rst")
		}
		switch commits := c.commits(ctx, e.File); {
		case len(commits) > 0 && !commits[0].day.IsZero() && !isFuture(commits[0].day, now):
			e.Date, e.DateFrom = commits[0].day, FromGit
			e.doubt("it gives no usable date, so it is dated by its file's first commit in git")
		case c != nil && c.shallow:
			e.doubt("it gives no usable date and this clone is shallow, so it is dated by its import: fetch the whole history first")
		default:
			e.doubt("it gives no usable date and git has no commit of it, so it is dated by its import")
		}
	}
}

// LastCommit returns the latest commit that changed a record's files. Its Hash is empty if there is none.
func (f *Folder) LastCommit(ctx context.Context, record Location) (last Commit) {
	for _, file := range []string{record.File, f.entries[record].sidecar} {
		if commits := f.Checkout.commits(ctx, file); len(commits) > 0 && !commits[len(commits)-1].Time.Before(last.Time) {
			last = commits[len(commits)-1]
		}
	}
	return last
}

// StatusChange is the day on which a record got its status, and the status that it had before.
type StatusChange struct {
	Day  time.Time
	From words.Status
}

// StatusChangeInGit goes back through the commits of a record until its status differs from the
// present one. The Day is zero if it never did, or if the change is not committed.
func (f *Folder) StatusChangeInGit(ctx context.Context, record Location) StatusChange {
	const mostCommits = 200
	e := f.entries[record]
	commits := f.Checkout.commits(ctx, cmp.Or(e.sidecar, e.File))
	if len(commits) < 2 { // one commit cannot date a change, so git need not be asked for the file
		return StatusChange{}
	}
	var since time.Time
	for _, commit := range slices.Backward(commits[max(len(commits)-mostCommits, 0):]) {
		then := f.versionAt(ctx, e, commit)
		if then == nil || isFuture(commit.day, f.options.Now) {
			break
		}
		if then.ownStatus != e.ownStatus {
			return StatusChange{since, then.ownStatus}
		}
		since = commit.day
	}
	return StatusChange{}
}

// versionAt reads a record as a commit left it, or returns nil if it was not there.
func (f *Folder) versionAt(ctx context.Context, e *entry, commit Commit) *entry {
	object := commit.Hash + ":" + commit.file
	entries, known := f.versions[object]
	if !known {
		content, err := git.Client{Dir: f.Checkout.Top}.Run(ctx, "cat-file", "blob", object)
		text, textErr := readText(strings.NewReader(content))
		if err != nil || textErr != nil {
			return nil
		}
		s := source{file: e.File, text: text, named: e.File == f.OnlyFile}
		if e.sidecar != "" {
			s.text, s.sidecar, s.sidecarText = "# "+e.Title, e.sidecar, text
		}
		entries, _, _ = s.records(f.options) // a version that is not a record has no entries
		f.versions[object] = entries
	}
	if i := slices.IndexFunc(entries, func(then *entry) bool { return then.Part == e.Part }); i >= 0 {
		return entries[i]
	}
	return nil
}
