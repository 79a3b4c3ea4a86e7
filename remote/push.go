package remote

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"precedent/log"
	"precedent/remote/listing"
	"precedent/remote/seal"
)

// SegmentSize is the size at which a push starts a further segment.
const SegmentSize = 4 << 20

// pushNew pushes the local events that follow a position, as segments of about SegmentSize.
func (s *shardSync) pushNew(ctx context.Context, after position) error {
	seq, from := after.seq, after.end
	if from.Events == s.tip.Events {
		return nil
	}
	if err := s.store.Flush(s.local); err != nil {
		return err
	}
	for end, err := range s.local.Marks(from) {
		if err != nil {
			return err
		}
		if end.Offset-from.Offset < SegmentSize && end.Events < s.tip.Events {
			continue
		}
		seq++
		sealed := seal.New(s.key, seq, end.Events-from.Events, end)
		if err := s.pushSegment(ctx, sealed, from, end, sealUpload(sealed)); err != nil {
			return err
		}
		s.progress.show("pushing", end.Offset, s.tip.Offset)
		from = end
	}
	return nil
}

// pushPending pushes the segment of a seal that is in the bucket already, with exactly that seal's events.
func (s *shardSync) pushPending(ctx context.Context, pending sealedSegment) error {
	from, err := s.local.Seek(s.cursor.Mark, pending.seal.Total-pending.seal.Count)
	if err != nil {
		return err
	}
	return s.pushSegment(ctx, pending.seal, from, pending.end)
}

// pushSegment uploads the local events between two marks as the segment of a seal. The objects in
// first, which are that seal or none, are written before it.
func (s *shardSync) pushSegment(ctx context.Context, sealed seal.Seal, from, end log.Mark, first ...Upload) error {
	err := withSection(s.local.Path, from.Offset, end.Offset, func(content *io.SectionReader) error {
		return s.create(ctx, append(first, Upload{listing.SegmentKey(s.install, sealed.Seq, sealed.Count), content})...)
	})
	if err != nil {
		s.unconfirmed = &sealedSegment{sealed, end}
		return err
	}
	s.result.pushed, s.result.shared, s.unconfirmed = s.result.pushed+sealed.Count, end, nil
	if s.cursor.Seq == sealed.Seq-1 && s.cursor.Mark == from {
		s.moveCursor(sealed.Seq, end, receipt{Counts: []int{sealed.Count}, Seals: []seal.Seal{sealed}})
	}
	return nil
}

// countUnconfirmed counts a segment as pushed if its upload seemed to fail, but the bucket now agrees with
// the local shard up to its end. That happens when the reply to the upload was lost.
func (s *shardSync) countUnconfirmed(agreed log.Mark) {
	if u := s.unconfirmed; u != nil && u.end.Events <= agreed.Events && s.local.Holds(u.end) {
		s.result.pushed, s.unconfirmed = s.result.pushed+u.seal.Count, nil
	}
}

// reseal writes a seal for each of these segments, which are this store's own and have lost theirs.
func (s *shardSync) reseal(ctx context.Context, segments []position) error {
	for _, segment := range segments {
		if err := s.create(ctx, sealUpload(seal.New(s.key, segment.seq, segment.count, segment.end))); err != nil {
			return err
		}
	}
	if len(segments) == 1 {
		s.result.note("%s had lost its seal, which was written again", segments[0].key)
	} else {
		s.result.note("%d segments of %s had lost their seals, which were written again", len(segments), s.install)
	}
	return nil
}

// create writes new objects of this shard in order, and adds those that it wrote to the listing.
func (s *shardSync) create(ctx context.Context, uploads ...Upload) error {
	tags, err := s.remote.client.create(ctx, uploads...)
	for i, tag := range tags {
		_, entry, _ := entryOf(Object{uploads[i].Key, uploads[i].Content.Size(), tag})
		s.remote.listing.Add(entry)
	}
	if err != nil {
		return fmt.Errorf("cannot push %s: %w", uploads[len(tags)].Key, err)
	}
	return nil
}

func sealUpload(s seal.Seal) Upload { return Upload{listing.SealKey(s.Install, s.Seq), s.Content()} }

// withSection calls use with the bytes of a file from one offset up to another. If there are none
// it does not open the file, since an empty shard may have no file.
func withSection(path string, from, end int64, use func(*io.SectionReader) error) error {
	if from == end {
		return use(io.NewSectionReader(strings.NewReader(""), 0, 0))
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return use(io.NewSectionReader(file, from, end-from))
}
