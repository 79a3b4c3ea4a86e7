package model

import (
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// DecodeText reads a file as people save it: UTF-8, with or without a byte order mark, or
// UTF-16 with one. Bytes that are not UTF-8 pass through, for the caller to refuse.
func DecodeText(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}
