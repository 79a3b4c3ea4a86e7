package importing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/secrets"
	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
)

// Kgai is a kgai store that is about to be imported.
type Kgai struct {
	dir    string
	shards []log.Shard
	// finds are the credentials in it, unless the user allows those.
	finds []secrets.Find
}

// OpenKgai finds the kgai store in dir, or in the project there, and searches it for credentials.
func OpenKgai(ctx context.Context, dir string, policy model.Policy) (k Kgai, err error) {
	if k = (Kgai{dir: dir, shards: kgaiShards(dir)}); len(k.shards) == 0 {
		return k, model.Refuse(codes.NoKgaiStore, "found no kgai shards in %s", dir).About(model.Details{Path: dir})
	}
	if !policy.AllowSecret {
		unsigned := slices.DeleteFunc(slices.Clone(k.shards), func(s log.Shard) bool { return log.Signed(s.Install) }) // only those are adopted
		k.finds, err = secrets.InShards(ctx, unsigned)
	}
	return k, err
}

// Import adopts the shards, and leaves the kgai store untouched. It adopts nothing if that would bring in a
// credential. If a shard is damaged, all that is sound is still adopted, and the error says where.
func (k Kgai) Import(ctx context.Context, a *app.App) (answers.Adoption, error) {
	if err := k.checkSecrets(ctx, a); err != nil {
		return answers.Adoption{}, err
	}
	return a.Adopt(ctx, k.shards)
}

// checkSecrets passes over the decisions that the store has already, from its remote or from an earlier
// import. Importing those again shows them to nobody new.
func (k Kgai) checkSecrets(ctx context.Context, a *app.App) error {
	const mostNamed = 10
	var first model.DecisionID
	var named []string
	seen := map[model.DecisionID]bool{}
	for _, find := range k.finds {
		if seen[find.Decision] {
			continue
		}
		seen[find.Decision] = true
		if held, err := isHeld(ctx, a, find.Decision); err != nil {
			return err
		} else if held {
			continue
		}
		if len(named) == mostNamed {
			named = append(named, "and more")
			break
		}
		first = cmp.Or(first, find.Decision)
		named = append(named, fmt.Sprintf("%s in %s (%s)", find.Kind, cmp.Or(string(find.Decision), find.File), find.Field))
	}
	if len(named) == 0 {
		return nil
	}
	return model.Refuse(codes.Secret, "nothing was imported, since a shared log keeps a secret for ever, and the kgai store holds what looks like %s",
		strings.Join(named, ", ")).About(model.Details{Decision: first, Path: k.dir}).LiftedBy(model.AllowSecret)
}

// isHeld reports whether the store has a decision. id is empty for a line that names none.
func isHeld(ctx context.Context, a *app.App, id model.DecisionID) (bool, error) {
	if id == "" {
		return false, nil
	}
	_, err := a.DecisionID(ctx, string(id))
	if errors.Is(err, app.ErrNotFound) {
		return false, nil
	}
	return err == nil, err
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

// StartsWell reports whether Import would bring an empty store at least one event. It reads
// one line of each shard.
func (k Kgai) StartsWell() bool {
	return len(k.finds) == 0 && slices.ContainsFunc(k.shards, func(shard log.Shard) bool {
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
