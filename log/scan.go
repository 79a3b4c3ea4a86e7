package log

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"sync"

	"precedent/model"
)

var scanners = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 256<<10) }}

// Scan yields the lines of a stream that came from elsewhere, in bounded memory. Each is valid until the next
// is yielded. It drops blank lines and the white space around a line, since no hash covers them.
//
// A line that is too long is yielded as ErrLongLine, and the caller may go on. An error from r ends the
// stream, and the line that it cut short is not yielded.
func Scan(r io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		reader := scanners.Get().(*bufio.Reader)
		reader.Reset(r)
		defer scanners.Put(reader)
		defer reader.Reset(nil)
		for skipping := false; ; {
			line, err := readLine(reader)
			switch {
			case errors.Is(err, ErrLongLine):
				if !skipping && !yield(nil, err) {
					return
				}
				skipping = !bytes.HasSuffix(line, []byte{'\n'})
				continue
			case err != nil && !errors.Is(err, io.EOF):
				yield(nil, err)
				return
			}
			if line = bytes.TrimSpace(line); len(line) > 0 && !skipping && !yield(line, nil) || err != nil {
				return
			}
			skipping = false
		}
	}
}

func readLine(reader *bufio.Reader) ([]byte, error) {
	var long []byte
	for {
		part, err := reader.ReadSlice('\n')
		full := errors.Is(err, bufio.ErrBufferFull)
		if !full && long == nil {
			return part, err
		}
		if long = append(long, part...); len(bytes.TrimSuffix(long, []byte{'\n'})) > model.MaxReadLine {
			return long, ErrLongLine
		} else if !full {
			return long, err
		}
	}
}
