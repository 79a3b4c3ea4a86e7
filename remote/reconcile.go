package remote

import (
	"cmp"
	"crypto/ed25519"
	"errors"
	"fmt"

	"precedent/log"
	"precedent/model"
)

// job is the work of one pass on one shard.
type job struct {
	*pass
	install model.InstallID
	key     ed25519.PrivateKey // nil unless the store holds it and may write
	shard   log.Shard
	tip     log.Mark
	audited log.Mark // how far a check has verified the shard from its start
	cursor  cursor
	list    *listing
	seals   map[int]verdict

	// safe is how far the local shard is known to be the team's.
	safe log.Mark
	// stranded says that what follows safe will never reach the bucket under this install.
	stranded  bool
	recovered bool
	pushed    int
	arrival   Arrival
	receipts  []receipt
	notes     []string
	problems  []Problem
	// failure is why the job could not finish.
	failure error
}

// errAgain means that the job changed the bucket or the shard in a way that calls for a fresh look.
var errAgain = errors.New("the remote keeps changing")

func (j *job) signed() bool { return log.Signed(j.install) }
func (j *job) own() bool    { return j.install == j.id.Install }
func (j *job) orphan() bool { return j.orphans[j.install] && !j.own() }

// pushes holds for the store's install, and for one that it left without being asked to.
func (j *job) pushes() bool { return j.key != nil && (j.own() || j.orphan() && j.install != j.leaving) }

func (j *job) flaw(key string, cause error) {
	j.problems = append(j.problems, flaw(j.install, key, cause))
}

func (j *job) note(format string, args ...any) {
	j.notes = append(j.notes, fmt.Sprintf(format, args...))
}

// watched is the first position that each sync looks at again, given the last that agreed. A key's
// holder looks further back, since on some servers a slow copy of its store can overwrite those.
func (j *job) watched(seq int) int {
	if j.id.Owns(j.install) {
		return max(1, seq-63)
	}
	return max(1, seq)
}

// advance records that the shard and the bucket agree up to a position.
func (j *job) advance(seq int, end log.Mark, r receipt) {
	before := j.cursor
	j.cursor.Seq, j.cursor.Mark, j.cursor.Stamp = seq, end, j.list.stamp(j.watched(seq), seq)
	if len(r.Counts) > 0 && j.cursor != before {
		r.Install, r.Seq, r.Total, r.Last = j.install, seq, end.Events, end.Hash
		j.receipts = append(j.receipts, r)
	}
}

// reconcile brings the shard and the bucket together, looking again when it loses a race.
func (j *job) reconcile() error {
	const tries = 6
	for try := 1; ; try++ {
		j.problems, j.seals, j.stranded = nil, map[int]verdict{}, false
		err := j.attempt()
		if raced := errors.Is(err, errAgain) || errors.Is(err, ErrExists) || errors.Is(err, log.ErrMoved); !raced || try == tries {
			return err
		}
		j.list = nil
		if err := j.refresh(); err != nil {
			return err
		}
	}
}

// refresh reads how far the local shard goes now.
func (j *job) refresh() error {
	unlock, err := j.Store.RLock()
	if err != nil {
		return err
	}
	j.shard, err = j.Store.Shard(j.install)
	unlock()
	if err == nil {
		j.shard, j.tip, err = j.Store.Tip(j.shard, j.cursor.Mark)
	}
	return err
}

// start lists the shard, and returns the cursor's position if all is as it was there, or else the shard's start.
func (j *job) start() (base step, err error) {
	c := j.cursor
	if j.list == nil {
		if err = j.relist(j.watched(c.Seq) - 1); err != nil {
			return step{}, err
		}
	}
	if c.Seq > 0 && j.list.whole(c.Seq) && j.list.stamp(j.watched(c.Seq), c.Seq) == c.Stamp && j.shard.Holds(c.Mark) {
		return step{entry{seq: c.Seq}, c.Mark}, nil
	}
	return step{}, j.listWhole()
}

func (j *job) listWhole() error {
	if j.list == nil || j.list.skipped > 0 {
		return j.relist(0)
	}
	return nil
}

// relist keeps the listing that it has if it cannot get another.
func (j *job) relist(skip int) error {
	list, err := listShard(j.ctx, j.Bucket, j.install, skip)
	if err == nil {
		j.list = list
	}
	return err
}

func (j *job) attempt() error {
	base, err := j.start()
	if err != nil {
		return err
	}
	p := &pull{job: j, intake: j.Store.NewIntake(j.shard, base.end, j.clock), steps: []step{base}, vouched: base}
	defer p.intake.Close()
	defer p.count()
	readErr := p.read()
	if j.signed() {
		return p.settleSigned(readErr)
	}
	// With no seal to say who is right, the local copy gives way only when asked to, and to a whole shard.
	giveWay := readErr == nil && p.last().seq == j.list.segments.lastSeq() && (j.mode == repairing || j.orphan())
	if err := cmp.Or(readErr, p.land(giveWay)); err != nil {
		return err
	}
	if p.holdsOther() {
		p.reportDivergence()
	} else if len(j.problems) == 0 {
		if j.stranded = j.orphan(); !j.stranded {
			p.reportLacking()
		}
	}
	return nil
}

// count notes how many events the bucket's keys add up to.
func (p *pull) count() {
	there, seq := p.base().end.Events, 0
	for _, e := range p.list.segments.after(p.base().seq) {
		if e.seq != seq {
			there, seq = there+e.count, e.seq
		}
	}
	p.cursor.There, p.cursor.Met = there, p.cursor.Met || there > 0
}

// holdsOther reports whether the local shard has other events than those that are vouched for.
func (p *pull) holdsOther() bool { return p.safe != p.vouched.end }

// land adds the vouched events to the local shard. Where that has others in their place, they
// are set aside if giveWay, and otherwise nothing lands.
func (p *pull) land(giveWay bool) error {
	shared, end := p.intake.Shared(), p.vouched.end
	if end.Events > shared.Events {
		if p.safe = shared; p.intake.Diverged() && !giveWay {
			return nil
		}
		if p.mode != checking {
			if err := p.intake.Land(end); err != nil {
				return err
			}
		}
		if lost := p.tip.Events - shared.Events; lost > 0 && p.mode != checking {
			p.noteSetAside(lost)
		}
		p.shard.Size, p.tip = end.Offset, end
		p.arrival = Arrival{p.install, p.shard.Actor(end), p.arrival.Events + end.Events - shared.Events}
	}
	p.safe = end
	p.record()
	return nil
}

func (p *pull) reportDivergence() {
	for _, s := range p.steps {
		if s.end.Events > p.intake.Shared().Events {
			p.flaw(s.Key, errDiffers)
			return
		}
	}
}

// reportLacking tells of another writer's events that are here and not in the bucket.
func (p *pull) reportLacking() {
	lacking := p.tip.Events - p.safe.Events
	if lacking == 0 {
		return
	}
	if !p.cursor.Met && p.vouched.seq == 0 && p.mode == syncing {
		p.note("the remote has none of the %d events of %s yet; `precedent doctor --repair` uploads them", lacking, p.install)
		return
	}
	key := segmentPattern(p.install, p.vouched.seq+1)
	if p.pending() {
		key = segmentKey(p.install, p.top.Seq, p.top.Count)
	}
	p.flaw(key, fmt.Errorf("%w: this store has %d events of that writer which the remote lacks", errMissing, lacking))
}
