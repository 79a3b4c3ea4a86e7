package tui

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"precedent/app"
)

// BenchmarkLatency times a key from its arrival to the rendered screen with everything that it
// asked for read and drawn, on the store that PRECEDENT_BENCH_STORE names. It records nothing.
func BenchmarkLatency(b *testing.B) {
	dir := os.Getenv("PRECEDENT_BENCH_STORE")
	if dir == "" {
		b.Skip("PRECEDENT_BENCH_STORE names no store")
	}
	a := must(app.Open(dir, app.Options{Actor: "bench"}))(b)
	var queries strings.Builder
	for _, d := range must(a.Log("", app.Page{Limit: 40}))(b).Decisions {
		words := strings.Fields(d.Title)
		queries.WriteString(strings.Join(words[:min(3, len(words))], " ") + "<ctrl+u>")
	}
	open := func(b *testing.B) *session {
		return startSession(b, config{dir: dir, options: app.Options{Actor: "bench"}}, 120, 36).finish()
	}
	b.Run("first frame", func(b *testing.B) { percentiles(b, func(int) { open(b).View() }) })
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
				s, cycle := open(b).press(c.start), parseKeys(c.cycle)
				if syncing != "" {
					defer keepSyncing(b, a)()
				}
				percentiles(b, func(i int) { s.send(cycle[i%len(cycle)]).finish().View() })
			})
		}
	}
}

// keepSyncing runs one sync after another until it is stopped.
func keepSyncing(b *testing.B, a *app.App) (stop func()) {
	if must(a.Remote())(b) == "" {
		b.Skip("the store has no remote")
	}
	ctx, cancel := context.WithCancel(b.Context())
	var running sync.WaitGroup
	running.Go(func() {
		for ctx.Err() == nil {
			if _, err := a.Sync(ctx); err != nil && ctx.Err() == nil {
				b.Error(err)
				return
			}
		}
	})
	return func() { cancel(); running.Wait() }
}

func percentiles(b *testing.B, do func(i int)) {
	var took []time.Duration
	for b.Loop() {
		start := time.Now()
		do(len(took))
		took = append(took, time.Since(start))
	}
	slices.Sort(took)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(took[len(took)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(took[len(took)*99/100].Seconds()*1000, "p99-ms")
}
