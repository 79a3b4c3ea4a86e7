package app

import (
	"context"
	"fmt"
	"path/filepath"

	"precedent/graph"
	"precedent/log"
	"precedent/model"
	"precedent/remote"
)

// ImportKgai adopts the shards of the kgai store in dir, or in the project there, and leaves it untouched.
// If one is damaged, all that is sound is still adopted, and the error says where.
func (a *App) ImportKgai(dir string) (Adoption, error) {
	if _, err := a.store.Writer(); err != nil {
		return Adoption{}, err
	}
	for _, folder := range []string{".kgai/store/log", "store/log", "log", "."} {
		shards, _ := log.ShardsIn(filepath.Join(dir, filepath.FromSlash(folder))) // what is not a folder holds none
		if len(shards) == 0 {
			continue
		}
		report := remote.Replica{Store: a.store}.Adopt(context.Background(), shards)
		adoption := Adoption{Notes: report.Notes}
		adoption.Arrived, adoption.Events = arrivalsOf(report.Arrived)
		caughtUp := a.graph.Read(func(*graph.Reader) error { return nil })
		return adoption, errorOf(addProblem(problemsOf(report.Problems), caughtUp))
	}
	return Adoption{}, model.WithHint(fmt.Errorf("found no kgai shards in %s", dir),
		"name the store, which `kg status` shows as its root and which holds log/*.ndjson")
}
