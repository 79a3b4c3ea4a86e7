package remote

import (
	"context"

	"precedent/log"
	"precedent/remote/listing"
)

// act is the third step of a sync. It carries out a plan, and writes what happened to s.result.
// intake holds the events that look downloaded.
func (s *shardSync) act(ctx context.Context, p plan, intake *log.Intake) error {
	s.result.problems = p.problems
	if p.pull {
		if err := s.pull(p, intake); err != nil {
			return err
		}
	}
	if p.agreed != nil {
		s.moveCursor(p.agreed.seq, p.agreed.end, p.receipt)
		s.countUnconfirmed(p.agreed.end)
	}
	if p.finishPending != nil {
		if err := s.pushPending(ctx, *p.finishPending); err != nil {
			return err
		}
	}
	s.result.shared, s.result.notes = p.shared, append(s.result.notes, p.notes...)

	var err error
	switch p.action {
	case nothing:
	case pushNew:
		err = s.pushNew(ctx, p.pushFrom)
	case recoverFork:
		s.triedRecovery = true
		if err := s.recoverFork(ctx); err != nil { // the next look reports what is left, and may still push
			s.result.note("a fork could not be cleared from the remote: %v", err)
		}
		return errLookAgain
	case withdrawSegment:
		if err = s.remote.client.moveAside(ctx, s.store, p.withdraw.key); err == nil {
			s.result.note("%s lost a fork, and was moved to %s in the remote", p.withdraw.key, listing.AsideDir)
			return errLookAgain
		}
	case resealSegments:
		if err = s.reseal(ctx, p.reseal); err == nil {
			return errLookAgain
		}
	case dropLocalTail:
		err = s.dropAfter(p.shared)
	case ignorePacks:
		s.cursor.BadPacks = true
		return errLookAgain
	}
	s.result.stranded = p.stranded && err == nil
	return err
}

// pull adds the downloaded events to the local shard. A check only counts them.
func (s *shardSync) pull(p plan, intake *log.Intake) error {
	end := p.agreed.end
	if s.mode != checking {
		if err := intake.Apply(end); err != nil {
			return err
		}
		s.noteSetAside(p.displaced)
	}
	s.local.Size, s.tip, s.cursor.Packed = end.Offset, end, max(s.cursor.Packed, p.packed)
	s.result.arrival = Arrival{s.install, s.local.Actor(end), s.result.arrival.Events + end.Events - intake.Common().Events}
	return nil
}

// dropAfter takes the events after a mark out of the local shard, and sets them aside.
func (s *shardSync) dropAfter(end log.Mark) error {
	if err := s.store.Locked(func() error {
		_, err := s.store.Cut(s.local, end.Offset, log.Forked)
		return err
	}); err != nil {
		return err
	}
	s.noteSetAside(s.tip.Events - end.Events)
	s.local.Size, s.tip = end.Offset, end
	return nil
}

func (s *shardSync) noteSetAside(events int) {
	if events > 0 {
		s.result.note("%d events of %s lost a fork and were set aside, until their writer pushes them again", events, s.install)
	}
}

// recoverFork makes the bucket hold only this copy's segments and seals, up to the newest seal.
func (s *shardSync) recoverFork(ctx context.Context) error {
	a, err := s.audit(ctx, nil, verifyLines)
	if err != nil {
		return err
	}
	for _, f := range a.findings {
		if f.repair != nil && f.seq <= a.newest.Seq {
			if err := f.repair(ctx); err != nil {
				return err
			}
			s.result.note("%s: %v; it was put right, and what was there is in %s in the remote", f.key, f.fault, listing.AsideDir)
		}
	}
	return nil
}
