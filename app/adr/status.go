package adr

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"precedent/app/adr/words"
)

// statement is one line of a status field that gives a status.
type statement struct {
	words.Statement
	// wording is the line's own word for the status, if that is not a plain one.
	wording string
	date    time.Time
}

// readStatus takes the record's status from the most trusted field that states one. A weaker
// field that disagrees is only remarked on.
func (e *entry) readStatus(o Options) {
	var held statement
	e.statusPlace = nowhere
	for _, f := range e.doc.fields {
		if f.key != words.StatusKey || f.place == inSubsection && !f.in.isFooter {
			continue
		}
		switch s := e.readField(f, o); {
		case s.Status == "":
		case held.Status == "" && f.speaksForRecord(s):
			held, e.statusPlace = s, f.place
		case s.Certainty != words.Unknown && s.Status.InForce() != held.Status.InForce() && (held.Status == "" || f.place <= ownSection):
			e.doubt("the status %.60q is passed over, because it stands in a section or something more trusted says otherwise", f.firstLine())
		}
	}
	if held.Status == "" {
		held = e.impliedStatus(o.Now)
	}
	if held.Status == "" && slices.ContainsFunc(e.doc.fields, func(f field) bool { return f.key == words.StatusKey && f.place <= ownSection }) {
		e.doubt("its status is blank, a picture or a template's placeholder, so it has none and counts as in force")
	}
	if held.Certainty == words.Negated {
		e.doubt("its status, %q, is negated, so it is imported as %s", held.wording, held.Status)
	}
	e.ownStatus, e.Status, e.StatedStatus = held.Status, held.Status, held.wording
	e.StatusIsUnknown = held.Certainty == words.Unknown
	if !isFuture(held.date, o.Now) {
		e.ownStatusDate = held.date
	}
	for _, f := range e.doc.inHeader(words.ClosedDateKey) {
		if day := words.FirstDate(f.text()).Certain(); !isFuture(day, o.Now) {
			e.closedOn = day
		}
	}
}

// dateStatus finds the day on which the record got its status: the one beside that status, or in
// a field such as "superseded on", or else the day on which its first successor took effect.
func (e *entry) dateStatus(successors []*entry) {
	if e.Status == e.ownStatus {
		e.StatusDate = e.ownStatusDate
	}
	if !e.Status.IsClosed() {
		return
	}
	// Only what was accepted is given up later, unless the record's own status still says otherwise.
	if e.StatusBefore = words.Accepted; !e.ownStatus.IsClosed() {
		e.StatusBefore = e.ownStatus
	}
	// In "Accepted 2020-01-05, since superseded" the date is the record's own.
	if e.StatusDate = cmp.Or(e.closedOn, e.StatusDate); e.StatusDate.After(e.Date) {
		return
	}
	e.StatusDate = time.Time{}
	for _, successor := range successors {
		since := successor.Date
		if successor.ownStatus == words.Accepted && successor.ownStatusDate.After(since) {
			since = successor.ownStatusDate
		}
		if since.After(e.Date) && (e.StatusDate.IsZero() || since.Before(e.StatusDate)) {
			e.StatusDate = since
		}
	}
}

// speaksForRecord reports whether a status field is about the whole record. One within a section
// may be about that section or an option. It counts in the section that holds the decision and in
// a footer, and wherever it says "accepted", since that changes no standing.
func (f field) speaksForRecord(s statement) bool {
	return f.place <= ownSection || s.Status == words.Accepted ||
		s.Certainty != words.Unknown && (f.in.section == words.DecisionKey && f.in.Depth == 0 || f.in.isFooter)
}

// readField reads a status field. Its first statement gives the status, and only a later line that
// is itself plainly a status can move that on, as tools do that append "Superseded by …".
// If every statement is dated, the latest holds.
func (e *entry) readField(f field, o Options) statement {
	var stated []statement
	inList := false // after a line such as "We turned down:", whose items are about something else
	for _, line := range f.lines() {
		inList = inList || len(stated) > 0 && strings.HasSuffix(line, ":") && len(words.Relations(line)) == 0
		if len(stated) == 0 {
			if s := firstStatement(line, o); s.Status != "" {
				stated = append(stated, s)
			}
		} else if e.isAboutOtherRecord(line) || inList && lastDate(line).IsZero() && len(words.Relations(line)) == 0 {
			continue
		} else if s := laterStatement(line); s.Status != "" {
			if isSentence := strings.Count(stated[0].wording, " ") > 3; stated[0].Certainty != words.Unknown || s.Status.IsClosed() || isSentence {
				stated = append(stated, s)
			}
		} else if words.OpensWithStatus(line).IsClosed() && stated[len(stated)-1].Status.InForce() && !words.IsPartial(line) && len(words.Relations(line)) == 0 {
			e.doubt("the line %.60q under its status is read as a remark: put a status on a line of its own", line)
		}
	}
	if isLegend(stated) {
		return statement{}
	} else if len(stated) > 0 {
		return latest(stated, o.Now)
	}
	for _, p := range f.value {
		if p.Struck != "" {
			return statement{Statement: words.Statement{Status: words.Proposed, Certainty: words.Negated}, wording: "~~" + p.Struck + "~~"}
		}
	}
	return statement{}
}

var subjectEnd = words.Pattern(`(?i)\s(?:is|was|has)\s`)

// isAboutOtherRecord recognises a line such as "ADR-3 is deprecated" in a record that is not ADR-3.
func (e *entry) isAboutOtherRecord(line string) bool {
	parts := subjectEnd().Split(line, 2)
	return len(parts) == 2 && e.endsInOtherRecord(parts[0])
}

// isLegend recognises a template's list of the statuses to choose from, one to a line.
func isLegend(stated []statement) bool {
	undated := map[words.Status]bool{}
	for _, s := range stated {
		undated[s.Status] = s.date.IsZero()
	}
	return undated[words.Accepted] && undated[words.Rejected] && len(undated) > 3
}

// latest returns the statement that holds now. One with a date in the future counts only if all have one, and then the first does.
func latest(stated []statement, now time.Time) statement {
	due := slices.DeleteFunc(slices.Clone(stated), func(s statement) bool { return isFuture(s.date, now) })
	if len(due) == 0 {
		return slices.MinFunc(stated, func(a, b statement) int { return a.date.Compare(b.date) })
	}
	stated = due
	if !slices.ContainsFunc(stated, func(s statement) bool { return s.date.IsZero() }) {
		if stated[0].date.After(stated[len(stated)-1].date) {
			slices.Reverse(stated) // of two on one day, the upper is then the later
		}
		slices.SortStableFunc(stated, func(a, b statement) int { return a.date.Compare(b.date) })
	}
	return stated[len(stated)-1]
}

// lines returns the lines of a status field that may be statements. It leaves out other fields,
// such as a date, and lines that continue a wrapped sentence.
func (f field) lines() (lines []string) {
	for _, p := range f.value {
		previous := ""
		for line := range strings.SplitSeq(p.Text, "\n") {
			line = strings.TrimSpace(line)
			label, valueAt, _ := words.CutLabel(line)
			switch k := words.KeyOf(label); {
			case continuesSentence(previous, line):
			case k == words.StatusKey:
				lines = append(lines, strings.TrimSpace(line[valueAt:]))
			case k == words.NoKey && (len(words.Relations(label)) == 0 || valueAt == len(line) || !words.IsNothing(line[valueAt:])):
				lines = append(lines, line)
			}
			previous = line
		}
	}
	return lines
}

// continuesSentence reports whether a line goes on with a sentence that the line before it left unfinished.
func continuesSentence(previous, line string) bool {
	if strings.Count(previous, " ") < 2 || strings.ContainsAny(previous[len(previous)-1:], ".)!") {
		return false
	}
	first, _ := utf8.DecodeRuneInString(line)
	return unicode.IsLower(first) || words.OpensWithStatus(previous) == "" && !words.HasLabel(previous) && len(words.Relations(previous)) == 0
}

func firstStatement(line string, o Options) statement {
	s := statement{Statement: words.FirstStatement(line), date: lastDate(line)}
	wording := words.Wording(line)
	if mapped, ok := o.Statuses[words.StatusKeyOf(wording)]; ok {
		s.Statement, s.wording = words.Statement{Status: mapped}, wording
	} else if s.Certainty != words.Plain {
		s.wording = wording
	}
	return s
}

func laterStatement(line string) statement {
	return statement{Statement: words.Statement{Status: words.LaterStatement(line)}, date: lastDate(line)}
}

// lastDate is the date of the status that holds in a line such as "Accepted 2020-01-05, deprecated 2022-03-01".
func lastDate(line string) time.Time {
	dates := words.Dates(line)
	if len(dates) == 0 {
		return time.Time{}
	}
	return dates[len(dates)-1].Certain()
}

var (
	titleMark = words.Pattern(`^[\[(]([^\])]+)[\])]|[\[(]([^\[(]+)[\])]$`)
	groupNoun = words.Pattern(`(?i)[ _-](?:decisions|adrs|records|ideas|proposals|questions)$`)
)

// impliedStatus is for a record without a status field. It reads a banner above the first section,
// a mark such as "[Rejected]" on the title, a folder or heading such as "Rejected decisions", or its change log.
func (e *entry) impliedStatus(now time.Time) statement {
	plain := func(status words.Status) statement { return statement{Statement: words.Statement{Status: status}} }
	for _, b := range e.doc.preamble() {
		// A list here is usually the contents, in which "Proposal" is the name of a section.
		line, _, _ := strings.Cut(b.Text, "\n")
		if status := words.Banner(line); status != "" && (b.Depth == 0 && !isOneLink(b) || len(words.Relations(line)) > 0) {
			return statement{Statement: words.Statement{Status: status}, date: lastDate(line)}
		}
	}
	if m := titleMark().FindStringSubmatch(e.Title); m != nil && words.LaterStatement(m[1]+m[2]) != "" {
		return laterStatement(m[1] + m[2])
	}
	if e.doc.titleIsStruck {
		e.doubt("its title is struck out, so it is imported as deprecated")
		return plain(words.Deprecated)
	}
	if status := words.StatusOf(groupNoun().ReplaceAllString(e.group, "")); status != "" {
		return plain(status)
	}
	var logged []statement
	for _, f := range e.doc.inHeader(words.ChangelogKey) {
		for _, line := range f.lines() {
			if s := laterStatement(line); s.Status != "" {
				logged = append(logged, s)
			}
		}
	}
	if len(logged) == 0 {
		return statement{}
	}
	return latest(logged, now)
}

func isOneLink(b block) bool {
	return len(b.Links) > 0 && b.Links[0].Start == 0
}
