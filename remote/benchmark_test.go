package remote_test

import (
	"context"
	"fmt"
	"io"
	"iter"
	"math"
	"path/filepath"
	"testing"
	"time"

	"precedent/log"
	"precedent/remote"
	"precedent/remote/listing"
	"precedent/remote/pack"
	. "precedent/remote/remotetest" //nolint:revive,staticcheck // the vocabulary of these tests
	"precedent/remote/seal"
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

// signedTeam returns members who have each pushed so many segments of one event. It writes most of those
// directly, which is quicker. The members then push and pack the last ones as they would in real use, and
// each stops at another point between two packings.
func signedTeam(b *testing.B, bucket *Memory, writers, segments int) (members []Machine) {
	for w := range writers {
		own := &Memory{} // so that a member need not pull the others' events
		m := NewMachine(b, own)
		install, titles := m.Install(), make([]string, segments)
		for i := range titles {
			titles[i] = fmt.Sprint(w, " ", i)
		}
		direct := max(0, segments-20-w%pack.Default.Own)
		m.Write(titles[:direct]...)
		private, err := m.Store.Key(install)
		Must(b, err)
		lines, from := m.Log()[install], log.Mark{}
		shard, err := m.Store.Shard(install)
		Must(b, err)
		for end, err := range shard.Marks(from) {
			Must(b, err)
			own.Set(listing.SegmentKey(install, end.Events, 1), []byte(lines[from.Offset:end.Offset]))
			Must(b, own.Replace(b.Context(), listing.SealKey(install, end.Events), seal.New(private, end.Events, 1, end).Content()))
			from = end
		}
		for _, title := range titles[direct:] {
			m.Push(title)
			Must(b, m.Pack(b.Context(), math.MaxInt))
		}
		for key, content := range own.Objects() {
			bucket.Set(key, content)
		}
		m.Bucket, members = bucket, append(members, m)
	}
	return members
}

// BenchmarkShapes syncs with buckets of one event to a segment, as background syncs leave them, 20 ms away.
func BenchmarkShapes(b *testing.B) {
	for _, shape := range []struct{ writers, segments int }{{30, 3334}, {1, 100_000}, {1000, 3}} {
		b.Run(fmt.Sprintf("%dx%d", shape.writers, shape.segments), func(b *testing.B) {
			bucket := distant{&metered{Memory: &Memory{}}}
			signedTeam(b, bucket.Memory, shape.writers, shape.segments)
			var replica remote.Replica
			measure := func(name string, prepare func()) {
				b.Run(name, func(b *testing.B) {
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
		})
	}
}
