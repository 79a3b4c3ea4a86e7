package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"precedent/model/codes"
)

// Span is the stretch of time that a typed date covers, to the second, with both ends included.
type Span struct{ From, To time.Time }

// DayOf is the UTC day that holds t.
func DayOf(t time.Time) Span { return days(t.UTC().Truncate(24*time.Hour), 0, 0, 1) }

func days(from time.Time, years, months, days int) Span {
	return Span{from, from.AddDate(years, months, days).Add(-time.Second)}
}

func instant(t time.Time) Span {
	t = t.UTC().Truncate(time.Second)
	return Span{t, t}
}

// ParseDate reads a date as people type it. Days are UTC, and so is a time with no zone.
func ParseDate(text string, now time.Time) (Span, error) {
	if t, err := time.Parse(time.RFC3339, text); err == nil {
		return instant(t), nil
	}
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(text, ",", " ")))
	if span, ok := absoluteDate(words); ok {
		return span, nil
	}
	if span, ok := relativeDate(words, now.UTC()); ok {
		return span, nil
	}
	text = strings.TrimSpace(text)
	numeric := strings.NewReplacer(".", "/", "-", "/", " ", "").Replace(text)
	dayFirst, dayErr := time.Parse("2/1/2006", numeric)
	monthFirst, monthErr := time.Parse("1/2/2006", numeric)
	switch {
	case dayErr == nil && monthErr == nil && !dayFirst.Equal(monthFirst):
		return Span{}, Refuse(codes.BadDate, "the date %q is ambiguous: it may be %s or %s", text, dayFirst.Format("2 January"), monthFirst.Format("2 January")).
			Advise(fmt.Sprintf("write it as %s or %s", dayFirst.Format(time.DateOnly), monthFirst.Format(time.DateOnly)))
	case dayErr == nil:
		return DayOf(dayFirst), nil
	case monthErr == nil:
		return DayOf(monthFirst), nil
	}
	return Span{}, Refuse(codes.BadDate, "cannot read %.60q as a date", text)
}

func absoluteDate(words []string) (Span, bool) {
	words = slices.Clone(words)
	for i, word := range words {
		if number := strings.TrimRight(word, "stndrh"); len(number) <= 2 && len(word) == len(number)+2 && isNumber(number) {
			word = number // 1st, 22nd
		}
		word = strings.TrimSuffix(word, ".")
		if word == "sept" {
			word = "sep"
		}
		words[i] = word
	}
	text := strings.ToUpper(strings.Join(words, " "))
	parse := func(layouts ...string) (time.Time, bool) {
		for _, layout := range layouts {
			if t, err := time.Parse(layout, text); err == nil {
				return t, true
			}
		}
		return time.Time{}, false
	}
	if t, ok := parse("2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2006年1月2日", "2 January 2006", "2 Jan 2006",
		"January 2 2006", "Jan 2 2006", "2-Jan-2006"); ok {
		return DayOf(t), true
	}
	if t, ok := parse("2006-1", "2006/1", "January 2006", "Jan 2006"); ok {
		return days(t, 0, 1, 0), true
	}
	if t, ok := parse("2006"); ok {
		return days(t, 1, 0, 0), true
	}
	for _, clock := range []string{"T15:04:05", " 15:04:05", "T15:04", " 15:04"} {
		layout := "2006-1-2" + clock
		if t, ok := parse(layout, layout+"Z07:00", layout+"Z0700", layout+" Z07:00", layout+" Z0700", layout+" UTC"); ok {
			return instant(t), true
		}
	}
	return Span{}, false
}

func isNumber(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}

func relativeDate(words []string, now time.Time) (Span, bool) {
	today := DayOf(now)
	text := strings.Join(words, " ")
	switch text {
	case "now":
		return instant(now), true
	case "today":
		return today, true
	case "yesterday":
		return DayOf(now.AddDate(0, 0, -1)), true
	}
	text, last := strings.CutPrefix(text, "last ")
	for _, layout := range []string{"January", "Jan"} {
		if t, err := time.Parse(layout, text); err == nil {
			month := time.Date(now.Year(), t.Month(), 1, 0, 0, 0, 0, time.UTC)
			if t.Month() > now.Month() || last && t.Month() == now.Month() {
				month = month.AddDate(-1, 0, 0)
			}
			return days(month, 0, 1, 0), true
		}
	}
	for back := 1; back <= 7; back++ {
		if day := now.AddDate(0, 0, -back); strings.EqualFold(day.Weekday().String(), text) {
			return DayOf(day), true
		}
	}
	count, unit := cutCount(strings.TrimSuffix(text, " ago"))
	if count == "" && last {
		count = "1"
	}
	n, err := strconv.Atoi(count)
	if err != nil || n > 100_000 {
		return Span{}, false
	}
	return ago(now, n, strings.TrimSuffix(strings.TrimSpace(unit), "s"))
}

// cutCount splits "3 weeks", "3w" or "a week" into digits and a unit.
func cutCount(text string) (count, unit string) {
	if article, unit, _ := strings.Cut(text, " "); article == "a" || article == "an" {
		return "1", unit
	}
	unit = strings.TrimLeftFunc(text, unicode.IsDigit)
	return strings.TrimSuffix(text, unit), unit
}

func ago(now time.Time, count int, unit string) (Span, bool) {
	switch unit {
	case "minute", "min":
		return instant(now.Add(-time.Duration(count) * time.Minute)), true
	case "hour", "h":
		return instant(now.Add(-time.Duration(count) * time.Hour)), true
	case "day", "d":
		return DayOf(now.AddDate(0, 0, -count)), true
	case "week", "w":
		return DayOf(now.AddDate(0, 0, -7*count)), true
	case "year", "y":
		count *= 12
		fallthrough
	case "month", "mo":
		then := now.AddDate(0, -count, 0)
		if then.Day() != now.Day() { // a month before 31 March is the last of February
			then = then.AddDate(0, 0, -then.Day())
		}
		return DayOf(then), then.Year() > 0
	}
	return Span{}, false
}

// DateSlack is how far ahead a decision's date may be: somewhere it is already tomorrow.
const DateSlack = 24 * time.Hour
