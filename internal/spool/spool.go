// Package spool holds output of any length until it can be written.
package spool

import (
	"bytes"
	"io"
	"math"
	"os"

	"precedent/model"
	"precedent/model/codes"
)

// Buffer holds output until the store has been left, so that a slow reader of it keeps nobody
// waiting. All but its last megabyte is in a temporary file. The zero value is empty.
type Buffer struct {
	// Dir is where the file is made. "" is the system's temporary folder.
	Dir string

	file   *os.File
	latest bytes.Buffer
}

func (s *Buffer) Write(p []byte) (n int, err error) {
	const inMemory = 1 << 20
	if s.latest.Len()+len(p) <= inMemory {
		return s.latest.Write(p)
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp(s.Dir, "precedent-output-"); err == nil {
			_ = os.Remove(s.file.Name()) // so that nothing is left after a kill; Windows has to wait for Close
		}
	}
	if err == nil {
		_, err = s.latest.WriteTo(s.file)
	}
	if err != nil && s.Dir != "" {
		return 0, err
	} else if err != nil {
		return 0, model.Refuse(codes.NoTempFolder, "%w", err).Advise("a long answer needs room in the temporary folder: make some, or name another in TMPDIR")
	}
	return s.latest.Write(p)
}

// IsEmpty reports whether nothing has been written.
func (s *Buffer) IsEmpty() bool { return s.file == nil && s.latest.Len() == 0 }

// Reader returns what has been written.
func (s *Buffer) Reader() io.Reader {
	if s.file == nil {
		return bytes.NewReader(s.latest.Bytes())
	}
	return io.MultiReader(io.NewSectionReader(s.file, 0, math.MaxInt64), bytes.NewReader(s.latest.Bytes()))
}

// WriteTo passes on what has been written.
func (s *Buffer) WriteTo(w io.Writer) (n int64, err error) { return io.Copy(w, s.Reader()) }

// Close drops what it holds, and leaves it empty.
func (s *Buffer) Close() {
	if s.file != nil {
		s.file.Close()
		_ = os.Remove(s.file.Name())
	}
	*s = Buffer{Dir: s.Dir}
}
