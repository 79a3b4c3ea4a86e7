// Package log owns the shards on disk, the install's identity and the store's locks. The
// shards are the source of truth: everything else in a store can be made again from them.
package log

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"

	"precedent/model"
	"precedent/model/codes"
)

// Format is the version of the store's layout that this program reads and writes.
const Format = 1

const (
	formatFile   = "store.json"
	identityFile = "identity.json"
	keysDir      = "keys"
	shardsDir    = "log"
	asideDir     = "aside"
	strandedDir  = "stranded"
	scratchDir   = "scratch"
	shardSuffix  = ".ndjson"
)

// ErrNoStore means that there is no store in the folder.
var ErrNoStore = errors.New("no store")

// Store is a store's folder. It holds nothing open, and is safe for concurrent use.
type Store struct {
	dir  string
	disk Disk
	// impatient is set for a store that does not wait for locks.
	impatient bool
}

type formatRecord struct {
	Format int `json:"format"`
}

// Open opens the store in dir. It refuses one of a newer format. It finishes a Replace that was cut short.
func Open(dir string) (*Store, error) {
	s := &Store{dir: dir, disk: OSDisk{}}
	if s.exists(incomingDir) {
		if err := s.Locked(s.finishReplacing); err != nil {
			return nil, err
		}
	}
	content, err := s.ReadFile(formatFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, model.Refuse(codes.NoStore, "%w in %s", ErrNoStore, dir)
	} else if err != nil {
		return nil, model.Refuse(codes.StoreUnusable, "cannot open the store: %w", err)
	}
	var record formatRecord
	if err := json.Unmarshal(content, &record); err != nil || record.Format < 1 {
		return nil, model.Refuse(codes.BadStoreFormat, "%s does not name the store's format", s.Path(formatFile))
	}
	if record.Format > Format {
		return nil, model.Refuse(codes.NewerVersion, "the store in %s has format %d, and this version reads format %d", dir, record.Format, Format)
	}
	return s, nil
}

// Create makes the store unless it exists. Several processes may call it at once.
func Create(dir string) (*Store, error) { return CreateOn(OSDisk{}, dir) }

// CreateOn is Create for a store that makes its changes through disk.
func CreateOn(disk Disk, dir string) (*Store, error) {
	s := &Store{dir: dir, disk: disk}
	if _, err := Open(dir); !errors.Is(err, ErrNoStore) {
		return s, err
	}
	if err := s.checkFolderIsFree(); err != nil {
		return nil, err
	}
	if err := MakeDir(disk, dir); err != nil {
		return nil, model.Refuse(codes.StoreUnusable, "cannot make the store: %w", err)
	}
	return s, s.Locked(func() error {
		if _, err := Open(dir); !errors.Is(err, ErrNoStore) {
			return err
		}
		return s.createLayout()
	})
}

// checkFolderIsFree refuses to make a store in a folder that holds somebody's other files.
func (s *Store) checkFolderIsFree() error {
	entries, _ := os.ReadDir(s.dir) // a folder that cannot be read fails in the next step
	if s.exists(gateLock) || s.exists(identityFile) {
		return nil
	}
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasPrefix(name, ".") && name != "lost+found" {
			return model.Refuse(codes.FolderInUse, "%s is not a store, and it holds other files, such as %s", s.dir, name)
		}
	}
	return nil
}

// createLayout makes the files of a new store. The format file comes last, so a store that opens is complete.
func (s *Store) createLayout() error {
	if !s.exists(".gitignore") {
		if err := s.WriteFile(".gitignore", []byte("*\n")); err != nil {
			return err
		}
	}
	if err := MakeDir(s.disk, s.Path(shardsDir)); err != nil {
		return err
	}
	if !s.exists(identityFile) {
		if _, err := s.newIdentity(); err != nil {
			return err
		}
	}
	return s.WriteFile(formatFile, fmt.Appendf(nil, "{\"format\": %d}\n", Format))
}

// Dir is the store's folder.
func (s *Store) Dir() string { return s.dir }

// Path is where the store keeps the file with this slash-separated name.
func (s *Store) Path(name string) string { return filepath.Join(s.dir, filepath.FromSlash(name)) }

// ReadFile reads one of the store's files. On Windows it waits while another process replaces it.
func (s *Store) ReadFile(name string) ([]byte, error) { return robustio.ReadFile(s.Path(name)) }

// WriteFile replaces one of the store's files, atomically and durably.
func (s *Store) WriteFile(name string, content []byte) error {
	return writeFile(s.disk, s.Path(name), content, 0o666)
}

// WriteDisposable replaces a file that can be done without, atomically. It does not wait for the disk, so a power
// cut may leave the file old or damaged.
func (s *Store) WriteDisposable(name string, content []byte) error {
	if err := MakeDir(s.disk, filepath.Dir(s.Path(name))); err != nil { // other files in it must last
		return err
	}
	return writeFile(unflushedDisk{s.disk}, s.Path(name), content, 0o666)
}

// AppendFile adds to one of the store's files, durably.
func (s *Store) AppendFile(name string, content []byte) error {
	return appendFile(s.disk, s.Path(name), bytes.NewReader(content))
}

// Remove deletes one of the store's files, if it is there.
func (s *Store) Remove(name string) error {
	if !s.exists(name) {
		return nil
	}
	if err := s.disk.Remove(s.Path(name)); err != nil {
		return err
	}
	return s.disk.SyncDir(filepath.Dir(s.Path(name)))
}

// Scratch starts a temporary file. The caller holds the "sync" lock.
func (s *Store) Scratch() (*Temp, error) { return NewTemp(s.disk, s.Path(scratchDir), 0o666) }

// ClearScratch removes the temporary files of killed processes. The caller holds the "sync" lock.
func (s *Store) ClearScratch() {
	entries, _ := os.ReadDir(s.Path(scratchDir))
	for _, entry := range entries {
		_ = s.disk.Remove(s.Path(scratchDir + "/" + entry.Name())) // the next sync tries again
	}
}

func (s *Store) exists(name string) bool {
	_, err := os.Lstat(s.Path(name))
	return err == nil
}
