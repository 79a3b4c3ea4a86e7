package log

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"slices"
	"strings"
	"time"

	"precedent/model"
	"precedent/model/codes"
)

const blockSize = 1 << 20

// Shard is one install's events, as they were when it was listed.
type Shard struct {
	Install model.InstallID
	Path    string
	Size    int64
	ModTime time.Time
}

// Shards lists the shards by install id.
func (s *Store) Shards() ([]Shard, error) { return ShardsIn(s.Path(shardsDir)) }

// ShardsIn lists the shards in any folder.
func ShardsIn(dir string) ([]Shard, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	shards := make([]Shard, 0, len(entries))
	for _, entry := range entries {
		name, ok := strings.CutSuffix(entry.Name(), shardSuffix)
		if install := model.InstallID(name); ok && ValidInstall(install) {
			shard, err := Shard{Install: install, Path: dir + string(os.PathSeparator) + entry.Name()}.stat()
			if err != nil {
				return nil, err
			}
			shards = append(shards, shard)
		}
	}
	slices.SortFunc(shards, func(a, b Shard) int { return strings.Compare(string(a.Install), string(b.Install)) })
	return shards, nil
}

// Shard is the shard of one install, which is empty if the store has none.
func (s *Store) Shard(install model.InstallID) (Shard, error) {
	if !ValidInstall(install) {
		return Shard{}, fmt.Errorf("%q is not an install id", install)
	}
	return Shard{Install: install, Path: s.Path(shardsDir + "/" + string(install) + shardSuffix)}.stat()
}

func (shard Shard) stat() (Shard, error) {
	info, err := os.Stat(shard.Path)
	if err == nil {
		return Shard{shard.Install, shard.Path, info.Size(), info.ModTime()}, nil
	} else if errors.Is(err, fs.ErrNotExist) {
		return Shard{Install: shard.Install, Path: shard.Path}, nil
	}
	return shard, err
}

// Snapshot lists the shards while no write is under way, so no size includes a write that may still fail.
func (s *Store) Snapshot() ([]Shard, error) {
	unlock, err := s.RLock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	return s.Shards()
}

// Flush makes a shard durable, in case its writer was killed between writing and flushing.
func (s *Store) Flush(shard Shard) error { return appendFile(s.disk, shard.Path, bytes.NewReader(nil)) }

// Append adds whole lines to this install's shard, durably. If it fails the shard is as it was.
// It refuses under another machine or user. The caller holds Lock.
func (s *Store) Append(lines []byte) error {
	if len(lines) == 0 {
		_, err := s.Writer()
		return err
	} else if lines[len(lines)-1] != '\n' {
		return errors.New("only whole lines can be added to a shard")
	}
	return s.AppendFrom(bytes.NewReader(lines))
}

// AppendFrom is Append for lines of any number, which the caller knows to be whole.
func (s *Store) AppendFrom(lines io.Reader) error {
	install, err := s.Writer()
	if err != nil {
		return err
	}
	shard, err := s.Shard(install)
	if err != nil {
		return err
	}
	if _, err := s.Mend(shard); err != nil {
		return err
	}
	return NotRecorded(appendFile(s.disk, shard.Path, lines))
}

// NotRecorded turns a failure to write new events to the disk into a refusal. A nil err stays nil.
func NotRecorded(err error) error {
	if IsDiskFull(err) {
		return model.Refuse(codes.DiskFull, "nothing was recorded: %w", err)
	} else if err != nil {
		return model.Refuse(codes.StoreUnusable, "nothing was recorded: %w", err)
	}
	return nil
}

// Block is a run of whole lines, each with its newline.
type Block struct {
	Offset int64
	Lines  []byte
}

// ErrLongLine means that a line is above the limit for reading.
var ErrLongLine = fmt.Errorf("the line is longer than %d MiB", model.MaxReadLine>>20)

var errNoNewline = errors.New("the last line is cut short")

// Blocks yields the shard's bytes from offset to shard.Size, in blocks of about 1 MiB. It calls take for the
// buffer of each block, and does not use that buffer again after yielding it. A line longer than
// model.MaxReadLine, or a last line with no newline, is a *DamageError.
func (shard Shard) Blocks(offset int64, take func() []byte) iter.Seq2[Block, error] {
	return func(yield func(Block, error) bool) {
		if offset >= shard.Size {
			return
		}
		file, err := os.Open(shard.Path)
		if err != nil {
			yield(Block{}, err)
			return
		}
		defer file.Close()
		for at := offset; at < shard.Size; {
			lines, err := shard.readBlock(file, at, take()[:0])
			if !yield(Block{at, lines}, err) || err != nil {
				return
			}
			at += int64(len(lines))
		}
	}
}

func (shard Shard) readBlock(file io.ReaderAt, offset int64, buffer []byte) ([]byte, error) {
	for {
		have := len(buffer)
		more := int(min(blockSize, shard.Size-offset-int64(have), int64(model.MaxReadLine+1-have)))
		if have > model.MaxReadLine {
			return nil, shard.Damage(offset, ErrLongLine)
		} else if more == 0 {
			return nil, shard.Damage(offset, errNoNewline)
		}
		buffer = slices.Grow(buffer, more)[:have+more]
		if _, err := file.ReadAt(buffer[have:], offset+int64(have)); err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", shard.Path, err)
		}
		// The loop goes on only while the buffer holds no newline, so the limit above applies to a single line.
		if end := bytes.LastIndexByte(buffer[have:], '\n'); end >= 0 {
			return buffer[:have+end+1], nil
		}
	}
}

// Line is one line of a shard, without its newline.
type Line struct {
	Offset int64
	Bytes  []byte
}

// Lines yields the lines from offset on, unchecked. Each is valid until the next is yielded.
func (shard Shard) Lines(offset int64) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		var buffer []byte
		for block, err := range shard.Blocks(offset, func() []byte { return buffer }) {
			if err != nil {
				yield(Line{}, err)
				return
			}
			buffer = block.Lines
			at := block.Offset
			for text := range bytes.Lines(block.Lines) {
				if !yield(Line{at, text[:len(text)-1]}, nil) {
					return
				}
				at += int64(len(text))
			}
		}
	}
}
