package graph

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/rogpeppe/go-internal/robustio"

	"precedent/graph/storage"
)

// A generation is one whole copy of the projection, in a folder that is named by its number. The highest is in
// use. Short catch-ups change it in place. Long work is done in the folder "next", without the store's lock, and
// then takes the next number. So nobody waits for it, and a crash or a cancellation loses nothing.
//
// For example, graph/3 is in use when a large pull lands. Its tables are linked into graph/next, the new events are
// added there, and it becomes graph/4. graph/3 is removed once no reader is left.
type generation int

const (
	noGeneration  generation = 0
	anyGeneration generation = math.MaxInt
)

const (
	nextFolder = "next"
	buildJob   = "index"
)

// errOvertaken means that somebody else built a generation while this build waited for its turn.
var errOvertaken = errors.New("another process has built the projection")

// origin says what a new generation starts from.
type origin int

const (
	fromCurrent origin = iota
	fromNothing
	// inPlaceOfDamaged starts from nothing too. It first removes the old generation, which is not worth its room.
	inPlaceOfDamaged
)

func (p *Projection) folderOf(g generation) string { return filepath.Join(p.dir, strconv.Itoa(int(g))) }

// generations returns the generation in use, and the paths of all else in the projection's folder but the next one.
func (p *Projection) generations() (current generation, others []string) {
	entries, _ := os.ReadDir(p.dir) // a folder that cannot be read has no generation, and building one says why
	for _, entry := range entries {
		if number, err := strconv.Atoi(entry.Name()); err == nil {
			current = max(current, generation(number))
		}
	}
	for _, entry := range entries {
		if path := filepath.Join(p.dir, entry.Name()); entry.Name() != nextFolder && path != p.folderOf(current) {
			others = append(others, path)
		}
	}
	return current, others
}

// Generation changes whenever a long catch-up or a rebuild ends. It takes no lock.
func (p *Projection) Generation() int {
	current, _ := p.generations()
	return int(current)
}

// giveUpKilledBuild renames what a killed build has left, so that it is removed like an old generation. The caller
// holds the store's lock, without which no build can start on the folder.
func (p *Projection) giveUpKilledBuild() {
	next := filepath.Join(p.dir, nextFolder)
	if _, err := os.Lstat(next); err == nil && !p.store.JobIsRunning(buildJob) {
		_ = os.Rename(next, next+".killed") // or else the next build removes it
	}
}

// removeAll ignores failures: the next writer tries again.
func removeAll(paths []string) {
	for _, path := range paths {
		_ = robustio.RemoveAll(path)
	}
}

// build makes the next generation and puts it to use. seen is the generation that the caller found wanting. If
// there is a newer one by the time that it is this build's turn, build returns errOvertaken.
func (p *Projection) build(ctx context.Context, seen generation, from origin) (err error) {
	done, err := p.store.LockJob(ctx, buildJob)
	if err != nil {
		return err
	}
	defer done()
	current, _ := p.generations() // which only a build changes
	if current > seen {
		return errOvertaken
	}
	start, next := time.Now(), filepath.Join(p.dir, nextFolder)
	defer func() {
		slog.Debug("building the projection", "from_nothing", from != fromCurrent, "took", time.Since(start), "error", err)
		removeAll([]string{next})
	}()
	if err := p.store.Locked(func() error { return p.startNext(ctx, current, from) }); err != nil {
		return err
	}
	for finished := false; !finished; from = fromCurrent {
		if finished, err = p.advanceNext(ctx, current+1, from != fromCurrent); err != nil {
			return err
		}
	}
	return nil
}

// startNext clears the folder of the next generation, and fills it with what that starts from. The caller holds the
// store's lock.
func (p *Projection) startNext(ctx context.Context, current generation, from origin) error {
	next := filepath.Join(p.dir, nextFolder)
	if current == noGeneration || from == inPlaceOfDamaged && !p.store.Pinned() {
		return storage.Failed(robustio.RemoveAll(p.dir))
	}
	if err := robustio.RemoveAll(next); err != nil || from != fromCurrent {
		return storage.Failed(err)
	}
	o, err := p.open(ctx, current, storage.WritingBesideReaders)
	if err != nil {
		return err
	}
	defer o.close()
	return o.db.CopyTo(next)
}

// advanceNext adds the log's unread events to the next generation, which is new if empty is set. Many are added
// without the store's lock, so more may arrive meanwhile, and the caller must call again. A few are added under
// the lock, and the generation then takes its number and is finished. So it never lacks what a reader has seen.
func (p *Projection) advanceNext(ctx context.Context, number generation, empty bool) (finished bool, err error) {
	next := filepath.Join(p.dir, nextFolder)
	o, err := p.openFolder(ctx, next, storage.Writing, empty)
	if err != nil {
		return false, err
	}
	var unused []string
	err = p.store.Locked(func() (err error) {
		if err = o.catchUp(ctx); errors.Is(err, errFarBehind) {
			o.unpin, err = p.store.Pin() // so that no shard is cut while it is read
			return err
		}
		if finished = err == nil; finished {
			o.close() // Windows renames no folder with open files
			err = storage.Failed(robustio.Rename(next, p.folderOf(number)))
		}
		if err == nil && !p.store.Pinned() {
			_, unused = p.generations()
		}
		return err
	})
	if finished {
		removeAll(unused)
		return true, err
	}
	defer o.close()
	if err != nil {
		return false, err
	}
	return false, o.apply(ctx)
}
