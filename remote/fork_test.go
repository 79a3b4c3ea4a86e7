package remote_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"precedent/log"
	"precedent/model"
	"precedent/remote"
	. "precedent/remote/remotetest" //nolint:revive,staticcheck // the vocabulary of these tests
)

func asideHolds(t *testing.T, m Machine, title string) bool {
	stranded, err := m.Store.Stranded()
	Must(t, err)
	archived, err := m.Store.Archived()
	Must(t, err)
	return slices.ContainsFunc(append(stranded, archived...), func(file log.Aside) bool {
		content, _ := os.ReadFile(file.Path)
		return bytes.Contains(content, []byte(`"title":"`+title+`"`))
	})
}

func TestCopyOfTheSameSizeIsCaught(t *testing.T) {
	first := NewMachine(t, &Memory{})
	first.Push("common")
	second, old := first.Copy(), first.Install()
	first.Push("aa")
	second.Write("bb")
	var before, after model.Event
	Must(t, before.Decode([]byte(strings.Split(second.Log()[old], "\n")[1])))
	wantProblem(t, second.Sync(t.Context()).Problems, remote.FixRotate, "another copy")
	second.Holds("common", "bb") // its own decisions stay in sight until it rotates

	rotation, err := second.Rotate(t.Context())
	if Must(t, err); rotation != (remote.Rotation{Old: old, New: second.Install(), Rerecorded: 1}) || rotation.New == old {
		t.Fatalf("%+v", rotation)
	}
	Must(t, after.Decode([]byte(strings.TrimSpace(second.Log()[rotation.New]))))
	if after.Lamport != before.Lamport || after.RecordedAt != before.RecordedAt || after.Actor != before.Actor || after.Decision.ID != before.Decision.ID {
		t.Errorf("recorded again as %+v", after)
	}
	if Converge(first, second) != 0 || !asideHolds(t, second, "bb") {
		t.Error("a further rotation was needed, or the losing event was not kept")
	}
	first.Holds("common", "aa", "bb")
}

// TestEveryOutcomeOfARaceConverges tries each way in which two copies' seals and segments can have
// overwritten each other, with a bystander who pulled the first copy's, and each order of noticing.
func TestEveryOutcomeOfARaceConverges(t *testing.T) {
	for outcome := range 16 {
		secondSeal, secondSegment, sameCount, reversed := outcome&1 > 0, outcome&2 > 0, outcome&4 > 0, outcome&8 > 0
		bucket, elsewhere := &Memory{Overwrites: true}, &Memory{}
		first, bystander := NewMachine(t, bucket), NewMachine(t, bucket)
		first.Push("common")
		for key, content := range bucket.Objects() {
			elsewhere.Set(key, content)
		}
		second, more := first.Copy(), []string{"b1", "b2"}
		if second.Bucket = elsewhere; sameCount {
			more = more[:1]
		}
		first.Push("a1")
		second.Push(more...)
		bystander.Push()
		for key, content := range elsewhere.Objects() {
			if isSeal := strings.HasPrefix(key, "seals/"); isSeal && secondSeal || !isSeal && secondSegment {
				bucket.Set(key, content)
			}
		}
		second.Bucket = bucket
		order := []Machine{bystander, first, second}
		if reversed {
			slices.Reverse(order)
		}
		if rotations := Converge(order...); rotations != 1 {
			t.Errorf("outcome %04b: %d rotations", outcome, rotations)
		}
		bystander.Holds(append(more, "common", "a1")...)
		if got := bucket.Keys("segments/" + string(lastFormer(t, first, second)) + "/000002"); len(got) != 1 || secondSeal && !asideHolds(t, bystander, "a1") {
			t.Errorf("outcome %04b: the position holds %q, or the bystander dropped the loser's event", outcome, got)
		}
	}
}

func TestShorterCopyWinsAPositionThatABystanderHasPulled(t *testing.T) {
	bucket, elsewhere := &Memory{Overwrites: true}, &Memory{}
	longer, bystander := NewMachine(t, bucket), NewMachine(t, bucket)
	longer.Write("common")
	shorter := longer.Copy()
	shorter.Bucket = elsewhere
	shorter.Push()
	longer.Push("more")
	bystander.Push()
	for key, content := range elsewhere.Objects() {
		bucket.Set(key, content)
	}
	shorter.Bucket = bucket
	_, err := longer.Rotate(t.Context())
	Must(t, err)
	Converge(shorter, longer, bystander)
	bystander.Holds("common", "more")
}

func lastFormer(t *testing.T, machines ...Machine) (install model.InstallID) {
	for _, m := range machines {
		id, err := m.Store.Identity()
		if Must(t, err); len(id.Former) > 0 {
			install = id.Former[0]
		}
	}
	return install
}

func TestRestoredBackup(t *testing.T) {
	m := NewMachine(t, &Memory{})
	m.Push("old")
	idle, busy := m.Copy(), m.Copy()
	m.Push("newer")
	idle.Push() // it has written nothing, so it simply catches up
	idle.Holds("old", "newer")
	busy.Write("after the restore", "and more")
	if Converge(busy) != 1 {
		t.Error("the restored store was not told to rotate")
	}
	busy.Holds("old", "newer", "after the restore", "and more")
}

// interrupted runs a function once, when the first segment is asked for.
type interrupted struct {
	remote.Bucket
	once func()
}

func (b interrupted) Get(ctx context.Context, key string) (io.ReadCloser, error) {
	if strings.HasPrefix(key, "segments/") {
		b.once()
	}
	return b.Bucket.Get(ctx, key)
}

func TestWriteWhileTheOwnShardIsBeingPulledIsKept(t *testing.T) {
	m := NewMachine(t, &Memory{})
	restored := m.Copy()
	m.Push("pulled")
	restored.Bucket = interrupted{m.Bucket, sync.OnceFunc(func() { restored.Write("meanwhile") })}
	Converge(restored)
	restored.Holds("pulled", "meanwhile")
}

func TestStoreOfAnotherUserReadsAndPullsButDoesNotWrite(t *testing.T) {
	bucket, _, writer, _ := team(t, true)
	writer.Write("unpushed")
	moved := writer.Copy()
	identity, err := os.ReadFile(moved.Store.Path("identity.json"))
	Must(t, err)
	Must(t, moved.Store.WriteFile("identity.json", bytes.Replace(identity, []byte(`"owner": "`), []byte(`"owner": "x`), 1)))
	before := len(bucket.Keys(""))
	if err := Record(moved.Store, "refused"); !errors.Is(err, log.ErrCopied) {
		t.Fatalf("the write ended in %v", err)
	}
	if wantProblem(t, moved.Sync(t.Context()).Problems, remote.FixRotate, "another machine or user"); len(bucket.Keys("")) != before {
		t.Error("it pushed")
	}
	Converge(moved)
	moved.Push("accepted")
	moved.Holds("a", "b", "c", "d", "other", "unpushed", "accepted")
}

func TestRotateWithoutTheBucket(t *testing.T) {
	bucket := &Memory{}
	m := NewMachine(t, bucket)
	m.Push("pushed")
	m.Write("unpushed")
	m.Bucket = nil
	rotation, err := m.Rotate(t.Context())
	if Must(t, err); rotation.Rerecorded != 1 {
		t.Errorf("%+v", rotation)
	}
	m.Bucket = bucket
	if m.Push("later"); m.Install() != rotation.New {
		t.Error("the identity changed again")
	}
	Converge(m)
	m.Holds("pushed", "unpushed", "later")
}

func TestRotateMendsALostIdentity(t *testing.T) {
	m := NewMachine(t, &Memory{})
	m.Push("pushed")
	m.Write("unpushed")
	Must(t, m.Store.Remove("identity.json"))
	bucket := m.Bucket
	m.Bucket = nil
	_, err := m.Rotate(t.Context())
	Must(t, err)
	wantUnpushed(t, m, 1)
	m.Bucket = bucket
	Converge(m)
	m.Holds("pushed", "unpushed")
}

// guarded refuses to remove an object that is being read, as a folder on Windows does.
type guarded struct {
	remote.Bucket
	reading *sync.Map
}

type guardedBody struct {
	io.Reader
	done func()
}

func (b guardedBody) Close() error { b.done(); return nil }

func (b guarded) Get(ctx context.Context, key string) (io.ReadCloser, error) {
	body, err := b.Bucket.Get(ctx, key)
	if err != nil {
		return nil, err
	}
	b.reading.Store(body, key)
	return guardedBody{body, func() { b.reading.Delete(body) }}, nil
}

func (b guarded) Delete(ctx context.Context, key string) error {
	for _, open := range b.reading.Range {
		if open == key {
			return errors.New("the file is in use")
		}
	}
	return b.Bucket.Delete(ctx, key)
}

func TestUnsignedForkWaitsForRepair(t *testing.T) {
	bucket, install, _, holder := team(t, false)
	holder.Bucket = guarded{bucket, new(sync.Map)}
	end := lastHash(bucket.Objects()[key(install, "000003-1")])
	higher, _ := chain(install, end, 40, "y1", "y2")
	lower, _ := chain(install, end, 40, "x")
	bucket.Set(key(install, "000004-2"), higher)
	holder.Push()
	bucket.Set(key(install, "000004-1"), lower)
	wantProblem(t, holder.Sync(t.Context()).Problems, remote.FixRepair, "same position")
	repair(t, holder)
	wantProblem(t, holder.Ills(), remote.FixRotate, "2 events")
	_, err := holder.Rotate(t.Context())
	Must(t, err)
	Converge(holder)
	holder.Holds("a", "b", "c", "d", "other", "x", "y1", "y2")
}

func TestAdoptedEventsThatTheBucketLacksAreRecordedAgain(t *testing.T) {
	bucket, install, _, _ := team(t, false)
	var lines []byte
	for _, key := range bucket.Keys("segments/" + string(install)) {
		lines = append(lines, bucket.Objects()[key]...)
	}
	unpushed, _ := chain(install, lastHash(lines), 50, "never pushed")
	source := t.TempDir()
	Must(t, os.WriteFile(filepath.Join(source, string(install)+".ndjson"), slices.Concat(lines, unpushed, unpushed[:200]), 0o666))
	shards, err := log.ShardsIn(source)
	Must(t, err)

	m, before := NewMachine(t, bucket), bucket.Keys("segments/"+string(install))
	m.Write("mine")
	for _, want := range []int{1, 0} {
		if report := m.Adopt(t.Context(), shards); len(report.Problems) > 0 || len(report.Arrived) != want || len(report.Notes) != 1 {
			t.Fatalf("%+v", report)
		}
	}
	m.Holds("a", "b", "c", "d", "never pushed", "mine")
	wantUnpushed(t, m, 6) // it has yet to see the bucket
	if report := m.Push(); report.Rerecorded != 1 || report.Pushed != 2 || !slices.Equal(bucket.Keys("segments/"+string(install)), before) {
		t.Fatalf("%+v, and the bucket has %q", report, bucket.Keys(""))
	}
	wantUnpushed(t, m, 0)
	Converge(m)
	m.Holds("a", "b", "c", "d", "other", "never pushed", "mine")
}

func TestAdoptReadsFilesAsTheyAreSaved(t *testing.T) {
	lines, _ := chain(unsigned, "", 1, "a", "b", "c")
	text := string(lines)
	for name, c := range map[string]struct {
		content string
		adopted []string
		fault   string
	}{
		"Windows":           {"\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), []string{"a", "b", "c"}, ""},
		"no last newline":   {strings.TrimSpace(text), []string{"a", "b", "c"}, ""},
		"changed":           {strings.Replace(text, `"title":"b"`, `"title":"x"`, 1), []string{"a"}, "event 2"},
		"changed last":      {strings.Replace(text, `"title":"c"`, `"title":"x"`, 1), []string{"a", "b"}, "event 3"},
		"all on one line":   {strings.ReplaceAll(text, "\n", "\r"), nil, "event 1"},
		"torn in the midst": {text[:100] + "\n" + text, nil, "event 1"},
	} {
		t.Run(name, func(t *testing.T) {
			m, path := NewMachine(t, nil), filepath.Join(t.TempDir(), "shard")
			Must(t, os.WriteFile(path, []byte(c.content), 0o666))
			problems := m.Adopt(t.Context(), []log.Shard{{Install: unsigned, Path: path}}).Problems
			if m.Holds(c.adopted...); c.fault != "" {
				wantProblem(t, problems, "", c.fault)
			} else if len(problems) > 0 || m.Log()[unsigned] != text {
				t.Errorf("%v, or other bytes landed", problems)
			}
		})
	}
}
