package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"precedent/log"
	"precedent/model"
	"precedent/remote/listing"
	"precedent/remote/pack"
)

// floors times the work that a first sync, a rebuild or doctor must do before it has built or compared anything.
// Each piece runs alone, in this process, on all cores.
func (b *bench) floors(ctx context.Context, scratch string) error {
	store, err := log.Open(b.store)
	if err != nil {
		return err
	}
	shards, err := store.Shards()
	if err != nil {
		return err
	}
	fmt.Println("\n| Work that cannot be left out | Time |\n|---|---|")
	for _, floor := range []struct {
		name string
		work func() error
	}{
		{"Download the packs", func() error { return b.server.download(ctx, pack.Dir) }},
		{"Download the segments", func() error { return b.server.download(ctx, listing.SegmentsDir) }},
		{"Hash and decode every line, and check its id", func() error { return forEachShard(shards, verifyLines) }},
		{"Copy the log, with an fsync", func() error {
			return forEachShard(shards, func(from *os.File) error { return copyAndSync(from, scratch) })
		}},
	} {
		flushDisks()
		started := time.Now()
		if err := floor.work(); err != nil {
			return fmt.Errorf("%s: %w", floor.name, err)
		}
		fmt.Printf("| %s | %s |\n", floor.name, timing{Took: time.Since(started)})
	}
	return nil
}

// download reads the objects below dir, and keeps nothing.
func (s *server) download(ctx context.Context, dir string) error {
	var downloads errgroup.Group
	downloads.SetLimit(16)
	for object, err := range s.bucket.List(ctx, dir, "") {
		if err != nil {
			return errors.Join(err, downloads.Wait())
		}
		downloads.Go(func() error {
			content, err := s.bucket.Get(ctx, object.Key)
			if err != nil {
				return err
			}
			for buffer := make([]byte, 256<<10); err == nil; { // io.Discard would read in small pieces, which is slower
				_, err = content.Read(buffer)
			}
			if errors.Is(err, io.EOF) {
				err = nil
			}
			return errors.Join(err, content.Close())
		})
	}
	return downloads.Wait()
}

func forEachShard(shards []log.Shard, work func(*os.File) error) error {
	var all errgroup.Group
	all.SetLimit(2 * runtime.GOMAXPROCS(0)) // some wait for the disk
	for _, shard := range shards {
		all.Go(func() error {
			file, err := os.Open(shard.Path)
			if err != nil {
				return err
			}
			return errors.Join(work(file), file.Close())
		})
	}
	return all.Wait()
}

func verifyLines(shard *os.File) error {
	lines := bufio.NewScanner(shard)
	lines.Buffer(make([]byte, 256<<10), 64<<20)
	var event model.Event
	for lines.Scan() {
		if err := event.Decode(lines.Bytes()); err != nil {
			return err
		}
		if !event.Applies() {
			return fmt.Errorf("the event %s does not apply", event.Hash)
		}
	}
	return lines.Err()
}

func copyAndSync(from *os.File, dir string) error {
	to, err := os.Create(filepath.Join(dir, filepath.Base(from.Name())))
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Sync(), to.Close())
}
