package words

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Status is where a record stands. It is empty where the record does not say.
type Status string

// The statuses that every other word is brought to.
const (
	Proposed   Status = "proposed"
	Accepted   Status = "accepted"
	Rejected   Status = "rejected"
	Deprecated Status = "deprecated"
	Superseded Status = "superseded"
)

// IsClosed reports whether the record has been given up.
func (s Status) IsClosed() bool { return s == Rejected || s == Deprecated || s == Superseded }

// InForce reports whether a record with this status applies. One that states no status does.
func (s Status) InForce() bool { return s == Accepted || s == "" }

// StatusOf returns the status that a word or a short phrase names, or "".
func StatusOf(word string) Status { return statuses()[Fold(word)] }

// StatusKeyOf returns the form in which a team's own status word is looked up. Case and punctuation
// do not count, except in a status that is only a symbol, such as an emoji.
func StatusKeyOf(word string) string { return cmp.Or(Fold(word), strings.TrimSpace(word)) }

// Certainty says how plainly a statement gives its status.
type Certainty int

// The certainties.
const (
	Plain Certainty = iota
	// Negated is a status with a word that denies or delays it, such as "not approved".
	Negated
	// Unknown is a statement that has no known meaning. Its status is Proposed, so that it is not in force.
	Unknown
)

// Statement is what one line says about the status of its record. Status is empty if it says nothing.
type Statement struct {
	Status    Status
	Certainty Certainty
}

var (
	arrow = Pattern(`→|->|=>`)
	// placeholder matches a template's blank, such as {status} or <one of the above>.
	placeholder = Pattern(`^\s*(?:\{.*\}|<.*>|\[.*\])\s*$`)
	choiceEnd   = Pattern(`[|/｜]| or `)
)

// FirstStatement reads the line that opens a status field. Whatever that line holds is taken as the
// status, so words without a known meaning give Unknown. It says nothing only if it is blank, is a
// template's placeholder, or only links to another record, as "Amends ADR-3" does.
func FirstStatement(line string) Statement {
	switch choices := countChoices(line); {
	case choices >= 3:
		return Statement{}
	case choices == 2:
		return Statement{Proposed, Unknown}
	}
	var s Statement
	// In "Proposed → Accepted" the last stage holds.
	for _, stage := range arrow().Split(WithoutDates(line), -1) {
		if found := readStage(stage); s.Status == "" || found.Status != "" && found.Certainty != Unknown {
			s = found
		}
	}
	if s.Status == "" && Fold(line) == "" && strings.ContainsFunc(line, func(r rune) bool { return unicode.Is(unicode.So, r) }) {
		return symbolStatement(line)
	}
	if s.Certainty == Unknown && (placeholder().MatchString(line) || KeyOf(line) == StatusKey) {
		return Statement{}
	}
	return s
}

// symbolStatement reads a status that is only a symbol. A tick and a cross are the ones that everybody uses alike.
func symbolStatement(line string) Statement {
	switch {
	case strings.ContainsAny(line, "✅✔✓☑"):
		return Statement{Status: Accepted}
	case strings.ContainsAny(line, "❌✖✗✘"):
		return Statement{Status: Rejected}
	}
	return Statement{Proposed, Unknown}
}

// countChoices counts the different statuses in a list to choose from, such as "Proposed | Accepted".
// Two count only if they are the whole line, so "Accepted | Superseded by ADR-2" is no such list.
func countChoices(line string) int {
	choices, bare := map[Status]bool{}, true
	for _, choice := range choiceEnd().Split(line, -1) {
		_, valueAt, _ := CutLabel(choice)
		status, rest := leadingStatus(Fold(choice[valueAt:]))
		if bare = bare && status != "" && rest == ""; status != "" {
			choices[status] = true
		}
	}
	if len(choices) == 2 && !bare {
		return 0
	}
	return len(choices)
}

// readStage takes the status from the first clause that has words. A later clause can only
// close the record, as in "Accepted (superseded by ADR-9)".
func readStage(stage string) (s Statement) {
	at := 0
	for _, end := range append(clauseEnd().FindAllStringIndex(stage, -1), []int{len(stage), len(stage)}) {
		clause, before, after := stage[at:end[0]], stage[:at], stage[end[0]:]
		at = end[1]
		switch {
		case s.Status == "" && len(Relations(before)) > 0:
			// This may be the rest of a link, such as the title of the other record, so only a bare status counts.
			s.Status = StatusOf(clause)
		case s.Status == "":
			s = readClause(clause)
			if s.Status == Accepted && IsNothing(after) && Fold(after) != "" { // "Approved: no"
				return Statement{Proposed, Negated}
			}
			if s.Status.IsClosed() && s.Certainty == Plain && partialNext().MatchString(after) {
				s.Status = Accepted
			}
		case len(Relations(before)) > 0 && !strings.ContainsAny(before, ";)"):
			return s
		case !s.Status.IsClosed() && !strings.HasSuffix(strings.TrimSpace(before), ":") && !strings.HasPrefix(Fold(clause)+" ", "was "):
			if status := LaterStatement(clause + cutAtSentence(after)); status.IsClosed() {
				s = Statement{Status: status}
			}
		}
	}
	return s
}

// cutAtSentence keeps the text after a clause only if a colon joins it to the clause.
func cutAtSentence(after string) string {
	if strings.HasPrefix(after, ":") {
		return after
	}
	return ""
}

var (
	partialNext = Pattern(`(?i)^\W*(?:in part|partly|partially)\b`)
	// The patterns below match folded words.
	delay  = Pattern(`\b(?:yet|be|awaiting|awaits|waiting|needs|pending|encore|noch|aun|todavia|ainda|ancora|nog)\b|(?:^| )(?:еще|пока|아직)(?: |$)`)
	ending = Pattern(`\b(?:no longer|not anymore|nicht mehr|ya no|plus|formerly|previously)\b|больше не`)
	denial = Pattern(`(?:^| )(?:not|never|no|non|pas|nicht|nao|niet|t|не)(?: |$)`)
	// harmless matches words that may stand before "accepted" and leave it true.
	harmless = Pattern(`^(?:(?:the|team|we|have|has|is|was|been|partly|partially|mostly|formally|officially|unanimously|finally|` +
		`retroactively|already|currently|conditionally|provisionally|tentatively)(?: |$))+$`)
	// connective matches what may follow a status word without changing its meaning.
	connective = Pattern(`^(?:$|\d|v\d|(?:` + byWords + `|on|in|as|at|since|for|from|via|per|le|el|em|am|and|et|und|y|` + dateMark + `)\b)`)
	// everyday matches words for "accepted" that often mean something else, as in "final call" and "merged into".
	everyday = Pattern(`^(?:final|active|current|complete|done|merged|living|stable|valid|revised)\b`)
)

// readClause reads the first clause of a status field.
func readClause(clause string) Statement {
	for _, r := range Relations(clause) {
		lead := clause[:r.Start]
		switch {
		case r.Kind == Supersedes || r.Kind == Amends:
			return readClause(lead)
		case r.Kind == AmendedBy && Fold(lead) == "", IsPartial(clause) && aboutItself().MatchString(Fold(partial().ReplaceAllString(lead, ""))):
			return Statement{Status: Accepted}
		case r.Encloses:
			return Statement{Status: Superseded}
		}
	}
	folded := Fold(decoration().ReplaceAllString(clause, ""))
	if aboutItself().MatchString(folded) {
		return Statement{}
	}
	if status, around := unspacedStatus(strings.ReplaceAll(folded, dateMark, "")); status != "" {
		return qualifyUnspaced(status, around)
	}
	all := strings.Fields(folded)
	for i := range min(len(all), 8) {
		lead, phrase := strings.Join(all[:i], " "), strings.Join(all[i:], " ")
		if status, rest := statusAtStart(all[i:]); status != "" {
			return qualify(status, lead, phrase, rest)
		}
	}
	return Statement{Proposed, Unknown}
}

// qualify weighs the words around a status word. All are folded, and phrase starts at the status word.
func qualify(status Status, lead, phrase, rest string) Statement {
	next, _ := statusAtStart(strings.Fields(rest))
	switch {
	case status == Proposed && !denial().MatchString(lead):
		return Statement{Status: Proposed}
	case status == Accepted && ending().MatchString(lead):
		return Statement{Deprecated, Negated}
	case status == Accepted && (delay().MatchString(lead) || next == Proposed):
		return Statement{Proposed, Negated}
	case status == Accepted && denial().MatchString(lead) && !strings.HasPrefix(phrase, "implement") && !everyday().MatchString(phrase):
		return Statement{Rejected, Negated}
	case denial().MatchString(lead):
		return Statement{Proposed, Negated}
	case status.IsClosed() && IsPartial(lead+" "+rest):
		return Statement{Status: Accepted}
	case !aboutItself().MatchString(lead) && !harmless().MatchString(lead), status == Accepted && next.IsClosed(),
		status == Accepted && everyday().MatchString(phrase) && next != Accepted && !connective().MatchString(rest):
		return Statement{Proposed, Unknown}
	}
	if later := LaterStatement(rest); !status.IsClosed() && later.IsClosed() { // "accepted but later withdrawn"
		return Statement{Status: later}
	}
	return Statement{Status: status}
}

var (
	// Chinese, Japanese and Korean join other words to a status word. These patterns match them.
	unspacedHarmless = Pattern(`^(?:已经|已經|已|被|本|正式|済み|済|されました|された|する|しました|了|됨|완료|되었음|함|\d| )*$`)
	unspacedDelay    = Pattern(`未|待|尚|予定|前|申請|依頼|审|審|대기|예정|미|보류|전`)
	unspacedDenial   = Pattern(`不|非|否|没|無|无|見送|しない|されない|されず|せず|されません|取り?消|撤|불|비|거절|취소|않|안`)
)

// qualifyUnspaced is qualify for Chinese, Japanese and Korean. The word for "accepted" is often part
// of a word that means the opposite, so it counts only if nothing but a known ending is joined to it.
func qualifyUnspaced(status Status, around string) Statement {
	switch {
	case status.IsClosed() && IsPartial(around):
		return Statement{Status: Accepted}
	case status != Accepted, unspacedHarmless().MatchString(around):
		return Statement{Status: status}
	case unspacedDelay().MatchString(around):
		return Statement{Proposed, Negated}
	case unspacedDenial().MatchString(around):
		return Statement{Rejected, Negated}
	}
	return Statement{Proposed, Unknown}
}

// unspacedStatus finds the first status word of Chinese, Japanese or Korean in text, and returns
// the text without that word too.
func unspacedStatus(text string) (status Status, around string) {
	const longestWord = 15 // in bytes
	for at, r := range text {
		if !unicode.In(r, unicode.Han, unicode.Hangul, unicode.Katakana) {
			continue
		}
		for end := min(len(text), at+longestWord); end > at; end-- {
			if status, ok := statuses()[text[at:end]]; ok {
				return status, text[:at] + text[end:]
			}
		}
	}
	return "", text
}

var (
	// onlyDate and agentIsRecord match the folded words that may follow the status in a later statement.
	onlyDate      = Pattern(`^(?:(?:on|in|as of|since|le|el|em|am) )?(?:` + dateMark + `|(?:19|20)\d\d)?$`)
	agentIsRecord = Pattern(`^(?:(?:on )?` + dateMark + ` )?(?:` + byWords + `) (?:.*\d|.*\badr\b)`)
)

// LaterStatement reads a line that is not the first of a status field. Such a line is often prose,
// so it gives a status only if it can be nothing else:
//
//	Deprecated                            a status alone, or with its date
//	2024-01-05 Deprecated: we left AWS    a dated status with a reason
//	Superseded by ADR-9                   a successor
//	This decision is deprecated, as …     a sentence about the record itself
//
// "Rejected: Kafka" and "Deprecated calls are listed below" give none.
func LaterStatement(line string) Status {
	line = WithoutDates(line)
	clauses := slices.DeleteFunc(clauseEnd().Split(line, -1), func(clause string) bool { return aboutItself().MatchString(Fold(clause)) })
	if len(clauses) == 0 {
		return ""
	}
	first := Fold(decoration().ReplaceAllString(clauses[0], ""))
	status, rest := leadingStatus(first)
	relations := Relations(line)
	if len(relations) > 0 && relations[0].Kind == Supersedes && Fold(line[:relations[0].Start]) == "" {
		return ""
	}
	if len(relations) > 0 && relations[0].Kind == SupersededBy {
		r := relations[0]
		successor, _, _ := strings.Cut(line[r.End:], ". ")
		if r.Encloses {
			successor = line[r.Start:r.End]
		}
		if !IsAboutRecord(line[:r.Start]) || IsPartial(line[:r.End]+successor) || IsPlaceholder(successor) || IsNothing(successor) {
			return ""
		}
		if r.Encloses || !status.IsClosed() {
			return Superseded
		}
		return status
	}
	isSentence := strings.HasPrefix(first, "this ") && (connective().MatchString(rest) || strings.HasPrefix(rest, "because"))
	isAlone := onlyDate().MatchString(rest) && (len(clauses) == 1 || strings.Contains(line, dateMark))
	if status.IsClosed() && IsPartial(line) || !isSentence && !isAlone && (!status.IsClosed() || status == Rejected || !agentIsRecord().MatchString(rest)) {
		return ""
	}
	return status
}

var blankName = Pattern(`(?i)x{3}|n{3}|y{3}|\b0000\b|…|\.\.\.|^\W*(?:\{.*\}|<.*>)\W*$|super[sc]eding-|replaced-kep|^\W*\[?adr[- ]?(?:number|id)`)

// IsPlaceholder reports whether the name of a record is a template's blank, such as "ADR-XXXX".
func IsPlaceholder(name string) bool { return blankName().MatchString(name) }

// OpensWithStatus returns the status that a line starts with, whatever follows it.
func OpensWithStatus(line string) Status {
	status, _ := leadingStatus(Fold(WithoutDates(line)))
	return status
}

// leadingStatus returns the status that folded text starts with, past words such as "this record
// was", and the words that follow it.
func leadingStatus(folded string) (Status, string) {
	all := strings.Fields(folded)
	for start := range min(len(all), 8) {
		if !aboutItself().MatchString(strings.Join(all[:start], " ")) {
			break
		}
		if status, rest := statusAtStart(all[start:]); status != "" {
			return status, rest
		}
		if status, around := unspacedStatus(all[start]); status != "" && unspacedHarmless().MatchString(around) {
			return status, strings.Join(all[start+1:], " ")
		}
	}
	return "", ""
}

// statusAtStart looks up the longest phrase that the folded words start with.
func statusAtStart(all []string) (status Status, rest string) {
	for end := min(len(all), 3); end > 0; end-- {
		if status, ok := statuses()[strings.Join(all[:end], " ")]; ok {
			return status, strings.Join(all[end:], " ")
		}
	}
	return "", ""
}

// Banner reads a line under the title of a record that has no status field. It is like a later
// statement, but a reason may follow the status, as in "Rejected: too slow".
func Banner(line string) Status {
	if status := LaterStatement(line); status != "" || len(Relations(line)) > 0 {
		return status
	}
	opening := clauseEnd().Split(WithoutDates(line), 2)[0]
	if label, _, ok := CutLabel(line); ok && StatusOf(label) == Proposed {
		return "" // "Proposal: use Go" and "Review: weekly" are fields
	}
	return LaterStatement(opening)
}

// Wording returns the words in which a line states its status, without a date or a remark.
// For "Stagnant (since 2021-03-01)" it is "Stagnant".
func Wording(line string) string {
	const longest = 80
	for _, clause := range clauseEnd().Split(WithoutDates(line), -1) {
		clause, _, _ = strings.Cut(decoration().ReplaceAllString(clause, ""), dateMark)
		if Fold(clause) != "" {
			line = clause
			break
		}
	}
	letters := []rune(strings.Join(strings.Fields(line), " "))
	return string(letters[:min(len(letters), longest)])
}
