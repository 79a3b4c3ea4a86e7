package app

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"precedent/graph"
	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
	"precedent/remote"
)

// ImportKgai adopts the shards of the kgai store in dir, or in the project there, and leaves it untouched.
// If one is damaged, all that is sound is still adopted, and the error says where.
func (a *App) ImportKgai(ctx context.Context, dir string) (Adoption, error) {
	if _, err := a.store.Writer(); err != nil {
		return Adoption{}, err
	}
	shards := kgaiShards(dir)
	if len(shards) == 0 {
		return Adoption{}, model.Refuse(codes.BadInput, "found no kgai shards in %s", dir).
			Advise("name the store, which `kg status` shows as its root and which holds log/*.ndjson")
	}
	report := remote.Replica{Store: a.store}.Adopt(ctx, shards)
	adoption := Adoption{Notes: report.Notes}
	adoption.Arrived, adoption.Events = arrivalsOf(report.Arrived)
	caughtUp := a.graph.Read(ctx, func(*graph.Reader) error { return nil })
	return adoption, errorOf(addProblem(problemsOf(report.Problems), caughtUp))
}

func kgaiShards(dir string) []log.Shard {
	for _, folder := range []string{".kgai/store/log", "store/log", "log", "."} {
		// What is not a folder holds none.
		if shards, _ := log.ShardsIn(filepath.Join(dir, filepath.FromSlash(folder))); len(shards) > 0 {
			return shards
		}
	}
	return nil
}

// KgaiStartsWell reports whether ImportKgai would bring an empty store at least one event. It reads
// one line of each shard.
func KgaiStartsWell(dir string) bool {
	return slices.ContainsFunc(kgaiShards(dir), func(shard log.Shard) bool {
		file, err := os.Open(shard.Path)
		if err != nil {
			return false
		}
		defer file.Close()
		for line, err := range log.Scan(model.DecodeText(file)) {
			follower := log.Follower{Install: shard.Install}
			return err == nil && !log.Signed(shard.Install) && follower.Accept(line) == nil && follower.At.Clock <= log.MaxClockLead
		}
		return false
	})
}
