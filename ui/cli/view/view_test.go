package view

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"

	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/text"
)

func drawn(t *testing.T, width int, draw func(*Page)) string {
	t.Helper()
	var out strings.Builder
	p := NewPage(&out, width, false)
	draw(p)
	if err := p.Flush(); err != nil {
		t.Fatal(err)
	}
	return "\n" + out.String()
}

func element(kind, name string) answers.ElementRef {
	return answers.ElementRef{ID: model.NewElementID(kind, name), Kind: kind, Name: name}
}

func TestLayout(t *testing.T) {
	for name, test := range map[string]struct {
		draw func(*Page)
		want string
	}{
		"words stay whole at hyphens, and commands at spaces": {
			func(p *Page) {
				Warning(p, "Since 2026-02-10 you can use --keep-all, as in `precedent resolve Cart --keep-all` here.")
			}, `
! Since 2026-02-10 you can use
  --keep-all, as in
  ` + "`precedent resolve Cart --keep-all`" + `
  here.
`},
		"prose keeps its lines and indents, and wide letters count twice": {
			func(p *Page) { p.prose(2, "Why:\r\n\r\n  - "+strings.Repeat("日本語", 6)+"\n") }, `
  Why:

    -
    日本語日本語日本語日本語日
    本語日本語
`},
		"a table wraps its widest column and drops an empty one": {
			func(p *Page) {
				p.table(0, []row{
					cells(plain(""), plain("ttl"), plain("one week, or a month for members"), plain("Ada")),
					cells(plain(""), plain("所有者"), plain("a\nb"), plain("Lin")),
				})
			}, `
ttl     one week, or a     Ada
        month for members
所有者  a b                Lin
`},
		"a tree draws rails only where a sibling follows": {
			func(p *Page) {
				step := func(depth int, name string) answers.Step {
					return answers.Step{ElementRef: element("s", name), Depth: depth, Link: "USES", Dir: answers.Out}
				}
				Walk(p, answers.Walk{Steps: []answers.Step{step(0, "A"), step(1, "B"), step(2, "C"), step(3, "D"), step(2, "E"), step(1, "F"), step(2, "G")}})
			}, `
s:A
├─ USES → s:B
│  ├─ USES → s:C
│  │  ╰─ USES → s:D
│  ╰─ USES → s:E
╰─ USES → s:F
   ╰─ USES → s:G
`},
	} {
		if diff := cmp.Diff(test.want, drawn(t, 30, test.draw)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestWrappingLosesNothingAndFits(t *testing.T) {
	l := line{bold.of("Move   the 日本語のカート "), plain("to https://example.com/a/very/long/path 👩‍💻 e\u0301tude"), dim.of(" now")}.drawn()
	want := strings.ReplaceAll(l.String(), " ", "")
	for limit := 2; limit <= l.Width(); limit++ {
		var got string
		for _, wrapped := range l.Wrap(limit) {
			if width := ansi.StringWidth(wrapped.String()); width > limit || width == 0 {
				t.Errorf("at %d, a line is %d wide: %v", limit, width, wrapped)
			}
			got += strings.ReplaceAll(wrapped.String(), " ", "")
		}
		if got != want {
			t.Errorf("at %d: got %q", limit, got)
		}
	}
}

func TestArgumentIsSafeInAnyShell(t *testing.T) {
	for name, want := range map[string]string{"Cart": "service:Cart", "Event bus": `"service:Event bus"`, "カート": "service:カート"} {
		if got := text.Argument(element("service", name)); got != want {
			t.Errorf("%q gave %s, not %s", name, got, want)
		}
	}
	for _, name := range []string{"$(date)", "`date`", `a"b`, "a'b", "a;b", "a&b", "%PATH%", "a!b", "a\nb", "a\u202eb", "a“b"} {
		if e := element("service", name); text.Argument(e) != string(e.ID) {
			t.Errorf("%q gave %s, not its id", name, text.Argument(e))
		}
	}
	for _, e := range []answers.ElementRef{element("--store", "x"), element("a:b", "c")} {
		if text.Argument(e) != string(e.ID) {
			t.Errorf("%s would not be read back as itself", text.Argument(e))
		}
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	long := answers.Decision{Rationale: strings.Repeat("word ", 1000), Standing: model.InForce}
	c := answers.Context{Omitted: 5}
	for i := range 200 {
		long.ID = model.DecisionID(fmt.Sprint("d_", i))
		c.Items = append(c.Items, answers.ContextItem{ElementRef: element("service", fmt.Sprint(i)), Why: []answers.Decision{long}})
	}
	page := ContextMarkdown(c)
	shown := strings.Count(page, "\n#### ")
	if len(page) > 65536 || shown == 0 || !strings.Contains(page, fmt.Sprintf("*%d more items not shown.*", 205-shown)) {
		t.Errorf("%d bytes show %d elements, and end in %q", len(page), shown, page[len(page)-60:])
	}
}

func TestProgress(t *testing.T) {
	for want, p := range map[string]answers.Progress{
		"pulling █████░░░░░░░░░░░░░░░  25% 3s": {Stage: "pulling", Done: 1, Total: 4},
		"pulling ████████████████████ 100% 3s": {Stage: "pulling", Done: 9, Total: 4},
		"syncing… 3s": {Stage: "syncing"},
	} {
		if got := Progress(p, 3*time.Second); got != want || ansi.Strip(got) != got {
			t.Errorf("got %q, not %q", got, want)
		}
	}
}

func TestALongReasonDoesNotBuryABranch(t *testing.T) {
	d := answers.Decision{DecisionRef: answers.DecisionRef{ID: "d_0123456789abcdef", Author: "adr"}, Rationale: strings.Repeat("word ", 1000) + "end"}
	b := answers.Branch{Sides: []answers.Side{{Head: d.ID, Actor: "Ann", Chain: []answers.Decision{d}}}}
	got := drawn(t, 80, func(p *Page) { Branches(p, answers.Branches{Branches: []answers.Branch{b}, Count: 1}) })
	if strings.Contains(got, "end") || !strings.Contains(got, "the rest: precedent show d_01234567") || !strings.Contains(got, "Side A (recorded by Ann)") {
		t.Error(got)
	}
}
