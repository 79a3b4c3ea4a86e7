package purge

import (
	"cmp"
	"context"
	"os"
	"runtime"

	"golang.org/x/sync/errgroup"

	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
	"precedent/model/redact"
)

// openLog is the index of a store's shards, with the files from which it reads.
type openLog struct {
	redact.Log
	shards []log.Shard
	files  []*os.File
}

// close may be called again, and on nil.
func (l *openLog) close() {
	if l == nil {
		return
	}
	for _, file := range l.files {
		file.Close()
	}
	l.files = nil
}

// readLog indexes the events that a store has now, and verifies their hashes.
func readLog(ctx context.Context, store *log.Store) (l *openLog, err error) {
	l = new(openLog)
	if l.shards, err = store.Snapshot(); err != nil {
		return nil, err
	}
	indexes := make([]redact.Log, len(l.shards))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, shard := range l.shards {
		var file *os.File
		if file, err = os.Open(shard.Path); err != nil {
			break
		}
		l.files = append(l.files, file)
		workers.Go(func() error { return index(ctx, &indexes[i], shard, file) })
	}
	if err = cmp.Or(err, workers.Wait()); err != nil {
		l.close()
		return nil, err
	}
	l.Join(indexes)
	return l, nil
}

func index(ctx context.Context, l *redact.Log, shard log.Shard, file *os.File) error {
	for line, err := range shard.Lines(0) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		} else if err := l.Add(shard.Install, line.Bytes, file, line.Offset); err != nil {
			return shard.Damage(line.Offset, err)
		}
	}
	return nil
}

// readOld sets m.old to the log of the store that is to move. It refuses one that has decisions outside its shards,
// because the files that are set aside do not survive a move.
func (m *mover) readOld(ctx context.Context) error {
	if _, err := m.app.Status(ctx); err != nil { // this also mends a last line that a crash cut short
		return err
	}
	stranded, err := m.store.Stranded()
	if err != nil {
		return err
	}
	for _, file := range stranded {
		if missing, err := m.store.CountMissing(file); err != nil {
			return err
		} else if missing > 0 {
			return model.Refuse(codes.StrandedEvents, "%s has %d decisions that the log lacks, and a move would remove that file", file.Path, missing)
		}
	}
	m.old.close()
	m.old, err = readLog(ctx, m.store)
	return err
}
