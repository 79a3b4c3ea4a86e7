package hook_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"precedent/ui/hook"
)

func TestCodexIsToldOfWhatItsShellReads(t *testing.T) {
	s := newShop(t)
	for _, file := range []string{"src/cart/a.go", "src/cart/b c.go", "docs/a.md"} {
		path := filepath.Join(s.top, file)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	codex, _ := hook.Named("codex")
	for command, readsCart := range map[string]bool{
		`cat src/cart/a.go`:                       true,
		`cd src/cart && cat a.go`:                 true,
		`cd src; cd "cart"; /bin/cat 'b c.go'`:    true,
		`(cd docs && ls); cat src/cart/a.go`:      true,
		`cat "src/cart"/*.go | head`:              true,
		`bash -lc "cat \"src/cart/b c.go\""`:      true,
		`/bin/zsh -l -c 'cd src && nl cart/a.go'`: true,
		`rg -n "a|b" src/cart`:                    true,
		`grep -r -A 3 foo src/`:                   true,
		`cd src/cart && rg foo`:                   true,
		`cd docs && cat src/cart/a.go`:            false,
		`cd src/cart && git log | grep foo`:       false,
		`cat 'src/cart/*.go'`:                     false,
		`cat src/cart`:                            false,
		`rg src docs`:                             false,
		`rg foo`:                                  false,
		`echo "cat src/cart/a.go"`:                false,
		`ls src/cart) "; cd; bash -c`:             false,
	} {
		event := fmt.Sprintf(`{"session_id": %[1]q, "cwd": %[2]q, "hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": %[1]q}}`, command, s.top)
		output, err := codex.Answer(t.Context(), strings.NewReader(event), "")
		if err != nil || strings.Contains(string(output), "Keep carts") != readsCart {
			t.Errorf("%s: %v %s", command, err, output)
		}
	}
}
