package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"precedent/app"
	"precedent/ui/tui/keys"
)

// scenes lead from the opening screen of the sample team to every view.
var scenes = map[string]string{
	"inbox":          "",
	"accept":         "a",
	"graph":          "2Gkkkkkkl<tab>",
	"graph-as-of":    "2Gkk@2026-03-31<enter>",
	"element":        "/seat holds<enter>",
	"decision":       "/expiring keys<enter>",
	"timeline":       "3",
	"timeline-as-of": "3[[m[[[",
	"diff":           "3[[[[[d",
	"branches":       "4",
	"branch":         "4fBoarding<enter><enter>",
	"branch-three":   "4fPricing<enter><enter> jl",
	"branch-edit":    "4fPricing<enter><enter>e",
	"resolve":        "4fBoarding<enter><enter>trIt needs no new hardware.",
	"preview":        "4fBoarding<enter><enter>trIt needs no new hardware.<ctrl+s>",
	"search-empty":   "/",
	"search":         "/scanner signal",
	"new":            "nLet dogs travel free<enter>service:Pricing<enter>pets=free<enter><enter>CALLS:se",
	"new-similar":    "nCheaper dogs<enter>service:Pricng<enter>",
	"palette":        "3<enter>:re",
	"filter":         "2fser",
	"map":            "2fservice:seat<enter>vh",
	"files":          "/services/boarding<enter>",
	"suggestions":    "6S",
	"dead-patterns":  "6M",
	"sync":           "5",
	"help":           "4<enter>?",
}

// varying is what differs from run to run: the temporary folder, install ids and durations.
var varying = regexp.MustCompile(`(file://)?/\S*tui\d*\S* *|(file://)?/\S*…|\bk[0-9a-f]{8}\b|[ \d]{4} ms`)

func checkGolden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want := strings.ReplaceAll(string(must(os.ReadFile(path))(t)), "\r\n", "\n")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s is out of date (go test ./ui/tui -update rewrites it):\n%s", path, diff)
	}
}

func (s *session) golden() string {
	var out strings.Builder
	for line := range strings.Lines(s.text()) {
		line = varying.ReplaceAllStringFunc(line, func(part string) string { return "#" + strings.Repeat(" ", len([]rune(part))-1) })
		fmt.Fprintln(&out, strings.TrimRight(line, " \n"))
	}
	return out.String()
}

// bothSizes is a screen at 120x36, and then at 80x24.
func bothSizes(open func(width, height int) *session) string {
	return open(120, 36).golden() + "\n" + open(80, 24).golden()
}

func TestGoldenScreens(t *testing.T) {
	for name, typed := range scenes {
		t.Run(name, func(t *testing.T) {
			checkGolden(t, filepath.Join("testdata", name+".golden"), bothSizes(func(width, height int) *session {
				return startSample(t, width, height).send(parseKeys(typed)...).finish()
			}))
		})
	}
}

func TestGoldenFirstRun(t *testing.T) {
	t.Run("welcome", func(t *testing.T) {
		checkGolden(t, "testdata/welcome.golden", bothSizes(func(width, height int) *session {
			return startSession(t, config{dir: filepath.Join(scratch, "none")}, width, height).finish()
		}))
	})
	t.Run("empty", func(t *testing.T) {
		empty := must(app.Init(t.TempDir(), app.Options{Actor: "Ada"}))(t)
		checkGolden(t, "testdata/empty.golden", bothSizes(func(width, height int) *session { return openStore(t, empty, width, height) }))
	})
}

func TestKeyReferenceIsCurrent(t *testing.T) {
	const head = "# Keys of the UI\n\n" +
		"`?` in [the UI](ui.md) lists the keys of the view that you are in. Text fields also take the usual editing keys,\n" +
		"such as `ctrl+a`, `ctrl+e`, `ctrl+u`, `ctrl+w` and `alt+b`.\n\n" +
		"<!-- `go test ./ui/tui -update` writes this page from ui/tui/keys/table.go. -->\n"
	checkGolden(t, "../../docs/keys.md", head+keys.Reference())
}
