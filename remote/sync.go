package remote

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"precedent/log"
	"precedent/remote/pack"
)

// Replica is a store and its remote.
type Replica struct {
	Store *log.Store
	// Bucket may be nil for Rotate, Check and Repair.
	Bucket Bucket
	// URL names the bucket, as the whole team does. It tells the remote that had a purge's notice from any other.
	URL string
	// Progress may be nil. It may be called from several goroutines.
	Progress func(stage string, done, total int64)
	// PackLimits is pack.Default if it is not set.
	PackLimits pack.Limits
}

func (r Replica) limits() pack.Limits { return cmp.Or(r.PackLimits, pack.Default) }

// withSyncLock runs work while no other sync, rotation or repair of this store runs. Commands can
// still read and write the store meanwhile.
func (r Replica) withSyncLock(ctx context.Context, work func() error) error {
	done, err := r.Store.LockJob(ctx, "sync")
	if err != nil {
		return err
	}
	defer done()
	r.Store.ClearScratch()
	return work()
}

// Sync pushes this store's events and pulls everybody else's. What it leaves undone is in the report's Problems.
func (r Replica) Sync(ctx context.Context) Report { return r.syncFor(ctx, purpose{}) }

func (r Replica) syncFor(ctx context.Context, why purpose) Report {
	var report Report
	if err := r.withSyncLock(ctx, func() error { return r.sync(ctx, why, &report) }); err != nil {
		report.Problems = append(report.Problems, ProblemOf("", err))
	}
	return report
}

var errPullOnly = errors.New("nothing is pushed")

// Pull is a Sync that writes nothing to the bucket.
func (r Replica) Pull(ctx context.Context) Report {
	report := r.syncFor(ctx, purpose{pullOnly: true})
	report.Problems = slices.DeleteFunc(report.Problems, func(p Problem) bool { return errors.Is(p.Err, errPullOnly) })
	return report
}

// sync makes one pass over the shards. If that re-records events, it makes another to push them.
func (r Replica) sync(ctx context.Context, why purpose, report *Report) error {
	for range 3 {
		p, err := r.startPass(ctx, why)
		if err != nil {
			return err
		}
		p.syncShards(ctx)
		p.announcePushes(ctx)
		p.addTo(report)
		if err := p.save(); err != nil {
			return err
		}
		rerecorded, err := p.rerecordStranded()
		if report.Rerecorded += rerecorded; err != nil || rerecorded == 0 {
			return err
		}
		why.only = nil
	}
	return nil
}
