package export

import (
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"

	"precedent/model"
)

// ownMark starts every page. A file without it is never replaced or removed.
const ownMark = "<!-- Written by `precedent export`, which will replace any edit. -->"

// folder is where pages go. No name and no link can lead out of it.
type folder struct {
	root   *os.Root
	result *Result
	// current holds a hash of each page's name, which is small enough for millions.
	current map[uint64]bool
	seed    maphash.Seed
}

func openFolder(dir string, result *Result) (*folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, model.WithHint(err, "give --out a folder")
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	f := &folder{root, result, map[uint64]bool{}, maphash.MakeSeed()}
	// A folder with someone else's README is refused before anything is put in it.
	if _, err = f.existing(indexPage); err == nil {
		err = errors.Join(root.MkdirAll(elementsDir, 0o777), root.MkdirAll(decisionsDir, 0o777))
	}
	if err != nil {
		return nil, errors.Join(err, root.Close())
	}
	return f, nil
}

var errNotOurs = errors.New("was not written by an export")

// existing returns a page of an earlier export, or nil if there is no such file.
func (f *folder) existing(name string) ([]byte, error) {
	content, err := f.root.ReadFile(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err == nil && !bytes.HasPrefix(content, []byte(ownMark)):
		err = model.WithHint(fmt.Errorf("%s %w", path.Join(f.root.Name(), name), errNotOurs), "move it away, or give --out a folder of its own")
	}
	return content, err
}

// put leaves alone a page that is up to date, even if git has changed its line endings.
func (f *folder) put(name string, body []byte) error {
	content := append([]byte(ownMark+"\n\n"), body...)
	f.current[maphash.String(f.seed, name)] = true
	f.result.Files++
	old, err := f.existing(name)
	if err != nil || bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), content) {
		return err
	}
	f.result.Changed++
	return replace(f.root, name, func(file *os.File) error {
		_, err := file.Write(content)
		return err
	})
}

// sweep removes the pages of an earlier export that this one did not put. A page has both our
// mark and a name of our making, so a copy that someone keeps under another name stays.
func (f *folder) sweep() error {
	ownName := regexp.MustCompile(`^(?:(?:elements|decisions)-\d+|elements/[a-z0-9-]*[0-9a-f]{20}|decisions/[a-z0-9-]*[0-9a-f]{24})\.md$`)
	var stale []string
	for _, dir := range []string{".", elementsDir, decisionsDir} {
		err := f.eachFile(dir, func(name string) {
			if !f.current[maphash.String(f.seed, name)] && ownName.MatchString(name) {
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
		if err := f.root.Remove(name); err != nil {
			return err
		}
		f.result.Removed++
	}
	return nil
}

func (f *folder) eachFile(dir string, visit func(name string)) error {
	listing, err := f.root.Open(dir)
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
