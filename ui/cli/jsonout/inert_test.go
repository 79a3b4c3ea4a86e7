package jsonout

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unicode"
)

func TestInertJSONEscapesControlsWhereverAWriteIsCut(t *testing.T) {
	const recorded = "plain ASCII that runs past a word \x7f \u0085\u009b31m é 日本 😀 \u202egnp.exe \u2066\u061c \ufffd end"
	raw, err := json.Marshal(recorded)
	if err != nil {
		t.Fatal(err)
	}
	for size := 1; size <= len(raw); size++ {
		var out bytes.Buffer
		w := NewInertWriter(&out)
		for rest := raw; len(rest) > 0; {
			n, err := w.Write(bytes.Clone(rest[:min(size, len(rest))]))
			if err != nil {
				t.Fatal(err)
			}
			rest = rest[n:]
		}
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}
		var decoded string
		if err := json.Unmarshal(out.Bytes(), &decoded); err != nil || decoded != recorded {
			t.Fatalf("writes of %d bytes gave %q: %v", size, &out, err)
		}
		active := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
		if strings.ContainsFunc(out.String(), active) || !strings.Contains(out.String(), "é 日本 😀") {
			t.Fatalf("writes of %d bytes gave %q", size, &out)
		}
	}
}
