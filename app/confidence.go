package app

import (
	"precedent/graph"
	"precedent/model"
)

// Match says how well the best of what was found answers a query.
type Match string

// With MatchNone, nothing recorded seems to answer, and whatever is listed is a near miss.
const (
	MatchStrong Match = "strong"
	MatchWeak   Match = "weak"
	MatchNone   Match = "none"
)

// The least fit for each Match. See graph.Found.Fit, and docs/performance.md for how they were chosen.
const (
	strongFit = 0.6
	weakFit   = 0.48
)

// maxNearMisses bounds an answer with MatchNone.
const maxNearMisses = 3

// Confidence says how far to trust the answer to a query.
type Confidence struct {
	Match Match `json:"match,omitempty"`
	// Unknown lists the words of the query that no decision has.
	Unknown []string `json:"unknown_words,omitempty"`
	// Changed lists the words that no decision has, and that were taken as a typo or as the start of another.
	Changed []ChangedWord `json:"changed_words,omitempty"`
}

// ChangedWord is a word of a query, and the one that was looked for in its place.
type ChangedWord struct {
	Typed string `json:"typed"`
	Used  string `json:"used"`
}

// find answers a query with the best decisions, or with the newest if it has only filters.
func (r *reading) find(q model.Query, limit int) (found graph.Found, c Confidence) {
	if q.HasWords() {
		found = r.Search(q, limit)
	} else {
		found = r.Timeline(q, 0, limit)
	}
	for _, guess := range found.Guesses {
		if guess.Used == "" {
			c.Unknown = append(c.Unknown, guess.Typed)
		} else {
			c.Changed = append(c.Changed, ChangedWord(guess))
		}
	}
	switch {
	case len(found.Decisions)+len(found.Elements) == 0:
		c.Match = MatchNone
	// Phrases and conditions are met in full or not at all. Only loose words can be met in part.
	case q.Text == "" || len(q.Phrases) > 0 || found.Fit >= strongFit:
		c.Match = MatchStrong
	case found.Fit >= weakFit:
		c.Match = MatchWeak
	default:
		c.Match = MatchNone
	}
	return found, c
}
