// Package secret finds credentials in text. It looks for three things:
//
//   - a form that only a credential has, such as a GitHub token or `curl -u ada:…` (patterns.go)
//   - a password in a URL (url.go)
//   - a value given to a name that means a credential, such as `DB_PASSWORD=…` (names.go)
//
// values.go tells a real value from a placeholder, a reference or an ordinary word.
// The package does no work until it is first called, and its time grows in step with the text.
// Find and Kinds return only the kind of a credential, so their answers are safe to show.
package secret

import (
	"iter"
	"slices"
	"strings"
)

// window is how many bytes are read from the place where a credential may start.
const window = 512

// A find is a credential of some kind at text[start:end].
type find struct {
	kind       string
	start, end int
}

// Find returns the kind of a credential in the text, such as "a GitHub token", or "" if it sees none.
func Find(text string) string {
	for f := range finds(text) {
		return f.kind
	}
	return ""
}

// Kinds returns each kind of credential in the text once. A credential that fits two kinds, as
// `token=ghp_…` does, counts only as the more exact one.
func Kinds(text string) []string {
	var kinds []string
	var taken []bool // for each byte of the text, whether it is part of a credential
	for f := range finds(text) {
		if taken == nil {
			taken = make([]bool, len(text))
		}
		if !slices.Contains(taken[f.start:f.end], true) && !slices.Contains(kinds, f.kind) {
			kinds = append(kinds, f.kind)
		}
		for i := f.start; i < f.end; i++ {
			taken[i] = true
		}
	}
	return kinds
}

// Credentials returns the text of each credential, for a caller that removes them. It must never be shown.
func Credentials(text string) []string {
	var all []string
	unescaped := unescape(text)
	for f := range finds(text) {
		credential := unescaped[f.start:f.end]
		if login, isLogin := strings.CutSuffix(credential, "@"); isLogin {
			credential = login[strings.IndexByte(login, ':')+1:]
		}
		if credential != "" {
			all = append(all, credential)
		}
	}
	return all
}

// LooksGenerated reports whether a word looks like something that a program made, and not a person.
func LooksGenerated(word string) bool { return isRandom(word) }

// unescaper undoes what JSON, Markdown and word processors do to pasted text. It never makes text longer.
var unescaper = strings.NewReplacer(
	`\\n`, "\n", `\n`, "\n", `\r`, "\r", `\t`, "\t", `\\\"`, `"`, `\"`, `"`, `\/`, "/", `\_`, "_",
	`\u0026`, "&", `\u003c`, "<", `\u003e`, ">", "&amp;", "&", "&quot;", `"`,
	"“", `"`, "”", `"`, "‘", "'", "’", "'", "\u00a0", " ", "：", ":",
)

// unescape applies the unescaper, which is slow, only to text that has the first byte of something that it replaces.
func unescape(text string) string {
	for _, first := range []byte{'\\', '&', "“"[0], "\u00a0"[0], "："[0]} {
		if strings.IndexByte(text, first) >= 0 {
			return unescaper.Replace(text)
		}
	}
	return text
}

// finds yields the credentials in the text, the most exact kinds first. Positions are those in the unescaped text.
func finds(text string) iter.Seq[find] {
	return func(yield func(find) bool) {
		text := unescape(text)
		for _, search := range []func(string) iter.Seq[find]{findPatterns, findInURLs, findNamed} {
			for f := range search(text) {
				if !yield(f) {
					return
				}
			}
		}
	}
}

// ahead returns at most n bytes of the text, from start on.
func ahead(text string, start, n int) string { return text[start:min(start+n, len(text))] }

func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isLower(c byte) bool        { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool        { return 'A' <= c && c <= 'Z' }
func isAlphanumeric(c byte) bool { return isDigit(c) || isLower(c) || isUpper(c) }
