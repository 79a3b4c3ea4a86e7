// Package dir is the remote that needs no server: a folder, such as one on a shared drive, laid out as a bucket is.
package dir

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
	"precedent/remote"
)

// Bucket is a folder, which must exist. One that is missing is more likely an unmounted drive
// than an empty remote, so it is never made here.
type Bucket struct{ Root string }

var disk log.OSDisk

func (b Bucket) path(key string) (string, error) {
	name, err := filepath.Localize(strings.TrimSuffix(key, "/"))
	if err != nil {
		return "", fmt.Errorf("%q is not a key: %w", key, err)
	}
	return filepath.Join(b.Root, name), nil
}

func (b Bucket) checkRoot(ctx context.Context) error {
	info, err := os.Stat(b.Root)
	if err == nil && !info.IsDir() {
		err = fmt.Errorf("%s is not a folder", b.Root)
	}
	if err != nil {
		return model.Refuse(codes.RemoteNotFound, "cannot reach the remote folder: %w", err)
	}
	return ctx.Err()
}

// readDir returns a folder's entries, in any order.
func (b Bucket) readDir(ctx context.Context, dir string) ([]fs.DirEntry, error) {
	path, err := b.path(dir)
	if err != nil {
		return nil, err
	}
	folder, err := os.Open(path)
	if err != nil {
		if missing := b.checkRoot(ctx); missing != nil || errors.Is(err, fs.ErrNotExist) {
			return nil, missing
		}
		return nil, b.explain(err)
	}
	defer folder.Close()
	entries, err := folder.ReadDir(-1)
	return entries, cmp.Or(err, ctx.Err())
}

// List implements remote.Bucket.
func (b Bucket) List(ctx context.Context, dir, after string) iter.Seq2[remote.Object, error] {
	return func(yield func(remote.Object, error) bool) { b.walk(ctx, dir, dir+after, yield) }
}

func (b Bucket) walk(ctx context.Context, dir, after string, yield func(remote.Object, error) bool) bool {
	entries, err := b.readDir(ctx, dir)
	if err != nil {
		yield(remote.Object{}, err)
		return false
	}
	for _, entry := range entries {
		key := dir + entry.Name()
		if entry.IsDir() {
			if !b.walk(ctx, key+"/", after, yield) {
				return false
			}
		} else if key > after && isFile(entry) && !strings.HasPrefix(entry.Name(), log.TempPrefix) {
			info, err := entry.Info()
			if errors.Is(err, fs.ErrNotExist) {
				continue
			} else if err != nil {
				yield(remote.Object{}, err)
				return false
			}
			if !yield(remote.Object{Key: key, Size: info.Size(), Tag: tag(info)}, nil) {
				return false
			}
		}
	}
	return true
}

// isFile leaves out links, which could lead out of the folder. A file of a cloud drive may be irregular on Windows.
func isFile(entry fs.DirEntry) bool { return entry.Type()&^fs.ModeIrregular == 0 }

func tag(info fs.FileInfo) string { return fmt.Sprint(info.Size(), "@", info.ModTime().UnixNano()) }

// Folders implements remote.Bucket.
func (b Bucket) Folders(ctx context.Context, dir string) ([]string, error) {
	entries, err := b.readDir(ctx, dir)
	var names []string
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// Get implements remote.Bucket.
func (b Bucket) Get(ctx context.Context, key string) (io.ReadCloser, error) {
	path, err := b.path(key)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = b.checkRoot(ctx); err == nil {
			err = remote.ErrNotFound
		}
	}
	if err != nil {
		return nil, b.explain(err)
	}
	return file, nil
}

// Create implements remote.Bucket. It writes a temporary file and hard-links it to the key, because a link
// fails if the name is taken and never shows half a file. On a disk without links it checks the name, and renames.
func (b Bucket) Create(ctx context.Context, key string, content *io.SectionReader) (string, error) {
	var info fs.FileInfo
	err := b.write(ctx, key, content, func(temp, path string) (err error) {
		if info, err = os.Stat(temp); err != nil || os.Link(temp, path) == nil {
			return err
		}
		if _, err := os.Lstat(path); err == nil {
			return remote.ErrExists
		}
		return disk.Rename(temp, path)
	})
	if err != nil {
		return "", err
	}
	return tag(info), nil
}

// Replace implements remote.Bucket.
func (b Bucket) Replace(ctx context.Context, key string, content *io.SectionReader) error {
	return b.write(ctx, key, content, disk.Rename)
}

func (b Bucket) write(ctx context.Context, key string, content *io.SectionReader, place func(temp, path string) error) (err error) {
	defer func() { err = b.explain(err) }()
	path, err := b.path(key)
	if err = cmp.Or(err, b.checkRoot(ctx)); err != nil {
		return err
	}
	root, err := os.Stat(b.Root)
	if err != nil {
		return err
	}
	if err := makeShared(filepath.Dir(path), root.Mode()); err != nil {
		return err
	}
	temp, err := log.NewTemp(disk, filepath.Dir(path), 0o666)
	if err != nil {
		return err
	}
	defer temp.Discard()
	addRights(temp.Path(), root.Mode()&0o444)
	if _, err := io.Copy(temp, content); err != nil {
		return err
	}
	if err := temp.Finish(); err != nil {
		return err
	}
	if err := place(temp.Path(), path); err != nil {
		return err
	}
	return disk.SyncDir(filepath.Dir(path))
}

// Delete implements remote.Bucket.
func (b Bucket) Delete(ctx context.Context, key string) error {
	path, err := b.path(key)
	if err = cmp.Or(err, b.checkRoot(ctx)); err != nil {
		return err
	}
	if err := disk.Remove(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return b.explain(err)
	}
	return disk.SyncDir(filepath.Dir(path))
}
