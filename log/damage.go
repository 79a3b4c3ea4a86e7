package log

import (
	"bytes"
	"fmt"
	"os"
	"strings"

	"precedent/model"
	"precedent/model/codes"
)

// DamageError is a line of a shard that cannot be trusted.
type DamageError struct {
	Install model.InstallID
	Path    string
	Line    int
	Offset  int64
	Err     error
}

func (e *DamageError) Error() string {
	return fmt.Sprintf("%s is damaged at line %d (byte %d): %v", e.Path, e.Line, e.Offset, e.Err)
}

func (e *DamageError) Unwrap() error { return e.Err }

// Damage returns a refusal that wraps a *DamageError for the line at offset.
func (shard Shard) Damage(offset int64, cause error) error {
	damage := &DamageError{shard.Install, shard.Path, 1, offset, cause}
	shard.Size = offset
	for _, err := range shard.Lines(0) {
		if err != nil {
			break
		}
		damage.Line++
	}
	return model.Refuse(codes.DamagedShard, "%w", damage)
}

// Mend repairs a shard that does not end in a newline, and returns it as it then is. A complete last line
// gets its newline, and one that was cut short is set aside. The caller holds Lock.
func (s *Store) Mend(shard Shard) (Shard, error) {
	if shard.Size == 0 {
		return shard, nil
	}
	start, rest, err := shard.lineEndingAt(shard.Size)
	switch {
	case err != nil || start == shard.Size:
		return shard, err
	case model.CheckHash(rest) == nil:
		err = appendFile(s.disk, shard.Path, strings.NewReader("\n"))
	default:
		_, err = s.Cut(shard, start, Torn)
	}
	if err != nil {
		return shard, fmt.Errorf("cannot mend the last line of %s: %w", shard.Path, err)
	}
	return shard.stat()
}

// lineEndingAt returns the offset and text of the line whose last byte is just before end. The text is nil
// if the line is too long to read.
func (shard Shard) lineEndingAt(end int64) (start int64, text []byte, err error) {
	file, err := os.Open(shard.Path)
	if err != nil {
		return 0, nil, err
	}
	defer file.Close()
	start = end
	for step := int64(2 << 10); start > 0; step = min(2*step, blockSize) {
		window := make([]byte, min(step, start))
		start -= int64(len(window))
		if _, err := file.ReadAt(window, start); err != nil {
			return 0, nil, fmt.Errorf("cannot read %s: %w", shard.Path, err)
		}
		if i := bytes.LastIndexByte(window, '\n'); i >= 0 {
			start += int64(i) + 1
			break
		}
	}
	if end-start <= model.MaxReadLine {
		text = make([]byte, end-start)
		_, err = file.ReadAt(text, start)
	}
	return start, text, err
}
