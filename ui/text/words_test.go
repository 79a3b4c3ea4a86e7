package text

import (
	"testing"
	"time"

	"precedent/app/answers"
	"precedent/model"
)

func TestWords(t *testing.T) {
	now := time.Date(2026, 3, 20, 12, 0, 0, 0, time.UTC)
	ago := func(d time.Duration) string { return Ago(now, now.Add(-d)) }
	for _, c := range [][2]string{
		{Count(0, "decision"), "0 decisions"}, {Count(1, "branch"), "1 branch"}, {Count(2, "more branch"), "2 more branches"},
		{Count(999, "day"), "999 days"}, {Count(1234567, "property"), "1,234,567 properties"},
		{ago(-time.Hour), "just now"}, {ago(59 * time.Second), "just now"}, {ago(time.Minute), "1 minute ago"},
		{ago(23 * time.Hour), "23 hours ago"}, {ago(24 * time.Hour), "1 day ago"}, {ago(14 * 24 * time.Hour), "on 2026-03-06"},
		{Ago(now, time.Time{}), "undated"},
		{Moment(now), "2026-03-20 12:00 UTC"}, {Moment(now.Add(12*time.Hour - time.Second)), "2026-03-20"},
		{Value(answers.Slot{}, ""), "unset"}, {Value(answers.Slot{}, "7d"), "7d"},
		{Standing(model.InForce).Badge(), "● in force"}, {Standing("unheard_of").Badge(), "· unheard_of"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestStandingsCanBeToldApartWithoutColour(t *testing.T) {
	seen := map[string]bool{}
	for _, look := range Standings {
		if seen[look.Mark] || seen[look.Word] {
			t.Errorf("%s has the mark or the word of another standing", look.Standing)
		}
		seen[look.Mark], seen[look.Word] = true, true
	}
}
