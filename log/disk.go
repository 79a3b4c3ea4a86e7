package log

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/natefinch/atomic"
	"github.com/rogpeppe/go-internal/robustio"
)

// Disk is every operation by which a store changes what is on disk. Tests replace it to inject faults.
type Disk interface {
	Write(file *os.File, p []byte) (int, error)
	Truncate(file *os.File, size int64) error
	Sync(file *os.File) error
	// Rename replaces to, if it exists, in one step.
	Rename(from, to string) error
	Remove(path string) error
	// SyncDir makes the names in a folder durable.
	SyncDir(dir string) error
}

// OSDisk is the operating system's disk.
type OSDisk struct{}

// Write implements Disk.
func (OSDisk) Write(file *os.File, p []byte) (int, error) { return file.Write(p) }

// Truncate implements Disk.
func (OSDisk) Truncate(file *os.File, size int64) error { return file.Truncate(size) }

// Sync implements Disk.
func (OSDisk) Sync(file *os.File) error { return file.Sync() }

// Rename implements Disk.
func (OSDisk) Rename(from, to string) error {
	return retryWhileInUse(func() error { return atomic.ReplaceFile(from, to) })
}

// Remove implements Disk.
func (OSDisk) Remove(path string) error {
	return retryWhileInUse(func() error { return os.Remove(path) })
}

// retryWhileInUse repeats a change for a few seconds while a reader or a virus scanner has the file open, since
// Windows neither replaces nor removes an open file. robustio.Rename also waits, but is not durable.
func retryWhileInUse(change func() error) error {
	for wait := time.Millisecond; ; wait *= 2 {
		err := change()
		if !robustio.IsEphemeralError(err) || errors.Is(err, fs.ErrNotExist) || wait > 2*time.Second {
			return err
		}
		time.Sleep(wait)
	}
}

// SyncDir implements Disk.
func (OSDisk) SyncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil // a folder cannot be flushed there, and Rename writes through
	}
	file, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer file.Close()
	err = file.Sync()
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) || errors.Is(err, syscall.ENOTTY) || errors.Is(err, fs.ErrNotExist) {
		return nil // how shared drives say that they cannot flush a folder
	}
	return err
}

// unflushedDisk is a disk that nobody waits for.
type unflushedDisk struct{ Disk }

func (unflushedDisk) Sync(*os.File) error  { return nil }
func (unflushedDisk) SyncDir(string) error { return nil }

// IsDiskFull reports whether a write failed for lack of room. Each system has its own errors for that.
func IsDiskFull(err error) bool {
	return slices.ContainsFunc(diskFullErrors, func(full error) bool { return errors.Is(err, full) })
}

// MakeDir makes a folder and its parents, durably.
func MakeDir(disk Disk, dir string) error {
	parent := filepath.Dir(dir)
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || parent == dir {
		return err
	}
	if err := MakeDir(disk, parent); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return disk.SyncDir(parent)
}

// TempPrefix starts the name of every file that is still being written.
const TempPrefix = ".tmp-"

// Temp is a file that nobody sees until it is whole.
type Temp struct {
	disk Disk
	file *os.File
	// waiting counts the bytes written since the last startWriteback.
	waiting int
}

// NewTemp starts a file in dir, which it makes if need be.
func NewTemp(disk Disk, dir string, perm fs.FileMode) (*Temp, error) {
	if err := MakeDir(disk, dir); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(dir, TempPrefix+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return nil, err
	}
	return &Temp{disk: disk, file: file}, nil
}

// Write lets the disk work while a large file is still being made. A first sync would otherwise end with a long wait.
func (t *Temp) Write(p []byte) (int, error) {
	n, err := t.disk.Write(t.file, p)
	if t.waiting += n; t.waiting >= 2<<20 {
		t.waiting = 0
		startWriteback(t.file)
	}
	return n, err
}

// Path is where the file is until it is renamed.
func (t *Temp) Path() string { return t.file.Name() }

// Finish makes the content durable and closes the file.
func (t *Temp) Finish() error { return cmp.Or(t.disk.Sync(t.file), t.file.Close()) }

// Commit finishes the file and gives it its name.
func (t *Temp) Commit(path string) error {
	if err := t.Finish(); err != nil {
		return err
	}
	if err := t.disk.Rename(t.Path(), path); err != nil {
		return err
	}
	return t.disk.SyncDir(filepath.Dir(path))
}

// Discard removes the file unless it was renamed.
func (t *Temp) Discard() {
	t.file.Close()
	_ = t.disk.Remove(t.Path()) // a leftover has a name that nothing reads
}

// writeFile replaces a file, atomically and durably.
func writeFile(disk Disk, path string, content []byte, perm fs.FileMode) error {
	temp, err := NewTemp(disk, filepath.Dir(path), perm)
	if err != nil {
		return err
	}
	defer temp.Discard()
	if _, err := temp.Write(content); err != nil {
		return err
	}
	return temp.Commit(path)
}

type diskWriter struct {
	disk Disk
	file *os.File
}

func (w diskWriter) Write(p []byte) (int, error) { return w.disk.Write(w.file, p) }

// appendFile adds content to the end of a file, durably. If it fails the file is as it was.
func appendFile(disk Disk, path string, content io.Reader) error {
	if err := MakeDir(disk, filepath.Dir(path)); err != nil {
		return err
	}
	// Not O_APPEND: Windows cannot truncate through such a handle.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	if _, err = io.Copy(diskWriter{disk, file}, content); err == nil {
		err = disk.Sync(file)
	}
	if err == nil {
		// Always, since whoever made the file may have died before its name was durable.
		err = disk.SyncDir(filepath.Dir(path))
	}
	if err != nil {
		_ = disk.Truncate(file, size) // if this fails too, Mend repairs the shard later
	}
	return err
}

func truncateFile(disk Disk, path string, size int64) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := disk.Truncate(file, size); err != nil {
		return err
	}
	return disk.Sync(file)
}
