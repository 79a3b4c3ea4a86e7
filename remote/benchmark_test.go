package remote_test

import (
	"context"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"testing"
	"time"

	"precedent/log"
	"precedent/remote"
	. "precedent/remote/remotetest" //nolint:revive,staticcheck // the vocabulary of these tests
)

const roundTrip = 20 * time.Millisecond

// distant adds a round trip to each request, and to each page of a listing.
type distant struct{ *metered }

func (d distant) List(ctx context.Context, dir, after string) iter.Seq2[remote.Object, error] {
	return func(yield func(remote.Object, error) bool) {
		time.Sleep(roundTrip)
		n := 0
		for object, err := range d.metered.List(ctx, dir, after) {
			if n++; n%1000 == 0 {
				time.Sleep(roundTrip)
			}
			if !yield(object, err) {
				return
			}
		}
	}
}

func (d distant) Folders(ctx context.Context, dir string) ([]string, error) {
	time.Sleep(roundTrip)
	return d.metered.Folders(ctx, dir)
}

func (d distant) Get(ctx context.Context, key string) (io.ReadCloser, error) {
	time.Sleep(roundTrip)
	return d.metered.Get(ctx, key)
}

// BenchmarkShapes syncs with buckets of one event to a segment, as background syncs leave them, 20 ms away.
func BenchmarkShapes(b *testing.B) {
	for _, shape := range []struct{ writers, segments int }{{30, 3334}, {1, 100_000}, {1000, 3}} {
		bucket := distant{&metered{Memory: &Memory{}}}
		fill(bucket.Memory, shape.writers, shape.segments)
		var replica remote.Replica
		measure := func(name string, prepare func()) {
			b.Run(fmt.Sprintf("%dx%d/%s", shape.writers, shape.segments, name), func(b *testing.B) {
				bucket.requests.Store(0)
				for b.Loop() {
					prepare()
					if problems := replica.Sync(b.Context()).Problems; len(problems) > 0 {
						b.Fatal(problems)
					}
				}
				b.ReportMetric(float64(bucket.requests.Load())/float64(b.N), "requests/op")
			})
		}
		measure("first", func() {
			store, err := log.Create(filepath.Join(b.TempDir(), "store"))
			Must(b, err)
			replica = remote.Replica{Store: store, Bucket: bucket}
		})
		measure("idle", func() {})
	}
}
