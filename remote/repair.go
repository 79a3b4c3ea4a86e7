package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
)

// Repairs is what Repair did.
type Repairs struct {
	Done []string
	// Lost are the damaged lines of which no good copy was found.
	Lost []Problem
}

// Repair restores damaged shards from the bucket, and the bucket's damaged objects from the shards.
// Whatever it displaces it sets aside. A Check afterwards tells what is left.
func (r Replica) Repair(ctx context.Context) (repairs Repairs, err error) {
	err = r.withSyncLock(ctx, func() error {
		// If the store has a remote that cannot be reached, nothing is cut, because the bucket is to restore those lines.
		p, err := r.startPass(ctx, purpose{mode: repairing})
		if err != nil {
			return err
		}
		cuts, err := r.cutDamage(p)
		if err != nil {
			return err
		}
		var report Report
		if p.moved != nil { // the team is deleting what this bucket has, so only the shards are mended
			err = r.sync(ctx, purpose{mode: repairing, pullOnly: true}, &report)
		} else if r.Bucket != nil {
			err = r.repairBucket(ctx, &repairs, &report)
		}
		for _, c := range cuts {
			err = cmp.Or(err, r.reportCut(c, &repairs))
		}
		if err == nil {
			err = r.clearStranded(&report)
		}
		repairs.Done = append(repairs.Done, report.Notes...)
		if report.Rerecorded > 0 {
			repairs.Done = append(repairs.Done, fmt.Sprintf("recorded %d stranded decisions again, under a fresh identity", report.Rerecorded))
		}
		if err == nil && p.moved != nil {
			return p.moved.Refusal()
		}
		return err
	})
	return repairs, err
}

// cut is a damaged shard that was shortened to its last good mark.
type cut struct {
	damage *log.DamageError
	good   log.Mark
	// lastBad is the number of the last line that fails its hash, or else of the first line that was cut off.
	lastBad int
	file    log.Aside
}

// cutDamage shortens each damaged shard, and sets the rest of it aside.
func (r Replica) cutDamage(p *pass) ([]cut, error) {
	p.verifyShards(nil, verifyLines)
	var cuts []cut
	for _, s := range p.shards {
		c := cut{good: s.tip}
		if !errors.As(s.result.failure, &c.damage) {
			continue
		}
		err := r.Store.Locked(func() error {
			shard, err := r.Store.Shard(s.install)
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
			if s.local, err = r.Store.Shard(s.install); err == nil {
				_, err = r.Store.Reattach(c.file, s.local, c.good)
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

// reportCut adds to repairs whether a shard that was cut has got all of its lines back.
func (r Replica) reportCut(c cut, repairs *Repairs) error {
	shard, err := r.Store.Shard(c.file.Install)
	if err != nil {
		return err
	}
	_, tip, err := r.Store.FindEnd(shard, c.good)
	if tip.Events >= c.lastBad {
		repairs.Done = append(repairs.Done, fmt.Sprintf("restored %s from line %d on", c.damage.Path, c.damage.Line))
	} else {
		repairs.Lost = append(repairs.Lost, ProblemOf(c.file.Install, model.Refuse(codes.LostLine, "no good copy was found of line %d of %s", max(c.damage.Line, tip.Events+1), c.damage.Path)))
	}
	return err
}

// repairBucket syncs, so that the local shards are as complete as they can be. It then repairs the bucket
// from them, and syncs again.
func (r Replica) repairBucket(ctx context.Context, repairs *Repairs, report *Report) error {
	// Without these files every segment is verified again, and every shard is due for packing.
	if err := cmp.Or(r.Store.Remove(cursorsFile), r.Store.Remove(packingFile)); err != nil {
		return err
	}
	if err := r.sync(ctx, purpose{mode: repairing}, report); err != nil {
		return err
	}
	p, err := r.startPass(ctx, purpose{mode: repairing})
	if err != nil {
		return err
	}
	receipts, err := readReceipts(r.Store)
	if err != nil {
		return err
	}
	var mutex sync.Mutex
	inParallel(p.shards, parallelAudits(), func(s *shardSync) error {
		a, err := s.audit(ctx, receipts[s.install], verifyLines)
		if err != nil {
			return err
		}
		return a.repairAll(ctx, func(f finding) {
			mutex.Lock()
			defer mutex.Unlock()
			repairs.Done = append(repairs.Done, fmt.Sprintf("mended %s, which had this fault: %v", f.key, f.fault))
		})
	})
	slices.Sort(repairs.Done)
	for _, s := range p.shards {
		if s.result.failure != nil {
			return s.result.failure
		}
	}
	return r.sync(ctx, purpose{}, report)
}

// repairAll carries out the repairs of an audit in order, and calls done after each.
func (a *audit) repairAll(ctx context.Context, done func(finding)) error {
	for rest := a.findings; len(rest) > 0; {
		repaired, err := a.createMissing(ctx, rest)
		if repaired == 0 && err == nil {
			if repaired = 1; rest[0].repair != nil {
				err = rest[0].repair(ctx)
			}
		}
		if err != nil {
			return err
		}
		for _, f := range rest[:repaired] {
			if f.repair != nil {
				done(f)
			}
		}
		rest = rest[repaired:]
	}
	return nil
}

// createMissing creates the missing objects at the start of findings, up to about SegmentSize, in one
// request. It returns how many. That is 0 if the bucket cannot do so, or if somebody else has created one
// of them meanwhile. Filling an empty git remote would otherwise take a push for every segment and seal.
func (a *audit) createMissing(ctx context.Context, findings []finding) (created int, err error) {
	if _, atomic := a.remote.client.bucket.(AtomicBucket); !atomic || findings[0].missing == nil {
		return 0, nil
	}
	err = withSection(a.local.shard.Path, 0, a.local.shard.Size, func(shard *io.SectionReader) error {
		var uploads []Upload
		for i, size := 0, int64(0); i < len(findings) && findings[i].missing != nil && size < SegmentSize; i++ {
			uploads = append(uploads, findings[i].missing(shard))
			size += uploads[i].Content.Size()
		}
		tags, err := a.remote.client.create(ctx, uploads...)
		if created = len(tags); err != nil && !errors.Is(err, ErrExists) {
			return fmt.Errorf("cannot restore %s: %w", uploads[0].Key, err)
		}
		return nil
	})
	return created, err
}

// clearStranded moves away the stranded files whose events are all in the log again. With no remote to wait
// for, it also re-records the store's own stranded events.
func (r Replica) clearStranded(report *Report) error {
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
		missing, err := r.Store.CountMissing(file)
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

// reattach puts back the valid events that a repair cut off together with a damaged line, once the bucket
// has restored that line.
//
// For example, line 2 of 4 is damaged and line 4 was never pushed. The repair cuts off lines 2 to 4, the
// sync pulls lines 2 and 3, and reattach appends line 4 and syncs again to push it.
func (s *shardSync) reattach(ctx context.Context, stranded []log.Aside, clock int64) error {
	for _, file := range stranded {
		for file.Install == s.install && file.Reason == log.Damaged {
			if n, err := s.store.Reattach(file, s.local, s.tip); err != nil {
				return err
			} else if n == 0 {
				break
			}
			s.remote.listing = nil
			if err := s.reloadLocal(); err != nil {
				return err
			}
			if err := s.sync(ctx, clock); err != nil {
				return err
			}
		}
	}
	return nil
}
