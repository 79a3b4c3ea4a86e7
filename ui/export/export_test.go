package export

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/model/codes"
)

// awkward is text that means something to one of the formats.
var awkward = []string{
	`<script>alert(1)</script>`, `a"]; evil [label="b`, `"] --> x; click x href "javascript:alert(1)`, `%%{init: {"theme":"x"}}%%`,
	`=HYPERLINK("http://example.com")`, `../../outside`, `back\slash \N &lt; \`, "![i](http://example.com/i.png) | `x`",
	"direction TB", "$$x$$ fa:fa-user", "购物车 ✓", "style a:b#c; end",
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newStore(t *testing.T, actor string) *app.App {
	t.Helper()
	t.Setenv("PRECEDENT_HOME", t.TempDir())
	return must(app.Init(filepath.Join(t.TempDir(), "store"), app.Options{Actor: actor}))
}

func record(a *app.App, e app.Entry) { must(a.Record(context.Background(), e, app.WriteOptions{})) }

func awkwardStore(t *testing.T) *app.App {
	t.Helper()
	a := newStore(t, "Ann")
	for _, s := range awkward {
		record(a, app.Entry{
			Title: s, On: "thing:" + s, Why: s + "\n\n```mermaid\nflowchart\n```\n\x1b[2J", Author: s, Date: "2024-01-05",
			Set: []string{"key=" + s}, Link: []string{"USES:service:Hub"}, Refs: []string{"x:javascript:alert(1)", "https://example.com/a_(b)"},
		})
	}
	return a
}

func exported(a *app.App, r Request) string {
	var out bytes.Buffer
	must(Write(context.Background(), a, r, &out))
	return out.String()
}

func tree(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			files[name] = string(must(os.ReadFile(filepath.Join(dir, name))))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// checkPages checks that every page is harmless, that every link between pages leads to one, and that every page is linked to.
func checkPages(t *testing.T, pages map[string]string) {
	t.Helper()
	linked := map[string]bool{indexPage: true}
	for name, content := range pages {
		found := inspect(strings.TrimPrefix(content, ownMark))
		if len(found.live) > 0 || found.diagrams > 0 && strings.HasPrefix(name, decisionsDir) || strings.Contains(content, "\x1b") {
			t.Errorf("%s holds %q:\n%s", name, found.live, content)
		}
		for _, target := range found.local {
			if linked[path.Join(path.Dir(name), target)] = true; pages[path.Join(path.Dir(name), target)] == "" {
				t.Errorf("%s links to %s, which is no page", name, target)
			}
		}
	}
	if len(linked) != len(pages) {
		t.Errorf("%d of %d pages are linked to", len(linked), len(pages))
	}
}

func TestPagesAreHarmlessLinkedAndInsideTheFolder(t *testing.T) {
	parent := t.TempDir()
	out := filepath.Join(parent, "a", "out")
	result := must(Write(t.Context(), awkwardStore(t), Request{Format: "md", Out: out}, io.Discard))
	pages := tree(t, out)
	checkPages(t, pages)
	if want := 2*len(awkward) + 2; len(pages) != want || result.Files != want || len(tree(t, parent)) != want {
		t.Errorf("%d pages, %+v, want %d", len(pages), result, want)
	}
	for _, s := range awkward {
		if !strings.Contains(inspect(pages[indexPage]).text, "thing:"+s) {
			t.Errorf("the index does not show %q", s)
		}
	}
}

func TestLongListsGetPagesOfTheirOwn(t *testing.T) {
	a, out := newStore(t, "Ann"), t.TempDir()
	var drafts []model.Draft
	for i := range maxRows + 1 {
		drafts = append(drafts, model.Draft{Title: fmt.Sprint("D", i), Mutations: []model.DraftMutation{
			{Op: model.AddLink, From: fmt.Sprint("service:S", i), Link: "USES", To: "service:Hub"},
			{Op: model.SetProp, Element: "service:Hub", Key: fmt.Sprint("k", i), Value: "v"}}})
	}
	must(a.Ingest(t.Context(), drafts, app.WriteOptions{}))
	must(Write(t.Context(), a, Request{Format: "md", Out: out}, io.Discard))
	pages := tree(t, out)
	checkPages(t, pages)
	if pages["decisions-2.md"] == "" || pages["elements-2.md"] == "" || len(pages[indexPage]) > 1000 {
		t.Errorf("the index is:\n%.1000s", pages[indexPage])
	}
	for name, content := range pages {
		if rows := strings.Count(content, "\n| "); rows > maxRows+1 {
			t.Errorf("%s has %d rows", name, rows)
		}
	}
	hub := strings.TrimSuffix(elementPath(must(a.Element(t.Context(), "service:Hub", time.Time{}, 1)).ElementRef), ".md")
	if older := pages[hub+"-history-1.md"]; !strings.Contains(pages[hub+"-history-2.md"], "[D500]") || strings.Index(older, "[D499]") > strings.Index(older, "[D0]") {
		t.Errorf("the history is out of order:\n%.1000s", older)
	}

	must(a.Rename(t.Context(), "service:Hub", "service:Centre", "Clearer.", app.WriteOptions{}))
	must(Write(t.Context(), a, Request{Format: "md", Out: out}, io.Discard))
	checkPages(t, tree(t, out))
}

func TestAnExportThatIsCutShortDoesNoHarm(t *testing.T) {
	a, out := awkwardStore(t), t.TempDir()
	file := Request{Format: "csv", Out: filepath.Join(out, "all.csv")}
	must(Write(t.Context(), a, file, io.Discard))
	whole := tree(t, out)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	file.Format = "ndjson"
	if _, err := Write(ended, a, file, io.Discard); !errors.Is(err, context.Canceled) || !cmp.Equal(whole, tree(t, out)) {
		t.Errorf("%v, and left %d files", err, len(tree(t, out)))
	}

	folder := Request{Format: "md", Out: t.TempDir()}
	must(Write(t.Context(), a, folder, io.Discard))
	whole = tree(t, folder.Out)
	for name := range whole {
		if err := os.Truncate(filepath.Join(folder.Out, name), int64(len(name)%2*(len(ownMark)+5))); err != nil {
			t.Fatal(err)
		}
	}
	must(Write(t.Context(), a, folder, io.Discard))
	if diff := cmp.Diff(whole, tree(t, folder.Out)); diff != "" {
		t.Error(diff)
	}
}

func TestExportingAgainTouchesOnlyOurOwnPages(t *testing.T) {
	a, out := newStore(t, "Ann"), t.TempDir()
	record(a, app.Entry{Title: "Start", On: "service:Cart", Set: []string{"k=v"}})
	request := Request{Format: "md", Out: out}
	must(Write(t.Context(), a, request, io.Discard))
	if again := must(Write(t.Context(), a, request, io.Discard)); again.Changed+again.Removed != 0 {
		t.Errorf("with nothing new: %+v", again)
	}
	mine := map[string]string{"notes.md": "mine", "elements/copy.md": ownMark, "elements/x-00000000000000000000.md": "mine"}
	for name, content := range mine {
		if err := os.WriteFile(filepath.Join(out, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	must(a.Rename(t.Context(), "service:Cart", "service:Basket", "Clearer.", app.WriteOptions{}))
	result, pages := must(Write(t.Context(), a, request, io.Discard)), tree(t, out)
	for name, content := range mine {
		if pages[name] != content {
			t.Errorf("%s is now %q", name, pages[name])
		}
		delete(pages, name)
	}
	if checkPages(t, pages); result.Removed != 1 {
		t.Errorf("after a rename: %+v", result)
	}
}

func TestWhatIsNotOursIsRefused(t *testing.T) {
	a, out := awkwardStore(t), t.TempDir()
	if err := os.WriteFile(filepath.Join(out, indexPage), []byte("mine"), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, r := range []Request{
		{Format: "md", Out: out}, {Format: "md"}, {Format: "pdf"}, {Format: "csv", Out: out}, {Format: "csv", Element: "service:Hub"},
		{Format: "dot", Depth: 1}, {Format: "ndjson", Out: filepath.Join(a.Dir(), "log", "x.ndjson")},
		{Format: "dot", Element: "service:Hb", Out: filepath.Join(out, indexPage)},
	} {
		var stdout bytes.Buffer
		if _, err := Write(t.Context(), a, r, &stdout); model.RefusalOf(err).Code == codes.Failed || stdout.Len() > 0 {
			t.Errorf("%+v: %v", r, err)
		}
	}
	if diff := cmp.Diff(map[string]string{indexPage: "mine"}, tree(t, out)); diff != "" {
		t.Error(diff)
	}
	out, elsewhere := t.TempDir(), t.TempDir()
	if os.Symlink(elsewhere, filepath.Join(out, elementsDir)) == nil {
		if _, err := Write(t.Context(), a, Request{Format: "md", Out: out}, io.Discard); err == nil || len(tree(t, elsewhere)) > 0 {
			t.Errorf("a link led out of the folder: %v", err)
		}
	}
}

func TestReplicasExportTheSameBytes(t *testing.T) {
	ann, bo, remote := awkwardStore(t), newStore(t, "Bo"), t.TempDir()
	record(ann, app.Entry{Title: "Redis", On: "service:Hub", Set: []string{"storage=redis"}})
	record(bo, app.Entry{Title: "Postgres", On: "service:Hub", Set: []string{"storage=postgres"}, Link: []string{"USES:db:Postgres"}})
	for _, a := range []*app.App{bo, ann, bo} {
		if err := a.SetRemote(t.Context(), remote, true); err != nil {
			t.Fatal(err)
		}
		must(a.Sync(t.Context()))
	}
	var folders [2]map[string]string
	for i, a := range []*app.App{ann, bo} {
		out := t.TempDir()
		for _, format := range append(Formats(), Canonical) {
			result := must(Write(t.Context(), a, Request{Format: format, Out: filepath.Join(out, format)}, io.Discard))
			if status := must(a.Status(t.Context())); format == Canonical && (result.Decisions != status.Decisions || result.Elements != status.Elements) {
				t.Errorf("the canonical export says %+v of a store with %+v", result, status)
			}
		}
		folders[i] = tree(t, out)
	}
	if diff := cmp.Diff(folders[0], folders[1]); diff != "" || !strings.Contains(folders[0]["md/"+indexPage], "## Open branches") {
		t.Error(diff, folders[0]["md/"+indexPage])
	}
}

func TestGraphvizDrawsTheRecordedText(t *testing.T) {
	if _, err := exec.LookPath("dot"); err != nil {
		t.Skip("no Graphviz")
	}
	cmd := exec.CommandContext(t.Context(), "dot", "-Tsvg")
	cmd.Stdin = strings.NewReader(exported(awkwardStore(t), Request{Format: "dot"}))
	svg := string(must(cmd.Output()))
	if nodes, edges := strings.Count(svg, `class="node"`), strings.Count(svg, `class="edge"`); nodes != len(awkward)+1 || edges != len(awkward) {
		t.Errorf("%d nodes and %d edges", nodes, edges)
	}
	for _, s := range awkward {
		if !strings.Contains(html.UnescapeString(svg), ">"+s+" (thing)</text>") {
			t.Errorf("no node reads %q", s)
		}
	}
}

func TestMermaidLabelsAreOnlyText(t *testing.T) {
	const label = `"((?:[\pL\pN\p{So} (),/?'._-]|#\d+;)+)"`
	statement := regexp.MustCompile(`^  el_\w{20}(?:\[` + label + `\]| -->\|` + label + `\| el_\w{20})$`)
	diagram, labels := exported(awkwardStore(t), Request{Format: "mermaid"}), map[string]bool{}
	for _, line := range strings.Split(strings.TrimSpace(diagram), "\n")[1:] {
		m := statement.FindStringSubmatch(line)
		if m == nil || strings.Contains(line, "direction ") {
			t.Fatalf("not a plain node or edge: %s", line)
		}
		labels[regexp.MustCompile(`#\d+;`).ReplaceAllStringFunc(m[1], func(code string) string {
			return string(rune(must(strconv.Atoi(strings.Trim(code, "#;")))))
		})] = true
	}
	for _, s := range awkward {
		if !labels[s+" (thing)"] {
			t.Errorf("no node reads %q", s)
		}
	}
}

func TestANeighbourhoodStopsAtItsDepth(t *testing.T) {
	a := newStore(t, "Ann")
	for _, pair := range []string{"AB", "BC", "CD"} {
		record(a, app.Entry{Title: pair, On: "s:" + pair[:1], Link: []string{"USES:s:" + pair[1:]}})
	}
	got := exported(a, Request{Format: "dot", Element: "s:B", Depth: 1})
	if !strings.Contains(got, "A (s)") || !strings.Contains(got, "C (s)") || strings.Contains(got, "D (s)") || strings.Count(got, "->") != 2 {
		t.Error(got)
	}
}

func TestTablesHoldEveryDecision(t *testing.T) {
	a := awkwardStore(t)
	rows := must(csv.NewReader(strings.NewReader(exported(a, Request{Format: "csv"}))).ReadAll())
	lines := strings.Split(exported(a, Request{Format: "ndjson"}), "\n")
	if len(rows) != len(awkward)+1 || len(lines) != len(awkward)+1 {
		t.Fatalf("%d rows and %d lines", len(rows), len(lines))
	}
	for i, s := range awkward {
		var d answers.Decision
		if err := json.Unmarshal([]byte(lines[i]), &d); err != nil || d.Title != s || d.Standing != model.InForce {
			t.Errorf("%s: %v", lines[i], err)
		}
		if s[0] == '=' {
			s = "'" + s
		}
		if row := rows[i+1]; row[0] != string(d.ID) || row[1] != "2024-01-05" || row[2] != s || row[4] != "in_force" {
			t.Errorf("%q", row)
		}
	}
}

func TestNoCellIsAFormula(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "\t=1": "'    =1", "\n=1": "'\n'=1", "＝1": "'＝1",
		"a;=1": "a;'=1", "a\n- 1+cmd|x": "a\n'- 1+cmd|x", "a; b = c": "a; b = c", "a\n\n- b\n---\n": "a\n\n- b\n---\n", "": "",
	} {
		if got := cell(text); got != want {
			t.Errorf("%q is written %q, want %q", text, got, want)
		}
	}
}

func TestMermaidStaysWithinItsLimits(t *testing.T) {
	for name, label := range map[string]string{"long labels": strings.Repeat("[", maxLabel), "many links": "a"} {
		var out strings.Builder
		m := &mermaid{w: &out}
		for i := range 700 {
			m.node(model.ElementID(fmt.Sprint("el_", i)), label)
			m.edge("el_0", model.ElementID(fmt.Sprint("el_", i)), label)
		}
		m.end()
		diagram := out.String()
		links := regexp.MustCompile(`\| (el_\d+)\n`).FindAllStringSubmatch(diagram, -1)
		if len(diagram) >= 50_000 || len(links) > 500 || len(links) == 0 || !strings.Contains(diagram, fmt.Sprintf("and %d links", 700-len(links))) {
			t.Errorf("%s: %d characters and %d links, leaving out %q", name, len(diagram), len(links), m.omitted)
		}
		for _, link := range links {
			if !strings.Contains(diagram, "  "+link[1]+"[") {
				t.Errorf("%s: a link leads to %s, which is not drawn", name, link[1])
			}
		}
	}
}

func TestTheIndexOpensWithWhatIsInForce(t *testing.T) {
	a, out, ctx := newStore(t, "Ann"), t.TempDir(), t.Context()
	decide := func(title, on, date string, set ...string) string {
		entry := app.Entry{Title: title, On: on, Why: "Reason for " + title + ".", Date: date, Set: set}
		return string(must(a.Record(ctx, entry, app.WriteOptions{})).Decisions[0].ID)
	}
	decide("Redis", "service:Cart", "2024-03-01", "storage=redis", "ttl=7d")
	decide("Two weeks", "service:Cart", "2024-04-01", "ttl=14d")
	must(a.Amend(ctx, decide("A moth", "service:Cart", "2024-05-01", "ttl=30d"), app.Correction{Title: "A month"}, app.WriteOptions{}))
	decide("Backdated", "app:Web", "2023-01-01", "render=server")
	must(a.Retract(ctx, decide("Mistake", "app:Web", "2024-06-01", "theme=dark"), "Wrong project.", app.WriteOptions{}))
	must(a.EditPaths(ctx, []app.PathsEdit{{Element: "Web", Add: []string{"web"}}}, app.WriteOptions{}))
	must(Write(ctx, a, Request{Format: "md", Out: out}, io.Discard))

	pages := tree(t, out)
	checkPages(t, pages)
	inForce, byDate, _ := strings.Cut(inspect(pages[indexPage]).text, "Decisions, newest first")
	const want = `(?s)In force.*app.*Web: Backdated.*Reason for Backdated.*service.*Cart: A month.*amended.*Cart: Redis · partly replaced.*ttl is now 30d, not 7d`
	if !regexp.MustCompile(want).MatchString(inForce) || strings.Contains(inForce, "Two weeks") || strings.Contains(inForce, "paths") {
		t.Errorf("the index opens with:\n%s", inForce)
	}
	if !regexp.MustCompile(`(?s)A month \(amended\).*Two weeks.*Redis.*Backdated`).MatchString(byDate) {
		t.Errorf("the decisions are listed as:\n%s", byDate)
	}
	for name, content := range pages {
		if strings.Contains(content, "Mistake") {
			t.Errorf("%s shows a retracted decision", name)
		}
	}
}
