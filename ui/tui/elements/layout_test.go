package elements

import (
	"strings"
	"testing"

	"precedent/app/answers"
	"precedent/model"
)

func TestLanes(t *testing.T) {
	for name, c := range map[string]struct {
		// history is newest first: an id, then those that it supersedes. The id n is a note.
		history   string
		continues bool
		want      string
	}{
		"a chain with a note":     {"c b, n, b a, a", false, "○; │ □; ○; ○"},
		"an open branch":          {"d c, c a, b a, a", false, "○; ○; │ ○; ○─╯"},
		"a settled branch":        {"d b c, c a, b a, a", false, "○─╮; ○ │; │ ○; ○─╯"},
		"three sides":             {"e b c d, d a, c a, b a, a", false, "○─┬─╮; ○ │ │; │ ○ │; │ │ ○; ○─┴─╯"},
		"a crossing":              {"e c, d b, x c, c a, b a, a", false, "○; │ ○; │ │ ○; ○─┼─╯; │ ○; ○─╯"},
		"a head of another thing": {"b a z, a", false, "○; ○"},
		"a note opens no lane":    {"b a, n z, n z, a", true, "○; │ □; │ □; ○"},
		"a parent not yet loaded": {"c z, b a, a z", true, "○; │ ○; │ ○"},
	} {
		var rows []answers.Decision
		for item := range strings.SplitSeq(c.history, ", ") {
			ids := strings.Fields(item)
			d := answers.Decision{DecisionRef: answers.DecisionRef{ID: model.DecisionID(ids[0])}, Standing: model.Replaced}
			if d.ID == "n" {
				d.Standing = model.Note
			}
			for _, id := range ids[1:] {
				d.Supersedes = append(d.Supersedes, model.DecisionID(id))
			}
			rows = append(rows, d)
		}
		var got []string
		for _, line := range lanes(rows, c.continues) {
			got = append(got, line.String())
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s:\n%s\nwant\n%s", name, strings.Join(got, "\n"), strings.ReplaceAll(c.want, "; ", "\n"))
		}
	}
}

func TestEveryPartOfThePaneKeepsRoomOnTheSmallestScreen(t *testing.T) {
	if got, want := layOutPane(19, 500, 500, 500), (paneLayout{links: 5, values: 5, history: 4, reason: 2}); got != want {
		t.Errorf("a hub gets %+v, want %+v", got, want)
	}
	if got, want := layOutPane(19, 2, 0, 1), (paneLayout{links: 2, history: 2, reason: 13}); got != want {
		t.Errorf("a bare element gets %+v, want %+v", got, want)
	}
}
