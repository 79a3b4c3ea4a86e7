package purge

import (
	"bufio"
	"cmp"
	"context"
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"precedent/log"
	"precedent/model"
	"precedent/remote/notice"
)

// outbox holds rewritten shards until they are in the new remote. It is saved before any of them is
// sent, so a later run sends the same bytes, under the same keys.
type outbox struct {
	dir string
	// Purge, Request and Preview are set only in the store that purges.
	Purge   *notice.Purge `json:"purge"`
	Request Request       `json:"request"`
	Preview Result        `json:"preview"`
	Shards  []*outShard   `json:"shards"`
}

// outShard is a new shard, with the events of one old install.
type outShard struct {
	Install model.InstallID `json:"install_id"`
	From    model.InstallID `json:"from"`
	// Key signs the shard, and is deleted with the outbox. So nobody can add to the shard later.
	Key    ed25519.PrivateKey `json:"key"`
	Events int                `json:"events"`
	Sent   bool               `json:"sent"`

	actor string
}

const outboxFile = "outbox.json"

func (o *outbox) path(install model.InstallID) string {
	return filepath.Join(o.dir, string(install)+".ndjson")
}

// loadOutbox returns what an earlier run left in a folder, or an empty outbox. saved says which.
func loadOutbox(dir string) (o *outbox, saved bool, err error) {
	o = &outbox{dir: dir}
	content, err := os.ReadFile(filepath.Join(dir, outboxFile))
	if errors.Is(err, fs.ErrNotExist) {
		return o, false, nil
	} else if err != nil {
		return nil, false, err
	}
	return o, true, json.Unmarshal(content, o)
}

func (o *outbox) save() error {
	file, err := log.NewTemp(disk, o.dir, 0o600)
	if err != nil {
		return err
	}
	defer file.Discard()
	if err := json.NewEncoder(file).Encode(o); err != nil {
		return err
	}
	return file.Commit(filepath.Join(o.dir, outboxFile))
}

// describe lists the shards in the notice of the purge. earlier is the purge that wrote the old log, or nil.
func (o *outbox) describe(earlier *notice.Purge) {
	if earlier != nil {
		o.Purge.Replaced = slices.Clone(earlier.Replaced)
		o.Purge.Earlier = append(slices.Clone(earlier.Earlier), earlier.ID)
	}
	for _, s := range o.Shards {
		o.Purge.Shards = append(o.Purge.Shards, notice.Shard{Install: s.Install, Events: s.Events, From: append([]model.InstallID{s.From}, earlier.From(s.From)...)})
		o.Purge.Replaced = append(o.Purge.Replaced, s.From)
	}
	slices.Sort(o.Purge.Replaced)
	o.Purge.Replaced = slices.Compact(o.Purge.Replaced)
}

// filler adds shards to an outbox. It implements redact.Output.
type filler struct {
	ctx    context.Context
	outbox *outbox
	// keepUnsigned keeps the ids of unsigned installs. Another client that still has such a shard
	// then finds its events in the new remote, and does not push them again.
	keepUnsigned bool
	byOld, byNew map[model.InstallID]*openShard
	progress     func()
}

type openShard struct {
	*outShard
	file   *log.Temp
	buffer *bufio.Writer
}

func (f *filler) ShardFor(old model.InstallID) (model.InstallID, error) {
	if s := f.byOld[old]; s != nil {
		return s.Install, nil
	}
	s := &openShard{outShard: &outShard{Install: old, From: old}}
	if log.Signed(old) || !f.keepUnsigned {
		public, private, err := ed25519.GenerateKey(nil)
		if err != nil {
			return "", err
		}
		s.Install, s.Key = log.InstallOf(public), private
	}
	var err error
	if s.file, err = log.NewTemp(disk, f.outbox.dir, 0o666); err != nil {
		return "", err
	}
	s.buffer = bufio.NewWriterSize(s.file, 64<<10)
	f.byOld[old], f.byNew[s.Install], f.outbox.Shards = s, s, append(f.outbox.Shards, s.outShard)
	return s.Install, nil
}

func (f *filler) Append(install model.InstallID, actor string, line []byte) error {
	s := f.byNew[install]
	s.Events, s.actor = s.Events+1, actor
	f.progress()
	_, _ = s.buffer.Write(line) // a bufio.Writer keeps its error for the next call
	return cmp.Or(s.buffer.WriteByte('\n'), f.ctx.Err())
}

// finish gives the files their names, unless there has been a failure, which it returns.
func (f *filler) finish(failure error) error {
	for install, s := range f.byNew {
		if failure == nil {
			failure = s.buffer.Flush()
		}
		if failure == nil {
			failure = s.file.Commit(f.outbox.path(install))
		}
		s.file.Discard()
	}
	return failure
}
