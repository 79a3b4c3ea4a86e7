package remote

import (
	"fmt"
	"io"
	"os"

	"precedent/log"
)

// segmentSize is the size at which a push starts a further segment.
const segmentSize = 4 << 20

// push sends the events after the newest seal, which ends at from.
func (p *pull) push(from log.Mark) error {
	if from.Events == p.tip.Events {
		return nil
	}
	if err := p.Store.Flush(p.shard); err != nil {
		return err
	}
	for end, err := range p.shard.Marks(from) {
		if err != nil {
			return err
		}
		if end.Offset-from.Offset < segmentSize && end.Events < p.tip.Events {
			continue
		}
		if err := p.claim(p.top.Seq+1, from, end); err != nil {
			return err
		}
		if err := p.sendSegment(from, end); err != nil {
			return err
		}
		p.Progress("pushing", end.Offset, p.tip.Offset)
		from = end
	}
	return nil
}

// claim writes the seal of a position, which becomes the newest.
func (p *pull) claim(seq int, from, end log.Mark) error {
	s, key := newSeal(p.key, seq, end.Events-from.Events, end), sealKey(p.install, seq)
	tag, err := p.Bucket.Create(p.ctx, key, s.content())
	if err != nil {
		return fmt.Errorf("cannot push %s: %w", key, err)
	}
	p.list.add(Object{Key: key, Tag: tag}, seq, 0)
	p.top, p.seals[seq] = s, verdict{seal: s}
	return nil
}

// sendSegment writes the segment of the newest seal.
func (p *pull) sendSegment(from, end log.Mark) error {
	key := segmentKey(p.install, p.top.Seq, p.top.Count)
	var tag string
	err := withSection(p.shard.Path, from.Offset, end.Offset, func(content *io.SectionReader) (err error) {
		tag, err = p.Bucket.Create(p.ctx, key, content)
		return err
	})
	if err != nil {
		return fmt.Errorf("cannot push %s: %w", key, err)
	}
	p.list.add(Object{Key: key, Tag: tag}, p.top.Seq, p.top.Count)
	p.pushed, p.safe = p.pushed+p.top.Count, end
	if p.cursor.Seq == p.top.Seq-1 && p.cursor.Mark == from {
		p.advance(p.top.Seq, end, receipt{Counts: []int{p.top.Count}, Seals: []seal{p.top}})
	}
	return nil
}

func withSection(path string, from, end int64, use func(*io.SectionReader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return use(io.NewSectionReader(file, from, end-from))
}

// finishPending pushes exactly the events that the newest seal, which ends at end, has claimed.
func (p *pull) finishPending(end log.Mark) error {
	from, err := p.shard.Seek(p.vouched.end, p.top.Total-p.top.Count)
	if err != nil {
		return err
	}
	return p.sendSegment(from, end)
}

// reseal writes the seals that the bucket has lost of segments that hold this store's own events.
func (p *pull) reseal() (bool, error) {
	before, ok := p.step(p.top.Seq)
	next, more := p.step(p.top.Seq + 1)
	if !ok || !more || next.end.Events > p.intake.Shared().Events || len(p.list.seals.after(p.top.Seq)) > 0 {
		return false, nil
	}
	for more && next.end.Events <= p.intake.Shared().Events {
		if err := p.claim(next.seq, before.end, next.end); err != nil {
			return false, err
		}
		p.note("%s had lost its seal, which was written again", next.Key)
		before = next
		next, more = p.step(next.seq + 1)
	}
	return true, nil
}
