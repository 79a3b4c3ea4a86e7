package pack

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"

	"precedent/log"
	"precedent/remote/listing"
)

var header = Header{First: 3, Counts: []int{1, 2}, Total: 9, Last: "sha256:abc"}

const headerLine = `{"first":3,"counts":[1,2],"total":9,"last_hash":"sha256:abc"}` + "\n"

func encode(t testing.TB, lines string) []byte {
	content, err := Encode(header, io.NewSectionReader(strings.NewReader(lines), 0, int64(len(lines))))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// decode returns what it could read before any error.
func decode(download io.Reader, size int) (Header, string, error) {
	r, err := Open(download, int64(size))
	if err != nil {
		return Header{}, "", err
	}
	defer r.Close()
	lines, err := io.ReadAll(r)
	return r.Header, string(lines), err
}

func compress(text string, options ...zstd.EOption) []byte {
	var packed bytes.Buffer
	encoder, _ := zstd.NewWriter(&packed, append([]zstd.EOption{zstd.WithWindowSize(window)}, options...)...)
	_, _ = io.Copy(encoder, strings.NewReader(text))
	_ = encoder.Close()
	return packed.Bytes()
}

func TestPackGivesBackItsLinesHoweverWellTheyCompress(t *testing.T) {
	for _, lines := range []string{"a\nb\nc\n", strings.Repeat("x", 5<<20) + "\n"} {
		content := encode(t, lines)
		if h, got, err := decode(bytes.NewReader(content), len(content)); err != nil || got != lines || !reflect.DeepEqual(h, header) {
			t.Errorf("%+v and %d of %d bytes: %v", h, len(got), len(lines), err)
		}
	}
}

func TestInvalidPackIsRejected(t *testing.T) {
	whole := encode(t, "a\nb\nc\n")
	for name, content := range map[string][]byte{
		"cut short":      whole[:len(whole)-2],
		"not compressed": []byte(headerLine),
		"no header":      compress("a\n"),
		"no line":        compress(strings.TrimSpace(headerLine)),
		"no segments":    compress(`{"first":1,"counts":[],"total":1}` + "\n"),
		"empty segment":  compress(`{"first":1,"counts":[0],"total":1}` + "\n"),
		"bomb":           compress(headerLine + strings.Repeat("\n", 16<<20)),
		"large window":   append(compress(headerLine+strings.Repeat("ab", 1<<20), zstd.WithWindowSize(8<<20)), make([]byte, 1<<20)...),
	} {
		_, lines, err := decode(bytes.NewReader(content), len(content))
		if !errors.As(err, new(*log.RejectedError)) || len(lines) > min(maxRatio*len(content), window) {
			t.Errorf("%s: read %d bytes out of %d: %v", name, len(lines), len(content), err)
		}
	}
}

func TestCutDownloadIsNoFaultOfThePack(t *testing.T) {
	content := encode(t, "a\nb\nc\n")
	_, _, err := decode(io.MultiReader(bytes.NewReader(content[:20]), iotest.ErrReader(io.ErrUnexpectedEOF)), len(content))
	if err == nil || errors.As(err, new(*log.RejectedError)) {
		t.Errorf("got %v", err)
	}
}

func TestSplitEndsARunAtEitherLimit(t *testing.T) {
	segments := listing.Entries{{Size: 1}, {Size: 1}, {Size: 1}, {Size: 4}, {Size: 6}, {Size: 50}, {Size: 2}}
	runs, rest := Size{Segments: 3, Bytes: 10}.Split(segments)
	if !reflect.DeepEqual(runs, []listing.Entries{segments[:3], segments[3:5], segments[5:6]}) || len(rest) != 1 {
		t.Errorf("%v and %v", runs, rest)
	}
}

func FuzzPack(f *testing.F) {
	f.Add(encode(f, "a\nb\nc\n"))
	f.Fuzz(func(t *testing.T, content []byte) {
		if _, lines, err := decode(bytes.NewReader(content), len(content)); len(lines) > maxRatio*len(content) || err != nil && !errors.As(err, new(*log.RejectedError)) {
			t.Errorf("read %d bytes out of %d: %v", len(lines), len(content), err)
		}
	})
}
