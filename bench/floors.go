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

// floors times the work that a sync, a rebuild or doctor must do before it has built or compared anything.
// Each piece runs alone, in this process, on all cores, and as often as an operation does.
func (b *bench) floors(ctx context.Context, scratch string) error {
	store, err := log.Open(b.store)
	if err != nil {
		return err
	}
	listed, err := store.Shards()
	if err != nil {
		return err
	}
	var shards []string
	for _, shard := range listed {
		shards = append(shards, shard.Path)
	}
	tables, err := filepath.Glob(filepath.Join(b.store, "graph", "*", "*.sst"))
	if err != nil || len(tables) == 0 {
		return errors.Join(err, errors.New("found no projection in "+b.store))
	}
	copyAnd := func(finish func(*os.File) error) func(*os.File) error {
		return func(from *os.File) error { return copyFile(from, scratch, finish) }
	}
	const appended = "benchmark-appends"
	defer func() { _ = store.Remove(appended) }()
	fmt.Println("\n| Work that cannot be left out | Time |\n|---|---|")
	for _, floor := range []struct {
		name string
		work func() error
	}{
		{"List the segments and the seals", func() error {
			return errors.Join(b.server.list(ctx, listing.SegmentsDir), b.server.list(ctx, listing.SealsDir))
		}},
		{"Append a line to a file, with fsyncs", func() error { return store.AppendFile(appended, make([]byte, 1<<10)) }},
		{"Download and unpack the packs", func() error { return b.server.download(ctx, pack.Dir, unpack) }},
		{"Download the segments", func() error {
			return b.server.download(ctx, listing.SegmentsDir, func(content io.Reader, _ int64) error { return drain(content) })
		}},
		{"Hash and decode every line, and check its id", func() error { return forEachFile(shards, verifyLines) }},
		{"Copy the log, with an fsync", func() error { return forEachFile(shards, copyAnd((*os.File).Sync)) }},
		{"Read the projection's files", func() error { return forEachFile(tables, func(table *os.File) error { return drain(table) }) }},
		{"Copy the projection's files", func() error { return forEachFile(tables, copyAnd(func(*os.File) error { return nil })) }},
	} {
		var done runs
		for !done.areEnough() {
			flushDisks()
			started := time.Now()
			if err := floor.work(); err != nil {
				return fmt.Errorf("%s: %w", floor.name, err)
			}
			done = append(done, timing{Took: time.Since(started)})
		}
		fmt.Printf("| %s | %s |\n", floor.name, done.median())
	}
	return nil
}

func (s *server) list(ctx context.Context, dir string) error {
	for _, err := range s.bucket.List(ctx, dir, "") {
		if err != nil {
			return err
		}
	}
	return nil
}

// download gives each object below dir to read.
func (s *server) download(ctx context.Context, dir string, read func(content io.Reader, size int64) error) error {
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
			return errors.Join(read(content, object.Size), content.Close())
		})
	}
	return downloads.Wait()
}

func unpack(content io.Reader, size int64) error {
	lines, err := pack.Open(content, size)
	if err != nil {
		return err
	}
	defer lines.Close()
	return drain(lines)
}

// drain reads to the end and keeps nothing. io.Discard would read in small pieces, which is slower.
func drain(content io.Reader) (err error) {
	for buffer := make([]byte, 256<<10); err == nil; {
		_, err = content.Read(buffer)
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func forEachFile(paths []string, work func(*os.File) error) error {
	var all errgroup.Group
	all.SetLimit(2 * runtime.GOMAXPROCS(0)) // some wait for the disk
	for _, path := range paths {
		all.Go(func() error {
			file, err := os.Open(path)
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

func copyFile(from *os.File, dir string, finish func(*os.File) error) error {
	to, err := os.Create(filepath.Join(dir, filepath.Base(from.Name())))
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, finish(to), to.Close())
}
