package git

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	gitcli "precedent/internal/git"
	"precedent/model"
	"precedent/remote"
)

// cache is a bare repository with a copy of the writers' refs. Beside git's own files it keeps the
// listing of each ref, so that a sync with nothing new need not run git to read them.
type cache struct {
	parent string
	// objectFormat is the server's, sha1 or sha256. A repository can hold objects of only one.
	objectFormat string
	blobs        *blobReader
	// grown says that objects were added since the cache was opened.
	grown bool
}

// cacheError is a failure that a damaged cache can cause.
type cacheError struct{ error }

func (e cacheError) Unwrap() error { return e.error }

// blameCache wraps the failure of a git command that used only the cache.
func (c *cache) blameCache(err error) error {
	if exit, ok := errors.AsType[*gitcli.ExitError](err); ok {
		return cacheError{fmt.Errorf("git cannot use %s: %w", c.dir(), exit)}
	}
	return err
}

func (c *cache) dir() string { return filepath.Join(c.parent, c.objectFormat) }

// client runs git on the cache, with settings that win over the user's.
func (c *cache) client() gitcli.Client {
	client := newClient(c.parent)
	client.Env = append(client.Env, "GIT_DIR="+c.dir())
	client.Config = append(client.Config,
		"core.hooksPath="+os.DevNull, "core.logAllRefUpdates=false",
		// New objects stay in one pack. That is quicker, and a fetch then shows its progress.
		"fetch.unpackLimit=1", "fastimport.unpackLimit=0",
		"gc.auto=6700", "gc.autoPackLimit=50", "gc.autoDetach=false", "gc.writeCommitGraph=false", "repack.writeBitmaps=false")
	return client
}

// prepare makes the repository unless it exists, for a command that is to add objects.
func (c *cache) prepare(ctx context.Context) error {
	c.grown = true
	if _, err := os.Stat(filepath.Join(c.dir(), "HEAD")); err == nil {
		return nil
	}
	if err := os.MkdirAll(c.dir(), 0o777); err != nil {
		return err
	}
	_, err := c.client().Run(ctx, "init", "--quiet", "--bare", "--template=", "--object-format="+c.objectFormat)
	return c.blameCache(err)
}

func (c *cache) delete() error {
	c.stopReading()
	c.grown = false
	return os.RemoveAll(c.parent)
}

func (c *cache) close() {
	c.stopReading()
	if c.grown {
		// It does nothing below 50 packs. If it fails, the cache is only larger than it need be.
		_, _ = c.client().Run(context.Background(), "gc", "--auto", "--quiet")
		c.grown = false
	}
}

func (c *cache) listingPath(writer model.InstallID) string {
	return filepath.Join(c.dir(), "listings", string(writer))
}

// savedTree returns the tree that saveTree last saved, or the zero tree if that is missing or damaged.
func (c *cache) savedTree(writer model.InstallID) (t tree) {
	content, _ := os.ReadFile(c.listingPath(writer))
	end := len(content) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(content[:end]) != binary.BigEndian.Uint32(content[end:]) || gob.NewDecoder(bytes.NewReader(content)).Decode(&t) != nil {
		return tree{}
	}
	return t
}

// saveTree ignores errors, because without the file the next sync only has to fetch the ref again.
func (c *cache) saveTree(writer model.InstallID, t tree) {
	var content bytes.Buffer
	if path := c.listingPath(writer); gob.NewEncoder(&content).Encode(t) == nil && os.MkdirAll(filepath.Dir(path), 0o777) == nil {
		_ = os.WriteFile(path, binary.BigEndian.AppendUint32(content.Bytes(), crc32.ChecksumIEEE(content.Bytes())), 0o666)
	}
}

// readTrees lists what the cache's refs of these writers hold.
func (c *cache) readTrees(ctx context.Context, writers []model.InstallID) (map[model.InstallID]tree, error) {
	refs, err := c.client().Run(ctx, "for-each-ref", "--format=%(objectname) %(objecttype) %(refname:lstrip=3)", refPrefix)
	if err != nil {
		return nil, c.blameCache(err)
	}
	trees := map[model.InstallID]tree{}
	for line := range strings.Lines(refs) {
		if fields := strings.Fields(line); len(fields) == 3 && slices.Contains(writers, model.InstallID(fields[2])) {
			writer, t := model.InstallID(fields[2]), tree{Head: fields[0], IsCommit: fields[1] == "commit"}
			if t.IsCommit {
				if t.Objects, err = c.listObjects(ctx, writer, t.Head); err != nil {
					return nil, err
				}
			}
			trees[writer] = t
		}
	}
	if len(trees) != len(writers) {
		return nil, cacheError{fmt.Errorf("%s lacks a ref that was just fetched", c.dir())}
	}
	return trees, nil
}

func (c *cache) listObjects(ctx context.Context, writer model.InstallID, commit string) ([]remote.Object, error) {
	entries, err := c.client().List(ctx, "ls-tree", "-r", "-l", "-z", "--full-tree", commit)
	if err != nil {
		return nil, c.blameCache(err)
	}
	var objects []remote.Object
	for _, entry := range entries { // such as "100644 blob 5d41…    1234\tseals/0000/000001.json"
		about, path, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(about)
		if key, ok := keyAt(writer, path); ok && len(fields) == 4 && fields[1] == "blob" {
			size, err := strconv.ParseInt(fields[3], 10, 64)
			if err != nil {
				return nil, cacheError{fmt.Errorf("%s lacks the content of %s", c.dir(), key)}
			}
			objects = append(objects, remote.Object{Key: key, Size: size, Tag: fields[2]})
		}
	}
	slices.SortFunc(objects, func(a, b remote.Object) int { return strings.Compare(a.Key, b.Key) })
	return objects, nil
}

// commit makes a child of parent with these changes, in one run of git fast-import, and returns its tree.
// A change with no content deletes its key. The commit names no person.
func (c *cache) commit(ctx context.Context, writer model.InstallID, parent tree, changes []remote.Upload) (tree, error) {
	if err := c.prepare(ctx); err != nil {
		return tree{}, err
	}
	// The script has the blobs, then the commit, then the requests for their ids. Mark 1 is the commit.
	var script []io.Reader
	var edits, askForIDs strings.Builder
	for i, change := range changes {
		owner, path, err := placeOf(change.Key)
		if err != nil {
			return tree{}, err
		} else if owner != writer {
			return tree{}, fmt.Errorf("%s and %s are in different refs", changes[0].Key, change.Key)
		}
		if change.Content == nil {
			fmt.Fprintf(&edits, "D %s\n", path)
			continue
		}
		size := change.Content.Size()
		script = append(script, strings.NewReader(fmt.Sprintf("blob\nmark :%d\ndata %d\n", i+2, size)), io.NewSectionReader(change.Content, 0, size))
		fmt.Fprintf(&edits, "M 100644 :%d %s\n", i+2, path)
		fmt.Fprintf(&askForIDs, "get-mark :%d\n", i+2)
	}
	from := ""
	if parent.IsCommit {
		from = "from " + parent.Head + "\n"
	}
	script = append(script, strings.NewReader(fmt.Sprintf(
		"commit %s\nmark :1\ncommitter Precedent <precedent@invalid> %d +0000\ndata <<END\nSync decisions\nEND\n%s%s\nget-mark :1\n%sdone\n",
		refOf(writer), time.Now().Unix(), from, &edits, &askForIDs)))

	var out strings.Builder
	if err := c.client().Pipe(ctx, io.MultiReader(script...), &out, "fast-import", "--quiet", "--force", "--done"); err != nil {
		return tree{}, c.blameCache(err)
	}
	ids := strings.Fields(out.String())
	if len(ids) != 1+strings.Count(askForIDs.String(), "\n") {
		return tree{}, fmt.Errorf("git fast-import gave %d ids for %d changes", len(ids), len(changes))
	}
	commit, blobs := ids[0], ids[1:]
	changed := make([]remote.Object, len(changes))
	for i, change := range changes {
		if changed[i].Key = change.Key; change.Content != nil {
			changed[i].Size, changed[i].Tag, blobs = change.Content.Size(), blobs[0], blobs[1:]
		}
	}
	return parent.child(commit, changed), nil
}
