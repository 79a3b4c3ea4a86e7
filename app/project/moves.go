package project

import (
	"cmp"
	"context"
	"log/slog"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"precedent/internal/files"
	"precedent/internal/git"
	"precedent/model"
)

// Moves are the renames of files that git has seen, oldest first.
type Moves []git.Change

// How far back moves are looked for. A question about some files must be quick, and a check may take longer.
const (
	recentCommits   = 1000
	checkedCommits  = 10_000
	commitsInAHurry = 25
)

// Moves lists the moves that led to this tree. For the files as they are now, it includes staged ones.
func (t *Tree) Moves(ctx context.Context) (Moves, error) {
	commits, err := t.commits(ctx, checkedCommits)
	if err != nil || len(commits) == 0 {
		return nil, err
	}
	slices.Reverse(commits)
	moves := readMoves(ctx, t.checkout, commits)
	if t.rev != "" {
		return moves, ctx.Err()
	}
	staged, err := t.checkout.StagedRenames(ctx)
	return append(moves, staged...), err
}

// movesCache holds the moves in the recent commits that lead to Head.
type movesCache struct {
	Head string `json:"head"`
	// Commits are newest first, with spaces between them. As one string, they take a tenth of the time to decode.
	Commits string `json:"commits"`
	// Unread lists those whose moves are not known yet.
	Unread []string    `json:"unread"`
	Moves  Moves       `json:"moves"`
	Staged stagedMoves `json:"staged"`
}

// RecentMoves lists the committed and staged moves in the checkout around dir. Reading them from git is slow, so they are
// kept in cacheFile, and only new commits are read. A caller with a deadline reads only a few of those, newest
// first, and leaves the rest to later calls. An answer is still useful without moves, so this never fails.
func RecentMoves(ctx context.Context, dir, cacheFile string) Moves {
	_, top, err := folders(dir)
	if err != nil {
		return nil
	}
	head := ReadHead(ctx, top)
	if head.Commit == "" {
		return nil
	}
	var cache movesCache
	if files.ReadJSON(cacheFile, &cache) != nil {
		cache = movesCache{}
	}
	if stamp := head.stagingStamp(); cache.Head != head.Commit || len(cache.Unread) > 0 || cache.Staged.Stamp != stamp {
		staged := make(chan stagedMoves, 1)
		go func(known stagedMoves) { staged <- known.update(ctx, historyReader(top), stamp) }(cache.Staged)
		err = cache.update(ctx, historyReader(top), head.Commit)
		if cache.Staged = <-staged; err == nil {
			err = files.WriteJSON(cacheFile, cache)
		}
		slog.DebugContext(ctx, "read moves", "unread", len(cache.Unread), "error", err)
	}
	return append(cache.Moves, cache.Staged.Moves...)
}

func (c *movesCache) update(ctx context.Context, checkout git.Client, head string) (err error) {
	commits := strings.Fields(c.Commits)
	known := map[string]Moves{} // it has an entry for each commit that has been read
	for _, commit := range commits {
		known[commit] = nil
	}
	for _, commit := range c.Unread {
		delete(known, commit)
	}
	if c.Head != head {
		if commits, err = c.commitsUpTo(ctx, checkout, head); err != nil {
			return err
		}
	}
	unread := slices.DeleteFunc(slices.Clone(commits), func(commit string) bool { _, isRead := known[commit]; return isRead })
	toRead := len(unread)
	if _, inAHurry := ctx.Deadline(); inAHurry {
		toRead = min(toRead, commitsInAHurry)
	}
	for _, m := range slices.Concat(c.Moves, readMoves(ctx, checkout, unread[:toRead])) {
		known[m.Commit] = append(known[m.Commit], m)
	}
	*c = movesCache{Head: head, Commits: strings.Join(commits, " "), Unread: unread[toRead:]}
	for _, commit := range slices.Backward(commits) {
		c.Moves = append(c.Moves, known[commit]...)
	}
	return ctx.Err()
}

// commitsUpTo lists the recent commits that lead to a new head. Usually that has only added to those in the cache,
// and git need not walk through them again.
func (c *movesCache) commitsUpTo(ctx context.Context, checkout git.Client, head string) ([]string, error) {
	if c.Head != "" {
		differing, err := checkout.Commits(ctx, recentCommits, c.Head+"..."+head) // those that lead to only one of the two
		wasKnown := func(commit string) bool { return strings.Contains(c.Commits, commit) }
		if err == nil && len(differing) < recentCommits && !slices.ContainsFunc(differing, wasKnown) {
			commits := append(differing, strings.Fields(c.Commits)...)
			return commits[:min(len(commits), recentCommits)], nil
		}
	}
	return checkout.Commits(ctx, recentCommits, head)
}

// readMoves returns what git can tell. A partial clone lacks the old contents that git compares, and then only
// the files that moved unchanged are found.
func readMoves(ctx context.Context, checkout git.Client, commits []string) Moves {
	moves, err := checkout.Renames(ctx, commits, 50)
	if err != nil {
		moves, err = checkout.Renames(ctx, commits, 100)
		slog.DebugContext(ctx, "looked only for exact moves", "error", err)
	}
	return moves
}

// Sources returns the files that may have moved to the places or next to them, with every folder above
// those files. Only a pattern whose fixed part is in this set can have followed its files to the places.
func (moves Moves) Sources(places []model.Place) map[string]bool {
	sources, asked := map[string]bool{}, map[string]bool{}
	for _, place := range places {
		addWithParents(asked, place.Fixed())
	}
	for _, m := range slices.Backward(moves) {
		folder := movedFolder(m.From, m.Path)
		if asked[m.Path] || sources[m.Path] || folder != "" && asked[folder] ||
			slices.ContainsFunc(places, func(p model.Place) bool { return p.Covers(m.Path) }) {
			addWithParents(sources, m.From)
			sources[""] = true
		}
	}
	return sources
}

// Arrivals lists the moves that brought the files at these places to where they are, newest first.
// In each, Path is where the file is now, even if it has moved again since. dir is in the checkout that has the places.
func (moves Moves) Arrivals(dir string, places []model.Place) (arrivals Moves) {
	now := map[string]string{} // the present path for each path that is being followed back
	for _, place := range places {
		now[place.Path] = place.Path
		for _, file := range place.Files {
			now[file] = file
		}
		if place.Folder && !place.IsGlob() {
			for _, file := range moves.stillIn(dir, place) {
				now[file] = file
			}
		}
	}
	for _, m := range slices.Backward(moves) {
		if present, followed := now[m.Path]; followed {
			delete(now, m.Path)
			now[m.From], m.Path = present, present
			arrivals = append(arrivals, m)
		}
	}
	return arrivals
}

// stillIn lists the files that moved into a folder from outside it, and are still there.
func (moves Moves) stillIn(dir string, folder model.Place) (arrived []string) {
	_, top, err := folders(dir)
	for _, m := range moves {
		if err == nil && folder.Covers(m.Path) && !folder.Covers(m.From) && has(top, filepath.FromSlash(m.Path)) {
			arrived = append(arrived, m.Path)
		}
	}
	return arrived
}

// CommitTime returns when a commit of the checkout around dir was made, as a Unix time. It is 0 if git cannot tell.
// The empty commit of a staged change is made now.
func CommitTime(ctx context.Context, dir, commit string) int64 {
	if commit == "" {
		return time.Now().Unix()
	}
	line, _ := historyReader(dir).Line(ctx, "log", "-1", "--no-show-signature", "--format=%ct", "--end-of-options", commit, "--")
	seconds, _ := strconv.ParseInt(line, 10, 64)
	return seconds
}

func addWithParents(set map[string]bool, file string) {
	for ; file != "." && file != "" && !set[file]; file = path.Dir(file) {
		set[file] = true
	}
}

// movedFolder is the part of a new path that differs from the old one, counting from the end.
// For src/cart/api/add.go and lib/basket/api/add.go it is lib/basket.
func movedFolder(from, to string) string {
	for path.Base(from) == path.Base(to) && strings.Contains(from, "/") && strings.Contains(to, "/") {
		from, to = path.Dir(from), path.Dir(to)
	}
	return to
}

// Destinations gives the latest path for each path that a file has moved from.
func (moves Moves) Destinations() map[string]string {
	latest := map[string]string{}
	for _, m := range slices.Backward(moves) {
		latest[m.From] = cmp.Or(latest[m.Path], m.Path)
	}
	return latest
}
