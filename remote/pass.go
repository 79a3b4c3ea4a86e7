package remote

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
	"precedent/remote/listing"
	"precedent/remote/notice"
	"precedent/remote/pack"
)

// purpose says what a pass is for. The zero purpose is an ordinary sync of every shard.
type purpose struct {
	mode mode
	// rotatedFrom is the install that a rotation has just given up, or empty.
	rotatedFrom model.InstallID
	// only names the shards to sync, unless it is nil. The bucket is then not asked for others.
	only map[model.InstallID]bool
	// pullOnly keeps the pass from writing to the bucket.
	pullOnly bool
}

type mode int

const (
	syncing   mode = iota
	checking       // reports what a sync would find, and changes nothing
	repairing      // a sync in which the bucket's copy of an unsigned shard wins over the local one
)

// pass goes once over every shard that the store or the bucket has.
type pass struct {
	store  *log.Store
	client *client
	// url is Replica.URL.
	url string
	// shards has the store's own shard first.
	shards []*shardSync
	// clock is the highest Lamport clock in the store.
	clock int64
	// strandedFiles are those that the store had when the pass started.
	strandedFiles []log.Aside
	// listings is how many requests it takes to list the shards one by one, where that is needed.
	listings int
	// badFolders are the problems of folders in the bucket that are no shard's.
	badFolders []Problem
	// notes are about no one shard.
	notes []string
	// moved is set if the log has left this bucket in a purge that the store has yet to follow. Only a repair goes on then.
	moved *notice.Moved
	// cannotPush is why the pass may only pull from this bucket, or nil.
	cannotPush error
}

// startPass finds the shards in the store and in the bucket, and prepares a shardSync for each.
func (r Replica) startPass(ctx context.Context, why purpose) (*pass, error) {
	client, progress := newClient(r.Bucket), &progress{report: r.Progress}
	p := &pass{store: r.Store, client: client, url: r.URL}
	log.PrepareKeys() // for readSelf, while the bucket is listed
	var err error
	if p.strandedFiles, err = r.Store.Stranded(); err != nil {
		return nil, err
	}
	known := loadState[cursors](r.Store, cursorsFile)
	if why.only != nil && notice.Pending(r.Store) != nil { // only a whole listing shows the notices
		why.only = nil
	}
	listed := map[model.InstallID]*listing.Shard{}
	for install := range why.only {
		listed[install] = nil
	}
	if client != nil && why.only == nil {
		if listed, err = survey(ctx, client, known); err != nil {
			return nil, err
		}
		if err := p.admitBucket(ctx, why, known, listed); err != nil {
			return nil, err
		}
	}
	me, err := readSelf(r.Store, why.rotatedFrom)
	if err != nil {
		return nil, err
	}
	if why.pullOnly {
		me.cannotWrite = errPullOnly
	} else if p.cannotPush != nil {
		me.cannotWrite = p.cannotPush
	}
	snapshot, err := r.Store.Snapshot()
	if err != nil {
		return nil, err
	}
	local := map[model.InstallID]log.Shard{}
	for _, shard := range snapshot {
		local[shard.Install] = shard
	}
	installs := slices.Concat(slices.Collect(maps.Keys(listed)), slices.Collect(maps.Keys(local)), me.orphans)
	if why.only != nil { // a shard that is skipped keeps its cursor
		installs = slices.AppendSeq(installs, maps.Keys(known))
	}
	slices.Sort(installs)
	installs = slices.DeleteFunc(slices.Compact(installs), func(install model.InstallID) bool { return install == me.identity.Install })

	// A SnapshotBucket takes no packs. It already downloads everything at once, and git would keep each rewritten pack for ever.
	_, listsLocally := r.Bucket.(SnapshotBucket)
	var allPacks func() (pack.Set, error)
	if !listsLocally {
		allPacks = sync.OnceValues(func() (pack.Set, error) { return client.listPacks(ctx, pack.Dir) })
	}
	for _, install := range slices.Insert(installs, 0, me.identity.Install) {
		remote := &remoteShard{client: client, install: install, kind: kindOf(install), listing: &listing.Shard{}}
		if list, inBucket := listed[install]; inBucket {
			if remote.listing = list; list == nil && !listsLocally {
				p.listings += len(remote.kind.folders())
			}
		}
		if !log.ValidInstall(install) {
			if err := p.reportBadFolder(ctx, remote); err != nil {
				return nil, err
			}
			continue
		}
		s := &shardSync{store: r.Store, mode: why.mode, progress: progress, limits: r.limits(), allPacks: allPacks,
			install: install, remote: remote, local: local[install], cursor: known[install], skipped: why.only != nil && !why.only[install]}
		if s.local.Path == "" {
			if s.local, err = r.Store.Shard(install); err != nil {
				return nil, err
			}
			s.local.Size = 0 // the file did not exist at the snapshot
		}
		s.role, s.key = me.roleFor(r.Store, install)
		p.shards = append(p.shards, s)
	}
	return p, nil
}

// admitBucket refuses a bucket through which a sync could undo a purge.
func (p *pass) admitBucket(ctx context.Context, why purpose, known cursors, listed map[model.InstallID]*listing.Shard) error {
	notices, err := p.obeyNotices(ctx, why.mode, listed)
	if err == nil && why.mode != repairing {
		err = checkNotEmptied(known, listed)
	}
	if err != nil {
		return err
	}
	if err = p.restoreNotices(ctx, why, notices); errors.Is(err, fs.ErrPermission) && why.mode == syncing {
		p.cannotPush, err = err, nil // a member who may only read still pulls
	}
	return err
}

// reportBadFolder reports segments in a folder whose name would not be safe as a file name.
func (p *pass) reportBadFolder(ctx context.Context, remote *remoteShard) error {
	if err := remote.listFromStart(ctx); err != nil || len(remote.listing.Segments) == 0 {
		return err
	}
	p.badFolders = append(p.badFolders, objectProblem("", remote.listing.Segments[0].Key, model.Refuse(codes.ForeignFolder, "%q is not an install id", remote.install)))
	return nil
}

// inParallel runs work on each shard that has not failed, at most limit at a time, and keeps an error
// as that shard's failure. After a few failures it starts no more work, so that a dead server is not
// waited for once per shard. Damage and denied access concern only one shard, and do not count.
func inParallel(shards []*shardSync, limit int, work func(*shardSync) error) {
	const maxFailures = 4
	var group sync.WaitGroup
	var failures atomic.Int32
	var lastFailure atomic.Pointer[error]
	slots := make(chan struct{}, limit)
	for _, s := range shards {
		if s.result.failure != nil {
			continue
		}
		slots <- struct{}{}
		group.Go(func() {
			defer func() { <-slots }()
			if failures.Load() >= maxFailures {
				s.result.failure = *lastFailure.Load()
			} else if err := work(s); err != nil {
				if s.result.failure = err; !errors.As(err, new(*log.DamageError)) && !errors.Is(err, fs.ErrPermission) {
					lastFailure.Store(&err)
					failures.Add(1)
				}
			}
		})
	}
	group.Wait()
}

// findTips finds where each local shard ends, reading only what follows its cursor.
func (p *pass) findTips() {
	inParallel(p.shards, parallelShards, func(s *shardSync) error { return s.findTip(cmp.Or(s.cursor.LocalTip, s.cursor.Mark)) })
	p.raiseClock()
}

// syncShards syncs every shard. A shard that was refused because its clock is too far ahead is tried
// again if the other shards have raised the store's clock meanwhile.
func (p *pass) syncShards(ctx context.Context) {
	p.findTips()
	for shards := slices.DeleteFunc(slices.Clone(p.shards), func(s *shardSync) bool { return s.skipped }); len(shards) > 0; {
		inParallel(shards, parallelShards, func(s *shardSync) error {
			if err := s.sync(ctx, p.clock); err != nil {
				return err
			}
			return s.reattach(ctx, p.strandedFiles, p.clock)
		})
		if !p.raiseClock() {
			return
		}
		shards = slices.DeleteFunc(slices.Clone(shards), func(s *shardSync) bool {
			return !slices.ContainsFunc(s.result.problems, func(p Problem) bool { return errors.Is(p.Err, log.ErrClock) })
		})
	}
}

// raiseClock sets p.clock to the highest clock of any shard, and reports whether it rose.
func (p *pass) raiseClock() bool {
	before := p.clock
	for _, s := range p.shards {
		p.clock = max(p.clock, s.tip.Clock)
	}
	return p.clock > before
}

// addTo adds the results of the pass to a report. Its problems replace those of an earlier pass.
// A failure that many shards share, such as a dead server, is reported once.
func (p *pass) addTo(report *Report) {
	report.Problems, report.Listings = p.badFolders, p.listings
	report.Notes = append(report.Notes, p.notes...)
	reported := map[string]bool{}
	for _, s := range p.shards {
		result := s.result
		report.Pushed += result.pushed
		report.interrupted = report.interrupted || result.failure != nil
		if result.arrival.Events > 0 {
			report.Arrived = append(report.Arrived, result.arrival)
		}
		for _, note := range result.notes {
			if !slices.Contains(report.Notes, note) {
				report.Notes = append(report.Notes, note)
			}
		}
		if result.failure != nil && !reported[result.failure.Error()] {
			reported[result.failure.Error()] = true
			report.Problems = append(report.Problems, ProblemOf(s.install, result.failure))
		}
		report.Problems = append(report.Problems, result.problems...)
	}
}

// save writes what the pass has learnt to the store. The receipts go first: once a cursor has moved
// past a seal, no later sync downloads that seal again.
func (p *pass) save() error {
	var receipts []receipt
	known := cursors{}
	for _, s := range p.shards {
		receipts = append(receipts, s.result.receipts...)
		if s.cursor.LocalTip = (log.Mark{}); s.tip.Offset-s.cursor.Mark.Offset > worthRemembering {
			s.cursor.LocalTip = s.tip
		}
		if s.allPacks == nil { // so that the shard is never due for packing
			s.cursor.Packed = s.cursor.Seq
		}
		if s.cursor.SeenInBucket || s.cursor.LocalTip.Events > 0 {
			known[s.install] = s.cursor
		}
	}
	if err := appendReceipts(p.store, receipts); err != nil {
		return err
	}
	if own := p.shards[0].result; !p.shards[0].skipped && (own.failure == nil || own.pushed > 0) {
		if err := saveState(p.store, pushedFile, own.shared); err != nil {
			return err
		}
	}
	return saveState(p.store, cursorsFile, known)
}

// progress adds up the events that all shards of a pass pull, and passes them to Replica.Progress.
type progress struct {
	report           func(stage string, done, total int64)
	pulled, expected atomic.Int64
}

func (p *progress) show(stage string, done, total int64) {
	if p.report != nil {
		p.report(stage, done, total)
	}
}
