package text

import (
	"cmp"
	"time"
)

// Day is a date as YYYY-MM-DD, UTC, or "" for a decision that has none.
func Day(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.DateOnly)
}

// DayInWords is like Day, but gives "undated" for a decision that has no date.
func DayInWords(t time.Time) string { return cmp.Or(Day(t), "undated") }

// Moment is a day and a time, UTC. The last second of a day is shown as the day alone,
// because that is what a user who gave only a date has asked for.
func Moment(t time.Time) string {
	if t = t.UTC(); t.Format(time.TimeOnly) == "23:59:59" {
		return DayInWords(t)
	}
	return t.Format("2006-01-02 15:04 UTC")
}

// Ago says roughly how long before now something happened, as in "3 hours ago".
// After two weeks it gives the day, as in "on 2026-02-10".
func Ago(now, then time.Time) string {
	const day = 24 * time.Hour
	switch since := now.Sub(then); {
	case then.IsZero():
		return DayInWords(then)
	case since < time.Minute:
		return "just now"
	case since < time.Hour:
		return Count(int(since/time.Minute), "minute") + " ago"
	case since < day:
		return Count(int(since/time.Hour), "hour") + " ago"
	case since < 14*day:
		return Count(int(since/day), "day") + " ago"
	}
	return "on " + Day(then)
}
