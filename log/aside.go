package log

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"precedent/model"
)

// Reason is why lines left a shard.
type Reason string

// The reasons. Unless the reason is Torn, the lines may hold acknowledged decisions. Their file is then
// called stranded, until each of those decisions is in the log again.
const (
	Torn     Reason = "torn"     // a write was cut short, and so never acknowledged
	Damaged  Reason = "damaged"  // they are, or follow, a line that fails verification
	Forked   Reason = "forked"   // another copy of the shard won their position
	Unpushed Reason = "unpushed" // their install will never push them
)

// Aside is a file of lines that left a shard. Only Replace ever deletes one.
type Aside struct {
	Install model.InstallID
	Reason  Reason
	Path    string
}

// Cut sets the bytes after offset aside, and then shortens the shard to offset. The caller holds Lock.
func (s *Store) Cut(shard Shard, offset int64, reason Reason) (Aside, error) {
	aside, err := s.copyAside(shard, offset, reason)
	if err != nil {
		return aside, err
	}
	if reason == Torn { // no reader looks past the last whole line
		return aside, truncateFile(s.disk, shard.Path, offset)
	}
	return aside, s.shorten(shard.Path, offset)
}

// shorten takes whole lines off the end of a shard, after waiting for pinned readers. The caller holds Lock.
func (s *Store) shorten(path string, size int64) error {
	if err := s.AwaitReaders(); err != nil {
		return err
	}
	return truncateFile(s.disk, path, size)
}

func (s *Store) copyAside(shard Shard, offset int64, reason Reason) (Aside, error) {
	file, err := os.Open(shard.Path)
	if err != nil {
		return Aside{}, err
	}
	defer file.Close()
	return s.SetAside(shard.Install, reason, io.NewSectionReader(file, offset, shard.Size-offset))
}

// SetAside saves lines in a file. The file is named after its content, so repeating this adds nothing.
func (s *Store) SetAside(install model.InstallID, reason Reason, lines io.Reader) (Aside, error) {
	dir := s.Path(strandedDir)
	if reason == Torn {
		dir = s.Path(asideDir)
	}
	temp, err := NewTemp(s.disk, dir, 0o666)
	if err != nil {
		return Aside{}, err
	}
	defer temp.Discard()
	sum := sha256.New()
	if _, err := io.Copy(io.MultiWriter(temp, sum), lines); err != nil {
		return Aside{}, err
	}
	path := filepath.Join(dir, fmt.Sprintf("%s.%s.%x%s", install, reason, sum.Sum(nil)[:8], shardSuffix))
	return Aside{install, reason, path}, temp.Commit(path)
}

// Stranded lists the files set aside whose decisions may be missing from the log.
func (s *Store) Stranded() ([]Aside, error) { return s.listAside(strandedDir) }

// Archived lists the files set aside that need no recovery: torn writes, and files whose decisions are back in the log.
func (s *Store) Archived() ([]Aside, error) { return s.listAside(asideDir) }

func (s *Store) listAside(dir string) ([]Aside, error) {
	entries, err := os.ReadDir(s.Path(dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var files []Aside
	for _, entry := range entries {
		if parts := strings.Split(entry.Name(), "."); len(parts) == 4 && ValidInstall(model.InstallID(parts[0])) {
			files = append(files, Aside{model.InstallID(parts[0]), Reason(parts[1]), s.Path(dir + "/" + entry.Name())})
		}
	}
	return files, nil
}

// markRecovered moves a stranded file to the aside folder, once its decisions are in the log.
func (s *Store) markRecovered(file Aside) error {
	if err := MakeDir(s.disk, s.Path(asideDir)); err != nil {
		return err
	}
	if err := s.disk.Rename(file.Path, s.Path(asideDir+"/"+filepath.Base(file.Path))); err != nil {
		return err
	}
	return s.disk.SyncDir(s.Path(asideDir))
}

// Each calls visit with each line of the file, or with nil for a line that is too long to read.
func (a Aside) Each(visit func(line []byte)) error {
	file, err := os.Open(a.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	for line, err := range Scan(model.DecodeText(file)) {
		if err != nil && !errors.Is(err, ErrLongLine) {
			return err
		}
		visit(line)
	}
	return nil
}

// Reattach appends to a shard those lines of a Damaged file that continue its hash chain from tip. They do
// so once the damaged line before them is restored. It returns how many. It takes Lock, briefly.
func (s *Store) Reattach(file Aside, shard Shard, tip Mark) (int, error) {
	in := s.NewIntake(shard, tip, 1<<62) // these clocks were accepted once already
	defer in.Close()
	var failed error
	err := file.Each(func(line []byte) {
		if err := in.Add(line); !errors.As(err, new(*RejectedError)) {
			failed = cmp.Or(failed, err)
		}
	})
	if err = cmp.Or(err, failed); err != nil || in.At() == tip {
		return 0, err
	}
	return in.At().Events - tip.Events, in.Apply(in.At())
}
