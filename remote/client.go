package remote

import (
	"context"
	"errors"
	"io"
	"iter"
	"log/slog"
	"time"
)

// client wraps the Bucket of any back end. Every request of this package goes through it, and it
// writes one line for each to the debug log.
type client struct {
	bucket Bucket
	// prefetching has one slot for each download that may run ahead, over all shards.
	prefetching chan struct{}
}

// newClient returns nil for a nil bucket.
func newClient(bucket Bucket) *client {
	if bucket == nil {
		return nil
	}
	return &client{bucket, make(chan struct{}, parallelRequests)}
}

// logRequest logs only the kind of an error, because its text may quote what a server said.
func logRequest(request, key string, started time.Time, err error, details ...slog.Attr) {
	if !slog.Default().Enabled(context.Background(), slog.LevelDebug) {
		return // a first sync can make 100,000 requests
	}
	result := "failed"
	switch {
	case err == nil:
		result = "ok"
	case errors.Is(err, ErrNotFound):
		result = "not found"
	case errors.Is(err, ErrExists):
		result = "exists"
	case errors.Is(err, ErrNotChanged):
		result = "not changed"
	case errors.Is(err, context.Canceled):
		result = "cancelled"
	}
	slog.LogAttrs(context.Background(), slog.LevelDebug, "bucket request", append([]slog.Attr{slog.String("request", request),
		slog.String("key", key), slog.String("result", result), slog.Duration("took", time.Since(started))}, details...)...)
}

// refresh brings a SnapshotBucket up to date. Any other bucket always is.
func (c *client) refresh(ctx context.Context) error {
	snapshots, ok := c.bucket.(SnapshotBucket)
	if !ok {
		return nil
	}
	started := time.Now()
	err := snapshots.Refresh(ctx)
	logRequest("refresh", "", started, err)
	return err
}

// dropCache deletes what a SnapshotBucket has downloaded. Any other bucket keeps nothing.
func (c *client) dropCache() error {
	if snapshots, ok := c.bucket.(SnapshotBucket); ok {
		return snapshots.DropCache()
	}
	return nil
}

func (c *client) list(ctx context.Context, dir, after string) iter.Seq2[Object, error] {
	return func(yield func(Object, error) bool) {
		started, objects := time.Now(), 0
		var failure error
		for object, err := range c.bucket.List(ctx, dir, after) {
			if failure = err; err == nil {
				objects++
			}
			if !yield(object, err) {
				break
			}
		}
		logRequest("list", dir, started, failure, slog.String("after", after), slog.Int("objects", objects))
	}
}

func (c *client) folders(ctx context.Context, dir string) ([]string, error) {
	started := time.Now()
	names, err := c.bucket.Folders(ctx, dir)
	logRequest("folders", dir, started, err, slog.Int("folders", len(names)))
	return names, err
}

// get logs a download when it is closed, so that the time covers all of it.
func (c *client) get(ctx context.Context, key string) (io.ReadCloser, error) {
	started := time.Now()
	body, err := c.bucket.Get(ctx, key)
	if err != nil {
		logRequest("get", key, started, err)
		return nil, err
	}
	return &loggedBody{body: body, key: key, started: started}, nil
}

// getIfChanged needs a BilledBucket.
func (c *client) getIfChanged(ctx context.Context, key, tag string) (io.ReadCloser, string, error) {
	started := time.Now()
	body, tag, err := c.bucket.(BilledBucket).GetIfChanged(ctx, key, tag)
	logRequest("get if changed", key, started, err)
	return body, tag, err
}

type loggedBody struct {
	body    io.ReadCloser
	key     string
	started time.Time
	bytes   int64
	failure error
}

func (b *loggedBody) Read(p []byte) (int, error) {
	n, err := b.body.Read(p)
	if b.bytes += int64(n); err != nil && !errors.Is(err, io.EOF) {
		b.failure = err
	}
	return n, err
}

func (b *loggedBody) Close() error {
	logRequest("get", b.key, b.started, b.failure, slog.Int64("bytes", b.bytes))
	return b.body.Close()
}

// create writes new objects in order, in one request if the bucket can do that. It returns the tags of
// those that it wrote, so after an error uploads[len(tags)] is the first that it did not.
func (c *client) create(ctx context.Context, uploads ...Upload) (tags []string, err error) {
	if atomic, ok := c.bucket.(AtomicBucket); ok {
		started, last := time.Now(), uploads[len(uploads)-1]
		tags, err = atomic.CreateAll(ctx, uploads)
		logRequest("create", last.Key, started, err, slog.Int64("bytes", last.Content.Size()), slog.Int("objects", len(uploads)))
		return tags, err
	}
	for _, upload := range uploads {
		started := time.Now()
		tag, err := c.bucket.Create(ctx, upload.Key, upload.Content)
		if logRequest("create", upload.Key, started, err, slog.Int64("bytes", upload.Content.Size())); err != nil {
			return tags, err
		}
		tags = append(tags, tag)
	}
	return tags, nil
}

func (c *client) replace(ctx context.Context, key string, content *io.SectionReader) error {
	started := time.Now()
	err := c.bucket.Replace(ctx, key, content)
	logRequest("replace", key, started, err, slog.Int64("bytes", content.Size()))
	return err
}

func (c *client) delete(ctx context.Context, key string) error {
	started := time.Now()
	err := c.bucket.Delete(ctx, key)
	logRequest("delete", key, started, err)
	return err
}
