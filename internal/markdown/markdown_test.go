package markdown

import (
	"testing"

	"github.com/yuin/goldmark/v2/ast"
)

// shown writes the text below a node, with brackets around what is emphasised.
func shown(parent ast.Node, source []byte) (text string) {
	for node := range parent.Children() {
		switch n := node.(type) {
		case *ast.Text:
			text += n.Value.Value(source)
		case *ast.Emphasis, *ast.Strong:
			text += "[" + shown(n, source) + "]"
		default:
			text += shown(n, source)
		}
	}
	return text
}

func TestMarksThatArePartOfTheWordsStay(t *testing.T) {
	const asTyped = ""
	for source, want := range map[string]string{
		"The pool is 2*4*8, or rows*columns*2":         asTyped,
		"From 2**8 to 2**16":                           asTyped,
		"*.go and *.md (*.txt,*.rst) at 2*3":           asTyped,
		"In **/api/** and src/*/cart/*":                asTyped,
		"In docs/*adr*.md, a/_b_/c and a/__tests__/c":  asTyped,
		"Set in __init__.py, a.__dict__, __slots__ or": asTyped,
		"Keep *one* **copy**, __Always__.":             "Keep [one] [copy], [Always].",
		"**Date**/**Author**: *now*.Then":              "[Date]/[Author]: [now].Then",
		"**Use *.go, at 2*4**":                         "[Use *.go, at 2*4]",
		"これは*重要*です":                                    "これは[重要]です",
	} {
		if want == asTyped {
			want = source
		}
		if got := shown(NewParser().Parse([]byte(source)), []byte(source)); got != want {
			t.Errorf("%q reads as %q, want %q", source, got, want)
		}
	}
}
