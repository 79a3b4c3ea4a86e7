package export

import (
	"bytes"
	"errors"
	"flag"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	gmhtml "github.com/yuin/goldmark/v2/renderer/html"
	"pgregory.net/rapid"
)

// TestMain seeds the property tests, unless -rapid.seed is given.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "2000"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	m.Run()
}

// rendering is what a git host would make of some Markdown.
type rendering struct {
	text     string
	live     []string // HTML and images
	local    []string // links that are not to the web
	web      []string // the targets of the other links
	diagrams int
}

var (
	// These read and render Markdown with all of GitHub's extensions, as a git host does.
	hostParser   = parser.New(parser.WithExtensions(extension.NewGFMParser()))
	hostRenderer = gmhtml.New(gmhtml.WithExtensions(extension.NewGFMHTMLRenderer()))
	tags         = regexp.MustCompile(`<[^>]*>`)
)

func inspect(markdown string) (r rendering) {
	source := []byte(markdown)
	root := hostParser.Parse(source)
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.RawHTML, *ast.HTMLBlock, *ast.Image:
			r.live = append(r.live, n.Kind().String())
		case *ast.Link:
			if target := n.Destination.Value(source); !strings.HasPrefix(target, "http") {
				r.local = append(r.local, target)
			} else {
				r.web = append(r.web, target)
			}
		case *ast.AutoLink:
			r.web = append(r.web, n.Destination.Value(source))
		case *ast.CodeBlock:
			if language, _ := n.Language(source); language == "mermaid" {
				r.diagrams++
			}
		}
		return ast.WalkContinue, nil
	})
	var page bytes.Buffer
	_ = hostRenderer.Render(&page, source, root)
	r.text = strings.ReplaceAll(html.UnescapeString(tags.ReplaceAllString(page.String(), "")), "\u2060", "")
	return r
}

func markup() *rapid.Generator[string] {
	pieces := []string{
		"\n", "\n\n", " ", "    ", "a", "1", ".", ")", "- ", "> ", "# ", "*", "_", "~~", "`", "```", "~~~", "mermaid\n", "\\", "|", "|-|-|\n", "[", "]", "!",
		"](javascript:x)", "[x]", "[x]: javascript:x", "<", ">", "<b>", "<div>", "<!--", "&lt;", "&#10;", "&#96;", "---\n", "===", "@", "$", ":",
		"http://a.example/", "www.b.example", "(", "#", "&", ";",
	}
	return rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 30).Draw(t, "pieces"), "")
	})
}

func TestEscapedTextShowsAsItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := markup().Draw(t, "text")
		want := strings.Join(strings.Fields(s), " ")
		for _, place := range []string{"%", "# %", "- %", "[%](http://example.com)", "| % |\n|---|"} {
			escaped := Markdown(s)
			if strings.HasPrefix(place, "[") {
				escaped = linkText(s)
			}
			if got := inspect(strings.Replace(place, "%", escaped, 1)); strings.TrimSpace(got.text) != want || len(got.live)+len(got.local) > 0 {
				t.Fatalf("in %q it shows as %+v, want %q", place, got, want)
			}
		}
	})
}

func TestNoRationaleDoesAnything(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rewritten := prose(markup().Draw(t, "before") + rapid.SampledFrom([]string{"", "http://a.example/"}).Draw(t, "address") + markup().Draw(t, "after"))
		if got := inspect(rewritten); len(got.live)+len(got.local)+got.diagrams > 0 {
			t.Fatalf("%+v in:\n%s", got, rewritten)
		}
	})
}

func TestARationaleKeepsItsStructure(t *testing.T) {
	const kept = "We *chose* **Go**: see `a_b` and [this](https://example.com/a?b=c).\nA second line.\n\n" +
		"- one\n  1. nested\n- two\n\n> quoted\n\n```go\nif a < b {}\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |"
	for from, want := range map[string]string{
		kept:                                  kept,
		"---\nstatus: done\n---\n# Title":     "```yaml\nstatus: done\n```\n\n### Title",
		"![chart](https://example.com/c.png)": "[chart](https://example.com/c.png)",
		"[next](0002-next.md) <b>x</b> @ann":  "next (0002-next.md) &lt;b\\>x&lt;/b\\> @&#8288;ann",
		"*a*\n\n" + strings.Repeat("[", 9000): "\\*a\\*\n\n" + strings.Repeat("\\[", 9000),
		"```mermaid\nflowchart\n```":          "```\nflowchart\n```",
	} {
		if diff := cmp.Diff(want, prose(from)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestATableOfShortRowsDoesNotSwell(t *testing.T) {
	table := func(columns int) string {
		return strings.Repeat("|a", columns) + "|\n" + strings.Repeat("|-", columns) + "|\n" + strings.Repeat("x\n", 2000)
	}
	if wide := table(1000); len(prose(wide)) > 10*len(wide) {
		t.Errorf("%d bytes became %d", len(wide), len(prose(wide)))
	}
	if got := prose(table(3)); !strings.HasPrefix(got, "| a | a | a |\n") {
		t.Errorf("an ordinary table became %.40q", got)
	}
}

func TestAWebAddressLeadsWhereItDid(t *testing.T) {
	for written, target := range map[string]string{
		"https://example.com/~ann/a_b_?x=1&y=2#part": "https://example.com/~ann/a_b_?x=1&y=2#part",
		"http://localhost:8080/a_/b#c":               "http://localhost:8080/a_/b#c",
		"https://example.com/wiki/Go_(language)":     "https://example.com/wiki/Go_%28language%29",
		"www.example.com/a#b":                        "http://www.example.com/a#b",
	} {
		sentence := "Read it (see " + written + "), please."
		for _, markdown := range []string{Markdown(sentence), prose(sentence)} {
			if got := inspect(markdown); len(got.web) != 1 || got.web[0] != target || strings.TrimSpace(got.text) != sentence {
				t.Errorf("%s shows as %+v", markdown, got)
			}
		}
	}
}
