package text_test

import (
	"testing"

	"precedent/ui/text"
)

func TestInert(t *testing.T) {
	for in, want := range map[string]string{
		"plain 发票 👩‍💻\nnext":    "plain 发票 👩‍💻\nnext",
		"\x1b]52;c;AAAA\a":      "␛]52;c;AAAA␇",
		"one\r\ntwo\rover":      "one\ntwo␍over",
		"a\tb":                  "a    b",
		"\u009b2J\x7f":          "<U+009B>2J<U+007F>",
		"safe\u202etxt.exe":     "safe<U+202E>txt.exe",
		"raw \x9b is not UTF-8": "raw \ufffd is not UTF-8",
	} {
		if got := text.Inert(in); got != want {
			t.Errorf("Inert(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestLineKeepsToOneLine(t *testing.T) {
	if got, want := text.Line(" two\r\n\tlines\x1b "), "two lines␛"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
