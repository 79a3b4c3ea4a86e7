package remote_test

import (
	"testing"
	"time"

	"precedent/model"
	"precedent/model/codes"
	"precedent/remote"
	. "precedent/remote/remotetest" //nolint:revive,staticcheck // the vocabulary of these tests
)

func deleteAll(bucket *Memory, prefix string) {
	for _, key := range bucket.Keys(prefix) {
		bucket.Set(key, nil)
	}
}

func wantEmptied(t *testing.T, problems []remote.Problem) {
	t.Helper()
	if len(problems) == 0 || model.CodeOf(problems[0].Err) != codes.RemoteEmptied {
		t.Errorf("the problems are %v", problems)
	}
}

func TestOnlyARepairFillsAnEmptiedBucket(t *testing.T) {
	bucket := &Memory{}
	writer, reader := NewMachine(t, bucket), NewMachine(t, bucket)
	writer.Push("a")
	reader.Push()
	reader.Write("quotes a")
	deleteAll(bucket, "")
	for _, m := range []Machine{writer, reader, writer, reader} {
		wantEmptied(t, m.Sync(t.Context()).Problems)
		wantEmptied(t, m.Ills())
	}
	_, err := writer.Rotate(t.Context())
	Must(t, err)
	wantEmptied(t, writer.Sync(t.Context()).Problems)
	if keys := bucket.Keys(""); len(keys) > 0 {
		t.Fatalf("the bucket has %v", keys)
	}
	repair(t, reader)
	Converge(writer, reader)
	writer.Holds("a", "quotes a")
}

func TestAShardThatIsGoneIsNotUploadedBesideOthers(t *testing.T) {
	bucket := &Memory{}
	ada, bob := NewMachine(t, bucket), NewMachine(t, bucket)
	ada.Push("a")
	bob.Push("b")
	own := string(bob.Install())
	deleteAll(bucket, "segments/"+own)
	deleteAll(bucket, "seals/"+own)
	for range 2 {
		wantEmptied(t, bob.Sync(t.Context()).Problems)
	}
	if keys := bucket.Keys("segments/" + own); len(keys) > 0 {
		t.Errorf("the bucket has %v", keys)
	}
}

func TestAPollUploadsNothingToAnEmptiedBucket(t *testing.T) {
	bucket, ada, bob := pollingTeam(t)
	deleteAll(bucket.Memory, "")
	for _, m := range []Machine{ada, bob} { // Ada has pushed before, and Bob has not
		m.Write("more")
		wantEmptied(t, m.Poll(t.Context(), morning.Add(time.Second)).Problems)
	}
	if keys := bucket.Keys(""); len(keys) > 0 {
		t.Errorf("the bucket has %v", keys)
	}
}
