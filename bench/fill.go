package main

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"precedent/log"
	"precedent/remote"
	"precedent/remote/pack"
)

// fill uploads the history, and returns its size in bytes. A member packs the bucket twice shortly before the
// end. That leaves it as on an average day, with a half-grown newer pack and a few segments after it.
func (b *bench) fill(ctx context.Context, scratch string) (size int, err error) {
	member := filepath.Join(scratch, "packer")
	defer func() { _ = os.RemoveAll(member) }()
	writers := len(b.installs)
	var packAtLeft []int
	if b.packs {
		packAtLeft = []int{writers * pack.Default.Newer.Segments / 2, writers * (pack.Default.Own - 1) / 2}
	}
	var uploads errgroup.Group
	uploads.SetLimit(8)
	left := b.decisions
	for object := range b.segments {
		uploads.Go(func() error { return b.server.put(ctx, object) })
		size, left = size+len(object.lines), left-bytes.Count(object.lines, []byte{'\n'})
		for len(packAtLeft) > 0 && left <= packAtLeft[0] && err == nil {
			if packAtLeft, err = packAtLeft[1:], uploads.Wait(); err == nil {
				err = b.server.pack(ctx, member)
			}
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			break
		}
	}
	return size, cmp.Or(err, uploads.Wait())
}

// pack has the member whose store is in dir sync and pack.
func (s *server) pack(ctx context.Context, dir string) error {
	store, err := log.Create(dir)
	if err != nil {
		return err
	}
	member := remote.Replica{Store: store, Bucket: s.bucket}
	if problems := member.Sync(ctx).Problems; len(problems) > 0 {
		return problems[0].Err
	}
	return member.Pack(ctx, math.MaxInt)
}
