package model

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"precedent/model/codes"
)

// The bounds of a query. Each operator or filter costs a pass over all decisions.
const (
	maxQuery      = 4096 // bytes
	maxConditions = 64
)

// ParseQuery reads a query. isProperty says whether the log has a property with a key, given in lower case. Where it
// has none, a term such as error:timeout is prose. An open quote or parenthesis and a filter with no value
// are accepted, since the UI searches while someone types.
//
//	query       = alternative...
//	alternative = operand [ "OR" operand ]...
//	operand     = [ "-" ] ( word | "phrase" | name:value | "(" query ")" )
func ParseQuery(text string, now time.Time, isProperty func(key string) bool) (q Query, err error) {
	if len(text) > maxQuery {
		return q, Refuse(codes.TooLarge, "a query may take at most %d bytes", maxQuery).Advise("search for a few words")
	}
	p := queryParser{tokens: queryTokens(text), now: now, isProperty: isProperty}
	for _, c := range p.sequence() {
		switch c.Op {
		case WordOp:
			q.Text += c.Value + " "
		case PhraseOp:
			q.Phrases = append(q.Phrases, c.Value)
		default:
			q.Conditions = append(q.Conditions, c)
		}
	}
	if countConditions(q.Conditions) > maxConditions {
		return Query{}, Refuse(codes.TooLarge, "a query may have at most %d filters and operators", maxConditions).Advise("use fewer")
	}
	return q, p.err
}

func countConditions(conditions []Condition) int {
	count := len(conditions)
	for _, c := range conditions {
		count += countConditions(c.Parts)
	}
	return count
}

// queryToken is a term of a query, or one of the marks below.
type queryToken struct {
	text   string
	isMark bool
}

var (
	openMark  = queryToken{"(", true}
	closeMark = queryToken{")", true}
	notMark   = queryToken{"-", true}
	orMark    = queryToken{"OR", true}
)

// queryTokens cuts a query at the spaces outside quotes, and takes the marks off each piece. A hyphen or a
// parenthesis inside a word stays, so that `--force`, `-5` and `init()` are words.
func queryTokens(text string) (tokens []queryToken) {
	quoted, depth := false, 0
	pieces := strings.FieldsFunc(strings.NewReplacer("“", `"`, "”", `"`).Replace(text), func(r rune) bool {
		quoted = quoted != (r == '"')
		return !quoted && unicode.IsSpace(r)
	})
	for _, piece := range pieces {
		for piece != "" {
			next, _ := utf8.DecodeRuneInString(piece[1:])
			end := termEnd(piece, depth > 0)
			switch {
			case piece[0] == '(':
				tokens, depth, end = append(tokens, openMark), depth+1, 1
			case piece[0] == ')' && depth > 0:
				tokens, depth, end = append(tokens, closeMark), depth-1, 1
			case piece[0] == '-' && (unicode.IsLetter(next) || next == '"' || next == '('):
				tokens, end = append(tokens, notMark), 1
			case piece == "AND": // terms side by side already mean that
			default:
				tokens = append(tokens, queryToken{piece[:end], piece[:end] == orMark.text})
			}
			piece = piece[end:]
		}
	}
	return tokens
}

// termEnd returns the length of the term that starts a piece. In a group, it ends at a parenthesis that it did not open.
func termEnd(piece string, inGroup bool) int {
	quoted, open := false, 0
	for i, r := range piece {
		switch {
		case r == '"':
			quoted = !quoted
		case quoted || !inGroup:
		case r == '(':
			open++
		case r == ')' && open == 0:
			return i
		case r == ')':
			open--
		}
	}
	return len(piece)
}

type queryParser struct {
	tokens     []queryToken
	now        time.Time
	isProperty func(key string) bool
	err        error
}

// take moves past the next token if it is this mark.
func (p *queryParser) take(mark queryToken) bool {
	found := len(p.tokens) > 0 && p.tokens[0] == mark
	if found {
		p.tokens = p.tokens[1:]
	}
	return found
}

// sequence reads conditions up to the end of the group. Filters of one name become alternatives.
func (p *queryParser) sequence() (all []Condition) {
	places := map[string]int{} // where in all the filters of each name are
	for len(p.tokens) > 0 && !p.take(closeMark) {
		name, before := p.filterName(p.tokens[0].text), len(p.tokens)
		read := p.alternatives()
		if name != "" && len(read) == 1 && len(p.tokens) == before-1 {
			if at, seen := places[name]; seen {
				all[at] = anyOf([]Condition{all[at], read[0]})
				continue
			}
			places[name] = len(all)
		}
		all = append(all, read...)
	}
	return all
}

// alternatives reads operands with OR between them. It returns conditions that must all hold, since a lone
// operand may be a group. So words in parentheses with no operator stay ordinary words.
func (p *queryParser) alternatives() []Condition {
	var operands [][]Condition
	for more := true; more; more = p.take(orMark) {
		if operand := p.operand(); len(operand) > 0 {
			operands = append(operands, operand)
		}
	}
	if len(operands) < 2 {
		return slices.Concat(operands...)
	}
	parts := make([]Condition, len(operands))
	for i, operand := range operands {
		parts[i] = allOf(operand)
	}
	return []Condition{anyOf(parts)}
}

func allOf(parts []Condition) Condition {
	if len(parts) == 1 {
		return parts[0]
	}
	return Condition{Op: AllOp, Parts: parts}
}

// anyOf joins alternatives into one flat list.
func anyOf(parts []Condition) Condition {
	joined := Condition{Op: AnyOp}
	for _, part := range parts {
		if part.Op == AnyOp {
			joined.Parts = append(joined.Parts, part.Parts...)
		} else {
			joined.Parts = append(joined.Parts, part)
		}
	}
	return joined
}

// operand reads a term, a group or a negation. It returns nothing for one that is still empty.
func (p *queryParser) operand() []Condition {
	switch {
	case p.take(openMark):
		return p.sequence()
	case p.take(notMark):
		if negated := p.operand(); len(negated) > 0 {
			return []Condition{{Op: NotOp, Parts: []Condition{allOf(negated)}}}
		}
	case len(p.tokens) > 0 && !p.tokens[0].isMark:
		term := p.tokens[0].text
		p.tokens = p.tokens[1:]
		return p.term(term)
	}
	return nil
}

// filterNames are the names that are filters whatever properties the log has.
var filterNames = []QueryOp{KindOp, ElementOp, AuthorOp, RepoOp, SinceOp, UntilOp, IsOp, PathOp, LinksOp}

// filterName returns the name of the filter that a term is, in lower case, or "" if it is prose.
func (p *queryParser) filterName(term string) string {
	name, value, hasColon := strings.Cut(term, ":")
	switch name = strings.ToLower(name); {
	case !hasColon || strings.HasPrefix(value, "//") || strings.HasPrefix(value, ":"): // as in a URL, or path::join
		return ""
	case slices.Contains(filterNames, QueryOp(name)), name == "tag", name == "status", value != "" && p.isProperty(name):
		return name
	}
	return ""
}

func (p *queryParser) term(term string) []Condition {
	name := p.filterName(term)
	_, value, _ := strings.Cut(term, ":")
	switch value = strings.TrimSpace(strings.ReplaceAll(value, `"`, "")); {
	case name != "" && value == "":
		return nil
	case name != "":
		return []Condition{p.filter(name, value)}
	case strings.HasPrefix(term, `"`):
		return []Condition{{Op: PhraseOp, Value: strings.Trim(term, `"`)}}
	}
	return []Condition{{Op: WordOp, Value: term}}
}

func (p *queryParser) filter(name, value string) Condition {
	property := func(key string) Condition { return Condition{Op: PropertyOp, Key: key, Value: value} }
	is := Condition{Op: IsOp, Value: strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(value))}
	isStanding := slices.Contains(Standings[:], Standing(is.Value))
	switch op := QueryOp(name); {
	case name == "tag":
		return anyOf([]Condition{property("tags"), property("tag")})
	case name == "status" && isStanding: // "proposed" and "rejected" are a record's status, and standings too
		return anyOf([]Condition{property(name), is})
	case op == IsOp:
		if !isStanding {
			p.fail(Refuse(codes.BadQuery, "%.60q is not a standing", value).Advise("use one of " + standingFilters()))
		}
		return is
	case op == SinceOp || op == UntilOp:
		span, err := ParseDate(value, p.now)
		if p.fail(err); op == SinceOp {
			return Condition{Op: op, Time: span.From}
		}
		return Condition{Op: op, Time: span.To}
	case slices.Contains(filterNames, op):
		return Condition{Op: op, Value: value}
	}
	return property(name)
}

// standingFilters lists the filter for each standing, as in "is:disputed, is:in_force".
func standingFilters() string {
	var filters []string
	for _, standing := range Standings {
		filters = append(filters, string(IsOp)+":"+string(standing))
	}
	return strings.Join(filters, ", ")
}

// fail keeps the first error.
func (p *queryParser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}
