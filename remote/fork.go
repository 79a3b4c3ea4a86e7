package remote

import (
	"cmp"
	"slices"

	"precedent/log"
)

// settleSigned lands what may land of a signed shard, and acts on how the local copy stands with the
// newest seal. That seal always wins, so copies that act at the same time still agree on the outcome.
func (p *pull) settleSigned(readErr error) error {
	// With all that has been written in hand, a local copy that differs from it has lost.
	complete := readErr == nil && (p.vouched.seq == p.top.Seq || p.pending() && p.vouched.seq == p.top.Seq-1)
	sealed := p.tip
	if p.top.Total < p.tip.Events {
		var err error
		if sealed, err = p.shard.Seek(p.base().end, p.top.Total); err != nil {
			return err
		}
	}
	agrees := p.top.endsAt(sealed)
	if err := cmp.Or(readErr, p.land(complete && !agrees && !p.own())); err != nil {
		return err
	}
	if p.top.endsAt(p.safe) {
		sealed, agrees = p.safe, true
	}
	if agrees {
		return p.asWinner(sealed)
	}
	p.reportUnsealed()
	contradicts := p.tip.Events >= p.top.Total
	if ahead := p.tip.Events > p.safe.Events; ahead && p.id.Owns(p.install) {
		if contradicts || complete || p.last().seq >= p.top.Seq {
			return p.asLoser()
		}
	} else if p.pending() && len(p.problems) == 0 {
		p.note("%s is sealed, and its writer has yet to push it", segmentKey(p.install, p.top.Seq, p.top.Count))
	}
	p.stranded = p.orphan() && p.tip == p.safe
	return nil
}

// asWinner is for a local copy that holds every event that the newest seal vouches for, up to sealed.
func (p *pull) asWinner(sealed log.Mark) error {
	writes := p.key != nil && p.mode != checking
	if p.holdsOther() {
		p.contested = true
		p.reportDivergence()
	}
	if writes && p.contested && !p.recovered {
		p.recovered = true
		if err := p.recoverFork(); err != nil { // what is left is reported, and need not stop a push
			p.note("a fork could not be cleared from the remote: %v", err)
		}
		return errAgain
	}
	if !p.pending() {
		p.safe = sealed
	} else if writes {
		if err := p.finishPending(sealed); err != nil {
			return err
		}
	}
	if writes && p.pushes() {
		if resealed, err := p.reseal(); err != nil {
			return err
		} else if resealed {
			return errAgain
		}
	}
	blocked := p.reportUnsealed()
	switch {
	case p.pushes() && writes && !blocked:
		err := p.push(sealed)
		p.stranded = p.orphan() && err == nil
		return err
	case p.pushes():
	case p.own() && p.tip != p.safe:
		p.problems = append(p.problems, ProblemOf(p.install, p.cannotWrite))
	case p.orphan():
		p.stranded = true
	case len(p.problems) == 0:
		return p.asReader()
	}
	return nil
}

// asReader is for another writer's shard, which may go on past the newest seal. Either the bucket has lost
// positions, which a kept seal can restore, or a shorter copy of the shard has won the same position.
func (p *pull) asReader() error {
	if p.tip == p.safe || p.pending() || p.mode == checking {
		p.reportLacking()
		return nil
	}
	ledger, err := readLedger(p.Store)
	if err != nil {
		return err
	}
	var beyond []seal
	for _, r := range ledger[p.install] {
		beyond = append(beyond, slices.DeleteFunc(r.Seals, func(s seal) bool { return s.Total <= p.top.Total || s.Total > p.tip.Events })...)
	}
	// No seal is left to restore a former install's events with, so the store records them again.
	if p.stranded = len(beyond) == 0 && p.id.Owns(p.install) && p.mayWrite(); p.stranded {
		return nil
	}
	if len(beyond) == 0 || slices.ContainsFunc(beyond, func(s seal) bool { return s.canFollow(p.top) }) {
		p.reportLacking()
		return nil
	}
	if err := p.Store.Locked(func() error {
		_, err := p.Store.Cut(p.shard, p.safe.Offset, log.Forked)
		return err
	}); err != nil {
		return err
	}
	p.noteSetAside(p.tip.Events - p.safe.Events)
	p.shard.Size, p.tip = p.safe.Offset, p.safe
	return nil
}

func (j *job) noteSetAside(events int) {
	j.note("%d events of %s lost a fork and were set aside, until their writer pushes them again", events, j.install)
}

// asLoser is for a store that wrote, under a key that it holds, events which another copy's have
// displaced. It takes its own segment out of the way of the winner's, which may have yet to come.
func (p *pull) asLoser() error {
	if p.stranded = !p.own(); p.own() {
		p.problems = []Problem{ProblemOf(p.install, errForked)}
	}
	ours, ok := p.step(p.top.Seq)
	if !ok || p.key == nil || p.mode == checking || p.top.endsAt(ours.end) || ours.end.Events > p.intake.Shared().Events {
		return nil
	}
	if err := p.withdraw(ours.entry); err != nil {
		return err
	}
	p.note("%s lost a fork, and was moved to %s in the remote", ours.Key, asideDir)
	return errAgain
}

// recoverFork makes the bucket hold just the winning copy, up to its newest seal.
func (j *job) recoverFork() error {
	a, err := j.audit(nil)
	if err != nil {
		return err
	}
	for _, f := range a.findings {
		if f.mend != nil && f.seq <= a.top.Seq {
			if err := f.mend(); err != nil {
				return err
			}
			j.note("%s: %v; it was put right, and what was there is in %s in the remote", f.key, f.fault, asideDir)
		}
	}
	return nil
}
