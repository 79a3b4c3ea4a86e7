package model

import (
	"slices"
	"strings"
	"time"
)

// Query is what to look for. The words and phrases that stand by themselves are kept apart from the tree of
// other conditions, because a search wants any of the words and a listing wants them all.
//
// For example, `cart "one transaction" -redis (tag:db OR tag:cache)` has the Text "cart ", one phrase, and the
// conditions Not(Word) and Any(Property, Property).
type Query struct {
	Text    string
	Phrases []string
	// Conditions must all hold.
	Conditions []Condition
}

// QueryOp says what a Condition asks for.
type QueryOp string

// The first three combine other conditions. Those after PhraseOp are filters, and but for PropertyOp each is
// the name that is typed before the colon.
const (
	AllOp      QueryOp = "all"
	AnyOp      QueryOp = "any"
	NotOp      QueryOp = "not"
	WordOp     QueryOp = "word"
	PhraseOp   QueryOp = "phrase"
	PropertyOp QueryOp = "property"
	KindOp     QueryOp = "kind"
	ElementOp  QueryOp = "element"
	AuthorOp   QueryOp = "author"
	RepoOp     QueryOp = "repo"
	SinceOp    QueryOp = "since"
	UntilOp    QueryOp = "until"
	IsOp       QueryOp = "is"
	PathOp     QueryOp = "path"
	LinksOp    QueryOp = "links"
)

// Condition is a node in the tree of a query.
type Condition struct {
	Op QueryOp
	// Parts are the operands of AllOp and AnyOp, or the one of NotOp.
	Parts []Condition
	// Key is the key of a property, in lower case. Value is what was typed, without quotes.
	Key, Value string
	// Time is the first moment that SinceOp allows, or the last that UntilOp allows.
	Time time.Time
	// Elements are those that a filter by element, path, link or property selects. The parser leaves it empty,
	// and whoever has the graph fills it in.
	Elements []ElementID
}

// WithStanding returns the query for the decisions that have one of these standings.
func WithStanding(standings ...Standing) Query {
	alternatives := Condition{Op: AnyOp}
	for _, s := range standings {
		alternatives.Parts = append(alternatives.Parts, Condition{Op: IsOp, Value: string(s)})
	}
	return Query{Conditions: []Condition{alternatives}}
}

// Wanted returns the values of the conditions with this operator, but for those under a NotOp.
func (q *Query) Wanted(op QueryOp) []string { return wanted(q.Conditions, op) }

func wanted(conditions []Condition, op QueryOp) (values []string) {
	for _, c := range conditions {
		if c.Op == op {
			values = append(values, c.Value)
		} else if c.Op != NotOp {
			values = append(values, wanted(c.Parts, op)...)
		}
	}
	return values
}

// HasOwnWords reports whether the query has words or phrases outside its conditions.
func (q *Query) HasOwnWords() bool { return q.Text != "" || len(q.Phrases) > 0 }

// HasWords reports whether the query has anything to rank by.
func (q *Query) HasWords() bool {
	return q.HasOwnWords() || len(q.Wanted(WordOp))+len(q.Wanted(PhraseOp)) > 0
}

// IsOnly reports whether the condition is one filter with this operator, or alternatives that all have it.
func (c *Condition) IsOnly(op QueryOp) bool {
	return c.Op == op || c.Op == AnyOp && !slices.ContainsFunc(c.Parts, func(part Condition) bool { return !part.IsOnly(op) })
}

// MatchesValue reports whether a property's value is the one that the condition asks for, or a list with
// commas that has it. Case does not count.
func (c *Condition) MatchesValue(value string) bool {
	want := Norm(c.Value)
	return Norm(value) == want || slices.ContainsFunc(strings.Split(value, ","), func(item string) bool { return Norm(item) == want })
}
