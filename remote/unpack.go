package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"

	"precedent/log"
	"precedent/remote/listing"
	"precedent/remote/pack"
)

// This file reads packs, in a look and in an audit. packing.go writes them.

// listPacks lists the packs below dir, which is pack.Dir or one shard's folder in it.
func (c *client) listPacks(ctx context.Context, dir string) (pack.Set, error) {
	packs := pack.Set{}
	for object, err := range c.list(ctx, dir, "") {
		if err != nil {
			return nil, err
		}
		packs.Add(object.Key, object.Size)
	}
	return packs, nil
}

// withPack opens a downloaded pack. use gets its header, and its lines as if they were one segment.
func (d download) withPack(use func(pack.Header, download) error) error {
	if d.err != nil {
		return d.err
	}
	reader, err := pack.Open(d.content, d.Size)
	if err != nil {
		return err
	}
	defer reader.Close()
	d.content, d.Count = reader, reader.Events()
	return use(reader.Header, d)
}

// packsToRead returns the packs with which a look starts. Packs only ever fill an empty copy of a teammate's
// shard. So no pack can make a store set events aside, or change the bucket.
func (s *shardSync) packsToRead() listing.Entries {
	fewSegments := s.remote.listing != nil && len(s.remote.listing.Segments) <= s.limits.Own
	if s.allPacks == nil || s.mode != syncing || s.tip.Events > 0 || s.role.owned || s.role.orphan || s.cursor.BadPacks || fewSegments {
		return nil
	}
	packs, _ := s.allPacks() // if they cannot be listed, the segments will do
	return packs.InOrder(s.install)
}

// readPacks feeds the packs' events to intake, and adds their positions to c.read. If one fails for any
// reason it sets c.packFailed. It then lists the rest of the shard, if that has not been done.
func (s *shardSync) readPacks(ctx context.Context, c *comparison, packs listing.Entries, intake *log.Intake) error {
	for d := range s.remote.client.downloads(ctx, packs) {
		err := d.withPack(func(h pack.Header, lines download) error { return s.readPack(c, h, lines, intake) })
		if err != nil {
			slog.Debug("pack not used", "key", d.Key, "invalid", objectFault(err) != nil)
			c.packFailed = true
			return ctx.Err()
		}
	}
	if c.packed = c.lastRead().seq; s.remote.listing == nil {
		return s.remote.list(ctx, c.packed)
	}
	return nil
}

// readPack skips a pack that does not start at the next position.
func (s *shardSync) readPack(c *comparison, h pack.Header, lines download, intake *log.Intake) error {
	if h.First != c.lastRead().seq+1 {
		return nil
	}
	s.progress.expected.Add(int64(lines.Count))
	counts := h.Counts
	err := lines.eachEvent(func(line []byte) error {
		err := intake.Add(line)
		if last := c.lastRead(); err == nil && intake.At().Events == last.end.Events+counts[0] {
			c.read, counts = append(c.read, position{last.seq + 1, lines.Key, counts[0], intake.At()}), counts[1:]
		}
		return err
	})
	s.progress.show("pulling", s.progress.pulled.Add(int64(lines.Count)), s.progress.expected.Load())
	return err
}

// inspectedPack is the result of verifying a pack on its own. Its Seq is the position of its last segment.
type inspectedPack struct {
	inspectedSegment
	total int
}

// inspectPacks downloads and verifies the shard's packs. It fails only if it cannot read one.
func (a *audit) inspectPacks(ctx context.Context, packs listing.Entries) (inspected []inspectedPack, err error) {
	err = a.local.withMatcher(func(matcher *lineMatcher) error {
		for d := range a.remote.client.downloads(ctx, packs) {
			p := inspectedPack{inspectedSegment: inspectedSegment{Entry: d.Entry}}
			err := d.withPack(func(h pack.Header, lines download) (err error) {
				p.inspectedSegment, err = lines.inspect(a.remote.install, matcher)
				p.Seq, p.total = h.LastSeq(), h.Total
				return err
			})
			if objectFault(err) != nil {
				p.fault = err
			} else if err != nil {
				return err
			}
			if !errors.Is(err, ErrNotFound) {
				inspected = append(inspected, p)
			}
		}
		return nil
	})
	return inspected, err
}

// checkPack makes a finding of a pack that is invalid, or that does not end as the segment at its last
// position does. The repair empties the pack, which needs no right to delete, and a later packing fills it.
func (a *audit) checkPack(p inspectedPack) {
	valid := slices.DeleteFunc(slices.Clone(a.segments[p.Seq]), func(s inspectedSegment) bool { return s.fault != nil })
	differs := len(valid) > 0 && !slices.ContainsFunc(valid, func(s inspectedSegment) bool { return s.last == p.last })
	goesBeyond := p.Seq > a.remote.listing.Segments.LastSeq() && !a.local.holds(p.total, p.last)
	fault := p.fault
	if fault == nil && (differs || goesBeyond) {
		fault = errors.New("the pack holds other events than the segments")
	}
	if fault != nil {
		a.addRestorable(0, p.Key, fmt.Errorf("%w; new members read the segments instead, which is slower", fault), true,
			func(io.ReaderAt) Upload { return Upload{p.Key, contentOf(nil)} })
	}
}
