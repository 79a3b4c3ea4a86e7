package tui

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"precedent/app"
	"precedent/model"
)

const (
	awkward = "予約サービス🚢👩‍👩‍👧‍👦❤️🇯🇵 नमस्ते e\u0301 "
	hostile = "\x1b[2J\x1b]52;c;aGk=\a\u009b31m\u202eoops\r\b"
)

// awkwardStore has wide, joined, very long and hostile text in every place, a hub, and a branch of five sides.
func awkwardStore(t testing.TB) member {
	team, long := newTeam(t, today), strings.Repeat(awkward, 5)+strings.Repeat("x", 60)
	hub := "種類🚢:" + long
	first := team.join(awkward + "Ada")
	var drafts []model.Draft
	for i := range 60 {
		other := fmt.Sprint("kind", i%3, ":", i, long)
		drafts = append(drafts, model.Draft{
			Title: fmt.Sprint(i, hostile, long), Rationale: "# " + long + "\n\n- [x](javascript:x) &#27;[2J `" + hostile + "`\n\n```\n" + long + "\n```",
			Refs: []model.Ref{{System: "pr", URL: "https://example.com/" + strings.Repeat("y", 200)}, {System: "run", URL: "file:///etc/passwd"}},
			Mutations: []model.DraftMutation{
				{Op: model.AddLink, From: hub, Link: "A_VERY_LONG_KIND_OF_LINK_INDEED", To: other},
				{Op: model.AddLink, From: other, Link: "USES", To: hub},
				{Op: model.SetProp, Element: hub, Key: fmt.Sprint(i%20, awkward), Value: model.Scalar(hostile + long)},
			},
		})
	}
	must(first.Ingest(t.Context(), drafts, app.WriteOptions{}))(t)
	first.sync()
	members := []member{first}
	for i := range 4 {
		members = append(members, team.join(fmt.Sprint(i, long)))
	}
	for i, m := range members {
		for n := range 1 + 2*(i%2) {
			m.record(app.Entry{Title: fmt.Sprint(i, n, long), On: hub, Why: hostile + long, Set: []string{fmt.Sprint(awkward, "=", i, n, long), fmt.Sprint(i, n, "=", hostile)}})
		}
	}
	for _, m := range members {
		m.sync()
	}
	return first.sync()
}

// allowed is the sequences that the UI itself writes: styles, and links to the web.
var allowed = regexp.MustCompile("\x1b\\[[0-9;:]*m|\x1b\\]8;;(https?://[!-~]+)?\a")

// checkFits fails unless every line fills the screen exactly, and holds no control but the UI's own.
func (s *session) checkFits() {
	s.Helper()
	lines := strings.Split(allowed.ReplaceAllString(s.View().Content, ""), "\n")
	if len(lines) != s.terminal.height {
		s.Fatalf("%d lines on a screen of %d", len(lines), s.terminal.height)
	}
	for _, line := range lines {
		if strings.ContainsFunc(line, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
			s.Fatalf("a control character reached the screen: %q", line)
		}
		if width := s.terminal.method.StringWidth(line); width != s.terminal.width {
			s.Fatalf("a line of %d cells on a screen of %d:\n%q\n%s", width, s.terminal.width, line, s.text())
		}
	}
}

func TestNothingOverflowsOrActs(t *testing.T) {
	store := awkwardStore(t)
	sizes := [][2]int{{80, 24}, {83, 25}, {84, 24}, {103, 31}, {104, 24}, {120, 36}, {251, 70}, {79, 24}, {30, 5}, {1, 1}}
	for _, scene := range []struct{ typed, shows string }{
		{"1", "inbox"}, {"2", "history"}, {"2Gl<shift+tab>G", "more"}, {"2G[", "as of"}, {"3", "activity"}, {"3G<enter>", "␛[2J"}, {"3[d", "changed from"},
		{"4", "5 sides"}, {"4<enter>llllJ", "of 5"}, {"4<enter>e", "Another value"}, {"4<enter>tr" + awkward, "Settle"},
		{"4<enter>trx<ctrl+s>", "Preview"}, {"5", "writers"}, {"/予約", "search"}, {"n" + awkward + "<enter>kind", "completes"}, {"2?", "keys"},
		{"2:", "actions"}, {"2v+lG", "3 deep"}, {"2f予約", "filter"}, {"3G<enter>f予約", "find"}, {"3G<enter>e", "Amend"},
	} {
		t.Run(scene.typed, func(t *testing.T) {
			s := openStore(t, store.App, 120, 36).send(parseKeys(scene.typed)...).finish().shows(scene.shows)
			for i, size := range append(sizes, sizes[0], sizes[5]) {
				if i == len(sizes) { // a terminal that joins emoji
					s.send(tea.ModeReportMsg{Mode: ansi.ModeUnicodeCore, Value: ansi.ModeSet})
				}
				s.resize(size[0], size[1]).checkFits()
			}
		})
	}
}

func TestATooSmallTerminalSaysSoAndIgnoresKeys(t *testing.T) {
	startSample(t, 79, 24).finish().shows("too small", "79x24").press("4").resize(80, 24).shows("inbox", "not open branches")
}
