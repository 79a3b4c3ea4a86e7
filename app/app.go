// Package app is the one service that every front end calls: it records, resolves, syncs
// and reads. It owns the order of those steps and the locking, and shapes the answers.
// An App is safe for concurrent use. It holds nothing open between calls, unless their context carries a Keeper.
package app

import (
	"context"
	"fmt"
	"hash/fnv"
	"sync"
	"time"

	"precedent/app/answers"
	"precedent/app/meaning"
	"precedent/app/settings"
	"precedent/graph"
	"precedent/log"
)

// ErrNoStore means that there is no store in the folder.
var ErrNoStore = log.ErrNoStore

// Options adjust an App. The zero value is right for most callers.
type Options struct {
	// Actor names the author, in place of the setting.
	Actor string
	// Project is the top folder of the user's checkout, whose committed file then applies.
	Project string
	// WorkDir is the folder in which the user works. "" is the working folder of the process.
	WorkDir string
	// ModelDir is where the user's model for search by meaning is kept. If it is empty, search goes by words alone.
	ModelDir meaning.ModelDir
	// ShellAgent names the coding agent whose shell runs this process, as far as the environment tells. That is a guess,
	// so it counts only where the team has asked for review.
	ShellAgent string
	// Now is the clock.
	Now func() time.Time
	// Progress hears about long work, possibly from several goroutines. It must not block.
	Progress func(answers.Progress)
}

// App is one store.
type App struct {
	store   *log.Store
	graph   *graph.Projection
	options Options

	// actor is the author's name, once it is known. Looking it up may run git.
	actor   string
	actorMu sync.Mutex
}

// Keeper keeps the graph open between the reads that use its context.
type Keeper = graph.Keeper

// Open opens the store in dir.
func Open(dir string, o Options) (*App, error) {
	store, err := log.Open(dir)
	if err != nil {
		return nil, err
	}
	return newApp(store, o), nil
}

// Exists reports whether dir holds a store that can be opened.
func Exists(dir string) bool {
	_, err := log.Open(dir)
	return err == nil
}

// Init opens the store in dir, making it first if there is none.
func Init(dir string, o Options) (*App, error) {
	store, err := log.Create(dir)
	if err != nil {
		return nil, err
	}
	return newApp(store, o), nil
}

func newApp(store *log.Store, o Options) *App {
	if o.Now == nil {
		o.Now = time.Now
	}
	if o.Progress == nil {
		o.Progress = func(answers.Progress) {}
	}
	a := &App{store: store, options: o, actor: o.Actor}
	a.graph = graph.New(store, func(done, total int64) { o.Progress(answers.Progress{Stage: "indexing", Done: done, Total: total}) })
	a.graph.Now = o.Now
	return a
}

// Dir is the store's folder.
func (a *App) Dir() string { return a.store.Dir() }

// WorkDir is the folder in which the user works, or "" for the working folder of the process.
func (a *App) WorkDir() string { return a.options.WorkDir }

// Settings are those of the store, its project and its user.
func (a *App) Settings() settings.Files {
	return settings.Files{Dir: a.Dir(), Project: a.options.Project}
}

// Meaning is the store's vectors for search by meaning.
func (a *App) Meaning() meaning.Index {
	return meaning.Index{Model: a.options.ModelDir, Store: a.store, Graph: a.graph, Fingerprint: a.Fingerprint}
}

// Actor is the name on the decisions that this App records.
func (a *App) Actor(ctx context.Context) (string, error) {
	a.actorMu.Lock()
	defer a.actorMu.Unlock()
	if a.actor == "" {
		actor, err := a.Settings().Actor(ctx)
		if err != nil {
			return "", err
		}
		a.actor = actor
	}
	return a.actor, nil
}

// Fingerprint changes whenever the log does, and when a long catch-up ends. It takes no lock, so it is cheap to poll.
func (a *App) Fingerprint() (uint64, error) {
	shards, err := a.store.Shards()
	sum := fnv.New64a()
	fmt.Fprintln(sum, a.graph.Generation())
	for _, shard := range shards {
		fmt.Fprintln(sum, shard.Install, shard.Size, shard.ModTime.UnixNano())
	}
	return sum.Sum64(), err
}
