package model

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"precedent/model/codes"
)

// maxQuery bounds a query, in bytes.
const maxQuery = 4096

// Query is words, "a phrase", and the filters kind: element: author: repo: since: until: and is:.
// Filters of one name are alternatives, and all the rest must hold together.
type Query struct {
	Text                     string
	Phrases                  []string
	Kinds, Elements, Authors []string
	Repos                    []string
	Since, Until             time.Time
	Is                       []Standing
}

// ParseQuery reads a query. It takes an open quote or a filter with no value yet, as they
// are while someone types.
func ParseQuery(text string, now time.Time) (Query, error) {
	var q Query
	if len(text) > maxQuery {
		return q, Refuse(codes.TooLarge, "a query may take at most %d bytes", maxQuery).Advise("search for a few words")
	}
	quoted := false
	terms := strings.FieldsFunc(strings.NewReplacer("“", `"`, "”", `"`).Replace(text), func(r rune) bool {
		quoted = quoted != (r == '"')
		return !quoted && unicode.IsSpace(r)
	})
	for _, term := range terms {
		name, value, _ := strings.Cut(term, ":")
		value = strings.TrimSpace(strings.Trim(value, `"`))
		switch name = strings.ToLower(name); {
		case strings.Contains(term, ":") && slices.Contains([]string{"kind", "element", "author", "repo", "since", "until", "is"}, name):
			if err := q.filter(name, value, now); err != nil {
				return q, err
			}
		case strings.HasPrefix(term, `"`):
			q.Phrases = append(q.Phrases, strings.Trim(term, `"`))
		default:
			q.Text += term + " "
		}
	}
	return q, nil
}

func (q *Query) filter(name, value string, now time.Time) error {
	if value == "" {
		return nil
	}
	switch name {
	case "kind":
		q.Kinds = append(q.Kinds, value)
	case "element":
		q.Elements = append(q.Elements, value)
	case "author":
		q.Authors = append(q.Authors, value)
	case "repo":
		q.Repos = append(q.Repos, value)
	case "is":
		standing := Standing(strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(value)))
		if !slices.Contains(Standings[:], standing) {
			return Refuse(codes.BadQuery, "%.60q is not a standing", value)
		}
		q.Is = append(q.Is, standing)
	default:
		span, err := ParseDate(value, now)
		if err != nil {
			return err
		}
		if name == "since" && (q.Since.IsZero() || span.From.Before(q.Since)) {
			q.Since = span.From
		} else if name == "until" && span.To.After(q.Until) {
			q.Until = span.To
		}
	}
	return nil
}
