package adr

import (
	"context"
	"os/exec"
	"path"
	"slices"
	"strings"
	"time"
)

// Checkout is a git working tree.
type Checkout struct {
	// Top is its root, and Folder the path from there to the records, with forward slashes.
	Top, Folder string
	// Repository is the last part of the address that it was cloned from, if it has one.
	Repository string
	shallow    bool
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	out, err := exec.CommandContext(ctx, "git", append([]string{"-C", dir}, args...)...).Output()
	return string(out), err
}

// findCheckout returns nil where dir is in no repository, or there is no git.
func findCheckout(ctx context.Context, dir string) *Checkout {
	out, err := git(ctx, dir, "rev-parse", "--is-shallow-repository", "--show-toplevel", "--show-prefix")
	lines := strings.Split(out, "\n")
	if err != nil || len(lines) < 3 {
		return nil
	}
	c := &Checkout{Top: lines[1], Folder: path.Clean(lines[2]), shallow: lines[0] == "true"}
	if origin, err := git(ctx, dir, "config", "--get", "remote.origin.url"); err == nil {
		origin = strings.TrimSuffix(strings.TrimRight(origin, "/\\\r\n"), ".git")
		c.Repository = origin[strings.LastIndexAny(origin, `/\:@`)+1:]
	}
	return c
}

// firstCommits maps each Markdown file to the day on which it was added, under whatever name.
// It reads the history once, since a query for each file would take minutes in a large repository.
func (c *Checkout) firstCommits(ctx context.Context) map[string]time.Time {
	// A repository without commits has no dates to give, which is no fault.
	out, _ := git(ctx, c.Top, "log", "--no-show-signature", "--no-follow", "--reverse", "--topo-order", "--root", "--find-renames",
		"--diff-filter=AR", "--name-status", "-z", "--date=short", "--format=@%ad %P", "--",
		":(icase)*.md", ":(icase)*.markdown", ":(icase)*.mdx")
	added := map[string]time.Time{}
	var day time.Time
	for items := strings.Split(out, "\x00"); len(items) > 1; items = items[1:] {
		switch item := strings.TrimSpace(items[0]); {
		case strings.HasPrefix(item, "@"):
			text, parents, _ := strings.Cut(item[1:], " ")
			if day, _ = time.Parse(time.DateOnly, text); c.shallow && parents == "" {
				day = time.Time{} // where a shallow clone is cut off, every file seems new
			}
		case item == "A":
			if _, before := added[items[1]]; !before {
				added[items[1]] = day
			}
			items = items[1:]
		case strings.HasPrefix(item, "R") && len(items) > 2:
			first, known := added[items[1]]
			if !known {
				first = day
			}
			added[items[2]], items = first, items[2:]
		}
	}
	return added
}

// dateFromGit dates the records that have no date of their own by their first commit.
func dateFromGit(ctx context.Context, c *Checkout, entries []*entry, now time.Time) error {
	undated := slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return !e.Date.IsZero() })
	if c == nil {
		c = &Checkout{}
	}
	var added map[string]time.Time
	if c.Top != "" && len(undated) > 0 {
		added = c.firstCommits(ctx)
	}
	for _, e := range undated {
		switch day := added[path.Join(c.Folder, e.File)]; {
		case !day.IsZero() && !isFuture(day, now):
			e.Date, e.DateFrom = day, FromGit
			e.doubt("it gives no usable date, so it is dated by its first commit in git")
		case c.shallow:
			e.doubt("it gives no usable date and this clone is shallow, so it is dated by its import: run `git fetch --unshallow` first")
		default:
			e.doubt("it gives no usable date and git has no commit of it, so it is dated by its import")
		}
	}
	return ctx.Err()
}
