package remote_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"precedent/model"
	"precedent/remote"
	"precedent/remote/pack"
	. "precedent/remote/remotetest" //nolint:revive,staticcheck // the vocabulary of these tests
)

// smallPacks puts 30 segments into two full packs of 12, and the rest into the other two.
var smallPacks = pack.Limits{Own: 2, Others: 2, Newer: pack.Size{Segments: 4, Bytes: 1 << 20}, Full: pack.Size{Segments: 12, Bytes: 1 << 20}}

// putOnly is a bucket under the smallest policy, which lets nobody delete. With readOnly nobody writes either.
type putOnly struct {
	*Memory
	readOnly bool
	puts     atomic.Int64
}

func (*putOnly) Delete(context.Context, string) error { return fs.ErrPermission }

func (b *putOnly) Replace(ctx context.Context, key string, content *io.SectionReader) error {
	if b.puts.Add(1); b.readOnly {
		return fs.ErrPermission
	}
	return b.Memory.Replace(ctx, key, content)
}

func packer(t *testing.T, bucket remote.Bucket) Machine {
	m := NewMachine(t, bucket)
	m.PackLimits = smallPacks
	return m
}

func syncAndPack(t *testing.T, m Machine, titles ...string) {
	t.Helper()
	m.Push(titles...)
	Must(t, m.Pack(t.Context(), math.MaxInt))
}

// packedShard returns a bucket with 31 segments of one writer, which a member has packed as they came.
func packedShard(t *testing.T, signed bool) (bucket *Memory, install model.InstallID, member Machine) {
	bucket, install = &Memory{}, unsigned
	member = packer(t, &putOnly{Memory: bucket})
	var last model.Hash
	for seq := 1; seq <= 31; seq++ {
		titles := []string{fmt.Sprint("t", seq), fmt.Sprint("u", seq)}[:1+seq%2]
		if signed {
			install = member.Install()
			member.Write(titles...)
		} else {
			var lines []byte
			lines, last = chain(install, last, int64(2*seq), titles...)
			bucket.Set(key(install, fmt.Sprintf("%06d-%d", seq, len(titles))), lines)
		}
		syncAndPack(t, member)
	}
	return bucket, install, member
}

// join has a new member sync, demands the wanted log of it, and returns how many segments it downloaded.
func join(t *testing.T, bucket *Memory, want Machine) (joiner Machine, segments int64) {
	t.Helper()
	counted := &metered{Memory: bucket}
	joiner = packer(t, counted)
	if joiner.Push(); !maps.Equal(joiner.Log(), want.Log()) {
		t.Fatalf("the new member holds %q, want %q", joiner.Titles(), want.Titles())
	}
	return joiner, counted.segments.Load()
}

func wantJoinFromPacks(t *testing.T, bucket *Memory, want Machine) Machine {
	t.Helper()
	joiner, segments := join(t, bucket, want)
	if segments > int64(smallPacks.Own)+1 {
		t.Errorf("the new member downloaded %d segments beside %q", segments, bucket.Keys("packs/"))
	}
	return joiner
}

func forBothKinds(t *testing.T, test func(t *testing.T, signed bool)) {
	t.Run("signed", func(t *testing.T) { test(t, true) })
	t.Run("unsigned", func(t *testing.T) { test(t, false) })
}

func TestPacksTakeFixedKeysAndServeANewMember(t *testing.T) {
	forBothKinds(t, func(t *testing.T, signed bool) {
		bucket, install, member := packedShard(t, signed)
		want := []string{pack.FullKey(install, 1), pack.FullKey(install, 2), pack.NewerKey(install), pack.OlderKey(install)}
		if got := bucket.Keys("packs/"); !slices.Equal(got, want) {
			t.Errorf("the packs are %q", got)
		}
		joiner := wantJoinFromPacks(t, bucket, member)
		if got := remote.EventsInBucket(joiner.Store)[install]; got != 47 {
			t.Errorf("the new member counts %d events in the bucket", got)
		}
		// It has learnt the segments' keys from the packs, so it can put a lost bucket back as it was.
		before := bucket.Keys("segments/")
		for _, key := range before {
			bucket.Set(key, nil)
		}
		if repair(t, joiner); !slices.Equal(bucket.Keys("segments/"), before) {
			t.Errorf("the repair restored %q", bucket.Keys("segments/"))
		}
		Converge(member, joiner)
	})
}

// forgedPack is a valid pack of the shard's first 12 positions, but with other events.
func forgedPack(t *testing.T, install model.InstallID) []byte {
	lines, last := chain(install, "", 1, strings.Fields("a b c d e f g h i j k l")...)
	content, err := pack.Encode(pack.Header{First: 1, Counts: slices.Repeat([]int{1}, 12), Total: 12, Last: last}, Content(string(lines)))
	Must(t, err)
	return content
}

func TestBadPackFallsBackToTheSegmentsAndIsWrittenAgain(t *testing.T) {
	for name, spoil := range map[string]func(t *testing.T, bucket *Memory, install model.InstallID){
		"half written": func(_ *testing.T, bucket *Memory, install model.InstallID) {
			content := bucket.Objects()[pack.FullKey(install, 2)]
			bucket.Set(pack.FullKey(install, 2), content[:len(content)/2])
		},
		"no pack at all": func(_ *testing.T, bucket *Memory, install model.InstallID) {
			bucket.Set(pack.FullKey(install, 1), []byte("hello"))
		},
		"other events": func(t *testing.T, bucket *Memory, install model.InstallID) {
			for _, key := range bucket.Keys("packs/") {
				bucket.Set(key, nil)
			}
			bucket.Set(pack.FullKey(install, 1), forgedPack(t, install))
		},
	} {
		t.Run(name, func(t *testing.T) {
			forBothKinds(t, func(t *testing.T, signed bool) {
				bucket, install, member := packedShard(t, signed)
				spoil(t, bucket, install)
				spoilt := bucket.Objects()
				joiner, _ := join(t, bucket, member)
				Must(t, joiner.Pack(t.Context(), math.MaxInt))
				wantJoinFromPacks(t, bucket, member)

				for _, key := range bucket.Keys("packs/") { // the same damage again, for doctor
					bucket.Set(key, spoilt[key])
				}
				wantProblem(t, member.Ills(), remote.FixRepair, pack.Folder(install))
				repair(t, member)
				syncAndPack(t, member)
				wantJoinFromPacks(t, bucket, member)
				Converge(member)
			})
		})
	}
}

func TestMissingPackCostsOnlyRequests(t *testing.T) {
	bucket, install, member := packedShard(t, true)
	bucket.Set(pack.FullKey(install, 2), nil)
	joiner, segments := join(t, bucket, member)
	if segments != 31-12 {
		t.Errorf("the new member downloaded %d segments", segments)
	}
	Must(t, joiner.Pack(t.Context(), math.MaxInt))
	wantJoinFromPacks(t, bucket, member)
}

// The losing copy has written, and packed, more positions than the winner.
func TestPackOfALostForkNeverWins(t *testing.T) {
	for _, winnerSegments := range []int{5, 31, 40} {
		lost, install, loser := packedShard(t, true)
		bucket, winner := &Memory{}, loser.Copy()
		winner.Bucket, winner.PackLimits = bucket, smallPacks
		Must(t, winner.Store.Remove("log/"+string(install)+".ndjson"))
		Must(t, remote.Forget(winner.Store))
		for i := range winnerSegments {
			winner.Push(fmt.Sprint("won ", i))
		}
		for _, key := range lost.Keys("packs/") {
			bucket.Set(key, lost.Objects()[key])
		}
		join(t, bucket, winner)
		wantProblem(t, winner.Ills(), remote.FixRepair, pack.Folder(install))
		Must(t, winner.Pack(t.Context(), math.MaxInt))
		wantJoinFromPacks(t, bucket, winner)
		Converge(winner)
	}
}

func TestPackCannotAddEventsThatTheSegmentsLack(t *testing.T) {
	bucket, _, _ := packedShard(t, false)
	for _, key := range bucket.Keys("segments/")[12:] { // as when an absurd clock is cleared away by hand
		bucket.Set(key, nil)
	}
	plain := NewMachine(t, bucket)
	plain.PackLimits = noPacks
	plain.Push()
	join(t, bucket, plain)
}

func TestPackOutlivesADamagedSegment(t *testing.T) {
	forBothKinds(t, func(t *testing.T, signed bool) {
		bucket, install, member := packedShard(t, signed)
		damaged := key(install, "000002-1")
		right := bucket.Objects()[damaged]
		bucket.Set(damaged, right[:40])
		joiner := wantJoinFromPacks(t, bucket, member)
		wantProblem(t, joiner.Ills(), remote.FixRepair, damaged)
		if repair(t, joiner); !bytes.Equal(bucket.Objects()[damaged], right) {
			t.Error("the segment was not restored")
		}
	})
}

func TestAMemberWhoHoldsNothingOfAShardCanEmptyItsBadPack(t *testing.T) {
	bucket, install, _ := packedShard(t, true)
	bucket.Set(bucket.Keys("segments/")[0], nil)
	bucket.Set(pack.FullKey(install, 1), []byte("hello"))
	repair(t, packer(t, bucket))
	if left := bucket.Objects()[pack.FullKey(install, 1)]; len(left) > 0 {
		t.Errorf("the bad pack still holds %q", left)
	}
}

func TestReaderTriesToPackOnce(t *testing.T) {
	bucket := &putOnly{Memory: &Memory{}, readOnly: true}
	fill(bucket.Memory, 5, 10)
	reader := packer(t, bucket)
	reader.Push()
	if err := reader.Pack(t.Context(), math.MaxInt); err == nil || bucket.puts.Load() != 1 || reader.PackingDue() {
		t.Errorf("%d uploads, still due %v: %v", bucket.puts.Load(), reader.PackingDue(), err)
	}
}

func TestJoiningALargeBucketListsOnlyWhatFollowsThePacks(t *testing.T) {
	bucket := &metered{Memory: &Memory{}}
	fill(bucket.Memory, 3, 1500)
	member := NewMachine(t, bucket)
	syncAndPack(t, member)
	bucket.requests.Store(0)
	joiner := NewMachine(t, bucket)
	// Four listings find the writers and the packs. Each writer then takes a pack, a listing and a segment.
	if joiner.Push(); bucket.requests.Load() != 4+3*3 || !maps.Equal(joiner.Log(), member.Log()) || joiner.PackingDue() {
		t.Errorf("%d requests for %d decisions", bucket.requests.Load(), len(joiner.Titles()))
	}
}
