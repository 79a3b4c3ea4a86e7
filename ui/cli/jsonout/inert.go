package jsonout

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"
)

// InertWriter passes JSON on with its meaning unchanged, escaping what encoders leave raw and a
// terminal would act on: DEL, the C1 controls and those that reorder text. Pipes get the same,
// since they often end at a terminal.
type InertWriter struct {
	out     *bufio.Writer
	partial []byte // the start of a character that the last Write cut
}

// NewInertWriter returns an InertWriter to w. Call Flush after the last write.
func NewInertWriter(w io.Writer) *InertWriter {
	return &InertWriter{out: bufio.NewWriterSize(w, 64<<10)}
}

func (w *InertWriter) Write(p []byte) (int, error) {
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
		at += size
		if r == utf8.RuneError || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			fmt.Fprintf(w.out, `%s\u%04x`, p[:at-size], r) // the next Write returns its error
			p, at = p[at:], 0
		}
	}
	_, err := w.out.Write(p)
	return n, err
}

// Flush writes out what is buffered.
func (w *InertWriter) Flush() error { return w.out.Flush() }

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
