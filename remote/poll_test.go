package remote_test

import (
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"precedent/app/autosync"
	. "precedent/remote/remotetest" //nolint:revive,staticcheck // the vocabulary of these tests
)

var morning = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

// pollingTeam returns a bucket that is too large to list whole, and two members who have each polled it.
func pollingTeam(t *testing.T) (bucket billedMeter, ada, bob Machine) {
	bucket = billedMeter{&metered{Memory: &Memory{}}}
	fill(bucket.Memory, 70, 30)
	ada, bob = NewMachine(t, bucket), NewMachine(t, bucket)
	ada.Push("first")
	for _, m := range []Machine{ada, bob, ada, bob} {
		poll(t, m, 0)
	}
	return bucket, ada, bob
}

// poll polls so long after the morning, and returns the number of requests.
func poll(t *testing.T, m Machine, after time.Duration) int64 {
	t.Helper()
	requests := &m.Bucket.(billedMeter).requests
	requests.Store(0)
	if report := m.Poll(t.Context(), morning.Add(after)); len(report.Problems) > 0 {
		t.Fatal(report.Problems)
	}
	return requests.Load()
}

func wantTitle(t *testing.T, m Machine, title string, want bool) {
	t.Helper()
	if slices.Contains(m.Titles(), title) != want {
		t.Errorf("holding %q is not %v", title, want)
	}
}

func pushSilently(bucket billedMeter, title string) {
	lines, _ := chain(unsigned, "", 1, title)
	bucket.Set(key(unsigned, "000001-1"), lines)
}

func TestIdlePollIsOneRequestAndNewsListOneWriter(t *testing.T) {
	_, ada, bob := pollingTeam(t)
	if requests := poll(t, bob, time.Second); requests != 1 {
		t.Errorf("an idle poll makes %d requests", requests)
	}
	ada.Write("news")
	if requests := poll(t, ada, time.Second); requests != 4 { // the bulletin twice and two listings, beside the uploads
		t.Errorf("a push makes %d requests", requests)
	}
	if requests := poll(t, bob, time.Second); requests != 5 { // the bulletin, two listings, a seal and a segment
		t.Errorf("taking in a decision makes %d requests", requests)
	}
	wantTitle(t, bob, "news", true)
	wantUnpushed(t, ada, 0)
	if requests := poll(t, ada, time.Second) + poll(t, bob, time.Second); requests != 2 {
		t.Errorf("the next two polls make %d requests", requests)
	}
	Converge(ada, bob)
}

func TestOneMemberListsForTheTeam(t *testing.T) {
	bucket, ada, bob := pollingTeam(t)
	pushSilently(bucket, "from kgai")
	poll(t, ada, 7*time.Minute)
	wantTitle(t, ada, "from kgai", false)
	poll(t, ada, 10*time.Minute)
	wantTitle(t, ada, "from kgai", true)
	if requests := poll(t, bob, 10*time.Minute); requests > 4 {
		t.Errorf("the second member makes %d requests", requests)
	}
	wantTitle(t, bob, "from kgai", true)
}

func TestWrongBulletinHidesNothingForLong(t *testing.T) {
	listedAt := func(after time.Duration) string {
		return fmt.Sprintf(`{"listed_at":%q}`, morning.Add(after).Format(time.RFC3339))
	}
	for name, c := range map[string]struct {
		bulletin string
		foundBy  time.Duration
	}{
		"damaged":          {"{", 10 * time.Minute},
		"bad names":        {`{"newest":{"../x":"1","nobody":"2"}}`, 10 * time.Minute},
		"from the future":  {listedAt(24 * time.Hour), 10 * time.Minute},
		"claims a listing": {listedAt(4 * time.Hour), 4 * time.Hour},
	} {
		t.Run(name, func(t *testing.T) {
			bucket, ada, _ := pollingTeam(t)
			pushSilently(bucket, "hidden")
			bucket.Set("bulletin.json", []byte(c.bulletin))
			if poll(t, ada, time.Second); poll(t, ada, 2*time.Second) != 1 {
				t.Error("the bulletin keeps the store listing")
			}
			poll(t, ada, c.foundBy)
			wantTitle(t, ada, "hidden", true)
		})
	}
}

// priced counts uploads too.
type priced struct {
	billedMeter
	uploads *atomic.Int64
}

func (p priced) Create(ctx context.Context, key string, content *io.SectionReader) (string, error) {
	p.uploads.Add(1)
	return p.Memory.Create(ctx, key, content)
}

func (p priced) Replace(ctx context.Context, key string, content *io.SectionReader) error {
	p.uploads.Add(1)
	return p.Memory.Replace(ctx, key, content)
}

// BenchmarkMonthOfPolling plays one working day of 30 members, who keep the UI open for 8 hours and record
// 5 decisions each. It reports the requests of 22 such days, and what S3 charges for them.
func BenchmarkMonthOfPolling(b *testing.B) {
	bucket := priced{billedMeter{&metered{Memory: &Memory{}}}, new(atomic.Int64)}
	members := signedTeam(b, bucket.Memory, 30, 40)
	for i := range members {
		members[i].Bucket = bucket
		members[i].Push()
		Must(b, members[i].Pack(b.Context(), math.MaxInt))
	}
	const workday = 8 * time.Hour
	random, day := rand.New(rand.NewPCG(1, 0)), morning
	bucket.requests.Store(0)
	bucket.listings.Store(0)
	bucket.uploads.Store(0)
	for b.Loop() {
		day = day.AddDate(0, 0, 1)
		nextPoll, idleRuns := make([]time.Duration, len(members)), make([]int, len(members))
		for at := time.Duration(0); at < workday; at += time.Second {
			if at%(workday/150) == 0 {
				writer := random.IntN(len(members))
				members[writer].Write(fmt.Sprint(day, at))
				nextPoll[writer] = at
			}
			for i, m := range members {
				if at < nextPoll[i] {
					continue
				}
				if report := m.Poll(b.Context(), day.Add(at)); len(report.Problems) > 0 {
					b.Fatal(report.Problems)
				} else if idleRuns[i]++; report.Pushed+len(report.Arrived) > 0 {
					idleRuns[i] = 0
				} else if idleRuns[i] == 1 {
					Must(b, m.Pack(b.Context(), math.MaxInt))
				}
				nextPoll[i] = at + autosync.NextPoll(idleRuns[i])
			}
		}
	}
	perMonth := func(count int64) float64 { return 22 * float64(count) / float64(b.N) }
	lists, puts, gets := perMonth(bucket.listings.Load()), perMonth(bucket.uploads.Load()), perMonth(bucket.requests.Load()-bucket.listings.Load())
	b.ReportMetric(lists, "LIST")
	b.ReportMetric(puts, "PUT")
	b.ReportMetric(gets, "GET")
	b.ReportMetric(((lists+puts)*0.005+gets*0.0004)/1000, "dollars")
}
