package remote_test

import (
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"iter"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"precedent/model"
	"precedent/remote"
	. "precedent/remote/remotetest" //nolint:revive,staticcheck // the vocabulary of these tests
)

// metered counts requests as S3 would, where a page of a listing holds 1,000 keys.
type metered struct {
	*Memory
	// requests counts listings and downloads. The others count some of those.
	requests, listings, segments atomic.Int64
}

func (m *metered) countListing() {
	m.requests.Add(1)
	m.listings.Add(1)
}

type billedMeter struct{ *metered }

func (m billedMeter) GetIfChanged(ctx context.Context, key, tag string) (io.ReadCloser, string, error) {
	m.requests.Add(1)
	return Billed{Memory: m.Memory}.GetIfChanged(ctx, key, tag)
}

func (m *metered) List(ctx context.Context, dir, after string) iter.Seq2[remote.Object, error] {
	return func(yield func(remote.Object, error) bool) {
		m.countListing()
		n := 0
		for object, err := range m.Memory.List(ctx, dir, after) {
			if n++; n%1000 == 1 && n > 1 {
				m.countListing()
			}
			if !yield(object, err) {
				return
			}
		}
	}
}

func (m *metered) Folders(ctx context.Context, dir string) ([]string, error) {
	m.countListing()
	return m.Memory.Folders(ctx, dir)
}

func (m *metered) Get(ctx context.Context, key string) (io.ReadCloser, error) {
	if m.requests.Add(1); strings.HasPrefix(key, "segments/") {
		m.segments.Add(1)
	}
	return m.Memory.Get(ctx, key)
}

func fill(bucket *Memory, writers, segments int) {
	for w := range writers {
		install, last := model.InstallID(fmt.Sprintf("i%016x", w)), model.Hash("")
		for seq := 1; seq <= segments; seq++ {
			var line []byte
			line, last = Event(install, last, int64(seq), fmt.Sprint(w, " ", seq))
			bucket.Set(key(install, fmt.Sprintf("%06d-1", seq)), line)
		}
	}
}

func TestIdleSyncMakesFewRequests(t *testing.T) {
	for _, c := range []struct{ writers, segments, want int }{
		{30, 5, 2},
		{300, 4, 3},
		{3, 1500, 2 + 3 + 2*2}, // the folders, then one for each unsigned writer and two for each signed
	} {
		bucket := &metered{Memory: &Memory{}}
		fill(bucket.Memory, c.writers, c.segments)
		m, other := NewMachine(t, bucket), NewMachine(t, bucket)
		other.Push("theirs")
		m.Push("mine")
		bucket.requests.Store(0)
		if m.Push(); bucket.requests.Load() != int64(c.want) {
			t.Errorf("%d writers of %d segments: %d requests, want %d", c.writers, c.segments, bucket.requests.Load(), c.want)
		}
		other.Push("late")
		if report := m.Push(); len(report.Arrived) != 1 || len(m.Titles()) != c.writers*c.segments+3 {
			t.Errorf("%+v", report)
		}
	}
}

func TestCachesCostOnlyTime(t *testing.T) {
	_, _, writer, holder := team(t, true)
	writer.Write("e")
	Must(t, os.RemoveAll(writer.Store.Path("sync")))
	wrong := []byte(`{"` + writer.Install() + `":{"seq":9,"mark":{"events":3,"offset":7}}}`)
	Must(t, holder.Store.WriteFile("sync/cursors.json", fmt.Appendf(nil, "%s\n%08x", wrong, crc32.ChecksumIEEE(wrong))))
	if report := writer.Push(); report.Pushed != 1 {
		t.Errorf("%+v", report)
	}
	Converge(writer, holder)
}

func wantUnpushed(t *testing.T, m Machine, want int) {
	t.Helper()
	if got, err := remote.Unpushed(m.Store); err != nil || got != want {
		t.Errorf("%d unpushed (%v), want %d", got, err, want)
	}
}

func TestLargePushIsSplitAndCounted(t *testing.T) {
	bucket := &Memory{}
	m := NewMachine(t, bucket)
	var titles []string
	for i := range 10 {
		titles = append(titles, fmt.Sprint(i, strings.Repeat("x", 900<<10)))
	}
	m.Write(titles...)
	wantUnpushed(t, m, 10)
	m.Write("small")
	wantUnpushed(t, m, 11)
	m.Push()
	wantUnpushed(t, m, 0)
	if got := strings.Join(bucket.Keys("segments/"), " "); strings.Count(got, "-5.ndjson") != 2 || !strings.HasSuffix(got, "000003-1.ndjson") {
		t.Errorf("pushed %s", got)
	}
	Converge(m)
}

// TestCacheThatStillParsesIsNotBelieved changes one digit, which would otherwise end up in a signed seal.
func TestCacheThatStillParsesIsNotBelieved(t *testing.T) {
	m := NewMachine(t, &Memory{})
	m.Push("a", "b")
	content, err := m.Store.ReadFile("sync/cursors.json")
	spoilt := strings.Replace(string(content), `"events":2`, `"events":3`, 1)
	if Must(t, err); spoilt == string(content) {
		t.Fatalf("the cache holds %s", content)
	}
	Must(t, m.Store.WriteFile("sync/cursors.json", []byte(spoilt)))
	m.Push("c")
	Converge(m)
}
