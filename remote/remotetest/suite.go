// Package remotetest is the one suite that every back end passes, and the stand-ins that tests of sync share.
package remotetest

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"precedent/remote"
)

// Backend is a back end under test.
type Backend struct {
	// Open returns the bucket with this prefix. Each call stands for another machine's connection to it.
	// A prefix is empty when it is first asked for.
	Open func(t *testing.T, prefix string) remote.Bucket
	// MayOverwrite accepts a Create that ignores its condition.
	MayOverwrite bool
}

// Run holds a back end to the contract of remote.Bucket, and races copies of a store on it.
func Run(t *testing.T, backend Backend) {
	for name, test := range map[string]func(*testing.T, Backend){
		"objects": testObjects, "listing": testListing, "prefixes": testPrefixes, "condition": testCondition, "copies": testCopies,
		"changes": testGetIfChanged,
	} {
		t.Run(name, func(t *testing.T) { test(t, backend) })
	}
}

// Content is text as a bucket takes it.
func Content(text string) *io.SectionReader {
	return io.NewSectionReader(strings.NewReader(text), 0, int64(len(text)))
}

func read(t *testing.T, b remote.Bucket, key string) string {
	t.Helper()
	body, err := b.Get(t.Context(), key)
	Must(t, err)
	defer body.Close()
	content, err := io.ReadAll(body)
	Must(t, err)
	return string(content)
}

func list(t *testing.T, b remote.Bucket, dir, after string) []remote.Object {
	t.Helper()
	var objects []remote.Object
	for object, err := range b.List(t.Context(), dir, after) {
		Must(t, err)
		objects = append(objects, object)
	}
	slices.SortFunc(objects, func(a, b remote.Object) int { return strings.Compare(a.Key, b.Key) })
	return slices.Compact(objects)
}

func folders(t *testing.T, b remote.Bucket, dir string) []string {
	t.Helper()
	names, err := b.Folders(t.Context(), dir)
	Must(t, err)
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func testGetIfChanged(t *testing.T, backend Backend) {
	b, billed := backend.Open(t, "changes").(remote.BilledBucket)
	if !billed {
		t.Skip("the back end is not billed")
	}
	if _, _, err := b.GetIfChanged(t.Context(), "note", ""); !errors.Is(err, remote.ErrNotFound) {
		t.Errorf("a missing object gives %v", err)
	}
	known := ""
	for _, text := range []string{"one", "two"} {
		Must(t, b.Replace(t.Context(), "note", Content(text)))
		body, tag, err := b.GetIfChanged(t.Context(), "note", known)
		Must(t, err)
		content, err := io.ReadAll(body)
		if body.Close(); err != nil || string(content) != text {
			t.Errorf("read %q, want %q: %v", content, text, err)
		}
		known = tag
		if _, _, err := b.GetIfChanged(t.Context(), "note", known); !errors.Is(err, remote.ErrNotChanged) {
			t.Errorf("an object that has not changed gives %v", err)
		}
	}
}

func testObjects(t *testing.T, backend Backend) {
	b, key := backend.Open(t, "objects"), "segments/a/000001-1.ndjson"
	large := strings.Repeat("0123456789abcde\n", 320<<10)
	tag, err := b.Create(t.Context(), key, Content(large))
	Must(t, err)
	if got := list(t, b, "segments/", ""); !slices.Equal(got, []remote.Object{{Key: key, Size: int64(len(large)), Tag: tag}}) || read(t, b, key) != large {
		t.Fatalf("created with tag %s, and listed as %v", tag, got)
	}
	Must(t, b.Replace(t.Context(), key, Content("other")))
	if got := list(t, b, "segments/", ""); len(got) != 1 || got[0].Tag == tag || read(t, b, key) != "other" {
		t.Fatalf("replaced, and listed as %v", got)
	}
	Must(t, b.Delete(t.Context(), key))
	Must(t, b.Delete(t.Context(), key))
	if _, err := b.Get(t.Context(), key); !errors.Is(err, remote.ErrNotFound) || len(list(t, b, "segments/", "")) > 0 {
		t.Fatalf("deleted, and read with %v", err)
	}
}

// createAll creates objects of one writer, in the quickest way that the bucket has.
func createAll(t *testing.T, b remote.Bucket, keys []string) error {
	var uploads []remote.Upload
	for _, key := range keys {
		uploads = append(uploads, remote.Upload{Key: key, Content: Content(key)})
	}
	if together, ok := b.(remote.AtomicBucket); ok {
		_, err := together.CreateAll(t.Context(), uploads)
		return err
	}
	var group errgroup.Group
	group.SetLimit(8)
	for _, upload := range uploads {
		group.Go(func() error { return b.Replace(t.Context(), upload.Key, upload.Content) })
	}
	return group.Wait()
}

func testListing(t *testing.T, backend Backend) {
	const objects = 1010 // more than a page
	b := backend.Open(t, "listing")
	keys := []string{"segments/a-b/000001-1.ndjson", "segments/ab/000001-1.ndjson"}
	for i := range objects {
		keys = append(keys, fmt.Sprintf("segments/a/%06d-1.ndjson", i+1))
	}
	Must(t, createAll(t, b, keys[:1]))
	Must(t, createAll(t, b, keys[1:2]))
	Must(t, createAll(t, b, keys[2:]))
	for _, c := range []struct {
		dir, after string
		want       int
	}{{"segments/", "", objects + 2}, {"segments/a/", "", objects}, {"segments/a/", "000003", objects - 2},
		{"segments/a/", "001010", 1}, {"segments/a/", "001011", 0}, {"seals/", "", 0}, {"segments/none/", "000001", 0}} {
		if got := len(list(t, b, c.dir, c.after)); got != c.want {
			t.Errorf("%s after %q has %d objects, want %d", c.dir, c.after, got, c.want)
		}
	}
	if got := folders(t, b, "segments/"); !slices.Equal(got, []string{"a", "a-b", "ab"}) || len(folders(t, b, "seals/")) > 0 {
		t.Errorf("the folders are %q", got)
	}
}

func testPrefixes(t *testing.T, backend Backend) {
	var teams []Machine
	prefixes := []string{"team", "team2", "team/sub", "team/segments", "a b+c&d=é"}
	for _, prefix := range prefixes {
		teams = append(teams, NewMachine(t, backend.Open(t, prefix)))
		teams[len(teams)-1].Push(prefix)
	}
	for i, m := range teams {
		m.Push()
		m.Holds(prefixes[i])
	}
}

func testCondition(t *testing.T, backend Backend) {
	const racers = 16
	b, key := backend.Open(t, "condition"), "seals/a/000001.json"
	var winners, winner atomic.Int32
	var group sync.WaitGroup
	for i := range int32(racers) {
		racer := backend.Open(t, "condition")
		group.Go(func() {
			if _, err := racer.Create(t.Context(), key, Content(fmt.Sprint("racer ", i))); err == nil {
				winners.Add(1)
				winner.Store(i)
			} else if !errors.Is(err, remote.ErrExists) {
				t.Error(err)
			}
		})
	}
	group.Wait()
	got := read(t, b, key)
	t.Logf("%d of %d writers won", winners.Load(), racers)
	if backend.MayOverwrite && winners.Load() > 1 && strings.HasPrefix(got, "racer ") {
		return
	}
	if winners.Load() != 1 || got != fmt.Sprint("racer ", winner.Load()) {
		t.Errorf("%d writers won, the last being %d, and the object holds %q", winners.Load(), winner.Load(), got)
	}
}

// testCopies lets two copies of a store push at once, with the same count of events and with different ones.
func testCopies(t *testing.T, backend Backend) {
	for round := range 2 {
		open := func() remote.Bucket { return backend.Open(t, fmt.Sprint("copies", round)) }
		first, bystander := NewMachine(t, open()), NewMachine(t, open())
		first.Push("common")
		second, more := first.Copy(), []string{"b1", "b2"}[:1+round%2]
		second.Bucket = open()
		first.Write("a1")
		second.Write(more...)
		var group sync.WaitGroup
		for _, m := range []Machine{first, second, bystander} {
			group.Go(func() { m.Sync(t.Context()) })
		}
		group.Wait()
		if rotations := Converge(bystander, first, second); rotations != 1 {
			t.Errorf("%d copies were told to rotate, want 1", rotations)
		}
		bystander.Holds(append(more, "a1", "common")...)
	}
}
