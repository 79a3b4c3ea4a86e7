// Package secrets looks for credentials in what a store already holds. It reads the files
// themselves and not the projection, so it also sees text that was retracted or amended.
package secrets

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"precedent/app"
	"precedent/app/drafts"
	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
)

// A Place is the part of a store that holds a credential.
type Place string

// The places. Only the log is shared with the team.
const (
	InLog    Place = "log"
	SetAside Place = "set_aside"
	InDraft  Place = "draft"
)

// A Find says where a credential is. It holds no part of the credential.
type Find struct {
	// Decision is empty for a draft, and for a line that is too damaged to name its decision.
	Decision model.DecisionID `json:"decision,omitempty"`
	Field    string           `json:"field"`
	Kind     string           `json:"kind"`
	Place    Place            `json:"place"`
	File     string           `json:"file"`
}

// Report is the result of a search.
type Report struct {
	// Events counts the lines of the shards and of the files set aside.
	Events int `json:"events"`
	// Drafts counts the files of drafts.
	Drafts int `json:"drafts"`
	// Finds are ordered by file, and then by their position in it.
	Finds []Find `json:"secrets"`
	// Unread lists the files that have a line too long to search.
	Unread []string `json:"unread,omitempty"`
}

// Refusal is nil only if everything was searched and nothing was found.
func (r Report) Refusal() error {
	switch {
	case len(r.Finds) > 0:
		return model.Refuse(codes.Secret, "the store holds what looks like a credential").
			Advise("replace each real credential with a new one, and revoke the old one; only a purge removes its text from the log")
	case len(r.Unread) > 0:
		return model.Refuse(codes.DamagedShard, "a line of %s was not searched: %w", r.Unread[0], log.ErrLongLine)
	}
	return nil
}

// Search looks through the store's shards, the files that were set aside and the drafts, on all cores.
// It changes nothing. It returns an error only if it could not look.
func Search(ctx context.Context, a *app.App) (Report, error) {
	files, err := eventFiles(a.Dir())
	if err != nil {
		return Report{}, err
	}
	s, err := searchEvents(ctx, files)
	if err != nil {
		return Report{}, err
	}
	err = s.readDrafts(drafts.Of(a))
	return s.report, err
}

// InShards looks through the shards of another store in the same way.
func InShards(ctx context.Context, shards []log.Shard) ([]Find, error) {
	var files []file
	for _, shard := range shards {
		files = append(files, file{InLog, shard.Path})
	}
	s, err := searchEvents(ctx, files)
	if err != nil {
		return nil, err
	}
	return s.report.Finds, nil
}

func searchEvents(ctx context.Context, files []file) (s *search, err error) {
	s = &search{report: Report{Finds: []Find{}}}
	s.workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, file := range files {
		if err = s.readEvents(ctx, file); err != nil {
			break
		}
	}
	if err := cmp.Or(err, s.workers.Wait()); err != nil {
		return nil, err
	}
	for _, b := range s.batches {
		s.report.Finds = append(s.report.Finds, b.finds...)
	}
	return s, nil
}

// A file is a file of the store that may hold credentials.
type file struct {
	place Place
	path  string
}

// eventFiles lists the shards and the files that were set aside.
func eventFiles(dir string) ([]file, error) {
	store, err := log.Open(dir)
	if err != nil {
		return nil, err
	}
	shards, shardsErr := store.Shards()
	stranded, strandedErr := store.Stranded()
	archived, archivedErr := store.Archived()
	var files []file
	for _, shard := range shards {
		files = append(files, file{InLog, shard.Path})
	}
	for _, aside := range slices.Concat(stranded, archived) {
		files = append(files, file{SetAside, aside.Path})
	}
	return files, errors.Join(shardsErr, strandedErr, archivedErr)
}

// A search reads the files on one goroutine, and hands their lines to workers in batches.
type search struct {
	report  Report
	workers errgroup.Group
	batches []*batch // in the order of their lines
}

// A batch holds what a worker found in some lines.
type batch struct{ finds []Find }

// batchSize is how many bytes of lines a worker takes at a time.
const batchSize = 256 << 10

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (s *search) readEvents(ctx context.Context, f file) error {
	content, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer content.Close()
	lines := buffers.Get().(*bytes.Buffer)
	for line, err := range log.Scan(model.DecodeText(content)) {
		if errors.Is(err, log.ErrLongLine) {
			s.report.Unread = slices.Compact(append(s.report.Unread, f.path))
			continue
		} else if err := cmp.Or(err, ctx.Err()); err != nil {
			return fmt.Errorf("cannot read %s: %w", f.path, err)
		}
		s.report.Events++
		lines.Write(line)
		lines.WriteByte('\n')
		if lines.Len() >= batchSize {
			s.startBatch(f, lines)
			lines = buffers.Get().(*bytes.Buffer)
		}
	}
	s.startBatch(f, lines)
	return nil
}

// startBatch hands the lines to a worker, and waits while all workers are busy.
func (s *search) startBatch(f file, lines *bytes.Buffer) {
	b := new(batch)
	s.batches = append(s.batches, b)
	s.workers.Go(func() error {
		var event model.Event
		for line := range bytes.Lines(lines.Bytes()) {
			b.finds = append(b.finds, f.findInLine(line[:len(line)-1], &event)...)
		}
		lines.Reset()
		buffers.Put(lines)
		return nil
	})
}

func (s *search) readDrafts(all drafts.Drafts) error {
	paths, err := all.Files()
	if err != nil {
		return err
	}
	for _, path := range paths {
		raw, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		content, err := io.ReadAll(model.DecodeText(bytes.NewReader(raw)))
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", path, err)
		}
		s.report.Drafts++
		s.report.Finds = append(s.report.Finds, file{InDraft, path}.findInDraft(content)...)
	}
	return nil
}
