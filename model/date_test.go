package model_test

import (
	"strings"
	"testing"
	"time"

	"precedent/model"
	"precedent/model/codes"
)

var tuesday = time.Date(2026, 3, 31, 15, 4, 5, 0, time.UTC)

func TestDatesAsPeopleTypeThem(t *testing.T) {
	day := func(date string) string { return date + "T00:00:00Z " + date + "T23:59:59Z" }
	for want, texts := range map[string][]string{
		day("2026-03-04"): {"2026-03-04", " 2026-3-4 ", "2026/03/04", "20260304", "4 March 2026", "4th mar 2026", "March 4, 2026", "Mar. 4th, 2026", "2026年3月4日"},
		day("2026-03-25"): {"25/03/2026", "3/25/2026", "25.03.2026", "last wednesday", "6 days ago", "6d", "last 6 days"},
		day("2026-03-03"): {"03/03/2026", "4 weeks ago", "last 4 weeks"},
		day("2026-03-30"): {"yesterday", "a day ago"},
		day("2026-02-28"): {"last month", "1 month ago"},
		day("2025-03-31"): {"last year", "1y"},
		"2025-03-01T00:00:00Z 2025-03-31T23:59:59Z": {"last March", "2025-03", "march 2025"},
		"2025-09-01T00:00:00Z 2025-09-30T23:59:59Z": {"September", "Sept 2025"},
		"2026-03-31T14:04:05Z 2026-03-31T14:04:05Z": {"an hour ago", "last hour", "last 60 minutes"},
		"2025-01-01T00:00:00Z 2025-12-31T23:59:59Z": {"2025"},
		"2026-03-04T13:30:00Z 2026-03-04T13:30:00Z": {"2026-03-04T15:30:00+02:00", "2026-03-04 13:30", "2026-03-04T13:30:00.25Z", "2026-03-04 15:30:00 +0200"},
	} {
		for _, text := range texts {
			span, err := model.ParseDate(text, tuesday)
			if got := span.From.Format(time.RFC3339) + " " + span.To.Format(time.RFC3339); err != nil || got != want {
				t.Errorf("%q is %s (%v), want %s", text, got, err, want)
			}
		}
	}
}

func TestUnclearDatesAreErrors(t *testing.T) {
	for text, want := range map[string]string{
		"03/04/2026": "ambiguous: it may be 3 April or 4 March", "3.4.2026": "ambiguous",
		"2026-02-30": "cannot read", "03/04/26": "cannot read", "soon": "cannot read", "": "cannot read", "last": "cannot read",
		"a 3 days ago": "cannot read", "week": "cannot read",
	} {
		if _, err := model.ParseDate(text, tuesday); err == nil || !strings.Contains(err.Error(), want) || model.RefusalOf(err).Code == codes.Failed {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}
