package remote_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"precedent/internal/slowtest"
	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
	"precedent/remote"
	. "precedent/remote/remotetest" //nolint:revive,staticcheck // the vocabulary of these tests
)

const unsigned = model.InstallID("i0123456789abcdef")

func key(install model.InstallID, name string) string {
	return fmt.Sprintf("segments/%s/%s.ndjson", install, name)
}
func sealOf(install model.InstallID, seq int) string {
	return fmt.Sprintf("seals/%s/%06d.json", install, seq)
}

// chain makes the lines that follow parent, with clocks from clock on.
func chain(install model.InstallID, parent model.Hash, clock int64, titles ...string) (lines []byte, last model.Hash) {
	for i, title := range titles {
		var line []byte
		line, parent = Event(install, parent, clock+int64(i), title)
		lines = append(lines, line...)
	}
	return lines, parent
}

func lastHash(segment []byte) model.Hash {
	return model.ClaimedHash(segment[bytes.LastIndexByte(segment[:len(segment)-1], '\n')+1:])
}

var threeSegments = [][]string{{"a"}, {"b", "c"}, {"d"}}

// team is a bucket with three segments of one writer, and a store that has pulled them.
func team(t *testing.T, signed bool) (bucket *Memory, install model.InstallID, writer, holder Machine) {
	bucket, install = &Memory{}, unsigned
	writer, holder = NewMachine(t, bucket), NewMachine(t, bucket)
	var last model.Hash
	for i, titles := range threeSegments {
		if signed {
			install = writer.Install()
			writer.Push(titles...)
		} else {
			var lines []byte
			lines, last = chain(install, last, int64(10*i+1), titles...)
			bucket.Set(key(install, fmt.Sprintf("%06d-%d", i+1, len(titles))), lines)
		}
	}
	holder.Push("other")
	return bucket, install, writer, holder
}

func wantProblem(t *testing.T, problems []remote.Problem, fix remote.Fix, text string) {
	t.Helper()
	if len(problems) == 0 || problems[0].Fix != fix || !strings.Contains(problems[0].Err.Error(), text) || model.CodeOf(problems[0].Err) == codes.Failed {
		t.Fatalf("want %q with the fix %q, got %v", text, fix, problems)
	}
}

func repair(t *testing.T, m Machine) remote.Repairs {
	t.Helper()
	repairs, err := m.Repair(t.Context())
	Must(t, err)
	return repairs
}

func live(bucket *Memory) map[string]string {
	objects := map[string]string{}
	for key, content := range bucket.Objects() {
		if !strings.HasPrefix(key, "aside/") {
			objects[key] = string(content)
		}
	}
	return objects
}

func TestDamagedSegmentHoldsBackOneWriterUntilRepaired(t *testing.T) {
	slowtest.Mark(t)
	kinds := map[string]func(segment []byte) []byte{
		"corrupt":   func(s []byte) []byte { return bytes.Replace(s, []byte(`"title":"c"`), []byte(`"title":"x"`), 1) },
		"truncated": func(s []byte) []byte { return s[:len(s)-40] },
		"short":     func(s []byte) []byte { return s[:bytes.IndexByte(s, '\n')+1] },
		"long":      func(s []byte) []byte { return slices.Concat(s, s) },
		"empty":     func([]byte) []byte { return []byte{} },
		"missing":   func([]byte) []byte { return nil },
		"endless":   func([]byte) []byte { return bytes.Repeat([]byte("x"), model.MaxReadLine+2) },
		"swapped":   func(s []byte) []byte { i := bytes.IndexByte(s, '\n') + 1; return slices.Concat(s[i:], s[:i]) },
		"intruded": func(s []byte) []byte {
			other, _ := chain("isomebody", "", 1, "b")
			return slices.Concat(other, s[bytes.IndexByte(s, '\n')+1:])
		},
		"foreign": func([]byte) []byte { lines, _ := chain("isomebody", "", 1, "b", "c"); return lines },
	}
	for name, spoil := range kinds {
		for _, signed := range []bool{true, false} {
			t.Run(fmt.Sprint(name, signed), func(t *testing.T) {
				bucket, install, _, holder := team(t, signed)
				before, second := live(bucket), key(install, "000002-2")
				spoilt := spoil([]byte(before[second]))
				bucket.Set(second, spoilt)
				fresh := NewMachine(t, bucket)
				wantProblem(t, fresh.Sync(t.Context()).Problems, remote.FixRepair, string(install)+"/000002-")
				fresh.Holds("a", "other")
				wantProblem(t, holder.Ills(), remote.FixRepair, second)

				repair(t, fresh) // it has no good copy, and must make nothing worse
				if !bytes.Equal(bucket.Objects()[second], spoilt) || len(fresh.Ills()) == 0 {
					t.Fatal("a repair with no good copy changed the segment, or hid the damage")
				}
				repair(t, holder)
				if !maps.Equal(live(bucket), before) {
					t.Errorf("the bucket has %q", bucket.Keys("se"))
				}
				if aside := bucket.Keys("aside/"); spoilt != nil && (len(aside) != 1 || !bytes.Equal(bucket.Objects()[aside[0]], spoilt)) {
					t.Errorf("set aside: %q", aside)
				}
				Converge(fresh, holder)
				fresh.Holds("a", "b", "c", "d", "other")
			})
		}
	}
}

func TestEmptiedBucketIsRestoredUnderTheOriginalKeys(t *testing.T) {
	for _, signed := range []bool{true, false} {
		bucket, install, _, holder := team(t, signed)
		before := live(bucket)
		for _, key := range slices.Concat(bucket.Keys("segments/"+string(install)), bucket.Keys("seals/"+string(install))) {
			bucket.Set(key, nil)
		}
		wantProblem(t, holder.Sync(t.Context()).Problems, remote.FixRepair, "4 events of that writer")
		repair(t, holder)
		if !maps.Equal(live(bucket), before) {
			t.Errorf("the bucket has %q", bucket.Keys(""))
		}
	}
}

func TestMissingSegmentIsNoForkAndStopsNoPush(t *testing.T) {
	bucket, install, writer, holder := team(t, true)
	bucket.Set(key(install, "000002-2"), nil)
	writer.Write("e")
	report := writer.Sync(t.Context())
	if wantProblem(t, report.Problems, remote.FixRepair, key(install, "000002-2")); report.Pushed != 1 || len(report.Problems) != 1 {
		t.Fatalf("%+v", report)
	}
	repair(t, holder) // which is behind
	if Converge(writer, holder) != 0 {
		t.Error("somebody had to rotate")
	}
	holder.Holds("a", "b", "c", "d", "e", "other")
}

func TestPendingSealIsFinishedWithExactlyItsCount(t *testing.T) {
	bucket, install, writer, _ := team(t, true)
	bucket.Set(key(install, "000003-1"), nil)
	fresh := NewMachine(t, bucket)
	fresh.Push()
	fresh.Holds("a", "b", "c", "other")
	writer.Push("e", "f")
	if got := bucket.Keys("segments/" + string(install))[2:]; !slices.Equal(got, []string{key(install, "000003-1"), key(install, "000004-2")}) {
		t.Errorf("pushed %q", got)
	}
}

func TestNobodyElseCanWriteASignedShard(t *testing.T) {
	type scene struct {
		*Memory
		install model.InstallID
	}
	extend := func(s scene) {
		lines, _ := chain(s.install, lastHash(s.Objects()[key(s.install, "000003-1")]), 9, "forged")
		s.Set(key(s.install, "000004-1"), lines)
	}
	for name, c := range map[string]struct {
		attack func(scene)
		lands  []string
	}{
		"extended": {extend, []string{"a", "b", "c", "d"}},
		"extended with an old seal": {func(s scene) {
			extend(s)
			s.Set(sealOf(s.install, 4), bytes.Replace(s.Objects()[sealOf(s.install, 3)], []byte(`"seq":3`), []byte(`"seq":4`), 1))
		}, []string{"a", "b", "c", "d"}},
		"rewritten": {func(s scene) {
			second, last := chain(s.install, lastHash(s.Objects()[key(s.install, "000001-1")]), 2, "forged", "c")
			third, _ := chain(s.install, last, 4, "d")
			s.Set(key(s.install, "000002-2"), second)
			s.Set(key(s.install, "000003-1"), third)
		}, []string{"a"}},
		"stripped of seals": {func(s scene) {
			for _, key := range s.Keys("seals/" + string(s.install)) {
				s.Set(key, nil)
			}
		}, nil},
		"newest seal spoilt": {func(s scene) { s.Set(sealOf(s.install, 3), []byte("{}")) }, []string{"a", "b", "c"}},
	} {
		t.Run(name, func(t *testing.T) {
			bucket, install, writer, holder := team(t, true)
			before := live(bucket)
			c.attack(scene{bucket, install})
			fresh := NewMachine(t, bucket)
			for _, m := range []Machine{fresh, holder} {
				wantProblem(t, m.Sync(t.Context()).Problems, remote.FixRepair, string(install))
			}
			fresh.Holds(append(c.lands, "other")...)
			holder.Holds("a", "b", "c", "d", "other")
			if repair(t, holder); !maps.Equal(live(bucket), before) {
				t.Errorf("the bucket has %q", bucket.Keys(""))
			}
			Converge(writer, fresh)
		})
	}
}

func TestWriterNeverSealsWhatItDidNotWrite(t *testing.T) {
	bucket, install, writer, _ := team(t, true)
	forged, _ := chain(install, lastHash(bucket.Objects()[key(install, "000003-1")]), 9, "forged")
	bucket.Set(key(install, "000004-1"), forged)
	writer.Write("e")
	wantProblem(t, writer.Sync(t.Context()).Problems, remote.FixRepair, key(install, "000004-1"))
	repair(t, writer)
	Converge(writer)
	writer.Holds("a", "b", "c", "d", "e", "other")
}

func TestNewerSealIsLeftAlone(t *testing.T) {
	bucket, install, _, holder := team(t, true)
	bucket.Set(sealOf(install, 4), []byte(`{"version":2,"seq":"four"}`))
	repair(t, holder)
	if wantProblem(t, holder.Sync(t.Context()).Problems, "", "newer version"); len(bucket.Keys("aside/")) > 0 {
		t.Error("the repair removed it")
	}
}

func TestAbsurdClockIsHeldBack(t *testing.T) {
	bucket := &Memory{}
	sane, last := chain(unsigned, "", 1, "sane")
	absurd, _ := chain(unsigned, last, math.MaxInt64, "absurd")
	bucket.Set(key(unsigned, "000001-1"), sane)
	bucket.Set(key(unsigned, "000002-1"), absurd)
	for i, install := range []model.InstallID{"ic", "ib", "ia"} { // each is within reach of the one before
		lines, _ := chain(install, "", int64(i+1)*log.MaxClockLead, string(install))
		bucket.Set(key(install, "000001-1"), lines)
	}
	m := NewMachine(t, bucket)
	for range 2 {
		wantProblem(t, m.Sync(t.Context()).Problems, "", key(unsigned, "000002-1"))
		m.Holds("sane", "ia", "ib", "ic")
	}
}

func TestKeysNeverBecomeOtherFiles(t *testing.T) {
	bucket := &Memory{}
	for _, install := range []model.InstallID{"..", `..\evil`, "Upper", "nul", "a.b", "../../evil"} {
		lines, _ := chain(install, "", 1, "evil")
		bucket.Set(key(install, "000001-1"), lines)
	}
	bucket.Set("segments/.DS_Store", []byte("x"))
	m := NewMachine(t, bucket)
	problems := m.Sync(t.Context()).Problems
	wantProblem(t, problems, "", "is not an install id")
	if files, _ := os.ReadDir(m.Store.Path("log")); len(files) > 0 || len(problems) != 5 {
		t.Errorf("files %v, problems %v", files, problems)
	}
}

func TestSegmentWithWindowsLineEndsLandsAsWritten(t *testing.T) {
	bucket, _, _, holder := team(t, true)
	for _, key := range bucket.Keys("") {
		bucket.Set(key, bytes.ReplaceAll(bucket.Objects()[key], []byte("\n"), []byte("\r\n")))
	}
	Converge(holder)
}

func spoilShard(t *testing.T, m Machine, install model.InstallID, title string) {
	shard, err := m.Store.Shard(install)
	Must(t, err)
	spoilt := strings.Replace(m.Log()[install], `"title":"`+title+`"`, `"title":"??"`, 1)
	Must(t, os.WriteFile(shard.Path, []byte(spoilt), 0o666))
}

func TestDamagedShardIsRestoredWithItsUnpushedEvents(t *testing.T) {
	bucket, install, writer, holder := team(t, true)
	writer.Push()
	writer.Write("unpushed")
	before := writer.Log()
	spoilShard(t, writer, install, "b")
	bucket.Set(key(install, "000003-1"), []byte("and the bucket's copy is damaged further on"))
	problems := writer.Sync(t.Context()).Problems
	wantProblem(t, problems, remote.FixRepair, "damaged at line 2")
	if !errors.Is(problems[0].Err, model.ErrBadHash) {
		t.Error(problems)
	}
	if repairs := repair(t, writer); len(repairs.Lost) > 0 || !maps.Equal(writer.Log(), before) || writer.Install() != install {
		t.Fatalf("%+v: %q", repairs, writer.Titles())
	}
	Converge(writer, holder)
}

func TestDamageWithNoOtherCopyCostsOnlyThatLine(t *testing.T) {
	m := NewMachine(t, nil)
	m.Write("a", "b", "c")
	spoilShard(t, m, m.Install(), "b")
	wantProblem(t, repair(t, m).Lost, "", "line 2")
	m.Holds("a", "c")
	if kept, _ := m.Store.Archived(); len(m.Ills()) > 0 || len(kept) != 1 {
		t.Errorf("ills %v, set aside %v", m.Ills(), kept)
	}
}

func TestFormerInstallsEventsOutliveTheLossOfEverySeal(t *testing.T) {
	bucket := &Memory{}
	m := NewMachine(t, bucket)
	m.Push("a")
	_, err := m.Rotate(t.Context())
	Must(t, err)
	Must(t, m.Store.Remove("seals.ndjson"))
	for _, key := range bucket.Keys("") {
		bucket.Set(key, nil)
	}
	repair(t, m)
	Converge(m)
	m.Holds("a")
}

func TestLostSealsAreWrittenAgainWithOneNote(t *testing.T) {
	bucket := &Memory{}
	m := NewMachine(t, bucket)
	for _, title := range []string{"a", "b", "c"} {
		m.Push(title)
	}
	for _, key := range bucket.Keys("seals/") {
		bucket.Set(key, nil)
	}
	if notes := m.Push().Notes; len(notes) != 1 || len(bucket.Keys("seals/")) != 3 {
		t.Errorf("the notes are %q, and the seals %v", notes, bucket.Keys("seals/"))
	}
}

// withheld refuses to read the segments of the first ten unsigned writers.
type withheld struct{ remote.Bucket }

func (b withheld) Get(ctx context.Context, key string) (io.ReadCloser, error) {
	if key < "segments/i000000000000000a" {
		return nil, fs.ErrPermission
	}
	return b.Bucket.Get(ctx, key)
}

func TestUnreadableWritersHoldBackNoOthers(t *testing.T) {
	bucket := &Memory{}
	fill(bucket, 60, 1)
	m := NewMachine(t, withheld{bucket})
	if report := m.Sync(t.Context()); len(report.Problems) != 10 || len(report.Arrived) != 50 {
		t.Errorf("%d problems, and %d writers arrived", len(report.Problems), len(report.Arrived))
	}
}

func TestExampleInTheFormatPageIsATrueBucket(t *testing.T) {
	page, err := os.ReadFile("../docs/format.md")
	Must(t, err)
	bucket := &Memory{}
	for _, found := range regexp.MustCompile("(?m)^`(se[^`]+)`.*:\\s+```json\\s+(.*)").FindAllSubmatch(page, -1) {
		bucket.Set(string(found[1]), found[2])
	}
	m := NewMachine(t, bucket)
	m.Push()
	m.Holds("Keep carts in Redis")
}
