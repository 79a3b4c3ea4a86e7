package remote

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"precedent/log"
	"precedent/model"
)

// entries are sorted by position, then by key.
type entries []entry

func (e entries) sorted() entries {
	slices.SortFunc(e, func(a, b entry) int { return cmp.Or(cmp.Compare(a.seq, b.seq), strings.Compare(a.Key, b.Key)) })
	return slices.CompactFunc(e, func(a, b entry) bool { return a.Key == b.Key })
}

func (e entries) index(seq int) int {
	i, _ := slices.BinarySearchFunc(e, seq, func(a entry, seq int) int { return cmp.Compare(a.seq, seq) })
	return i
}

func (e entries) between(first, last int) entries {
	return e[e.index(first):e.index(max(first, last+1))]
}
func (e entries) at(seq int) entries    { return e.between(seq, seq) }
func (e entries) after(seq int) entries { return e[e.index(seq+1):] }

func (e entries) lastSeq() int {
	if len(e) == 0 {
		return 0
	}
	return e[len(e)-1].seq
}

// listing is what the bucket holds of one shard, after the first `skipped` positions.
type listing struct {
	segments, seals entries
	skipped         int
}

func (l *listing) add(object Object, seq, count int) {
	if count > 0 {
		l.segments = append(l.segments, entry{object, seq, count})
	} else {
		l.seals = append(l.seals, entry{object, seq, 0})
	}
}

func (l *listing) sort() { l.segments, l.seals = l.segments.sorted(), l.seals.sorted() }

// stamp changes whenever an object at one of these positions does.
func (l *listing) stamp(first, last int) string {
	sum := sha256.New()
	for _, e := range slices.Concat(l.segments.between(first, last), l.seals.between(first, last)) {
		fmt.Fprintln(sum, e.Key, e.Tag)
	}
	return hex.EncodeToString(sum.Sum(nil)[:12])
}

// whole reports whether each listed position up to last has exactly one segment.
func (l *listing) whole(last int) bool {
	segments := l.segments.between(l.skipped+1, last)
	for i, e := range segments {
		if e.seq != l.skipped+1+i {
			return false
		}
	}
	return len(segments) == last-l.skipped
}

// listShard lists one shard after its first `skip` positions. Segments are listed before seals, the
// reverse of the order of writing, so that no segment is ever seen without its seal.
func listShard(ctx context.Context, bucket Bucket, install model.InstallID, skip int) (*listing, error) {
	if skip > 900_000 {
		skip = 0 // keys with a seventh digit sort before these
	}
	l, after := &listing{skipped: skip}, ""
	if skip > 0 {
		after = fmt.Sprintf("%06d", skip+1)
	}
	for _, dir := range dirsOf(install) {
		for object, err := range bucket.List(ctx, dir+string(install)+"/", after) {
			if err != nil {
				return nil, err
			}
			if owner, seq, count, ok := parseKey(object.Key); ok && owner == install && seq > skip {
				l.add(object, seq, count)
			}
		}
	}
	l.sort()
	return l, nil
}

func dirsOf(install model.InstallID) []string {
	if log.Signed(install) {
		return []string{segmentsDir, sealsDir}
	}
	return []string{segmentsDir}
}

// A page of a listing takes about as long as this many small requests.
const (
	pageSize = 1000
	pageCost = 40
)

// worthListing reports whether one listing of so many objects is quicker than one for each writer.
func worthListing(objects, writers int) bool { return objects < pageSize*(1+writers/pageCost) }

// survey finds the writers in the bucket. While that is cheap it lists everything in one go; otherwise
// it leaves each listing nil, for the shard to ask for only what is new. known is what the last survey found.
func survey(ctx context.Context, bucket Bucket, known cursors) (map[model.InstallID]*listing, error) {
	segments := 0
	for _, c := range known {
		segments += c.Seq
	}
	if worthListing(segments, len(known)) {
		if found, err := listAll(ctx, bucket); found != nil || err != nil {
			return found, err
		}
	}
	found := map[model.InstallID]*listing{}
	for _, dir := range []string{segmentsDir, sealsDir} {
		names, err := bucket.Folders(ctx, dir)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if strings.Trim(name, ".") != "" { // servers refuse to list such paths
				found[model.InstallID(name)] = nil
			}
		}
	}
	return found, nil
}

// listAll returns nil as soon as the bucket turns out to be too large.
func listAll(ctx context.Context, bucket Bucket) (map[model.InstallID]*listing, error) {
	found := map[model.InstallID]*listing{}
	for _, dir := range []string{segmentsDir, sealsDir} {
		objects := 0
		for object, err := range bucket.List(ctx, dir, "") {
			if err != nil {
				return nil, err
			}
			if install, seq, count, ok := parseKey(object.Key); ok && (count > 0 || log.Signed(install)) {
				if found[install] == nil {
					found[install] = &listing{}
				}
				found[install].add(object, seq, count)
			}
			if objects++; !worthListing(objects, len(found)) {
				return nil, nil
			}
		}
	}
	for _, l := range found {
		l.sort()
	}
	return found, nil
}

// SharesWriter reports whether the bucket holds a shard that the store has too.
func (r Replica) SharesWriter(ctx context.Context) (bool, error) {
	names, err := r.Bucket.Folders(ctx, segmentsDir)
	if err != nil {
		return false, err
	}
	shards, err := r.Store.Shards()
	return slices.ContainsFunc(shards, func(s log.Shard) bool { return slices.Contains(names, string(s.Install)) }), err
}

// Reach fails if the bucket cannot be listed.
func Reach(ctx context.Context, bucket Bucket) error {
	_, err := bucket.Folders(ctx, segmentsDir)
	return err
}
