package graph

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"precedent/graph/storage"
	"precedent/log"
	"precedent/model"
)

const testInstall = "i00000000000000aa"

// chain returns a shard in which each decision replaces the one before.
func chain(word string, length int) (events []*model.Event) {
	cart := testNames[0]
	for i := range length {
		e := &model.Event{Header: model.Header{Op: model.OpAssert, Install: testInstall, Lamport: int64(i + 1), RecordedAt: firstDay.Format(time.RFC3339)}}
		e.Decision = model.Decision{Title: fmt.Sprint(word, i), Shapes: []model.ElementID{cart.ID()}, Mutations: []model.Mutation{
			{Op: model.UpsertElement, Element: cart.ID(), Kind: cart.Kind, Name: cart.Name, Props: map[string]string{"n": fmt.Sprint(i)}},
		}}
		if e.Decision.ID = e.Decision.ContentID(); i > 0 {
			e.Parents, e.Decision.Supersedes = model.ParentsOf(events[i-1].Hash), []model.DecisionID{events[i-1].Decision.ID}
		}
		e.Encode()
		events = append(events, e)
	}
	return events
}

func matches(t *testing.T, p *Projection, events []*model.Event) {
	t.Helper()
	_, want := plainReplay(events, datedBy(time.Time{})).export()
	must(t, p.Read(t.Context(), func(r *Reader) error {
		got, err := r.WriteCanonical(io.Discard)
		if r.Err() == nil {
			same(t, "digest", got.Digest, want)
		}
		return err
	}))
}

func loaded(t *testing.T, events []*model.Event) *Projection {
	p := newProjection(t, t.TempDir())
	land(t, p, events...)
	matches(t, p, events)
	return p
}

// inUse is the folder of the current generation.
func inUse(p *Projection) string { return p.folderOf(generation(p.Generation())) }

func rewrite(t *testing.T, pattern string, change func([]byte) []byte) {
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		must(t, err)
		must(t, os.WriteFile(path, change(content), 0o600))
		must(t, os.Chtimes(path, time.Time{}, time.Now().Add(time.Duration(len(content))*time.Second))) // whatever the clock's grain
	}
}

func editRows(t *testing.T, p *Projection, edit func(*storage.Reader, storage.Writer)) {
	db, err := storage.Open(inUse(p), storage.Writing)
	must(t, err)
	rows, sink := db.NewReader(t.Context()), storage.NewBatchSink(db)
	must(t, sink.Finish(func(out storage.Writer) { edit(rows, out) }))
	sink.Discard()
	must(t, errors.Join(rows.Close(), db.Close()))
}

func TestADamagedProjectionRebuildsItself(t *testing.T) {
	flip := func(content []byte) []byte {
		for i := len(content) / 4; i < len(content)*3/4; i += 500 {
			content[i] ^= 0xff
		}
		return content
	}
	halve := func(content []byte) []byte { return content[:len(content)/2] }
	for name, damage := range map[string]func(*testing.T, *Projection){
		"deleted": func(t *testing.T, p *Projection) { must(t, os.RemoveAll(p.dir)) },
		"emptied": func(t *testing.T, p *Projection) { must(t, errors.Join(os.RemoveAll(p.dir), os.Mkdir(p.dir, 0o700))) },
		"now a file": func(t *testing.T, p *Projection) {
			must(t, errors.Join(os.RemoveAll(p.dir), os.WriteFile(p.dir, nil, 0o600)))
		},
		"flipped tables": func(t *testing.T, p *Projection) { rewrite(t, inUse(p)+"/*.sst", flip) },
		"cut tables":     func(t *testing.T, p *Projection) { rewrite(t, inUse(p)+"/*.sst", halve) },
		"cut manifest":   func(t *testing.T, p *Projection) { rewrite(t, inUse(p)+"/MANIFEST-*", halve) },
		"garbage": func(t *testing.T, p *Projection) {
			rewrite(t, inUse(p)+"/*", func([]byte) []byte { return []byte("garbage") })
		},
		"no totals": func(t *testing.T, p *Projection) {
			editRows(t, p, func(_ *storage.Reader, out storage.Writer) { out.Delete(storage.Key(tableMeta)) })
		},
		"another layout": func(t *testing.T, p *Projection) {
			editRows(t, p, func(_ *storage.Reader, out storage.Writer) {
				out.Set(storage.Key(tableMeta), storage.Row{}.Uint(layoutVersion+1))
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			events := chain("word", 201)
			for _, arrived := range []int{200, 201} { // found by a reader, and by a catch-up
				p := loaded(t, events[:200])
				damage(t, p)
				land(t, p, events[200:arrived]...)
				matches(t, p, events[:arrived])
				must(t, p.Check(t.Context()))
			}
		})
	}
}

func TestTheProjectionFollowsAShardThatWasReplaced(t *testing.T) {
	for name, events := range map[string][]*model.Event{
		"by a shorter one": chain("this", 3), "by one of the same size": chain("that", 5), "by a longer one": chain("that", 8), "by none": nil,
	} {
		t.Run(name, func(t *testing.T) {
			p := loaded(t, chain("this", 5))
			must(t, os.Remove(shardPath(p, testInstall)))
			if land(t, p, events...); events != nil {
				rewrite(t, shardPath(p, testInstall), bytes.Clone)
			}
			matches(t, p, events)
		})
	}
}

func TestDamageInAShardIsReportedAtItsPlace(t *testing.T) {
	events := chain("word", 5)
	p := loaded(t, events)
	replace := func(from, to string) {
		rewrite(t, shardPath(p, testInstall), func(b []byte) []byte { return bytes.Replace(b, []byte(from), []byte(to), 1) })
	}
	replace("word1", "wurd1")
	for _, err := range []error{p.Read(t.Context(), func(*Reader) error { return nil }), p.Check(t.Context()), p.Rebuild(t.Context())} {
		var damage *log.DamageError
		if !errors.As(err, &damage) || damage.Offset != int64(len(events[0].Encode())+1) {
			t.Errorf("got %v", err)
		}
	}
	replace("wurd1", "word1")
	matches(t, p, events)
}

func TestATornLastLineDoesNotStopTheProjection(t *testing.T) {
	events := chain("word", 3)
	p := loaded(t, events[:2])
	rewrite(t, shardPath(p, testInstall), func(b []byte) []byte { return append(b, events[2].Encode()[:100]...) })
	matches(t, p, events[:2])
	rewrite(t, shardPath(p, testInstall), func(b []byte) []byte { return append(b, events[2].Encode()...) })
	matches(t, p, events)
}

// This history spills to disk, fills several pages of each column and makes several tables.
func TestALargeLoadOnTopOfAnother(t *testing.T) {
	events := chain("word ", 12_000)
	p := loaded(t, events[:5000])
	land(t, p, events[5000:]...)
	matches(t, p, events)
	must(t, p.Check(t.Context()))
	must(t, p.Read(t.Context(), func(r *Reader) error {
		found := r.Search(model.Query{Text: "word"}, nil, 1)
		same(t, "matches", found.Total, len(events))
		same(t, "the best", r.Event(found.Decisions[0].Serial).Hash, events[len(events)-1].Hash)
		return nil
	}))
}
