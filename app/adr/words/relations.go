package words

import (
	"slices"
	"strings"
	"unicode"
)

// LinkKind is how one record bears on another.
type LinkKind string

// The kinds of link.
const (
	SupersededBy LinkKind = "SUPERSEDED_BY"
	Supersedes   LinkKind = "SUPERSEDES"
	AmendedBy    LinkKind = "AMENDED_BY"
	Amends       LinkKind = "AMENDS"
	RelatesTo    LinkKind = "RELATES_TO"
)

// Relation is a phrase such as "superseded by" in a text. Its places are byte offsets.
type Relation struct {
	Kind LinkKind
	// Start and End enclose the phrase. The records that it is about follow End, unless Encloses is set.
	Start, End int
	// Encloses is set where the verb comes last, as in Japanese, so that the records are inside the phrase.
	Encloses bool
}

// Parts of the patterns in this package.
const (
	byWords     = `by|with|in favou?r of|par|por|pel[oa]|da|durch|von|door`
	recordWords = `adrs?|decision|record|rfc|document|proposal|décision|decisión|decisão|entscheidung`
)

var (
	followedByAgent = Pattern(`(?i)^(?:[\s(:-]+(?:in[ -]part|partly|partially|entirely|fully|in full|(?:on )?[\d-]{10})\)?)?[\s_-]*(?:` + byWords + `)\b`)
	followedByName  = Pattern(`^:? +\[?(?:\pL+[- ]?)?\d`)
	// The patterns for phrases that end in their verb. The more specific one comes first.
	verbLastPassive = Pattern(`(?:被|由)[^\n。，；]*?(?:取代|替代|代替|替换)|` +
		`[^\n。、（(:：]*?(?:により|によって|に|で)\s*(?:置き換え|置換|差し替え|廃止)|` +
		`[^\n(:：]*?(?:에 의해|으로|로)\s*대체|` +
		`\b(?:[Dd]urch|[Vv]on|[Dd]oor) [^\n;]{1,120}? (?:ersetzt|abgelöst|vervangen)`)
	verbLastActive = Pattern(`[^\n。、（(:：]*?を\s*(?:置き換え|置換|差し替え|廃止)|[^\n(:：]*?[을를]\s*대체|\b[Ll]öst [^\n;]{1,120}? ab\b`)
	verbLastHint   = Pattern(`[代换置差廃]|대체|ersetzt|löst|vervangen`)
)

// Relations finds the phrases in text that link its record to another.
func Relations(text string) []Relation {
	found := verbLastRelations(text)
	for end := 0; end < len(text); {
		rest := strings.TrimLeftFunc(text[end:], func(r rune) bool { return !unicode.IsLetter(r) })
		start := len(text) - len(rest)
		end = len(text) - len(strings.TrimLeftFunc(rest, unicode.IsLetter))
		word := strings.ToLower(text[start:end])
		kind := verbs()[word]
		if kind == "" || slices.ContainsFunc(found, func(r Relation) bool { return r.Start < end && start < r.End }) {
			continue
		}
		if kind == SupersededBy || kind == AmendedBy {
			switch by := followedByAgent().FindString(text[end:]); {
			case by != "":
				end += len(by)
			case word == "ersetzt" && followedByName().MatchString(text[end:]): // both "replaced" and "replaces"
				kind = Supersedes
			default:
				continue
			}
		}
		found = append(found, Relation{Kind: kind, Start: start, End: end})
	}
	slices.SortFunc(found, func(a, b Relation) int { return a.Start - b.Start })
	return found
}

func verbLastRelations(text string) (found []Relation) {
	if !verbLastHint().MatchString(text) {
		return nil
	}
	active := verbLastActive().FindAllStringIndex(text, -1)
	for _, m := range active {
		found = append(found, Relation{Supersedes, m[0], m[1], true})
	}
	for _, m := range verbLastPassive().FindAllStringIndex(text, -1) {
		// "This record によって ADR-1 を置き換える" has both forms, and is active.
		if !slices.ContainsFunc(active, func(a []int) bool { return a[0] < m[1] && m[0] < a[1] }) {
			found = append(found, Relation{SupersededBy, m[0], m[1], true})
		}
	}
	return found
}

var (
	partial = Pattern(`(?i)\b(?:part|parts|partly|partial|partially|portions?|sections?|only|aspects?|except|` +
		`partiellement|partie|parcial(?:mente)?|teilweise)\b|§|частично|部分|一部|일부`)
	narrowing = Pattern(`(?i)^(?:['’]s\b|\s*(?:for|regarding|where|insofar|with respect to|as (?:far|to|regards)|on the)\b)`)
	clauseEnd = Pattern(`[,;:：，；。、(（)）|·→]|[.!](?:\s|$)|\s[-–—]+\s|[–—]|->|=>`)
	// aboutItself matches folded words that may stand before a status or a relation without changing
	// what it says of the whole record, such as "this decision has been".
	aboutItself = Pattern(`^(?:(?:and|but|then|now|later|subsequently|note|update|warning|it|this|the present|cet|cette|este|esta|diese|` +
		`architecture|architectural|one|is|was|has|been|also|fully|completely|entirely|effectively|hereby|est|a|ete|fue|foi|wurde|on|` +
		recordWords + `|\p{Ll}ep|\p{Ll}ip|已|本|已经|` + dateMark + `|\d+)(?: |$))*$`)
)

// IsPartial reports whether text speaks of a part of a record, as "in part" and "section 2" do.
func IsPartial(text string) bool { return partial().MatchString(text) }

// Narrows reports whether the text after a record's name narrows it to a part of that record,
// as in "ADR-3's retry rule" and "ADR-3 (in part)".
func Narrows(after string) bool {
	sentence, _, _ := strings.Cut(after, ". ")
	sentence, _, _ = strings.Cut(sentence, "\n")
	return IsPartial(sentence) || narrowing().MatchString(sentence)
}

// Lead returns the words before the phrase, from the start of its line. Where that line continues
// a wrapped sentence, the lines before it are included.
func (r Relation) Lead(text string) string {
	const enough, wrappedWidth = 400, 60
	before := text[max(r.Start-enough, 0):r.Start]
	cut := strings.LastIndexByte(before, '\n')
	if cut < 0 {
		return before
	}
	earlier, line := before[:cut], before[cut+1:]
	previous, whole := earlier[strings.LastIndexByte(earlier, '\n')+1:], text[r.Start-len(line):]
	startsLower := whole[0] >= 'a' && whole[0] <= 'z'
	if !startsLower || HasLabel(whole) || len(previous) < wrappedWidth && (HasLabel(previous) || !strings.Contains(previous, " ")) {
		return line
	}
	return before
}

// IsAboutRecord reports whether the words that lead up to a phrase leave the whole record as its
// subject. They do if they are nothing, a label, a status, or words such as "this decision was".
func IsAboutRecord(lead string) bool {
	if end := strings.LastIndex(lead, ". "); end >= 0 {
		lead = lead[end+2:]
	}
	clauses := clauseEnd().Split(WithoutDates(lead), -1)
	subject := Fold(clauses[len(clauses)-1])
	if status, rest := leadingStatus(subject); status != "" {
		subject = rest // "accepted and superseded by"
	}
	if !aboutItself().MatchString(subject) {
		return false
	}
	opening := Fold(clauses[0])
	status, _ := leadingStatus(opening)
	isLabel := strings.Count(opening, " ") < 3 && (KeyOf(opening) != NoKey || aboutItself().MatchString(opening))
	return len(clauses) == 1 || status != "" || isLabel || strings.HasPrefix(subject, "this ")
}

// verbs are in lower case and keep their accents. Those for SupersededBy and AmendedBy need a "by".
//
//nolint:misspell // other languages, and mistakes that records make
var verbs = dictionary(strings.TrimSpace, func() map[LinkKind]string {
	return map[LinkKind]string{
		SupersededBy: "superseded, superceded, superseeded, superceeded, replaced, obsoleted, deprecated, retired, reversed, overridden, " +
			"invalidated, remplacé, remplacée, reemplazado, reemplazada, sustituido, sustituida, superado, superada, substituído, " +
			"substituída, sostituito, sostituita, ersetzt, abgelöst, vervangen",
		AmendedBy: "amended, supplemented, complemented, extended, refined, clarified, updated, modified, revised, " +
			"amendé, amendée, complété, complétée, ergänzt",
		Supersedes: "supersedes, supercedes, superseeds, supersede, supercede, superseding, replaces, obsoletes, deprecates, remplace, " +
			"reemplaza, sustituye, substitui, sostituisce, vervangt, заменяет, 取代, 取代了, 替代, 替代了, 替换",
		Amends: "amends, supplements, complements, extends, refines, clarifies, updates, modifies, revises, amende, complète",
	}
})
