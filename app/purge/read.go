package purge

import (
	"cmp"
	"context"
	"os"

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

func (l *openLog) close() {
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
	for _, shard := range l.shards {
		if err := l.add(ctx, shard); err != nil {
			l.close()
			return nil, err
		}
	}
	return l, nil
}

func (l *openLog) add(ctx context.Context, shard log.Shard) error {
	file, err := os.Open(shard.Path)
	if err != nil {
		return err
	}
	l.files = append(l.files, file)
	for line, err := range shard.Lines(0) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		} else if err := l.Add(shard.Install, line.Bytes, file, line.Offset); err != nil {
			return shard.Damage(line.Offset, err)
		}
	}
	return nil
}

// readOld is readLog for the store that is to move. It refuses one that has decisions outside its shards,
// because the files that are set aside do not survive a move.
func (m *mover) readOld(ctx context.Context) (*openLog, error) {
	if _, err := m.app.Status(ctx); err != nil { // this also mends a last line that a crash cut short
		return nil, err
	}
	stranded, err := m.store.Stranded()
	if err != nil {
		return nil, err
	}
	for _, file := range stranded {
		if missing, err := m.store.CountMissing(file); err != nil {
			return nil, err
		} else if missing > 0 {
			return nil, model.Refuse(codes.StrandedEvents, "%s has %d decisions that the log lacks, and a move would remove that file", file.Path, missing)
		}
	}
	return readLog(ctx, m.store)
}
