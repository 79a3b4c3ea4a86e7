package remote

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"

	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
	"precedent/remote/listing"
	"precedent/remote/seal"
)

// Health is what Check found, by subject.
type Health struct {
	// Shards are the local ones that fail their hashes or chains.
	Shards []Problem
	// Seals are the signed shards for whose newest event the store has saved no seal.
	Seals []Problem
	// Stranded are the files set aside that hold decisions which the log lacks.
	Stranded []Problem
	// Bucket are the objects that are damaged or missing, or that differ from the log.
	Bucket []Problem
	// The counts of what was verified.
	Events, SignedShards, Segments int
}

// parallelAudits limits memory, since an audit holds a mark for each event of its shard.
func parallelAudits() int { return max(8, runtime.GOMAXPROCS(0)) }

// Check verifies the log, and every object in the bucket against it. It changes neither.
//
// replay runs at the same time, and must fail if any line of the log fails its hash or its chain. Check
// therefore trusts the local lines at first. Only if replay fails does it verify them too, to find all the damage.
func (r Replica) Check(ctx context.Context, replay func() error) (Health, error) {
	replayed := make(chan error)
	go func() { replayed <- replay() }()
	health, err := r.check(ctx, trustLines)
	if <-replayed != nil && err == nil {
		return r.check(ctx, verifyLines)
	}
	return health, err
}

func (r Replica) check(ctx context.Context, lines lineTrust) (health Health, err error) {
	err = r.withSyncLock(ctx, func() error {
		p, err := r.startPass(ctx, purpose{mode: checking})
		if err != nil && r.Bucket != nil { // the local shards can still be checked
			health.Bucket = append(health.Bucket, ProblemOf("", err))
			r.Bucket = nil
			p, err = r.startPass(ctx, purpose{mode: checking})
		}
		if err != nil {
			return err
		}
		receipts, err := readReceipts(r.Store)
		if err != nil {
			return err
		}
		var audited map[model.InstallID]log.Mark
		if r.Bucket != nil {
			audited = p.checkBucket(ctx, receipts, lines, &health)
		}
		p.verifyShards(audited, lines)
		p.reportShards(receipts, &health)
		health.Stranded, err = p.checkStranded()
		return err
	})
	return health, err
}

// verifyShards reads each local shard to its end, starting where an audit has got to. A damaged shard
// gets a failure, and its tip is then the last good mark.
func (p *pass) verifyShards(audited map[model.InstallID]log.Mark, lines lineTrust) {
	inParallel(p.shards, runtime.GOMAXPROCS(0), func(s *shardSync) error {
		from := audited[s.install]
		if lines == trustLines && from.Events == 0 {
			for mark := range s.local.UnverifiedMarks() { // findTip meets any error again
				from = mark
			}
		}
		return s.findTip(from)
	})
}

// reportShards adds the results of verifyShards to health, and checks that a saved seal proves each
// teammate's signed shard.
func (p *pass) reportShards(receipts map[model.InstallID][]receipt, health *Health) {
	for _, s := range p.shards {
		health.Events += s.tip.Events
		if s.result.failure != nil {
			health.Shards = append(health.Shards, ProblemOf(s.install, s.result.failure))
		} else if log.Signed(s.install) && s.tip.Events > 0 && !s.role.owned {
			health.SignedShards++
			provesTip := func(saved seal.Seal) bool { return saved.EndsAt(s.tip) && saved.Verify(s.install, saved.Seq) == nil }
			if !slices.ContainsFunc(receipts[s.install], func(r receipt) bool { return slices.ContainsFunc(r.Seals, provesTip) }) {
				health.Seals = append(health.Seals, ProblemOf(s.install,
					model.Refuse(codes.NoSavedSeal, "this store keeps no seal for the newest event of %s", s.install)))
			}
		}
	}
}

// checkBucket finds what a sync would report, and then audits each shard. It returns how far the audits
// have read the local shards.
func (p *pass) checkBucket(ctx context.Context, receipts map[model.InstallID][]receipt, lines lineTrust, health *Health) map[model.InstallID]log.Mark {
	var mutex sync.Mutex
	audited := map[model.InstallID]log.Mark{}
	p.findTips()
	inParallel(p.shards, parallelAudits(), func(s *shardSync) error {
		local := s.local
		err := s.sync(ctx, p.clock)
		if s.local = local; err != nil { // a check pulls nothing, so the shard has not grown
			return err
		}
		a, err := s.audit(ctx, receipts[s.install], lines)
		if err != nil {
			return err
		}
		for _, f := range a.findings { // a finding replaces what the sync said of the same object
			pattern := listing.SegmentPattern(s.install, f.seq)
			s.result.problems = slices.DeleteFunc(s.result.problems, func(p Problem) bool { return p.Key == f.key || p.Key == pattern })
			s.result.problems = append(s.result.problems, objectProblem(s.install, f.key, f.fault))
		}
		mutex.Lock()
		defer mutex.Unlock()
		audited[s.install] = a.local.marks[a.local.events()]
		return nil
	})
	for _, s := range p.shards {
		if s.result.failure == nil {
			health.Segments += len(s.remote.listing.Segments)
		} else if errors.As(s.result.failure, new(*log.DamageError)) { // reportShards reports local damage
			s.result = shardResult{}
		}
	}
	var report Report
	p.addTo(&report)
	health.Bucket = report.Problems
	for _, s := range p.shards {
		s.result = shardResult{}
	}
	return audited
}

func (p *pass) checkStranded() ([]Problem, error) {
	var problems []Problem
	for _, file := range p.strandedFiles {
		missing, err := p.store.CountMissing(file)
		if err != nil {
			return nil, err
		} else if missing > 0 {
			problems = append(problems, ProblemOf(file.Install,
				model.Refuse(codes.StrandedEvents, "%s holds %d events (%s) that are not in the log", file.Path, missing, file.Reason)))
		}
	}
	return problems, nil
}
