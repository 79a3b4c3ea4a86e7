package cli

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"

	"github.com/segmentio/encoding/json"
)

// envelope is the keys that any answer may have.
type envelope struct {
	OK    bool   `json:"ok"`
	Error string `json:"error,omitempty"`
	Hint  string `json:"hint,omitempty"`
	// Initialized is false, and Note says why, where an answer is empty because there is no store.
	Initialized *bool  `json:"initialized,omitempty"`
	Note        string `json:"note,omitempty"`
	// SyncWarning says that syncing is failing, so the answer may be out of date.
	SyncWarning string `json:"sync_warning,omitempty"`
}

// writeJSON writes the keys of head and of body, which is a struct, as one object on one line.
func writeJSON[T any](w io.Writer, head envelope, body *T) error {
	start, err := json.Append(nil, &head, 0)
	if err != nil {
		return err
	}
	rest, err := json.Append(nil, body, json.SortMapKeys)
	if err != nil {
		return err
	}
	if start = start[:len(start)-1]; len(rest) > len("{}") {
		start = append(start, ',')
	}
	out := newInertJSON(w)
	for _, part := range [][]byte{start, rest[1:], {'\n'}} {
		if _, err := out.Write(part); err != nil {
			return err
		}
	}
	return out.Flush()
}

// inertJSON passes JSON on with its meaning unchanged, escaping what encoders leave raw and a
// terminal would act on: DEL, the C1 controls and those that reorder text. Pipes get the same,
// since they often end at a terminal.
type inertJSON struct {
	out     *bufio.Writer
	partial []byte // the start of a character that the last Write cut
}

func newInertJSON(w io.Writer) *inertJSON { return &inertJSON{out: bufio.NewWriterSize(w, 64<<10)} }

func (w *inertJSON) Write(p []byte) (int, error) {
	n := len(p)
	if len(w.partial) > 0 {
		p, w.partial = append(w.partial, p...), nil
	}
	for at := skipPlain(p, 0); at < len(p); at = skipPlain(p, at) {
		if !utf8.FullRune(p[at:]) {
			p, w.partial = p[:at], append(w.partial, p[at:]...)
			break
		}
		r, size := utf8.DecodeRune(p[at:])
		if at += size; r == utf8.RuneError || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			fmt.Fprintf(w.out, `%s\u%04x`, p[:at-size], r) // the next Write returns its error
			p, at = p[at:], 0
		}
	}
	_, err := w.out.Write(p)
	return n, err
}

// Flush writes out what is buffered.
func (w *inertJSON) Flush() error { return w.out.Flush() }

// skipPlain returns the place of the first byte from at that is DEL or above, eight at a time.
func skipPlain(p []byte, at int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; at+8 <= len(p); at += 8 {
		if word := binary.LittleEndian.Uint64(p[at:]); (word|(word+ones))&highs != 0 {
			break
		}
	}
	for at < len(p) && p[at] < 0x7f {
		at++
	}
	return at
}
