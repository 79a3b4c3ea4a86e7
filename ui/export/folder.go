package export

import (
	"bytes"
	"errors"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"precedent/model"
	"precedent/model/codes"
)

// ownMark starts every page. A file without it is never replaced or removed.
const ownMark = model.ExportedPageStart + "export`, which will replace any edit. -->"

// folder is where pages go. No name and no link can lead out of it.
type folder struct {
	dirs   map[string]*os.Root
	result *Result
	// current holds a hash of each page's name, which is small enough for millions.
	current []uint64
	seed    maphash.Seed
}

func openFolder(dir string, result *Result) (*folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, model.Refuse(codes.BadInput, "%w", err).Advise("give --out a folder")
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	f := &folder{dirs: map[string]*os.Root{".": root}, result: result, seed: maphash.MakeSeed()}
	// A folder with someone else's README is refused before anything is put in it.
	if _, err = f.existing(indexPage); err == nil {
		err = errors.Join(f.openDir(elementsDir), f.openDir(decisionsDir))
	}
	if err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

func (f *folder) openDir(name string) error {
	if err := f.dirs["."].MkdirAll(name, 0o777); err != nil {
		return err
	}
	dir, err := f.dirs["."].OpenRoot(name)
	if err == nil {
		f.dirs[name] = dir
	}
	return err
}

func (f *folder) close() {
	for _, dir := range f.dirs {
		_ = dir.Close()
	}
}

func (f *folder) locate(name string) (dir *os.Root, file string) {
	return f.dirs[path.Dir(name)], path.Base(name)
}

var errNotOurs = errors.New("was not written by an export")

// existing returns a page of an earlier export, or nil if there is no such file. An empty file counts as a page,
// because an interrupted export can leave one.
func (f *folder) existing(name string) ([]byte, error) {
	dir, file := f.locate(name)
	content, err := dir.ReadFile(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err == nil && len(content) > 0 && !bytes.HasPrefix(content, []byte(ownMark)):
		err = model.Refuse(codes.BadInput, "%s %w", filepath.Join(dir.Name(), file), errNotOurs).Advise("move it away, or give --out a folder of its own")
	}
	return content, err
}

// put leaves alone a page that is up to date, even if git has changed its line endings.
// It writes in place, since the next export mends a page that was cut short.
func (f *folder) put(name string, body []byte) error {
	content := append([]byte(ownMark+"\n\n"), body...)
	f.current = append(f.current, maphash.String(f.seed, name))
	f.result.Files++
	old, err := f.existing(name)
	if err != nil || bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), content) {
		return err
	}
	f.result.Changed++
	dir, file := f.locate(name)
	if old != nil { // it may be a link to a copy that someone keeps
		if err := dir.Remove(file); err != nil {
			return err
		}
	}
	return dir.WriteFile(file, content, 0o666)
}

// sweep removes the pages of an earlier export that this one did not write. A file counts as a page only if it has
// ownMark and a name that an export gives, so a copy that someone keeps under another name stays.
func (f *folder) sweep() error {
	ownName := regexp.MustCompile(`^(?:(?:elements|decisions|in-force)-\d+|elements/[a-z0-9-]*[0-9a-f]{20}(?:-(?:values|links|history)-\d+)?|decisions/[a-z0-9-]*[0-9a-f]{24})\.md$`)
	var stale []string
	slices.Sort(f.current)
	for dir := range f.dirs {
		err := f.eachFile(dir, func(name string) {
			if _, current := slices.BinarySearch(f.current, maphash.String(f.seed, name)); !current && ownName.MatchString(name) {
				stale = append(stale, name)
			}
		})
		if err != nil {
			return err
		}
	}
	for _, name := range stale {
		if _, err := f.existing(name); errors.Is(err, errNotOurs) {
			continue
		} else if err != nil {
			return err
		}
		if err := f.dirs["."].Remove(name); err != nil {
			return err
		}
		f.result.Removed++
	}
	return nil
}

func (f *folder) eachFile(dir string, visit func(name string)) error {
	listing, err := f.dirs[dir].Open(".")
	if err != nil {
		return err
	}
	defer listing.Close()
	for {
		entries, err := listing.ReadDir(1024)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for _, entry := range entries {
			if entry.Type().IsRegular() {
				visit(path.Join(dir, entry.Name()))
			}
		}
	}
}
