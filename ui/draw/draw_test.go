package draw

import (
	"image/color"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func joined(lines []Line) string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = strings.TrimRight(line.String(), " ")
	}
	return strings.Join(texts, "\n")
}

func TestWrapKeepsEveryCharacterWithinTheWidth(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	pieces := []string{"a", "word", " ", "  ", "界", "🚢", "👩‍👩‍👧", "e\u0301", strings.Repeat("x", 30), ""}
	for range 2000 {
		var line Line
		for range r.IntN(12) {
			line = line.Add(Hue(r.IntN(3)), pieces[r.IntN(len(pieces))])
		}
		width := 6 + r.IntN(20)
		wrapped := line.Wrap(width)
		if slices.ContainsFunc(wrapped, func(l Line) bool { return l.Width() > width }) ||
			strings.Join(strings.Fields(joined(wrapped)), "") != strings.ReplaceAll(line.String(), " ", "") {
			t.Fatalf("%q at %d became %q", line, width, joined(wrapped))
		}
	}
}

func TestMarkdown(t *testing.T) {
	for source, want := range map[string]string{
		"One two\nthree four five six seven":                   "One two three four\nfive six seven",
		"# Head\n\n**bold** `co*de*` a\\*b":                    "Head\n\nbold co*de* a*b",
		"- one two three four five\n  - inner":                 "• one two three four\n  five\n  • inner",
		"3. c\n4. d":                                           "3. c\n4. d",
		"> quoted\n\n```go\nif x {\n\ty\n```":                  "│ quoted\n\n  if x {\n      y",
		"[safe](http://e.io)":                                  "safe (http://e.io)",
		"List<T> &amp; &#27;[2J":                               "List<T> & ␛[2J",
		"| a | b |\n|---|---|\n| 1 | 2 |":                      "a  b\n─  ─\n1  2",
		"k|why\n-|-\n`x`|one two three four five\nlone":        "k     why\n────  ──────────────\nx     one two three\n      four five\nlone",
		"a|b|c\n-|-|-\nthe first|the second|the third\n1||3|4": "a: the first\nb: the second\nc: the third\n\na: 1\nc: 3",
		"---\nstatus: ok\nby: me\n---\n# Head":                 "status: ok\nby: me\n\nHead",
		"---\n\ntext\n\n---\n":                                 strings.Repeat("─", 20) + "\n\ntext\n\n" + strings.Repeat("─", 20),
		"see [it][1]\n\n[1]: http://e.io\n\nend":               "see it (http://e.io)\n\nend",
		"<div>\nraw\n</div>":                                   "<div>\nraw\n</div>",
		"hard  \r\nbreak":                                      "hard\nbreak",
	} {
		if got := joined(Markdown(source, 20)); got != want {
			t.Errorf("%q became\n%s\nwant\n%s", source, got, want)
		}
	}
	sparse := strings.Repeat("a|", 3000) + "\n" + strings.Repeat("-|", 3000) + strings.Repeat("\nx", 8000)
	if got := joined(Markdown(sparse, 20)); !strings.HasPrefix(got, "a|a|") {
		t.Errorf("a table of millions of cells was laid out: %.40q", got)
	}
	if got := joined(Markdown(strings.Repeat(">", 500)+" deep", 20)); !strings.HasSuffix(got, "deep") {
		t.Errorf("deep nesting lost its text: %q", got)
	}
}

func render(width, height int, paint func(Canvas)) string {
	var s Screen
	paint(s.Reset(width, height, ansi.WcWidth))
	theme := BasicTheme()
	return s.Render(&theme)
}

func TestOnlyWebAddressesBecomeLinks(t *testing.T) {
	for address, want := range map[string]bool{
		"https://example.com/a?b=c": true, "http://example.com/日本": true,
		"file:///etc/passwd": false, "javascript:x": false, "https://": false, "https://e.io/\x1b\\x": false, "https://e.io/?\u009c": false,
	} {
		got := render(9, 1, func(c Canvas) { c.Put(0, 0, Plain.Text("link").LinkTo(address)) })
		if strings.Contains(got, "\x1b]8;") != want {
			t.Errorf("%q was drawn as %q", address, got)
		}
	}
}

func TestAPanelClipsAndADialogSplitsWideCharacters(t *testing.T) {
	got := ansi.Strip(render(16, 4, func(c Canvas) {
		c.Panel(Faint, Plain.Text("a long title"), nil).Lines(Plain.Text("予約予約予約予約"), Plain.Text("予約予約予約"), Plain.Text("hidden"))
		c.Put(4, 2, Plain.Text("XY"))
	}))
	want := "╭─ a long ti… ─╮\n│予約予約予約… │\n│予 XY 約予約  │\n╰──────────────╯"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestShare(t *testing.T) {
	for _, c := range []struct {
		total int
		wants []Want
		sizes []int
	}{
		{10, []Want{{0, 2}, {0, 20}, {0, 20}}, []int{2, 4, 4}},
		{10, []Want{{0, 6}, {1, Rest}}, []int{6, 4}},
		{5, []Want{{4, 9}, {4, 9}}, []int{4, 1}},
		{10, []Want{{4, 0}, {0, 3}}, []int{0, 3}},
		{-3, []Want{{1, 2}}, []int{0}},
	} {
		if got := Share(c.total, c.wants...); !slices.Equal(got, c.sizes) {
			t.Errorf("Share(%d, %v) = %v, want %v", c.total, c.wants, got, c.sizes)
		}
	}
}

func TestEmojiAreJoinedOnlyWhereTheTerminalSaysSo(t *testing.T) {
	const joined, persian = "👩\u200d👧❤\ufe0f", "ه\u200d"
	for method, want := range map[ansi.Method]string{ansi.WcWidth: "👩👧❤" + persian, ansi.GraphemeWidth: joined + persian} {
		var s Screen
		s.Reset(12, 1, method).Put(0, 0, Plain.Text(joined+persian))
		if got := strings.TrimSpace(s.Render(new(BasicTheme()))); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheSelectionIsAGreyAmong256Colours(t *testing.T) {
	const firstGrey = 232
	for _, background := range []color.Color{color.Black, color.RGBA{0x1a, 0x1b, 0x26, 0xff}} {
		if got := ansi.Convert256(ThemeOn(background, true, false).selection); got < firstGrey {
			t.Errorf("on %v it is colour %d", background, got)
		}
	}
}

func TestAnEmojiDoesNotMoveTheNextColumn(t *testing.T) {
	for _, method := range []ansi.Method{ansi.WcWidth, ansi.GraphemeWidth} {
		for _, text := range []string{"plain", "⚠\ufe0f risk", "👩\u200d👩\u200d👧", "🇯🇵", "予約"} {
			var s Screen
			s.Reset(20, 1, method).Put(0, 0, Cells([]int{10, 4}, Plain.Text(text), Plain.Text("next")))
			if before, _, _ := strings.Cut(s.Render(new(BasicTheme())), "next"); method.StringWidth(before) != 12 {
				t.Errorf("with method %d the column after %q starts at %d", method, text, method.StringWidth(before))
			}
		}
	}
}

func TestFocusShowsWithoutColour(t *testing.T) {
	theme := BasicTheme()
	if got, want := theme.sequence(Border(false)), (ansi.Style{}).Reset().Faint().String(); got != want {
		t.Errorf("a border that is out of focus is drawn with %q, want %q", got, want)
	}
}
