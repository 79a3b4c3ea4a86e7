package tui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"precedent/app"
)

// While syncing, keys come as if held down, and a teammate records as fast as a busy agent might.
const (
	keyRepeat  = 15 * time.Millisecond
	recordPace = 100 * time.Millisecond
)

// BenchmarkLatency times a key from its arrival until the screen is as it will stay, and until
// every read that it started has ended, those that change nothing on the screen too.
// It works on a copy of the store that PRECEDENT_BENCH_STORE names.
func BenchmarkLatency(b *testing.B) {
	a, teammate := benchTeam(b)
	var queries strings.Builder
	for _, d := range must(a.Log(b.Context(), "", app.Page{Limit: 40}))(b).Decisions {
		words := strings.Fields(d.Title)
		queries.WriteString(strings.Join(words[:min(3, len(words))], " ") + "<ctrl+u>")
	}
	start := func(b *testing.B) *session {
		return startSession(b, config{dir: a.Dir(), options: app.Options{Actor: "bench"}}, 120, 36)
	}
	b.Run("first frame", func(b *testing.B) { percentiles(b, func(int) *session { return start(b) }, func() {}) })
	for _, syncing := range []string{"", " while syncing"} {
		for _, c := range []struct{ name, start, cycle string }{
			{"move in graph", "2", "j"},
			{"move in timeline", "3", "j"},
			{"move in branches", "4", "jjjjjjjjjjjjjjjjjjjjkkkkkkkkkkkkkkkkkkkk"},
			{"switch tab", "", "12345"},
			{"open decision", "3", "j<enter><esc>"},
			{"open branch", "4", "j<enter><esc>"},
			{"search", "/", queries.String()},
		} {
			b.Run(c.name+syncing, func(b *testing.B) {
				s, cycle := start(b).finish().press(c.start), parseKeys(c.cycle)
				press := func(i int) *session { return s.send(cycle[i%len(cycle)]) }
				if syncing == "" {
					percentiles(b, press, func() {})
					return
				}
				landed, seen := keepSyncing(b, a, teammate), int64(0)
				percentiles(b, press, func() {
					if time.Sleep(keyRepeat); landed.Load() != seen {
						seen = landed.Load()
						s.notice() // no key waits for this reading again
					}
				})
				if b.ReportMetric(float64(seen), "landed"); seen == 0 {
					b.Error("no sync brought anything: use a longer -benchtime")
				}
			})
		}
	}
}

// benchTeam copies the store, and gives the copy a folder as its remote and a teammate there.
func benchTeam(b *testing.B) (*app.App, member) {
	original := os.Getenv("PRECEDENT_BENCH_STORE")
	if original == "" {
		b.Skip("PRECEDENT_BENCH_STORE names no store")
	}
	dir, team := filepath.Join(b.TempDir(), "store"), newTeam(b, time.Now)
	if err := os.CopyFS(dir, os.DirFS(original)); err != nil {
		b.Fatal(err)
	}
	a := must(app.Open(dir, app.Options{Actor: "bench"}))(b)
	if err := a.SetRemote(b.Context(), team.remote, true); err != nil {
		b.Fatal(err)
	}
	must(a.Sync(b.Context()))(b)
	return a, team.join("teammate")
}

// keepSyncing has the teammate record and push, and the store pull each decision, until the benchmark ends.
func keepSyncing(b *testing.B, a *app.App, teammate member) (landed *atomic.Int64) {
	ctx, cancel := context.WithCancel(b.Context())
	var running sync.WaitGroup
	b.Cleanup(func() { cancel(); running.Wait() })
	landed = new(atomic.Int64)
	running.Go(func() {
		for sleep(ctx, recordPace) {
			n := time.Now().UnixNano()
			_, recordErr := teammate.Record(b.Context(), app.Entry{Title: fmt.Sprint("Tune the cart, ", n), Why: "It was slow.", On: "service:Cart", Set: []string{fmt.Sprint("n=", n)}}, app.WriteOptions{})
			_, pushErr := teammate.Sync(ctx)
			run, pullErr := a.Sync(ctx)
			if err := errors.Join(recordErr, pushErr, pullErr); err != nil && ctx.Err() == nil {
				b.Error(err)
				return
			}
			landed.Add(int64(run.Pulled))
		}
	})
	return landed
}

// percentiles times do and the work that it starts, and not what comes between.
func percentiles(b *testing.B, do func(i int) *session, between func()) {
	var drawn, done []time.Duration
	for b.Loop() {
		start := time.Now()
		s := do(len(done))
		screen, changed := s.View().Content, time.Since(start)
		for len(s.pending) > 0 {
			emitted := len(s.emitted)
			if s.step(); len(s.emitted) == emitted {
				continue
			}
			if now := s.View().Content; now != screen {
				screen, changed = now, time.Since(start)
			}
		}
		drawn, done = append(drawn, changed), append(done, time.Since(start))
		between()
	}
	slices.Sort(drawn)
	slices.Sort(done)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(drawn[len(drawn)/2].Seconds()*1000, "drawn-p50-ms")
	b.ReportMetric(drawn[len(drawn)*99/100].Seconds()*1000, "drawn-p99-ms")
	b.ReportMetric(done[len(done)*99/100].Seconds()*1000, "done-p99-ms")
}
