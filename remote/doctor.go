package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"precedent/log"
	"precedent/model"
)

// Health is what Check found, by subject.
type Health struct {
	// Shards are the local ones that fail their hashes or chains.
	Shards []Problem
	// Seals are the signed shards whose newest event no kept seal vouches for.
	Seals []Problem
	// Stranded are the files set aside that hold decisions which the log lacks.
	Stranded []Problem
	// Bucket is how the remote is unsound, or at odds with the log.
	Bucket []Problem
	// The counts of what was verified.
	Events, SignedShards, Segments int
}

// auditsAtOnce bounds memory, since an audit holds a mark for each event of its shard.
func auditsAtOnce() int { return max(8, runtime.GOMAXPROCS(0)) }

// Check verifies the log, and every object in the bucket against it. It changes neither.
func (r Replica) Check(ctx context.Context) (health Health, err error) {
	err = r.exclusively(ctx, func() error {
		p, err := r.begin(ctx, checking, "")
		if err != nil && r.Bucket != nil {
			health.Bucket = append(health.Bucket, ProblemOf("", err))
			r.Bucket = nil
			p, err = r.begin(ctx, checking, "")
		}
		if err != nil {
			return err
		}
		ledger, err := readLedger(r.Store)
		if err != nil {
			return err
		}
		if r.Bucket != nil {
			p.checkBucket(ledger, &health)
		}
		p.checkShards(ledger, &health)
		health.Stranded, err = p.checkStranded()
		return err
	})
	return health, err
}

// verifyShards reads every local shard, but for what an audit has just verified. A damaged one's tip is the last good mark.
func (p *pass) verifyShards() {
	p.each(p.jobs, runtime.GOMAXPROCS(0), func(j *job) (err error) {
		j.shard, j.tip, err = p.Store.Tip(j.shard, j.audited)
		return err
	})
}

func (p *pass) checkShards(ledger map[model.InstallID][]receipt, health *Health) {
	p.verifyShards()
	for _, j := range p.jobs {
		health.Events += j.tip.Events
		if j.failure != nil {
			health.Shards = append(health.Shards, ProblemOf(j.install, j.failure))
		} else if j.signed() && j.tip.Events > 0 && !p.id.Owns(j.install) {
			health.SignedShards++
			if !slices.ContainsFunc(ledger[j.install], j.sealsTip) {
				health.Seals = append(health.Seals, ProblemOf(j.install, model.WithHint(
					fmt.Errorf("this store keeps no seal for the newest event of %s", j.install),
					"run `precedent doctor --repair`, which verifies the shard against the remote's seals and keeps them")))
			}
		}
	}
}

func (j *job) sealsTip(r receipt) bool {
	return slices.ContainsFunc(r.Seals, func(s seal) bool { return s.endsAt(j.tip) && s.verify(j.install, s.Seq) == nil })
}

// checkBucket goes through the motions of a sync, and then audits each shard.
func (p *pass) checkBucket(ledger map[model.InstallID][]receipt, health *Health) {
	p.findTips()
	p.each(p.jobs, auditsAtOnce(), func(j *job) error {
		shard := j.shard
		err := j.reconcile()
		if j.shard = shard; err != nil { // nothing has really landed
			return err
		}
		a, err := j.audit(ledger[j.install])
		if err != nil {
			return err
		}
		j.audited = a.marks[len(a.marks)-1]
		for _, f := range a.findings {
			vague := segmentPattern(j.install, f.seq)
			j.problems = slices.DeleteFunc(j.problems, func(p Problem) bool { return p.Key == f.key || p.Key == vague })
			j.flaw(f.key, f.fault)
		}
		return nil
	})
	for _, j := range p.jobs {
		if j.failure == nil {
			health.Segments += len(j.list.segments)
		} else if errors.As(j.failure, new(*log.DamageError)) { // that is for checkShards to tell
			j.failure, j.problems = nil, nil
		}
	}
	var report Report
	p.tell(&report)
	health.Bucket = report.Problems
	for _, j := range p.jobs {
		j.failure = nil
	}
}

func (p *pass) checkStranded() ([]Problem, error) {
	var problems []Problem
	for _, file := range p.stranded {
		missing, err := p.Store.Missing([]log.Aside{file})
		if err != nil {
			return nil, err
		} else if missing > 0 {
			problems = append(problems, Problem{file.Install, "", model.WithHint(
				fmt.Errorf("%s holds %d events (%s) that are not in the log", file.Path, missing, file.Reason),
				"they return when their writer runs `precedent rotate`; if that machine is gone, run it here; to do without them, move the file away"),
				FixRotate})
		}
	}
	return problems, nil
}

// Repairs is what Repair did.
type Repairs struct {
	Done []string
	// Lost are the damaged lines of which no good copy was found.
	Lost []Problem
}

// Repair restores damaged shards from the bucket, and the bucket's damaged objects from the shards.
// Whatever it displaces it sets aside. A Check afterwards tells what is left.
func (r Replica) Repair(ctx context.Context) (repairs Repairs, err error) {
	err = r.exclusively(ctx, func() error {
		cuts, err := r.cutDamage(ctx)
		if err != nil {
			return err
		}
		var report Report
		if r.Bucket != nil {
			err = r.repairBucket(ctx, &repairs, &report)
		}
		for _, c := range cuts {
			err = cmp.Or(err, r.account(c, &repairs))
		}
		if err == nil {
			err = r.tidyStranded(&report)
		}
		repairs.Done = append(repairs.Done, report.Notes...)
		if report.Rerecorded > 0 {
			repairs.Done = append(repairs.Done, fmt.Sprintf("recorded %d stranded decisions again, under a fresh identity", report.Rerecorded))
		}
		return err
	})
	return repairs, err
}

// cut is a shard that was ended at its last good mark.
type cut struct {
	damage *log.DamageError
	good   log.Mark
	// lastBad is the place in the shard of the last line that fails its hash, or else of the first that was cut.
	lastBad int
	file    log.Aside
}

// cutDamage cuts nothing unless the bucket, which is to restore it, can be reached.
func (r Replica) cutDamage(ctx context.Context) ([]cut, error) {
	p, err := r.begin(ctx, repairing, "")
	if err != nil {
		return nil, err
	}
	p.verifyShards()
	var cuts []cut
	for _, j := range p.jobs {
		c := cut{good: j.tip}
		if !errors.As(j.failure, &c.damage) {
			continue
		}
		err := r.Store.Locked(func() error {
			shard, err := r.Store.Shard(j.install)
			if err == nil {
				c.file, err = r.Store.Cut(shard, c.good.Offset, log.Damaged)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		if c.lastBad, err = lastBadLine(c); err != nil {
			return nil, err
		}
		if r.Bucket == nil {
			if j.shard, err = r.Store.Shard(j.install); err == nil {
				_, err = r.Store.Reattach(c.file, j.shard, c.good)
			}
		}
		if cuts = append(cuts, c); err != nil {
			return nil, err
		}
	}
	return cuts, nil
}

func lastBadLine(c cut) (int, error) {
	at, last := c.good.Events, c.good.Events+1
	err := c.file.Each(func(line []byte) {
		if at++; model.CheckHash(line) != nil {
			last = at
		}
	})
	return last, err
}

// account says whether a shard that was cut has come back whole.
func (r Replica) account(c cut, repairs *Repairs) error {
	shard, err := r.Store.Shard(c.file.Install)
	if err != nil {
		return err
	}
	_, tip, err := r.Store.Tip(shard, c.good)
	if tip.Events >= c.lastBad {
		repairs.Done = append(repairs.Done, fmt.Sprintf("restored %s from line %d on", c.damage.Path, c.damage.Line))
	} else {
		repairs.Lost = append(repairs.Lost, ProblemOf(c.file.Install, model.WithHint(
			fmt.Errorf("no good copy was found of line %d of %s", max(c.damage.Line, tip.Events+1), c.damage.Path),
			"the store works again without it; read what is left of it in the store's aside or stranded folder, and record that decision again")))
	}
	return err
}

// repairBucket syncs, so that the local copies are as full as can be, mends the bucket from them, and syncs again.
func (r Replica) repairBucket(ctx context.Context, repairs *Repairs, report *Report) error {
	if err := r.Store.Remove(cursorsFile); err != nil { // take nothing on trust
		return err
	}
	if err := r.sync(ctx, repairing, "", report); err != nil {
		return err
	}
	p, err := r.begin(ctx, repairing, "")
	if err != nil {
		return err
	}
	ledger, err := readLedger(r.Store)
	if err != nil {
		return err
	}
	var mutex sync.Mutex
	p.each(p.jobs, auditsAtOnce(), func(j *job) error {
		a, err := j.audit(ledger[j.install])
		if err != nil {
			return err
		}
		for _, f := range a.findings {
			if f.mend == nil {
				continue
			} else if err := f.mend(); err != nil {
				return err
			}
			mutex.Lock()
			repairs.Done = append(repairs.Done, fmt.Sprintf("mended %s: %v", f.key, f.fault))
			mutex.Unlock()
		}
		return nil
	})
	slices.Sort(repairs.Done)
	for _, j := range p.jobs {
		if j.failure != nil {
			return j.failure
		}
	}
	return r.sync(ctx, syncing, "", report)
}

// tidyStranded files away what is in the log again, and re-records what is left of the store's own.
func (r Replica) tidyStranded(report *Report) error {
	files, err := r.Store.Stranded()
	if err != nil {
		return err
	}
	id, err := r.Store.Identity()
	if err != nil {
		return err
	}
	var ready []log.Aside
	for _, file := range files {
		missing, err := r.Store.Missing([]log.Aside{file})
		if err != nil {
			return err
		} else if missing == 0 || r.Bucket == nil && id.Owns(file.Install) {
			ready = append(ready, file)
		}
	}
	rerecorded, err := r.Store.Rerecord(nil, ready)
	report.Rerecorded += rerecorded
	return err
}
