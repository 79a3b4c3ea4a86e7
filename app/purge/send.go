package purge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"precedent/app"
	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
	"precedent/remote"
	"precedent/remote/backends"
	"precedent/remote/listing"
	"precedent/remote/notice"
	"precedent/remote/pack"
	"precedent/remote/seal"
)

// logDirs are the folders of a bucket that can hold a part of a log.
var logDirs = []string{listing.SegmentsDir, listing.SealsDir, listing.AsideDir, pack.Dir}

// parallelUploads is how many shards are sent at once.
const parallelUploads = 8

// withBucket opens a remote for work. A back end may keep files in the store.
func withBucket(ctx context.Context, url string, store *log.Store, work func(remote.Bucket) error) error {
	at, err := backends.Parse(url)
	if err != nil {
		return err
	}
	unlock, err := store.LockJob(ctx, app.RemoteJob) // a sync would use the same files
	if err != nil {
		return err
	}
	defer unlock()
	bucket, done, err := at.Open(ctx, store.Dir())
	if err != nil {
		return err
	}
	defer done()
	return work(wrapBucket(bucket))
}

// send uploads what the outbox has yet to send. It saves the outbox first.
func (m *mover) send(ctx context.Context) error {
	unsent := slices.DeleteFunc(slices.Clone(m.outbox.Shards), func(s *outShard) bool { return s.Sent })
	if len(unsent) == 0 {
		return nil
	}
	if err := m.outbox.save(); err != nil {
		return err
	}
	m.keepFiles = true
	if folder, ok := m.address.(backends.Makeable); ok {
		if err := folder.Make(); err != nil {
			return err
		}
	}
	err := withBucket(ctx, m.to, m.nextStore, func(bucket remote.Bucket) error {
		if p := m.outbox.Purge; p != nil && !m.outbox.Shards[0].Sent {
			return m.sendPurge(ctx, bucket, p, unsent)
		}
		return m.sendShards(ctx, bucket, unsent)
	})
	if err != nil {
		return err
	}
	for _, s := range unsent {
		s.Sent = true
	}
	return m.outbox.save()
}

// sendPurge sends a whole log. No store syncs with the remote from the first object on until the last is there.
func (m *mover) sendPurge(ctx context.Context, bucket remote.Bucket, p *notice.Purge, shards []*outShard) error {
	there, err := claim(ctx, remote.Replica{Store: m.nextStore, Bucket: bucket}, notice.StartedKey, notice.Encode(*p),
		func(n notice.Notices) bool { return n.Purge != nil })
	if err != nil {
		return err
	} else if there.Purge.ID != p.ID {
		m.keepFiles = false
		return errNotEmpty(m.to)
	}
	err = inParallel(ctx, p.Fenced(), func(ctx context.Context, install model.InstallID) error {
		return create(ctx, bucket, uploadOf(listing.SealKey(install, 1), []byte(notice.Fence)))
	})
	if err != nil {
		return err
	} else if err := m.sendShards(ctx, bucket, shards); err != nil {
		return err
	}
	return create(ctx, bucket, uploadOf(notice.FinishedKey, notice.Encode(p.Stamp)))
}

func (m *mover) sendShards(ctx context.Context, bucket remote.Bucket, shards []*outShard) error {
	var sent atomic.Int64
	return inParallel(ctx, shards, func(ctx context.Context, s *outShard) error {
		err := sendShard(ctx, bucket, s, m.outbox.path(s.Install))
		m.progress("pushing", sent.Add(1), int64(len(shards)))
		return err
	})
}

// sendShard cuts a shard into segments, and uploads each after its seal.
func sendShard(ctx context.Context, bucket remote.Bucket, s *outShard, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	var from log.Mark
	seq := 0
	// The lines were hashed a moment ago, and are verified when they are fetched.
	for end, err := range (log.Shard{Install: s.Install, Path: path, Size: info.Size()}).UnverifiedMarks() {
		if err != nil {
			return err
		} else if end.Offset-from.Offset < remote.SegmentSize && end.Offset < info.Size() {
			continue
		}
		seq++
		count := end.Events - from.Events
		var uploads []remote.Upload
		if s.Key != nil {
			uploads = append(uploads, remote.Upload{Key: listing.SealKey(s.Install, seq), Content: seal.New(s.Key, seq, count, end).Content()})
		}
		segment := remote.Upload{Key: listing.SegmentKey(s.Install, seq, count), Content: io.NewSectionReader(file, from.Offset, end.Offset-from.Offset)}
		if err := create(ctx, bucket, append(uploads, segment)...); err != nil {
			return err
		}
		from = end
	}
	return nil
}

func inParallel[T any](ctx context.Context, items []T, work func(context.Context, T) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelUploads)
	for _, item := range items {
		group.Go(func() error { return work(ctx, item) })
	}
	return group.Wait()
}

func uploadOf(key string, content []byte) remote.Upload {
	return remote.Upload{Key: key, Content: io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))}
}

// create writes objects of one writer, in order. A key that is taken is no error: an earlier run has written it.
func create(ctx context.Context, bucket remote.Bucket, uploads ...remote.Upload) error {
	check := func(key string, err error) error {
		if err != nil && !errors.Is(err, remote.ErrExists) {
			return fmt.Errorf("cannot push %s: %w", key, err)
		}
		return nil
	}
	if inOneStep, ok := bucket.(remote.AtomicBucket); ok {
		_, err := inOneStep.CreateAll(ctx, uploads)
		return check(uploads[0].Key, err)
	}
	for _, upload := range uploads {
		if _, err := bucket.Create(ctx, upload.Key, upload.Content); check(upload.Key, err) != nil {
			return check(upload.Key, err)
		}
	}
	return nil
}

// claim writes a notice unless the remote has one of that kind, and returns the notices that it has then.
// It looks before and after, since some servers overwrite an object that they were told only to create.
func claim(ctx context.Context, replica remote.Replica, key string, content []byte, has func(notice.Notices) bool) (notice.Notices, error) {
	notices, err := replica.Notices(ctx)
	if err != nil || has(notices) {
		return notices, err
	}
	if err := create(ctx, replica.Bucket, uploadOf(key, content)); err != nil {
		return notices, err
	}
	if notices, err = replica.Notices(ctx); err == nil && !has(notices) {
		err = model.Refuse(codes.SyncFailed, "%s was written, and the remote does not list it yet", key).Advise("run it again")
	}
	return notices, err
}
