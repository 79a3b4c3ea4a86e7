package adr

import (
	"slices"
	"strings"
	"time"

	"precedent/app/adr/words"
)

// DateSource says where a record's date was found. It is empty where nothing gives one.
type DateSource string

// The sources, in the order in which they are tried.
const (
	FromText     DateSource = "text"
	FromFileName DateSource = "file name"
	FromGit      DateSource = "git"
)

// dateFromFiles dates each record from its text or its name. In a date such as 03/04/2024 the
// order of day and month is that of the folder's dates which can be read in only one way, if they all agree.
func dateFromFiles(entries []*entry, now time.Time) {
	written := make([]words.Date, len(entries))
	possible := words.AnyOrder()
	for i, e := range entries {
		date := e.statedDate()
		if date.Text == "" && e.name.date.IsZero() {
			date = e.incidentalDate()
		}
		agreesWithName := date.CanMean(e.name.date)
		written[i] = date.Without(func(day time.Time) bool { return isFuture(day, now) || agreesWithName && !day.Equal(e.name.date) })
		possible = written[i].Narrow(possible)
	}
	for i, e := range entries {
		e.chooseDate(written[i], possible, now)
	}
}

// statedDate is the date in the record's date field.
func (e *entry) statedDate() words.Date {
	fields := e.doc.all(words.DateKey)
	for _, f := range fields {
		if date := words.FirstDate(f.text()); date.Text != "" {
			return date
		}
	}
	if len(fields) > 0 && fields[0].place <= ownSection {
		e.doubt("its date, %.40q, does not name a day", fields[0].firstLine())
	}
	return words.Date{}
}

// incidentalDate is a date that stands alone at the top, or the earliest beside a status, or in a change log.
func (e *entry) incidentalDate() words.Date {
	for _, b := range e.doc.preamble() {
		const longestLine, otherWords = 50, 12
		if len(b.Text) > longestLine || strings.ContainsAny(b.Text, ":：") {
			continue
		}
		if date := words.FirstDate(b.Text); date.Text != "" && len(b.Text) < len(date.Text)+otherWords {
			return date
		}
	}
	for _, f := range e.doc.all(words.StatusKey) {
		var earliest words.Date
		for _, line := range f.lines() {
			// The day on which a record was superseded or deprecated is not its date.
			s, date := words.FirstStatement(line), words.FirstDate(line)
			if date.Text != "" && s.Certainty != words.Unknown && s.Status != "" && s.Status != words.Superseded && s.Status != words.Deprecated {
				if day := date.Certain(); earliest.Text == "" || !day.IsZero() && day.Before(earliest.Certain()) {
					earliest = date
				}
			}
		}
		if earliest.Text != "" {
			return earliest
		}
	}
	for _, f := range slices.Concat(e.doc.all(words.ChangelogKey), e.doc.all(words.OtherDateKey)) {
		if found := words.Dates(f.text()); len(found) > 0 {
			first, last := found[0], found[len(found)-1]
			if day := last.Certain(); !day.IsZero() && day.Before(first.Certain()) {
				return last
			}
			return first
		}
	}
	return words.Date{}
}

// isFuture allows for a writer whose day has already turned.
func isFuture(day, now time.Time) bool { return day.After(now.Add(14 * time.Hour)) }

func (e *entry) chooseDate(date words.Date, possible words.Orders, now time.Time) {
	day := date.Certain()
	if day.IsZero() {
		day = date.Day(possible)
	}
	switch {
	case !day.IsZero():
		e.Date, e.DateFrom = day, FromText
		return
	case date.Text == "":
	case !date.Exists():
		e.doubt("its date, %s, lacks a year, is in the future or is no day of the calendar", date.Text)
	default:
		e.doubt("its date, %s, can be read in more than one way, and the rest of the folder does not tell which: write it as YYYY-MM-DD", date.Text)
	}
	if !e.name.date.IsZero() && !isFuture(e.name.date, now) {
		e.Date, e.DateFrom = e.name.date, FromFileName
	}
}
