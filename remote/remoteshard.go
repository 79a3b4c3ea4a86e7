package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"precedent/model"
	"precedent/remote/listing"
	"precedent/remote/seal"
)

// remoteShard is the bucket's copy of one shard: its listing, and the seals that were read so far.
type remoteShard struct {
	client  *client
	install model.InstallID
	kind    shardKind
	// listing is nil until the shard has been listed.
	listing *listing.Shard
	seals   map[int]checkedSeal
}

// checkedSeal is the result of downloading a seal: a valid seal, or else what is wrong with it.
type checkedSeal struct {
	seal.Seal
	fault error
}

// list lists the shard after its first `skip` positions. If that fails, the old listing stays.
// A writer writes the seal first, so listing the segments first never shows a segment without its seal.
func (r *remoteShard) list(ctx context.Context, skip int) error {
	if skip > 900_000 {
		skip = 0 // keys with a seventh digit sort before these, and would be skipped too
	}
	after := ""
	if skip > 0 {
		after = fmt.Sprintf("%06d", skip+1)
	}
	var entries []listing.Entry
	for _, dir := range r.kind.folders() {
		for object, err := range r.client.list(ctx, dir+string(r.install)+"/", after) {
			if err != nil {
				return err
			}
			if install, entry, ok := entryOf(object); ok && install == r.install && entry.Seq > skip {
				entries = append(entries, entry)
			}
		}
	}
	r.listing = listing.New(entries, skip)
	return nil
}

// listFromStart lists the whole shard, unless the present listing already covers it.
func (r *remoteShard) listFromStart(ctx context.Context) error {
	if r.listing == nil || r.listing.Skipped > 0 {
		return r.list(ctx, 0)
	}
	return nil
}

// readSeals downloads and verifies those of the listed seals that are not yet in r.seals.
func (r *remoteShard) readSeals(ctx context.Context, listed listing.Entries) error {
	var wanted listing.Entries
	for _, e := range listed {
		if _, ok := r.seals[e.Seq]; !ok {
			wanted = append(wanted, e)
		}
	}
	for d := range r.client.downloads(ctx, wanted) {
		if errors.Is(d.err, ErrNotFound) {
			r.keepSeal(d.Seq, checkedSeal{fault: errSealMissing})
			continue
		} else if d.err != nil {
			return d.err
		}
		content, err := io.ReadAll(io.LimitReader(d.content, seal.MaxSize))
		if err != nil {
			return err
		}
		s, fault := seal.Parse(content, r.install, d.Seq)
		r.keepSeal(d.Seq, checkedSeal{s, fault})
	}
	return nil
}

func (r *remoteShard) keepSeal(seq int, s checkedSeal) {
	if r.seals == nil {
		r.seals = map[int]checkedSeal{}
	}
	r.seals[seq] = s
}

// sealAt returns the valid seal of a position, or the zero Seal if there is none.
func (r *remoteShard) sealAt(ctx context.Context, seq int) (seal.Seal, error) {
	err := r.readSeals(ctx, r.listing.Seals.At(seq))
	return r.seals[seq].Seal, err
}

// newestSeal returns the last valid seal after position seq, or the zero Seal if there is none. It reads
// 16 seals at a time though one would often do, so that the store has them for a later repair.
func (r *remoteShard) newestSeal(ctx context.Context, seq int) (seal.Seal, error) {
	const batchSize = 16
	for listed := r.listing.Seals.After(seq); len(listed) > 0; {
		batch := listed[max(0, len(listed)-batchSize):]
		if err := r.readSeals(ctx, batch); err != nil {
			return seal.Seal{}, err
		}
		for _, e := range slices.Backward(batch) {
			if s := r.seals[e.Seq]; s.fault == nil {
				return s.Seal, nil
			}
		}
		listed = listed[:len(listed)-len(batch)]
	}
	return seal.Seal{}, nil
}

// inspect downloads segments and verifies each on its own. It fails only if it cannot read one.
func (r *remoteShard) inspect(ctx context.Context, segments listing.Entries, local *lineMatcher) ([]inspectedSegment, error) {
	inspected := make([]inspectedSegment, 0, len(segments))
	for d := range r.client.downloads(ctx, segments) {
		segment, err := d.inspect(r.install, local)
		if err != nil {
			return nil, err
		}
		inspected = append(inspected, segment)
	}
	return inspected, nil
}
