package importing

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"precedent/app"
	"precedent/app/answers"
	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
)

// Kgai adopts the shards of the kgai store in dir, or in the project there, and leaves it untouched.
// If one is damaged, all that is sound is still adopted, and the error says where.
func Kgai(ctx context.Context, a *app.App, dir string) (answers.Adoption, error) {
	shards := kgaiShards(dir)
	if len(shards) == 0 {
		return answers.Adoption{}, model.Refuse(codes.NoKgaiStore, "found no kgai shards in %s", dir).About(model.Details{Path: dir})
	}
	return a.Adopt(ctx, shards)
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

// KgaiStartsWell reports whether Kgai would bring an empty store at least one event. It reads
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
