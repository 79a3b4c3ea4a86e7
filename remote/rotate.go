package remote

import (
	"context"
	"errors"
	"slices"

	"precedent/log"
	"precedent/model"
)

// Rotation is what Rotate did.
type Rotation struct {
	Old, New   model.InstallID
	Rerecorded int
}

// Rotate gives the store a fresh install, and re-records under it every stranded decision, including the
// store's own unpushed ones. It asks the bucket which those are. If that fails it goes by the last sync,
// which at worst records a decision twice.
func (r Replica) Rotate(ctx context.Context) (Rotation, error) {
	var rotation Rotation
	err := r.withSyncLock(ctx, func() error {
		old, _ := r.Store.Identity() // a rotation also repairs a lost identity
		pushed := loadState[log.Mark](r.Store, pushedFile)
		if _, err := r.Store.NewIdentity(); err != nil {
			return err
		}
		var report Report
		if r.Bucket != nil {
			_ = r.sync(ctx, purpose{rotatedFrom: old.Install}, &report) // the next sync reports any problem
		}
		rest, err := r.rerecordRest(old.Install, pushed)
		if err != nil {
			return err
		}
		now, err := r.Store.Identity()
		rotation = Rotation{old.Install, now.Install, report.Rerecorded + rest}
		return err
	})
	return rotation, err
}

// rerecordRest re-records what a sync did not: other writers' stranded events, and those of the old
// install if the bucket could not say where they start.
func (r Replica) rerecordRest(old model.InstallID, pushed log.Mark) (int, error) {
	orphans, err := r.Store.Orphans()
	if err != nil {
		return 0, err
	}
	var tails []log.Tail
	if slices.Contains(orphans, old) {
		shard, err := r.Store.Shard(old)
		if err != nil {
			return 0, err
		}
		if !shard.Holds(pushed) {
			pushed = log.Mark{}
		}
		if _, _, err = r.Store.FindEnd(shard, pushed); err == nil {
			tails = append(tails, log.Tail{Install: old, From: pushed})
		} else if !errors.As(err, new(*log.DamageError)) { // a damaged shard stays an orphan until it is repaired
			return 0, err
		}
	}
	files, err := r.Store.Stranded()
	if err != nil {
		return 0, err
	}
	return r.Store.Rerecord(tails, files)
}

// rerecordStranded re-records the stranded events that this store is responsible for: its own, and those
// that it imported. It returns how many there were.
func (p *pass) rerecordStranded() (int, error) {
	if !p.shards[0].role.mayWrite() {
		return 0, nil
	}
	var tails []log.Tail
	var finished []model.InstallID
	responsible := map[model.InstallID]bool{}
	for _, s := range p.shards {
		if s.result.failure != nil || s.skipped {
			continue
		}
		responsible[s.install] = s.role.owned || s.role.orphan
		if s.result.stranded {
			tails, finished = append(tails, log.Tail{Install: s.install, From: s.result.shared}), append(finished, s.install)
		}
	}
	files, err := p.store.Stranded()
	if err != nil {
		return 0, err
	}
	rerecorded, err := p.store.Rerecord(tails, slices.DeleteFunc(files, func(file log.Aside) bool { return !responsible[file.Install] }))
	if err != nil {
		return 0, err
	}
	return rerecorded, p.store.UpdateOrphans(nil, finished)
}
