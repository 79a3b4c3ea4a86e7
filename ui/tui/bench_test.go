package tui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"precedent/app"
	"precedent/model"
)

// While syncing, keys come as if held down, and a teammate records as fast as a busy agent might.
const (
	keyRepeat  = 15 * time.Millisecond
	recordPace = 100 * time.Millisecond
)

// BenchmarkLatency times a key from its arrival until the first frame ("answered"), until the screen is as it will
// stay ("drawn"), and until every read that it started has ended ("done").
// It works on a copy of the store that PRECEDENT_BENCH_STORE names, in a checkout of 100,000 files.
func BenchmarkLatency(b *testing.B) {
	a := benchStore(b)
	repo := benchCheckout(b, a)
	joinTeam := sync.OnceValue(func() member { return benchTeammate(b, a) })
	start := func(b *testing.B) *session {
		return startSession(b, config{dir: a.Dir(), options: app.Options{Actor: "bench", WorkDir: repo.dir}}, 120, 36)
	}
	b.Run("first frame", func(b *testing.B) { percentiles(b, func(int) *session { return start(b) }, func() {}) })
	for _, syncing := range []string{"", " while syncing"} {
		for _, c := range benchScenes(b, a) {
			b.Run(c.name+syncing, func(b *testing.B) {
				s, cycle := start(b).finish().press(c.start), parseKeys(c.cycle)
				press := func(i int) *session { return s.send(cycle[i%len(cycle)]) }
				if syncing == "" {
					percentiles(b, press, func() {})
					return
				}
				landed, seen := keepSyncing(b, a, joinTeam()), int64(0)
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

// benchScene is the keys that lead to a view, and those that are then pressed over and over.
type benchScene struct{ name, start, cycle string }

func benchScenes(b *testing.B, a *app.App) []benchScene {
	var words, names string // each is typed, and then deleted
	for _, d := range must(a.Log(b.Context(), "", app.Page{Offset: benchProposals, Limit: 40}))(b).Decisions {
		title := strings.Fields(d.Title)
		words += strings.Join(title[:min(3, len(title))], " ") + "<ctrl+u>"
		names += d.Elements[0].Name + "<ctrl+u>"
	}
	downAndUp := strings.Repeat("j", 20) + strings.Repeat("k", 20)
	return []benchScene{
		{"move in inbox", "1", downAndUp},
		{"move in graph", "2", "j"},
		{"move in timeline", "3", "j"},
		{"move in branches", "4", downAndUp},
		{"move in folders", "6", downAndUp},
		{"move in files", "6f.go<enter>", "j"},
		{"switch tab", "6", "123456"},
		{"open decision", "3", "j<enter><esc>"},
		{"open branch", "4", "j<enter><esc>"},
		{"review", "1", strings.Repeat("a<esc>j", benchProposals-1) + "g"},
		{"overview", "1", "w<esc>"},
		{"map", "2", "jv+lj<tab><esc>"},
		{"palette", "3", ":filter<esc>"},
		{"find in page", "3G<enter>f", words},
		{"filter inbox", "1f", words},
		{"filter graph", "2f", names},
		{"filter timeline", "3f", words},
		{"filter branches", "4f", names},
		{"filter files", "6f", names},
		{"search", "/", words},
	}
}

const benchProposals = 10

// benchStore copies the store, and adds some proposals to review.
func benchStore(b *testing.B) *app.App {
	original := os.Getenv("PRECEDENT_BENCH_STORE")
	if original == "" {
		b.Skip("PRECEDENT_BENCH_STORE names no store")
	}
	dir := filepath.Join(b.TempDir(), "store")
	if err := os.CopyFS(dir, os.DirFS(original)); err != nil {
		b.Fatal(err)
	}
	m := member{b, must(app.Open(dir, app.Options{Actor: "bench"}))(b)}
	for i, d := range must(m.Log(b.Context(), "", app.Page{Limit: benchProposals}))(b).Decisions {
		m.record(app.Entry{Title: fmt.Sprint("Raise the limit, ", i), On: string(d.Elements[0].ID), Set: []string{fmt.Sprint("limit=", i)}, Propose: true})
	}
	return m.App
}

// benchCheckout spreads files evenly over the folders that the store's elements govern, and one that none does.
func benchCheckout(b *testing.B, a *app.App) checkout {
	folders := []string{"tools"}
	for _, e := range must(a.Paths(b.Context()))(b) {
		folders = append(folders, model.NewPlace(e.Paths[0]).Fixed())
	}
	files := make([]string, 100_000)
	for i := range files {
		files[i] = path.Join(folders[i%len(folders)], fmt.Sprint("file", i/len(folders), ".go"))
	}
	return newCheckout(b, files...)
}

// benchTeammate gives the store a folder as its remote, and returns a teammate there.
func benchTeammate(b *testing.B, a *app.App) member {
	team := newTeam(b, time.Now)
	if err := a.SetRemote(b.Context(), team.remote, true); err != nil {
		b.Fatal(err)
	}
	must(a.Sync(b.Context()))(b)
	return team.join("teammate")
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
	var answered, drawn, done []time.Duration
	for b.Loop() {
		start := time.Now()
		s := do(len(done))
		screen, changed := s.View().Content, time.Since(start)
		answered = append(answered, changed)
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
	slices.Sort(answered)
	slices.Sort(drawn)
	slices.Sort(done)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(answered[len(answered)*99/100].Seconds()*1000, "answered-p99-ms")
	b.ReportMetric(drawn[len(drawn)/2].Seconds()*1000, "drawn-p50-ms")
	b.ReportMetric(drawn[len(drawn)*99/100].Seconds()*1000, "drawn-p99-ms")
	b.ReportMetric(done[len(done)*99/100].Seconds()*1000, "done-p99-ms")
}
