// Package git is the remote that needs no bucket: it keeps segments and seals in a git repository, under
// one ref for each writer. A write is a commit on that ref, pushed only if the ref has not moved meanwhile.
// Two refs are never merged. docs/format.md describes the layout.
//
// All git objects pass through a bare repository of the store's own (cache.go), so the user's project is
// only read, for its git configuration. server.go has the commands that use the network.
package git

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"precedent/model"
	"precedent/remote"
)

// Patience is how long git may make no progress before it is stopped. It covers signing in, too.
const Patience = 30 * time.Second

// Options says where a Bucket works on this machine.
type Options struct {
	// Cache is a folder that the Bucket makes when it first needs it, and may delete at any time.
	// One Bucket at a time may use it. With none, only Refresh works.
	Cache string
	// Project is a folder of the repository whose git configuration applies. It may be in no repository.
	Project  string
	Patience time.Duration
}

// Bucket is the refs of one git repository. It implements remote.SnapshotBucket and remote.AtomicBucket.
type Bucket struct {
	mutex  sync.Mutex
	server server
	cache  cache
	// heads maps each writer to what its ref pointed at when the server was last asked. It is nil before that.
	heads map[model.InstallID]string
	// trees holds the objects of those refs. It is up to date while loaded is true.
	trees  map[model.InstallID]tree
	loaded bool
}

// Open prepares a Bucket, and runs nothing yet. Close it when done.
func Open(url string, o Options) (*Bucket, error) {
	address, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	if o.Cache != "" {
		if o.Cache, err = filepath.Abs(o.Cache); err != nil {
			return nil, err
		}
	}
	return &Bucket{
		server: server{address: address, project: o.Project, patience: cmp.Or(o.Patience, Patience)},
		cache:  cache{parent: o.Cache},
		trees:  map[model.InstallID]tree{},
	}, nil
}

// Close ends the git process that reads the cache, and compacts the cache if it has grown.
func (b *Bucket) Close() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.cache.close()
}

// Refresh implements remote.SnapshotBucket with one ls-remote. What has changed is fetched by the next read.
func (b *Bucket) Refresh(ctx context.Context) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.refresh(ctx)
}

func (b *Bucket) refresh(ctx context.Context) error {
	heads, objectFormat, err := b.server.listRefs(ctx)
	if err == nil {
		b.heads, b.loaded, b.cache.objectFormat = heads, false, objectFormat
	}
	return err
}

// DropCache implements remote.SnapshotBucket. The next read fetches everything again.
func (b *Bucket) DropCache() error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.dropCache()
}

func (b *Bucket) dropCache() error {
	clear(b.trees)
	b.loaded = false
	return b.cache.delete()
}

// withTrees runs work under the Bucket's lock, once b.trees is up to date. If the cache turns out to be
// damaged, it is deleted, and everything is fetched and tried once more.
func (b *Bucket) withTrees(ctx context.Context, work func() error) error {
	if b.cache.parent == "" {
		return errors.New("a git remote can be read only from a store")
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	try := func() error {
		if err := b.load(ctx); err != nil {
			return err
		}
		return work()
	}
	err := try()
	if !errors.As(err, new(cacheError)) || ctx.Err() != nil {
		return err
	}
	if err := b.dropCache(); err != nil {
		return err
	}
	return try()
}

// load brings b.trees up to date with b.heads. One fetch gets all the refs that the cache lacks.
func (b *Bucket) load(ctx context.Context) error {
	if b.heads == nil {
		if err := b.refresh(ctx); err != nil {
			return err
		}
	}
	if b.loaded {
		return ctx.Err()
	}
	maps.DeleteFunc(b.trees, func(writer model.InstallID, _ tree) bool { return b.heads[writer] == "" })
	var stale []model.InstallID
	for writer, head := range b.heads {
		if b.trees[writer].Head != head {
			if b.trees[writer] = b.cache.savedTree(writer); b.trees[writer].Head != head {
				stale = append(stale, writer)
			}
		}
	}
	if len(stale) > 0 {
		if err := b.server.fetch(ctx, &b.cache, stale); err != nil {
			return err
		}
		fetched, err := b.cache.readTrees(ctx, stale)
		if err != nil {
			return err
		}
		for writer, t := range fetched {
			b.keep(writer, t) // the fetch may have found a later commit than ls-remote did
		}
	}
	b.loaded = true
	return nil
}

// keep records what a writer's ref on the server holds.
func (b *Bucket) keep(writer model.InstallID, t tree) {
	b.heads[writer], b.trees[writer] = t.Head, t
	b.cache.saveTree(writer, t)
}

// List implements remote.Bucket.
func (b *Bucket) List(ctx context.Context, dir, after string) iter.Seq2[remote.Object, error] {
	return func(yield func(remote.Object, error) bool) {
		var trees []tree
		if err := b.withTrees(ctx, func() error { trees = slices.Collect(maps.Values(b.trees)); return nil }); err != nil {
			yield(remote.Object{}, err)
			return
		}
		for _, t := range trees {
			for _, object := range t.after(dir + after) {
				if !strings.HasPrefix(object.Key, dir) {
					break
				} else if !yield(object, nil) {
					return
				}
			}
		}
	}
}

// Folders implements remote.Bucket.
func (b *Bucket) Folders(ctx context.Context, dir string) ([]string, error) {
	var names []string
	for object, err := range b.List(ctx, dir, "") {
		if err != nil {
			return nil, err
		}
		if name, _, ok := strings.Cut(object.Key[len(dir):], "/"); ok && (len(names) == 0 || names[len(names)-1] != name) {
			names = append(names, name)
		}
	}
	return names, nil
}

// Get implements remote.Bucket. It reads from the cache.
func (b *Bucket) Get(ctx context.Context, key string) (content io.ReadCloser, err error) {
	writer, _, err := placeOf(key)
	if err != nil {
		return nil, err
	}
	err = b.withTrees(ctx, func() (err error) {
		object, ok := b.trees[writer].find(key)
		if !ok {
			return remote.ErrNotFound
		}
		content, err = b.cache.readBlob(object.Tag)
		return err
	})
	return content, err
}

// Create implements remote.Bucket.
func (b *Bucket) Create(ctx context.Context, key string, content *io.SectionReader) (string, error) {
	tags, err := b.CreateAll(ctx, []remote.Upload{{Key: key, Content: content}})
	if err != nil {
		return "", err
	}
	return tags[0], nil
}

// CreateAll implements remote.AtomicBucket with one commit and one push.
func (b *Bucket) CreateAll(ctx context.Context, uploads []remote.Upload) (tags []string, err error) {
	written, err := b.write(ctx, uploads, func(t tree) error {
		if slices.ContainsFunc(uploads, func(u remote.Upload) bool { _, taken := t.find(u.Key); return taken }) {
			return remote.ErrExists
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, upload := range uploads {
		object, _ := written.find(upload.Key)
		tags = append(tags, object.Tag)
	}
	return tags, nil
}

// Replace implements remote.Bucket.
func (b *Bucket) Replace(ctx context.Context, key string, content *io.SectionReader) error {
	_, err := b.write(ctx, []remote.Upload{{Key: key, Content: content}}, func(tree) error { return nil })
	return err
}

// Delete implements remote.Bucket. The object stays in the history of its ref.
func (b *Bucket) Delete(ctx context.Context, key string) error {
	_, err := b.write(ctx, []remote.Upload{{Key: key}}, func(t tree) error {
		if _, ok := t.find(key); !ok {
			return remote.ErrNotFound
		}
		return nil
	})
	if errors.Is(err, remote.ErrNotFound) {
		return nil
	}
	return err
}

// write commits changes to one writer's objects, pushes the commit, and returns its tree. A change with
// no content deletes its key. condition sees the tree that is to be changed, and may refuse.
//
// The push succeeds only if the server's ref is still at the parent commit, so condition held at that
// moment. After a failed push, where the ref is now tells what happened:
//
//	at the new commit:  the push worked, and only its reply was lost
//	at another commit:  somebody else wrote first, so start again from their commit
//	at the parent:      the push failed, and is repeated if the cause may pass
func (b *Bucket) write(ctx context.Context, changes []remote.Upload, condition func(tree) error) (written tree, err error) {
	const maxRaces = 20
	writer, _, err := placeOf(changes[0].Key)
	if err != nil {
		return tree{}, err
	}
	var size int64
	for _, change := range changes {
		if change.Content != nil {
			size += change.Content.Size()
		}
	}
	err = b.withTrees(ctx, func() (err error) {
		for races, failures := 0, 0; ; {
			parent := b.trees[writer]
			if err := condition(parent); err != nil {
				return err
			}
			if written, err = b.cache.commit(ctx, writer, parent, changes); err != nil {
				return err
			}
			if pushErr := b.server.push(ctx, &b.cache, writer, parent.Head, written.Head, size); pushErr != nil {
				if b.refresh(ctx) != nil {
					return pushErr
				}
				if head := b.heads[writer]; head != written.Head {
					if head != parent.Head {
						races++
					} else if failures++; !pauseToRetry(ctx, pushErr, failures) {
						return pushErr
					}
					if err := b.load(ctx); err != nil || races == maxRaces {
						return cmp.Or(err, pushErr)
					}
					continue
				}
			}
			b.keep(writer, written)
			return nil
		}
	})
	return written, err
}
