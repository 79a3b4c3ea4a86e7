// Package pack writes and reads packs. A pack is a compressed copy of a run of one shard's segments, which
// saves a new member a request for each of them. It proves nothing: whoever reads one must verify its lines.
// This package makes no requests. docs/format.md describes the bytes.
package pack

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/zstd"

	"precedent/log"
	"precedent/model"
)

// These limits keep a small pack from filling the memory or the disk of its reader.
const (
	// maxRatio is how many times larger than the pack its content may be. Usual events shrink 4 to 10 times.
	maxRatio = 32
	// window is how much of the content a decoder must keep in memory.
	window = 1 << 20
	// maxHeader is the length of the longest first line.
	maxHeader = 64 << 10
)

// writtenWindow is the window of the packs that Encode makes. It fits in a processor's cache, which makes unpacking
// faster, and the packs only 2% larger.
const writtenWindow = 256 << 10

// Header is the first line of a pack. It says which segments follow.
type Header struct {
	// First is the position of the first segment, and Counts has the number of events in each segment.
	First  int   `json:"first"`
	Counts []int `json:"counts"`
	// Total is the number of events in the shard up to the pack's end, and Last is the hash of the last of them.
	Total int        `json:"total"`
	Last  model.Hash `json:"last_hash"`
}

// LastSeq returns the position of the last segment.
func (h Header) LastSeq() int { return h.First + len(h.Counts) - 1 }

// Events returns the number of events in the pack.
func (h Header) Events() (events int) {
	for _, count := range h.Counts {
		events += count
	}
	return events
}

func (h Header) possible() bool {
	outOfRange := func(n int) bool { return n < 1 || n >= 1<<30 }
	return len(h.Counts) > 0 && !slices.ContainsFunc(h.Counts, outOfRange) && !outOfRange(h.First) && h.Events() <= h.Total
}

// Encode returns the pack of a header and the lines of its segments. If they shrink more than a reader
// allows, it pads the pack.
func Encode(h Header, lines *io.SectionReader) ([]byte, error) {
	header, _ := json.Marshal(h) // strings and numbers always encode
	header = append(header, '\n')
	smallest := (int64(len(header))+lines.Size())/maxRatio + 1
	var packed bytes.Buffer
	encoder, err := zstd.NewWriter(&packed, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(writtenWindow))
	if err != nil {
		return nil, err
	}
	_, err = io.Copy(encoder, io.MultiReader(bytes.NewReader(header), lines))
	if err = errors.Join(err, encoder.Close()); err != nil {
		return nil, err
	}
	missing := smallest - int64(packed.Len())
	if missing <= 0 {
		return packed.Bytes(), nil
	}
	padding := zstd.Header{Skippable: true, SkippableSize: uint32(missing)}
	content, err := padding.AppendTo(packed.Bytes())
	return append(content, make([]byte, missing)...), err
}

// Reader reads the lines of a pack. A fault of the pack is a *log.RejectedError. Any other error comes
// from the download.
type Reader struct {
	Header
	*bufio.Reader
	decoder *zstd.Decoder
}

// Open reads the header of a pack that is size bytes long. The caller must Close the Reader.
func Open(download io.Reader, size int64) (*Reader, error) {
	source := &source{Reader: download}
	decoder, err := zstd.NewReader(source, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(window), zstd.WithDecoderLowmem(false))
	if err != nil {
		return nil, err
	}
	r := &Reader{Reader: bufio.NewReaderSize(&content{decoder, source, size * maxRatio}, maxHeader), decoder: decoder}
	line, err := r.ReadSlice('\n')
	noLine := errors.Is(err, io.EOF) || errors.Is(err, bufio.ErrBufferFull)
	if noLine || err == nil && (json.Unmarshal(line, &r.Header) != nil || !r.possible()) {
		err = &log.RejectedError{Err: errors.New("the pack has no valid header")}
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Close frees the decoder. It does not close the download.
func (r *Reader) Close() { r.decoder.Close() }

// source remembers why a download failed, because the decoder reports a cut download and a cut pack alike.
type source struct {
	io.Reader
	failure error
}

func (s *source) Read(p []byte) (int, error) {
	n, err := s.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		s.failure = err
	}
	return n, err
}

// content is what a pack decompresses to. It fails once it has given more than the allowed bytes.
type content struct {
	decoder *zstd.Decoder
	source  *source
	allowed int64
}

func (c *content) Read(p []byte) (int, error) {
	n, err := c.decoder.Read(p)
	c.allowed -= int64(n)
	switch {
	case c.source.failure != nil:
		return 0, c.source.failure
	case c.allowed < 0:
		return 0, &log.RejectedError{Err: fmt.Errorf("the pack expands to more than %d times its size", maxRatio)}
	case err != nil && !errors.Is(err, io.EOF):
		return 0, &log.RejectedError{Err: fmt.Errorf("the pack cannot be decompressed: %w", err)}
	}
	return n, err
}
