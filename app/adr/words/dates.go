package words

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The orders in which a date of three numbers may be written.
const (
	yearMonthDay = iota
	dayMonthYear
	monthDayYear
	orderCount
)

// Orders is a set of the orders in which a date of three numbers may be written.
type Orders [orderCount]bool

// AnyOrder returns the set of all orders.
func AnyOrder() Orders { return Orders{true, true, true} }

// Date is a date as a file has it. One such as 03/04/2024 may mean more than one day.
type Date struct {
	Text string
	at   int
	// readings holds the day that the date means in each order, or zero where that order gives no day.
	readings [orderCount]time.Time
	// ambiguous is set if the form of the date does not give its order.
	ambiguous bool
}

// Day returns the day that the date means in the given orders, or zero if there is none or more than one.
func (d Date) Day(possible Orders) (day time.Time) {
	for order, reading := range d.readings {
		if !possible[order] || reading.IsZero() {
			continue
		}
		if !day.IsZero() && !day.Equal(reading) {
			return time.Time{}
		}
		day = reading
	}
	return day
}

// Certain returns the day that the date means whatever the order, or zero.
func (d Date) Certain() time.Time { return d.Day(AnyOrder()) }

// Exists reports whether the date means any day at all.
func (d Date) Exists() bool { return d.readings != [orderCount]time.Time{} }

// CanMean reports whether day is one of the date's readings.
func (d Date) CanMean(day time.Time) bool {
	return !day.IsZero() && slices.ContainsFunc(d.readings[:], day.Equal)
}

// Without returns the date less the readings that are ruled out.
func (d Date) Without(ruledOut func(day time.Time) bool) Date {
	for order, day := range d.readings {
		if ruledOut(day) {
			d.readings[order] = time.Time{}
		}
	}
	return d
}

// Narrow returns the orders that are still possible in a folder which holds this date.
// For example, 25/04/2024 rules out the month coming first.
func (d Date) Narrow(possible Orders) Orders {
	if d.ambiguous && d.Exists() {
		for order, day := range d.readings {
			possible[order] = possible[order] && !day.IsZero()
		}
	}
	return possible
}

// CalendarDay returns midnight UTC of a day, or zero if the calendar has no such day since 1970.
func CalendarDay(year, month, day string) time.Time {
	if len(year) == 2 {
		year = "20" + year
	}
	date, err := time.Parse("2006-1-2", year+"-"+month+"-"+day)
	if err != nil || date.Year() < 1970 {
		return time.Time{}
	}
	return date
}

var (
	threeNumbers = Pattern(`(\d{1,4}) ?([-/.‑–年년]) ?(\d{1,2}) ?[-/.‑–月월] ?(\d{1,4})`)
	dayFirst     = Pattern(`(?i)(\d{1,2})(?:st|nd|rd|th|er|º|\.)?[ /-]*(?:of |de )?(\pL{3,})[.,]*(?:[ /-]*(?:de )?(\d{4})|-(\d\d)\b)`)
	monthFirst   = Pattern(`(?i)(?:(\d{4})[ /-]+)?(\pL{3,})\.?[ /-]+(\d{1,2})(?:st|nd|rd|th)?\b(?:,? *(\d{4}))?`)
	eightDigits  = Pattern(`^\s*((?:19|20)\d\d)(\d\d)(\d\d)\s*$`)
)

// Dates lists what is written like a date in text, in order, whether or not there is such a day.
func Dates(text string) []Date {
	if !strings.ContainsAny(text, "0123456789") {
		return nil
	}
	if m := eightDigits().FindStringSubmatch(text); m != nil {
		return []Date{{Text: text, readings: [orderCount]time.Time{CalendarDay(m[1], m[2], m[3])}}}
	}
	var found []Date
	add := func(m []int, d Date) {
		d.Text, d.at = text[m[0]:m[1]], m[0]
		found = append(found, d)
	}
	addNamed := func(m []int, year, month, day string) {
		if month, ok := months()[Fold(month)]; ok {
			add(m, Date{readings: [orderCount]time.Time{CalendarDay(year, strconv.Itoa(int(month)), day)}})
		}
	}
	group := func(m []int, n int) string { return text[max(m[2*n], 0):max(m[2*n+1], 0)] }
	for _, m := range threeNumbers().FindAllStringSubmatchIndex(text, -1) {
		if d, ok := numericDate(group(m, 1), group(m, 3), group(m, 4), group(m, 2) == "."); ok {
			add(m, d)
		}
	}
	for _, m := range dayFirst().FindAllStringSubmatchIndex(text, -1) {
		addNamed(m, group(m, 3)+group(m, 4), group(m, 2), group(m, 1))
	}
	for _, m := range monthFirst().FindAllStringSubmatchIndex(text, -1) {
		addNamed(m, cmp.Or(group(m, 4), group(m, 1)), group(m, 2), group(m, 3))
	}
	slices.SortStableFunc(found, func(a, b Date) int { return a.at - b.at })
	return found
}

// numericDate reads three numbers. It reports false for a version number such as 1.2.3.
// With dots between the numbers the day comes first, unless the calendar rules that out.
func numericDate(a, b, c string, dotted bool) (Date, bool) {
	if len(a) != 4 && len(c) != 4 && len(c) != 2 {
		return Date{}, false
	}
	var d Date
	if d.readings[dayMonthYear] = CalendarDay(c, b, a); dotted && d.Exists() {
		return d, true
	}
	d.readings[yearMonthDay], d.readings[monthDayYear] = CalendarDay(a, b, c), CalendarDay(c, a, b)
	d.ambiguous = len(a) != 4
	return d, true
}

// FirstDate returns the first date in text. Its Text is empty if there is none.
func FirstDate(text string) Date {
	if found := Dates(text); len(found) > 0 {
		return found[0]
	}
	return Date{}
}

// dateMark stands where a date was, so that the date's punctuation ends no clause and its
// numbers are not taken for a record's.
const dateMark = "somedate"

// WithoutDates returns text with a fixed word in place of each date.
func WithoutDates(text string) string {
	for _, d := range Dates(text) {
		text = strings.Replace(text, d.Text, " "+dateMark, 1)
	}
	return text
}

//nolint:misspell // other languages
var months = dictionary(Fold, func() map[time.Month]string {
	return map[time.Month]string{
		time.January:   "january, jan, janvier, janv, enero, ene, janeiro, januar, jänner, gennaio, januari, января",
		time.February:  "february, feb, février, févr, fév, febrero, fevereiro, februar, febbraio, februari, февраля",
		time.March:     "march, mar, mars, marzo, março, märz, maart, марта",
		time.April:     "april, apr, avril, avr, abril, abr, aprile, апреля",
		time.May:       "may, mai, mayo, maio, maggio, mei, maj, мая",
		time.June:      "june, jun, juin, junio, junho, juni, giugno, июня",
		time.July:      "july, jul, juillet, juil, julio, julho, juli, luglio, июля",
		time.August:    "august, aug, août, agosto, ago, augustus, augusti, августа",
		time.September: "september, sep, sept, septembre, septiembre, setembro, settembre, сентября",
		time.October:   "october, oct, octobre, octubre, outubro, oktober, okt, ottobre, октября",
		time.November:  "november, nov, novembre, noviembre, novembro, ноября",
		time.December:  "december, dec, décembre, diciembre, dic, dezembro, dezember, dez, dicembre, декабря",
	}
})
